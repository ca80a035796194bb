//! Recognising files that are mistaken for patterns, such as scripts and censuses, so that the
//! error can say what the file is.

use std::error::Error as _;
use std::fmt::{self, Display};

use super::apgcode;
use super::text::{Line, Text, after, is_space};
use crate::error::{Error, Result};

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

/// The source of each error that [`no_pattern`] makes, by which [`is_no_pattern`] knows it.
#[derive(Debug)]
struct NoPattern;

impl Display for NoPattern {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("the input is in no format for patterns")
    }
}

impl std::error::Error for NoPattern {}

/// The error for an input that is no pattern at all, as opposed to a pattern with a fault.
pub(super) fn no_pattern(message: impl Display) -> Error {
    Error::input(message).caused_by(NoPattern)
}

/// Whether `error` was made by [`no_pattern`].
pub(super) fn is_no_pattern(error: &Error) -> bool {
    error.source().is_some_and(|source| source.is::<NoPattern>())
}

/// The first bytes of the files that people keep boards in, and what to say of each.
const BINARY_CONTAINERS: [(&[u8], &str); 4] = [
    (b"MATLAB ", "this is a MATLAB file; save the board as CSV with writematrix"),
    (b"\x89HDF", "this is an HDF5 file; save the board as npy or CSV"),
    (b"PAR1", "this is a Parquet file; save the board as CSV"),
    (b"\xd0\xcf\x11\xe0", SPREADSHEET),
];

/// The names of files that mark a zip archive as another kind of file, and what to say of each.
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
    known.map_or(Ok(()), |(_, message)| Err(Error::input(message)))
}

/// The error for a binary file that is in no supported format. It names the file's type, if that
/// can be recognised.
pub(super) fn binary_file_error(bytes: &[u8]) -> Error {
    if let Some((_, message)) = BINARY_CONTAINERS.iter().find(|known| bytes.starts_with(known.0)) {
        return Error::input(message);
    }
    let Some(kind) = infer::get(bytes) else {
        return no_pattern("this is a binary file, not a pattern");
    };
    let (extension, media_type) = (kind.extension(), kind.mime_type());
    let name = media_type.strip_prefix("image/").unwrap_or(extension).to_uppercase();
    no_pattern(format!("this is a file of type {name}, which torlife does not read"))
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
        _ => return Ok(()),
    };
    Err(no_pattern(format!("this is {what}, with no pattern in it")))
}

/// The error for a `text` that could not be read, if it is a list of a well-known kind that torlife
/// has no reader for.
pub(super) fn unread_list_error(text: &str) -> Option<Error> {
    let first = Text::new(text).first_data()?;
    let list = Text::new(text).starting_at(first).rest.trim_end_matches(is_space);
    let inside = list.strip_prefix(['[', '{'])?.strip_suffix([']', '}'])?;
    inside.bytes().all(|byte| byte.is_ascii_digit() || b",.- \t\r\n".contains(&byte)).then(|| {
        Error::input(
            "this is one flat list, such as a Golly cell list, which could be a board or \
             coordinates; save it as a list of rows, or of x, y pairs",
        )
    })
}

/// Whether one of the first 200 lines of `text` marks it as a script.
pub(super) fn is_script(text: &str) -> bool {
    let mut top = Text::new(text).take(200);
    top.any(|line| SCRIPTS.iter().any(|start| line.text.starts_with(start)))
}
