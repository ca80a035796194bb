//! The part of the plane that a picture shows. It is divided into *squares*, each of which gets one
//! colour: a square is a cell when zoomed in, and a pixel when zoomed out.

use crate::format::picture::Lattice;
use crate::model::cells::{CellSet, Word, low_bits, set_bits};
use crate::model::pattern::LiveCells;
use crate::model::quadtree::{LEAF_LEVEL, Node, Populations, Square, Store};
use crate::support::error::Result;
use crate::support::limits::Limits;

/// The ratio of pixels to cells.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Zoom {
    /// A square is one cell, and this many pixels along its side.
    In(usize),
    /// A square is one pixel, and this many cells along its side.
    Out(u128),
}

impl Zoom {
    /// The closest zoom at which `cells` fit in `pixels`. Zoomed out, the cells in a pixel's side
    /// have at most three significant bits, so that a quadtree's nodes soon fall wholly within a
    /// pixel.
    pub fn to_fit(cells: u128, pixels: usize) -> Self {
        match cells.div_ceil(pixels as u128) {
            ..=1 => Self::In(pixels / cells.max(1) as usize),
            side => Self::Out(side.next_multiple_of(1 << side.ilog2().saturating_sub(2))),
        }
    }

    /// The pixels along a square's side.
    pub fn pixels(self) -> usize {
        if let Self::In(pixels) = self { pixels } else { 1 }
    }

    /// The cells along a square's side.
    pub fn cells(self) -> u128 {
        if let Self::Out(cells) = self { cells } else { 1 }
    }
}

/// A rectangle of squares, with its place on the plane and its size in the picture.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Viewport {
    /// The cell at the top left.
    pub corner: (i128, i128),
    /// The number of squares across, and the number down.
    pub columns: usize,
    pub rows: usize,
    pub zoom: Zoom,
    /// The picture's width and height in pixels, which may be a little more than the squares cover.
    pub size: (usize, usize),
    /// The pixels that are left empty to the left of the squares, and above them.
    pub inset: (usize, usize),
    /// Whether the squares are drawn as hexagons.
    pub has_hexagons: bool,
}

impl Viewport {
    /// As many squares as fit in `size` pixels, round `centre`.
    pub fn around(centre: (i128, i128), size: (usize, usize), zoom: Zoom) -> Self {
        let (columns, rows) = (size.0 / zoom.pixels(), size.1 / zoom.pixels());
        let half = |squares: usize| (squares as u128 * zoom.cells() / 2) as i128;
        let corner = (centre.0 - half(columns), centre.1 - half(rows));
        Self { corner, columns, rows, zoom, size, inset: (0, 0), has_hexagons: false }
    }

    /// Where the squares lie among the picture's pixels.
    pub fn lattice(&self) -> Lattice {
        Lattice {
            inset: (self.inset.0 as u32, self.inset.1 as u32),
            columns: self.columns as u32,
            rows: self.rows as u32,
            scale: self.zoom.pixels() as u32,
            has_hexagons: self.has_hexagons,
        }
    }

    pub fn is_zoomed_out(&self) -> bool {
        matches!(self.zoom, Zoom::Out(_))
    }

    /// The width and height in cells.
    pub fn span(&self) -> (i128, i128) {
        let side = self.zoom.cells() as i128;
        (self.columns as i128 * side, self.rows as i128 * side)
    }

    /// Cuts the viewport into bands of whole rows, from the top down. Each has at most
    /// `most_squares`, unless it is a single row.
    pub fn bands(self, most_squares: usize) -> impl Iterator<Item = Self> {
        let height = (most_squares / self.columns).max(1);
        (0..self.rows).step_by(height).map(move |row| Self {
            corner: (self.corner.0, self.corner.1 + row as i128 * self.zoom.cells() as i128),
            rows: height.min(self.rows - row),
            ..self
        })
    }

    /// Counts the cells in view that are not dead. It calls `add` with the index of a square, row
    /// by row, and a number of cells in it, perhaps several times for one square. The totals are
    /// the same whether the cells are flat or a tree.
    pub fn tally(
        &self,
        cells: &LiveCells,
        limits: &Limits,
        mut add: impl FnMut(usize, u128),
    ) -> Result<()> {
        match cells {
            LiveCells::Flat(cells) => self.tally_set(&cells.occupied, limits, &mut add)?,
            LiveCells::Tree(_) => {
                let (width, height) = self.span();
                let level =
                    (width.max(height) as u128).next_power_of_two().ilog2().max(LEAF_LEVEL + 1);
                let mut store = Store::new();
                let root = cells.square_of(
                    &mut store,
                    Square { node: Node::EMPTY, level, corner: self.corner },
                    limits,
                )?;
                self.tally_square(
                    &store,
                    Square { corner: (0, 0), ..root },
                    &mut Populations::default(),
                    limits,
                    &mut add,
                )?;
            }
        }
        Ok(())
    }

    /// Counts the cells of a flat set. Here and below, `add` is as for [`Self::tally`].
    fn tally_set(
        &self,
        cells: &CellSet,
        limits: &Limits,
        add: &mut impl FnMut(usize, u128),
    ) -> Result<()> {
        for Word { start, bits } in cells.unordered_words() {
            limits.check_cancel()?;
            let (x, y) = start.wide();
            self.tally_word((x - self.corner.0, y - self.corner.1), bits, add);
        }
        Ok(())
    }

    /// Counts the cells of one word, whose `x` and `y` are measured from the viewport's corner.
    #[inline(always)]
    fn tally_word(&self, (x, y): (i128, i128), bits: u64, add: &mut impl FnMut(usize, u128)) {
        let (width, height) = self.span();
        if !(0..height).contains(&y) || !(-63..width).contains(&x) {
            return;
        }
        let (x, bits) = (x.max(0), bits >> (-x).max(0));
        let mut bits = bits & low_bits((width - x).min(64) as u64);
        let Zoom::Out(side) = self.zoom else {
            let start = y as usize * self.columns + x as usize;
            return set_bits(bits).for_each(|bit| add(start + bit, 1));
        };
        let (x, y) = (x as u128, y as u128);
        let (mut at, mut room) =
            ((y / side) as usize * self.columns + (x / side) as usize, side - x % side);
        while bits != 0 {
            let taken = room.min(64) as u32;
            match (bits & low_bits(taken.into())).count_ones() {
                0 => {}
                count => add(at, count.into()),
            }
            (bits, at, room) = (bits.checked_shr(taken).unwrap_or(0), at + 1, side);
        }
    }

    /// Counts the cells of a quadtree's node, whose corner is measured from the viewport's.
    fn tally_square(
        &self,
        store: &Store,
        square: Square,
        populations: &mut Populations,
        limits: &Limits,
        add: &mut impl FnMut(usize, u128),
    ) -> Result<()> {
        let Square { node, corner: (x, y), .. } = square;
        let (width, height) = self.span();
        if node.is_empty() || x >= width || y >= height {
            return Ok(());
        }
        let side = self.zoom.cells() as i128;
        if (x % side).max(y % side) + square.side() <= side {
            add(
                (y / side) as usize * self.columns + (x / side) as usize,
                populations.of(store, node)?,
            );
        } else if node.is_leaf() {
            store
                .occupied(node)
                .rows()
                .zip(y..)
                .for_each(|(row, y)| self.tally_word((x, y), row, add));
        } else {
            limits.check_cancel()?;
            store
                .split(square)
                .into_iter()
                .try_for_each(|part| self.tally_square(store, part, populations, limits, add))?;
        }
        Ok(())
    }
}
