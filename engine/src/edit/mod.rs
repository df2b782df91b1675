//! The languages that select from a tree and change it. None of them does I/O.

pub mod jpath;
