//! The *legend*: text that torlife embeds in its PNGs and GIFs, so that they can be read back as
//! the same pattern. It says how pixels map to cells, and carries the pattern's metadata.

use std::io::Cursor;

use gif::Extension;
use gif::streaming_decoder::{Decoded, OutputBuffer, StreamingDecoder};

use super::Lattice;
use crate::format::decoding::TextStream;
use crate::format::draft::Draft;
use crate::format::split::Splitter;
use crate::format::text::Text;
use crate::format::{rle, rle_text};
use crate::model::geometry::{Cell, Rect};
use crate::model::pattern::Pattern;
use crate::support::error::{Error, Remedy, Result};
use crate::support::limits::Limits;
use crate::support::warning::WarningKind;

/// The keyword of the PNG text chunk that holds a legend, and the first word of such a GIF comment.
pub(crate) const KEYWORD: &str = "torlife";

/// How the pixels of a picture stand for cells.
#[derive(Clone, Debug)]
pub(crate) struct Legend {
    /// The position of the cell at the picture's top left.
    pub corner: Cell,
    /// Where the cells lie. As in the stored text, a scale of 0 means that they cannot be read back,
    /// as when a pixel stands for several.
    pub lattice: Lattice,
    /// The picture's width in pixels. Version 1 of the legend does not store it, so it is then
    /// taken to be the width of the cells.
    pub width: u32,
    /// The red, green and blue of each state from 1 on, no two of which are the same.
    pub colours: Vec<[u8; 3]>,
}

impl Legend {
    /// The text to embed in a picture of `pattern`: a line with the legend's version and its
    /// fields, and then the pattern's metadata as an RLE file with no cells.
    pub fn text(&self, pattern: &Pattern) -> Result<String> {
        let Self { corner: Cell { x, y }, lattice, width, colours } = self;
        let Lattice { inset: (left, top), columns, rows, scale, has_hexagons } = *lattice;
        let layout = format!("{width} {left} {top} {}", u8::from(has_hexagons));
        let levels = Vec::from_iter(colours.as_flattened().iter().map(u8::to_string)).join(" ");
        let metadata = Pattern { cells: Default::default(), layout: None, ..pattern.clone() };
        let metadata = rle_text(&metadata, &Limits::default())?;
        Ok(format!("2 {x} {y} {columns} {rows} {scale} {layout} {levels}\n{metadata}"))
    }

    /// Parses the first line of a legend's text. `None` if it is damaged or of another version.
    fn parse(line: &str) -> Option<Self> {
        let numbers: Vec<i64> =
            line.split(' ').map(|word| word.parse().ok()).collect::<Option<_>>()?;
        let [version, x, y, ref rest @ ..] = numbers[..] else { return None };
        let rest: Vec<u32> =
            rest.iter().map(|&size| size.try_into().ok()).collect::<Option<_>>()?;
        let [columns, rows, scale, ref rest @ ..] = rest[..] else { return None };
        let (width, inset, has_hexagons, levels) = match (version, rest) {
            (1, levels) => (columns.checked_mul(scale)?, (0, 0), false, levels),
            (2, &[width, left, top, shape @ (0 | 1), ref levels @ ..]) => {
                (width, (left, top), shape == 1, levels)
            }
            _ => return None,
        };
        let levels: Vec<u8> =
            levels.iter().map(|&level| level.try_into().ok()).collect::<Option<_>>()?;
        let (colours, []) = levels.as_chunks() else { return None };
        Some(Self {
            corner: Cell::new(x, y),
            lattice: Lattice { inset, columns, rows, scale, has_hexagons },
            width,
            colours: (1..=255).contains(&colours.len()).then(|| colours.to_vec())?,
        })
    }

    /// The cells that the picture shows, or `None` if they pass the range of coordinates.
    pub fn view(&self) -> Option<Rect> {
        let (Cell { x, y }, Lattice { columns, rows, .. }) = (self.corner, self.lattice);
        Rect::new(x, y, columns.into(), rows.into()).ok()
    }

    /// Whether this can be the legend of a picture of this size in pixels.
    pub fn fits(&self, (width, height): (u32, u32)) -> bool {
        let Lattice { inset: (left, top), columns, rows, scale, has_hexagons } = self.lattice;
        let needed = Lattice::size_of((columns.into(), rows.into()), scale.into(), has_hexagons);
        self.width / scale == width / scale
            && u128::from(left) + needed.0 <= width.into()
            && u128::from(top) + needed.1 <= height.into()
    }
}

