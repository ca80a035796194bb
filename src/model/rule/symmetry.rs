//! The ways to turn and reflect a square or a hexagonal lattice.
//!
//! A hexagonal rule ignores two opposite corners of the 3x3 square. The six cells that are left are
//! a sheared hexagon, so it can be turned by sixths, which no motion of the square does:
//!
//! ```text
//! a b .       a b           f a
//! f o c  =   f o c   ->    e o b
//! . e d       e d           d c
//! ```

use std::sync::LazyLock;

use super::neighbourhood::{HEXAGONAL, MOORE, Neighbourhood, bit};
use crate::model::geometry::{NEIGHBOURHOOD, Step, Transform};

/// A linear map of the lattice onto itself, given by where a step right and a step down go.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Symmetry {
    right: Step,
    down: Step,
}

impl Symmetry {
    pub const IDENTITY: Self = Self { right: (1, 0), down: (0, 1) };

    /// The map that does the same to a step right and a step down as `motion` does.
    pub fn of(motion: impl Fn(Step) -> Step) -> Self {
        Self { right: motion((1, 0)), down: motion((0, 1)) }
    }

    /// Where the map takes the cell at `x`,`y`.
    pub fn apply(self, (x, y): Step) -> Step {
        (x * self.right.0 + y * self.down.0, x * self.right.1 + y * self.down.1)
    }

    /// Every map that takes `neighbours` to each other: eight of a square, or twelve of a hexagon.
    pub(super) fn all(neighbours: Neighbourhood) -> impl Iterator<Item = Self> {
        let maps = steps(neighbours)
            .flat_map(move |right| steps(neighbours).map(move |down| Self { right, down }));
        maps.filter(move |map| map.image(neighbours) == neighbours)
    }

    /// Where the map takes some cells of a 3x3 square. Those that leave the square are dropped.
    pub(super) fn image(self, cells: Neighbourhood) -> Neighbourhood {
        let moved = steps(cells).map(|step| self.apply(step));
        let within = moved.filter(|(x, y)| x.abs() <= 1 && y.abs() <= 1);
        within.fold(0, |image, step| image | bit(step))
    }
}

impl From<Transform> for Symmetry {
    fn from(transform: Transform) -> Self {
        Self::of(|step| transform.within(step, (0, 0)))
    }
}

/// The step from the centre of a 3x3 square to each of its `cells`.
fn steps(cells: Neighbourhood) -> impl Iterator<Item = Step> {
    NEIGHBOURHOOD.into_iter().filter(move |&step| cells & bit(step) != 0)
}

/// Some `cells` of a 3x3 square in each orientation of `all` the neighbours: the eight of a square,
/// or the twelve of a hexagon.
pub(super) fn orientations(
    cells: Neighbourhood,
    all: Neighbourhood,
) -> impl Iterator<Item = Neighbourhood> {
    static MOTIONS: LazyLock<[Vec<Symmetry>; 2]> =
        LazyLock::new(|| [MOORE, HEXAGONAL].map(|all| Symmetry::all(all).collect()));
    MOTIONS[usize::from(all == HEXAGONAL)].iter().map(move |symmetry| symmetry.image(cells))
}
