//! A search's `report.html`: a web page with a card for each kind of object found, and tables of
//! the most notable soups. The page needs no other file and no script.

use std::io::Write;

use maud::{DOCTYPE, Markup, PreEscaped, html};

use super::batch::{Contender, SearchBatch};
use super::haul::{Extent, Find, Haul, Reason, record_holders};
use super::job::{SearchSetup, Soups};
use super::portrait;
use super::replay::Replay;
use crate::analysis::report::field;
use crate::format::Reader;
use crate::model::pattern::Pattern;
use crate::support::error::Result;
use crate::support::limits::Limits;
use crate::support::text::{excerpt, printable};

/// An object whose code does not spell out its cells, such as a puffer, is pictured by running the
/// first soup that left it for this many generations.
const SAMPLE_GENERATION: u64 = 2000;

/// The most kinds of object that the page shows, of the rarest and of the commonest.
const RAREST_SHOWN: usize = 900;
const COMMONEST_SHOWN: usize = 100;

/// The number of soups in each of the page's tables of notable soups.
const RECORDS_SHOWN: usize = 10;

/// The categories of object that the page can be filtered by.
#[derive(Clone, Copy, PartialEq)]
enum Family {
    StillLife,
    Oscillator,
    Spaceship,
    /// Objects that grow, or that are too large for an apgcode.
    Other,
}

impl Family {
    /// Every family, with its CSS class and its label on the page.
    const ALL: [(Self, &str, &str); 4] = [
        (Self::Oscillator, "oscillator", "Oscillators"),
        (Self::Spaceship, "ship", "Spaceships"),
        (Self::Other, "other", "Growth and giants"),
        (Self::StillLife, "still", "Still lifes"),
    ];

    /// The family of `find`, and the number in its apgcode's prefix: the population of a still
    /// life, or the period of an oscillator or spaceship. The number is 1 if the prefix has none.
    fn of(find: &Find) -> (Self, u64) {
        let prefix =
            find.species.apgcode.as_deref().and_then(|code| code.split('_').next()).unwrap_or("");
        let number = prefix.get(2..).and_then(|digits| digits.parse().ok()).unwrap_or(1);
        match prefix.get(..2) {
            Some("xs") => (Self::StillLife, number),
            Some("xp") => (Self::Oscillator, number),
            Some("xq") => (Self::Spaceship, number),
            _ => (Self::Other, number),
        }
    }
}

/// All that the page shows.
pub(super) struct Report<'a> {
    pub haul: &'a Haul,
    /// The sum of the batches that the haul was built from.
    pub total: &'a SearchBatch,
    /// The number of soups that neither settled nor grew steadily.
    pub undecided: u64,
    pub extent: Extent,
    pub replay: Replay<'a>,
    pub setup: &'a SearchSetup,
    pub limits: &'a Limits,
}

