//! A pattern for a whole text: a glob in any case, or after `@` a regular expression.

use fancy_regex::{Regex, RegexBuilder};

use crate::edit::jpath::translate;

const MAX_LENGTH: usize = 1 << 16;
const MAX_COMPILED_BYTES: usize = 4 << 20;
const MAX_BACKTRACKS: usize = 50_000;

#[derive(Debug)]
pub enum Pattern {
    /// In lower case.
    Glob(String),
    /// A bad one is no error until it is used.
    Regex(Result<Box<Regex>, String>),
}

impl Pattern {
    pub fn new(text: &str) -> Self {
        match text.strip_prefix('@') {
            Some(source) => Self::Regex(compile(source)),
            None => Self::Glob(text.to_lowercase()),
        }
    }

    /// What every matching text starts with, once it is lower-cased.
    pub fn prefix(&self) -> &str {
        match self {
            Self::Glob(glob) => glob.split('*').next().unwrap_or_default(),
            Self::Regex(_) => "",
        }
    }

    /// The error says what is wrong with the pattern.
    pub fn matches(&self, text: &str) -> Result<bool, String> {
        match self {
            Self::Glob(glob) => Ok(!glob.is_empty() && matches_glob(glob, &text.to_lowercase())),
            Self::Regex(Ok(regex)) => regex.is_match(text).map_err(|_| refuse("it takes too many steps")),
            Self::Regex(Err(problem)) => Err(problem.clone()),
        }
    }
}

fn refuse(reason: impl std::fmt::Display) -> String {
    format!("the regular expression cannot be run: {reason}")
}

fn compile(source: &str) -> Result<Box<Regex>, String> {
    if source.len() > MAX_LENGTH {
        return Err(refuse("it is too long"));
    }
    // The libraries put no group around it, so a `|` at its top level escapes one anchor.
    let translated = translate(&format!("^{source}$"), false).map_err(refuse)?;
    let mut builder = RegexBuilder::new(&translated);
    let built = builder.backtrack_limit(MAX_BACKTRACKS).delegate_size_limit(MAX_COMPILED_BYTES).build();
    built.map(Box::new).map_err(|error| match error {
        // Its position would be one in the translated pattern.
        fancy_regex::Error::ParseError(_, reason) => refuse(reason),
        other => refuse(other),
    })
}

fn matches_glob(glob: &str, text: &str) -> bool {
    let Some((first, rest)) = glob.split_once('*') else { return glob == text };
    let (middle, last) = rest.rsplit_once('*').unwrap_or(("", rest));
    let inside = text.strip_prefix(first).and_then(|text| text.strip_suffix(last));
    inside.and_then(|text| middle.split('*').try_fold(text, |text, piece| Some(text.split_once(piece)?.1))).is_some()
}
