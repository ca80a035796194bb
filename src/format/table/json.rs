//! Tables as JSON objects, which is how pandas writes them: `{"x": {"0": 3}, "y": {"0": 4}}`,
//! `{"x": [3], "y": [4]}` or `[{"x": 3, "y": 4}]`. They are set out as CSV, and read as that.

use serde_json::{Map, Value};

use super::{coordinates, counts_up, matrix};
use crate::error::{Error, Result};
use crate::format::draft::Draft;
use crate::format::text::{Text, is_space};
use crate::text::excerpt;

/// A value of a few bytes takes a node of a tree, and a key of its own.
const COPIES: usize = 64;

fn start<'a>(text: Text<'a>) -> Option<&'a str> {
    Some(text.starting_at(text.first_data()?).rest.trim_end_matches(is_space))
}

pub(in crate::format) fn is_own(text: Text<'_>) -> bool {
    let symbols = start(text).into_iter().flat_map(str::chars).filter(|&symbol| !is_space(symbol));
    let opening: String = symbols.take(3).collect();
    opening.starts_with("{\"") || opening == "[{\""
}

pub(in crate::format) fn has_coordinates(text: Text<'_>) -> bool {
    is_own(text)
        && ["\"x\"", "\"X\"", "\"col\"", "\"column\""].iter().any(|key| text.rest.contains(key))
}

pub(in crate::format) fn read_coordinates(text: Text<'_>, draft: &mut Draft<'_>) -> Result<()> {
    let (_, table) = as_csv(text, draft)?;
    coordinates::read(Text::new(&table), draft).map_err(Error::without_position)
}

pub(in crate::format) fn read_matrix(text: Text<'_>, draft: &mut Draft<'_>) -> Result<()> {
    let (names, table) = as_csv(text, draft)?;
    // The order of other names would be a guess.
    if !counts_up(names.iter().map(String::as_str)) {
        return Err(no_table(&names));
    }
    matrix::read(Text::new(&table), draft).map_err(Error::without_position)
}

fn no_table(keys: &[String]) -> Error {
    let keys = excerpt(&keys.join(", "));
    Error::input(format!("this JSON is neither a matrix nor coordinates; its keys are {keys}"))
}

/// An object's keys, with numbers in order of size.
fn keys(object: &Map<String, Value>) -> Vec<String> {
    let mut keys = Vec::from_iter(object.keys().cloned());
    keys.sort_by_key(String::len);
    keys
}

/// The names of the columns, and the table with a header and an index.
fn as_csv(text: Text<'_>, draft: &Draft<'_>) -> Result<(Vec<String>, String)> {
    draft.limits.check_copies("the JSON", text.rest.len() as u128, COPIES)?;
    let damaged = |error| Error::input(format!("the JSON is damaged or truncated ({error})"));
    let json: Value = serde_json::from_str(start(text).unwrap_or("")).map_err(damaged)?;
    let first = if json.is_array() { &json[0] } else { &json };
    let names = first.as_object().map(keys).unwrap_or_default();
    let size = |value: &Value| value.as_array().map(Vec::len).or(value.as_object().map(Map::len));
    let first_column = names.first().map_or(&Value::Null, |name| &json[name]);
    let labels = first_column.as_object().map(keys);
    let height = if json.is_array() { size(&json) } else { size(first_column) };
    let is_rectangle = match json.as_array() {
        Some(records) => records.iter().all(|record| size(record) == Some(names.len())),
        None => names.iter().all(|name| size(&json[name]) == height),
    };
    let height = height.filter(|_| is_rectangle).ok_or_else(|| no_table(&names))?;

    let mut table = names.iter().map(|name| format!(",{name:?}")).collect::<String>();
    for row in 0..height {
        table += &format!("\n{row}");
        for name in &names {
            let value = match (&json, &labels) {
                (Value::Array(records), _) => &records[row][name],
                (_, Some(labels)) => &json[name][&labels[row]],
                (_, None) => &json[name][row],
            };
            size(value).map_or(Ok(()), |_| Err(no_table(&names)))?;
            table += &format!(",{value}");
        }
    }
    Ok((names, table))
}
