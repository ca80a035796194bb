//! The lattice that a rule lives on, and the ways to turn a pattern without changing its fate.
//!
//! A hexagonal rule ignores two opposite corners of the 3x3 square. The six cells that are left are
//! a sheared hexagon, so it can be turned by sixths, which no motion of the square does:
//!
//! ```text
//! a b .       a b           f a
//! f o c  =   f o c   ->    e o b
//! . e d       e d           d c
//! ```

use super::{CENTRE, HEXAGONAL, MOORE, Neighbourhood, Rule, VON_NEUMANN};
use crate::model::geometry::NEIGHBOURHOOD;

/// The other pair of corners can be ignored too, by a `MAP` rule.
const MIRRORED_HEXAGONAL: Neighbourhood = 0o356;

type Step = (i64, i64);

/// A linear map of the lattice onto itself, given by where a step right and a step down go.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Symmetry {
    right: Step,
    down: Step,
}

impl Symmetry {
    pub const IDENTITY: Self = Self { right: (1, 0), down: (0, 1) };

    pub fn apply(self, (x, y): Step) -> Step {
        (x * self.right.0 + y * self.down.0, x * self.right.1 + y * self.down.1)
    }

    /// Every map that takes the neighbours to each other: eight of a square, twelve of a hexagon.
    fn all(neighbours: Neighbourhood) -> impl Iterator<Item = Self> {
        let maps = steps(neighbours)
            .flat_map(move |right| steps(neighbours).map(move |down| Self { right, down }));
        maps.filter(move |map| map.image(neighbours) == neighbours)
    }

    /// What becomes of some cells. Those that leave the 3x3 square are dropped.
    fn image(self, cells: Neighbourhood) -> Neighbourhood {
        let moved = steps(cells).map(|step| self.apply(step));
        let within = moved.filter(|(x, y)| x.abs() <= 1 && y.abs() <= 1);
        within.fold(0, |image, (x, y)| image | 256 >> (3 * (y + 1) + x + 1))
    }
}

fn steps(cells: Neighbourhood) -> impl Iterator<Item = Step> {
    (0..9).filter(move |place| cells & 256 >> place != 0).map(|place| NEIGHBOURHOOD[place])
}

/// The images of some neighbours under the symmetries of the square.
pub(super) fn orientations(cells: Neighbourhood) -> impl Iterator<Item = Neighbourhood> {
    static SQUARE: std::sync::LazyLock<Vec<Symmetry>> =
        std::sync::LazyLock::new(|| Symmetry::all(MOORE).collect());
    SQUARE.iter().map(move |symmetry| symmetry.image(cells))
}

impl Rule {
    /// The cells that touch a cell: six on a hexagonal lattice, and otherwise eight.
    pub(crate) fn neighbours(&self) -> Neighbourhood {
        let suffices = |neighbours: &Neighbourhood| self.depends_only_on(neighbours | CENTRE);
        let hexagon = [HEXAGONAL, MIRRORED_HEXAGONAL].into_iter().find(suffices);
        hexagon.filter(|_| !suffices(&VON_NEUMANN)).unwrap_or(MOORE)
    }

    /// The symmetries of the lattice under which patterns behave alike.
    pub(crate) fn symmetries(&self) -> Vec<Symmetry> {
        let neighbours = self.neighbours();
        let holds = |symmetry: &Symmetry| {
            let image = |cells| symmetry.image(cells & (neighbours | CENTRE));
            self.is_life() || (0..512).all(|cells| self.lives(cells) == self.lives(image(cells)))
        };
        Symmetry::all(neighbours).filter(holds).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_square_has_eight_symmetries_and_a_hexagon_twelve() {
        let count = |rule: &str| rule.parse::<Rule>().unwrap().symmetries().len();
        assert_eq!(["Life", "B2-a/S12", "B13/S012V", "B2/S34H"].map(count), [8, 8, 8, 12]);
        let copies_its_west = Rule::from_fn(|cells| cells & 0o040 != 0);
        assert_eq!(copies_its_west.symmetries().len(), 2);
    }
}
