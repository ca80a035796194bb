//! Other programs' pictures, and torlife's own after others have been at them.

use std::io::Cursor;

use image::{DynamicImage, ImageBuffer, ImageFormat, Luma, LumaA};
use torlife::{Reader, Remedy};

use crate::support::*;

fn encoded(picture: impl Into<DynamicImage>) -> Vec<u8> {
    let mut bytes = Cursor::new(Vec::new());
    picture.into().write_to(&mut bytes, ImageFormat::Png).unwrap();
    bytes.into_inner()
}

fn is_alive(x: u32, y: u32) -> bool {
    GLIDER.contains(&(x.into(), y.into()))
}

#[test]
fn two_levels_are_split_between_them_and_transparent_is_dead() {
    let level = |x, y| u8::from(!is_alive(x, y));
    for picture in [
        encoded(ImageBuffer::from_fn(4, 4, |x, y| Luma([200 + level(x, y)]))),
        encoded(ImageBuffer::from_fn(4, 4, |x, y| Luma([u16::from(level(x, y))]))),
        encoded(ImageBuffer::from_fn(4, 4, |x, y| LumaA([255, 255 - 255 * level(x, y)]))),
    ] {
        let (pattern, warnings) = read(picture);
        assert_eq!((cells(&pattern), &*warnings), (GLIDER.into(), ""));
    }
}

#[test]
fn an_enlarged_picture_is_told_its_cell_size() {
    for (size, line) in [(2, 0), (8, 0), (8, 1)] {
        let is_ink = |x, y| x % size >= line && y % size >= line && is_alive(x / size, y / size);
        let side = 4 * size + line;
        let picture =
            encoded(ImageBuffer::from_fn(side, side, |x, y| Luma([255 * u8::from(!is_ink(x, y))])));
        assert_eq!(refusal(&picture).remedy(), Some(&Remedy::StateCellSize(size)));
        let (pattern, warnings) = Reader::new().cell_size(size).read(&picture[..]).unwrap();
        assert_eq!((cells(&pattern), warnings), (GLIDER.into(), vec![]));
        assert!(Reader::new().cell_size(50).read(&picture[..]).is_err());
    }
}

#[test]
fn our_own_gif_gives_its_first_frame() {
    let scratch = Scratch::new();
    scratch.ok(
        "run glider --at -7,5 --rule B36/S23 -g 8 --gif a.gif --theme dark --grid-lines --caption",
    );
    scratch.says(0, "convert a.gif", "first frame");
    assert_eq!(scratch.ok("convert a.gif"), scratch.ok("convert glider --at -7,5 --rule B36/S23"));
    scratch.ok("run glider --torus 1e6 -g 4 --gif far.gif");
    scratch.says(1, "convert far.gif", "zoomed out");
}

#[test]
fn a_legend_counts_in_any_kind_of_text_chunk() {
    for is_compressed in [false, true] {
        let mut bytes = Vec::new();
        let mut encoder = png::Encoder::new(&mut bytes, 4, 2);
        let (keyword, legend) = ("torlife".into(), "1 5 6 2 1 2 9 9 9\nx = 0, y = 0\n!".into());
        match is_compressed {
            true => encoder.add_ztxt_chunk(keyword, legend).unwrap(),
            false => encoder.add_text_chunk(keyword, legend).unwrap(),
        }
        encoder.write_header().unwrap().write_image_data(&[0, 0, 9, 9, 0, 0, 9, 9]).unwrap();
        assert_eq!(cells(&read(bytes).0), [(6, 6)]);
    }
}
