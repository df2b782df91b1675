//! What one run shares: the facts that conditions ask about, its warnings and its allowance of work.

use std::sync::Arc;

use ahash::{AHashMap, AHashSet};

use super::limits::{ITEM_WORK, MIB, REGEX_COUNT, TOTAL_WORK, WARNINGS};
use super::origin::{Origin, quoted};
use super::pattern::Pattern;
use crate::diagnostic::{Code, nearest};
use crate::{Diagnostic, Error, Result};

/// All that the language knows of the world. The front end answers, so the language needs no file system.
#[derive(Clone, Copy)]
pub struct Facts<'a> {
    pub version: Option<[u32; 3]>,
    /// The next step when `NewerThan` meets an unknown version.
    pub version_help: &'static str,
    /// What `NameMatches` tests outside a rule.
    pub name: &'a str,
    /// Gets the path as it is written, but with `/`.
    pub target_exists: &'a dyn Fn(&str) -> bool,
}

pub struct Context<'a> {
    pub facts: Facts<'a>,
    warnings: Vec<Diagnostic>,
    /// A line is met again by every scope that inherits it, but is worth only one warning.
    warned: AHashSet<(Arc<str>, Option<usize>, Code, String)>,
    patterns: AHashMap<String, Arc<Pattern>>,
    work: usize,
}

impl<'a> Context<'a> {
    pub fn new(facts: Facts<'a>) -> Self {
        Self { facts, warnings: Vec::new(), warned: AHashSet::new(), patterns: AHashMap::new(), work: 0 }
    }

    /// Warns about `subject` on a line. `describe` gives the message and the next step.
    pub fn warn(&mut self, code: Code, origin: &Origin, subject: &str, describe: impl FnOnce() -> (String, String)) {
        let (file, line) = origin.identity();
        if self.warnings.len() > WARNINGS || !self.warned.insert((file, line, code, subject.to_owned())) {
            return;
        }
        self.warnings.push(if self.warnings.len() == WARNINGS {
            Diagnostic::note(Code::MoreWarnings, format!("only the first {WARNINGS} warnings are shown"))
                .with_help("mend these and run again")
        } else {
            let (message, help) = describe();
            Diagnostic::warning(code, message).with_help(help).at(origin.locate(subject))
        });
    }

    /// Counts one item of `bytes` bytes against the run's allowance.
    pub fn spend(&mut self, bytes: usize, origin: &Origin) -> Result<()> {
        self.work += ITEM_WORK + bytes;
        if self.work <= TOTAL_WORK {
            return Ok(());
        }
        let message = format!("the rules expand to more than {} MiB in all", TOTAL_WORK / MIB);
        Err(origin.error(Code::Limit, message, "use fewer scopes, or shorter values in the ones that many inherit"))
    }

    /// The one shared copy of a regular expression.
    pub fn pattern(&mut self, text: &str, origin: &Origin) -> Result<Arc<Pattern>> {
        if let Some(pattern) = self.patterns.get(text) {
            return Ok(Arc::clone(pattern));
        }
        if self.patterns.len() == REGEX_COUNT {
            let message = format!("there are more than {REGEX_COUNT} different `NameMatches` values");
            return Err(origin.error(Code::Limit, message, "give folders or single files sections of their own"));
        }
        let pattern = Arc::new(Pattern::new(text));
        self.patterns.insert(text.to_owned(), Arc::clone(&pattern));
        Ok(pattern)
    }

    pub fn into_warnings(self) -> Vec<Diagnostic> {
        self.warnings
    }

    /// Joins the warnings to the outcome. They go with an error too, since one of them is often its cause.
    pub fn finish<T>(mut self, outcome: Result<T>) -> Result<(T, Vec<Diagnostic>)> {
        match outcome {
            Ok(value) => Ok((value, self.warnings)),
            Err(error) => {
                self.warnings.extend_from_slice(error.diagnostics());
                Err(Error::check(self.warnings).err().unwrap_or(error))
            }
        }
    }
}

/// A next step that names the near miss of `wrong`, if there is one.
pub fn suggest<'a>(wrong: &str, known: impl IntoIterator<Item = &'a str>, otherwise: &str) -> String {
    nearest(wrong, known).map_or_else(|| otherwise.to_owned(), |meant| format!("did you mean {}?", quoted(meant)))
}
