//! The grammar: one pass of recursive descent, straight into the arena.
//!
//! This is the plain path, which reads every spelling and reports every error. Its methods take an offset and give
//! the next one.

use std::array::from_fn;
use std::cell::RefCell;
use std::ops::Range;

use bumpalo::Bump;

use super::cursor::fill;
use super::error::{Fault, Parsed, SyntaxError};
use super::limits::MAX_DEPTH;
use super::scan::byte_at;
use super::slots::Slots;
use super::{Dialect, Member, Value, is_date_like};

/// What [`Parser::token`] gives at the end of the text. A NUL in the text is white space, so it is never a token.
pub(super) const END: u8 = 0;

/// A token's offset and first byte.
pub(super) type Token = (usize, u8);

/// The span of the first of each thing that parses, but may not mean what its author thinks.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Oddities {
    /// A comment before the root value.
    pub leading_comment: Option<Range<usize>>,
    /// `undefined`, or a comma where a value should start. Both are read as null.
    pub hole: Option<Range<usize>>,
    /// A string value that the game would rewrite as a date.
    pub date: Option<Range<usize>>,
    /// A key that its object already had.
    pub duplicate_key: Option<Range<usize>>,
}

/// An array or object that is being read.
#[derive(Clone, Copy, Debug)]
pub(super) struct Open {
    /// The offset of its opening bracket.
    pub at: usize,
    pub is_array: bool,
}

impl Open {
    #[inline(always)]
    pub fn at(text: &str, at: usize) -> Self {
        Self { at, is_array: byte_at(text.as_bytes(), at) == b'[' }
    }

    #[inline(always)]
    pub fn closer(self) -> u8 {
        if self.is_array { b']' } else { b'}' }
    }
}

pub(super) struct Key<'a> {
    pub name: &'a str,
    pub span: Range<usize>,
    pub colon: usize,
}

pub(super) struct Parser<'a> {
    pub arena: &'a Bump,
    pub text: &'a str,
    pub dialect: Dialect,
    pub oddities: Oddities,
    /// Where a string with escapes is put together.
    pub unescaped: RefCell<String>,
    /// The error that ended the reading of a container, until it is reported.
    pub error: Option<Box<SyntaxError>>,
    /// Vacant slots for the next array and the next object at each depth.
    pub spare_elements: [Slots<'a, Value<'a>>; MAX_DEPTH],
    pub spare_members: [Slots<'a, Member<'a>>; MAX_DEPTH],
}

impl<'a> Parser<'a> {
    pub fn new(arena: &'a Bump, text: &'a str, dialect: Dialect) -> Self {
        let (spare_elements, spare_members) = (from_fn(|_| Default::default()), from_fn(|_| Default::default()));
        Self {
            arena,
            text,
            unescaped: RefCell::default(),
            error: None,
            dialect,
            oddities: Oddities::default(),
            spare_elements,
            spare_members,
        }
    }

    /// Reads the next value into `slot`. It lies in `depth` containers, the innermost `parent`.
    pub fn value(&mut self, slot: &mut Value<'a>, from: usize, parent: Option<Open>, depth: usize) -> Parsed<usize> {
        let (at, first) = self.token(from)?;
        match first {
            b'"' => self.string_value(slot, at, b'"'),
            b'0'..=b'9' | b'-' | b'.' => self.number(slot, at),
            b'{' | b'[' => self.container(slot, Open::at(self.text, at), depth),
            b',' | END => self.absent_value(at, parent).inspect(|_| fill(slot, Value::Null)),
            _ => self.word(slot, at),
        }
    }

    pub fn string_value(&mut self, slot: &mut Value<'a>, at: usize, quote: u8) -> Parsed<usize> {
        let (content, end) = self.string(at, quote)?;
        fill(slot, Value::String(content));
        if is_date_like(content) && self.dialect == Dialect::Game {
            self.oddities.date.get_or_insert(at..end);
        }
        Ok(end)
    }

    /// Checks that the bracket at `at` may open inside `depth` others.
    #[inline(always)]
    pub fn room_for(&self, at: usize, depth: usize) -> Parsed<()> {
        if depth < MAX_DEPTH { Ok(()) } else { Err(Fault::TooDeep.at(self.text, at)) }
    }

