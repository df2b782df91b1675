//! The game reads type and recipe files that no patch rewrote with another reader than the rest.

use std::ops::Range;

use ahash::AHashSet;
use bumpalo::Bump;

use super::merge::object_of;
use crate::json::{self, Dialect, Member, Peek, Reader, SyntaxError, Value};

/// Also accepts a text that ends after a value with brackets still open, and moves a repeated key to its last place.
pub fn parse_leniently<'a>(arena: &'a Bump, text: &'a str) -> Result<Value<'a>, SyntaxError> {
    match json::parse(arena, text, Dialect::Game) {
        Ok(document) if document.oddities.duplicate_key.is_none() => Ok(document.root),
        _ => {
            let mut lenient = Lenient { reader: Reader::new(arena, text, Dialect::Game), arena, text, is_cut: false };
            let root = lenient.value()?;
            if !lenient.is_cut {
                lenient.reader.finish()?;
            }
            Ok(root)
        }
    }
}

struct Lenient<'a> {
    reader: Reader<'a>,
    arena: &'a Bump,
    text: &'a str,
    /// The text has ended inside a container.
    is_cut: bool,
}

impl<'a> Lenient<'a> {
    fn value(&mut self) -> Result<Value<'a>, SyntaxError> {
        match self.reader.peek()? {
            Peek::Object => {
                self.reader.enter_object()?;
                let mut members = Vec::new();
                while let Some((key, _)) = self.next(members.is_empty(), Reader::next_key)? {
                    members.push(Member { key, value: self.value()? });
                }
                let mut later = AHashSet::new();
                members.reverse();
                members.retain(|member| later.insert(member.key));
                members.reverse();
                Ok(object_of(self.arena, members))
            }
            Peek::Array => {
                self.reader.enter_array()?;
                let mut elements = Vec::new();
                while self.next(elements.is_empty(), Reader::next_element)? {
                    elements.push(self.value()?);
                }
                Ok(Value::Array(self.arena.alloc_slice_fill_iter(elements)))
            }
            Peek::Scalar | Peek::End => Ok(self.reader.value()?.0),
        }
    }

    /// Moves on to a container's next entry. The end of the text closes a container that has an entry.
    fn next<T: Default>(
        &mut self,
        is_first: bool,
        advance: fn(&mut Reader<'a>) -> Result<T, SyntaxError>,
    ) -> Result<T, SyntaxError> {
        if self.is_cut {
            return Ok(T::default());
        }
        let rest = &self.text[self.reader.offset()..];
        advance(&mut self.reader).or_else(|error| {
            self.is_cut = !is_first && Reader::new(self.arena, rest, Dialect::Game).peek() == Ok(Peek::End);
            if self.is_cut { Ok(T::default()) } else { Err(error) }
        })
    }
}

/// The first comment in each gap between the entries of a root array. The game takes such a comment for an entry.
pub fn root_comments(text: &str) -> Vec<Range<usize>> {
    let mut comments = Vec::new();
    let mut note = |gap: Range<usize>| {
        if let Some(slash) = text[gap.clone()].find('/') {
            let start = gap.start + slash;
            comments.push(start..text[start..gap.end].find(['\r', '\n']).map_or(gap.end, |length| start + length));
        }
    };
    if !text.contains("//") && !text.contains("/*") {
        return comments;
    }
    let arena = Bump::new();
    let mut reader = Reader::new(&arena, text, Dialect::Game);
    if reader.enter_array().is_ok() {
        let mut gap_start = reader.offset();
        while let Ok(has_more) = reader.next_element() {
            note(gap_start..reader.offset());
            match has_more.then(|| reader.value()) {
                Some(Ok((_, span))) => gap_start = span.end,
                _ => break,
            }
        }
    }
    comments
}
