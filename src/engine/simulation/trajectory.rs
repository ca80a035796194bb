//! [`Trajectory`]: the generations of a run as matrices, all in one window.

use super::{Schedule, Simulation, SimulationBuilder};
use crate::model::geometry::Rect;
use crate::model::pattern::Pattern;
use crate::support::error::{Error, Remedy, Result};
use crate::support::limits::Limits;

/// An iterator over the *frames* of a run, each of which is the [matrix](Pattern::matrix) of one
/// generation. It comes from [`SimulationBuilder::trajectory`], and ends after any error.
#[derive(Debug)]
pub struct Trajectory {
    simulation: Simulation,
    window: Option<Rect>,
    /// The generation of the last frame.
    last: u64,
    every: u64,
    frames: u64,
    /// The number of frames that have been given.
    done: u64,
    limits: Limits,
}

impl SimulationBuilder {
    /// Starts a run of `pattern` that gives a frame at the start, after each `every` generations,
    /// and after all the `generations`.
    ///
    /// The frames show `view`, which wraps round a torus, or else the whole of a finite grid, or else
    /// the box that holds every frame, which takes a trial run to find. All the frames together must be within the limit on
    /// cells, which is checked before the first.
    ///
    /// ```
    /// use torlife::Simulation;
    ///
    /// let frames = Simulation::builder().trajectory(&"3o!".parse()?, 2, 1, None)?;
    /// assert_eq!(frames.shape(), [3, 3, 3]);
    /// assert_eq!(frames.last().unwrap()?, [0, 0, 0, 1, 1, 1, 0, 0, 0]);
    /// # Ok::<(), torlife::Error>(())
    /// ```
    pub fn trajectory(
        &self,
        pattern: &Pattern,
        generations: u64,
        every: u64,
        view: Option<Rect>,
    ) -> Result<Trajectory> {
        Schedule::Every(every).check()?;
        let (frames, mut simulation) =
            (generations.div_ceil(every).saturating_add(1), self.start(pattern)?);
        let last = simulation.aim(generations)?;
        let check = |window: Option<Rect>| {
            let area = window.map_or(1, |window| window.area());
            let fits =
                self.limits.check_cells("the trajectory", area.saturating_mul(frames.into()));
            fits.and_then(|()| self.limits.check_copies("one frame of the trajectory", area, 2))
                .map_err(|error: Error| error.with_remedy(Remedy::SampleLess))
        };
        let grid = pattern.topology()?;
        view.iter().try_for_each(|&view| grid.check_window(view))?;
        let mut window = view.or(grid.bounds());
        if window.is_none() {
            let mut trial = simulation.clone();
            for offset in Schedule::Every(every).offsets(generations) {
                trial.advance(pattern.generation + offset - trial.generation())?;
                window = window.into_iter().chain(trial.bounds()?).reduce(Rect::union);
                check(window)?;
            }
        }
        check(window)?;
        Ok(Trajectory {
            simulation,
            window,
            last,
            every,
            frames,
            done: 0,
            limits: self.limits.clone(),
        })
    }
}

impl Trajectory {
    /// The cells that each frame shows, or `None` if the grid is infinite and every frame is empty.
    pub fn window(&self) -> Option<Rect> {
        self.window
    }

    /// The number of frames in all, and the height and the width of each.
    pub fn shape(&self) -> [u64; 3] {
        let side = |side: fn(&Rect) -> u128| self.window.as_ref().map_or(0, side) as u64;
        [self.frames, side(Rect::height), side(Rect::width)]
    }

    fn next_frame(&mut self) -> Result<Vec<u8>> {
        if self.done > 0 {
            self.simulation.advance(self.every.min(self.last - self.simulation.generation()))?;
        }
        let Some(window) = self.window else { return Ok(Vec::new()) };
        self.simulation.pattern()?.matrix(window, &self.limits)
    }
}

impl Iterator for Trajectory {
    type Item = Result<Vec<u8>>;

    fn next(&mut self) -> Option<Self::Item> {
        let frame = (self.done < self.frames).then(|| self.next_frame())?;
        self.done = if frame.is_ok() { self.done + 1 } else { self.frames };
        Some(frame)
    }
}
