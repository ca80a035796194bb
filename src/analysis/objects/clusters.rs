//! Cuts ash into *clusters* that are too far apart to interact, for the recogniser to look up.
//!
//! The *envelope* of the ash is every cell that is occupied in some phase. Two cells that are more
//! than twice the rule's range apart have no neighbour in common, so parts of the envelope that are
//! so far apart behave as they would alone. Nearly every cluster is one common object, or one of a
//! few common constellations.

use super::disjoint_sets::DisjointSets;
use crate::model::cells::{CellSet, CellStates, Span, low_bits, try_for_each_span};
use crate::model::geometry::{Cell, Rect};

/// An envelope cut into clusters. Each entry is the number of a cluster and a *span*, which is a
/// horizontal run of cells. The spans of each cluster are adjacent, and in reading order.
pub(super) struct Clusters(Vec<(usize, Span)>);

/// One cluster of an envelope.
pub(super) struct Cluster<'a> {
    /// The cluster's own entries of [`Clusters`].
    spans: &'a [(usize, Span)],
    pub bounds: Rect,
}

fn last_cell(span: Span) -> Cell {
    span.start.offset(span.length as i64 - 1, 0)
}

impl Clusters {
    /// The most memory that clustering takes for each cell of the envelope.
    pub const BYTES_PER_CELL: u128 = 4 * size_of::<(usize, Span)>() as u128;

    /// Cuts `envelope` into clusters, for a rule with this `range`. Cells near the ends of the range
    /// of coordinates may be put in different clusters even though they are close.
    pub fn of(envelope: &CellSet, range: i64) -> Self {
        Self::within(envelope, 2 * range)
    }

    /// Cuts `envelope` into clusters that are more than `reach` cells apart.
    pub fn within(envelope: &CellSet, reach: i64) -> Self {
        let mut spans = Vec::with_capacity(envelope.population() as usize);
        let Ok(()) = try_for_each_span(envelope.words(), |span| {
            spans.push(span);
            Ok::<_, std::convert::Infallible>(())
        });
        let mut sets = DisjointSets::new(spans.len());
        // For each row within reach above, and the current row, the index of the first span that
        // may be within reach of the current span. These indices only ever increase.
        let mut firsts = vec![0; reach as usize + 1];
        for (at, &span) in spans.iter().enumerate() {
            for (first, dy) in firsts.iter_mut().zip(-reach..) {
                while *first < at && last_cell(spans[*first]) < span.start.offset(-reach, dy) {
                    *first += 1;
                }
                let near = (*first..at)
                    .take_while(|&other| spans[other].start <= last_cell(span).offset(reach, dy));
                near.for_each(|other| sets.join(at, other));
            }
        }
        let mut spans =
            Vec::from_iter(spans.into_iter().enumerate().map(|(at, span)| (sets.root(at), span)));
        spans.sort_by_key(|&(cluster, _)| cluster);
        Self(spans)
    }

    pub fn iter(&self) -> impl Iterator<Item = Cluster<'_>> {
        self.0.chunk_by(|one, other| one.0 == other.0).filter_map(|spans| {
            let boxes =
                spans.iter().map(|&(_, span)| Rect { min: span.start, max: last_cell(span) });
            Some(Cluster { spans, bounds: boxes.reduce(Rect::union)? })
        })
    }
}

impl Cluster<'_> {
    /// Overwrites `rows` with a bitmap of those of `cells` that are in this cluster. Each of the
    /// bit `planes` has a word for each row of the bounding box, with the leftmost column in bit 0.
    /// Returns `None`, and draws nothing, if the cluster is over 64 cells wide or high.
    pub fn draw(&self, cells: &CellStates, planes: usize, rows: &mut Vec<u64>) -> Option<()> {
        let Rect { min, .. } =
            Some(self.bounds).filter(|bounds| bounds.width().max(bounds.height()) <= 64)?;
        let height = self.bounds.height() as usize;
        rows.clear();
        rows.resize(planes * height, 0);
        for (plane, top) in cells.planes().zip((0..).step_by(height)) {
            for &(_, Span { start, length }) in self.spans {
                rows[top + (start.y - min.y) as usize] |=
                    (plane.bits_at(start) & low_bits(length)) << (start.x - min.x);
            }
        }
        Some(())
    }

    /// Iterates over those of `cells` that are in this cluster, with their states.
    pub fn cells<'a>(&'a self, cells: &'a CellStates) -> impl Iterator<Item = (Cell, u8)> + 'a {
        let places = self
            .spans
            .iter()
            .flat_map(|&(_, span)| Rect { min: span.start, max: last_cell(span) }.cells());
        places.map(|cell| (cell, cells.state(cell))).filter(|&(_, state)| state > 0)
    }
}
