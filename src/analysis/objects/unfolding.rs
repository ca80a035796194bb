//! Puts an object that lies across a *seam* back in one piece. A seam is where two edges of a
//! finite grid are joined.
//!
//! A block on the seam of a torus has two cells on the far left of the grid and two on the far
//! right. Unfolding moves one pair beyond the opposite edge, next to the other, so that the block
//! can be run on the plane or compared with another. A *plain* seam leads straight to the opposite
//! edge, and a *twisted* one also shifts, mirrors or turns what crosses it.

use crate::model::cells::CellStates;
use crate::model::geometry::{Cell, Rect};
use crate::model::topology::Topology;

/// A step of one cell up, down, left or right, as (dx, dy).
type Direction = (i64, i64);

const DIRECTIONS: [Direction; 4] = [(0, -1), (-1, 0), (0, 1), (1, 0)];

/// Moves some of `cells` across the seams of `grid`, to make their bounding box as small as it can.
/// The result may reach beyond the grid. Unless both sides of the grid are finite, nothing moves.
pub(crate) fn unfolded(cells: &CellStates, grid: &Topology) -> CellStates {
    if !grid.is_finite() {
        return cells.clone();
    }
    let (cells, states): (Vec<Cell>, Vec<u8>) = cells.iter().unzip();
    unfolded_positions(cells, grid).into_iter().zip(states).collect()
}

/// The position of each of `cells` after unfolding, in the same order. Each twisted seam is tried,
/// and so is crossing none, and the layout with the smallest perimeter wins.
fn unfolded_positions(cells: Vec<Cell>, grid: &Topology) -> Vec<Cell> {
    let twisted = DIRECTIONS.into_iter().filter(|&outward| !grid.wraps_plainly_towards(outward));
    let layouts = twisted.filter_map(|outward| across_twisted_seam(&cells, outward, grid));
    let layouts =
        [cells.clone()].into_iter().chain(layouts).map(|cells| across_plain_seams(cells, grid));
    layouts.min_by_key(|cells| half_perimeter(cells)).unwrap_or_default()
}

/// Unfolds `cells` along each axis that has a plain seam. If the widest empty band is wider than
/// the gap across the seam, the cells on one side of the band move by the length of the grid.
fn across_plain_seams(mut cells: Vec<Cell>, grid: &Topology) -> Vec<Cell> {
    for (outward @ (dx, dy), side) in [((-1, 0), grid.width()), ((0, -1), grid.height())] {
        if let Some(side) = side.filter(|_| grid.wraps_plainly_towards(outward))
            && let Some(band) = widest_band(&cells, outward)
            && band.width > side - band.span
        {
            let lap = -(side as i64);
            let outside =
                cells.iter_mut().filter(|cell| distance_along(**cell, outward) >= band.end);
            outside.for_each(|cell| *cell = cell.offset(lap * dx, lap * dy));
        }
    }
    cells
}

/// Unfolds `cells` across the edge in the direction `outward`. The cells between the widest empty
/// band and that edge move to just outside the edge that it is joined to. `None` if there are fewer
/// than two cells, or the edge is joined to nothing.
fn across_twisted_seam(cells: &[Cell], outward: Direction, grid: &Topology) -> Option<Vec<Cell>> {
    let band = widest_band(cells, outward)?;
    let extent = grid.extent();
    let edge = distance_along(extent.min, outward).max(distance_along(extent.max, outward));
    let carry = |cell: Cell| {
        let depth = edge - distance_along(cell, outward);
        let foot = cell.offset(depth * outward.0, depth * outward.1);
        let landing = grid.neighbour(foot, outward)?;
        let leads_back = |&(dx, dy): &Direction| {
            !extent.contains(landing.offset(dx, dy))
                && grid.neighbour(landing, (dx, dy)) == Some(foot)
        };
        let (dx, dy) = DIRECTIONS.into_iter().find(leads_back)?;
        Some(landing.offset((depth + 1) * dx, (depth + 1) * dy))
    };
    cells
        .iter()
        .map(
            |&cell| if distance_along(cell, outward) < band.end { Some(cell) } else { carry(cell) },
        )
        .collect()
}

/// How far `cell` is from the origin in the direction (dx, dy).
fn distance_along(cell: Cell, (dx, dy): Direction) -> i64 {
    cell.x * dx + cell.y * dy
}

/// A gap between the rows or the columns of some cells, measured by [`distance_along`] a direction.
struct Band {
    /// The distance of the first cell beyond the gap.
    end: i64,
    /// The distance from the last cell before the gap to the first beyond it.
    width: u64,
    /// The distance from the first of all the cells to the last.
    span: u64,
}

/// The widest gap between `cells` in the direction `outward`. `None` if there are fewer than two.
fn widest_band(cells: &[Cell], outward: Direction) -> Option<Band> {
    let mut distances: Vec<i64> = cells.iter().map(|&cell| distance_along(cell, outward)).collect();
    distances.sort_unstable();
    let widest = distances.windows(2).max_by_key(|pair| pair[1] - pair[0])?;
    let span = distances[distances.len() - 1].abs_diff(distances[0]);
    Some(Band { end: widest[1], width: widest[1].abs_diff(widest[0]), span })
}

/// The width plus the height of the bounding box of `cells`.
fn half_perimeter(cells: &[Cell]) -> u128 {
    let bounds = cells.iter().map(|&cell| Rect { min: cell, max: cell }).reduce(Rect::union);
    bounds.map_or(0, |bounds| bounds.width() + bounds.height())
}
