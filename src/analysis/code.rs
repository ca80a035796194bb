//! Canonical apgcodes: one name for an object in any phase, place and orientation.

use super::orbit::Orbit;
use crate::error::Result;
use crate::format::apgcode::wechsler;
use crate::model::geometry::Cell;
use crate::model::rule::Symmetry;

/// Beyond this many cells summed over its phases, or this side, an object is "oversized".
const MOST_CELLS: u128 = 1 << 22;
const LONGEST_SIDE: u128 = 65_536;

/// The shortest code, and of those the first in alphabetical order, over every phase and every
/// symmetry of the rule. An oversized object has only its prefix, as in Catagolue's `ov_p177`.
pub(super) fn canonical(orbit: &Orbit) -> Result<String> {
    let prefix = match (orbit.period, orbit.displacement) {
        (1, (0, 0)) => format!("s{}", orbit.populations[0]),
        (period, (0, 0)) => format!("p{period}"),
        (period, _) => format!("q{period}"),
    };
    if orbit.populations.iter().sum::<u128>() > MOST_CELLS
        || orbit.reach.width().max(orbit.reach.height()) - 1 > LONGEST_SIDE
    {
        return Ok(format!("ov_{prefix}"));
    }
    let world = &orbit.simulator.world;
    let largest = orbit.populations.iter().max().unwrap_or(&0);
    // Each cell is in three lists, of 16, 16 and 12 bytes.
    world.limits.check_copies("the apgcode", largest * 44, 2)?;
    let symmetries = world.rule.symmetries();
    let mut best: Option<(usize, String)> = None;
    for phase in orbit.phases()? {
        let phase: Vec<Cell> = phase?.unordered().collect();
        for &symmetry in &symmetries {
            let code = code_under(symmetry, &phase);
            best = best.into_iter().chain([(code.len(), code)]).min();
        }
    }
    Ok(format!("x{prefix}_{}", best.unwrap_or_default().1))
}

fn code_under(symmetry: Symmetry, cells: &[Cell]) -> String {
    let turned: Vec<(i64, i64)> =
        cells.iter().map(|cell| symmetry.apply((cell.x, cell.y))).collect();
    let left = turned.iter().map(|&(x, _)| x).min().unwrap_or(0);
    let top = turned.iter().map(|&(_, y)| y).min().unwrap_or(0);
    wechsler(turned.into_iter().map(|(x, y)| ((x - left) as u32, (y - top) as u32)))
}

pub(super) fn is_oversized(code: &str) -> bool {
    code.starts_with("ov_")
}
