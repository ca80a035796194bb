//! Taking the text that may hold patterns out of a web page or an SVG.

use crate::format::decoding::TextStream;
use crate::format::{picture, web_page};
use crate::support::error::Result;

/// The kind of document that a text was taken out of.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(in crate::format) enum Container {
    #[default]
    None,
    WebPage,
    Svg,
}

impl Container {
    /// Detects what kind of document `input` is, and returns the kind with the text to search for
    /// patterns. That is a web page's visible text, the RLE that torlife embedded in an SVG, or
    /// else `input` itself.
    pub(super) fn open(mut input: TextStream<'_>) -> Result<(Self, TextStream<'_>)> {
        input.fill_to(1)?;
        let container = match input.from(0) {
            text if picture::is_svg(text) => Self::Svg,
            text if web_page::is_html(text) => Self::WebPage,
            _ => return Ok((Self::None, input)),
        };
        let (limits, document) = (input.limits.clone(), input.into_string()?);
        let markup =
            if container == Self::Svg { picture::rle_in_svg(&document)? } else { &document };
        Ok((container, TextStream::of(web_page::visible_text(markup, &limits)?, &limits)))
    }
}
