//! The tiles of the small plane, and how one is advanced by a *leap* of four generations.
//!
//! A tile has 24x24 cells. With a border of four cells from its neighbours it makes a *window* of
//! 32x32, which is all that its next four generations depend on, and which fits in four SIMD registers.

use bytemuck::{Pod, Zeroable};
use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, u32x8};

use crate::engine::circuit::{Circuit, Row};
use crate::model::cells::set_bits;

/// The generations in a leap, and so the width of a window's border.
pub(super) const LEAP: usize = 4;

/// The width and the height of a tile.
pub(super) const SIDE: usize = 32 - 2 * LEAP;

/// The number of tiles along each side of the plane. A tile's *index* is its row times this, plus its
/// column.
pub(super) const TILES: usize = 64;

/// The bits of a window's row that are in its tile.
const OWN_COLUMNS: u32 = ((1 << SIDE) - 1) << LEAP;

/// The cells of a window. Row `y` is in lane `y / 4` of vector `y % 4`, so the rows above and below
/// are the same lane of other vectors, and the top and bottom borders are the first and last lanes.
pub(super) type Window = [[u32; 8]; 4];

/// The cells of a tile.
#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C, align(32))]
pub(super) struct Tile {
    /// The tile in the middle of a window whose border is empty.
    pub cells: Window,
    /// A copy of the tile's first four rows and its last four, for the tiles above and below.
    edges: [u32; 8],
}

impl Tile {
    /// The cells of the tile's row `y`, with the first in bit 0.
    #[inline(always)]
    pub fn row(&self, y: usize) -> u32 {
        row_of(&self.cells, y + LEAP) >> LEAP
    }

    /// Adds `cells` to the row `y`, as far as they are within the tile.
    pub fn add_to_row(&mut self, y: usize, cells: u32) {
        let vector = &mut self.cells[y % 4];
        vector[1 + y / 4] |= cells << LEAP & OWN_COLUMNS;
        (self.edges[y % 4], self.edges[4 + y % 4]) = (vector[1], vector[6]);
    }

    #[inline(always)]
    pub fn population(&self) -> u32 {
        bytemuck::cast::<_, [u64; 16]>(self.cells).iter().map(|cells| cells.count_ones()).sum()
    }
}

/// The row `y` of a window.
#[inline(always)]
pub(super) fn row_of(window: &Window, y: usize) -> u32 {
    window[y % 4][y / 4]
}

/// The window of the tile with this `index`, which must not be on the rim of the plane.
#[inline(always)]
pub(super) fn window_of<S: Simd>(simd: S, tiles: &[Tile], index: usize) -> [u32x8<S>; 4] {
    let around = &tiles[index - TILES - 1..][..2 * TILES + 3];
    let (above, beside, below) = (&around[..3], &around[TILES..][..3], &around[2 * TILES..]);
    let mut borders = [u32x8::splat(simd, 0); 3];
    for at in 0..3 {
        let (_, top) = u32x8::load_array(simd, above[at].edges).split();
        let (bottom, _) = u32x8::load_array(simd, below[at].edges).split();
        borders[at] = top.combine(bottom);
    }
    let border = borders[0] >> SIDE as u32 | borders[1] | borders[2] << SIDE as u32;
    let mut window = [border; 4];
    for (at, rows) in window.iter_mut().enumerate() {
        *rows = u32x8::load_array(simd, beside[0].cells[at]) >> SIDE as u32
            | u32x8::load_array(simd, beside[1].cells[at])
            | u32x8::load_array(simd, beside[2].cells[at]) << SIDE as u32;
        (rows[0], rows[7]) = (border[at], border[4 + at]);
    }
    window
}

/// As [`window_of`], for code that is not compiled for each instruction set.
pub(super) fn plain_window_of(simd: Level, tiles: &[Tile], index: usize) -> Window {
    dispatch!(simd, simd => {
        let [a, b, c, d] = window_of(simd, tiles, index);
        [a.to_array(), b.to_array(), c.to_array(), d.to_array()]
    })
}

