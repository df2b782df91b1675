//! Patterns in which only `*` is special.

use super::Signature;

/// Case counts here.
#[derive(Debug)]
pub struct Glob {
    start: Box<[u8]>,
    /// The texts between stars.
    middle: Vec<Box<[u8]>>,
    /// The text after the last star, if there is a star.
    end: Option<Box<[u8]>>,
    /// What every match holds.
    pub needs: Signature,
}

impl Glob {
    pub fn new(text: &str) -> Self {
        let mut pieces = text.split('*').map(|piece| Box::<[u8]>::from(piece.as_bytes()));
        let start = pieces.next().unwrap_or_default();
        let end = pieces.next_back();
        let needs = text.split('*').map(Signature::of).fold(Signature::default(), Signature::union);
        Self { needs, start, middle: pieces.filter(|piece| !piece.is_empty()).collect(), end }
    }

    #[inline]
    pub fn matches(&self, text: &str) -> bool {
        let text = text.as_bytes();
        let Some(end) = &self.end else { return *text == *self.start };
        let Some(length) = text.len().checked_sub(self.start.len() + end.len()) else { return false };
        let (start_of_text, rest) = text.split_at(self.start.len());
        let (between, end_of_text) = rest.split_at(length);
        is_same(end_of_text, end)
            && is_same(start_of_text, &self.start)
            && self.middle.iter().try_fold(between, |rest, piece| after(rest, piece)).is_some()
    }
}

/// Pieces are short and mostly differ at once, so a loop beats a call to `memcmp`.
#[inline]
fn is_same(text: &[u8], piece: &[u8]) -> bool {
    text.iter().rev().zip(piece.iter().rev()).all(|(a, b)| a == b)
}

/// What follows the first `piece` in `text`.
#[inline]
fn after<'t>(text: &'t [u8], piece: &[u8]) -> Option<&'t [u8]> {
    let found = text.windows(piece.len()).position(|window| window[0] == piece[0] && is_same(window, piece))?;
    Some(&text[found + piece.len()..])
}
