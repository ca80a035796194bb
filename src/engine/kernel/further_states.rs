//! The states that some rules add to a two-state 3x3 or counting rule, for a whole vector of cells at
//! once. A cell's neighbours see only whether it is alive, so these states follow from the cell's own
//! planes and from whether it would live.

use fearless_simd::prelude::*;

use super::ageing::Ageing;
use crate::model::cells::CellStates;

/// How the planes of a cell change.
#[derive(Clone, Copy, PartialEq)]
pub(in crate::engine) enum FurtherStates {
    /// The dying states of Generations, of which a rule with two states has none.
    Ageing(Ageing),
    /// The states of History up to 5, which take two, three or four `planes`. State 6 acts on its
    /// neighbours, and so needs a program.
    History { planes: usize },
}

impl FurtherStates {
    /// History with only the trail that live cells leave.
    pub const TRAIL: Self = Self::History { planes: 2 };

    /// The states that `cells` need under History or Super, or `None` if any is above 5.
    pub fn of_history(cells: &CellStates) -> Option<Self> {
        let planes = Vec::from_iter(cells.planes());
        let is_up_to_five = match planes[..] {
            [_, ones, twos, fours] => [ones, twos]
                .iter()
                .all(|lower| u128::from(fours.count_outside(lower)) == fours.population()),
            _ => planes.len() < 4,
        };
        is_up_to_five.then_some(Self::History { planes: planes.len().max(2) })
    }

    /// The number of bit planes that the states take.
    #[inline(always)]
    pub const fn planes(self) -> usize {
        match self {
            Self::Ageing(ageing) => ageing.planes(),
            Self::History { planes } => planes,
        }
    }

    /// Takes a vector of cells to the next generation. `would_live` has the cells whose neighbours
    /// call for a birth or a survival. `now(n)` reads plane `n`, and `next(n, cells)` writes it.
    #[inline(always)]
    pub fn step<S: Simd, V: SimdInt<S>>(
        self,
        would_live: V,
        now: impl Fn(usize) -> V,
        mut next: impl FnMut(usize, V),
    ) {
        let planes = match self {
            Self::Ageing(ageing) => return ageing.step(would_live, now, next),
            Self::History { planes } => planes,
        };
        // Plane 1 has the dead cells in states 2 and 4, plane 2 has states 3 and 4, and plane 3 has
        // state 5, which goes to 4 when it dies.
        let none = would_live & !would_live;
        let (marked, five) =
            (if planes > 2 { now(2) } else { none }, if planes > 3 { now(3) } else { none });
        let trail = (now(0) | now(1)) & !would_live;
        next(0, would_live);
        next(1, trail);
        if planes > 2 {
            next(2, marked | five & !would_live);
        }
        if planes > 3 {
            next(3, five & would_live);
        }
    }
}

/// `with_constant_states!(states, |own| body)` evaluates `body` with `own` equal to `states`. The
/// commonest values each get a copy of it that is compiled for them.
macro_rules! with_constant_states {
    ($states:expr, |$own:ident| $body:expr) => {{
        use $crate::engine::kernel::{Ageing, FurtherStates};
        const THREE: FurtherStates = FurtherStates::Ageing(Ageing::new(3));
        const FOUR: FurtherStates = FurtherStates::Ageing(Ageing::new(4));
        match $states {
            THREE => {
                let $own = THREE;
                $body
            }
            FOUR => {
                let $own = FOUR;
                $body
            }
            FurtherStates::TRAIL => {
                let $own = FurtherStates::TRAIL;
                $body
            }
            $own => $body,
        }
    }};
}
pub(in crate::engine) use with_constant_states;