/// The indices of the tiles that the cells of `window` may be in, if it is that of the tile with this
/// `index`.
pub(super) fn reached_by(window: &Window, index: usize) -> impl Iterator<Item = usize> + use<> {
    let lanes: [u32; 8] =
        std::array::from_fn(|lane| window.iter().fold(0, |any, rows| any | rows[lane]));
    let rows = [lanes[0], lanes[1..7].iter().fold(0, |any, cells| any | cells), lanes[7]];
    let columns = [(1 << LEAP) - 1, OWN_COLUMNS, u32::MAX << (LEAP + SIDE)];
    let places =
        (0..9).map(|place| u64::from(rows[place / 3] & columns[place % 3] != 0) << place).sum();
    set_bits(places).map(move |place| index + place / 3 * TILES + place % 3 - TILES - 1)
}

/// The next generation of a window, or of two side by side in wider vectors, moved up by one row. It is
/// right for the cells that were at least one from the window's edge.
///
/// Taking a row from another lane is slow. Because of the move, the first two vectors of the result need
/// no such row, so they are computed while the processor fetches those for the other two.
#[inline(always)]
pub(super) fn step_and_move_up<S: Simd, V: SimdInt<S>, C: Circuit>(
    simd: S,
    circuit: &mut C,
    mut cells: [V; 4],
) -> [V; 4] {
    let [first, second, third, fourth] = cells;
    let rows = [
        first,
        second,
        third,
        fourth,
        first.rotate_elements_left::<1>(),
        second.rotate_elements_left::<1>(),
    ];
    circuit.apply::<S, V, 4>(
        simd,
        #[inline(always)]
        |at| C::digest(Row { west: rows[at] + rows[at], centre: rows[at], east: rows[at] >> 1 }),
        #[inline(always)]
        |at, next| cells[at] = next,
    );
    cells
}

/// A window, or two side by side, after a leap. Only its tile's cells are right, unless its border and its
/// surroundings were empty.
#[inline(always)]
pub(super) fn leap<S: Simd, V: SimdInt<S>>(
    simd: S,
    circuit: &mut impl Circuit,
    mut cells: [V; 4],
) -> [V; 4] {
    for _ in 0..LEAP {
        cells = step_and_move_up(simd, circuit, cells);
    }
    for rows in &mut cells {
        *rows = rows.rotate_elements_right::<1>();
    }
    cells
}

/// What a leap made of a tile.
pub(super) struct Outcome {
    pub is_occupied: bool,
    /// For the row of tiles above, the tile's own and the one below, a bit for each of the three tiles
    /// whose windows have changed.
    pub affected: [u64; 3],
}

/// Writes the middle of `window` to `next`, and compares it with `old`.
#[inline(always)]
pub(super) fn finish<S: Simd>(
    simd: S,
    mut window: [u32x8<S>; 4],
    old: &Tile,
    next: &mut Tile,
) -> Outcome {
    let mut own = u32x8::splat(simd, OWN_COLUMNS);
    (own[0], own[7]) = (0, 0);
    let (mut changed, mut occupied) = (u32x8::splat(simd, 0), u32x8::splat(simd, 0));
    for (at, rows) in window.iter_mut().enumerate() {
        *rows &= own;
        changed |= *rows ^ u32x8::load_array(simd, old.cells[at]);
        occupied |= *rows;
        next.cells[at] = rows.to_array();
    }
    // Each vector gives its lanes 1 and 6 to the edges, and takes its other bytes from the empty lanes.
    let mut edges = u32x8::splat(simd, 0);
    for (at, rows) in window.iter().enumerate() {
        let mut bytes = [0, 0, 0, 0, 0x0f0f_0f0f, 0x0f0f_0f0f, 0x0f0f_0f0f, 0x0f0f_0f0f];
        (bytes[at], bytes[4 + at]) = (0x0706_0504, 0x0b0a_0908);
        edges |= rows.swizzle_dyn_within_blocks(u32x8::load_array(simd, bytes).to_bytes());
    }
    next.edges = edges.to_array();
    // Each of these has a bit for each lane, and so for every four rows.
    let left = (changed << (32 - 2 * LEAP) as u32).simd_eq(0).to_bitmask() ^ 0xff;
    let middle = changed.simd_eq(0).to_bitmask() ^ 0xff;
    let right = (changed >> SIDE as u32).simd_eq(0).to_bitmask() ^ 0xff;
    Outcome {
        is_occupied: occupied.simd_eq(0).any_false(),
        affected: [
            (left >> 1 & 1) | (middle & 2) | (right << 1 & 4),
            u64::from(left != 0) | u64::from(middle != 0) << 1 | u64::from(right != 0) << 2,
            left >> 6 | (middle >> 5 & 2) | (right >> 4 & 4),
        ],
    }
}
