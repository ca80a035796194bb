//! Colouring the squares of a viewport, which is the part of drawing that all formats share. A
//! square is a cell, or a block of cells if the view is zoomed out.

use super::palette::{ColourScheme, DEAD, DENSITIES, FIRST_SHADE, LIVE, Palette, Rgb};
use super::style::Style;
use super::viewport::Viewport;
use crate::HashMap;
use crate::model::pattern::LiveCells;
use crate::support::error::Result;
use crate::support::limits::Limits;

/// A zoomed-out picture is worked out in bands of rows, whose sums take at most this much memory.
const BAND_BYTES: usize = 12 << 20;

/// What one picture or frame shows.
#[derive(Clone)]
pub(crate) struct Squares {
    /// An index into the palette for each square, row by row.
    pub colours: Vec<u8>,
    pub palette: Palette,
    pub viewport: Viewport,
    /// The generation, for a caption.
    pub generation: u64,
}

impl Squares {
    /// Colours each square by the state of its cell, or if the view is zoomed out, by the number
    /// and the states of its cells. An empty square is tinted if it has a cell of the `trail`.
    pub(super) fn draw(
        cells: &LiveCells,
        trail: Option<&LiveCells>,
        generation: u64,
        viewport: Viewport,
        (style, scheme): (&Style, &ColourScheme),
        limits: &Limits,
    ) -> Result<Self> {
        let (mut colours, palette) = if viewport.is_zoomed_out() {
            let mut colours = shades(cells, &viewport, scheme, limits)?;
            enlarge_specks(&mut colours, viewport.columns, scheme.states().len() == 2);
            (colours, scheme.zoomed_out())
        } else {
            let states = states(cells, &viewport, limits)?;
            let has_lines = style.has_lines_at(viewport.zoom);
            let palette = scheme.zoomed_in(&states, has_lines, trail.is_some());
            (states, palette)
        };
        if let Some((trail, tint)) = trail.zip(palette.trail) {
            viewport.tally(trail, limits, |at, _| {
                if colours[at] == DEAD {
                    colours[at] = tint;
                }
            })?;
        }
        Ok(Self { colours, palette, viewport, generation })
    }

    /// Gives `colour` to each square that has one of `cells`. The palette must have room for it.
    pub(super) fn paint(&mut self, cells: &LiveCells, colour: Rgb, limits: &Limits) -> Result<()> {
        let index = self.palette.colours.len() as u8;
        self.palette.colours.push(colour);
        self.viewport.tally(cells, limits, |at, _| self.colours[at] = index)
    }
}

/// The state of each square's cell, in a view that is not zoomed out.
fn states(cells: &LiveCells, viewport: &Viewport, limits: &Limits) -> Result<Vec<u8>> {
    let mut states = vec![DEAD; viewport.columns * viewport.rows];
    viewport.tally(cells, limits, |at, _| states[at] = LIVE)?;
    for plane in 1..cells.plane_count() {
        viewport.tally(&cells.plane(plane)?, limits, |at, _| states[at] += 1 << (plane - 1))?;
    }
    Ok(states)
}

/// The palette index of each square, in a view that is zoomed out.
fn shades(
    cells: &LiveCells,
    viewport: &Viewport,
    scheme: &ColourScheme,
    limits: &Limits,
) -> Result<Vec<u8>> {
    // The square root spreads out the low densities that nearly all patterns have.
    let area = (viewport.zoom.cells() as f64).powi(2);
    let density = |count: f64| {
        (((2.0 * count / area).sqrt() * f64::from(DENSITIES)) as u8).min(DENSITIES - 1)
    };
    if scheme.states().len() == 2 {
        let shade = |[count]: [f64; 1]| FIRST_SHADE + density(count);
        return of_sums(&[(cells.clone(), [1.0])], viewport, limits, DEAD, shade);
    }
    let mut known = HashMap::default();
    of_mean_colours(cells, scheme.states(), viewport, limits, DEAD, |mean, count| {
        let density = density(count);
        *known.entry((mean, density)).or_insert_with(|| scheme.blend(mean, density))
    })
}

/// Returns a value for each square: `convert(mean colour, number of non-dead cells)`, or `empty` if
/// the square has no such cells. `colours` has the colour of each state.
pub(super) fn of_mean_colours<T: Copy>(
    cells: &LiveCells,
    colours: &[Rgb],
    viewport: &Viewport,
    limits: &Limits,
    empty: T,
    mut convert: impl FnMut(Rgb, f64) -> T,
) -> Result<Vec<T>> {
    let weighted = cells.by_state(limits)?.into_iter().map(|(state, cells)| {
        let [red, green, blue] = colours[usize::from(state).min(colours.len() - 1)].map(f64::from);
        (cells, [1.0, red, green, blue])
    });
    of_sums(&Vec::from_iter(weighted), viewport, limits, empty, |[count, levels @ ..]| {
        convert(levels.map(|level| (level / count).round() as u8), count)
    })
}

/// Returns a value for each square: `convert` applied to the sums of its cells' weights, or `empty`
/// if the square has no cells. Each of `layers` is a set of cells with the `N` weights that each of
/// those cells has. The first weight must not be 0.
///
/// The sums are whole numbers, and exact up to 2^53, so the order of the cells does not matter.
fn of_sums<T: Copy, const N: usize>(
    layers: &[(LiveCells, [f64; N])],
    viewport: &Viewport,
    limits: &Limits,
    empty: T,
    mut convert: impl FnMut([f64; N]) -> T,
) -> Result<Vec<T>> {
    let mut squares = Vec::with_capacity(viewport.columns * viewport.rows);
    for band in viewport.bands(BAND_BYTES / size_of::<[f64; N]>()) {
        let mut sums = vec![[0.0; N]; band.columns * band.rows];
        for (cells, weights) in layers {
            band.tally(cells, limits, |at, count| {
                (0..N).for_each(|part| sums[at][part] += count as f64 * weights[part]);
            })?;
        }
        squares.extend(sums.iter().map(|&sums| if sums[0] == 0.0 { empty } else { convert(sums) }));
    }
    Ok(squares)
}

/// Draws a halo round each shaded square, if there are very few, since one pale pixel in an empty
/// picture would not be seen. Under a rule that `has_two_states`, the square itself is drawn at full
/// strength, and otherwise it keeps the colour of its states.
fn enlarge_specks(squares: &mut [u8], columns: usize, has_two_states: bool) {
    let (rows, most) = (squares.len() / columns, squares.len() / 2000);
    // A large picture is scaled down for viewing, so its halos are wider, and fewer are allowed.
    let radius = columns.max(rows).div_ceil(1000);
    let most = most / radius.pow(2);
    let shaded = squares.iter().copied().enumerate().filter(|&(_, shade)| shade != DEAD);
    let specks = Vec::from_iter(shaded.take(most + 1));
    if specks.len() > most {
        return;
    }
    let near = |at: usize, count: usize| at.saturating_sub(radius)..(at + radius + 1).min(count);
    for &(at, shade) in &specks {
        let halo = if has_two_states { FIRST_SHADE } else { shade };
        for y in near(at / columns, rows) {
            squares[y * columns..][near(at % columns, columns)].fill(halo);
        }
    }
    for (at, shade) in specks {
        squares[at] = if has_two_states { LIVE } else { shade };
    }
}
