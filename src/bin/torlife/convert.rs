//! `torlife convert`.

use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};

use torlife::{Destination, Error, ErrorKind, Format, Input, Limits, Result, Warning, Writer};

use crate::options::{AnalysisResources, FormatName, INPUT_HELP, StyleOptions};
use crate::world::WorldOptions;
use crate::{Context, batch, usage, values};

#[derive(clap::Args)]
pub struct Arguments {
    #[arg(value_name = "INPUT", required_unless_present = "soup", conflicts_with = "soup")]
    #[arg(help = format!("{INPUT_HELP}; with --out-dir, many of them, and folders"))]
    inputs: Vec<OsString>,

    /// The file to write; its extension picks the format, and .gz compresses [default: standard output]
    #[arg(short, long, value_name = "FILE", value_parser = values::destination())]
    output: Option<Destination>,

    /// Write each input into this folder, under its own name
    #[arg(long, value_name = "DIR", conflicts_with_all = ["output", "soup"], requires = "to")]
    out_dir: Option<PathBuf>,

    /// The format to write [default: by the extension, else rle]
    #[arg(long, value_name = "FORMAT")]
    to: Option<FormatName>,

    /// Compress the files in --out-dir
    #[arg(long, requires = "out_dir")]
    gzip: bool,

    /// Fail instead of warning that something is lost or assumed
    #[arg(long)]
    strict: bool,

    #[command(flatten)]
    world: WorldOptions,
    #[command(flatten)]
    style: StyleOptions,
    #[command(flatten)]
    resources: AnalysisResources,
}

/// What there is to say of one conversion.
struct Report {
    label: String,
    seed: Option<u64>,
    warnings: Vec<Warning>,
}

pub fn execute(arguments: &Arguments, context: &Context) -> Result<()> {
    let limits = arguments.resources.limits(context);
    arguments.world.grid()?;
    if let (Some(folder), Some(format)) = (&arguments.out_dir, arguments.to) {
        return convert_many(arguments, folder, format.into(), &limits, context);
    }
    if arguments.inputs.len() > 1 || arguments.inputs.iter().any(|input| Path::new(input).is_dir())
    {
        return Err(usage("several inputs, or a folder, need --out-dir and --to"));
    }
    let destination = arguments.output.clone().unwrap_or(Destination::Stdout);
    let format = arguments.to.map_or_else(|| Format::of(&destination), |name| Ok(name.into()))?;
    destination.check()?;
    let input = arguments.inputs.first().map(Input::new);
    convert(arguments, input.as_ref(), destination, format, &limits, context)?.print(context);
    Ok(())
}

fn convert(
    arguments: &Arguments,
    input: Option<&Input>,
    destination: Destination,
    format: Format,
    limits: &Limits,
    context: &Context,
) -> Result<Report> {
    let loaded = arguments.world.load(input, limits, context)?;
    loaded.check(arguments.strict)?;
    if let (Destination::Path(path), Some(_)) = (&destination, &arguments.out_dir) {
        create_folder(path.parent().unwrap_or(path))?;
    }
    let writer = Writer::new(format).strict(arguments.strict).style(arguments.style.style());
    let saved = writer.limits(limits.clone()).save(&loaded.pattern, destination);
    let loss = saved.map_err(|error| error.in_file(&loaded.label))?;
    let warnings = loaded.warnings.into_iter().chain(loss).collect();
    Ok(Report { label: loaded.label, seed: loaded.seed, warnings })
}

fn convert_many(
    arguments: &Arguments,
    folder: &Path,
    format: Format,
    limits: &Limits,
    context: &Context,
) -> Result<()> {
    create_folder(folder)?;
    let inputs = Input::list(&arguments.inputs, Some(folder));
    if inputs.is_empty() {
        return Err(Error::new(ErrorKind::Input, "there are no files to convert"));
    }
    let extension = format!("{}{}", format.extension(), if arguments.gzip { ".gz" } else { "" });
    let jobs: Vec<_> =
        inputs.iter().zip(torlife::batch::output_paths(&inputs, folder, &extension)).collect();
    let work = |(input, output): &(&Input, Result<(PathBuf, Option<Warning>)>), limits: &Limits| {
        let (path, renamed) = output.as_ref().map_err(|clash| Error::new(clash.kind(), clash))?;
        let mut report = convert(arguments, Some(input), path.into(), format, limits, context)?;
        report.warnings.extend(renamed.clone());
        Ok(report)
    };
    batch::run(&jobs, limits, &context.console, work, |report| {
        report.print(context);
        Ok(())
    })?;
    context.console.note(format!("converted {} files into {}", inputs.len(), folder.display()));
    Ok(())
}

fn create_folder(folder: &Path) -> Result<()> {
    fs::create_dir_all(folder).map_err(|error| Error::from(error).in_file(folder.display()))
}

impl Report {
    fn print(&self, context: &Context) {
        if let Some(seed) = self.seed {
            context.console.note(format!("seed {seed}"));
        }
        context.console.warn_about(&self.label, &self.warnings);
    }
}
