//! Reading a table from JSON objects. The table is converted to text that the readers of matrices
//! and of coordinates know, and then read by one of them.
//!
//! | Layout | Example |
//! |---|---|
//! | Columns | `{"x": {"0": 3}, "y": {"0": 4}}`, `{"x": [3], "y": [4]}` |
//! | Records | `[{"x": 3, "y": 4}]`, `{"0": {"x": 3, "y": 4}}` |
//! | pandas' `split` | `{"columns": ["x", "y"], "index": [0], "data": [[3, 4]]}` |
//! | One table among other values | `{"name": "dot", "cells": [[3, 4]]}` |

use serde_json::{Map, Value};

use super::{are_consecutive, coordinates, matrix};
use crate::format::draft::Draft;
use crate::format::header::is_rule_key;
use crate::format::text::{Text, is_space};
use crate::format::{Cancellable, Format, metadata};
use crate::support::error::{Error, Result};
use crate::support::text::excerpt;
use crate::support::warning::WarningKind;

/// The memory that parsed JSON may take, as a multiple of its text's length. A value of a few bytes
/// becomes a tree node with its own key.
const MEMORY_FACTOR: usize = 64;

/// The JSON in `text`, which is everything from the first line that is not empty or a comment.
fn json_text<'a>(text: Text<'a>) -> Option<&'a str> {
    Some(text.starting_at(text.first_data()?).rest.trim_end_matches(is_space))
}

/// Whether `text` starts like a JSON object, or like a list of them.
pub(in crate::format) fn recognises(text: Text<'_>) -> bool {
    let symbols =
        json_text(text).into_iter().flat_map(str::chars).filter(|&symbol| !is_space(symbol));
    let opening: String = symbols.take(3).collect();
    opening.starts_with("{\"") || opening == "[{\""
}

/// Reads the JSON in `text` into the draft, and records there whether it was a matrix or
/// coordinates.
pub(in crate::format) fn read(text: Text<'_>, draft: &mut Draft<'_>) -> Result<()> {
    draft.limits.check_copies("the JSON", text.rest.len() as u128, MEMORY_FACTOR)?;
    let bytes = Cancellable(json_text(text).unwrap_or("").as_bytes(), draft.limits);
    let damaged = |error| Error::input(format!("the JSON is damaged or truncated ({error})"));
    read_value(&serde_json::from_reader(bytes).map_err(damaged)?, draft)
}

/// Reads the table that `json` is, in any of the layouts.
fn read_value(json: &Value, draft: &mut Draft<'_>) -> Result<()> {
    match json {
        Value::Array(rows) if rows.first().is_some_and(Value::is_array) => {
            read_table(&json.to_string(), None, draft)
        }
        Value::Array(records) => Frame::of_records(Vec::from_iter(records))?.read(draft),
        Value::Object(object) if is_split(object) => Frame::of_split(json)?.read(draft),
        Value::Object(object) if object.values().any(is_table) => read_wrapper(object, draft),
        Value::Object(object)
            if object.iter().all(|(key, row)| key.parse::<i64>().is_ok() && has_x(row)) =>
        {
            Frame::of_records(Vec::from_iter(object.values()))?.read(draft)
        }
        _ => {
            let frame = Frame::of_columns(json)?;
            frame.warn_if_orientation_is_doubtful(json, draft);
            frame.read(draft)
        }
    }
}

/// Whether `object` has the keys of pandas' layout `split`, and no others.
fn is_split(object: &Map<String, Value>) -> bool {
    ["columns", "data"].iter().all(|key| object.get(*key).is_some_and(Value::is_array))
        && object.len() == 2 + usize::from(object.contains_key("index"))
}

/// Whether `value` is a list or an object that holds only lists or objects, as a table does.
fn is_table(value: &Value) -> bool {
    let is_row = |row: &Value| size(row).is_some();
    match value {
        Value::Array(rows) => !rows.is_empty() && rows.iter().all(is_row),
        Value::Object(columns) => !columns.is_empty() && columns.values().all(is_row),
        _ => false,
    }
}

