//! The generation, written in a band below the cells so that it hides none.

use font8x8::legacy::BASIC_LEGACY;

use super::Picture;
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

pub(super) fn append(picture: &mut Picture, generation: u64) {
    let (width, dot) = (picture.width, dot_size(picture.width));
    let top = picture.height + MARGIN * dot;
    picture.height += height(width);
    picture.pixels.resize(width * picture.height, DEAD);

    let room = (width / dot).saturating_sub(MARGIN) / GLYPH;
    let text = Some(format!("generation {generation}")).filter(|text| text.len() <= room);
    let text = text.unwrap_or_else(|| generation.to_string());
    // Part of a number would be another number.
    for (place, letter) in text.bytes().enumerate().filter(|_| text.len() <= room) {
        for (y, &row) in BASIC_LEGACY[usize::from(letter)].iter().enumerate() {
            for x in set_bits(row.into()) {
                let start = (top + y * dot) * width + (MARGIN + place * GLYPH + x) * dot;
                (0..dot).for_each(|line| picture.pixels[start + line * width..][..dot].fill(LIVE));
            }
        }
    }
}
