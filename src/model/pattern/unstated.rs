//! Storing what a pattern's file left unsaid, which no format that torlife writes can hold.

use serde::{Deserialize, Serialize};

use super::{Pattern, Unplaced};
use crate::error::{Error, Result};
use crate::model::geometry::Cell;

/// The JSON of [`Pattern::unstated`]. Python's pickles hold it, so these names may never change.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
struct Unstated {
    /// Whether no rule was stated.
    rule: bool,
    /// How to place the cells, if no position was stated.
    position: Option<Placement>,
}

/// The stored form of an [`Unplaced`], with the same fields.
#[derive(Serialize, Deserialize)]
struct Placement {
    padding: (u64, u64),
    size: Option<(u128, u128)>,
    centres_size: bool,
}

impl Pattern {
    /// A line of JSON that records whether the pattern's file stated no rule or no position.
    ///
    /// Such a pattern [admits any rule](Self::admits_rule_of), or is centred afresh on [a new
    /// grid](Self::with_topology). A written file states both, so to get back a pattern that
    /// behaves exactly like this one, keep this text too and pass it to [`Self::with_unstated`].
    #[doc(hidden)]
    pub fn unstated(&self) -> String {
        let position = self.unplaced.map(|Unplaced { padding, size, centres_size }| Placement {
            padding: (padding.x as u64, padding.y as u64),
            size,
            centres_size,
        });
        let unstated = Unstated { rule: self.is_rule_assumed, position };
        serde_json::to_string(&unstated).unwrap_or_default()
    }

    /// The same pattern, with its rule and its position counted as stated or not according to
    /// `json`, which [`Self::unstated`] gave.
    #[doc(hidden)]
    pub fn with_unstated(self, json: &str) -> Result<Self> {
        let Unstated { rule, position } = serde_json::from_str(json)
            .map_err(|error| Error::input(format!("bad record of what is unstated: {error}")))?;
        let unplaced = position.map(|Placement { padding: (x, y), size, centres_size }| {
            Cell::checked(x.into(), y.into()).map(|padding| Unplaced {
                padding,
                size,
                centres_size,
            })
        });
        Ok(Self { is_rule_assumed: rule, unplaced: unplaced.transpose()?, ..self })
    }
}
