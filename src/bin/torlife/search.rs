//! `torlife search`: runs soups on the plane, and counts the objects that they leave. The soups are
//! Catagolue's, random ones of any size, or the patterns in some inputs.

use std::ffi::OsString;

use torlife::survey::{Search, SearchProgress};
use torlife::{Density, Input, Limits, Result, SoupSymmetry};

use crate::idle::Need;
use crate::options::LimitOptions;
use crate::rule_dirs::RuleDirs;
use crate::survey::FolderOptions;
use crate::{Context, random_seed, usage, values};

#[derive(clap::Args)]
#[command(
    after_help = "The folder remembers its search. With --out alone the search is resumed, and with \
                  a larger --soups it is extended.",
    group = clap::ArgGroup::new("random").args(["size", "density"]).multiple(true).conflicts_with_all(["root", "symmetry"])
)]
pub struct Arguments {
    /// The prefix of the soups' IDs, to which 0, 1, 2, ... is appended. An ID determines its soup
    /// [default: that of the same search in --out, unless --force is given; else drawn at random]
    #[arg(long, value_name = "TEXT")]
    root: Option<String>,

    /// How many soups to run, such as 1e6
    #[arg(long, value_name = "N", value_parser = values::positive)]
    soups: Option<u64>,

    #[command(flatten)]
    folder: FolderOptions,

    /// The soups' symmetry, by Catagolue's name [default: C1]
    #[arg(long, value_parser = values::symmetry())]
    symmetry: Option<SoupSymmetry>,

    /// Run random soups of this size instead of Catagolue's. They are those of --soup, with the
    /// seeds 0, 1, 2, ... [default with --density: 16]
    #[arg(long, value_name = "W[xH]", value_parser = values::size)]
    size: Option<(u64, u64)>,

    /// Run random soups of this density instead of Catagolue's [default with --size: 0.5]
    #[arg(long)]
    density: Option<Density>,

    /// Run your own patterns instead of soups: all that are in these files and folders, or in
    /// standard input (-). A file may hold any number
    #[arg(long, value_name = "INPUT", num_args = 1.., conflicts_with_all = ["root", "soups", "symmetry", "random"])]
    inputs: Vec<OsString>,

    /// The rule: any without B0, such as B36/S23, B2-a/S12, 345/2/4 or Bosco [default: that of the
    /// first of --inputs, else B3/S23]
    #[arg(long, value_parser = values::rule_name)]
    rule: Option<String>,

    #[command(flatten)]
    rule_dirs: RuleDirs,

    /// The most generations to run each soup for; one that has not settled is listed as undecided
    /// [default: 1e6]
    #[arg(short, long, value_name = "N", value_parser = values::generations)]
    generations: Option<u64>,

    #[command(flatten)]
    limits: LimitOptions,

    /// List a soup as undecided after this much work. One unit is what it takes to advance 64x64
    /// cells by one generation [default: 4e7, which is a few seconds]
    #[arg(long, value_name = "N", value_parser = values::count, help_heading = "Speed and limits")]
    max_work: Option<u64>,
}

impl Arguments {
    /// Whether the soups are random ones, and not Catagolue's.
    fn is_random(&self) -> bool {
        self.size.is_some() || self.density.is_some()
    }

    /// The search in the folder, if there is one and the options describe none of their own.
    fn stored_search<'a>(&self, limits: &Limits, context: &Context) -> Result<Option<Search<'a>>> {
        let is_described = self.folder.force
            || self.is_random()
            || !self.inputs.is_empty()
            || self.root.is_some()
            || self.symmetry.is_some()
            || self.rule.is_some()
            || self.generations.or(self.max_work).is_some();
        if is_described {
            return Ok(None);
        }
        let search = Search::stored_in(&self.folder.out, self.soups, limits)?;
        let root = search.as_ref().and_then(|search| search.root_in(&self.folder.out));
        if let Some(root) = root.filter(|root| !root.is_empty()) {
            note_root(&root, "taken from the folder", context);
        }
        context.warn_unless(Need::NewSearch, search.is_none());
        Ok(search)
    }