    /// Reads the next key, and finds its colon.
    pub fn key(&self, from: usize, open: Open) -> Parsed<Key<'a>> {
        let (at, _) = self.token(from)?;
        let (name, end) = self.key_name(at, open)?;
        let is_close = byte_at(self.text.as_bytes(), end) == b':';
        Ok(Key { name, span: at..end, colon: if is_close { end } else { self.distant_colon(at..end, open)? } })
    }

    fn key_name(&self, at: usize, open: Open) -> Parsed<(&'a str, usize)> {
        let end = match (byte_at(self.text.as_bytes(), at), self.dialect) {
            (b'"', _) => return self.string(at, b'"'),
            (b',' | b']' | END, _) => return Err(self.misplaced(at, open, Fault::ExtraComma)),
            (_, Dialect::Cards) => at,
            (b'\'', _) => return self.string(at, b'\''),
            (_, Dialect::Game) => self.word_end(at),
            (_, Dialect::Gson) => self.loose_word_end(at),
        };
        if end == at {
            return Err(self.not_a_token(at, Fault::UnquotedKey, Fault::ExpectedKey));
        }
        Ok((&self.text[at..end], end))
    }

    #[cold]
    fn distant_colon(&self, key: Range<usize>, open: Open) -> Parsed<usize> {
        let (at, next) = self.token(key.end)?;
        let after_space = self.space_end(key.end);
        let word_end = self.loose_word_end(key.start);
        let is_bare = !self.text[key.start..].starts_with(['"', '\'']);
        Err(match next {
            b':' if at == after_space || self.dialect != Dialect::Game => return Ok(at),
            b':' => Fault::CommentBeforeColon.spanning(self.text, after_space..at),
            _ if self.is_runaway_string(key.clone()) => Fault::UnclosedString.at(self.text, key.start),
            _ if is_bare && word_end > key.end => Fault::UnquotedKey.spanning(self.text, key.start..word_end),
            END => Fault::UnclosedBracket.at(self.text, open.at),
            _ => Fault::MissingColon.spanning(self.text, key),
        })
    }

    /// The comma or closing bracket after `value`, which may start with the gap before it.
    #[inline]
    pub fn separator(&self, value: Range<usize>, open: Open) -> Parsed<Token> {
        let (at, next) = self.token(value.end)?;
        if next == b',' || next == open.closer() {
            return Ok((at, next));
        }
        Err(self.no_separator(self.token(value.start)?.0..value.end, at, open))
    }

    #[cold]
    fn no_separator(&self, value: Range<usize>, at: usize, open: Open) -> Box<SyntaxError> {
        let starts_entry = self.text[at..].starts_with(['"', '\'', '{', '[', '-']) || self.word_end(at) > at;
        let touches = at == value.end;
        if touches && self.is_runaway_string(value.clone()) {
            Fault::UnclosedString.at(self.text, value.start)
        } else if touches && byte_at(self.text.as_bytes(), value.start).is_ascii_digit() && self.word_end(at) > at {
            Fault::BadNumber.spanning(self.text, value.start..self.loose_word_end(at))
        } else if starts_entry {
            Fault::MissingComma.spanning(self.text, value.end..value.end)
        } else {
            self.misplaced(at, open, Fault::ExpectedComma)
        }
    }

    /// A comma or the end of the text stands where a value should. A hole is empty, so this gives `at` as its end.
    #[cold]
    fn absent_value(&mut self, at: usize, parent: Option<Open>) -> Parsed<usize> {
        let is_comma = at < self.text.len();
        match (parent, self.dialect) {
            (Some(_), Dialect::Game) | (Some(Open { is_array: true, .. }), Dialect::Gson) if is_comma => {
                self.oddities.hole.get_or_insert(at..at + 1);
                Ok(at)
            }
            (Some(open @ Open { is_array: true, .. }), _) => Err(self.misplaced(at, open, Fault::ExtraComma)),
            (Some(open), _) => Err(self.misplaced(at, open, Fault::ExpectedValue)),
            (None, _) if is_comma => Err(Fault::ExpectedValue.at(self.text, at)),
            (None, _) => Err(Fault::Empty.spanning(self.text, 0..0)),
        }
    }

    /// Blames the brackets if the token at `at` is a closing one or the end, and else reports `fault`.
    #[cold]
    fn misplaced(&self, at: usize, open: Open, fault: Fault) -> Box<SyntaxError> {
        match byte_at(self.text.as_bytes(), at) {
            END => Fault::UnclosedBracket.at(self.text, open.at),
            b']' | b'}' => Fault::WrongBracket { opened: open.at }.at(self.text, at),
            _ => fault.at(self.text, at),
        }
    }

    /// The error for text at `at` that is no key or value: `unquoted` if it is a word, else `unexpected`.
    #[cold]
    pub fn not_a_token(&self, at: usize, unquoted: Fault, unexpected: Fault) -> Box<SyntaxError> {
        let end = self.loose_word_end(at);
        match self.text[at..].chars().next() {
            Some(first) if first == '\'' || is_typographic_quote(first) => Fault::WrongQuote.at(self.text, at),
            Some(first) if end > at && (first.is_ascii_graphic() || first.is_alphanumeric()) => {
                unquoted.spanning(self.text, at..end)
            }
            _ => unexpected.at(self.text, at),
        }
    }
}

pub(super) fn is_typographic_quote(character: char) -> bool {
    matches!(character, '‘' | '’' | '“' | '”' | '„' | '«' | '»' | '`')
}
