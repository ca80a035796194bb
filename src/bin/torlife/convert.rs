//! `torlife convert`: rewrites one pattern, or a whole collection, in another format. The options
//! that edit a pattern's name, author and comments are here too, and `compose` shares them.

use std::collections::HashSet;
use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};

use torlife::{
    Collection, Destination, Error, ErrorKind, Format, Input, Limits, OutputFiles, Pattern, Result,
    Writer,
};

use crate::batch::InputList;
use crate::chance::ChanceOptions;
use crate::idle::Need;
use crate::options::{EACH_HELP, INPUT_HELP, LimitOptions, StyleOptions, WorkOption};
use crate::world::{Source, WorldOptions};
use crate::{Context, usage, values};

#[derive(clap::Args)]
#[command(mut_arg("alpha", |alpha| alpha.help("Replace the --alpha that a saved run records; 1 turns it off")))]
#[command(mut_arg("noise", |noise| noise.help("Replace the --noise that a saved run records; 0 turns it off")))]
pub struct Arguments {
    #[arg(value_name = "INPUT", required_unless_present = "soups", conflicts_with = "soups")]
    #[arg(help = format!("{INPUT_HELP}; with --out-dir or --each, many of them, folders and zip archives"))]
    inputs: Vec<OsString>,

    /// The file to write; its extension picks the format, and .gz compresses [default: standard
    /// output]
    #[arg(short, long, value_name = "FILE", value_parser = values::destination())]
    output: Option<Destination>,

    /// Write each input into this folder, under its own name
    #[arg(long, value_name = "DIR", conflicts_with_all = ["output", "soups"], requires = "to")]
    out_dir: Option<PathBuf>,

    /// The format to write; required with --out-dir [default: by the extension, else rle]
    #[arg(long, value_name = "FORMAT", value_parser = values::writable_format())]
    to: Option<Format>,

    // Whether to split each input into several patterns wherever its format allows that.
    #[arg(long, help = EACH_HELP)]
    each: bool,

    /// Compress the files in --out-dir
    #[arg(long, requires = "out_dir")]
    gzip: bool,

    /// Fail, instead of warning, if reading has to assume something or writing would lose something
    #[arg(long)]
    strict: bool,

    #[command(flatten)]
    metadata: MetadataOptions,
    // The pattern's rule, grid and position, and the soup to use in place of an input.
    #[command(flatten)]
    world: WorldOptions,
    // `--alpha` and `--noise`, the probabilities that make a run random.
    #[command(flatten)]
    chance: ChanceOptions,
    #[command(flatten)]
    style: StyleOptions,
    #[command(flatten)]
    limits: LimitOptions,
    // `--max-work`, which limits the analysis that an apgcode or a picture may need.
    #[command(flatten)]
    work: WorkOption,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Metadata")]
pub struct MetadataOptions {
    /// Set the pattern's name; an empty name removes it
    #[arg(long, value_name = "TEXT")]
    name: Option<String>,

    /// Set who found or built the pattern
    #[arg(long, value_name = "TEXT")]
    author: Option<String>,

    /// Add a comment; repeat it for more
    #[arg(long, value_name = "TEXT")]
    comment: Vec<String>,

