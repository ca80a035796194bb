//! A search's arguments: [`Job`] as they are stored in files, and [`Setup`] parsed for use.

use serde::{Deserialize, Serialize};

use crate::analysis::{Analyzer, Ending, RanOut, SoupAnalyzer};
use crate::error::{Error, Limit, Remedy, Result};
use crate::limits::Limits;
use crate::model::pattern::Pattern;
use crate::model::rule::Rule;
use crate::model::soup::SoupSymmetry;
use crate::text::excerpt;

/// The most soups that are tried before a search. The rule is refused if a majority are undecided.
const TRIAL_SOUPS: u64 = 21;
/// Each trial soup gets the limit on work divided by this. With the default limit, that is about a
/// tenth of a second, or 500 times what a typical Life soup takes.
const TRIAL_WORK_DIVISOR: u64 = 32;

/// Every argument that affects the results, as it is stored in shards and in the manifest.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(in crate::survey) struct Job {
    pub rule: String,
    /// The text of the rule's file, if the rule is a table.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub table: Option<String>,
    pub symmetry: String,
    /// The start of every soup's id, which the soup's number follows.
    pub root: String,
    /// The number of soups.
    pub soups: u64,
    /// The cap: the most generations to run each soup.
    pub generations: u64,
    /// The limit on work for each soup.
    pub max_work: u64,
}

impl Job {
    /// The number of soups in a batch. It is small enough that a small job is still shared among
    /// threads, and that little is lost if the process is killed. Stored shards depend on this
    /// number, so it must not change.
    pub fn batch_length(&self) -> u64 {
        (self.soups / 256).clamp(16, 1 << 14)
    }
}

/// A validated [`Job`], with its rule and symmetry parsed.
pub(super) struct Setup {
    pub job: Job,
    pub rule: Rule,
    pub symmetry: SoupSymmetry,
}

impl Setup {
    pub fn new(job: &Job) -> Result<Self> {
        let setup = Self {
            job: job.clone(),
            rule: job.table.as_ref().unwrap_or(&job.rule).parse()?,
            symmetry: job.symmetry.parse()?,
        };
        // Ids are listed in a CSV field with spaces between them, and are pasted into shell
        // commands, so they must need no quoting.
        let is_plain = |symbol: char| symbol.is_ascii_alphanumeric() || "_-.".contains(symbol);
        if !job.root.chars().all(is_plain) || job.root.starts_with('-') || job.root.len() > 100 {
            let expected =
                "up to 100 letters, digits, '_', '.' and '-', and does not start with '-'";
            return Err(Error::usage(format!(
                "a root is {expected}; '{}' is not",
                excerpt(&job.root)
            )));
        }
        if job.soups == 0 {
            return Err(Error::usage("a search needs at least one soup"));
        }
        if setup.rule.has_b0() {
            return Err(Error::usage(format!(
                "the rule {} has B0, so it leaves no objects on the plane",
                job.rule
            )));
        }
        setup.symmetry.check(&setup.rule).map(|()| setup)
    }

    /// The id of the soup with this number, which is hashed to make its cells.
    pub fn id(&self, number: u64) -> String {
        format!("{}{number}", self.job.root)
    }

    /// The soup with this number, under the job's rule.
    pub fn soup(&self, number: u64) -> Pattern {
        Pattern::hashsoup(&self.id(number), self.symmetry).with_rule(self.rule.clone())
    }

    /// An analyzer with the job's cap and limit on work, and otherwise with `limits`.
    pub fn analyzer(&self, limits: &Limits) -> Analyzer {
        Analyzer::new()
            .cap(self.job.generations)
            .limits(limits.clone().with_max_work(self.job.max_work))
    }

    /// Wraps `analyzer` for running many soups under the job's rule.
    pub fn soup_analyzer(&self, analyzer: Analyzer) -> Result<SoupAnalyzer> {
        SoupAnalyzer::new(analyzer, Pattern::default().with_rule(self.rule.clone()))
    }

    /// Runs the first few soups briefly, and fails if most are undecided. This refuses an explosive
    /// rule before hours are spent on it.
    pub fn check_rule_on_trial_soups(&self, limits: &Limits) -> Result<()> {
        let brief = limits.clone().with_max_work(self.job.max_work / TRIAL_WORK_DIVISOR);
        let brief = Analyzer::new().cap(self.job.generations).limits(brief);
        let mut analyzer = self.soup_analyzer(brief.clone())?;
        let (mut decided, mut undecided) = (0, 0);
        while decided.max(undecided) <= TRIAL_SOUPS / 2 {
            let soup = self.symmetry.soup(&self.id(decided + undecided));
            match analyzer.analyze(&soup, |_, _| ())? {
                Ending::Undecided => undecided += 1,
                _ => decided += 1,
            }
        }
        if decided > undecided {
            return Ok(());
        }
        let Job { rule, generations, .. } = &self.job;
        let tried = decided + undecided;
        let share = format!("{undecided} of the first {tried} were undecided");
        // The last soup tried was an undecided one, so it shows which limit is in the way.
        Err(match brief.analyze(&self.soup(tried - 1))?.ran_out() {
            Some(RanOut::Generations(_)) => Error::too_large(format!(
                "most soups do not settle within {generations} generations under {rule}: {share}"
            ))
            .with_remedy(Remedy::RaiseCap),
            _ => Error::over(
                Limit::Work,
                format!(
                    "most soups explode or never settle under {rule}: {share} within \
                     {generations} generations and a {TRIAL_WORK_DIVISOR}nd of the limit on work"
                ),
            ),
        })
    }
}
