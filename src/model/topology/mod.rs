//! The grids that a pattern can live on, and where a cell's neighbours are on each.
//!
//! A bounded grid is modelled as a rectangle with a ring of *ghost* cells round it. Each ghost
//! *shows* (has the state of) one cell of the grid, or is always dead. A torus, a Klein bottle and
//! the other surfaces differ only in which cell each ghost shows. A *seam* is a pair of joined
//! edges.

mod copies;
mod notation;

pub(crate) use copies::GridCopy;

use crate::model::geometry::{Cell, Rect};
use crate::support::error::{Error, Result};

/// The greatest width or height of a bounded grid, in cells.
const LONGEST_SIDE: u64 = 1 << 62;

/// The grid that a pattern lives on. The default is the unbounded plane.
///
/// It parses from, and prints as, Golly's rule suffix without the colon: `T64,48` is a torus, `P` a
/// plane with dead cells beyond its edges, `K` a Klein bottle, `C` a cross-surface and `S` a
/// sphere. A side of 0 is infinite, so the unbounded plane prints as `P0,0`. A grid `W` wide spans
/// x = -floor(W/2) to W-1-floor(W/2).
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Topology {
    surface: Surface,
    /// The number of columns, or `None` if the grid is infinitely wide.
    width: Option<u64>,
    /// The number of rows, or `None` if the grid is infinitely tall.
    height: Option<u64>,
}

/// How the edges of a grid are joined.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
enum Surface {
    /// No edges are joined. Beyond any edge that the grid has, cells are always dead.
    #[default]
    Plane,
    /// Opposite edges are joined. Leaving through the bottom moves a cell `shift.0` to the right,
    /// and leaving on the right moves it `shift.1` down. At least one of the two shifts is 0.
    Torus { shift: (i64, i64) },
    /// The `twisted` edges are joined in reverse, and offset by one cell if `shifted`. The other
    /// two are joined as on a torus.
    KleinBottle { twisted: Edges, shifted: bool },
    /// The cross-surface: both pairs of edges are joined in reverse.
    Cross,
    /// The top edge joins the left, and the right edge joins the bottom.
    Sphere,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Edges {
    TopAndBottom,
    LeftAndRight,
}

/// A torus with no shift.
const PLAIN_TORUS: Surface = Surface::Torus { shift: (0, 0) };

impl Topology {
    /// The unbounded plane.
    pub fn plane() -> Self {
        Self::default()
    }

    /// A torus of `width` by `height` cells. Fails unless each side is from 1 to 2^62.
    pub fn torus(width: u64, height: u64) -> Result<Self> {
        if ![width, height].iter().all(|side| (1..=LONGEST_SIDE).contains(side)) {
            return Err(Error::input("each side of a torus must be from 1 to 2^62"));
        }
        Ok(Self { surface: PLAIN_TORUS, width: Some(width), height: Some(height) })
    }

    /// The number of columns, or `None` if the grid is infinitely wide.
    pub fn width(&self) -> Option<u64> {
        self.width
    }

    /// The number of rows, or `None` if the grid is infinitely tall.
    pub fn height(&self) -> Option<u64> {
        self.height
    }

    /// The rectangle that the grid covers, or `None` if either side is infinite.
    pub fn bounds(&self) -> Option<Rect> {
        self.is_finite().then(|| self.extent())
    }

    /// Whether this is the unbounded plane. A plane with edges does not count.
    pub(crate) fn is_plane(&self) -> bool {
        self.width.is_none() && self.height.is_none()
    }

    pub(crate) fn is_finite(&self) -> bool {
        self.width.is_some() && self.height.is_some()
    }

    /// Whether this is a torus with no shift, or a tube (a torus with one infinite side). On those
    /// grids a pattern behaves the same wherever it is placed.
    pub(crate) fn wraps_plainly(&self) -> bool {
        self.surface == PLAIN_TORUS
    }

    /// Whether any edges are joined with a shift, in reverse, or (on a sphere) at a right angle.
    pub(crate) fn is_twisted(&self) -> bool {
        !self.wraps_plainly() && self.surface != Surface::Plane
    }

    /// Whether leaving the grid in a direction, given as a step along one axis, leads to the
    /// opposite edge with no shift or reversal.
    pub(crate) fn wraps_plainly_towards(&self, (dx, _): (i64, i64)) -> bool {
        match self.surface {
            Surface::Torus { shift } => (if dx == 0 { shift.0 } else { shift.1 }) == 0,
            Surface::KleinBottle { twisted, .. } => (twisted == Edges::TopAndBottom) != (dx == 0),
            Surface::Plane | Surface::Cross | Surface::Sphere => false,
        }
    }