/// Whether `value` is an object with a key that names an x coordinate.
fn has_x(value: &Value) -> bool {
    ["x", "X", "col", "column"].iter().any(|key| value.get(key).is_some())
}

/// Reads the one table in `object`, and the rule, name and so on that stand beside it.
fn read_wrapper(object: &Map<String, Value>, draft: &mut Draft<'_>) -> Result<()> {
    let mut tables = Vec::new();
    let mut unread = Vec::new();
    for (key, value) in object {
        match (key.to_ascii_lowercase().as_str(), value) {
            (_, Value::Null) => {}
            (key, Value::String(rule)) if is_rule_key(key) => draft.offer_rule(rule)?,
            (name, _)
                if is_rule_key(name)
                    || ["birth", "born", "surviv"].iter().any(|word| name.starts_with(word)) =>
            {
                return Err(Error::input(format!(
                    "the JSON's '{}' is not understood; state the rule as in \"rule\": \"B3/S23\"",
                    excerpt(key)
                )));
            }
            _ if is_table(value) => tables.push(value),
            (label @ ("name" | "author"), Value::String(text)) => {
                metadata::read_labelled(
                    draft,
                    &format!("{label}: {}", text.replace(['\n', '\r'], " ")),
                )?;
            }
            ("comment" | "description", Value::String(text)) => {
                Text::new(text).try_for_each(|line| draft.add_comment(line.text))?;
            }
            ("generation", Value::Number(number)) => {
                draft.pattern.generation = metadata::generation(&number.to_string())?;
            }
            // pandas' layout `table` describes the types of its columns here.
            ("schema", _) => {}
            _ => unread.push(key.as_str()),
        }
    }
    let [table] = tables[..] else {
        let keys = excerpt(&keys(object).join(", "));
        return Err(Error::input(format!(
            "this JSON has {} tables, and not just one; its keys are {keys}",
            tables.len()
        )));
    };
    if !unread.is_empty() {
        let keys = excerpt(&unread.join(", "));
        draft.warn(WarningKind::Unread, format!("these keys of the JSON were not read: {keys}"));
    }
    read_value(table, draft)
}

/// Reads a `table` that has been converted to text, as a matrix or as coordinates. `names` are
/// those of its columns, if they are numbers or the JSON does not give their order.
fn read_table(table: &str, names: Option<&[String]>, draft: &mut Draft<'_>) -> Result<()> {
    let text = Text::new(table).cancelled_by(draft.limits);
    let states = draft.states.count();
    let is_numbered = names.is_some_and(are_numbers);
    let has_states = || states > 2 && (is_numbered || matrix::holds_only(states, text));
    let is_coordinates = match draft.options.format {
        Some(stated) => stated == Format::Coordinates,
        None => !has_states() && coordinates::recognises(text),
    };
    draft.format = Some(if is_coordinates { Format::Coordinates } else { Format::Matrix });
    match names {
        _ if is_coordinates => coordinates::read(text, draft),
        // A matrix's columns must be numbered, since the order of named ones would be a guess.
        Some(names) if !is_numbered => Err(not_a_table(names)),
        _ => matrix::read(text, draft),
    }
    .map_err(Error::without_position)
}

/// Whether `names` are consecutive numbers.
fn are_numbers(names: &[String]) -> bool {
    are_consecutive(names.iter().map(String::as_str))
}

/// The error for JSON that is not a table. It lists the `keys` that were found.
fn not_a_table(keys: &[String]) -> Error {
    let keys = excerpt(&keys.join(", "));
    Error::input(format!("this JSON is neither a matrix nor coordinates; its keys are {keys}"))
}

/// An object's keys, with numeric ones in numeric order.
fn keys(object: &Map<String, Value>) -> Vec<String> {
    let mut keys = Vec::from_iter(object.keys().cloned());
    keys.sort_by_cached_key(|key| (key.parse::<i64>().ok(), key.len()));
    keys
}

