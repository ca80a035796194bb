//! The `.sss` lists of the Smallest Spaceships Supporting Specific Speeds project. Each line is one
//! ship: its population, rule, dx, dy, period and RLE, as in `5, B3/S23, 1, 1, 4, bo$2bo$3o!`.

use super::draft::Draft;
use super::rle;
use super::text::Text;
use crate::support::error::Result;

/// The rule and the RLE in `line`, or `None` if the line does not describe a ship. The fields are
/// taken from both ends, because a rule may have commas of its own.
pub(super) fn fields(line: &str) -> Option<(&str, &str)> {
    let (population, rest) = line.strip_suffix('!').and(line.split_once(','))?;
    let fields = Vec::from_iter(rest.rsplitn(5, ',').map(str::trim));
    let [cells, period, dy, dx, rule] = fields[..] else { return None };
    let is_number = |field: &&str| field.trim().parse::<i64>().is_ok();
    [population, dx, dy, period].iter().all(is_number).then_some((rule, cells))
}

/// Whether the first line of `text` that is not empty or a comment describes a ship.
pub(super) fn recognises(text: Text<'_>) -> bool {
    text.first_data().and_then(fields).is_some()
}

/// Reads the one ship in `text` into the draft.
pub(super) fn read(text: Text<'_>, draft: &mut Draft<'_>) -> Result<()> {
    let Some((rule, cells)) = text.first_data().and_then(fields) else {
        return rle::read(text, draft);
    };
    draft.offer_rule(rule).map_err(|error| text.locate(rule, error))?;
    rle::read(text.starting_at(cells).up_to(&cells[cells.len()..]), draft)
}
