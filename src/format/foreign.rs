//! Naming the files that are given for patterns, but are something else.

use super::apgcode;
use super::text::{Line, Text, after, is_space};
use crate::error::{Error, Result};
use crate::text::excerpt;

/// How a line near the top of each kind of script starts.
const SCRIPTS: [&str; 8] = [
    "import golly",
    "from golly import",
    "from glife",
    "import lifelib",
    "local g = golly",
    "g = golly(",
    "use strict;",
    "#!/",
];

/// The refusal of bytes that are no text.
pub(super) fn binary(bytes: &[u8]) -> Error {
    let Some(kind) = infer::get(bytes) else {
        return Error::input("this is a binary file, not a pattern");
    };
    let (extension, media_type) = (kind.extension(), kind.mime_type());
    let name = media_type.strip_prefix("image/").unwrap_or(extension).to_uppercase();
    Error::input(format!("this is a file of type {name}, which torlife does not read"))
}

/// Refuses a text in which what looks like a pattern would be no pattern, or only part of one.
pub(super) fn check_text(text: Text<'_>) -> Result<()> {
    if let Some(line) = text.lines_starting_with("@RULE ").next() {
        let cause = "is a rule table, which torlife can neither run nor keep with a pattern";
        return Err(text.fault(line, format!("'{}' {cause}", excerpt(line))));
    }
    let Some(first) = text.into_iter().find(Line::is_data) else { return Ok(()) };
    let start = first.text.get(..100).unwrap_or(first.text);
    let words =
        Vec::from_iter(start.split([',', ';', '"', ' ', '\t']).filter(|word| !word.is_empty()));
    let what = match words[..] {
        ["apgcode", ..] | ["@VERSION", ..] => "a census",
        [code, count, ..] if apgcode::is_apgcode(code) && count.parse::<u64>().is_ok() => {
            "a census"
        }
        _ if words.contains(&"population") && start.contains(',') && !start.contains(is_space) => {
            "a table of populations"
        }
        _ if ["n_states:", "num_states="].iter().any(|key| after(key, start).is_some()) => {
            "a rule table"
        }
        _ => return Ok(()),
    };
    Err(Error::input(format!("this is {what}, with no pattern in it")))
}

pub(super) fn is_script(text: &str) -> bool {
    let mut top = Text::new(text).take(200);
    top.any(|line| SCRIPTS.iter().any(|start| line.text.starts_with(start)))
}
