//! Reading back an SVG that torlife drew. Its shapes are not read: it has its cells as RLE too, in
//! a `<metadata>` element.

use super::KEYWORD;
use crate::support::error::{Error, Result};

/// Whether `text` is an SVG document.
pub(in crate::format) fn is_svg(text: &str) -> bool {
    let mut tags = text.trim_start().split_inclusive('>').map(str::trim_start).take(8);
    let root = tags.find(|tag| !tag.starts_with("<?") && !tag.starts_with("<!"));
    root.is_some_and(|tag| tag.starts_with("<svg"))
}

/// The RLE in the metadata of the SVG document `text`, with its special characters still escaped.
pub(in crate::format) fn rle_in_svg(text: &str) -> Result<&str> {
    let element = text.split_once(&format!("id=\"{KEYWORD}\"")).map(|(_, rest)| rest);
    let inside = element.and_then(|rest| rest.split_once('>')?.1.split_once("</metadata"));
    inside.map(|(rle, _)| rle).ok_or_else(|| {
        Error::no_pattern(
            "this SVG does not hold its cells; only one that torlife drew, and not zoomed out, does",
        )
    })
}
