//! Reads a text whole, or piece by piece for files whose fields need their spans, their spelling or their repetitions.

use std::ops::Range;

use bumpalo::Bump;

use super::cursor::Cursor;
use super::error::{Fault, Parsed, SyntaxError};
use super::limits::{MAX_ENTRIES, MAX_VALUES};
use super::parser::{END, Key, Open, Parser};
use super::{Dialect, Oddities, Value};

/// A parsed text.
#[derive(Clone, Debug)]
pub struct Document<'a> {
    pub root: Value<'a>,
    pub oddities: Oddities,
}

/// Parses a whole text. The tree borrows from `text` wherever it can.
pub fn parse<'a>(arena: &'a Bump, text: &'a str, dialect: Dialect) -> Result<Document<'a>, SyntaxError> {
    let mut reader = Reader::new(arena, text, dialect);
    let (root, _) = reader.value()?;
    Ok(Document { root, oddities: reader.finish()? })
}

/// The number of commas and opening brackets, which no count of a text's values can pass.
pub fn most_values(text: &str) -> usize {
    // Counted in bytes, which the compiler vectorises.
    let count = |chunk: &[u8]| chunk.iter().map(|&byte| u8::from((byte == b',') | (byte | 0x20 == b'{'))).sum::<u8>();
    text.as_bytes().chunks(192).map(|chunk| usize::from(count(chunk))).sum()
}

/// What comes next.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Peek {
    Object,
    Array,
    /// Anything else, holes and mistakes included: [`Reader::value`] tells them apart.
    Scalar,
    /// The end of the text.
    End,
}

/// Walks a text in order. Each value must be consumed: whole, or by entering it and reading to its end.
pub struct Reader<'a> {
    parser: Parser<'a>,
    at: usize,
    /// The end of the last colon, comma or opening bracket.
    gap_start: usize,
    /// The start of the innermost container's last value. `None` before its first.
    last_value: Option<usize>,
    open: Vec<Open>,
    /// The elements of the root array so far.
    entries: usize,
}

impl<'a> Reader<'a> {
    pub fn new(arena: &'a Bump, text: &'a str, dialect: Dialect) -> Self {
        Self {
            parser: Parser::new(arena, text, dialect),
            at: 0,
            gap_start: 0,
            last_value: None,
            open: Vec::new(),
            entries: 0,
        }
    }

    /// Skips white space and comments, and tells what follows without consuming it.
    #[inline]
    pub fn peek(&mut self) -> Result<Peek, SyntaxError> {
        Ok(match self.token()? {
            b'{' => Peek::Object,
            b'[' => Peek::Array,
            END => Peek::End,
            _ => Peek::Scalar,
        })
    }

    /// The current byte offset. After [`peek`](Self::peek), where the value starts.
    pub fn offset(&self) -> usize {
        self.at
    }

    /// Whether a comment lay between the last colon, comma or bracket and the value just peeked.
    pub fn passed_comment(&self) -> bool {
        self.parser.text.as_bytes()[self.gap_start..self.at].iter().any(|byte| matches!(byte, b'/' | b'#'))
    }

    /// Consumes the `[` that [`peek`](Self::peek) announced.
    pub fn enter_array(&mut self) -> Result<(), SyntaxError> {
        Ok(self.enter(b'[')?)
    }

    /// Consumes the `{` that [`peek`](Self::peek) announced.
    pub fn enter_object(&mut self) -> Result<(), SyntaxError> {
        Ok(self.enter(b'{')?)
    }

    /// Moves to the array's next element, or past its `]` if it has no more.
    #[inline]
    pub fn next_element(&mut self) -> Result<bool, SyntaxError> {
        let has_next = self.next_entry()?.is_some();
        self.entries += usize::from(has_next && self.open.len() == 1);
        if self.entries > MAX_ENTRIES {
            return Err(*Fault::TooManyEntries.at(self.parser.text, self.at));
        }
        Ok(has_next)
    }

    /// Moves past the object's next key and its colon, or past its `}` if it has no more.
    /// A repeated key is reported each time, and not noted as an oddity.
    #[inline]
    pub fn next_key(&mut self) -> Result<Option<(&'a str, Range<usize>)>, SyntaxError> {
        let key = match self.usual_key() {
            Some(key) => key,
            None => match self.next_entry()? {
                Some(open) => self.parser.key(self.at, open)?,
                None => return Ok(None),
            },
        };
        self.last_value = None;
        self.move_past_punctuation(key.colon + 1);
        Ok(Some((key.name, key.span)))
    }

