//! A picture's caption: the generation number, written in a band below the cells so that it hides
//! none of them. Sizes are in *dots*, the font's own pixels, which are enlarged in a wide picture.

use font8x8::legacy::BASIC_LEGACY;

use super::palette::{DEAD, LIVE};
use crate::model::cells::set_bits;

/// The width and height of a character, in dots.
pub(super) const GLYPH_SIZE: usize = 8;
/// The space above, below and to the left of the text, in dots.
const MARGIN: usize = 3;

/// The side of a dot in pixels, for a picture `width` pixels wide.
fn dot_size(width: usize) -> usize {
    (width / 320).max(1)
}

/// The height of the band in pixels, for a picture `width` pixels wide.
pub(super) fn height(width: usize) -> usize {
    (GLYPH_SIZE + 2 * MARGIN) * dot_size(width)
}

/// The caption for a picture `width` pixels wide: "generation 123", or just "123" if there is no
/// room for the word. If even the number does not fit it is empty, since part of one would mislead.
pub(super) fn text(width: usize, generation: u64) -> String {
    let room = (width / dot_size(width)).saturating_sub(MARGIN) / GLYPH_SIZE;
    let texts = [format!("generation {generation}"), generation.to_string()];
    texts.into_iter().find(|text| text.len() <= room).unwrap_or_default()
}

/// Draws the band for a picture `width` pixels wide, as rows of palette indices.
pub(super) fn band(width: usize, generation: u64) -> Vec<u8> {
    let dot = dot_size(width);
    let mut pixels = vec![DEAD; width * height(width)];
    draw_text(&text(width, generation), dot, &mut pixels[MARGIN * dot * (width + 1)..], width);
    pixels
}

/// Draws an ASCII `text` with its top-left corner at the first of the `pixels`, which are in rows of this
/// `width`. `dot` is the side of a dot.
pub(super) fn draw_text(text: &str, dot: usize, pixels: &mut [u8], width: usize) {
    for (place, letter) in text.bytes().enumerate() {
        for (y, &row) in BASIC_LEGACY[usize::from(letter)].iter().enumerate() {
            for x in set_bits(row.into()) {
                let start = y * dot * width + (place * GLYPH_SIZE + x) * dot;
                (0..dot).for_each(|line| pixels[start + line * width..][..dot].fill(LIVE));
            }
        }
    }
}
