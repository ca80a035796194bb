//! A search's arguments: [`SearchJob`] as they are stored in files, and [`SearchSetup`] parsed for use.

use serde::{Deserialize, Serialize};

use crate::analysis::{Analyzer, Ending, RanOut, SoupAnalyzer};
use crate::model::cells::CellSet;
use crate::model::pattern::Pattern;
use crate::model::rule::Rule;
use crate::model::soup::{Density, Soup, SoupSymmetry};
use crate::support::error::{Error, Limit, Remedy, Result};
use crate::support::limits::Limits;
use crate::support::text::excerpt;

/// The most soups that are tried before a search. The rule is refused if a majority are undecided.
const TRIAL_SOUPS: u64 = 21;
/// Each trial soup gets the limit on work divided by this. With the default limit, that is about a
/// tenth of a second, or 500 times what a typical Life soup takes.
const TRIAL_WORK_DIVISOR: u64 = 32;

/// Every argument that affects the results, as it is stored in shards and in the manifest.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(in crate::survey) struct SearchJob {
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
    /// If this is set, the soups are random ones and not Catagolue's. Their numbers are their seeds.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub random: Option<StoredRandom>,
    /// If this is set, the soups are the patterns in these inputs.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub inputs: Option<StoredInputs>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(in crate::survey) struct StoredRandom {
    /// The width and height of each soup.
    pub size: (u64, u64),
    pub density: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(in crate::survey) struct StoredInputs {
    /// The inputs as the caller named them.
    pub names: Vec<String>,
    /// A hash of all their patterns, or `None` if they came through a pipe.
    pub digest: Option<String>,
}

impl SearchJob {
    pub fn set_rule(&mut self, rule: &Rule) {
        (self.rule, self.table) = (rule.to_string(), rule.table().map(str::to_owned));
    }

    /// The number of soups in a batch. It is small enough that a small job is still shared among
    /// threads, and that little is lost if the process is killed. A batch of inputs waits in memory
    /// to be run, so it is kept smaller.
    pub fn batch_length(&self) -> u64 {
        (self.soups / 256).clamp(16, if self.inputs.is_some() { 256 } else { 1 << 14 })
    }
}

/// Where the soups of a search come from.
#[derive(Clone, Copy)]
pub(super) enum Soups {
    /// Catagolue's, which are made from a hash of their ids.
    Hashed(SoupSymmetry),
    /// Random ones of this width, height and density.
    Random((u64, u64), Density),
    /// The patterns of some inputs.
    Given,
}

/// A validated [`SearchJob`], with its rule and its kind of soups parsed.
pub(super) struct SearchSetup {
    pub job: SearchJob,
    pub rule: Rule,
    pub soups: Soups,
    /// The analyzer whose clones serve the search, and share what they have learnt.
    analyzer: Analyzer,
}

impl SearchSetup {
    pub fn new(job: &SearchJob) -> Result<Self> {
        let symmetry: SoupSymmetry = job.symmetry.parse()?;
        let soups = match (&job.random, &job.inputs) {
            (None, None) => Soups::Hashed(symmetry),
            _ if symmetry != SoupSymmetry::default() => {
                return Err(Error::usage("only Catagolue's soups can be given a symmetry"));
            }
            (Some(random), _) => Soups::Random(random.size, random.density.parse()?),
            (None, Some(_)) => Soups::Given,
        };
        let setup = Self {
            job: job.clone(),
            rule: job.table.as_ref().unwrap_or(&job.rule).parse()?,
            soups,
            analyzer: Analyzer::new().cap(job.generations),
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
        symmetry.check(&setup.rule).map(|()| setup)
    }

    /// The id of the generated soup with this number.
    pub fn id(&self, number: u64) -> String {
        format!("{}{number}", self.job.root)
    }

    /// The cells of the generated soup with this number.
    pub fn generate(&self, number: u64, limits: &Limits) -> Result<CellSet> {
        match self.soups {
            Soups::Hashed(symmetry) => Ok(symmetry.soup(&self.id(number))),
            Soups::Random((width, height), density) => {
                Soup::new(density, number).cells(width, height, limits)
            }
            Soups::Given => Err(Error::input(format!("the shard lacks its soup {number}"))),
        }
    }

    /// An analyzer with the job's cap and limit on work, and otherwise with `limits`.
    pub fn analyzer(&self, limits: &Limits) -> Analyzer {
        self.analyzer.clone().limits(limits.clone().with_max_work(self.job.max_work))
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
            let soup = self.generate(decided + undecided, limits)?.into();
            match analyzer.analyze(&soup, |_, _| ())? {
                Ending::Undecided => undecided += 1,
                _ => decided += 1,
            }
        }
        if decided > undecided {
            return Ok(());
        }
        let SearchJob { rule, generations, .. } = &self.job;
        let tried = decided + undecided;
        let share = format!("{undecided} of the first {tried} were undecided");
        // The last soup tried was an undecided one, so it shows which limit is in the way.
        let last = Pattern::new(self.generate(tried - 1, limits)?).with_rule(self.rule.clone());
        Err(match brief.analyze(&last)?.ran_out() {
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