    /// Drop the pattern's existing comments
    #[arg(long)]
    no_comments: bool,
}

impl MetadataOptions {
    /// Returns `pattern` with its name, author and comments edited as the options say.
    pub fn apply(&self, pattern: Pattern) -> Pattern {
        let pattern = if self.no_comments { pattern.without_comments() } else { pattern };
        let pattern = self.name.as_deref().into_iter().fold(pattern, Pattern::with_name);
        let pattern = self.author.as_deref().into_iter().fold(pattern, Pattern::with_author);
        self.comment.iter().map(String::as_str).fold(pattern, Pattern::with_comment)
    }
}

pub fn execute(arguments: &Arguments, context: &Context) -> Result<()> {
    let limits = arguments.work.apply(arguments.limits.limits(context));
    arguments.world.grid()?;
    if let (Some(folder), Some(format)) = (&arguments.out_dir, arguments.to) {
        arguments.warn_of_idle_options(format, context);
        return convert_many(arguments, folder, format, &limits, context);
    }
    let is_many = arguments.inputs.len() > 1
        || arguments.inputs.iter().any(|input| Path::new(input).is_dir());
    if is_many && !arguments.each {
        if let ([_, second], None) = (&arguments.inputs[..], &arguments.output) {
            let second = second.to_string_lossy();
            return Err(usage(format!(
                "to write {second}, put -o before it; several inputs need --out-dir and --to"
            )));
        }
        return Err(usage("several inputs, or a folder, need --out-dir and --to, or else --each"));
    }
    let destination = arguments.output.clone().unwrap_or(Destination::Stdout);
    let format = arguments.to.map_or_else(|| Format::of(&destination), Ok)?;
    destination.check()?;
    arguments.warn_of_idle_options(format, context);
    let files = match arguments.inputs.first() {
        Some(_) if arguments.each => arguments.files(&limits)?,
        Some(input) => vec![Input::new(input)],
        None => {
            let source = convert(arguments, None, destination, format, &limits, context)?;
            print_seed_and_warnings(&source, context);
            return Ok(());
        }
    };
    convert_into_one(arguments, files, destination, format, &limits, context)
}

impl Arguments {
    /// Warns about the options that do nothing when `format` is written.
    fn warn_of_idle_options(&self, format: Format, context: &Context) {
        self.world.warn_of_idle_options(!self.inputs.is_empty(), context);
        self.style.warn_of_idle_options(format.is_drawn(), context);
        context.warn_unless(Need::OutputFolder, self.out_dir.is_some());
        let analyzes = format == Format::Apgcode || format.is_drawn();
        context.warn_unless(Need::Analysis, analyzes);
    }

    /// Loads one input, or the soup if `input` is `None`, to be written as `format`, and edits its
    /// metadata.
    fn load(
        &self,
        input: Option<&Input>,
        format: Format,
        limits: &Limits,
        context: &Context,
    ) -> Result<(Pattern, Source)> {
        let defers_tables = format != Format::Apgcode && !format.is_drawn();
        let context = &Context { defers_tables, ..context.clone() };
        let (pattern, mut source) = self.world.load(input, limits, context)?;
        let (pattern, _) = self.chance.apply(pattern, &self.world, &mut source, context);
        source.check_strict(self.strict)?;
        if format.is_drawn() {
            self.style.record_use(&pattern, false, context);
        }
        Ok((self.metadata.apply(pattern), source))
    }

    fn writer(&self, format: Format, limits: &Limits) -> Writer {
        Writer::new(format).strict(self.strict).style(self.style.style()).limits(limits.clone())
    }

