//! Numbers the combinations of a type's states, spells their codes, and filters them.

use std::sync::Arc;

use ahash::AHashMap;

use super::code::{full_code, split_code};
use super::fault::{FaultKind, Found};
use super::groups::{Axes, Choice};
use super::pattern::{Pattern, Patterns, Signature, lower_case};
use crate::json::Value;

/// Up to this many patterns are tried faster than a signature is made.
const FEW_PATTERNS: usize = 4;

/// The number of the variant with no states that a type has when no other is left.
pub const BARE: u32 = u32::MAX;

/// The extras are numbered first. In the product the first axis varies fastest.
impl<'a> Axes<'a> {
    pub fn count(&self) -> usize {
        let product = self.axes.iter().fold(1_usize, |product, (_, choices)| product.saturating_mul(choices.len()));
        product.saturating_add(self.extras.len())
    }

    /// No combination adds more bytes than this to the type's code.
    pub fn longest_ending(&self) -> usize {
        let longest = |choices: &[Choice]| {
            choices.iter().map(|choice| choice.iter().map(|part| 1 + part.state.len()).sum()).max().unwrap_or(0)
        };
        longest(&self.extras).max(self.axes.iter().map(|(_, choices)| longest(choices)).sum())
    }

    pub fn choices(&self, number: u32) -> impl Iterator<Item = Choice<'a>> {
        let extra = self.extras.get(number as usize).copied();
        let axes = if extra.is_some() || number == BARE { &[] } else { self.axes.as_slice() };
        let mut rest = number.wrapping_sub(self.extras.len() as u32);
        extra.into_iter().chain(axes.iter().map(move |(_, choices)| {
            let length = choices.len() as u32;
            let choice = choices[(rest % length) as usize];
            rest /= length;
            choice
        }))
    }

    /// Adds a combination's states to `code`.
    pub fn spell(&self, number: u32, code: &mut String) {
        for choice in self.choices(number) {
            for part in choice.iter().filter(|part| !part.state.is_empty()) {
                code.push('-');
                code.push_str(part.state);
            }
        }
    }

    /// Whether some combination is spelled `ending`, such as `-oak-north`.
    pub fn can_spell(&self, ending: &str) -> bool {
        fn after<'e>(ending: &'e str, choice: Choice) -> Option<&'e str> {
            let mut states = choice.iter().filter(|part| !part.state.is_empty());
            states.try_fold(ending, |rest, part| rest.strip_prefix('-')?.strip_prefix(part.state))
        }
        let mut rests = vec![ending];
        for (_, choices) in &self.axes {
            rests = rests.iter().flat_map(|rest| choices.iter().filter_map(|choice| after(rest, choice))).collect();
            rests.sort_unstable();
            rests.dedup();
        }
        rests.contains(&"") || self.extras.iter().any(|extra| after(ending, extra) == Some(""))
    }
}

/// `skipVariants` or `allowedVariants`.
pub struct Filter<'a> {
    /// By path.
    exact: AHashMap<String, &'a Value<'a>>,
    patterns: Vec<(Arc<Pattern>, &'a Value<'a>)>,
}

impl<'a> Filter<'a> {
    /// Keeps the entries that can match codes of `domain`, in a file of the domain `home`.
    pub fn new(entries: &'a [Value<'a>], home: &str, domain: &str, patterns: &Patterns) -> Result<Self, Found<'a>> {
        let mut filter = Self { exact: AHashMap::new(), patterns: Vec::new() };
        for entry in entries {
            let text = entry.as_str().filter(|text| !text.is_empty()).ok_or((entry, FaultKind::EmptyFilter))?;
            let code = full_code(text, home);
            let (its_domain, path) = split_code(&code);
            let is_pattern = path.contains('*') || path.starts_with('@');
            if is_pattern && (its_domain == domain || its_domain == "*") {
                filter.patterns.push((patterns.get(path), entry));
            } else if its_domain == domain {
                filter.exact.insert(path.to_owned(), entry);
            }
        }
        Ok(filter)
    }

    /// An entry that matches the path of a code.
    pub fn find(&self, path: &str) -> Result<Option<&'a Value<'a>>, Found<'a>> {
        if let Some(entry) = self.exact.get(path) {
            return Ok(Some(entry));
        }
        let lower = if self.patterns.is_empty() { return Ok(None) } else { lower_case(path) };
        let signature = if self.patterns.len() > FEW_PATTERNS { Signature::of(&lower) } else { Signature::FULL };
        for (pattern, entry) in self.patterns.iter().filter(|(pattern, _)| pattern.may_match(signature)) {
            let matches = pattern.matches_prepared(path, &lower, signature);
            if matches.map_err(|problem| (*entry, FaultKind::BadFilter(problem)))? {
                return Ok(Some(entry));
            }
        }
        Ok(None)
    }
}
