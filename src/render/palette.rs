//! The colours that a picture's pixels stand for.
//!
//! A pixel is a byte, which is an index into a [`Palette`] of at most 256 colours:
//!
//! | Picture | Palette |
//! |---|---|
//! | Zoomed in | Each state's colour, at the index of that state, and then the grid lines and the trail |
//! | Zoomed out | Dead, alive, the grid lines, the trail, and then the *shades* |
//!
//! Under a two-state rule, the shades show how many of a pixel's cells are alive. Under any other,
//! they are blends of the states' colours too.

use std::cell::OnceCell;

/// A colour's red, green and blue.
pub(crate) type Rgb = [u8; 3];

/// The palette index of a dead cell.
pub(super) const DEAD: u8 = 0;
/// The palette index of a cell in state 1.
pub(super) const LIVE: u8 = 1;
/// The palette index of the first shade, in a picture that is zoomed out.
pub(super) const FIRST_SHADE: u8 = 4;
/// The number of densities that a zoomed-out picture tells apart.
pub(super) const DENSITIES: u8 = 11;

/// The most shades in a palette. One index is left for a GIF's unchanged pixels.
const MOST_SHADES: usize = 255 - FIRST_SHADE as usize;
/// The most states' colours that are mixed with each other to make shades.
const MOST_MIXED_STATES: usize = 12;

/// The colours of one picture.
#[derive(Clone)]
pub(crate) struct Palette {
    /// The colour for each index.
    pub colours: Vec<Rgb>,
    /// The index of the grid lines, or `None` if the palette has no place for them.
    pub(super) grid: Option<u8>,
    /// The index of the trail, or `None` if the palette has no place for it.
    pub(super) trail: Option<u8>,
    /// The colour of each state, whether or not the picture shows it.
    pub(super) states: Vec<Rgb>,
}

/// The colours in which a style draws the patterns of one rule. Each picture's palette is made from
/// these.
#[derive(Clone)]
pub(super) struct ColourScheme {
    /// The colour of each state. A state is read back by its colour, so each colour differs from
    /// those of the other states, the grid lines and the trail.
    states: Vec<Rgb>,
    grid: Rgb,
    trail: Rgb,
    /// The shade for the least density, under a two-state rule.
    faintest: Rgb,
    /// The shades, which are worked out for the first picture that is zoomed out.
    shades: OnceCell<Vec<Rgb>>,
}

impl ColourScheme {
    /// Creates a scheme with the `wanted` colours of the states from 0 on. One that repeats another
    /// colour is changed a little.
    pub fn new(wanted: &[Rgb], [grid, trail, faintest]: [Rgb; 3]) -> Self {
        let mut taken = vec![grid, trail, wanted[0]];
        for wanted in &wanted[1..] {
            let changed =
                |change: u16| [0, 1, 2].map(|at| wanted[at] ^ (change >> (3 * at) & 7) as u8);
            taken.extend((0..512).map(changed).find(|colour| !taken.contains(colour)));
        }
        Self { states: taken.split_off(2), grid, trail, faintest, shades: OnceCell::new() }
    }

    /// The colour of each state, from 0 on.
    pub fn states(&self) -> &[Rgb] {
        &self.states
    }

    /// The palette for a picture of `cells`, which are given by their states, with or without grid
    /// lines and a trail. A short palette makes a file smaller and faster to encode.
    ///
    /// A rule with 255 or 256 states leaves too few indices for those two. They then take the
    /// indices of states that no cell is in, and are left out if there are none.
    pub fn zoomed_in(&self, cells: &[u8], has_lines: bool, has_trail: bool) -> Palette {
        let mut colours = self.states.clone();
        let mut is_taken = [false; 256];
        if colours.len() + usize::from(has_lines) + usize::from(has_trail) > 256 {
            cells.iter().for_each(|&state| is_taken[usize::from(state)] = true);
        }
        let mut unused_states = (2..self.states.len()).rev().filter(|&state| !is_taken[state]);
        let mut add = |colour: Rgb| {
            let index = Some(colours.len()).filter(|&end| end < 256);
            let index = index.or_else(|| unused_states.next())?;
            colours.resize(colours.len().max(index + 1), colour);
            colours[index] = colour;
            Some(index as u8)
        };
        let trail = has_trail.then(|| add(self.trail)).flatten();
        let grid = has_lines.then(|| add(self.grid)).flatten();
        Palette { colours, grid, trail, states: self.states.clone() }
    }

