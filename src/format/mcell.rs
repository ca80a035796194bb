//! Mirek's Cellebration (`.mcl`), which is read only: `#KEY value` lines, with RLE in those of
//! `#L`.

use super::draft::Draft;
use super::metadata;
use super::rle::Body;
use super::text::{Text, is_space};
use crate::error::Result;

pub(super) fn read(text: Text<'_>, draft: &mut Draft<'_>) -> Result<()> {
    let fields = text.filter(|line| !line.text.is_empty()).map(|line| {
        let (key, value) = line.text.split_at(line.text.find(is_space).unwrap_or(line.text.len()));
        (key, value.strip_prefix(is_space).unwrap_or(value))
    });
    let value =
        |wanted: &str| fields.clone().find(|&(key, _)| key == wanted).map(|(_, value)| value);

    if let Some(game) =
        value("#GAME").filter(|&game| !["Life", "Generations", "Larger than Life"].contains(&game))
    {
        return Err(text.fault(game, format!("rules of MCell's family '{game}' cannot be read")));
    }
    let surface = if value("#WRAP") == Some("1") { 'T' } else { 'P' };
    let grid = value("#BOARD").map(|size| format!(":{surface}{}", size.replace('x', ",")));
    let rule: String =
        fields.clone().filter(|&(key, _)| key == "#RULE").map(|(_, part)| part).collect();
    let place = value("#RULE").unwrap_or(text.rest);
    draft
        .set_rule(&(rule + &grid.unwrap_or_default()))
        .map_err(|error| text.locate(place, error))?;

    let mut body = Body::new((0, 0), true);
    for (key, value) in fields {
        match key {
            "#L" => drop(body.read(value, text, draft)?),
            "#D" => metadata::read_labelled(draft, value)?,
            _ if key.starts_with('#') => {}
            _ => return Err(text.unexpected(key, "a line that starts with '#'")),
        }
    }
    body.flush(draft)
}