impl Report<'_> {
    pub fn write(&self, output: &mut impl Write) -> Result<()> {
        // The rarest come first. Among equally rare finds, still lifes come last, and otherwise a
        // higher period or population comes first.
        let mut finds =
            Vec::from_iter(self.haul.census.iter().map(|find| (find, Family::of(find))));
        finds.sort_by_key(|&(find, (family, number))| {
            (find.species.count, family == Family::StillLife, u64::MAX - number)
        });
        let kinds = finds.len();
        if kinds > RAREST_SHOWN + COMMONEST_SHOWN {
            finds.drain(RAREST_SHOWN..kinds - COMMONEST_SHOWN);
        }
        let (is_partial, has_tables) =
            (self.extent != Extent::Whole, self.extent != Extent::PartialReport);
        let objects: u64 = self.haul.census.iter().map(|find| find.species.count).sum();
        let title = format!(
            "{}{} kinds of object in {} soups",
            if is_partial { "A partial report: " } else { "" },
            with_commas(kinds as u64),
            with_commas(self.total.seeds.end)
        );
        let page = html! {
            (DOCTYPE)
            html lang="en" {
                head {
                    meta charset="utf-8";
                    meta name="viewport" content="width=device-width, initial-scale=1";
                    title { (title) }
                    style { (PreEscaped(include_str!("report.css"))) }
                }
                body {
                    h1 { (title) }
                    p {
                        @if is_partial { "The search was stopped before its last soup. " }
                        "Rule " (self.setup.job.rule) ", " (self.origin_of_soups()) ". They left "
                        (with_commas(objects)) " objects, and the rarest come first. "
                        @if finds.len() < kinds {
                            "This page shows only the " (RAREST_SHOWN) " rarest kinds and the " (COMMONEST_SHOWN) " commonest"
                            @if has_tables { ": census.csv lists them all" } ". "
                        }
                        @if self.undecided > 0 {
                            (with_commas(self.undecided)) " soups were undecided, and add nothing to the counts"
                            @if has_tables { ": notable.csv lists them" } "."
                        }
                    }
                    nav {
                        label { input type="radio" name="family" checked; "All" }
                        @for (family, class, name) in Family::ALL {
                            @let count = finds.iter().filter(|(_, (own, _))| *own == family).count();
                            @if count > 0 {
                                label class=(class) { input type="radio" name="family" id=(class); (name) " (" (count) ")" }
                            }
                        }
                    }
                    section {}
                    (self.record_table(Reason::Lifespan, "The longest-lived soups")?)
                    (self.record_table(Reason::Population, "The soups that left the most")?)
                }
            }
        };
        // The cards are written into their empty section one by one, so that only one is in memory.
        let page = page.into_string();
        let (start, end) = page.split_at(page.find("</section>").unwrap_or_default());
        output.write_all(start.as_bytes())?;
        let catagolue_rule = self.setup.rule.name_on_catagolue();
        for (find, kind) in finds {
            let card = self.card(find, kind, catagolue_rule.as_deref())?;
            output.write_all(card.into_string().as_bytes())?;
        }
        // A finished search is known by a page that ends with its last tag.
        Ok(writeln!(output, "{end}{}", if is_partial { "<!-- partial -->" } else { "" })?)
    }

    /// Says which soups were run.
    fn origin_of_soups(&self) -> String {
        let job = &self.setup.job;
        match (self.setup.soups, &job.inputs) {
            (Soups::Random((width, height), density), _) => {
                format!("random soups of {width}x{height} cells at density {density}")
            }
            (_, Some(inputs)) if inputs.digest.is_none() => "soups from a pipe".into(),
            (_, Some(inputs)) => {
                format!("soups from {}", printable(&excerpt(&inputs.names.join(", "))))
            }
            _ => format!("symmetry {}, root {}", job.symmetry, job.root),
        }
    }

    /// The card for one kind of object: its picture, name, frequency and code, and a command that
    /// finds it again. `(family, number)` is what [`Family::of`] returns for it. The code is linked
    /// to Catagolue if that has a name for the rule.
    fn card(
        &self,
        Find { species, soups, speed, .. }: &Find,
        (family, number): (Family, u64),
        catagolue_rule: Option<&str>,
    ) -> Result<Markup> {
        let code = field(species.apgcode.as_ref());
        let samples = self.total.census.get(&code).map(|tally| &tally.1[..]).unwrap_or_default();
        let sample = samples.first().copied().unwrap_or(0);
        let (what, period) = match family {
            Family::StillLife => (format!("Still life of {number} cells"), 1),
            Family::Oscillator => (format!("Oscillator of period {number}"), number),
            Family::Spaceship => (format!("Spaceship of period {number}"), number),
            Family::Other if code.starts_with("yl") => {
                ("Linear growth, shown in its soup".into(), 1)
            }
            Family::Other => ("Too large for a code, shown in its soup".into(), 1),
        };
        let class = Family::ALL.iter().find(|entry| entry.0 == family).map(|entry| entry.1);
        let page = catagolue_rule
            .filter(|_| !code.is_empty())
            .map(|rule| format!("https://catagolue.hatsya.com/object/{code}/{rule}"));
        Ok(html! {
            article class=[class] {
                (portrait::draw(&self.subject(&code, family, sample)?, period, self.limits)?)
                h3 { (species.name.unwrap_or(&what)) }
                @if species.name.is_some() { small { (what) } }
                @if let Some(speed) = speed { small { "Speed " (speed) } }
                span {
                    b { (with_commas(species.count)) } " found"
                    @if let Some(soups) = *soups { " in " (with_commas(soups)) @if soups == 1 { " soup" } @else { " soups" } }
                    ": " (frequency(species.count, soups.unwrap_or(species.count), self.total.seeds.end))
                }
                code { @if let Some(page) = page { a href=(page) { (code) } } @else { (code) } }
                code { (self.replay.analyze(sample, self.limits)?) }
            }
        })
    }

    /// The pattern to draw for the object with this `code`, which the soup numbered `sample` left.
    fn subject(&self, code: &str, family: Family, sample: u64) -> Result<Pattern> {
        let Self { total, setup, limits, .. } = *self;
        if family != Family::Other {
            let reader = Reader::new().for_rule(Some(&setup.rule));
            return Ok(reader.read(code.as_bytes())?.0.with_rule(setup.rule.clone()));
        }
        let later = total.soup(sample, setup, limits)?.advanced(SAMPLE_GENERATION, limits)?;
        let action = later.action_bounds(limits)?;
        action.into_iter().try_fold(later, |later, action| later.cropped(action, limits))
    }

    /// A table of the top soups that are notable for `reason`, under the heading `title`.
    fn record_table(&self, reason: Reason, title: &str) -> Result<Markup> {
        let soups = record_holders(self.total, reason).into_iter().take(RECORDS_SHOWN);
        Ok(html! {
            h2 { (title) }
            table {
                tr { th { "Lifespan" } th { "Cells left" } th { "To see it" } }
                @for Contender(number, (lifespan, _), population) in soups {
                    tr {
                        td { (with_commas(lifespan)) }
                        td { (population) }
                        td { code { (self.replay.watch(number, self.limits)?) } }
                    }
                }
            }
        })
    }
}

/// Says how often an object occurs, as in "6.75 a soup" or "1 in 2,000 soups". There were `count` of
/// it, in `soups_with_it` of all the `soups`.
fn frequency(count: u64, soups_with_it: u64, soups: u64) -> String {
    match count as f64 / soups as f64 {
        each @ 0.1.. => format!("{each:.2} a soup"),
        _ => format!(
            "1 in {} soups",
            with_commas((soups as f64 / soups_with_it as f64).round() as u64)
        ),
    }
}

/// Formats `number` with commas between the thousands.
fn with_commas(number: u64) -> String {
    if number < 1000 {
        number.to_string()
    } else {
        format!("{},{:03}", with_commas(number / 1000), number % 1000)
    }
}
