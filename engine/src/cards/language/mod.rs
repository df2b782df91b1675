//! The expression language: its syntax tree, parser and names.
#![allow(missing_docs, reason = "only the `internals` feature exposes it")]

mod cursor;
mod filter;
mod lint;
mod parser;
mod problem;
mod syntax;
mod tree;
mod vocabulary;

pub(crate) use cursor::words;
pub(crate) use lint::merge_counted_numbers;
pub use parser::parse;
pub use problem::Problem;
pub use syntax::{Aggregate, Call, Collection, Expression, Filter, Quality, Quantity, WordField};
pub use tree::{Literal, Op, Tree, finite};
