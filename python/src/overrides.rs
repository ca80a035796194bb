//! The arguments `rule` and `torus`, which every function that makes a pattern takes.

use pyo3::prelude::*;
use torlife::{GridChoice, Limits, Overrides, Pattern, Reader, Rule};

use crate::arguments::{RuleArgument, Torus, variant};
use crate::errors::{Result, warn};
use crate::jobs;

/// Parses the two arguments. `rule` may end in a grid suffix such as `:T64,48`, and it is an error
/// if that contradicts `torus`.
pub fn parse(rule: Option<RuleArgument>, torus: Option<Torus>) -> Result<Overrides> {
    let grid = torus.map_or(GridChoice::Own, |Torus(grid)| grid);
    Ok(Overrides::of_rule_line(rule.as_deref().unwrap_or(""))?.with_grid(grid, "torus=")?)
}

/// As [`parse`], with the argument `oversize` too.
pub fn parse_with_oversize(
    rule: Option<RuleArgument>,
    torus: Option<Torus>,
    oversize: &str,
) -> Result<Overrides> {
    Ok(Overrides { oversize: variant("oversize", oversize)?, ..parse(rule, torus)? })
}

/// Puts `pattern` on the grid of `overrides`, and brings it within that grid.
pub fn place(overrides: &Overrides, pattern: Pattern, limits: &Limits) -> torlife::Result<Pattern> {
    overrides.put_on_grid(pattern)?.fitted(overrides.oversize, limits)
}

/// Gives the rule and the grid of `overrides` to a `pattern` that was not read from a source.
/// `reader` finds the rule.
pub fn apply(
    py: Python<'_>,
    overrides: Overrides,
    pattern: Pattern,
    reader: Reader,
) -> Result<Pattern> {
    let (pattern, warnings) = jobs::compute(py, pattern.population(), move |limits| {
        let (pattern, warnings) =
            overrides.put_under_rule(pattern, &reader.limits(limits.clone()))?;
        Ok((place(&overrides, pattern, limits)?, warnings))
    })?;
    warn(py, warnings).map(|()| pattern)
}

/// Returns the rule that `text` stands for. Warns of any typing slips in its file.
pub fn find_rule(py: Python<'_>, text: &str) -> Result<Rule> {
    let text = text.to_owned();
    let (rule, warnings) =
        jobs::compute(py, 0, move |limits| Reader::new().limits(limits.clone()).find_rule(&text))?;
    warn(py, warnings).map(|()| rule)
}
