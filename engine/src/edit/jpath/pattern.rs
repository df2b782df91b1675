//! The regular expressions of `=~`.

use std::sync::OnceLock;

use fancy_regex::{Error, Regex, RegexBuilder, RuntimeError};

use super::error::{Checked, QueryError};
use super::limits::{Budget, MAX_LENGTH};
use super::translate::translate;
use crate::json::Value;

/// The matcher does not tell how many steps it took, only whether it ran out. So a search is retried under rising
/// limits, and each limit that it exhausts is charged to the run.
const BACKTRACK_LIMITS: [usize; 5] = [1 << 8, 1 << 11, 1 << 14, 1 << 17, 1_000_000];
/// The work charged for one backtracking step.
const WORK_PER_BACKTRACK: usize = 16;
/// The most memory for one automaton.
const MAX_COMPILED_BYTES: usize = 4 << 20;
/// The most characters of a pattern that a message quotes.
const MAX_QUOTED: usize = 60;

/// The compiled forms of one `/pattern/flags`, a form for each limit. A bad pattern is no error until it is used.
#[derive(Debug, Default)]
pub(super) struct Pattern([OnceLock<Checked<Regex>>; BACKTRACK_LIMITS.len()]);

impl Pattern {
    /// The work charged for compiling a pattern while a query runs.
    pub const WORK_TO_COMPILE: usize = 50_000;

    /// Searches `text`. `source` must be the same in every call.
    pub fn is_match(&self, source: &str, text: &str, budget: &Budget) -> Checked<bool> {
        budget.spend(text.len())?;
        for (form, limit) in self.0.iter().zip(BACKTRACK_LIMITS) {
            let regex = form.get_or_init(|| compile(source, limit)).as_ref().map_err(Clone::clone)?;
            match regex.is_match(text) {
                Ok(found) => return Ok(found),
                Err(Error::RuntimeError(RuntimeError::BacktrackLimitExceeded)) => {
                    budget.spend(limit * WORK_PER_BACKTRACK)?;
                }
                Err(_) => break,
            }
        }
        Err(refuse(source, "takes too many steps", "simplify it, above all repetitions inside repetitions"))
    }
}

fn compile(source: &str, backtrack_limit: usize) -> Checked<Regex> {
    let mut after_first = source.chars();
    after_first.next();
    let Some((pattern, flags)) = after_first.as_str().rsplit_once('/') else {
        return Err(refuse(source, "is not between slashes", "write it like /^flint/ or /flint/i"));
    };
    if pattern.len() > MAX_LENGTH {
        return Err(refuse(source, "is too long", "shorten it"));
    }
    let invalid = |reason: &str| {
        let help = r"check its brackets, and put `\` before punctuation that is meant as it stands";
        refuse(source, &format!("cannot be run: {reason}"), help)
    };
    RegexBuilder::new(&translate(pattern, flags.contains('x')).map_err(invalid)?)
        .case_insensitive(flags.contains('i'))
        .multi_line(flags.contains('m'))
        .dot_matches_new_line(flags.contains('s'))
        .backtrack_limit(backtrack_limit)
        .delegate_size_limit(MAX_COMPILED_BYTES)
        .build()
        .map_err(|error| match error {
            // Its position would be one in the translated pattern.
            Error::ParseError(_, reason) => invalid(&reason.to_string()),
            other => invalid(&other.to_string()),
        })
}

fn refuse(source: &str, problem: &str, help: &'static str) -> Box<QueryError> {
    let quoted = Value::String(source).preview(MAX_QUOTED);
    QueryError::new(format!("the regular expression {quoted} {problem}"), help, None)
}
