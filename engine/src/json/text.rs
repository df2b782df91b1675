//! The tokens that hold text: gaps, comments, strings and unquoted keys.

use std::ops::Range;

use unicode_general_category::{GeneralCategory, get_general_category};

use super::Dialect;
use super::cursor::Cursor;
use super::error::{Fault, Parsed};
use super::parser::{Parser, Token};
use super::scan::{self, byte_at};

fn is_space(character: char) -> bool {
    character == '\0' || character.is_whitespace()
}

/// Whether a character may be part of one of the game's unquoted keys. .NET tests UTF-16 units, one at a time.
fn is_word_character(character: char) -> bool {
    use GeneralCategory::*;
    match character {
        '\0'..='\x7F' => character.is_ascii_alphanumeric() || matches!(character, '_' | '$'),
        '\u{10000}'.. => false,
        _ => matches!(
            get_general_category(character),
            UppercaseLetter | LowercaseLetter | TitlecaseLetter | ModifierLetter | OtherLetter | DecimalNumber
        ),
    }
}

fn is_gson_key_character(character: char) -> bool {
    !is_space(character) && !matches!(character, '{' | '}' | '[' | ']' | ':' | ',' | ';' | '=' | '/' | '\\' | '#')
}

impl<'a> Parser<'a> {
    /// Skips white space and comments.
    #[inline]
    pub(super) fn token(&self, from: usize) -> Parsed<Token> {
        let next = Cursor::new(self.text, from).after_blanks();
        if let Some(&[first @ (b'"' | b','..=b'.' | b'0'..=b'~'), ..]) = next.window() {
            return Ok((next.offset_in(self.text), first));
        }
        self.gap_end(from).map(|at| (at, byte_at(self.text.as_bytes(), at)))
    }

    #[inline(never)]
    fn gap_end(&self, mut at: usize) -> Parsed<usize> {
        loop {
            at = self.space_end(at);
            match self.comment_end(at)? {
                Some(end) => at = end,
                None => return Ok(at),
            }
        }
    }

    pub(super) fn space_end(&self, from: usize) -> usize {
        self.run_end(scan::blank_end(self.text.as_bytes(), from), is_space)
    }

    pub(super) fn word_end(&self, from: usize) -> usize {
        self.run_end(from, is_word_character)
    }

    /// The end of a run of anything but space and punctuation: what a person would take for one word.
    pub(super) fn loose_word_end(&self, from: usize) -> usize {
        self.run_end(from, is_gson_key_character)
    }

    pub(super) fn run_end(&self, from: usize, belongs: impl Fn(char) -> bool) -> usize {
        self.text.len() - self.text[from..].trim_start_matches(belongs).len()
    }

    /// The end of the comment that starts at `at`, if one does.
    pub(super) fn comment_end(&self, at: usize) -> Parsed<Option<usize>> {
        let rest = &self.text.as_bytes()[at..];
        let line_end = || memchr::memchr2(b'\n', b'\r', rest).map_or(self.text.len(), |length| at + length);
        match rest {
            [b'/', b'/', ..] => Ok(Some(line_end())),
            [b'#', ..] if self.dialect == Dialect::Gson => Ok(Some(line_end())),
            [b'/', b'*', body @ ..] => match memchr::memmem::find(body, b"*/") {
                Some(length) => Ok(Some(at + length + "/**/".len())),
                None => Err(Fault::UnclosedComment.spanning(self.text, at..at + 2)),
            },
            _ => Ok(None),
        }
    }

    /// Reads the string whose opening quote is at `open`. Gives its content and its end.
    pub(super) fn string(&self, open: usize, quote: u8) -> Parsed<(&'a str, usize)> {
        let bytes = self.text.as_bytes();
        let stop = scan::quote_or_backslash(bytes, open + 1, quote);
        if byte_at(bytes, stop) == quote {
            Ok((&self.text[open + 1..stop], stop + 1))
        } else {
            self.escaped_string(open, quote)
        }
    }

    #[inline(never)]
    fn escaped_string(&self, open: usize, quote: u8) -> Parsed<(&'a str, usize)> {
        let text = self.text;
        let bytes = self.text.as_bytes();
        let mut content = self.unescaped.borrow_mut();
        content.clear();
        let mut at = open + 1;
        loop {
            let stop = scan::quote_or_backslash(bytes, at, quote);
            content.push_str(&text[at..stop]);
            if byte_at(bytes, stop) == quote {
                return Ok((self.arena.alloc_str(&content), stop + 1));
            } else if stop + 1 >= bytes.len() {
                return Err(Fault::UnclosedString.at(text, open));
            }
            let Some((character, length)) = unescape(&bytes[stop..]) else {
                return Err(Fault::BadEscape.spanning(text, stop..text.ceil_char_boundary(stop + 2)));
            };
            content.push(character);
            at = stop + length;
        }
    }

    /// Whether `span` is a string that runs over a line's end: the sign of a forgotten closing quote.
    pub(super) fn is_runaway_string(&self, span: Range<usize>) -> bool {
        let token = &self.text[span];
        token.starts_with(['"', '\'']) && token.contains(['\n', '\r'])
    }
}

/// The character that the escape at the start of `bytes` stands for, and the escape's length.
fn unescape(bytes: &[u8]) -> Option<(char, usize)> {
    let character = match *bytes.get(1)? {
        b'b' => '\u{8}',
        b'f' => '\u{C}',
        b'n' => '\n',
        b'r' => '\r',
        b't' => '\t',
        byte @ (b'\\' | b'/' | b'"' | b'\'') => char::from(byte),
        _ => {
            let units = std::iter::once(utf16_escape(bytes)?).chain(utf16_escape(&bytes[6..]));
            let character = char::decode_utf16(units).next()?.unwrap_or(char::REPLACEMENT_CHARACTER);
            return Some((character, 6 * character.len_utf16()));
        }
    };
    Some((character, 2))
}

fn utf16_escape(bytes: &[u8]) -> Option<u16> {
    let digits = bytes.strip_prefix(b"\\u")?.get(..4)?;
    digits.iter().try_fold(0, |unit, &digit| Some(unit << 4 | char::from(digit).to_digit(16)? as u16))
}
