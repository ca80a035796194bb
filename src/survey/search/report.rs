//! A search's `report.html`: a web page with a card for each kind of object found, and tables of
//! the most notable soups. The page needs no other file and no script.

use std::io::Write;

use maud::{DOCTYPE, Markup, PreEscaped, html};

use super::batch::Batch;
use super::haul::{Find, Haul, Reason};
use super::job::{Setup, Soups};
use super::portrait;
use crate::error::Result;
use crate::format::Reader;
use crate::limits::Limits;
use crate::model::pattern::Pattern;
use crate::report::field;
use crate::text::{excerpt, printable};

/// An object whose code does not spell out its cells, such as a puffer, is pictured by running the
/// first soup that left it for this many generations.
const SAMPLE_GENERATION: u64 = 2000;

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
    pub total: &'a Batch,
    /// The number of soups that neither settled nor grew steadily.
    pub undecided: u64,
    /// Whether the search was stopped before its last soup.
    pub is_partial: bool,
    pub setup: &'a Setup,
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
        let catagolue_rule = self.setup.rule.name_on_catagolue();
        let card = |&(find, kind)| self.card(find, kind, catagolue_rule.as_deref());
        let cards = finds.iter().map(card).collect::<Result<Vec<_>>>()?;
        let objects: u64 = self.haul.census.iter().map(|find| find.species.count).sum();
        let title = format!(
            "{}{} kinds of object in {} soups",
            if self.is_partial { "A partial report: " } else { "" },
            with_commas(finds.len() as u64),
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
                        @if self.is_partial { "The search was stopped before its last soup. " }
                        "Rule " (self.setup.job.rule) ", " (self.origin_of_soups()) ". They left "
                        (with_commas(objects)) " objects, and the rarest come first. "
                        @if self.undecided > 0 { (with_commas(self.undecided)) " soups were undecided: notable.csv lists them." }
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
                    section { @for card in cards { (card) } }
                    (self.record_table(Reason::Lifespan, "The longest-lived soups"))
                    (self.record_table(Reason::Population, "The soups that left the most"))
                }
            }
        };
        // A finished search is known by a page that ends with its last tag.
        let end = if self.is_partial { "<!-- partial -->" } else { "" };
        Ok(writeln!(output, "{}{end}", page.into_string())?)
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
        Find { species, samples, soups }: &Find,
        (family, number): (Family, u64),
        catagolue_rule: Option<&str>,
    ) -> Result<Markup> {
        let code = field(species.apgcode.as_ref());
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
                (portrait::draw(&self.subject(&code, family)?, period, self.limits)?)
                h3 { (species.name.unwrap_or(&what)) }
                @if species.name.is_some() { small { (what) } }
                span {
                    b { (with_commas(species.count)) } " found"
                    @if let Some(soups) = *soups { " in " (with_commas(soups)) @if soups == 1 { " soup" } @else { " soups" } }
                    ": " (frequency(species.count, soups.unwrap_or(species.count), self.total.seeds.end))
                }
                code { @if let Some(page) = page { a href=(page) { (code) } } @else { (code) } }
                code { (self.command("analyze", samples.first().map_or("", String::as_str))) " --objects" }
            }
        })
    }

    /// The pattern to draw for the object with this `code`.
    fn subject(&self, code: &str, family: Family) -> Result<Pattern> {
        let Self { total, setup, limits, .. } = *self;
        if family != Family::Other {
            let reader = Reader::new().for_rule(Some(&setup.rule));
            return Ok(reader.read(code.as_bytes())?.0.with_rule(setup.rule.clone()));
        }
        let sample = total.census.get(code).and_then(|tally| tally.1.first().copied());
        let later =
            total.soup(sample.unwrap_or(0), setup, limits)?.advanced(SAMPLE_GENERATION, limits)?;
        let action = later.action_bounds(limits)?;
        action.into_iter().try_fold(later, |later, action| later.cropped(action, limits))
    }

    /// A table of the top soups that are notable for `reason`, under the heading `title`.
    fn record_table(&self, reason: Reason, title: &str) -> Markup {
        let soups = self.haul.notable.iter().filter(|soup| soup.reason == reason);
        html! {
            h2 { (title) }
            table {
                tr { th { "Lifespan" } th { "Cells left" } th { "To see it" } }
                @for soup in soups.take(RECORDS_SHOWN) {
                    tr {
                        td { (field(soup.lifespan.map(with_commas))) }
                        td { (field(soup.population)) }
                        td { code { (self.command("watch", &soup.id)) } }
                    }
                }
            }
        }
    }

    /// The command line that runs the subcommand `verb` on the soup with this `id`.
    fn command(&self, verb: &str, id: &str) -> String {
        // Single quotes keep an interactive shell from expanding the `!` of RLE.
        let quoted = |word: &str| match shell_words::quote(word) {
            plain if plain.contains('!') && !plain.starts_with('\'') => format!("'{plain}'"),
            word => printable(&word),
        };
        let soup = match self.setup.soups {
            Soups::Hashed(symmetry) if symmetry == Default::default() => format!("--hashsoup {id}"),
            Soups::Hashed(symmetry) => format!("--hashsoup {id} --symmetry {symmetry}"),
            Soups::Random((width, height), density) => {
                format!("--soup {density} --size {width}x{height} --seed {id}")
            }
            Soups::Given => quoted(id),
        };
        let rule = Some(&self.setup.rule).filter(|rule| !rule.is_life());
        let rule = rule.map(|rule| format!(" --rule {}", quoted(&rule.to_string())));
        format!("torlife {verb} {soup}{}", field(rule))
    }
}

/// Says how often an object occurs, as in "6.75 a soup" or "1 in 2,000 soups". There were `count` of
/// it, in `lucky` of all the `soups`.
fn frequency(count: u64, lucky: u64, soups: u64) -> String {
    match count as f64 / soups as f64 {
        each @ 0.1.. => format!("{each:.2} a soup"),
        _ => format!("1 in {} soups", with_commas((soups as f64 / lucky as f64).round() as u64)),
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
