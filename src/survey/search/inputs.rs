//! The soups of a search that come from files or a pipe, and are not generated.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use super::job::{SearchJob, StoredInputs};
use crate::format::{self, Input, Reader};
use crate::model::pattern::Pattern;
use crate::model::rule::Rule;
use crate::run::batch;
use crate::support::error::{Error, Remedy, Result};
use crate::support::limits::Limits;
use crate::support::text::printable;
use crate::support::warning::Warning;

/// Each pattern of some inputs, in order.
type Patterns = Box<dyn Iterator<Item = Input> + Send>;

/// A search's inputs, as its caller named them.
pub(super) struct Request {
    pub sources: Vec<OsString>,
    pub reader: Reader,
}

/// A search's inputs, ready to be read.
pub(super) struct Inputs {
    files: Vec<Input>,
    reader: Reader,
    rule: Rule,
    /// Whether the caller gave the rule. If not, it is the first pattern's, and no other pattern may
    /// state a different one.
    is_rule_given: bool,
    /// Whether any input can be read only once.
    pub is_pipe: bool,
    /// The patterns of a pipe, which has been opened already to find its rule.
    opened: Mutex<Option<Patterns>>,
}

impl Inputs {
    /// Lists the inputs, leaving out those in the folder `except`, and fills in what they determine
    /// of `job`. Files are read through once, so that a bad one is found before any soup is run.
    pub fn open(
        Request { sources, reader }: &Request,
        given_rule: Option<&Rule>,
        except: Option<&Path>,
        job: &mut SearchJob,
        limits: &Limits,
    ) -> Result<Self> {
        let (files, reader) =
            (Input::list(sources, except, limits), reader.clone().limits(limits.clone()));
        let mut patterns = each(&files, &reader).peekable();
        let first = patterns.peek().ok_or_else(|| Error::input("there are no files to read"))?;
        let own_rule = || {
            let pattern = without_idle_marks(first.read(&reader)?.0, limits);
            pattern.and_then(|pattern| pattern.rule()).map_err(|error| error.in_file(first.label()))
        };
        let rule = given_rule.cloned().map_or_else(own_rule, Ok)?;
        job.set_rule(&rule);
        let inputs = Self {
            is_pipe: files.iter().any(Input::may_block),
            reader: reader.for_rule(Some(&rule)),
            is_rule_given: given_rule.is_some(),
            opened: Mutex::new(Some(Box::new(patterns))),
            files,
            rule,
        };
        let names = sources.iter().map(|source| source.to_string_lossy().into_owned()).collect();
        let (soups, digest) = match inputs.is_pipe {
            true => (u64::MAX, None),
            false => {
                inputs.count_and_digest(limits).map(|(soups, digest)| (soups, Some(digest)))?
            }
        };
        (job.soups, job.inputs) = (soups, Some(StoredInputs { names, digest }));
        Ok(inputs)
    }

    /// The number of patterns, and a hash of their names and cells that changes if any of them does.
    fn count_and_digest(&self, limits: &Limits) -> Result<(u64, String)> {
        let (mut count, mut hash) = (0, Sha256::new());
        let read = |input: &Input, limits: &Limits| {
            GivenSoup::new(input, &self.read(input, limits)?.0, false, limits)
        };
        batch::stream(self.patterns(), limits, read, |_, soup| {
            let GivenSoup { name, rle } = soup?;
            hash.update(format!("{name}\0{rle}\0"));
            count += 1;
            Ok(())
        })?;
        Ok((count, hash.finalize()[..16].iter().map(|byte| format!("{byte:02x}")).collect()))
    }

    /// The files that the patterns are in, each as its [`identity`](crate::support::file::identity).
    pub fn files(&self) -> Vec<PathBuf> {
        self.files.iter().filter_map(Input::file).collect()
    }

    /// Each pattern, from the first on.
    pub fn patterns(&self) -> Patterns {
        let opened = self.opened.lock().unwrap_or_else(PoisonError::into_inner).take();
        opened.unwrap_or_else(|| each(&self.files, &self.reader))
    }

