//! Laying an object that lies across a seam out flat, in one piece.

use crate::model::cells::{CellSet, CellStates};
use crate::model::geometry::{Cell, Rect};
use crate::model::topology::Topology;

type Step = (i64, i64);

const DIRECTIONS: [Step; 4] = [(0, -1), (-1, 0), (0, 1), (1, 0)];

/// The most compact way to lay out `cells`, which may then reach beyond the grid.
pub(crate) fn unfolded(cells: &CellSet, grid: &Topology) -> CellSet {
    places(cells.unordered().collect(), grid).into_iter().collect()
}

/// The same with their states.
pub(crate) fn unfolded_with_states(cells: &CellStates, grid: &Topology) -> CellStates {
    let (cells, states): (Vec<Cell>, Vec<u8>) = cells.iter().unzip();
    let mut unfolded = CellStates::default();
    places(cells, grid).into_iter().zip(states).for_each(|(cell, state)| unfolded.set(cell, state));
    unfolded
}

/// Where each cell goes.
fn places(cells: Vec<Cell>, grid: &Topology) -> Vec<Cell> {
    if !grid.is_finite() {
        return cells;
    }
    let twisted = DIRECTIONS.into_iter().filter(|&outward| !grid.wraps_plainly_towards(outward));
    let layouts = twisted.filter_map(|outward| carried_over(&cells, outward, grid));
    let layouts = [cells.clone()].into_iter().chain(layouts).map(|cells| lapped(cells, grid));
    layouts.min_by_key(|cells| half_perimeter(cells)).unwrap_or_default()
}

/// Each side that wraps plainly is cut open at its widest empty band.
fn lapped(mut cells: Vec<Cell>, grid: &Topology) -> Vec<Cell> {
    for (outward @ (dx, dy), side) in [((-1, 0), grid.width()), ((0, -1), grid.height())] {
        if let Some(side) = side.filter(|_| grid.wraps_plainly_towards(outward))
            && let Some(band) = widest_band(&cells, outward)
            && band.width > side - band.span
        {
            let lap = -(side as i64);
            let outside = cells.iter_mut().filter(|cell| height_of(**cell, outward) >= band.end);
            outside.for_each(|cell| *cell = cell.offset(lap * dx, lap * dy));
        }
    }
    cells
}

/// The cells, with those beyond the widest empty band taken through the edge in one direction to
/// where the other side sees them. `None` if there is no band, or the edge is a wall.
fn carried_over(cells: &[Cell], outward: Step, grid: &Topology) -> Option<Vec<Cell>> {
    let band = widest_band(cells, outward)?;
    let extent = grid.extent();
    let edge = height_of(extent.min, outward).max(height_of(extent.max, outward));
    let carry = |cell: Cell| {
        let depth = edge - height_of(cell, outward);
        let foot = cell.offset(depth * outward.0, depth * outward.1);
        let landing = grid.neighbour(foot, outward)?;
        let leads_back = |&(dx, dy): &Step| {
            !extent.contains(landing.offset(dx, dy))
                && grid.neighbour(landing, (dx, dy)) == Some(foot)
        };
        let (dx, dy) = DIRECTIONS.into_iter().find(leads_back)?;
        Some(landing.offset((depth + 1) * dx, (depth + 1) * dy))
    };
    cells
        .iter()
        .map(|&cell| if height_of(cell, outward) < band.end { Some(cell) } else { carry(cell) })
        .collect()
}

/// How far a cell is in one direction.
fn height_of(cell: Cell, (dx, dy): Step) -> i64 {
    cell.x * dx + cell.y * dy
}

struct Band {
    /// The height of the first cell beyond it.
    end: i64,
    /// From the last cell before it to that one.
    width: u64,
    /// From the lowest cell of all to the highest.
    span: u64,
}

fn widest_band(cells: &[Cell], outward: Step) -> Option<Band> {
    let mut heights: Vec<i64> = cells.iter().map(|&cell| height_of(cell, outward)).collect();
    heights.sort_unstable();
    let widest = heights.windows(2).max_by_key(|pair| pair[1] - pair[0])?;
    let span = heights[heights.len() - 1].abs_diff(heights[0]);
    Some(Band { end: widest[1], width: widest[1].abs_diff(widest[0]), span })
}

fn half_perimeter(cells: &[Cell]) -> u128 {
    let bounds = cells.iter().map(|&cell| Rect { min: cell, max: cell }).reduce(Rect::union);
    bounds.map_or(0, |bounds| bounds.width() + bounds.height())
}
