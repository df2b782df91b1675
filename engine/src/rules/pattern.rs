//! Users' regular expressions, within the limits.

use std::sync::OnceLock;

use fancy_regex::{Regex, RegexBuilder};

use super::limits::{MIB, REGEX_LENGTH, REGEX_SIZE, REGEX_STEPS};
use super::origin::quoted;
use crate::Diagnostic;
use crate::diagnostic::Code;

/// A `NameMatches` value. It is compiled when a name first reaches it: one that is never reached is no error.
#[derive(Debug)]
pub struct Pattern {
    text: String,
    compiled: OnceLock<Result<Regex, Box<Diagnostic>>>,
}

impl Pattern {
    pub fn new(text: &str) -> Self {
        Self { text: text.to_owned(), compiled: OnceLock::new() }
    }

    pub fn is_found_in(&self, name: &str) -> Result<bool, Box<Diagnostic>> {
        let help = "this is not a wildcard: write `\\.png$` for `*.png`. `|` and `,` end a value, even in brackets";
        let regex = self.compiled.get_or_init(|| compile(&self.text, help)).as_ref().map_err(Clone::clone)?;
        regex.is_match(name).map_err(|_| too_many_steps(REGEX_STEPS).into())
    }
}

/// Compiles an expression as the user wrote it. `help` is the next step if its syntax is wrong.
pub fn compile(text: &str, help: &str) -> Result<Regex, Box<Diagnostic>> {
    if text.len() > REGEX_LENGTH {
        let message = format!("this regular expression is longer than {REGEX_LENGTH} bytes");
        return Err(Diagnostic::error(Code::Limit, message).with_help("shorten it").into());
    }
    build(text, REGEX_STEPS).map_err(|error| {
        let problem = if is_too_big(&error) {
            let message = format!("{} compiles to more than {} MiB", quoted(text), REGEX_SIZE / MIB);
            Diagnostic::error(Code::Limit, message).with_help("use smaller counts in `{…}`")
        } else {
            let message = format!("{} is not a regular expression: {error}", quoted(text));
            Diagnostic::error(Code::BadRegex, message).with_help(help)
        };
        problem.into()
    })
}

pub fn build(text: &str, steps: usize) -> Result<Regex, fancy_regex::Error> {
    RegexBuilder::new(text).delegate_size_limit(REGEX_SIZE).backtrack_limit(steps).build()
}

fn is_too_big(error: &fancy_regex::Error) -> bool {
    let fancy_regex::Error::CompileError(error) = error else { return false };
    matches!(&**error, fancy_regex::CompileError::InnerError(inner) if inner.size_limit().is_some())
}

pub fn too_many_steps(steps: usize) -> Diagnostic {
    Diagnostic::error(Code::Limit, format!("a regular expression needs more than {steps} steps"))
        .with_help("write it without look-around and back-references")
}