    /// The search that the options describe.
    fn new_search<'a>(&self, limits: Limits, context: &Context) -> Result<Search<'a>> {
        let limits = self.max_work.into_iter().fold(limits, Limits::with_max_work);
        self.folder.check_spares_rule(self.rule.as_deref(), &limits)?;
        let rule = (self.rule.is_some() || self.inputs.is_empty())
            .then(|| self.rule_dirs.find(self.rule.as_deref(), &limits, context))
            .transpose()?;
        let with_options = |search: Search<'a>| {
            let search = rule.iter().cloned().fold(search, Search::rule);
            let search = self.generations.into_iter().fold(search, Search::cap);
            search.limits(limits.clone()).force(self.folder.force)
        };
        if !self.inputs.is_empty() {
            return Ok(with_options(Search::of_inputs(
                &self.inputs,
                &self.rule_dirs.reader(&limits),
            )));
        }
        let soups = self.soups.ok_or_else(|| {
            usage("give --soups or --inputs, or else only the --out of a search to resume")
        })?;
        if self.is_random() {
            let (width, height) = self.size.unwrap_or((16, 16));
            let density = self.density.map_or_else(|| "0.5".parse(), Ok)?;
            return Ok(with_options(Search::of_random(width, height, density, soups)));
        }
        let with_root = |root: &str| {
            with_options(Search::new(root, soups).symmetry(self.symmetry.unwrap_or_default()))
        };
        if let Some(root) = &self.root {
            return Ok(with_root(root));
        }
        if self.folder.shard.is_some() {
            return Err(usage("shards need one --root for them all"));
        }
        let stored = with_root("").root_in(&self.folder.out).filter(|_| !self.folder.force);
        let origin = if stored.is_some() { "taken from the folder" } else { "drawn at random" };
        let root = stored.unwrap_or_else(|| format!("k_{:x}_", random_seed()));
        note_root(&root, origin, context);
        Ok(with_root(&root))
    }
}

fn note_root(root: &str, origin: &str, context: &Context) {
    context.console.note(format!("root {root}, {origin}; add --root {root} to repeat this search"));
}

pub fn execute(arguments: &Arguments, context: &Context) -> Result<()> {
    let Arguments { folder, inputs, .. } = arguments;
    let limits = arguments.limits.limits(context);
    let stored = arguments.stored_search(&limits, context)?;
    let search = stored.map_or_else(|| arguments.new_search(limits, context), Ok)?;
    context.warn_of_unused_options();
    let mut bar = None;
    let show_progress = move |SearchProgress { done, total, rarest, warnings, .. }| {
        let bar = bar.get_or_insert_with(|| match total {
            u64::MAX => context.console.counter("soups"),
            _ => context.console.bar_with_rate(done, total, "soups"),
        });
        bar.set_position(done);
        if let Some(name) =
            rarest.and_then(|rarest| rarest.name.map(str::to_owned).or(rarest.apgcode))
        {
            bar.set_message(format!("rarest: {name}"));
        }
        for (label, warning) in warnings {
            context.console.warn_about(&label, &[warning]);
        }
    };
    let report = folder.out.join("report.html");
    let report_time = || report.metadata().and_then(|file| file.modified()).ok();
    let earlier_report_time = report_time();
    let outcome =
        search.on_progress(show_progress).run_in(&folder.out, folder.shard.unwrap_or_default());
    if outcome.is_err() && report.exists() && report_time() != earlier_report_time {
        context.console.note(format!("{} has the report so far", report.display()));
    }
    // With `--force` the same command could draw a new root, and delete what has been done.
    let command = match folder.force && arguments.root.is_none() {
        _ if inputs.iter().any(|input| Input::new(input).may_block()) => None,
        true => Some("the command without --force"),
        false => Some("the same command"),
    };
    folder.report(outcome, command, context)
}
