//! Cutting ash into clusters that are out of each other's reach.
//!
//! The *envelope* is every cell that is alive in some phase. Cells of it that are three or more
//! apart share no neighbour in any phase, so what is so far apart does as it would alone. Nearly
//! every cluster is one common object, or one of a few constellations of them.

use super::separation::DisjointSets;
use crate::model::cells::{CellSet, Span, low_bits, try_for_each_span};
use crate::model::geometry::{Cell, Rect};

/// The envelope's spans, with those of each cluster together and in reading order.
pub(super) struct Clusters(Vec<(usize, Span)>);

pub(super) struct Cluster<'a> {
    spans: &'a [(usize, Span)],
    pub bounds: Rect,
}

fn end_of(span: Span) -> Cell {
    span.start.offset(span.length as i64 - 1, 0)
}

impl Clusters {
    pub const BYTES_PER_CELL: u128 = 4 * size_of::<(usize, Span)>() as u128;

    /// The envelope must lie clear of the ends of the range of coordinates.
    pub fn of(envelope: &CellSet) -> Self {
        let mut spans = Vec::with_capacity(envelope.population() as usize);
        let Ok(()) = try_for_each_span(envelope.words(), |span| {
            spans.push(span);
            Ok::<_, std::convert::Infallible>(())
        });
        let mut sets = DisjointSets::new(spans.len());
        // For this row and the two above, the first span that may be in reach. They only go
        // forward.
        let mut firsts = [0; 3];
        for (at, &span) in spans.iter().enumerate() {
            for (first, dy) in firsts.iter_mut().zip(-2..) {
                while end_of(spans[*first]) < span.start.offset(-2, dy) {
                    *first += 1;
                }
                let near = (*first..at)
                    .take_while(|&other| spans[other].start <= end_of(span).offset(2, dy));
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
            let boxes = spans.iter().map(|&(_, span)| Rect { min: span.start, max: end_of(span) });
            Some(Cluster { spans, bounds: boxes.reduce(Rect::union)? })
        })
    }
}

impl Cluster<'_> {
    /// Puts in `rows` those of `cells` that are in it, from the corner of its box. `None` if it is
    /// over 64 cells wide or high.
    pub fn draw(&self, cells: &CellSet, rows: &mut Vec<u64>) -> Option<()> {
        let Rect { min, .. } =
            Some(self.bounds).filter(|bounds| bounds.width().max(bounds.height()) <= 64)?;
        rows.clear();
        rows.resize(self.bounds.height() as usize, 0);
        for &(_, Span { start, length }) in self.spans {
            rows[(start.y - min.y) as usize] |=
                (cells.bits_at(start) & low_bits(length)) << (start.x - min.x);
        }
        Some(())
    }

    /// Those of `cells` that are in it.
    pub fn cells<'a>(&'a self, cells: &'a CellSet) -> impl Iterator<Item = Cell> + 'a {
        let places = self
            .spans
            .iter()
            .flat_map(|&(_, span)| Rect { min: span.start, max: end_of(span) }.cells());
        places.filter(|&cell| cells.contains(cell))
    }
}
