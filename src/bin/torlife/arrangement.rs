//! Cropping, rotating, flipping and moving a pattern, in that order. The settings come from the
//! options below, or from the `key=value` words of a piece in `torlife compose`.

use clap::Args;
use torlife::{Cell, Limits, Pattern, Rect, Result, Transform, Warning};

use crate::values;

#[derive(Args, Clone, Default)]
#[command(next_help_heading = "World")]
pub struct Arrangement {
    /// Keep only the cells in this rectangle, which wraps round a torus
    #[arg(long, value_name = "X,Y,W,H", allow_hyphen_values = true, value_parser = values::rect)]
    pub crop: Option<Rect>,

    /// Turn the pattern clockwise, after --crop: 90, 180, 270 or -90
    #[arg(long, value_name = "DEGREES", allow_negative_numbers = true, value_parser = values::rotation)]
    pub rotate: Option<Transform>,

    /// Mirror the pattern, after --rotate: x swaps left and right, and y swaps top and bottom
    #[arg(long, value_name = "AXIS", value_parser = values::flip)]
    pub flip: Option<Transform>,

    /// Move the top-left corner of the pattern's bounding box here, after --flip
    #[arg(long, value_name = "X,Y", allow_hyphen_values = true, value_parser = values::cell)]
    pub at: Option<Cell>,
}

impl Arrangement {
    /// Crops, rotates, flips and moves `pattern`. The caller must fit the result to the grid.
    pub fn apply(&self, mut pattern: Pattern, limits: &Limits) -> Result<Pattern> {
        if let Some(window) = self.crop {
            pattern = pattern.cut_out(window, limits)?;
        }
        let turned = pattern.transformed(self.transform(), limits)?;
        self.at.into_iter().try_fold(turned, Pattern::placed_at)
    }

    /// A warning if the turn and the flip would change how `pattern` behaves.
    pub fn warning(&self, pattern: &Pattern) -> Option<Warning> {
        pattern.transform_warning(self.transform())
    }

    fn transform(&self) -> Transform {
        self.rotate.unwrap_or_default().then(self.flip.unwrap_or_default())
    }
}
