//! Reading back an SVG that torlife drew. Its shapes are not read: it has its cells as RLE too, in
//! a `<metadata>` element.

use super::KEYWORD;
use crate::error::{Error, Result};
use crate::format::draft::{Draft, Found, Options};
use crate::format::text::Text;
use crate::format::{Format, foreign, rle, rule_file, web_page};
use crate::limits::Limits;

/// Whether `text` is an SVG document.
pub(in crate::format) fn is_svg(text: &str) -> bool {
    let mut tags = text.trim_start().split_inclusive('>').map(str::trim_start).take(8);
    let root = tags.find(|tag| !tag.starts_with("<?") && !tag.starts_with("<!"));
    root.is_some_and(|tag| tag.starts_with("<svg"))
}

/// Reads the pattern in the metadata of the SVG document `text`.
pub(in crate::format) fn read_svg(text: &str, options: Options, limits: &Limits) -> Result<Found> {
    let escaped = text.split_once(&format!("id=\"{KEYWORD}\"")).and_then(|(_, rest)| {
        rest.split_once('>').and_then(|(_, rest)| rest.split_once("</metadata"))
    });
    let Some((escaped, _)) = escaped else {
        return Err(foreign::no_pattern(
            "this SVG does not hold its cells; only one that torlife drew, and not zoomed out, does",
        ));
    };
    let embedded = web_page::visible_text(escaped, limits)?;
    let (cells, rule_files) = rule_file::take_out(&embedded, limits)?;
    let mut draft = Draft::with_options(options, limits);
    draft.rule_files = rule_files;
    rle::read(Text::new(&cells).cancelled_by(limits), &mut draft)
        .map_err(Error::without_position)?;
    draft.finish(Format::Svg)
}
