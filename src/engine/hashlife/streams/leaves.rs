//! What pairs need to know of a square of 32x32 cells, from its next few generations.

use super::super::base::{Phases, Rows};
use super::flow::{EASTWARD, Flow, LANE_WIDTH, LANES};
use crate::model::quadtree::Bitmap;

/// The columns that are at least `rim` cells from either side.
fn within(rim: usize) -> u32 {
    u32::MAX << rim & u32::MAX >> rim
}

/// The cells inside a rim of four in which `later` differs from `earlier` moved one step `east`, and one
/// step `south`. Each of those is 1 or -1.
#[inline(always)]
fn differences(earlier: &Rows, later: &Rows, east: i32, south: i32) -> Rows {
    let mut rows = Rows::default();
    for y in 4..28 {
        let source = earlier[(y as i32 - south) as usize];
        rows[y] = (later[y] ^ if east > 0 { source << 1 } else { source >> 1 }) & within(4);
    }
    rows
}

/// The flow of a square, from at least four of its generations.
pub(super) fn flow(phases: &Phases) -> Flow {
    let (first, last) = (phases.rows(0), phases.rows(4));
    Flow(EASTWARD.map(|east| {
        let flag = |way: i32, flag: u64| {
            let differing =
                differences(&first, &last, east * way, way).iter().fold(0, |any, row| any | row);
            if differing == 0 { flag } else { 0 }
        };
        match flag(1, Flow::SOUTH) | flag(-1, Flow::NORTH) {
            0 => Flow::KNOWN,
            ways => Flow::KNOWN | ways | lanes(phases, east),
        }
    }))
}

/// The lanes that come near a cell in a square's first four generations, on the axis that leads `east`.
fn lanes(phases: &Phases, east: i32) -> u64 {
    // Bit `32 + x - y` or `32 + x + y` is the diagonal through the cell at x, y.
    let mut diagonals = 0u128;
    for generation in 0..4 {
        let rows = phases.rows(generation);
        for (y, row) in rows.iter().enumerate().take(32 - generation).skip(generation) {
            diagonals |= u128::from(row & within(generation)) << (32 - east * y as i32);
        }
    }
    // Cells that have a neighbour in common are at most four diagonals apart, so each claims two a side.
    diagonals |= diagonals << 1 | diagonals >> 1;
    diagonals |= diagonals << 1 | diagonals >> 1;
    let is_used = |lane: &u32| diagonals >> (lane * LANE_WIDTH) & ((1 << LANE_WIDTH) - 1) != 0;
    (0..u128::BITS / LANE_WIDTH).filter(is_used).fold(0, |lanes, lane| lanes | 1 << (lane % LANES))
}

/// The middle of a square after `generations`, as the two leaves of a pair. A cell goes to the second if
/// everything within three cells of where it would have come from was flying north.
pub(super) fn sorted_middle(phases: &Phases, generations: usize) -> [Bitmap; 2] {
    let cells = phases.rows(generations);
    let mut northbound = Rows::default();
    if generations == 8 {
        let (first, halfway) = (phases.rows(0), phases.rows(4));
        for east in EASTWARD {
            let differing = differences(&first, &halfway, east, -1);
            for y in 8..24 {
                let near = differing[y - 2..=y + 4].iter().fold(0, |any, row| any | row);
                let near = near | near << 1 | near >> 1;
                let near = near | near << 2 | near >> 2;
                northbound[y] |= !if east > 0 { near << 1 } else { near >> 1 };
            }
        }
    }
    [u32::MAX, 0].map(|inverted| {
        Bitmap::from_rows(|y| ((cells[y + 8] & (northbound[y + 8] ^ inverted)) >> 8) as u16)
    })
}