    /// Lists the files to convert, leaving out those in the folder of `--out-dir`.
    fn files(&self, limits: &Limits) -> Result<Vec<Input>> {
        Some(Input::list(&self.inputs, self.out_dir.as_deref(), limits))
            .filter(|files| !files.is_empty())
            .ok_or_else(|| Error::new(ErrorKind::Input, "there are no files to convert"))
    }
}

/// Converts one input, or the soup if `input` is `None`. The returned [`Source`] holds the warnings
/// of both reading and writing, which are not yet printed.
fn convert(
    arguments: &Arguments,
    input: Option<&Input>,
    destination: Destination,
    format: Format,
    limits: &Limits,
    context: &Context,
) -> Result<Source> {
    let mut outputs = OutputFiles::new();
    outputs.add_pattern(&destination, format)?;
    // A picture that takes the place of its input must show every cell.
    let must_hold_all =
        format.is_drawn() && input.map_or(Ok(false), |input| outputs.replaces(input))?;
    let context = &context.writing(outputs);
    let (pattern, mut source) = arguments.load(input, format, limits, context)?;
    if let (Destination::Path(path), Some(_)) = (&destination, &arguments.out_dir) {
        path.parent().filter(|folder| !folder.is_dir()).map_or(Ok(()), create_folder)?;
    }
    let writer = arguments.writer(format, limits).strict(arguments.strict || must_hold_all);
    let saved = writer.save(&pattern, destination);
    source.warnings.extend(saved.map_err(|error| error.in_file(&source.label))?);
    Ok(source)
}

/// Writes every pattern of `files` to `destination`, one after another. If any fails, the file is
/// not written, since it may be taking the place of one of the inputs.
fn convert_into_one(
    arguments: &Arguments,
    files: Vec<Input>,
    destination: Destination,
    format: Format,
    limits: &Limits,
    context: &Context,
) -> Result<()> {
    let mut outputs = OutputFiles::new();
    outputs.add_collection(&destination, format)?;
    let collecting = &context.writing(outputs);
    let open = || {
        let collection = arguments.writer(format, limits).collection(destination.clone());
        collection.map_err(|error| match error.kind() {
            ErrorKind::Usage => usage(format!(
                "{error}; name one as FILE#1, or write a file for each with --out-dir"
            )),
            _ => error,
        })
    };
    let mut collection = arguments.each.then(open).transpose()?;
    // A file's only pattern is saved at once, since any format can take it.
    let load_or_save = |_, input: &Input, limits: &Limits| {
        if arguments.each || input.number().is_some() {
            let (pattern, source) = arguments.load(Some(input), format, limits, collecting)?;
            return Ok((Some(pattern), source));
        }
        Ok((None, convert(arguments, Some(input), destination.clone(), format, limits, context)?))
    };
    let batch = InputList::new(files, arguments.each, &arguments.world, limits);
    batch.for_each(context.console, load_or_save, |(pattern, mut source)| {
        if let Some(pattern) = pattern {
            let opened = collection.take().map_or_else(open, Ok)?;
            let loss = collection.insert(opened).add(&pattern);
            source.warnings.extend(loss.map_err(|error| error.in_file(&source.label))?);
        }
        print_seed_and_warnings(&source, context);
        Ok(())
    })?;
    collection.map_or(Ok(()), Collection::finish)
}

/// Converts all the inputs in parallel into `folder`, the value of `--out-dir`.
fn convert_many(
    arguments: &Arguments,
    folder: &Path,
    format: Format,
    limits: &Limits,
    context: &Context,
) -> Result<()> {
    create_folder(folder)?;
    let files = arguments.files(limits)?;
    let extension = format!("{}{}", format.extension(), if arguments.gzip { ".gz" } else { "" });
    let outputs = torlife::batch::output_paths(&files, folder, &extension);
    let paths: HashSet<&PathBuf> = outputs.iter().flatten().map(|(path, _)| path).collect();
    let work = |file: usize, input: &Input, limits: &Limits| {
        let (path, renamed) =
            outputs[file].as_ref().map_err(|clash| Error::new(clash.kind(), clash))?;
        let own_path = input.number().map(|number| torlife::batch::numbered_path(path, number));
        if let Some(path) = own_path.as_ref().filter(|path| paths.contains(path)) {
            let message = format!("{} is the output of another input", path.display());
            return Err(Error::new(ErrorKind::Input, message).in_file(input.label()));
        }
        let destination = own_path.as_ref().unwrap_or(path).into();
        let mut source = convert(arguments, Some(input), destination, format, limits, context)?;
        source.warnings.extend(renamed.clone());
        Ok(source)
    };
    let batch = InputList::new(files, arguments.each, &arguments.world, limits);
    let count = batch.for_each(context.console, work, |source| {
        print_seed_and_warnings(&source, context);
        Ok(())
    })?;
    context.console.note(format!("converted {count} files into {}", folder.display()));
    Ok(())
}

/// Creates a folder and any missing parents. An error names the folder.
pub fn create_folder(folder: &Path) -> Result<()> {
    fs::create_dir_all(folder).map_err(|error| Error::from(error).in_file(folder.display()))
}

fn print_seed_and_warnings(source: &Source, context: &Context) {
    if let Some(seed) = source.seed {
        context.console.note(format!("seed {seed}"));
    }
    context.console.warn_about(&source.label, &source.warnings);
}
