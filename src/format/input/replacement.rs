//! Whether an output may replace the file of an [`Input`].

use super::Input;
use crate::format::draft::Found;
use crate::format::output_files::{Contents, Output, OutputFiles};
use crate::support::error::{Error, Result};
use crate::support::warning::WarningKind;

impl OutputFiles {
    /// Whether a pattern output will replace the file of `input`. Fails if another kind of output,
    /// such as a table, would replace that file.
    pub fn replaces(&self, input: &Input) -> Result<bool> {
        match self.replacing(|| input.file()) {
            Some(output @ Output { contents: Contents::Other, .. }) => Err(output.refusal()),
            output => Ok(output.is_some()),
        }
    }

    /// Fails if any output would replace the file of `input`.
    pub fn spare(&self, input: &Input) -> Result<()> {
        self.replacing(|| input.file()).map_or(Ok(()), |output| Err(output.refusal()))
    }

    /// Fails if an output would replace `input`, from which a pattern was `found`, and would lose
    /// any of that file's contents.
    pub(super) fn check_replacement(&self, input: &Input, found: &Found) -> Result<()> {
        let Some(output) = self.replacing(|| input.file()) else { return Ok(()) };
        let (format, takes_each) = match output.contents {
            Contents::Pattern(format) => (format, false),
            Contents::Collection(format) => (format, true),
            Contents::Other => return Err(output.refusal()),
        };
        let unread = found.warnings.iter().find(|warning| warning.kind() == WarningKind::Unread);
        let is_one_of_several = match &input.part {
            Some(part) => !takes_each && part.number.is_some(),
            None => input.collection_and_number().is_some(),
        };
        let lost = match (unread, found.left_out) {
            _ if input.is_in_archive() => "the archive".into(),
            _ if is_one_of_several => "its other patterns".into(),
            (Some(unread), _) => format!("what was not read ({unread})"),
            (_, Some(left_out)) => left_out.into(),
            _ => match format.losses(&found.pattern, true) {
                Some(losses) => format!("its {losses}, which {format} cannot hold"),
                None => return Ok(()),
            },
        };
        let destination = &output.destination;
        Err(Error::usage(format!("replacing {destination} would lose {lost}; choose another name")))
    }
}
