//! Where the cells of a picture lie among its pixels. Drawing and reading back share this.
//!
//! Golly holds a hexagonal lattice on a square one, in which a cell's neighbours to the north-east
//! and the south-west do not count. To draw true hexagons, each row is moved half a cell to the left
//! of the one above, so a rectangle of cells becomes a parallelogram:
//!
//! ```text
//! a b .        a b .
//! c X d       c X d
//! . e f      . e f
//! ```

/// The size and the shape of a picture's cells, and how many there are.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Lattice {
    /// The pixels that are left empty to the left of the cells, and above them.
    pub inset: (u32, u32),
    pub columns: u32,
    pub rows: u32,
    /// The width of a cell in pixels.
    pub scale: u32,
    pub has_hexagons: bool,
}

impl Lattice {
    /// The width and height in pixels that these `columns` and `rows` of cells take up.
    pub fn size_of((columns, rows): (u128, u128), scale: u128, has_hexagons: bool) -> (u128, u128) {
        let width = columns.saturating_mul(scale);
        if !has_hexagons {
            return (width, rows.saturating_mul(scale));
        }
        // The points of a row of hexagons reach a third of the way into the next row.
        let (shear, pitch) = (rows.saturating_sub(1).saturating_mul(scale), row_pitch(scale));
        (
            width.saturating_add(shear.div_ceil(2)),
            rows.saturating_mul(pitch).saturating_add(pitch.div_ceil(3)),
        )
    }

    /// The x and y of the pixel at the centre of a cell.
    #[inline]
    pub fn centre(&self, column: u32, row: u32) -> (u32, u32) {
        let Self { inset: (left, top), scale, .. } = *self;
        if !self.has_hexagons {
            return (left + column * scale + scale / 2, top + row * scale + scale / 2);
        }
        let (x, y) = self.hexagon_centre(column.into(), row.into());
        (left + ((x - 1) / 6) as u32, top + ((y - 1) / 6) as u32)
    }

    /// The centre of a hexagon in sixths of a pixel, counted from the inset.
    fn hexagon_centre(&self, column: i64, row: i64) -> (i64, i64) {
        let (scale, pitch) = (i64::from(self.scale), row_pitch(self.scale.into()) as i64);
        (3 * scale * (2 * column + i64::from(self.rows) - row), pitch * (6 * row + 4))
    }

    /// For each pixel of the line `y`, from the left, the column and row of the hexagon whose centre
    /// is nearest. It may lie outside the lattice.
    pub fn hexagons_along(self, y: i64) -> impl Iterator<Item = (i64, i64)> {
        let (width, pitch) = (6 * i64::from(self.scale), row_pitch(self.scale.into()) as i64);
        let y = 6 * (y - i64::from(self.inset.1)) + 3;
        let upper = (y - 4 * pitch).div_euclid(6 * pitch);
        let rows = [upper, upper + 1].map(|row| (row, self.hexagon_centre(0, row)));
        (-i64::from(self.inset.0)..).map(move |x| {
            let [above, below] = rows.map(|(row, (first_x, centre_y))| {
                let from_edge = 6 * x + 3 - first_x + width / 2;
                let dx = from_edge.rem_euclid(width) - width / 2;
                (dx * dx + (y - centre_y).pow(2), (from_edge.div_euclid(width), row))
            });
            if above.0 <= below.0 { above.1 } else { below.1 }
        })
    }
}

/// The pixels from one row of hexagons to the next: their width times half the square root of 3.
fn row_pitch(scale: u128) -> u128 {
    (scale * 866 + 500) / 1000
}
