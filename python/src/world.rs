//! The arguments `rule` and `torus`, which every function that makes a pattern takes. Together they
//! name the pattern's "world": its rule, and the grid (the plane, a torus or another surface) that
//! its cells live on.

use pyo3::prelude::*;
use torlife::{CellSet, Limits, Oversize, Pattern, Reader, Rule, Topology};

use crate::arguments::{RuleArgument, Size, Torus};
use crate::errors::{Result, invalid, warn};
use crate::jobs;

/// The rule and the grid that the arguments `rule` and `torus` ask for.
#[derive(Clone, Default)]
pub struct World {
    /// The rule, or `None` to keep the pattern's own.
    pub rule: Option<Rule>,
    /// Whether a pattern under History or Super gives its suffix to a `rule` with two states.
    pub keeps_states: bool,
    /// The grid, or `None` if the arguments name none or its size depends on the pattern.
    pub grid: Option<Topology>,
    /// Whether `torus=True` asked for a torus of the pattern's own size. A caller that knows that
    /// size may set `grid`, which takes precedence.
    pub fit_torus: bool,
}

impl World {
    /// Parses the two arguments. `rule` may end in a grid suffix such as `:T64,48`, and it is an
    /// error if that contradicts `torus`.
    pub fn new(py: Python<'_>, rule: Option<RuleArgument>, torus: Option<Torus>) -> Result<Self> {
        let (name, world) = Self::with_rule_apart(rule.as_deref(), torus)?;
        Ok(Self { rule: name.map(|name| find_rule(py, name, Reader::new())).transpose()?, ..world })
    }

    /// As [`Self::new`], but the rule's name is returned beside a world that has no rule.
    pub fn with_rule_apart(
        rule: Option<&str>,
        torus: Option<Torus>,
    ) -> Result<(Option<&str>, Self)> {
        let line = rule.unwrap_or("");
        // The path and the text of a rule file may have colons too.
        let parts = line
            .rsplit_once(':')
            .filter(|(_, grid)| !grid.contains(['.', '/', '\\']) && !line.contains('\n'));
        let (name, suffix) = parts.map_or((line, None), |(name, grid)| (name, Some(grid)));
        let suffix: Option<Topology> = suffix.map(str::parse).transpose()?;
        let grid = match torus {
            None => suffix.clone(),
            Some(Torus::Plane) => Some(Topology::plane()),
            Some(Torus::Fit) => None,
            Some(Torus::Sized(Size(width, height))) => Some(Topology::torus(width, height)?),
        };
        if let Some(suffix) = suffix.filter(|suffix| Some(suffix) != grid.as_ref()) {
            return Err(invalid(format!(
                "the rule's grid :{suffix} contradicts the one that was asked for"
            )));
        }
        let world = Self { grid, fit_torus: matches!(torus, Some(Torus::Fit)), ..Self::default() };
        Ok((Some(name).filter(|name| !name.is_empty()), world))
    }

    /// Gives `pattern` the rule and the grid. Fails if the pattern is larger than the grid.
    pub fn apply(self, pattern: Pattern, limits: &Limits) -> torlife::Result<Pattern> {
        let pattern = match self.rule {
            Some(rule) if self.keeps_states => pattern.with_rule_keeping_states(rule)?,
            rule => rule.into_iter().fold(pattern, Pattern::with_rule),
        };
        let pattern = match self.grid {
            Some(grid) => pattern.with_topology(grid)?,
            None if self.fit_torus => pattern.on_own_torus()?,
            None => pattern,
        };
        pattern.fitted(Oversize::Error, limits)
    }

    /// Like [`Self::apply`], with the GIL released and the current limits.
    pub fn applied_to(self, py: Python<'_>, pattern: Pattern) -> Result<Pattern> {
        jobs::compute(py, pattern.population(), |limits| self.apply(pattern, limits))
    }

    /// Returns a pattern of `cells` in this world. Without a rule it runs under Life, but counts as
    /// stating no rule, like a file that names none.
    pub fn pattern_of(self, py: Python<'_>, cells: CellSet) -> Result<Pattern> {
        self.applied_to(py, Pattern::new(cells))
    }
}

/// Returns the rule that `text` stands for, which may be a table that `reader` finds. Warns of any
/// typing slips in its file.
pub fn find_rule(py: Python<'_>, text: &str, reader: Reader) -> Result<Rule> {
    let text = text.to_owned();
    let (rule, warnings) =
        jobs::compute(py, 0, move |limits| reader.limits(limits.clone()).find_rule(&text))?;
    warn(py, warnings).map(|()| rule)
}
