//! The game's patterns: globs, and regular expressions that start with `@`.

mod glob;
mod signature;
mod simple;

use std::borrow::Cow;
use std::sync::{Arc, PoisonError, RwLock};

use ahash::AHashMap;
use fancy_regex::{Error, Regex, RegexBuilder};

use self::glob::Glob;
pub use self::signature::Signature;
use crate::edit::jpath::translate;

/// The most backtracking steps for one regular expression on one code.
pub const MAX_REGEX_STEPS: usize = 20_000;
/// The most memory for one automaton.
const MAX_COMPILED_BYTES: usize = 4 << 20;

/// Why a regular expression gives no answer.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum BadPattern {
    Invalid(String),
    TooSlow,
}

#[derive(Debug)]
pub struct Pattern {
    kind: Kind,
    /// What every match holds.
    needs: Signature,
}

#[derive(Debug)]
enum Kind {
    /// In lower case.
    Glob(Glob),
    /// A regular expression that says no more than these globs do. Case counts.
    AnyOf(Vec<Glob>),
    Regex(Result<Regex, BadPattern>),
}

impl Pattern {
    pub fn new(text: &str) -> Self {
        let kind = match text.strip_prefix('@') {
            Some(regex) => match simple::as_globs(regex) {
                Some(globs) => Kind::AnyOf(globs.iter().map(|glob| Glob::new(glob)).collect()),
                None => Kind::Regex(compile(regex)),
            },
            None if text.is_empty() => Kind::AnyOf(Vec::new()),
            None => Kind::Glob(Glob::new(&lower_case(text))),
        };
        let needs = match &kind {
            Kind::Glob(glob) => glob.needs,
            Kind::AnyOf(globs) => globs.iter().map(|glob| glob.needs).fold(Signature::FULL, Signature::intersection),
            Kind::Regex(_) => Signature::default(),
        };
        Self { kind, needs }
    }

    pub fn matches(&self, text: &str) -> Result<bool, BadPattern> {
        self.matches_prepared(text, &lower_case(text), Signature::FULL)
    }

    /// False if no text with this signature matches.
    #[inline]
    pub(super) fn may_match(&self, signature: Signature) -> bool {
        signature.may_hold(self.needs)
    }

    /// For a text that meets many patterns. `lower` is the text in lower case, and `signature` is that of `lower`.
    pub(super) fn matches_prepared(&self, text: &str, lower: &str, signature: Signature) -> Result<bool, BadPattern> {
        match &self.kind {
            Kind::Glob(glob) => Ok(glob.matches(lower)),
            Kind::AnyOf(globs) => Ok(globs.iter().any(|glob| signature.may_hold(glob.needs) && glob.matches(text))),
            Kind::Regex(regex) => regex.as_ref().map_err(Clone::clone)?.is_match(text).map_err(|_| BadPattern::TooSlow),
        }
    }

    pub(super) fn can_fail(&self) -> bool {
        matches!(self.kind, Kind::Regex(_))
    }
}

fn compile(regex: &str) -> Result<Regex, BadPattern> {
    // The game puts `^` first, and so `@*x` repeats that anchor.
    let anchored = match regex.strip_prefix(['*', '?']) {
        Some(rest) => format!("{}$", rest.strip_prefix('?').unwrap_or(rest)),
        None => format!("^{regex}$"),
    };
    let translated = translate(&anchored, false).map_err(|reason| BadPattern::Invalid(reason.to_owned()))?;
    let mut builder = RegexBuilder::new(&translated);
    builder.backtrack_limit(MAX_REGEX_STEPS).delegate_size_limit(MAX_COMPILED_BYTES);
    builder.build().map_err(|error| match error {
        // Its position would be one in the translated pattern.
        Error::ParseError(_, reason) => BadPattern::Invalid(reason.to_string()),
        other => BadPattern::Invalid(other.to_string()),
    })
}

pub(super) fn lower_case(text: &str) -> Cow<'_, str> {
    let may_change = text.bytes().fold(false, |seen, byte| seen | byte.is_ascii_uppercase() | !byte.is_ascii());
    if may_change { text.to_lowercase().into() } else { text.into() }
}

/// Compiles each distinct pattern once, for all threads.
#[derive(Debug, Default)]
pub struct Patterns(RwLock<AHashMap<Box<str>, Arc<Pattern>>>);

impl Patterns {
    pub fn get(&self, text: &str) -> Arc<Pattern> {
        if let Some(pattern) = self.0.read().unwrap_or_else(PoisonError::into_inner).get(text) {
            return Arc::clone(pattern);
        }
        let pattern = Arc::new(Pattern::new(text));
        self.0.write().unwrap_or_else(PoisonError::into_inner).insert(text.into(), Arc::clone(&pattern));
        pattern
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn random_text(random: &mut fastrand::Rng, pieces: &[&str], most: usize) -> String {
        (0..random.usize(..=most)).map(|_| pieces[random.usize(..pieces.len())]).collect()
    }

    #[test]
    fn globs_agree_with_regular_expressions() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..150 {
            let glob = random_text(&mut random, &["a", "B", "-", "*", "*", "é"], 6);
            let regex = Regex::new(&format!("(?i)^{}$", glob.replace('*', ".*"))).unwrap();
            for _ in 0..60 {
                let text = random_text(&mut random, &["A", "b", "-", "É"], 6);
                let expected = !glob.is_empty() && regex.is_match(&text).unwrap();
                assert_eq!(Pattern::new(&glob).matches(&text), Ok(expected), "{glob} on {text}");
            }
        }
    }

    #[test]
    fn simple_regular_expressions_agree_with_the_general_matcher() {
        let mut random = fastrand::Rng::with_seed(2);
        let mut simple = 0;
        for _ in 0..500 {
            let regex = random_text(&mut random, &["a", "b", "-", ".*", "*", "(", ")", "|", "(a|b-)", "(?:b|)"], 5);
            let pattern = Pattern::new(&format!("@{regex}"));
            if pattern.can_fail() {
                continue;
            }
            simple += 1;
            let general = Pattern { kind: Kind::Regex(compile(&regex)), needs: Signature::default() };
            for _ in 0..40 {
                let text = random_text(&mut random, &["a", "b", "-", "A"], 5);
                assert_eq!(pattern.matches(&text), general.matches(&text), "{regex} on {text}");
            }
        }
        assert!(simple > 100);
    }

    #[test]
    fn a_signature_rules_out_no_match() {
        let mut random = fastrand::Rng::with_seed(3);
        for _ in 0..300 {
            let start = ["", "@*"][random.usize(..2)];
            let any = if start.is_empty() { "*" } else { "(ab-|É-B|.*)" };
            let written = format!("{start}{}", random_text(&mut random, &["ab", "B-", "É", any, any], 4));
            let pattern = Pattern::new(&written);
            for _ in 0..60 {
                let text = random_text(&mut random, &["ab", "B-", "-", "É", "é"], 5);
                let (lower, signature) = (lower_case(&text), Signature::of(&lower_case(&text)));
                let found = pattern.may_match(signature) && pattern.matches_prepared(&text, &lower, signature).unwrap();
                assert_eq!(Ok(found), pattern.matches(&text), "{written} on {text}");
            }
        }
    }

    #[test]
    fn a_catastrophic_regular_expression_is_given_up() {
        assert_eq!(Pattern::new(r"@((?=a)a*)*\1b").matches(&"a".repeat(60)), Err(BadPattern::TooSlow));
    }
}
