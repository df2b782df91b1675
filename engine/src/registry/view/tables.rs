//! Splits a set of variants by the first key of a ByType table that each one matches.

use super::View;
use super::source::Source;
use crate::registry::pattern::{BadPattern, lower_case};

pub struct Split<'t> {
    pub chosen: Vec<(Source<'t>, &'t [u32])>,
    /// If a key failed, the variants that reached it.
    pub unmatched: &'t [u32],
    pub failure: Option<(&'t str, Source<'t>, BadPattern)>,
}

impl<'t> View<'t> {
    pub(super) fn split(&self, table: Source<'t>, variants: &'t [u32]) -> Split<'t> {
        let path_start = self.of.domain().len() + 1;
        let mut split = Split { chosen: Vec::new(), unmatched: variants, failure: None };
        let mut rest = variants.to_vec();
        let mut matched = Vec::new();
        let keep = |subset: &[u32]| {
            if subset.len() == variants.len() { variants } else { &*self.arena.alloc_slice_copy(subset) }
        };
        for (key, value) in table.members() {
            if rest.is_empty() {
                break;
            }
            matched.clear();
            if key == "*" {
                std::mem::swap(&mut matched, &mut rest);
            } else {
                let pattern = self.patterns.get(key);
                let mut failure = None;
                let mut matches = |variant: &mut u32| {
                    let signature = self.of.signatures[*variant as usize];
                    if !pattern.may_match(signature) || failure.is_some() {
                        return false;
                    }
                    let path = &self.of.code_of(*variant)[path_start..];
                    let lower = if self.of.is_lower_case { path.into() } else { lower_case(path) };
                    let result = pattern.matches_prepared(path, &lower, signature);
                    result.unwrap_or_else(|problem| {
                        failure = Some((key, value, problem));
                        false
                    })
                };
                matched.extend(rest.extract_if(.., &mut matches));
                split.failure = failure;
            }
            if !matched.is_empty() {
                split.chosen.push((value, keep(&matched)));
            }
            if split.failure.is_some() {
                break;
            }
        }
        split.unmatched = keep(&rest);
        split
    }
}
