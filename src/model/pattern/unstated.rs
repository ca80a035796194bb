//! Saves and restores what a pattern's file did not state, such as a rule or a position. No format
//! that torlife writes can record those omissions.

use serde::{Deserialize, Serialize};

use super::{Layout, Pattern};
use crate::model::geometry::Cell;
use crate::support::error::{Error, Result};

/// The JSON of [`Pattern::unstated`]. Python's pickles hold it, so these names may never change.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
struct Unstated {
    /// Whether no rule was stated.
    rule: bool,
    /// How to place the cells, if no position was stated.
    position: Option<Placement>,
    /// The layout of a pattern that has a position as well as a size.
    #[serde(skip_serializing_if = "Option::is_none")]
    board: Option<Placement>,
    /// Whether the pattern records a `Chance` that later runs of it do not use.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    chance: bool,
}

/// The stored form of a [`Layout`], with the same fields.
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
        let placement = self.layout.map(|Layout { padding, size, centres_size, .. }| Placement {
            padding: (padding.x as u64, padding.y as u64),
            size,
            centres_size,
        });
        let (position, board) = match self.has_position() {
            true => (None, placement.filter(|placement| placement.size.is_some())),
            false => (placement, None),
        };
        let chance = self.chance.is_random() && !self.continues_chance;
        let unstated = Unstated { rule: self.is_rule_assumed, position, board, chance };
        serde_json::to_string(&unstated).unwrap_or_default()
    }

    /// The same pattern, with its rule and its position counted as stated or not according to
    /// `json`, which [`Self::unstated`] gave.
    #[doc(hidden)]
    pub fn with_unstated(self, json: &str) -> Result<Self> {
        let Unstated { rule, position, board, chance } = serde_json::from_str(json)
            .map_err(|error| Error::input(format!("bad record of what is unstated: {error}")))?;
        let has_position = position.is_none();
        let layout = position.or(board).map(|Placement { padding: (x, y), size, centres_size }| {
            Layout { padding: Cell::new(x as i64, y as i64), size, centres_size, has_position }
        });
        let continues_chance = self.continues_chance && !chance;
        Ok(Self { is_rule_assumed: rule, layout, continues_chance, ..self })
    }
}
