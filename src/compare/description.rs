//! A summary of a pattern file that needs no simulation, as `torlife info` prints it.

use std::fmt;

use serde::{Serialize, Serializer};

use crate::analysis::report::{Report, field, listed, write_figures};
use crate::compare;
use crate::format::Format;
use crate::model::pattern::Pattern;
use crate::support::error::Result;
use crate::support::limits::Limits;
use crate::support::record::{Record, Value};
use crate::support::text::printable;

/// A pattern's format, metadata, size and [digest](Pattern::digest), without its cells.
///
/// ```
/// use torlife::{Description, Input, Limits, Reader, Report};
///
/// let (format, pattern, _warnings) = Input::new("bo$2bo$3o!").identify(&Reader::new())?;
/// let description = Description::new(format, &pattern, &Limits::default())?;
/// assert!(description.to_json("glider").contains(r#""population":5"#));
/// # Ok::<(), torlife::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Description {
    format: &'static str,
    name: Option<String>,
    author: Option<String>,
    rule: String,
    generation: u64,
    population: u128,
    x: Option<i64>,
    y: Option<i64>,
    width: u128,
    height: u128,
    digest: String,
    comments: Vec<String>,
}

impl Description {
    /// Describes `pattern`, which was read from a file in `format`.
    pub fn new(format: Format, pattern: &Pattern, limits: &Limits) -> Result<Self> {
        let bounds = pattern.bounds();
        let lines = pattern.comments().count() as u128;
        limits.check_memory(
            "the comments",
            pattern.bytes() + lines * 2 * size_of::<String>() as u128,
        )?;
        Ok(Self {
            format: format.name(),
            name: pattern.name.clone(),
            author: pattern.author.clone(),
            rule: pattern.rule_line.to_string(),
            generation: pattern.generation,
            population: pattern.population(),
            x: bounds.map(|bounds| bounds.x()),
            y: bounds.map(|bounds| bounds.y()),
            width: bounds.map_or(0, |bounds| bounds.width()),
            height: bounds.map_or(0, |bounds| bounds.height()),
            digest: pattern.digest(limits)?,
            comments: pattern.comments().map(str::to_owned).collect(),
        })
    }

    /// Replaces the digest by one that is the same for every phase of `pattern`, if that is a still
    /// life, an oscillator or a spaceship with a period of up to 65,536. It is the least of the
    /// phases' digests. Unlike the rest of a description, this runs the pattern.
    pub fn ignoring_phase(mut self, pattern: &Pattern, limits: &Limits) -> Result<Self> {
        for phase in compare::phases(pattern, limits)?.skip(1) {
            self.digest = self.digest.min(phase?.digest(limits)?);
        }
        Ok(self)
    }

    /// The memory that the description's texts take, with an allowance for allocating each.
    #[doc(hidden)]
    pub fn text_bytes(&self) -> usize {
        let texts = self.name.iter().chain(&self.author).chain([&self.rule, &self.digest]);
        texts.chain(&self.comments).map(|text| text.capacity() + 64).sum()
    }

    /// The pattern's [digest](Pattern::digest).
    pub fn digest(&self) -> &str {
        &self.digest
    }

    fn record(&self) -> Record<'_> {
        Record::default()
            .with("format", self.format)
            .with("name", self.name.as_deref())
            .with("author", self.author.as_deref())
            .with("rule", &*self.rule)
            .with("generation", self.generation)
            .with("population", self.population)
            .with("x", self.x)
            .with("y", self.y)
            .with("width", self.width)
            .with("height", self.height)
            .with("digest", &*self.digest)
            .with("comments", Value::list(Some(self.comments.iter().map(String::as_str))))
    }
}

/// The CSV row leaves out the pattern's comments. The JSON includes them.
impl Report for Description {
    const COLUMNS: &[&str] = &[
        "format",
        "name",
        "author",
        "rule",
        "generation",
        "population",
        "x",
        "y",
        "width",
        "height",
        "digest",
    ];

    fn fields(&self) -> Vec<String> {
        self.record().fields(Self::COLUMNS)
    }

    fn to_json(&self, input: &str) -> String {
        self.record().to_json(input)
    }
}

impl Serialize for Description {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.record().serialize(serializer)
    }
}

/// Prints the name of the file's format, and then an indented line for each known fact.
impl fmt::Display for Description {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let bounds = |(x, y)| format!("{}x{} at {x},{y}", self.width, self.height);
        let facts = [
            ("name", field(self.name.as_deref().map(printable))),
            ("author", field(self.author.as_deref().map(printable))),
            ("rule", printable(&self.rule)),
            ("generation", field(Some(self.generation).filter(|&generation| generation > 0))),
            ("population", self.population.to_string()),
            ("bounds", field(self.x.zip(self.y).map(bounds))),
            ("digest", self.digest.clone()),
        ];
        let comments =
            self.comments.iter().filter(|line| !line.is_empty()).map(|line| printable(line));
        f.write_str(self.format)?;
        write_figures(f, facts.into_iter().chain(listed("comments", comments)))
    }
}