    /// The width and height if this is a finite torus with no shift, and otherwise `None`.
    pub(crate) fn plain_torus(&self) -> Option<(u64, u64)> {
        self.width.zip(self.height).filter(|_| self.wraps_plainly())
    }

    /// The rectangle that the grid covers, in which an infinite side spans the whole range of
    /// `i64`.
    pub(crate) fn extent(&self) -> Rect {
        let finite = Rect::centred(self.width.unwrap_or(1), self.height.unwrap_or(1));
        let (left, right) =
            self.width.map_or((i64::MIN, i64::MAX), |_| (finite.min.x, finite.max.x));
        let (top, bottom) =
            self.height.map_or((i64::MIN, i64::MAX), |_| (finite.min.y, finite.max.y));
        Rect { min: Cell::new(left, top), max: Cell::new(right, bottom) }
    }

    /// The grid's top-left cell, but with 0 in place of the start of an infinite side.
    pub(crate) fn origin(&self) -> Cell {
        let corner = self.extent().min;
        Cell::new(self.width().map_or(0, |_| corner.x), self.height().map_or(0, |_| corner.y))
    }

    /// Reduces coordinates into the grid, modulo each finite side. Shifts and twists are ignored.
    pub(crate) fn wrap(&self, x: i128, y: i128) -> (i128, i128) {
        let along = |at: i128, side: Option<u64>| match side.map(i128::from) {
            // 128-bit division is slow, and most coordinates need none.
            Some(side) => match at + side / 2 {
                -1 => at + side,
                place if place == side => at - side,
                place if (0..side).contains(&place) => at,
                place => place.rem_euclid(side) - side / 2,
            },
            None => at,
        };
        (along(x, self.width), along(y, self.height))
    }

    /// The cell of the grid at the offset (`dx`, `dy`) from `cell`, across a seam if need be.
    /// `None` if there is no such cell: see [`Self::cell_at`].
    pub(crate) fn neighbour(&self, cell: Cell, (dx, dy): (i64, i64)) -> Option<Cell> {
        self.cell_at(Cell::new(cell.x.checked_add(dx)?, cell.y.checked_add(dy)?))
    }

    /// The cell of the grid that appears at `place`, which may be outside the grid, across a seam.
    /// `None` if `place` is beyond an edge that is not joined. An unshifted torus repeats without
    /// end, but other surfaces give `None` farther out than the length of the grid's shorter side.
    pub(crate) fn cell_at(&self, place: Cell) -> Option<Cell> {
        let extent = self.extent();
        if extent.contains(place) {
            return Some(place);
        }
        let shorter_side = extent.width().min(extent.height()).min(LONGEST_SIDE.into()) as i64;
        (self.wraps_plainly() || extent.padded(shorter_side).contains(place))
            .then(|| self.shown_by(place))?
    }

    /// The ghosts that show `cell`, except those at the ring's four corners. A ghost may be listed
    /// twice.
    ///
    /// Being neighbours is symmetric. So if a ghost next to `cell` shows some other cell, then a
    /// ghost next to that other cell shows `cell`, and only those ghosts need to be tested.
    pub(crate) fn ghosts_of(&self, cell: Cell) -> impl Iterator<Item = Cell> {
        let extent = self.extent();
        let ghosts_beside = move |cell: Cell| {
            let beside = [(0, -1), (-1, 0), (1, 0), (0, 1)].map(|(dx, dy)| cell.offset(dx, dy));
            beside.into_iter().filter(move |&neighbour| !extent.contains(neighbour))
        };
        let seen = ghosts_beside(cell).filter_map(|ghost| self.shown_by(ghost));
        seen.flat_map(ghosts_beside).filter(move |&ghost| self.shown_by(ghost) == Some(cell))
    }

    /// The ghosts at the ring's four corners, as pairs of the ghost and the cell that it shows.
    /// There are none if a side is infinite or the edges are not joined.
    pub(crate) fn corner_ghosts(&self) -> impl Iterator<Item = (Cell, Cell)> {
        let corners = self.bounds().map(|bounds| bounds.padded(1)).into_iter().flat_map(
            |Rect { min, max }| [min, Cell::new(max.x, min.y), Cell::new(min.x, max.y), max],
        );
        corners.filter_map(|ghost| Some((ghost, self.shown_by(ghost)?)))
    }

