//! Turning the transitions of a `@TABLE` into a decision diagram.
//!
//! A variable that appears twice in a transition is *bound*: it has one value throughout the line.
//! So a line stands for one *case* for each choice of its bound values, and in a case each cell is
//! simply allowed some set of states. A case becomes a small diagram that leads to its output if
//! the cells match in any arrangement that the symmetry allows, and is otherwise undecided. The
//! cases are then laid over each other in order, so that the first match wins.

use super::transitions::{Entry, Transitions};
use crate::HashMap;
use crate::model::rule::diagram::{Builder, Diagram, StateRanges, Target};
use crate::support::error::{Error, Result};
use crate::support::limits::Limits;

/// The most cases that a table may have. Every table that comes with Golly is within that.
const MOST_CASES: u64 = 1 << 21;

pub(super) fn diagram(table: &Transitions<'_>, limits: &Limits) -> Result<Diagram> {
    let bound = Vec::from_iter(table.lines.iter().map(|line| bound_variables(line, table)));
    let choices = |variable: &usize| table.variables[*variable].values.len() as u64;
    let cases_of = |bound: &Vec<usize>| bound.iter().map(choices).product::<u64>();
    if bound.iter().map(cases_of).fold(0, u64::saturating_add) > MOST_CASES {
        return Err(Error::too_large(format!(
            "the rule table's repeated variables stand for over {MOST_CASES} transitions"
        )));
    }
    let ranges = Vec::from_iter(table.variables.iter().map(|variable| ranges_of(&variable.values)));
    let mut compiler = Compiler {
        builder: Builder::new(table.states, table.ring.shape.cells.to_vec()),
        arrangements: table.ring.arrangements(),
        stack: Vec::new(),
        limits,
    };
    let singles: [_; 256] = std::array::from_fn(|state| [(state as u8, state as u8)]);
    for (line, bound) in table.lines.iter().zip(&bound) {
        for case in 0..cases_of(bound) {
            // The case's number has a digit for each bound variable, the first one's lowest.
            let value_of = |variable: usize| {
                let place = bound.iter().position(|&other| other == variable)?;
                let digit = case / bound[..place].iter().map(choices).product::<u64>();
                Some(table.variables[variable].values[(digit % choices(&variable)) as usize])
            };
            let allowed = |entry: &Entry| match *entry {
                Entry::State(state) => &singles[usize::from(state)][..],
                Entry::Variable(variable) => match value_of(variable) {
                    Some(state) => &singles[usize::from(state)][..],
                    None => &ranges[variable][..],
                },
            };
            if let [middle, ring @ .., output] = &Vec::from_iter(line.iter().map(allowed))[..] {
                compiler.add_case(middle, ring, Target::of_state(output[0].0))?;
            }
        }
    }
    compiler.finish(table.states)
}

/// The variables that appear more than once in `line`, in the order of their names. That is the
/// order in which Golly goes through their values, the first changing fastest.
fn bound_variables(line: &[Entry], table: &Transitions<'_>) -> Vec<usize> {
    let repeated = line.iter().enumerate().filter_map(|(at, entry)| match entry {
        Entry::Variable(index) if line[..at].contains(entry) => Some(*index),
        _ => None,
    });
    let mut bound = Vec::from_iter(repeated);
    bound.sort_by_key(|&index| table.variables[index].name);
    bound.dedup();
    bound
}

/// The same `states`, as ranges.
fn ranges_of(states: &[u8]) -> Vec<(u8, u8)> {
    let mut states = states.to_vec();
    states.sort_unstable();
    let runs = states.chunk_by(|&state, &next| next - state == 1);
    runs.map(|run| (run[0], run[run.len() - 1])).collect()
}

/// Lays the cases of a table over each other.
struct Compiler<'a> {
    builder: Builder,
    /// What [`Ring::arrangements`](super::ring::Ring::arrangements) gives.
    arrangements: Option<Vec<Vec<usize>>>,
    /// The diagrams of consecutive runs of cases, each with its number of cases. Runs of equal
    /// length are joined, as in a merge sort, so that a large diagram is seldom rebuilt.
    stack: Vec<(Target, u64)>,
    limits: &'a Limits,
}

impl Compiler<'_> {
    /// Adds the case in which the `middle` cell and the `ring` have these states.
    fn add_case(
        &mut self,
        middle: &StateRanges,
        ring: &[&StateRanges],
        output: Target,
    ) -> Result<()> {
        let Self { builder, limits, .. } = self;
        let mut matched = Target::UNDECIDED;
        for arrangement in self.arrangements.iter().flatten() {
            let cells = arrangement.iter().enumerate().rev();
            let one =
                cells.fold(output, |then, (at, &from)| builder.only_if(at + 1, ring[from], then));
            matched = builder.overlaid(matched, one, limits)?;
        }
        if self.arrangements.is_none() {
            let mut known = HashMap::from_iter([(0, output)]);
            matched = in_any_order(builder, ring, (1 << ring.len()) - 1, &mut known, limits)?;
        }
        let mut run = (builder.only_if(0, middle, matched), 1);
        while let Some((earlier, cases)) = self.stack.pop_if(|earlier| earlier.1 == run.1) {
            run = (builder.overlaid(earlier, run.0, limits)?, 2 * cases);
        }
        self.stack.push(run);
        builder.check_size(limits)
    }

    /// The diagram of all the cases, in which a cell that matches none keeps its state.
    fn finish(mut self, states: u16) -> Result<Diagram> {
        let kept = (0..states).map(|state| (state as u8, Target::of_state(state as u8)));
        let mut root = self.builder.node(0, kept);
        while let Some((earlier, _)) = self.stack.pop() {
            root = self.builder.overlaid(earlier, root, self.limits)?;
        }
        Ok(self.builder.finish(root))
    }
}

/// Returns a diagram that matches if the remaining neighbours are in the remaining state sets of
/// `ring`, in any order. `unused` has a bit for each remaining set, and `known` caches the diagram
/// for each value of `unused`.
fn in_any_order(
    builder: &mut Builder,
    ring: &[&StateRanges],
    unused: u32,
    known: &mut HashMap<u32, Target>,
    limits: &Limits,
) -> Result<Target> {
    if let Some(&matched) = known.get(&unused) {
        return Ok(matched);
    }
    let level = 1 + ring.len() - unused.count_ones() as usize;
    let places = || (0..ring.len()).filter(|at| unused >> at & 1 == 1);
    let mut matched = Target::UNDECIDED;
    // Of several equal sets, it is enough to try the first.
    for at in places().filter(|&at| places().find(|&other| ring[other] == ring[at]) == Some(at)) {
        let rest = in_any_order(builder, ring, unused ^ 1 << at, known, limits)?;
        let one = builder.only_if(level, ring[at], rest);
        matched = builder.overlaid(matched, one, limits)?;
    }
    known.insert(unused, matched);
    Ok(matched)
}
