//! Guessing how to read a picture that torlife did not draw: which colours are live cells (the
//! *ink*), and whether a cell seems to be larger than one pixel.

use num_integer::gcd;

use crate::support::limits::Limits;

/// A pixel's red, green and blue at 16 bits each, or `None` if the pixel is transparent.
pub(super) type Colour = Option<[u16; 3]>;

/// A colour's perceived brightness (luma), from 0 for black to `100 * 65535` for white.
fn brightness([red, green, blue]: [u16; 3]) -> u32 {
    30 * u32::from(red) + 59 * u32::from(green) + 11 * u32::from(blue)
}

/// The test of whether a pixel is a live cell. A transparent pixel never is.
#[derive(Clone, Copy)]
pub(super) enum Ink {
    /// Only pixels of this colour are alive.
    Exactly([u16; 3]),
    /// Pixels darker than mid grey are alive, or with `invert` all the others.
    Dark { invert: bool },
}

impl Ink {
    /// Chooses the ink for a picture with these `pixels`.
    ///
    /// A single colour on a transparent background is alive. Of two colours the darker is alive,
    /// however close they are, or the lighter with `invert`. Otherwise the threshold is mid grey.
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

    /// Whether `pixel` is a live cell.
    #[inline]
    pub fn is_alive(self, pixel: Colour) -> bool {
        pixel.is_some_and(|colour| match self {
            Self::Exactly(ink) => colour == ink,
            Self::Dark { invert } => (brightness(colour) < 100 * 128 * 257) != invert,
        })
    }
}

/// The pixels along a cell's side if the picture looks enlarged, and otherwise `None`. `is_alive`
/// tests the pixel at `(x, y)`.
///
/// In an exact enlargement, every run of live pixels starts and ends on a multiple of the cell
/// size. One with grid lines or a margin is recognised by having no run shorter than three pixels,
/// since nearly every pattern has shorter runs.
pub(super) fn apparent_cell_size(
    (width, height): (u32, u32),
    limits: &Limits,
    is_alive: impl Fn(u32, u32) -> bool,
) -> Option<u32> {
    let mut runs = Runs { period: gcd(width, height), thinnest: u32::MAX, pitch: 0 };
    runs.measure(height, width, limits, |y, x| is_alive(x, y))?;
    runs.measure(width, height, limits, &is_alive)?;
    let Runs { period, thinnest, pitch } = runs;
    match thinnest {
        _ if thinnest >= width.min(height) => None,
        _ if period > 1 => Some(period),
        _ if (thinnest..=thinnest + 2).contains(&pitch) => Some(pitch),
        _ => Some(thinnest),
    }
}

/// Measurements of the horizontal and vertical runs of live pixels in a picture.
struct Runs {
    /// The greatest common divisor of the picture's sides and of both ends of every run.
    period: u32,
    /// The greatest common divisor of the distances between the starts of runs.
    pitch: u32,
    /// The length of the shortest run.
    thinnest: u32,
}

impl Runs {
    /// Measures the runs along `lines` rows or columns of `length` pixels. `is_alive` takes a line
    /// and a position along it. Returns `None` as soon as the picture is clearly not enlarged, or
    /// the work is cancelled.
    fn measure(
        &mut self,
        lines: u32,
        length: u32,
        limits: &Limits,
        is_alive: impl Fn(u32, u32) -> bool,
    ) -> Option<()> {
        let mut first_start = None;
        for line in 0..lines {
            limits.check_cancel().ok()?;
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
