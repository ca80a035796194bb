//! How a file or an array laid out a pattern's cells: the empty space round them, and whether it
//! gave them a position.

use super::Pattern;
use crate::model::geometry::{Cell, Rect};
use crate::model::topology::Topology;

/// The layout that a pattern was read with. The pattern forgets it once its cells take a step or
/// are edited.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Layout {
    /// The empty columns and rows that the file has to the left of and above its cells.
    pub padding: Cell,
    /// The width and height of a matrix or a picture, or in an RLE header.
    pub size: Option<(u128, u128)>,
    /// Whether to centre the whole box of `size` on a bounded grid, instead of the bounding box of
    /// the live cells.
    pub centres_size: bool,
    /// Whether the file gives the cells a position. If not, each new grid centres them afresh.
    pub has_position: bool,
}

impl Layout {
    /// The layout of cells with these `bounds` on a `board` that holds them, with no position.
    pub fn of_board(board: Rect, bounds: Option<Rect>) -> Self {
        let corner = bounds.map_or(board.min, |bounds| bounds.min);
        Self {
            padding: corner.offset(board.min.x.wrapping_neg(), board.min.y.wrapping_neg()),
            size: Some((board.width(), board.height())),
            centres_size: true,
            has_position: false,
        }
    }

    /// Where the top-left corner of cells with these `bounds` goes if they have no position. On the
    /// plane the file starts at the origin. On a grid it is centred, as in Golly.
    pub fn default_corner(&self, bounds: Rect, grid: &Topology) -> (i128, i128) {
        let (x, y) = self.padding.wide();
        if grid.is_plane() {
            return (x, y);
        }
        let fits = |&(width, height): &(u128, u128)| {
            width <= grid.extent().width() && height <= grid.extent().height()
        };
        match self.size_holding(Some(bounds)).filter(|size| self.centres_size && fits(size)) {
            Some((width, height)) => (x - (width / 2) as i128, y - (height / 2) as i128),
            None => (-((bounds.width() / 2) as i128), -((bounds.height() / 2) as i128)),
        }
    }

    /// The stated size, unless cells with these `bounds` lie outside it.
    fn size_holding(&self, bounds: Option<Rect>) -> Option<(u128, u128)> {
        let (x, y) = (u128::try_from(self.padding.x).ok()?, u128::try_from(self.padding.y).ok()?);
        let needed = bounds.map_or((1, 1), |bounds| (x + bounds.width(), y + bounds.height()));
        self.size.filter(|size| size.0 >= needed.0 && size.1 >= needed.1)
    }
}

impl Pattern {
    /// The rectangle that the pattern's matrix, array, picture or RLE header covers, empty rows and
    /// columns included. `None` if the pattern had no such size, or its cells have since taken a
    /// step or been edited.
    ///
    /// ```
    /// use torlife::{Pattern, Rect};
    ///
    /// let blinker: Pattern = "x = 5, y = 5\n2$b3o!".parse()?;
    /// assert_eq!(blinker.board(), Some(Rect::new(0, 0, 5, 5)?));
    /// # Ok::<(), torlife::Error>(())
    /// ```
    pub fn board(&self) -> Option<Rect> {
        self.board_round(self.layout?.size.and(self.bounds()))
    }

    /// As [`Self::board`], for a caller that already has the cells' `bounds`.
    pub(crate) fn board_round(&self, bounds: Option<Rect>) -> Option<Rect> {
        let layout = self.layout?;
        let (width, height) = layout.size_holding(bounds)?;
        let corner = bounds.map_or(layout.padding, |bounds| bounds.min);
        let (x, y) =
            (corner.x.checked_sub(layout.padding.x)?, corner.y.checked_sub(layout.padding.y)?);
        Rect::new(x, y, width.try_into().ok()?, height.try_into().ok()?).ok()
    }

    /// Whether the cells' position is meaningful. It is `false` if their file stated no position
    /// and the cells have not been placed, edited or advanced since.
    pub(crate) fn has_position(&self) -> bool {
        self.layout.is_none_or(|layout| layout.has_position)
    }
}
