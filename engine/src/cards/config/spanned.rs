//! A config file's JSON with the place of each key and value.

use std::ops::Range;

use ahash::AHashSet;
use bumpalo::Bump;

use crate::json::{Dialect, Peek, Reader, SyntaxError, Value};

/// The file, a hook, its `values` and a rule.
const LEVELS: usize = 4;

pub struct Spanned<'a> {
    pub span: Range<usize>,
    pub shape: Shape<'a>,
}

pub enum Shape<'a> {
    /// Of members with one key, only the last is kept.
    Object(Vec<Member<'a>>),
    Array(Vec<Spanned<'a>>),
    Other(Value<'a>),
}

pub struct Member<'a> {
    pub key: &'a str,
    pub key_span: Range<usize>,
    pub value: Spanned<'a>,
}

impl<'a> Spanned<'a> {
    pub fn parse(arena: &'a Bump, text: &'a str) -> Result<Self, SyntaxError> {
        let mut reader = Reader::new(arena, text, Dialect::Cards);
        let root = Self::read(&mut reader, LEVELS)?;
        reader.finish().map(|_| root)
    }

    fn read(reader: &mut Reader<'a>, levels: usize) -> Result<Self, SyntaxError> {
        let next = reader.peek()?;
        let start = reader.offset();
        let shape = match next {
            Peek::Object if levels > 0 => {
                let (mut members, mut seen) = (Vec::new(), AHashSet::new());
                reader.enter_object()?;
                while let Some((key, key_span)) = reader.next_key()? {
                    members.push(Member { key, key_span, value: Self::read(reader, levels - 1)? });
                }
                members.reverse();
                members.retain(|member| seen.insert(member.key));
                members.reverse();
                Shape::Object(members)
            }
            Peek::Array if levels > 0 => {
                let mut elements = Vec::new();
                reader.enter_array()?;
                while reader.next_element()? {
                    elements.push(Self::read(reader, levels - 1)?);
                }
                Shape::Array(elements)
            }
            _ => return reader.value().map(|(value, span)| Self { span, shape: Shape::Other(value) }),
        };
        Ok(Self { span: start..start + 1, shape })
    }
}

/// Maps offsets in a string's value to offsets in the file, past its escapes.
pub struct StringOffsets {
    start: usize,
    /// After each escape: the offset in the value, and how much longer the source is by then.
    shifts: Vec<(usize, usize)>,
}

impl StringOffsets {
    /// `span` covers the string in `source` with its quotes.
    pub fn new(source: &str, span: &Range<usize>, value: &str) -> Self {
        let raw = &source.as_bytes()[span.start + 1..];
        let mut shifts = Vec::new();
        let mut shift = 0;
        for (at, c) in value.char_indices() {
            let written = match raw.get(at + shift..at + shift + 2) {
                Some(b"\\u") => 6 * c.len_utf16(),
                Some([b'\\', _]) => 2,
                _ => continue,
            };
            shift += written.saturating_sub(c.len_utf8());
            shifts.push((at + c.len_utf8(), shift));
        }
        Self { start: span.start + 1, shifts }
    }

    pub fn in_source(&self, span: Range<usize>) -> Range<usize> {
        let map = |offset: usize| {
            let passed = &self.shifts[..self.shifts.partition_point(|&(at, _)| at <= offset)];
            self.start + offset + passed.last().map_or(0, |&(_, shift)| shift)
        };
        map(span.start)..map(span.end)
    }
}
