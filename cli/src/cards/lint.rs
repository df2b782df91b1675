//! `lint`.

use std::path::PathBuf;

use packmill::cards::{CardDefs, LintReport, lint};
use packmill::{Code, Severity};

use crate::console::{Answer, Console, Format, Outcome, count};

#[derive(clap::Args)]
pub struct LintArgs {
    /// A profile: a folder of card configs
    #[arg(value_name = "DIR", required = true)]
    folders: Vec<PathBuf>,
    /// The game's CardDefs.xml, to check card ids, hooks and reprints too
    #[arg(long, value_name = "FILE")]
    card_defs: Option<PathBuf>,
    /// Exit with 1 for warnings too
    #[arg(long)]
    strict: bool,
    /// How to print the findings
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

#[derive(serde::Serialize)]
#[serde(tag = "type", rename = "summary")]
struct Summary {
    errors: usize,
    warnings: usize,
}

impl LintArgs {
    pub fn run(self, console: &mut Console) -> Outcome {
        console.report_as(self.format);
        let defs = self.card_defs.map(CardDefs::load).transpose()?;
        let LintReport { diagnostics, files, rules, .. } = lint(&self.folders, defs.as_ref())?;
        console.diagnostics_are_results();
        console.diagnostics(&diagnostics)?;
        let number_of = |severity| diagnostics.iter().filter(|found| found.severity == severity).count();
        let (errors, warnings) = (number_of(Severity::Error), number_of(Severity::Warning));
        if self.format == Format::Json {
            console.json_line(&Summary { errors, warnings })?;
        } else {
            let found = format!("{}, {}", count(errors, "error"), count(warnings, "warning"));
            console.result(&format!("{found} in {} with {}", count(files, "file"), count(rules, "rule")))?;
        }
        Ok(match errors {
            _ if diagnostics.iter().any(|found| found.code == Code::Io) => Answer::Incomplete,
            0 if !self.strict || warnings == 0 => Answer::Yes,
            _ => Answer::No,
        })
    }
}
