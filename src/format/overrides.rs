//! [`Overrides`]: the rule and the grid that a user asks for, in place of a pattern's own.
//!
//! The command and the Python package both turn their arguments into this, so the two cannot differ
//! in what those arguments mean.

use super::{Format, Input, Reader};
use crate::model::pattern::{Oversize, Pattern};
use crate::model::topology::Topology;
use crate::support::error::{Error, Result};
use crate::support::warning::Warning;

/// The grid that a user asks for.
#[derive(Clone, Debug, Default, PartialEq)]
pub enum GridChoice {
    /// Each pattern stays on its own grid.
    #[default]
    Own,
    /// Each pattern gets a [torus of its own size](Pattern::on_own_torus).
    Fit,
    /// Every pattern gets this grid.
    Given(Topology),
}

/// What replaces the rule and the grid of each pattern. The default replaces nothing.
#[derive(Clone, Debug, Default)]
pub struct Overrides {
    /// The replacement rule, in any form that [`Reader::find_rule`] accepts, with no grid suffix.
    /// It is kept as text, since a table can be looked for only once the input is known.
    pub rule: Option<String>,
    /// The grid to put each pattern on.
    pub grid: GridChoice,
    /// What to do with a pattern that is larger than its grid.
    pub oversize: Oversize,
}

impl Overrides {
    /// Parses `RULE`, `:GRID` or `RULE:GRID`. A colon with nothing after it asks for the plane.
    pub fn of_rule_line(line: &str) -> Result<Self> {
        // The path and the text of a rule file may have colons too.
        let is_suffix =
            |(_, grid): &(&str, &str)| !grid.contains(['.', '/', '\\']) && !line.contains('\n');
        let (rule, grid) = match line.rsplit_once(':').filter(is_suffix) {
            None => (line, GridChoice::Own),
            Some((rule, "")) if !rule.is_empty() => (rule, GridChoice::Given(Topology::plane())),
            Some((rule, grid)) => (rule, GridChoice::Given(grid.parse()?)),
        };
        Ok(Self { rule: (!rule.is_empty()).then(|| rule.into()), grid, ..Self::default() })
    }

    /// Adds the `grid` that the option with this `name` asks for. Fails if the rule's suffix has
    /// named another.
    pub fn with_grid(self, grid: GridChoice, name: &str) -> Result<Self> {
        match &self.grid {
            _ if grid == GridChoice::Own => Ok(self),
            GridChoice::Given(suffix) if grid != self.grid => {
                Err(Error::usage(format!("the rule's grid :{suffix} contradicts {name}")))
            }
            _ => Ok(Self { grid, ..self }),
        }
    }

    /// Returns the grids on which to run each of `rules`: `tori` if that is not empty, and
    /// otherwise the grid that the rules' suffixes name. Fails if no grid is given, or if the grids
    /// disagree. `name` is the option that supplied `tori`, for error messages.
    pub fn common_grids(rules: &[Self], tori: &[Topology], name: &str) -> Result<Vec<Topology>> {
        let mut suffixes = Vec::from_iter(rules.iter().filter_map(Self::given_grid));
        suffixes.dedup();
        if suffixes.len() > 1 {
            return Err(Error::usage("the rules have different grid suffixes"));
        }
        for (rule, torus) in
            rules.iter().flat_map(|rule| tori.iter().map(move |torus| (rule, torus)))
        {
            rule.clone().with_grid(GridChoice::Given(torus.clone()), name)?;
        }
        Some(if tori.is_empty() { suffixes } else { tori.to_vec() })
            .filter(|grids| !grids.is_empty())
            .ok_or_else(|| Error::usage(format!("give {name}, or a rule with a grid suffix")))
    }

    /// Replaces [`GridChoice::Fit`] with a torus of the given width and height. Use this for cells
    /// that fill a known rectangle, such as a soup or an array.
    pub fn for_size(self, (width, height): (u64, u64)) -> Result<Self> {
        match self.grid {
            GridChoice::Fit => {
                Ok(Self { grid: GridChoice::Given(Topology::torus(width, height)?), ..self })
            }
            _ => Ok(self),
        }
    }

    /// The grid that every pattern gets, or `None` if that depends on the pattern.
    pub fn given_grid(&self) -> Option<Topology> {
        match &self.grid {
            GridChoice::Given(grid) => Some(grid.clone()),
            _ => None,
        }
    }

    /// Reads `input`, and applies the rule override if there is one. The grid is left unchanged.
    pub fn read(&self, input: &Input, reader: &Reader) -> Result<(Format, Pattern, Vec<Warning>)> {
        match &self.rule {
            Some(rule) => input.identify_under(rule, reader),
            None => input.identify(reader),
        }
    }

    /// Applies the rule override, if there is one, to a `pattern` that was not read from an input.
    /// `reader` looks the rule up. Also returns any warnings about the rule's file.
    pub fn put_under_rule(
        &self,
        pattern: Pattern,
        reader: &Reader,
    ) -> Result<(Pattern, Vec<Warning>)> {
        let Some(rule) = &self.rule else { return Ok((pattern, Vec::new())) };
        let (rule, warnings) = reader.find_rule(rule)?;
        Ok((reader.put_under(rule, pattern)?, warnings))
    }

    /// Applies the grid override to `pattern`. The result is not yet [fitted](Pattern::fitted), so
    /// that it can be moved or cropped first.
    pub fn put_on_grid(&self, pattern: Pattern) -> Result<Pattern> {
        match &self.grid {
            GridChoice::Own => Ok(pattern),
            GridChoice::Fit => pattern.on_own_torus(),
            GridChoice::Given(grid) => pattern.with_topology(grid.clone()),
        }
    }
}
