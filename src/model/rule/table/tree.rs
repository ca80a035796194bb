//! Reading a `@TREE` section, which is a decision diagram already.
//!
//! After three settings, each line is a node: its height, and then an entry for each state of the
//! cell that it asks about. At height 1 the entries are next states. Higher up, they are the
//! numbers of earlier nodes that are one lower. The last node is the root.

use nom::branch::alt;
use nom::bytes::complete::tag;
use nom::character::complete::{char, space0, u64};
use nom::combinator::all_consuming;
use nom::sequence::separated_pair;
use nom::{IResult, Parser};

use super::sections::Section;
use crate::model::geometry::Step;
use crate::model::rule::definition::checked_states;
use crate::model::rule::diagram::{Builder, Diagram, Target};
use crate::support::error::Result;
use crate::support::limits::Limits;
use crate::support::text::excerpt;

/// The cells that a tree tests, from its root down. A tree with four neighbours uses only the last
/// five.
const ORDER: [Step; 9] =
    [(-1, -1), (1, -1), (-1, 1), (1, 1), (0, -1), (-1, 0), (1, 0), (0, 1), (0, 0)];

const KEYS: [&str; 3] = ["num_states", "num_neighbors", "num_nodes"];

/// Parses a line such as `num_states=4`.
fn setting(line: &str) -> IResult<&str, (&str, u64)> {
    all_consuming(separated_pair(alt(KEYS.map(tag)), (space0, char('='), space0), u64)).parse(line)
}

pub(super) fn parse(section: Section<'_>, limits: &Limits) -> Result<Diagram> {
    let [states, neighbours, count] = KEYS.map(|wanted| {
        let is_wanted =
            |line| Some((line, setting(line).ok().filter(|found| found.1.0 == wanted)?.1.1));
        let missing = || section.fault(section.name, format!("the tree must give {wanted}="));
        section.lines().find_map(is_wanted).ok_or_else(missing)
    });
    let (states, neighbours, count) = (states?, neighbours?, count?);
    let states = checked_states(states.1).map_err(|cause| section.fault(states.0, cause))?;
    let order = match neighbours {
        (_, 4) => &ORDER[4..],
        (_, 8) => &ORDER[..],
        (line, _) => return Err(section.fault(line, "a tree has 4 or 8 neighbours")),
    };
    let mut builder = Builder::new(states, order.to_vec());
    // Each node that has been read, with its height.
    let mut nodes: Vec<(Target, usize)> = Vec::new();
    let mut last_line = section.name;
    for line in section.lines().filter(|line| setting(line).is_err()) {
        let fault = |word, expected: &str| {
            section.fault(word, format!("'{}' is not {expected}", excerpt(word)))
        };
        let mut words = line.split_whitespace();
        let first = words.next().unwrap_or(line);
        let height = first.parse().ok().filter(|height| (1..=order.len()).contains(height));
        let height =
            height.ok_or_else(|| fault(first, &format!("a level from 1 to {}", order.len())))?;
        let target = |word: &str| match height {
            1 => word.parse().ok().filter(|&state| u16::from(state) < states).map(Target::of_state),
            _ => nodes
                .get(word.parse::<usize>().ok()?)
                .filter(|node| node.1 == height - 1)
                .map(|node| node.0),
        };
        let expected = if height == 1 { "a state" } else { "an earlier node, one level down" };
        let targets = words.map(|word| target(word).ok_or_else(|| fault(word, expected)));
        let targets = targets.collect::<Result<Vec<_>>>()?;
        if targets.len() != usize::from(states) {
            let cause = format!("a node has {states} entries, and this has {}", targets.len());
            return Err(section.fault(line, cause));
        }
        nodes.push((builder.node(order.len() - height, (0..=u8::MAX).zip(targets)), height));
        builder.check_size(limits)?;
        last_line = line;
    }
    match nodes.last() {
        _ if nodes.len() as u64 != count.1 => {
            Err(section
                .fault(count.0, format!("the tree has {} nodes, not {}", nodes.len(), count.1)))
        }
        Some(&(root, height)) if height == order.len() => Ok(builder.finish(root)),
        _ => {
            Err(section.fault(last_line, format!("the last node must be of level {}", order.len())))
        }
    }
}
