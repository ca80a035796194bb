//! The neighbourhoods and the symmetries that a `@TABLE` can declare.
//!
//! A transition lists a cell's neighbours in a *ring*, clockwise from the north. Every symmetry but
//! `permute` turns that ring by some number of places, or reverses it, or both.

use crate::model::geometry::Step;
use crate::model::rule::diagram::CLOCKWISE;

/// One of the values of `neighborhood:`.
#[derive(PartialEq)]
pub(super) struct Shape {
    pub name: &'static str,
    /// The cells in the order of a transition: the middle one, and then the ring.
    pub cells: &'static [Step],
    /// The symmetries that it allows besides `none` and `permute`, with spaces between them.
    symmetries: &'static str,
}

pub(super) const SHAPES: [Shape; 4] = [
    Shape {
        name: "vonNeumann",
        cells: &[(0, 0), (0, -1), (1, 0), (0, 1), (-1, 0)],
        symmetries: "rotate4 rotate4reflect reflect_horizontal",
    },
    Shape {
        name: "Moore",
        cells: &CLOCKWISE,
        symmetries: "rotate4 rotate8 rotate4reflect rotate8reflect reflect_horizontal",
    },
    Shape {
        name: "hexagonal",
        cells: &[(0, 0), (0, -1), (1, 0), (1, 1), (0, 1), (-1, 0), (-1, -1)],
        symmetries: "rotate2 rotate3 rotate6 rotate6reflect",
    },
    Shape { name: "oneDimensional", cells: &[(0, 0), (-1, 0), (1, 0)], symmetries: "reflect" },
];

impl Shape {
    /// The values of `symmetries:` that go with this neighbourhood.
    pub fn symmetries(&self) -> impl Iterator<Item = &'static str> + Clone + use<> {
        ["none"].into_iter().chain(self.symmetries.split(' ')).chain(["permute"])
    }
}

/// A neighbourhood with its symmetry.
#[derive(Clone, Copy)]
pub(super) struct Ring {
    pub shape: &'static Shape,
    pub symmetry: &'static str,
}

impl Ring {
    /// Each way in which the symmetry rearranges the neighbours, as the place in the ring that each
    /// is taken from. `None` for `permute`, which has up to 40,320 ways.
    pub fn arrangements(self) -> Option<Vec<Vec<usize>>> {
        let size = self.shape.cells.len() - 1;
        let (turns, reflects) = match self.symmetry {
            "permute" => return None,
            // Exchanging the two neighbours of a cell on a line is half a turn of their ring.
            "reflect" => (2, false),
            name => {
                let turns = name.trim_matches(|letter: char| !letter.is_ascii_digit());
                (turns.parse().unwrap_or(1), name.contains("reflect"))
            }
        };
        let mut arrangements = Vec::new();
        for turn in (0..size).step_by(size / turns) {
            arrangements.push(Vec::from_iter((0..size).map(|at| (turn + at) % size)));
            if reflects {
                arrangements.push(Vec::from_iter((0..size).map(|at| (turn + size - at) % size)));
            }
        }
        Some(arrangements)
    }
}