    /// The palette for any picture that is zoomed out.
    pub fn zoomed_out(&self) -> Palette {
        let fixed = [self.states[0], self.states[1], self.grid, self.trail];
        let colours = [&fixed, self.shades()].concat();
        Palette { colours, grid: Some(2), trail: Some(3), states: self.states.clone() }
    }

    /// The palette index for a zoomed-out pixel of a rule with states. `mean` is the mean colour of
    /// its cells that are not dead, and their `density` is a step below [`DENSITIES`].
    pub fn blend(&self, mean: Rgb, density: u8) -> u8 {
        let wanted = self.faded(mean, density);
        let shades = self.shades().iter().zip(FIRST_SHADE..=u8::MAX);
        shades.min_by_key(|&(&shade, _)| distance(shade, wanted)).map_or(LIVE, |(_, index)| index)
    }

    /// `colour` at full strength for the greatest `density`, and half way to dead for the least.
    fn faded(&self, colour: Rgb, density: u8) -> Rgb {
        let last = i32::from(DENSITIES) - 1;
        mix(self.states[0], colour, last + i32::from(density), 2 * last)
    }

    fn shades(&self) -> &[Rgb] {
        self.shades.get_or_init(|| match self.states[..] {
            [_, live] => {
                let last = i32::from(DENSITIES) - 1;
                (0..=last).map(|step| mix(self.faintest, live, step, last)).collect()
            }
            _ => self.blends(),
        })
    }

    /// Colours that are spread evenly among those that [`Self::blend`] may want: the states' own,
    /// and mixtures of up to three, each at several densities.
    fn blends(&self) -> Vec<Rgb> {
        let mixed = spread_among(&self.states[1..], MOST_MIXED_STATES);
        let mut means = self.states[1..].to_vec();
        for (at, &first) in mixed.iter().enumerate() {
            for pair in mixed[at..].iter().map(|&second| mix(first, second, 1, 2)) {
                let towards = |&third| (0..8).map(move |eighths| mix(pair, third, eighths, 8));
                means.extend(mixed.iter().flat_map(towards));
            }
        }
        let densities = (0..DENSITIES).rev().step_by(2);
        let faded =
            densities.flat_map(|step| means.iter().map(move |&mean| self.faded(mean, step)));
        spread_among(&Vec::from_iter(faded), MOST_SHADES)
    }
}

/// At most `count` of `colours`: the first, and then each time the one that is farthest from all
/// those chosen so far.
fn spread_among(colours: &[Rgb], count: usize) -> Vec<Rgb> {
    let (mut chosen, mut gaps) = (Vec::new(), vec![u32::MAX; colours.len()]);
    let mut next = colours.first();
    while let Some(&newest) = next.filter(|_| chosen.len() < count) {
        chosen.push(newest);
        for (gap, &colour) in gaps.iter_mut().zip(colours) {
            *gap = distance(colour, newest).min(*gap);
        }
        let others = colours.iter().zip(&gaps).filter(|&(_, &gap)| gap > 0);
        next = others.max_by_key(|&(_, gap)| gap).map(|(colour, _)| colour);
    }
    chosen
}

/// The square of the distance between two colours.
#[inline]
fn distance(one: Rgb, other: Rgb) -> u32 {
    let along = |at: usize| u32::from(one[at].abs_diff(other[at])).pow(2);
    along(0) + along(1) + along(2)
}

/// The colour that is `step / steps` of the way from `from` to `to`.
pub(super) fn mix(from: Rgb, to: Rgb, step: i32, steps: i32) -> Rgb {
    [0, 1, 2]
        .map(|at| ((i32::from(from[at]) * (steps - step) + i32::from(to[at]) * step) / steps) as u8)
}
