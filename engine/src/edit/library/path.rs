//! A path: pieces between slashes, each of which leads from some values to others.

use std::ops::Range;

use super::pattern::Pattern;
use crate::edit::pointer::int_like;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Library {
    Config,
    JsonPatches,
}

#[derive(Debug)]
pub struct Path<'a> {
    pub text: &'a str,
    /// The libraries differ in ranges, in conditions, and in what a key does to a value that is no object.
    pub library: Library,
    /// Each with its text. None for the root.
    pub(super) pieces: Vec<(&'a str, Piece<'a>)>,
}

#[derive(Debug)]
pub(super) enum Piece<'a> {
    Index(i32),
    /// `-` or `A-B`
    Elements(Range<usize>),
    /// `@@pattern`
    Keys(Pattern),
    /// `K=V`
    Having {
        key: &'a str,
        value: &'a str,
    },
    Key(&'a str),
}

/// No document is deeper than this, even after edits, so further pieces could select nothing and are not read.
const MAX_PIECES: usize = 2 + crate::edit::limits::MAX_EDITED_DEPTH;

impl<'a> Path<'a> {
    pub fn parse(text: &'a str, library: Library) -> Self {
        let pieces = text.split('/').filter(|piece| !piece.is_empty()).take(MAX_PIECES);
        Self { text, library, pieces: pieces.map(|piece| (piece, Piece::parse(piece, library))).collect() }
    }

    pub fn is_root(&self) -> bool {
        self.pieces.is_empty()
    }

    /// Whether the piece at `depth` picks one element by its number.
    pub fn fixes_index(&self, depth: usize) -> bool {
        matches!(self.pieces.get(depth), Some((_, Piece::Index(_))))
    }
}

/// The two sides of a separator that occurs exactly once.
fn halves(text: &str, separator: char) -> Option<(&str, &str)> {
    text.split_once(separator).filter(|(_, right)| !right.contains(separator))
}

impl<'a> Piece<'a> {
    fn parse(text: &'a str, library: Library) -> Self {
        let bound = |text| usize::try_from(int_like(text)?).ok();
        if let Some(index) = int_like(text) {
            Self::Index(index)
        } else if text == "-" {
            Self::Elements(0..usize::MAX)
        } else if let Some((start, end)) = halves(text, '-').and_then(|(start, end)| bound(start).zip(bound(end))) {
            Self::Elements(start..end + usize::from(library == Library::JsonPatches))
        } else if let Some(pattern) = text.strip_prefix("@@") {
            Self::Keys(Pattern::new(pattern))
        } else if let Some((key, value)) = halves(text, '=') {
            Self::Having { key, value }
        } else {
            Self::Key(text)
        }
    }
}
