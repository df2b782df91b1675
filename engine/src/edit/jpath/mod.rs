//! JPath queries, as Newtonsoft.Json runs them. This is not RFC 9535: `docs/jpath.md` has the language.
#![allow(missing_docs, reason = "public only through the `internals` feature")]

mod compare;
mod error;
mod limits;
mod matches;
mod parse;
mod pattern;
mod select;
mod syntax;
#[cfg(test)]
mod tests;
mod translate;

pub use error::QueryError;
pub use matches::Matches;
pub(crate) use translate::translate;

use crate::json::Value;

/// A compiled query, which threads can share.
#[derive(Debug)]
pub struct JPath(syntax::Path);

impl JPath {
    pub fn compile(query: &str) -> Result<Self, QueryError> {
        parse::query(query).map(Self).map_err(|error| *error)
    }

    /// Every match in order, repeats included. An error discards them all.
    pub fn select<'v, 'a>(&self, root: &'v Value<'a>) -> Result<Matches<'v, 'a>, QueryError> {
        select::all(&self.0, root, limits::MAX_WORK).map_err(|error| *error)
    }

    /// The keys that its last step names.
    pub fn last_keys(&self) -> &[String] {
        match self.0.selectors.last() {
            Some(syntax::Selector::Keys(keys) | syntax::Selector::ScanKeys(keys)) => keys,
            _ => &[],
        }
    }

    /// Whether a step picks some values by a test or an index.
    pub fn picks(&self) -> bool {
        use syntax::Selector::{Filter, Indices, ScanFilter};
        self.0.selectors.iter().any(|selector| matches!(selector, Filter(_) | ScanFilter(_) | Indices(..)))
    }

    /// Whether the query spells out the index at `depth` of a match that is `length` steps long.
    pub fn fixes_index(&self, depth: usize, length: usize) -> bool {
        use syntax::Selector::{Indices, ScanFilter, ScanKeys, ScanValues};
        let is_one_step = |selector: &&syntax::Selector| !matches!(selector, ScanKeys(_) | ScanValues | ScanFilter(_));
        let from_start = self.0.selectors.iter().take_while(is_one_step).nth(depth);
        let from_end = || self.0.selectors.iter().rev().take_while(is_one_step).nth(length - 1 - depth);
        matches!(from_start.or_else(from_end), Some(Indices(..)))
    }
}
