//! The option `--rule-dir`, and finding the rule that `--rule` names.

use std::path::PathBuf;

use clap::Args;
use torlife::{Error, ErrorKind, Limits, Reader, Result, Rule};

use crate::idle::Need;
use crate::{Context, usage};

#[derive(Args, Clone)]
pub struct RuleDirs {
    /// A folder in which to look for the NAME.rule of a rule table. It may be given several times,
    /// and comes before the folders of TORLIFE_RULE_PATH and of an installed Golly
    #[arg(long, value_name = "DIR", value_parser = existing_folder)]
    rule_dir: Vec<PathBuf>,

    /// The reader whose clones serve the whole job, so that each table is compiled once.
    #[arg(skip)]
    reader: Reader,
}

fn existing_folder(text: &str) -> Result<PathBuf> {
    Some(PathBuf::from(text))
        .filter(|path| path.is_dir())
        .ok_or_else(|| usage("there is no such folder"))
}

impl RuleDirs {
    /// A reader that looks for rule files in these folders.
    pub fn reader(&self, limits: &Limits) -> Reader {
        self.rule_dir.iter().fold(self.reader.clone().limits(limits.clone()), Reader::rule_dir)
    }

    /// The rule that `text` names when there is no input, or Life if there is no text. Any warnings
    /// about its file are printed.
    pub fn find(&self, text: Option<&str>, limits: &Limits, context: &Context) -> Result<Rule> {
        let as_usage = |error: Error| match error.kind() {
            ErrorKind::Input => usage(crate::advice::explain_error(&error)),
            _ => error,
        };
        let (rule, warnings) = self
            .reader(limits)
            .before_writing(context.outputs.clone())
            .find_rule(text.unwrap_or("B3/S23"))
            .map_err(as_usage)?;
        warnings.iter().for_each(|warning| context.console.warn(warning));
        context.record_use(Need::RuleTable, || rule.table().is_some());
        Ok(rule)
    }
}