/// The number of values in a list or an object, or `None` for any other value.
fn size(value: &Value) -> Option<usize> {
    value.as_array().map(Vec::len).or(value.as_object().map(Map::len))
}

/// A table with named columns, whichever layout it came in.
struct Frame<'a> {
    names: Vec<String>,
    /// Whether the JSON gives the order of the columns, which the keys of an object do not.
    is_ordered: bool,
    /// The values row by row, with one in each row for each name.
    values: Vec<&'a Value>,
}

impl<'a> Frame<'a> {
    /// The table that has an object for each row.
    fn of_records(records: Vec<&'a Value>) -> Result<Self> {
        let mut names =
            records.first().and_then(|first| first.as_object()).map(keys).unwrap_or_default();
        if records.iter().any(|record| size(record) != Some(names.len())) {
            return Err(not_a_table(&names));
        }
        names.retain(|name| name != "index");
        let values = records.iter().flat_map(|&record| names.iter().map(move |name| &record[name]));
        Ok(Self { values: values.collect(), names, is_ordered: false })
    }

    /// The table that has a list or an object for each column.
    fn of_columns(json: &'a Value) -> Result<Self> {
        let names = json.as_object().map(keys).unwrap_or_default();
        let first = names.first().map_or(&Value::Null, |name| &json[name]);
        let labels = first.as_object().map(keys);
        let height =
            size(first).filter(|_| names.iter().all(|name| size(&json[name]) == size(first)));
        let mut values = Vec::new();
        for row in 0..height.ok_or_else(|| not_a_table(&names))? {
            values.extend(names.iter().map(|name| match &labels {
                Some(labels) => &json[name][&labels[row]],
                None => &json[name][row],
            }));
        }
        Ok(Self { names, is_ordered: false, values })
    }

    /// The table that has its names in the list `columns`, and its rows in the list `data`.
    fn of_split(json: &'a Value) -> Result<Self> {
        let items = |list: &'a Value| list.as_array().into_iter().flatten();
        let name = |name: &Value| name.as_str().map_or_else(|| name.to_string(), str::to_owned);
        let names = Vec::from_iter(items(&json["columns"]).map(name));
        if items(&json["data"]).any(|row| items(row).count() != names.len()) {
            return Err(Error::input(
                "a row of the JSON's data has no value for each of its columns",
            ));
        }
        Ok(Self { names, is_ordered: true, values: items(&json["data"]).flat_map(items).collect() })
    }

    /// Warns if this table, which was read from `json` as columns, could be a different board read
    /// as rows. pandas writes the same objects for one board as columns and for its mirror image in
    /// the diagonal as rows.
    fn warn_if_orientation_is_doubtful(&self, json: &Value, draft: &mut Draft<'_>) {
        let side = self.names.len();
        let is_mirrored = |at: usize| self.values[at] == self.values[at % side * side + at / side];
        let is_symmetric = self.values.len() == side * side && (0..side * side).all(is_mirrored);
        if are_numbers(&self.names) && json[&self.names[0]].is_object() && !is_symmetric {
            let message = "the JSON's outer keys were read as columns, as pandas writes them by \
                           default, but with orient=\"index\" they are rows";
            draft.warn(WarningKind::Orientation, message);
        }
    }

    /// Reads the table into the draft, by way of CSV with a header row and an index column.
    fn read(self, draft: &mut Draft<'_>) -> Result<()> {
        let Self { names, is_ordered, values } = self;
        if names.is_empty() || values.iter().any(|value| size(value).is_some()) {
            return Err(not_a_table(&names));
        }
        let mut table = names.iter().map(|name| format!(",{name:?}")).collect::<String>();
        for (index, row) in values.chunks(names.len()).enumerate() {
            draft.limits.check_cancel()?;
            table += &format!("\n{index}");
            table.extend(row.iter().map(|value| format!(",{value}")));
        }
        let is_open = !is_ordered || are_numbers(&names);
        read_table(&table, is_open.then_some(&names[..]), draft)
    }
}
