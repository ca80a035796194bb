//! An ensemble's `curves.svg`: the mean density against the generation, with a curve for each group.
//! The legend names what varies between the groups, and the title what does not. The title also
//! names any chance that varies.

use super::job::{EnsembleSetup, Group};
use super::tables::Row;
use crate::engine::simulation::Schedule;
use crate::model::soup::Density;
use crate::render::{MAX_CURVES, Plot, PlotFormat, ThinnedCurve};
use crate::support::error::Result;
use crate::support::file::OutputFile;
use crate::support::text::excerpt;
use crate::survey::folder::{Folder, PLOT};
use crate::survey::job::Job;

/// Builds the plot from the ensemble's table rows as they are produced.
pub(super) struct MeanCurves<'a> {
    setup: &'a EnsembleSetup,
    file: OutputFile,
    plot: Plot,
    /// The points so far of the current group's curve.
    curve: ThinnedCurve,
    /// The number of groups whose rows have all been added.
    groups_done: usize,
}

/// Describes `group`: by the settings that vary between the groups if `varying` is true, and
/// otherwise by the rest.
fn describe(group: Group, varying: bool, setup: &EnsembleSetup) -> Vec<String> {
    let EnsembleSetup { rules, grids, densities, alphas, noises, .. } = setup;
    let Group { width, height, density, rule, alpha, noise } = group;
    let settings = [
        (rules.len(), Some(excerpt(&rules[rule].to_string()))),
        (grids.len(), Some(format!("{width}x{height}"))),
        (densities.len(), Some(format!("density {density}"))),
        (alphas.len(), (varying || alpha != Density::FULL).then(|| format!("alpha {alpha}"))),
        (noises.len(), (varying || noise != Density::EMPTY).then(|| format!("noise {noise}"))),
    ];
    settings
        .into_iter()
        .filter(|&(count, _)| (count > 1) == varying)
        .filter_map(|(_, text)| text)
        .collect()
}

impl<'a> MeanCurves<'a> {
    pub fn create(folder: &Folder, setup: &'a EnsembleSetup) -> Result<Self> {
        let job = &setup.job;
        let mut title = describe(setup.group(0), false, setup);
        title.push(format!("mean of {} soups", job.seeds.end - job.seeds.start));
        for (name, values) in [("alpha", &setup.alphas), ("noise", &setup.noises)] {
            let ends = values.iter().min().zip(values.iter().max()).filter(|_| values.len() > 1);
            title.extend(ends.map(|(least, most)| format!("{name} {least} to {most}")));
        }
        if job.groups() > MAX_CURVES {
            title.push(format!("{MAX_CURVES} of {} groups", job.groups()));
        }
        let mut plot = Plot::new()
            .quantity("Mean density")
            .log_x(matches!(job.samples, Schedule::LogSamples(_)));
        plot.title = Some(title.join(", "));
        Ok(Self {
            file: folder.create(PLOT)?,
            curve: ThinnedCurve::default(),
            plot,
            setup,
            groups_done: 0,
        })
    }

    /// Takes the next table row. A curve row adds a point, and a summary row ends the group's
    /// curve.
    pub fn add(&mut self, row: &Row) {
        let group = row.group();
        match row {
            Row::Curve(row) => {
                let area = group.width as f64 * group.height as f64;
                self.curve.push((row.generation as f64, row.mean_population / area));
            }
            Row::Summary(_) => {
                let curve = std::mem::take(&mut self.curve);
                // With more groups than there are line styles, only evenly spaced ones are drawn.
                if self.groups_done * MAX_CURVES % self.setup.job.groups() < MAX_CURVES {
                    let label = describe(group, true, self.setup).join(", ");
                    self.plot.add(Some(&*label).filter(|label| !label.is_empty()), curve);
                }
                self.groups_done += 1;
            }
            Row::Run(_) | Row::Census(_) => {}
        }
    }

    /// Draws the plot, and waits until its file is on disk.
    pub fn commit(mut self) -> Result<()> {
        self.plot.trim_flat_end();
        self.plot.write(PlotFormat::Svg, &mut self.file)?;
        self.file.commit_to_disk()
    }
}