/// Parses a legend's `text`, and adds the metadata in it to `draft`, the pattern that is being
/// read. Fails if the picture is zoomed out, with several cells in each pixel.
pub(super) fn read(text: &str, draft: &mut Draft<'_>) -> Result<Legend> {
    let (numbers, metadata) = text.split_once('\n').unwrap_or((text, ""));
    let legend = Legend::parse(numbers).ok_or_else(|| {
        Error::input("the picture's legend is damaged, or is from a later torlife")
    })?;
    if legend.lattice.scale == 0 {
        return Err(Error::input("the picture is zoomed out, so it does not show single cells")
            .with_remedy(Remedy::DrawSingleCells));
    }
    for part in Splitter::new(TextStream::of(metadata.into(), draft.limits), false)?.take(1) {
        let part = part?;
        draft.tables = part.tables;
        rle::read(Text::new(&part.text), draft)?;
    }
    if legend.colours.len() == 1 && draft.pattern.rule_line.states() > Some(2) {
        draft
            .warn(WarningKind::Unread, "this picture gives back its live cells, but no dying ones");
    }
    Ok(legend)
}

/// Brings the cells of `pattern`, which were read from a picture of `view`, back onto its grid if
/// that view wrapped round it. A cell that the picture shows several times becomes one again.
pub(super) fn unwrap_view(pattern: &mut Pattern, view: Rect, limits: &Limits) -> Result<()> {
    let grid = pattern.topology().unwrap_or_default();
    if grid.has_seams() && !grid.extent().encloses(view) && grid.check_window(view).is_ok() {
        let on_grid = pattern.cells.folded(&grid, limits)?;
        // A pattern that is larger than its grid was drawn as it is, and must not be folded.
        if on_grid.for_window(view, &grid, limits)?.population() == pattern.population() {
            pattern.cells = on_grid;
        }
    }
    Ok(())
}

/// The text of a PNG's legend, if it has one. All three kinds of text chunk are searched, before
/// and after the pixels, since another program may have rewritten the file.
pub(super) fn in_png(bytes: &[u8], limits: &Limits) -> Option<String> {
    memchr::memmem::find(bytes, KEYWORD.as_bytes())?;
    // The text is inflated, decoded and then copied into the pattern, each of which may double it.
    let most = limits.most_bytes_per_copy(8) as usize;
    let decoder = png::Decoder::new_with_limits(Cursor::new(bytes), png::Limits { bytes: most });
    let mut png = decoder.read_info().ok()?;
    png.finish().ok();
    let info = png.info();
    let international = || {
        let mut chunk = info.utf8_text.iter().find(|chunk| chunk.keyword == KEYWORD)?.clone();
        chunk.decompress_text_with_limit(most).and_then(|()| chunk.get_text()).ok()
    };
    let compressed = || {
        let mut chunk =
            info.compressed_latin1_text.iter().find(|chunk| chunk.keyword == KEYWORD)?.clone();
        chunk.decompress_text_with_limit(most).and_then(|()| chunk.get_text()).ok()
    };
    let plain = info.uncompressed_latin1_text.iter().find(|chunk| chunk.keyword == KEYWORD);
    plain.map(|chunk| chunk.text.clone()).or_else(international).or_else(compressed)
}

/// The text of a GIF's legend, if the first comment before its first frame is one.
pub(super) fn in_gif(mut bytes: &[u8]) -> Option<String> {
    let mut decoder = StreamingDecoder::new();
    let mut comment = Vec::new();
    while !bytes.is_empty() {
        let (used, event) = decoder.update(bytes, &mut OutputBuffer::None).ok()?;
        bytes = &bytes[used..];
        match event {
            Decoded::SubBlock { ext, is_last } if ext == Extension::Comment.into() => {
                comment.extend(decoder.last_ext_sub_block());
                if is_last {
                    let text = String::from_utf8_lossy(&comment);
                    return text.strip_prefix(KEYWORD)?.strip_prefix(' ').map(str::to_owned);
                }
            }
            Decoded::FrameMetadata(_) => break,
            Decoded::Nothing if used == 0 => break,
            _ => {}
        }
    }
    None
}