    #[inline(always)]
    fn usual_key(&self) -> Option<Key<'a>> {
        let at = Cursor::new(self.parser.text, self.at);
        let at = if self.last_value.is_some() { at.eat(b",")? } else { at }.after_blanks();
        let ((name, colon), start) = (at.key(self.parser.dialect)?, at.offset_in(self.parser.text));
        Some(Key { name, span: start..start + colon, colon: start + colon })
    }

    /// Parses one whole value. A hole is null, with an empty span.
    #[inline]
    pub fn value(&mut self) -> Result<(Value<'a>, Range<usize>), SyntaxError> {
        let mut value = Value::Null;
        let end = match Cursor::new(self.parser.text, self.at).long_string_value(&mut value) {
            Some(end) => end.offset_in(self.parser.text),
            None => {
                self.token()?;
                self.refuse_excess()?;
                self.parser.value(&mut value, self.at, self.open.last().copied(), self.open.len())?
            }
        };
        let start = self.at;
        (self.at, self.last_value) = (end, Some(start));
        Ok((value, start..end))
    }

    /// Consumes an array that holds no text, comment or container, and gives what stands between its brackets, unread.
    /// Any other value is left where it is.
    pub fn plain_list(&mut self) -> Result<Option<&'a str>, SyntaxError> {
        if self.token()? != b'[' {
            return Ok(None);
        }
        let rest = &self.parser.text[self.at + 1..];
        let end = memchr::memchr3(b']', b'"', b'[', rest.as_bytes()).filter(|&end| rest.as_bytes()[end] == b']');
        let list =
            end.map(|end| &rest[..end]).filter(|list| memchr::memchr3(b'\'', b'/', b'{', list.as_bytes()).is_none());
        if let Some(list) = list {
            self.last_value = Some(self.at);
            self.at += list.len() + 2;
        }
        Ok(list)
    }

    /// Checks that only white space and comments follow.
    pub fn finish(mut self) -> Result<Oddities, SyntaxError> {
        if self.token()? != END {
            return Err(*Fault::TrailingText.at(self.parser.text, self.at));
        }
        let start = self.parser.space_end(0);
        let leading_comment = self.parser.comment_end(start)?.map(|end| start..end);
        Ok(Oddities { leading_comment, ..self.parser.oddities })
    }

    #[inline(always)]
    fn token(&mut self) -> Parsed<u8> {
        let (at, first) = self.parser.token(self.at)?;
        self.at = at;
        Ok(first)
    }

    /// Before the root value is read, refuses a text whose tree could take gigabytes.
    #[inline(always)]
    fn refuse_excess(&self) -> Parsed<()> {
        let text = self.parser.text;
        let is_too_many = text.len() > MAX_VALUES && self.open.is_empty() && most_values(text) > MAX_VALUES;
        if is_too_many { Err(Fault::TooManyValues.at(text, self.at)) } else { Ok(()) }
    }

    fn move_past_punctuation(&mut self, end: usize) {
        (self.at, self.gap_start) = (end, end);
    }

    fn enter(&mut self, opener: u8) -> Parsed<()> {
        if self.token()? != opener {
            return Err(Fault::ExpectedValue.at(self.parser.text, self.at));
        }
        self.refuse_excess()?;
        self.parser.room_for(self.at, self.open.len())?;
        self.open.push(Open::at(self.parser.text, self.at));
        self.move_past_punctuation(self.at + 1);
        self.last_value = None;
        Ok(())
    }

    /// Moves to the next entry and gives its container, or leaves the container.
    #[inline(always)]
    fn next_entry(&mut self) -> Parsed<Option<Open>> {
        let Some(&open) = self.open.last() else { return Ok(None) };
        if let Some(start) = self.last_value.take() {
            let (at, separator) = self.parser.separator(start..self.at, open)?;
            self.move_past_punctuation(at + usize::from(separator == b','));
        }
        if self.token()? != open.closer() {
            return Ok(Some(open));
        }
        self.open.pop();
        (self.at, self.last_value) = (self.at + 1, Some(open.at));
        Ok(None)
    }
}
