//! The plot of each group's mean density.

use super::job::Setup;
use super::tables::Row;
use crate::error::Result;
use crate::file::OutputFile;
use crate::render::{MOST_CURVES, Plot, PlotFormat, Thinned};
use crate::simulation::Schedule;
use crate::survey::folder::{Folder, PLOT};

pub(super) struct MeanCurves {
    file: OutputFile,
    plot: Plot,
    /// Of the group being added.
    curve: Thinned,
    groups: usize,
    done: usize,
}

impl MeanCurves {
    pub fn create(folder: &Folder, setup: &Setup) -> Result<Self> {
        let job = &setup.job;
        let plot = Plot::new()
            .title(&format!("{}, mean of {} soups", job.rule, job.seeds.end - job.seeds.start))
            .quantity("Mean density")
            .log_x(matches!(job.samples, Schedule::LogSamples(_)));
        Ok(Self {
            file: folder.create(PLOT)?,
            curve: plot.new_curve(),
            plot,
            groups: setup.groups.len(),
            done: 0,
        })
    }

    pub fn add(&mut self, row: &Row) {
        let group = row.group();
        match row {
            Row::Curve(row) => {
                let area = group.width as f64 * group.height as f64;
                self.curve.push((row.generation as f64, row.mean_population / area));
            }
            Row::Summary(_) => {
                let curve = std::mem::replace(&mut self.curve, self.plot.new_curve());
                let label = format!("{}x{}, density {}", group.width, group.height, group.density);
                // Of more than can be told apart, an even selection is drawn.
                if self.done.is_multiple_of(self.groups.div_ceil(MOST_CURVES)) {
                    self.plot.add(Some(label), &curve);
                }
                self.done += 1;
            }
            Row::Run(_) | Row::Census(_) => {}
        }
    }

    pub fn commit(mut self) -> Result<()> {
        self.plot.trim_flat_end();
        self.plot.write(PlotFormat::Svg, &mut self.file)?;
        self.file.commit_to_disk()
    }
}