    /// Reads one of the patterns, and checks that it belongs in the search.
    pub fn read(&self, input: &Input, limits: &Limits) -> Result<(Pattern, Vec<Warning>)> {
        let (pattern, warnings) = input.read(&self.reader.clone().limits(limits.clone()))?;
        let check = |pattern: Pattern| {
            pattern.check_has_no_chance()?;
            if !pattern.rule_line.is_plane() {
                return Err(Error::input(
                    "this pattern has a grid, and a search runs on the plane",
                ));
            }
            let pattern = match self.rule.states() {
                2 => without_idle_marks(pattern, limits)?,
                _ => pattern,
            };
            if !self.is_rule_given && !pattern.is_rule_assumed && pattern.rule()? != self.rule {
                let message = format!("its rule is not the first pattern's, {}", self.rule);
                return Err(Error::input(message).with_remedy(Remedy::StateRule));
            }
            let pattern = pattern.with_rule(self.rule.clone());
            pattern.check_states().map(|()| (pattern, warnings))
        };
        check(pattern).map_err(|error| error.in_file(input.label()))
    }
}

/// `pattern` under its base rule if it has History or Super, whose marks change no census, so that it
/// can share a search with plain patterns. One with boundary cells is left as it is.
fn without_idle_marks(pattern: Pattern, limits: &Limits) -> Result<Pattern> {
    if !pattern.has_rule_with_marks() {
        return Ok(pattern);
    }
    let unmarked = pattern.clone().without_marks(limits)?;
    Ok(if unmarked.rule()?.states() == 2 { unmarked } else { pattern })
}

fn each(files: &[Input], reader: &Reader) -> Patterns {
    let (files, reader) = (files.to_vec(), reader.clone());
    Box::new(files.into_iter().flat_map(move |file| file.each(&reader)))
}

/// The cells of `rle` on one line with no header, in a form that is still recognised as RLE.
fn bare_body(rle: &str) -> String {
    match String::from_iter(rle.lines().filter(|line| !line.contains('='))) {
        body if body == "!" => "b!".into(),
        // One row of states, such as `AB!`, would be taken for a word.
        body if !body.contains(['$', 'o']) => body.replace('!', "$!"),
        body => body,
    }
}

/// A soup that cannot be made again from its number. A batch stores those that its results name, so
/// that shards can be merged without the inputs.
#[derive(Debug, Serialize, Deserialize)]
pub(super) struct GivenSoup {
    /// What the results call the soup. It is an input that gives the soup again.
    pub name: String,
    /// The soup's cells and their position. It states Life, whatever the search's rule is.
    rle: String,
}

impl GivenSoup {
    /// Records `pattern`, which was read from `input`. It is named by its RLE if it `is_from_pipe`
    /// or from literal text, or if its file's name cannot be printed.
    pub fn new(
        input: &Input,
        pattern: &Pattern,
        is_from_pipe: bool,
        limits: &Limits,
    ) -> Result<Self> {
        let cells = Pattern { cells: pattern.cells.clone(), ..Pattern::default() };
        let rle = format::rle_text(&cells, limits)?;
        let is_usable = |name: &&str| !name.starts_with("<text>#") && printable(name) == *name;
        let name = input.source().to_str().filter(|_| !is_from_pipe).filter(is_usable);
        let name = name.map_or_else(|| bare_body(&rle), str::to_owned);
        Ok(Self { name, rle })
    }

    /// About how much memory the soup takes in a map, whose nodes may be half empty.
    pub fn bytes(&self) -> usize {
        3 * size_of::<Self>() + self.name.len() + self.rle.len()
    }

    /// The soup's cells, under no particular rule.
    pub fn pattern(&self, limits: &Limits) -> Result<Pattern> {
        Ok(Reader::new().limits(limits.clone()).states(256).read(self.rle.as_bytes())?.0)
    }
}
