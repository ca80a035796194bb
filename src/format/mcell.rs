//! Reading the `.mcl` files of Mirek's Cellebration (MCell). Each line is `#KEY value`, and the
//! `#L` lines hold the cells as RLE.

use super::draft::Draft;
use super::metadata;
use super::rle::{Alphabet, Body};
use super::states::States;
use super::text::{Line, Text, after, is_space};
use crate::support::error::Result;

/// The start of the rule table of MCell's "HistoricalLife", which Golly reads as LifeHistory.
const HISTORICAL_LIFE: &str = "1,0,1,0,0,0,1,0,0,0,0,0,0,2,2,1,1,2,2,2,2,2,0,2,2,2,1,2,2,2,2,2";

/// Whether `line` is the `#MCell` line that starts a file.
pub(super) fn is_header(line: Line<'_>, _: Text<'_>) -> bool {
    after("#MCell", line.text).is_some()
}

/// Reads an MCell file's rule, grid, description and cells into the draft.
pub(super) fn read(text: Text<'_>, draft: &mut Draft<'_>) -> Result<()> {
    let fields = text.filter(|line| !line.text.is_empty()).map(|line| {
        let (key, value) = line.text.split_at(line.text.find(is_space).unwrap_or(line.text.len()));
        (key, value.strip_prefix(is_space).unwrap_or(value))
    });
    let value =
        |wanted: &str| fields.clone().find(|&(key, _)| key == wanted).map(|(_, value)| value);

    let own_rule: String =
        fields.clone().filter(|&(key, _)| key == "#RULE").map(|(_, part)| part).collect();
    let rule = match (value("#GOLLY"), value("#GAME")) {
        (Some(rule), _) => rule,
        (_, None | Some("Life" | "Generations" | "Larger than Life")) => &own_rule,
        _ if own_rule.starts_with(HISTORICAL_LIFE) => "LifeHistory",
        (_, Some(game)) => {
            return Err(
                text.fault(game, format!("rules of MCell's family '{game}' cannot be read"))
            );
        }
    };
    let surface = if value("#WRAP") == Some("1") { 'T' } else { 'P' };
    let board = value("#BOARD").filter(|_| !rule.contains(':'));
    let grid = board.map(|size| format!(":{surface}{}", size.replace('x', ",")));
    let place = value("#GOLLY").or(value("#RULE")).unwrap_or(text.rest);
    let stated = draft.set_rule(&format!("{rule}{}", grid.unwrap_or_default()));
    stated.map_err(|error| text.locate(place, error))?;
    if draft.states == States::Two {
        draft.states = States::Coloured;
    }

    let mut body = Body::new((0, 0), Alphabet::Mcell);
    for (key, value) in fields {
        match key {
            "#L" => drop(body.read(value, text, draft)?),
            "#D" => metadata::read_labelled(draft, value)?,
            "#DIV" if value.split(',').any(|setting| setting.ends_with("act=1")) => {
                return Err(text.fault(key, "MCell's diversities (#DIV) cannot be simulated"));
            }
            _ if key.starts_with('#') => {}
            _ => return Err(text.unexpected(key, "a line that starts with '#'")),
        }
    }
    body.finish(draft)
}
