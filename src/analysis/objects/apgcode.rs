//! Canonical apgcodes: Catagolue's names for objects, which are the same in every phase, position
//! and orientation.
//!
//! In the glider's code, `xq4_153`, the prefix `q4` says that it is a spaceship of period 4, and
//! `153` is the cells of one phase in the extended Wechsler format. An *oversized* object is too
//! large for its cells to be encoded, and its code has only the prefix, as in `ov_p177`.

use crate::format::Layering;
use crate::format::apgcode::wechsler;
use crate::model::cells::CellStates;
use crate::model::geometry::{Cell, Rect};
use crate::model::rule::{Rule, Symmetry};
use crate::support::error::Result;

/// An object is oversized if the populations of all its phases add up to more than this.
const MOST_CELLS: u128 = 1 << 22;
/// An object is oversized if opposite sides of its box are more than this many cells apart.
const LONGEST_SIDE: u128 = 65_536;

/// The memory that [`canonical`] needs for each cell of a phase. The cell is in three lists, with
/// entries of 24, 16 and 12 bytes.
pub(super) const BYTES_PER_CELL: u128 = 52;

/// The part of a code that gives the kind of object: `s` and the population for a still life, `p`
/// and the period for an oscillator, or `q` and the period for a spaceship.
pub(in crate::analysis) fn prefix(
    period: u64,
    displacement: (i64, i64),
    population: u128,
) -> String {
    match (period, displacement) {
        (1, (0, 0)) => format!("s{population}"),
        (_, (0, 0)) => format!("p{period}"),
        _ => format!("q{period}"),
    }
}

/// The code of an oversized object, or `None` if the object is small enough for [`canonical`].
/// `populations` has the population of each phase, and `bounds` holds every phase.
pub(in crate::analysis) fn oversized(
    prefix: &str,
    populations: &[u128],
    bounds: Rect,
) -> Option<String> {
    let is_too_large = populations.iter().sum::<u128>() > MOST_CELLS
        || bounds.width().max(bounds.height()) - 1 > LONGEST_SIDE;
    is_too_large.then(|| format!("ov_{prefix}"))
}

/// The canonical code of the object with these `phases`. Every phase is encoded under each of the
/// rule's symmetries, and the shortest encoding wins, or the first in ASCII order if several are as
/// short. If the background flashes, only the phases in which it is dead count.
pub(super) fn canonical(
    prefix: &str,
    phases: impl Iterator<Item = Result<CellStates>>,
    rule: &Rule,
) -> Result<String> {
    let (symmetries, layering) = (rule.symmetries(), Layering::of(rule));
    let mut best: Option<(usize, String)> = None;
    for phase in phases {
        let phase = phase?;
        if rule.alternates() && phase.plane_count() > 1 {
            continue;
        }
        let cells =
            Vec::from_iter(phase.iter().map(|(cell, state)| (cell, layering.layers(state))));
        for &symmetry in &symmetries {
            let code = code_under(symmetry, &cells, rule.is_triangular());
            best = best.into_iter().chain([(code.len(), code)]).min();
        }
    }
    Ok(format!("x{prefix}{}", best.unwrap_or_default().1))
}

/// The part of a code after its prefix, for `cells` to which `symmetry` has been applied. Each cell
/// comes with a bit for each layer that it is in. Triangles keep the way that they point.
fn code_under(symmetry: Symmetry, cells: &[(Cell, u16)], is_triangular: bool) -> String {
    let turned = Vec::from_iter(cells.iter().map(|(cell, _)| symmetry.apply((cell.x, cell.y))));
    let left = turned.iter().map(|&(x, _)| x).min().unwrap_or(0);
    let top = turned.iter().map(|&(_, y)| y).min().unwrap_or(0);
    let left = left - i64::from(is_triangular && (left ^ top) & 1 == 1);
    let used = cells.iter().fold(1, |used, &(_, layers)| used | layers);
    let layer = |layer: u32| {
        let members = turned.iter().zip(cells).filter(|(_, cell)| cell.1 >> layer & 1 == 1);
        format!("_{}", wechsler(members.map(|((x, y), _)| ((x - left) as u32, (y - top) as u32))))
    };
    (0..=used.ilog2()).map(layer).collect()
}

/// Whether `code` is that of an oversized object, and so does not describe any cells.
pub(crate) fn is_oversized(code: &str) -> bool {
    code.starts_with("ov_")
}
