//! Recognising files that are mistaken for patterns, such as scripts and censuses, so that the
//! error can say what the file is.

use super::apgcode;
use super::text::{Line, Text, after, is_space, only_coordinates};
use crate::support::error::{Error, Result};

/// Line prefixes that mark a file as a script, such as one for Golly or lifelib.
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

/// The signatures of binary data formats that may hold a board, each with its error message.
const BINARY_CONTAINERS: [(&[u8], &str); 4] = [
    (b"MATLAB ", "this is a MATLAB file; save the board as CSV with writematrix"),
    (b"\x89HDF", "this is an HDF5 file; save the board as npy or CSV"),
    (b"PAR1", "this is a Parquet file; save the board as CSV"),
    (b"\xd0\xcf\x11\xe0", SPREADSHEET),
];

/// The member names that show a zip archive to be another kind of file, each set with its error
/// message.
const ZIPPED_CONTAINERS: [(&[&str], &str); 4] = [
    (&["[Content_Types].xml"], SPREADSHEET),
    (&["mimetype", "content.xml"], SPREADSHEET),
    (&["Index/Document.iwa"], SPREADSHEET),
    (
        &["format.npy", "shape.npy", "data.npy"],
        "this is a sparse matrix from scipy; save the result of its toarray() with numpy.save",
    ),
];

const SPREADSHEET: &str = "this is a spreadsheet or a document; save it as CSV or text";

/// Fails if a zip archive is really a spreadsheet or the like, whose thumbnail could otherwise be
/// read as the pattern. `has_file` tells whether the archive holds a file of some name.
pub(super) fn refuse_zipped_container(has_file: impl Fn(&str) -> bool) -> Result<()> {
    let known = ZIPPED_CONTAINERS.iter().find(|(names, _)| names.iter().all(|name| has_file(name)));
    known.map_or(Ok(()), |(_, message)| Err(Error::no_pattern(message)))
}

/// The error for a binary file that is in no supported format. It names the file's type, if that
/// can be recognised.
pub(super) fn binary_file_error(bytes: &[u8]) -> Error {
    if let Some((_, message)) = BINARY_CONTAINERS.iter().find(|known| bytes.starts_with(known.0)) {
        return Error::no_pattern(message);
    }
    let Some(kind) = infer::get(bytes) else {
        return Error::no_pattern("this is a binary file, not a pattern");
    };
    let (extension, media_type) = (kind.extension(), kind.mime_type());
    let name = media_type.strip_prefix("image/").unwrap_or(extension).to_uppercase();
    Error::no_pattern(format!("this is a file of type {name}, which torlife does not read"))
}

/// Fails if `text` is a census or a table of populations, which could otherwise be misread as a
/// pattern.
pub(super) fn refuse_non_pattern(text: Text<'_>) -> Result<()> {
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
        _ if has_blank_dead_cells(text) => {
            let cause = "this sheet's dead cells seem to be left empty; save it with 0 and 1";
            return Err(text.fault(first.text, cause));
        }
        _ => return Ok(()),
    };
    Err(Error::no_pattern(format!("this is {what}, with no pattern in it")))
}

/// Whether `text` is a spreadsheet whose fields are all either empty or one mark, in rows that differ.
fn has_blank_dead_cells(text: Text<'_>) -> bool {
    const SEPARATORS: [char; 3] = [',', ';', '\t'];
    let rows = text.filter(Line::is_data).map(|line| line.text);
    let mut marks =
        rows.clone().flat_map(|row| row.split(SEPARATORS)).filter(|mark| !mark.is_empty());
    let (Some(mark), Some(first)) = (marks.next(), rows.clone().next()) else { return false };
    mark.chars().count() == 1
        && marks.all(|other| other == mark)
        && rows.clone().any(|row| row.contains(SEPARATORS))
        && rows.clone().any(|row| row != first || text.tabs_before(row) != text.tabs_before(first))
}

/// The error for a `text` that could not be read, if it is of a well-known kind that torlife has no
/// reader for.
pub(super) fn explanation(text: Text<'_>) -> Option<Error> {
    let first = text.first_data()?;
    let all = text.starting_at(first).rest.trim_end_matches(is_space);
    let inside = all.strip_prefix(['[', '{']).and_then(|rest| rest.strip_suffix([']', '}']));
    let is_flat = |list: &str| list.bytes().all(|byte| b"0123456789,.- \t\r\n".contains(&byte));
    let rows = text.filter(Line::is_data).map(|line| line.text);
    let is_number = |row: &&str| row.parse::<f64>().is_ok();
    let below_numbers = rows.clone().find(|row| !is_number(row));
    let message = if inside.is_some_and(is_flat) {
        "this is one flat list, such as a Golly cell list, which could be a board or coordinates; \
         save it as a list of rows, or of x, y pairs"
    } else if (first.starts_with("//") || first.starts_with("/*")) && all.ends_with(['}', ']']) {
        "this seems to be JSON with comments, which JSON does not allow; delete them"
    } else if is_number(&first) && below_numbers.and_then(only_coordinates).is_some() {
        "the numbers above these pairs seem to be a size or a count; delete them"
    } else if rows.clone().nth(1).is_some()
        && rows.clone().skip(1).all(|row| is_number(&row))
        && rows.clone().skip(1).any(|row| !row.bytes().all(|digit| b"01".contains(&digit)))
    {
        "this table has only one column; save the cells in two columns named x and y"
    } else {
        return None;
    };
    Some(Error::input(message))
}

/// Whether `line` marks its text as a script.
pub(super) fn marks_script(line: &str) -> bool {
    SCRIPTS.iter().any(|start| line.starts_with(start))
}
