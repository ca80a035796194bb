//! The generation, written in a band below the cells so that it hides none.

use font8x8::legacy::BASIC_LEGACY;

use super::style::{DEAD, LIVE};
use crate::model::cells::set_bits;

const GLYPH: usize = 8;
const MARGIN: usize = 3;

fn dot_size(width: usize) -> usize {
    (width / 320).max(1)
}

pub(super) fn height(width: usize) -> usize {
    (GLYPH + 2 * MARGIN) * dot_size(width)
}

/// The pixels of the band below a picture of this width.
pub(super) fn band(width: usize, generation: u64) -> Vec<u8> {
    let dot = dot_size(width);
    let top = MARGIN * dot;
    let mut pixels = vec![DEAD; width * height(width)];

    let room = (width / dot).saturating_sub(MARGIN) / GLYPH;
    let text = Some(format!("generation {generation}")).filter(|text| text.len() <= room);
    let text = text.unwrap_or_else(|| generation.to_string());
    // Part of a number would be another number.
    for (place, letter) in text.bytes().enumerate().filter(|_| text.len() <= room) {
        for (y, &row) in BASIC_LEGACY[usize::from(letter)].iter().enumerate() {
            for x in set_bits(row.into()) {
                let start = (top + y * dot) * width + (MARGIN + place * GLYPH + x) * dot;
                (0..dot).for_each(|line| pixels[start + line * width..][..dot].fill(LIVE));
            }
        }
    }
    pixels
}
