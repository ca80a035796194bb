//! One thread's part of a generation in the `planes` engine.
//!
//! A generation has two stages, and the threads meet after each. In the first they only read the
//! tiles. In the second each has taken the tiles of its own patches out of the map, and writes them.

use super::chance;
use super::kernel::PatchKernel;
use super::layout::{Layout, Patch};
use super::tile::{Tile, Turnover};
use super::window::Window;
use crate::HashMap;
use crate::engine::World;
use crate::model::geometry::{Cell, Rect};

/// The work of finding a tile and its neighbours, whatever the size of its patch.
const WORK_PER_VISIT: u64 = 8;

/// A thread's share of the patches, and its working space. The alignment keeps two threads off one
/// cache line.
#[derive(Clone)]
#[repr(align(128))]
pub(super) struct Sweeper {
    pub kernel: Box<dyn PatchKernel>,
    pub visits: Vec<Visit>,
    /// A window for each plane that is seen.
    windows: Vec<Window>,
    /// The next planes of one patch after another.
    next: Vec<u64>,
    /// The work of the latest generation, and what it did to the cells.
    pub work: u64,
    pub turnover: Turnover,
    /// Whether a cancellation cut the first stage of the latest generation short.
    pub was_cancelled: bool,
}

/// A patch that is being stepped.
#[derive(Clone)]
pub(super) struct Visit {
    pub patch: Patch,
    /// The patch's tile during the second stage, or `None` if it has no cells.
    pub tile: Option<Tile>,
    /// After that stage, the box round the cells that changed.
    pub changed: Option<Rect>,
    /// Whether chance could change the patch in the next generation, even if nothing else does.
    pub is_restless: bool,
}

impl Sweeper {
    pub fn new(kernel: Box<dyn PatchKernel>, range: i64) -> Self {
        Self {
            windows: vec![Window::new(range); kernel.planes_seen()],
            kernel,
            visits: Vec::new(),
            next: Vec::new(),
            work: 0,
            turnover: Turnover::default(),
            was_cancelled: false,
        }
    }

    /// The first stage, which has the kernel work out the next generation of each patch. `steps` is
    /// the number of generations that the engine has computed before.
    ///
    /// If it `can_be_cancelled`, it stops after the patch in which it notices a cancellation.
    pub fn compute(
        &mut self,
        world: &World,
        layout: &Layout,
        tiles: &HashMap<Cell, Tile>,
        steps: u64,
        can_be_cancelled: bool,
    ) {
        world.limits.sharing().note_thread();
        let Self { kernel, visits, windows, .. } = self;
        let planes = kernel.planes();
        self.next.resize(visits.iter().map(|visit| planes * visit.patch.words()).sum(), 0);
        (self.work, self.was_cancelled) = (0, false);
        let mut rest = &mut self.next[..];
        for Visit { patch, is_restless, .. } in visits {
            let next;
            (next, rest) = rest.split_at_mut(planes * patch.words());
            Window::copy(windows, world.simd, patch, layout, tiles);
            let own = tiles.get(&patch.key);
            let work = kernel.step(world.simd, windows, own, patch, next);
            patch.clear_beyond_grid(next);
            if let Some(draws) = world.draws {
                let is_due = chance::apply(draws.after(steps), layout, own, patch, next);
                *is_restless = draws.has_noise() || is_due && !draws.is_idle();
            }
            self.work += WORK_PER_VISIT + work * patch.words() as u64 / 64;
            self.was_cancelled = can_be_cancelled && world.limits.is_cancelled();
            if self.was_cancelled {
                return;
            }
        }
    }

    /// After the first stage, the key of each patch that will have a cell.
    pub fn filled_keys(&self) -> impl Iterator<Item = Cell> {
        let mut rest = &self.next[..];
        self.visits.iter().filter_map(move |Visit { patch, .. }| {
            let next;
            (next, rest) = rest.split_at(self.kernel.planes() * patch.words());
            next.iter().any(|&word| word != 0).then_some(patch.key)
        })
    }

    /// The second stage, which copies that generation into the tiles.
    pub fn overwrite(&mut self, world: &World, layout: &Layout) {
        let planes = self.kernel.planes();
        self.turnover = Turnover::default();
        let mut rest = &self.next[..];
        for Visit { patch, tile, changed, .. } in &mut self.visits {
            let next;
            (next, rest) = rest.split_at(planes * patch.words());
            if tile.is_some() || next.iter().any(|&word| word != 0) {
                let tile = tile.get_or_insert_with(|| Tile::new(layout.side, planes));
                *changed = tile.overwrite(world.simd, patch, next, &mut self.turnover);
            }
        }
    }
}
