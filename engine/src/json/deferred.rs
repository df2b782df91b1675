//! Values that are checked now and built later.
//!
//! A tree is larger than its text, and fresh memory is slow. A build uses most values once, so parsing one again
//! into a worker's warm arena costs less than keeping its tree.

use bumpalo::Bump;

use super::parser::{Open, Parser};
use super::{Dialect, Value};

/// A value that is known to parse.
#[derive(Clone, Debug)]
pub enum Deferred<'a> {
    Tree(Value<'a>),
    /// The text from a container's opening bracket on.
    Text(&'a str, Dialect),
}

impl<'a> Deferred<'a> {
    pub fn tree(&self, arena: &'a Bump) -> Value<'a> {
        match *self {
            Self::Tree(ref tree) => tree.clone(),
            Self::Text(text, dialect) => {
                let mut tree = Value::Null;
                let end = Parser::new(arena, text, dialect).container(&mut tree, Open::at(text, 0), 0);
                debug_assert!(end.is_ok());
                tree
            }
        }
    }
}
