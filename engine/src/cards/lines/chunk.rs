//! Boards with their ids, as readers hand them over.

use std::fmt;

use serde::Serialize;

use crate::cards::board::Board;

/// A board line's `id`, or else its line number.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(untagged)]
#[non_exhaustive]
pub enum BoardId {
    /// An integer id, or a line number from 1.
    Number(i128),
    /// A string id.
    Text(Box<str>),
}

impl fmt::Display for BoardId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Number(number) => number.fmt(f),
            Self::Text(text) => text.fmt(f),
        }
    }
}

/// Consecutive boards of a file.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Chunk<'a> {
    /// The boards.
    pub boards: &'a [Board],
    /// The id of each.
    pub ids: &'a [BoardId],
}
