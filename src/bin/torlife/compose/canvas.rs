//! The "canvas" of `torlife compose`: the pattern that the pieces are combined into, one by one.

use std::collections::HashSet;

use torlife::{Cell, CellSet, Error, ErrorKind, Limits, Pattern, Result, Topology, Warning};

use super::piece::{Mode, Piece, live_cells};
use crate::world::WorldOptions;

/// About how many copies of a credit are in memory by the time that the result is written.
const COPIES_OF_CREDIT: u128 = 8;

/// The pieces so far, combined.
#[derive(Clone)]
pub struct Canvas {
    /// The cells, the rule and the credits. The cells all lie within `grid`, but the pattern is
    /// kept on the plane, where adding a piece does not go through all the earlier cells.
    pattern: Pattern,
    grid: Topology,
    /// Whether a piece has been placed, which fixes the parity of the generation.
    has_piece: bool,
    /// The comments of `pattern`, each of which credits the author of a piece.
    credits: HashSet<String>,
    /// The total length of `credits` in bytes.
    credit_bytes: u128,
}

impl Canvas {
    /// Returns an empty canvas with the rule and the grid of the `first` piece, unless the options
    /// name another grid.
    pub fn new(world: &WorldOptions, first: &Pattern) -> Result<Self> {
        let first = world.put_on_grid(first.clone())?;
        let pattern = Pattern::new(CellSet::new()).with_rule_of(&first);
        Ok(Self {
            pattern,
            grid: first.topology()?,
            has_piece: false,
            credits: HashSet::new(),
            credit_bytes: 0,
        })
    }

    /// The warnings about how `piece` will be advanced and turned, given its loaded `pattern`.
    pub fn warnings_about(&self, piece: &Piece, pattern: &Pattern) -> Vec<Warning> {
        let is_advanced = piece.advance > 0 || piece.has_ranges();
        let (_, chance) = pattern.chance_for_run((None, None), None, || 0);
        let turn = piece.arrangement.warning(&pattern.clone().with_rule_of(&self.pattern));
        chance.filter(|_| is_advanced).into_iter().chain(turn).collect()
    }

    /// Builds `piece` from its loaded `pattern`, and combines it with the canvas.
    ///
    /// Returns the new canvas and the number of live cells lost by landing on other live cells.
    /// That number is 0 in every mode but `or`, since the other modes are meant to overlap.
    pub fn with_piece(
        mut self,
        piece: &Piece,
        pattern: Pattern,
        world: &WorldOptions,
        limits: &Limits,
    ) -> Result<(Self, u128)> {
        self.credit(&pattern, limits)?;
        let (pattern, cells) = self.build(piece, pattern, world, limits)?;
        let population_without_overlap = live_cells(&self.pattern, limits)?.saturating_add(cells);
        let (canvas, grid) = (self.pattern, &self.grid);
        // Of a piece's generation, only its parity can matter, and the first piece sets that.
        let parity = pattern.clone().with_topology(grid.clone())?.is_in_odd_phase().into();
        let canvas = if self.has_piece { canvas } else { canvas.with_generation(parity) };
        let placed = folded(pattern.clone(), grid, limits)?.with_generation(parity);
        let combined = match piece.mode {
            Mode::Or => canvas.union(&placed, limits),
            Mode::Xor => canvas.symmetric_difference(&placed, limits),
            Mode::And => canvas.intersection(&placed, limits),
            Mode::Not => canvas.difference(&placed, limits),
            Mode::Copy => {
                let covered = folded(filled_box(&pattern, limits)?, grid, limits)?;
                canvas.difference(&covered, limits)?.union(&placed, limits)
            }
        }?;
        let overlap = match piece.mode {
            Mode::Or => population_without_overlap - live_cells(&combined, limits)?,
            _ => 0,
        };
        Ok((Self { pattern: combined, has_piece: true, ..self }, overlap))
    }

    /// Returns the combined pieces on their grid.
    pub fn finish(self) -> Result<Pattern> {
        self.pattern.with_topology(self.grid)
    }

    /// Adds the comment "name: author" if `piece` names an author, unless it is there already.
    fn credit(&mut self, piece: &Pattern, limits: &Limits) -> Result<()> {
        let Some(author) = piece.author() else { return Ok(()) };
        let credit = format!("{}: {author}", piece.name().unwrap_or("A piece"));
        if !self.credits.contains(&credit) {
            self.credit_bytes += credit.len() as u128;
            limits.check_memory("the list of authors", self.credit_bytes * COPIES_OF_CREDIT)?;
            self.pattern = std::mem::take(&mut self.pattern).with_comment(&credit);
            self.credits.insert(credit);
        }
        Ok(())
    }

    /// Applies the words of `piece` to `pattern`, and `--oversize` if it is then larger than the
    /// grid. Also returns the population that it would have if none of its copies overlapped.
    fn build(
        &self,
        piece: &Piece,
        pattern: Pattern,
        world: &WorldOptions,
        limits: &Limits,
    ) -> Result<(Pattern, u128)> {
        if !pattern.admits_rule_of(&self.pattern) {
            let rule = self.pattern.rule_line();
            let cause = format!(
                "its rule is not the first piece's, {rule}; --rule sets one rule for all pieces"
            );
            return Err(Error::new(ErrorKind::Input, cause));
        }
        // A file that states no position is centred on a finite grid. So find where the piece would
        // lie on the canvas's grid and fix it there, then give it back its own grid for `advance=`.
        let (grid, own_grid) = (&self.grid, pattern.topology()?);
        let is_on_plane = own_grid == Topology::plane();
        let pattern = if is_on_plane { pattern.with_topology(grid.clone())? } else { pattern };
        let corner =
            pattern.bounds().map_or(Cell::default(), |bounds| Cell::new(bounds.x(), bounds.y()));
        let pattern = pattern.placed_at(corner)?.with_topology(own_grid)?;
        // A piece that is admitted may still differ in its marks, and keeps those that it has.
        let has_marks = pattern.rule().is_ok_and(|rule| rule.has_marks());
        let pattern = if has_marks { pattern } else { pattern.with_rule_of(&self.pattern) };
        let (pattern, cells) = piece.build(pattern, limits)?;
        let exceeds =
            |side: Option<u64>, length: u128| side.is_some_and(|side| length > side.into());
        if pattern.bounds().is_some_and(|bounds| {
            exceeds(grid.width(), bounds.width()) || exceeds(grid.height(), bounds.height())
        }) {
            let pattern = world.fit_to_grid(pattern.with_topology(grid.clone())?, limits)?;
            let cells = live_cells(&pattern, limits)?;
            return Ok((pattern, cells));
        }
        Ok((pattern, cells))
    }
}

/// Returns `pattern` with the cells that lie beyond an edge of `grid` brought through the seam.
fn folded(pattern: Pattern, grid: &Topology, limits: &Limits) -> Result<Pattern> {
    if *grid == Topology::plane() {
        return Ok(pattern);
    }
    pattern.with_topology(grid.clone())?.shifted(0, 0, limits)
}

/// Returns a pattern on the plane in which the whole bounding box of `pattern` is alive.
fn filled_box(pattern: &Pattern, limits: &Limits) -> Result<Pattern> {
    let Some(bounds) = pattern.bounds() else { return Ok(Pattern::default()) };
    let [width, height] =
        [bounds.width(), bounds.height()].map(|side| side.try_into().unwrap_or(u64::MAX));
    let corner = Pattern::new([Cell::new(bounds.x(), bounds.y())].into_iter().collect());
    corner.repeated((width, height), (1, 1), limits)
}
