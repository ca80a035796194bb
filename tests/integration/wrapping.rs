//! Views, crops and look-ups wrap round the joined edges of a grid.

use proptest::prelude::*;
use torlife::render::{Style, View};
use torlife::{Cell, Format, Limits, Pattern, Rect, Simulation, Writer};

use crate::support::*;

const GRIDS: [&str; 11] = [
    "T6,5", "T6,0", "T0,5", "T6+2,5", "T6,5-1", "K6*,5", "K6*+1,5", "K5,6*+1", "C6,5", "S5", "P6,5",
];

/// A soup of four states that fills the middle 5x5 cells of `grid`, flat or as a quadtree.
fn soup(grid: &str, states: &[u8], is_tree: bool) -> Pattern {
    let blank = Pattern::default().with_rule("345/2/4".parse().unwrap());
    let blank = blank.with_topology(grid.parse().unwrap()).unwrap();
    let middle = Rect::new(-2, -2, 5, 5).unwrap();
    let soup = blank.with_matrix(middle, states, &Limits::default()).unwrap();
    if is_tree { read(written(&soup, Writer::new(Format::Macrocell))).0 } else { soup }
}

fn written(pattern: &Pattern, writer: Writer) -> Vec<u8> {
    let mut bytes = Vec::new();
    writer.write(pattern, &mut bytes).unwrap();
    bytes
}

fn places(window: Rect) -> impl Iterator<Item = Cell> {
    let (width, height) = (window.width() as i64, window.height() as i64);
    (0..width * height).map(move |at| Cell::new(window.x() + at % width, window.y() + at / width))
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn every_kind_of_window_shows_the_same_cells(
        grid in prop::sample::select(&GRIDS[..]),
        states in prop::collection::vec(0..4u8, 25),
        is_tree: bool,
        (x, y, width, height) in (-40..40i64, -40..40i64, 1..20u64, 1..20u64),
    ) {
        let (soup, limits) = (soup(grid, &states, is_tree), &Limits::default());
        let window = Rect::new(x, y, width, height)?;
        let shown = Vec::from_iter(places(window).map(|place| soup.state(place)));
        prop_assert_eq!(&soup.matrix(window, limits)?, &shown);
        prop_assert_eq!(&soup.viewed(window, limits)?.matrix(window, limits)?, &shown);
        prop_assert!(soup.cells_within(window, limits)?.iter().eq(places(window).filter(|&place| soup.contains(place))));
        let blocks = soup.coarse_grained(Cell::new(x, y), 1, (width as u32, height as u32), limits)?;
        prop_assert!(blocks.into_iter().eq(shown.iter().map(|&state| u128::from(state > 0))));

        // A crop keeps just the cells that the window shows, and so does a picture of it.
        let (cropped, mut rest) = (soup.clone().cropped(window, limits)?, soup.clone());
        places(window).try_for_each(|place| rest.remove(place).map(drop))?;
        prop_assert_eq!(&cropped, &soup.clone().difference(&rest, limits)?);
        for format in [Format::Png, Format::Svg] {
            let writer = Writer::new(format).style(Style::new().view(View::Rect(window)).scale(1));
            prop_assert_eq!(&read(written(&soup, writer)).0, &cropped);
        }
    }

    /// The copies of a grid, laid out on the plane, must evolve as the grid does.
    #[test]
    fn what_a_window_shows_obeys_the_rule(
        grid in prop::sample::select(&GRIDS[..10]),
        states in prop::collection::vec(0..4u8, 25),
        (x, y) in (-40..40i64, any::<i32>()),
    ) {
        let (soup, limits) = (soup(grid, &states, false), &Limits::default());
        let y = if grid == "T6,0" { -9 } else { i64::from(y) << 31 };
        let window = Rect::new(x, y, 20, 20)?;
        let on_plane = soup.viewed(Rect::new(x - 1, y - 1, 22, 22)?, limits)?.advanced(1, limits)?;
        let frames = Simulation::builder().trajectory(&soup, 1, 1, Some(window))?;
        prop_assert_eq!(frames.last().unwrap()?, on_plane.matrix(window, limits)?);
    }
}

#[test]
fn a_view_of_the_size_of_a_torus_loses_nothing_wherever_it_is() {
    let scratch = Scratch::new();
    let run = "run --soup .3 --seed 1 --torus 100 -g 3";
    scratch.ok(&format!("{run} -o a.rle"));
    for view in ["0,0,100,100", "-1e15,7,250,100"] {
        let outputs = "-o a.png --frames f --trajectory a.npy --strict --trail";
        scratch.ok(&format!("{run} --view {view} {outputs}"));
        assert_eq!(scratch.pattern("a.png"), scratch.pattern("a.rle"));
        assert_eq!(scratch.pattern("f/gen-000003.png"), scratch.pattern("a.rle"));
        assert_eq!(
            scratch.cells(&format!("convert a.rle --crop {view}")),
            scratch.cells("convert a.rle")
        );
    }
    scratch.says(3, &format!("{run} --view 0,0,1e9,1e9 --gif a.gif"), "copies of the grid");
}

#[test]
fn a_crop_across_an_edge_is_moved_in_one_piece() {
    let scratch = Scratch::new();
    scratch.ok("convert glider --torus 10 --at 4,4 -o a.rle");
    assert_eq!(scratch.cells("convert a.rle --crop 4,4,3,3"), scratch.cells("convert a.rle"));
    assert_eq!(scratch.cells("convert a.rle --crop 4,4,3,3 --at 0,0"), GLIDER);
    // A pattern that is larger than its torus is not on it yet, and is cropped to fit.
    assert_eq!(scratch.cells("convert o5b2o9bo! --torus 4 --crop -3,0,2,1"), [(-2, 0), (1, 0)]);
}
