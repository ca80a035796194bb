//! From a run's options to its observers.

use super::Arguments;
use super::plan::Plan;
use crate::cli::Context;
use crate::error::{Error, Result};
use crate::model::cells::CellSet;
use crate::output::plot::{PlotFormat, PopulationPlot};
use crate::output::{
    Animation, CurveCsv, Destination, Film, FinalPattern, Folder, Saver, Snapshots, Target,
};
use crate::render::Style;
use crate::run::{Observer, Schedule};

/// Viewers play a GIF with delays under two hundredths of a second slowly.
const FASTEST_GIF: f64 = 50.0;

/// Where the final pattern goes. `--to` alone means standard output.
fn final_destination(arguments: &Arguments) -> Option<&Destination> {
    let is_implied = arguments.to.is_some() && arguments.snapshots.is_none();
    arguments.output.as_ref().or(is_implied.then_some(&Destination::Stdout))
}

pub(super) fn files(arguments: &Arguments) -> impl Iterator<Item = &Destination> {
    final_destination(arguments)
        .into_iter()
        .chain([&arguments.csv, &arguments.plot, &arguments.gif].into_iter().flatten())
}

/// Finds every fault in the outputs that can be found before the input is read.
pub(super) fn check(arguments: &Arguments) -> Result<()> {
    if files(arguments).filter(|file| file.is_stdout()).count() > 1 {
        return Err(Error::usage("only one output can go to standard output"));
    }
    let paths: Vec<_> = files(arguments).filter_map(Destination::resolved).collect();
    if let Some(path) =
        paths.iter().enumerate().find_map(|(at, path)| paths[..at].contains(path).then_some(path))
    {
        return Err(Error::usage(format!(
            "two outputs would both be written to {}",
            path.display()
        )));
    }
    if arguments.to == Some(Target::Png)
        && arguments.snapshots.is_some()
        && arguments.snapshots == arguments.frames
    {
        return Err(Error::usage("--snapshots and --frames would write the same files"));
    }
    arguments.output.as_ref().filter(|_| arguments.to.is_none()).map(Target::of).transpose()?;
    arguments.plot.as_ref().map(PlotFormat::of).transpose()?;
    // A file may go in a folder that the run is about to make.
    let folders = [&arguments.frames, &arguments.snapshots];
    let is_in_new_folder = |file: &&Destination| {
        let Destination::Path(path) = file else { return false };
        let will_exist =
            |parent| folders.into_iter().flatten().any(|folder| folder.starts_with(parent));
        path.parent().is_some_and(|parent| {
            !parent.as_os_str().is_empty() && !parent.exists() && will_exist(parent)
        })
    };
    files(arguments).filter(|file| !is_in_new_folder(file)).try_for_each(Destination::check)
}

pub(super) fn open(
    arguments: &Arguments,
    plan: &Plan,
    context: &Context,
) -> Result<Vec<Box<dyn Observer>>> {
    let mut observers: Vec<Box<dyn Observer>> = Vec::new();
    let saver = |target: Target| {
        let (simulations, limits) = (plan.simulations.clone(), plan.limits.without_cancel());
        let saver = Saver {
            target,
            strict: arguments.strict,
            style: arguments.look.style(),
            simulations,
            limits,
        };
        saver.loss(&plan.pattern.clone().with_generation(plan.last_generation())).map(|_| saver)
    };
    let final_target =
        final_destination(arguments).map(|it| arguments.to.map_or_else(|| Target::of(it), Ok));
    let final_saver = final_target.map(|target| saver(target?)).transpose()?;

    if arguments.frames.is_some() || arguments.gif.is_some() {
        observers.push(Box::new(film(arguments, plan, context)?));
    }
    if let Some(path) = &arguments.snapshots {
        let saver = saver(arguments.to.unwrap_or(Target::Rle))?;
        let folder = Folder::create(
            path,
            saver.target.extension(),
            plan.pattern.generation..=plan.last_generation(),
        )?;
        observers.push(Box::new(Snapshots {
            saver,
            folder,
            stride: arguments.stride(),
            loss: None,
        }));
    }
    let schedule =
        arguments.log_samples.map_or(Schedule::Every(arguments.every), Schedule::LogSamples);
    if let Some(destination) = &arguments.csv {
        let grid = plan.pattern.topology()?;
        let area = grid.is_finite().then(|| grid.extent().area());
        observers.push(Box::new(CurveCsv::create(
            destination,
            &arguments.columns,
            schedule,
            area,
        )?));
    }
    if let Some(destination) = &arguments.plot {
        let name = plan
            .pattern
            .name()
            .or(plan.label.rsplit(std::path::is_separator).next())
            .unwrap_or_default();
        let title = arguments
            .title
            .clone()
            .unwrap_or_else(|| format!("{name} ({})", plan.pattern.rule_line));
        let logarithmic = (arguments.log_x || arguments.log_samples.is_some(), arguments.log_y);
        observers.push(Box::new(PopulationPlot::create(
            destination,
            title,
            logarithmic,
            schedule,
        )?));
    }
    if let Some((destination, saver)) = final_destination(arguments).zip(final_saver) {
        observers.push(Box::new(FinalPattern::create(saver, destination)?));
    }
    Ok(observers)
}

fn film(arguments: &Arguments, plan: &Plan, context: &Context) -> Result<Film> {
    let mut style = Style { trail: arguments.trail, ..arguments.look.style() };
    let camera = plan.camera(arguments, &mut style, context)?;
    let (first, stride) = (plan.pattern.generation, arguments.stride());
    let last_frame = plan.last_generation() - if arguments.seamless { stride } else { 0 };
    if arguments.gif.is_some() {
        Animation::check_size(camera.size())?;
        if arguments.fps > FASTEST_GIF {
            context.console.warn(format!(
                "a GIF plays at most {FASTEST_GIF} frames a second; --every skips generations"
            ));
        }
    }
    let mut frames = arguments
        .frames
        .as_ref()
        .map(|path| Folder::create(path, "png", first..=last_frame))
        .transpose()?;
    frames.iter_mut().try_for_each(|folder| folder.exclude_strays(stride, arguments.force))?;
    let palette = style.palette(camera.may_zoom_out());
    let animation = arguments
        .gif
        .as_ref()
        .map(|it| Animation::create(it, camera.size(), &palette, arguments.fps.min(FASTEST_GIF)));
    Ok(Film {
        frames,
        animation: animation.transpose()?,
        camera,
        style,
        first,
        stride,
        loops_at: arguments.seamless.then(|| plan.last_generation()),
        limits: plan.limits.without_cancel(),
        trail: CellSet::new(),
        drawn: None,
    })
}
