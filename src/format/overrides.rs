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
    /// Anything that [`Reader::find_rule`] takes, with no grid suffix. It is kept as text, since a
    /// table can be looked for only once the input is known.
    pub rule: Option<String>,
    /// The grid.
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

    /// The grids on which to run each of several `rules`: the `tori` that the option with this `name`
    /// lists, or else the grid that their suffixes name. Fails if there is none, or if they disagree.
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

    /// These overrides for cells that fill a rectangle of this size, as a soup or an array does. A
    /// torus that is to fit them has that size.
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

    /// Reads `input` under the rule, and leaves it on its own grid.
    pub fn read(&self, input: &Input, reader: &Reader) -> Result<(Format, Pattern, Vec<Warning>)> {
        match &self.rule {
            Some(rule) => input.identify_under(rule, reader),
            None => input.identify(reader),
        }
    }

    /// Puts a `pattern` that was not read from an input under the rule, which `reader` finds. Also
    /// returns any warnings about the rule's file.
    pub fn put_under_rule(
        &self,
        pattern: Pattern,
        reader: &Reader,
    ) -> Result<(Pattern, Vec<Warning>)> {
        let Some(rule) = &self.rule else { return Ok((pattern, Vec::new())) };
        let (rule, warnings) = reader.find_rule(rule)?;
        Ok((reader.put_under(rule, pattern)?, warnings))
    }

    /// Puts `pattern` on the grid. It is not yet [fitted](Pattern::fitted), so that it can be moved
    /// or cropped first.
    pub fn put_on_grid(&self, pattern: Pattern) -> Result<Pattern> {
        match &self.grid {
            GridChoice::Own => Ok(pattern),
            GridChoice::Fit => pattern.on_own_torus(),
            GridChoice::Given(grid) => pattern.with_topology(grid.clone()),
        }
    }
}
