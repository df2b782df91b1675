//! JPath queries, as Newtonsoft.Json runs them. This is not RFC 9535: `docs/jpath.md` has the language.
#![allow(missing_docs, reason = "public only through the `internals` feature")]

mod compare;
mod matches;
mod parse;
mod pattern;
mod select;
mod syntax;
#[cfg(test)]
mod tests;
mod translate;

use std::cell::Cell;
use std::ops::Range;

pub use matches::Matches;

use crate::json::Value;

/// The longest query or regular expression, in bytes.
const MAX_LENGTH: usize = 1 << 16;
/// The most steps in a path, counting those that lead to the test it is in. With `MAX_NESTING`, it bounds the stack.
const MAX_STEPS: usize = 256;
/// The most tests inside one another.
const MAX_NESTING: usize = 16;
/// The most matches in one document.
const MAX_MATCHES: usize = 4_000_000;
/// The most work on one document, in units of about one visit to a value.
const MAX_WORK: usize = 50_000_000;

/// A compiled query, which threads can share.
#[derive(Debug)]
pub struct JPath(syntax::Path);

/// Why a query cannot be compiled, or cannot be run on some document.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct QueryError {
    pub message: String,
    pub help: &'static str,
    /// The bytes of the query that are at fault.
    pub span: Option<Range<usize>>,
}

/// The error is boxed so that results stay in registers.
type Checked<T> = Result<T, Box<QueryError>>;

impl JPath {
    pub fn compile(query: &str) -> Result<Self, QueryError> {
        parse::query(query).map(Self).map_err(|error| *error)
    }

    /// Every match in order, repeats included. An error discards them all.
    pub fn select<'v, 'a>(&self, root: &'v Value<'a>) -> Result<Matches<'v, 'a>, QueryError> {
        select::all(&self.0, root, MAX_WORK).map_err(|error| *error)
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

impl QueryError {
    #[cold]
    fn new(message: impl Into<String>, help: &'static str, span: Option<Range<usize>>) -> Box<Self> {
        Box::new(Self { message: message.into(), help, span })
    }
}

/// The work that a run may still do.
struct Budget(Cell<usize>);

impl Budget {
    #[inline]
    fn spend(&self, work: usize) -> Checked<()> {
        let help = "use fewer `..` steps, or start them further down, as in `$.drops..code`";
        let too_much = || QueryError::new("the query takes too much work on this file", help, None);
        self.0.set(self.0.get().checked_sub(work).ok_or_else(too_much)?);
        Ok(())
    }
}
