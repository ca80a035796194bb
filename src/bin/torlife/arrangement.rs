//! Cropping, turning and moving a pattern, as options and as the words of a piece.

use clap::Args;
use torlife::{Cell, Limits, Pattern, Rect, Result, Transform};

use crate::values;

#[derive(Args, Clone, Default)]
#[command(next_help_heading = "World")]
pub struct Arrangement {
    /// Keep only the cells in this rectangle
    #[arg(long, value_name = "X,Y,W,H", allow_hyphen_values = true, value_parser = values::rect)]
    pub crop: Option<Rect>,

    /// Then turn the pattern clockwise: 90, 180, 270 or -90
    #[arg(long, value_name = "DEGREES", allow_negative_numbers = true, value_parser = values::rotation)]
    pub rotate: Option<Transform>,

    /// Then mirror it: x swaps left and right, and y top and bottom
    #[arg(long, value_name = "AXIS", value_parser = values::flip)]
    pub flip: Option<Transform>,

    /// Then put the top-left corner of its live cells here
    #[arg(long, value_name = "X,Y", allow_hyphen_values = true, value_parser = values::cell)]
    pub at: Option<Cell>,
}

impl Arrangement {
    /// The cells are taken where they lie, even if that is beyond the grid.
    pub fn apply(&self, mut pattern: Pattern, limits: &Limits) -> Result<Pattern> {
        if let Some(window) = self.crop {
            pattern = pattern.cropped(window, limits)?;
        }
        let transform = self.rotate.unwrap_or_default().then(self.flip.unwrap_or_default());
        self.at.into_iter().try_fold(pattern.transformed(transform, limits)?, Pattern::placed_at)
    }
}