    /// The cell of the grid that `ghost` shows, or `None` if it is always dead. `ghost` may also
    /// lie farther out than the ring.
    fn shown_by(&self, ghost: Cell) -> Option<Cell> {
        let Rect { min, max } = self.extent();
        let side = |at, min, max| i128::from(at > max) - i128::from(at < min);
        let (across, down) = (side(ghost.x, min.x, max.x), side(ghost.y, min.y, max.y));
        let ((x, y), (left, top), (right, bottom)) = (ghost.wide(), min.wide(), max.wide());
        let (mirrored_x, mirrored_y) = (left + right - x, top + bottom - y);
        let reflected = |at: i128, side: i128, low: i128, high: i128| match side {
            0 => at,
            _ => 2 * (if side < 0 { low } else { high }) + side - at,
        };
        let inward = (reflected(x, across, left, right), reflected(y, down, top, bottom));
        let (x, y) = match self.surface {
            Surface::Plane => return None,
            Surface::Torus { shift } => {
                (x + down * i128::from(shift.0), y + across * i128::from(shift.1))
            }
            Surface::KleinBottle { twisted, shifted } => match twisted {
                Edges::TopAndBottom if down != 0 => (mirrored_x - i128::from(shifted), y),
                Edges::LeftAndRight if across != 0 => (x, mirrored_y - i128::from(shifted)),
                _ => (x, y),
            },
            Surface::Cross | Surface::Sphere if across != 0 && down != 0 => inward,
            Surface::Cross if down != 0 => (mirrored_x, y),
            Surface::Cross => (x, mirrored_y),
            Surface::Sphere => (inward.1, inward.0),
        };
        let (x, y) = self.wrap(x, y);
        Cell::checked(x, y).ok()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Draws a grid inside its ring of ghosts, with a space between rows. Cells are lettered in
    /// reading order, and a ghost has the letter of the cell that it shows, or `.` for none.
    fn picture(suffix: &str) -> String {
        let grid: Topology = suffix.parse().unwrap();
        let extent = grid.extent();
        let ring = grid.extent().padded(1);
        let letters: Vec<u8> = ring
            .cells()
            .map(|cell| grid.neighbour(cell, (0, 0)))
            .map(|cell| {
                extent
                    .cells()
                    .position(|inside| Some(inside) == cell)
                    .map_or(b'.', |at| b'A' + at as u8)
            })
            .collect();
        String::from_utf8(letters.chunks(ring.width() as usize).collect::<Vec<_>>().join(&b' '))
            .unwrap()
    }

    /// The expected joins are those drawn in Golly's help on bounded grids.
    #[test]
    fn edges_join_as_in_golly() {
        assert_eq!(picture("P4,3"), "...... .ABCD. .EFGH. .IJKL. ......");
        assert_eq!(picture("T4,3"), "LIJKLI DABCDA HEFGHE LIJKLI DABCDA");
        assert_eq!(picture("T4+1,3"), "KLIJKL DABCDA HEFGHE LIJKLI ABCDAB");
        assert_eq!(picture("T4,3+1"), "HIJKLA LABCDE DEFGHI HIJKLA LABCDE");
        assert_eq!(picture("K4*,3"), "ILKJIL DABCDA HEFGHE LIJKLI ADCBAD");
        assert_eq!(picture("K4,3*"), "DIJKLA LABCDI HEFGHE DIJKLA LABCDI");
        assert_eq!(picture("C4,3"), "ALKJID LABCDI HEFGHE DIJKLA IDCBAL");
        assert_eq!(picture("S3"), "AADGC AABCG BDEFH CGHII GCFII");
    }

    /// Golly's help draws the shift in the opposite direction to the one that Golly simulates.
    /// Pattern files rely on what it simulates.
    #[test]
    fn a_klein_bottle_is_shifted_as_golly_runs_it() {
        assert_eq!(picture("K4*+1,3"), "LKJILK DABCDA HEFGHE LIJKLI DCBADC");
        assert_eq!(picture("K3,4*+1"), "LJKLJ IABCG FDEFD CGHIA LJKLJ IABCG");
    }

    #[test]
    fn every_ghost_is_found_from_its_cell() {
        for suffix in ["T1,1", "T2,5", "T5+2,3", "K4*+1,3", "K1,2*", "C4,3", "C1,1", "S1", "S4"] {
            let grid: Topology = suffix.parse().unwrap();
            for ghost in
                grid.extent().padded(1).cells().filter(|&ghost| !grid.extent().contains(ghost))
            {
                let cell = grid.shown_by(ghost).unwrap();
                let is_corner = grid.corner_ghosts().any(|corner| corner == (ghost, cell));
                assert!(is_corner || grid.ghosts_of(cell).any(|found| found == ghost), "{suffix}");
            }
        }
    }
}
