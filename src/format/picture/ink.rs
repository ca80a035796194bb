//! Which pixels of another program's picture are live cells, and how large those look.

use num_integer::gcd;

/// Red, green and blue, or `None` if it is transparent.
pub(super) type Colour = Option<[u16; 3]>;

fn brightness([red, green, blue]: [u16; 3]) -> u32 {
    30 * u32::from(red) + 59 * u32::from(green) + 11 * u32::from(blue)
}

#[derive(Clone, Copy)]
pub(super) enum Ink {
    Exactly([u16; 3]),
    /// What is darker than mid grey, or with `invert` all else.
    Dark {
        invert: bool,
    },
}

impl Ink {
    /// Transparent is dead, and of two colours the darker is alive, however near they are.
    pub fn of(pixels: impl Iterator<Item = Colour>, invert: bool) -> Self {
        let mut colours = Vec::new();
        let mut has_transparent = false;
        for pixel in pixels {
            has_transparent |= pixel.is_none();
            colours.extend(pixel.filter(|colour| !colours.contains(colour)));
            if colours.len() > 2 {
                break;
            }
        }
        colours.sort_by_key(|&colour| (brightness(colour), colour));
        match colours[..] {
            [only] if has_transparent => Self::Exactly(only),
            [dark, light] => Self::Exactly(if invert { light } else { dark }),
            _ => Self::Dark { invert },
        }
    }

    #[inline]
    pub fn covers(self, pixel: Colour) -> bool {
        pixel.is_some_and(|colour| match self {
            Self::Exactly(ink) => colour == ink,
            Self::Dark { invert } => (brightness(colour) < 100 * 128 * 257) != invert,
        })
    }
}

/// The pixels that a cell seems to take, if that is more than one.
///
/// An exact enlargement has all its edges on multiples of that. With grid lines or a margin it has
/// none of the thin runs of live pixels that nearly every pattern has.
pub(super) fn apparent_cell_size(
    (width, height): (u32, u32),
    is_alive: impl Fn(u32, u32) -> bool,
) -> Option<u32> {
    let mut runs = Runs { period: gcd(width, height), thinnest: u32::MAX, pitch: 0 };
    runs.measure(height, width, |y, x| is_alive(x, y))?;
    runs.measure(width, height, &is_alive)?;
    let Runs { period, thinnest, pitch } = runs;
    match thinnest {
        _ if thinnest >= width.min(height) => None,
        _ if period > 1 => Some(period),
        _ if (thinnest..=thinnest + 2).contains(&pitch) => Some(pitch),
        _ => Some(thinnest),
    }
}

struct Runs {
    /// What divides both ends of every run, and what divides the distances between their starts.
    period: u32,
    pitch: u32,
    thinnest: u32,
}

impl Runs {
    /// Takes in the runs along each line. `None` as soon as the picture is plainly not enlarged.
    fn measure(
        &mut self,
        lines: u32,
        length: u32,
        is_alive: impl Fn(u32, u32) -> bool,
    ) -> Option<()> {
        let mut first_start = None;
        for line in 0..lines {
            let mut rest = 0..length;
            while let Some(start) = rest.find(|&at| is_alive(line, at)) {
                let end = rest.find(|&at| !is_alive(line, at)).unwrap_or(length);
                self.period = gcd(self.period, gcd(start, end));
                self.pitch = gcd(self.pitch, start.abs_diff(*first_start.get_or_insert(start)));
                self.thinnest = self.thinnest.min(end - start);
                if self.period == 1 && self.thinnest < 3 {
                    return None;
                }
            }
        }
        Some(())
    }
}
