//! The grammar: one pass of recursive descent, straight into the arena.
//!
//! Methods take an offset and give the next one, which keeps the position in a register.

use std::ops::Range;

use bumpalo::Bump;

use super::error::{Fault, Parsed, SyntaxError};
use super::keys::SeenKeys;
use super::scan::byte_at;
use super::text::{END, is_typographic_quote};
use super::{Member, Reader, Value, is_date_like};

/// The most arrays and objects that may be open at once, as in the game.
pub const MAX_DEPTH: usize = 64;

/// Which departures from strict JSON are accepted. All take comments and trailing commas.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Dialect {
    /// Vintage Story's assets, as Newtonsoft.Json reads them.
    Game,
    /// Modifiers and their targets: `#` comments and freer unquoted keys, but only strict numbers and words.
    Gson,
    /// Card configs: keys and texts need double quotes.
    Cards,
}

/// A parsed text.
#[derive(Clone, Debug)]
pub struct Document<'a> {
    pub root: Value<'a>,
    pub oddities: Oddities,
}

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

/// Parses a whole text. The tree borrows from `text` wherever it can.
pub fn parse<'a>(arena: &'a Bump, text: &'a str, dialect: Dialect) -> Result<Document<'a>, SyntaxError> {
    let mut reader = Reader::new(arena, text, dialect);
    let (root, _) = reader.value()?;
    Ok(Document { root, oddities: reader.finish()? })
}

/// An array or object that is being read.
#[derive(Clone, Copy, Debug)]
pub(super) struct Open {
    /// The offset of its opening bracket.
    pub at: usize,
    pub closer: u8,
}

pub(super) struct Parser<'a> {
    pub arena: &'a Bump,
    pub text: &'a str,
    pub dialect: Dialect,
    pub oddities: Oddities,
    /// The entries of all open containers, innermost last. They move to the arena once their number is known.
    elements: Vec<Value<'a>>,
    members: Vec<Member<'a>>,
}

impl<'a> Parser<'a> {
    pub fn new(arena: &'a Bump, text: &'a str, dialect: Dialect) -> Self {
        Self { arena, text, dialect, oddities: Oddities::default(), elements: Vec::new(), members: Vec::new() }
    }

    /// Reads the value whose first byte, at `at`, is `first`. It lies in `depth` containers, the innermost `parent`.
    #[inline(always)]
    pub fn value(&mut self, at: usize, first: u8, parent: Option<Open>, depth: usize) -> Parsed<(Value<'a>, usize)> {
        match first {
            b'"' => self.string_value(at, b'"'),
            b'0'..=b'9' | b'-' | b'.' => self.number(at),
            b'{' => self.object(at, depth),
            b'[' => self.array(at, depth),
            b',' | END => self.absent_value(at, parent).map(|end| (Value::Null, end)),
            _ => self.word(at),
        }
    }

    #[inline(always)]
    pub fn string_value(&mut self, at: usize, quote: u8) -> Parsed<(Value<'a>, usize)> {
        let (content, end) = self.string(at, quote)?;
        if is_date_like(content) && self.dialect == Dialect::Game {
            self.oddities.date.get_or_insert(at..end);
        }
        Ok((Value::String(content), end))
    }

    fn array(&mut self, start: usize, depth: usize) -> Parsed<(Value<'a>, usize)> {
        let open = self.open(start, b']', depth)?;
        let base = self.elements.len();
        let (mut at, mut next) = self.token(start + 1)?;
        while next != b']' {
            let (element, end) = self.value(at, next, Some(open), depth + 1)?;
            self.elements.push(element);
            (at, next) = self.after_entry(at..end, open)?;
        }
        Ok((Value::Array(self.arena.alloc_slice_fill_iter(self.elements.drain(base..))), at + 1))
    }

    fn object(&mut self, start: usize, depth: usize) -> Parsed<(Value<'a>, usize)> {
        let open = self.open(start, b'}', depth)?;
        let base = self.members.len();
        let mut seen = SeenKeys::default();
        let (mut at, mut next) = self.token(start + 1)?;
        while next != b'}' {
            let (key, key_end) = self.key(at, next, open)?;
            let earlier = seen.position(&self.members[base..], key);
            if earlier.is_some() {
                self.oddities.duplicate_key.get_or_insert(at..key_end);
            }
            (at, next) = self.token(self.colon_end(at..key_end, open)?)?;
            let (value, end) = self.value(at, next, Some(open), depth + 1)?;
            match earlier {
                Some(position) => self.members[base + position].value = value,
                None => self.members.push(Member { key, value }),
            }
            (at, next) = self.after_entry(at..end, open)?;
        }
        Ok((Value::Object(self.arena.alloc_slice_fill_iter(self.members.drain(base..))), at + 1))
    }

    #[inline(always)]
    pub fn open(&self, at: usize, closer: u8, depth: usize) -> Parsed<Open> {
        if depth < MAX_DEPTH { Ok(Open { at, closer }) } else { Err(Fault::TooDeep.at(self.text, at)) }
    }

    #[inline(always)]
    pub fn key(&self, at: usize, first: u8, open: Open) -> Parsed<(&'a str, usize)> {
        match first {
            b'"' => self.string(at, b'"'),
            b',' | b']' | END => Err(self.misplaced(at, open, Fault::ExtraComma)),
            _ => self.loose_key(at),
        }
    }

    /// The offset just past the colon that follows `key`.
    #[inline(always)]
    pub fn colon_end(&self, key: Range<usize>, open: Open) -> Parsed<usize> {
        if byte_at(self.text.as_bytes(), key.end) == b':' { Ok(key.end + 1) } else { self.distant_colon_end(key, open) }
    }

    #[cold]
    fn distant_colon_end(&self, key: Range<usize>, open: Open) -> Parsed<usize> {
        let (at, next) = self.token(key.end)?;
        let after_space = self.space_end(key.end);
        let word_end = self.loose_word_end(key.start);
        let is_bare = !self.text[key.start..].starts_with(['"', '\'']);
        Err(match next {
            b':' if at == after_space || self.dialect != Dialect::Game => return Ok(at + 1),
            b':' => Fault::CommentBeforeColon.spanning(self.text, after_space..at),
            _ if self.is_runaway_string(key.clone()) => Fault::UnclosedString.at(self.text, key.start),
            _ if is_bare && word_end > key.end => Fault::UnquotedKey.spanning(self.text, key.start..word_end),
            END => Fault::UnclosedBracket.at(self.text, open.at),
            _ => Fault::MissingColon.spanning(self.text, key),
        })
    }

    /// Passes the comma after `value`. Gives the first token of the next entry, or the closing bracket.
    #[inline(always)]
    pub fn after_entry(&self, value: Range<usize>, open: Open) -> Parsed<(usize, u8)> {
        let (at, next) = self.separator(value, open)?;
        if next == b',' { self.token(at + 1) } else { Ok((at, next)) }
    }

    /// The comma or closing bracket after `value`.
    #[inline(always)]
    pub fn separator(&self, value: Range<usize>, open: Open) -> Parsed<(usize, u8)> {
        let (at, next) = self.token(value.end)?;
        if next == b',' || next == open.closer { Ok((at, next)) } else { Err(self.no_separator(value, at, open)) }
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
            (Some(_), Dialect::Game) | (Some(Open { closer: b']', .. }), Dialect::Gson) if is_comma => {
                self.oddities.hole.get_or_insert(at..at + 1);
                Ok(at)
            }
            (Some(open @ Open { closer: b']', .. }), _) => Err(self.misplaced(at, open, Fault::ExtraComma)),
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
