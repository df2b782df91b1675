//! The parser's fast paths: the usual spelling of each token, read from a window of a few bytes.
//!
//! Each gives `None` for anything else, and near the end of the text. The parser then takes its plain path, which
//! alone reports errors. Checking that a token starts and ends on a character would add ten instructions to each.
#![allow(unsafe_code)]

use std::hint::cold_path;
use std::ops::Range;

use super::scan::{BLOCK, Block, byte_set};
use super::{Dialect, Value, is_date_like};

/// A block, and room for the punctuation around it.
const WINDOW: usize = BLOCK + 4;

/// A number runs over these bytes, and is then judged as a whole.
pub(super) static IS_NUMBER_BYTE: [bool; 256] = byte_set(b"0123456789abcdefABCDEFxX+-.");
static ENDS_KEYWORD: [bool; 256] = byte_set(b",]} \t\r\n");

/// Stores a value. A parsed value owns nothing, so the one that it replaces needs no drop.
#[inline(always)]
pub(super) fn fill<'a>(slot: &mut Value<'a>, value: Value<'a>) {
    std::mem::forget(std::mem::replace(slot, value));
}

/// What is left of a text.
#[derive(Clone, Copy)]
pub(super) struct Cursor<'a>(&'a [u8]);

impl<'a> Cursor<'a> {
    #[inline(always)]
    pub fn new(text: &'a str, offset: usize) -> Self {
        Self(&text.as_bytes()[offset..])
    }

    #[inline(always)]
    pub fn offset_in(self, text: &str) -> usize {
        text.len() - self.0.len()
    }

    #[inline(always)]
    pub fn skip(self, count: usize) -> Self {
        Self(&self.0[count..])
    }

    /// The next bytes. Their number is known, so indexing them needs no checks.
    #[inline(always)]
    pub fn window(self) -> Option<&'a [u8; WINDOW]> {
        let window = self.0.first_chunk().filter(|_| Block::is_available());
        if window.is_none() {
            cold_path();
        }
        window
    }

    /// Passes `token` if it comes next.
    #[inline(always)]
    pub fn eat(self, token: &[u8]) -> Option<Self> {
        self.window()?.starts_with(token).then(|| self.skip(token.len()))
    }

    /// Passes spaces, tabs and line breaks, except near the end of the text.
    #[inline(always)]
    pub fn after_blanks(mut self) -> Self {
        match self.window() {
            Some([b' ', b'!'..=u8::MAX, ..]) => return self.skip(1),
            Some([b'!'..=u8::MAX, ..]) => return self,
            _ => {}
        }
        while let Some(block) = self.window().and_then(|window| Block::load(window, 0)) {
            let blanks = first_bit(!block.blanks());
            self = self.skip(blanks);
            if blanks < BLOCK {
                break;
            }
        }
        self
    }

    /// A short key with no escapes that its colon follows at once. Gives the colon's distance too.
    #[inline(always)]
    pub fn key(self, dialect: Dialect) -> Option<(&'a str, usize)> {
        let window = self.window()?;
        if window[0] == b'"' {
            let close = closing_quote(window)?;
            // SAFETY: there is a quote on each side.
            (close > 1 && window[close + 1] == b':').then(|| (unsafe { self.text(1..close) }, close + 1))
        } else {
            let colon = first_bit(!Block::load(window, 0)?.alphanumerics());
            let is_usual = colon > 0 && window[colon] == b':' && dialect != Dialect::Cards;
            // SAFETY: the range holds ASCII, and is not empty.
            is_usual.then(|| (unsafe { self.text(0..colon) }, colon))
        }
    }

    /// Passes the colon that [`key`](Self::key) found, and one space after it.
    #[inline(always)]
    pub fn after_colon(self, colon: usize) -> Self {
        if self.0[colon + 1] == b' ' {
            return self.skip(colon + 2);
        }
        cold_path();
        self.skip(colon + 1)
    }

    /// A short string with no escapes.
    #[inline(always)]
    pub fn string(self, slot: &mut Value<'a>) -> Option<Self> {
        // The only date that is this short starts with `/Date(`.
        let window = self.window().filter(|window| window[0] == b'"' && window[1] != b'/')?;
        let close = closing_quote(window)?;
        // SAFETY: there is a quote on each side.
        fill(slot, Value::String(unsafe { self.text(1..close) }));
        Some(self.skip(close + 1))
    }

    /// A string of any length with no escapes, and its end.
    #[inline(always)]
    pub fn long_string(self) -> Option<(&'a str, Self)> {
        let mut rest = self.eat(b"\"")?;
        loop {
            let window = rest.window()?;
            let stops = Block::load(window, 0)?.quotes_or_backslashes(b'"');
            if stops != 0 {
                let end = rest.skip(first_bit(stops));
                // SAFETY: there is a quote on each side.
                return end.eat(b"\"").map(|after| (unsafe { self.text(1..self.0.len() - end.0.len()) }, after));
            }
            rest = rest.skip(BLOCK);
        }
    }

    /// As [`long_string`](Self::long_string), for a value that is no date.
    #[inline(always)]
    pub fn long_string_value(self, slot: &mut Value<'a>) -> Option<Self> {
        let (content, end) = self.long_string().filter(|(content, _)| !is_date_like(content))?;
        fill(slot, Value::String(content));
        Some(end)
    }

    /// A short number with no exponent that is spelled as the tree keeps it.
    #[inline(always)]
    pub fn number(self, slot: &mut Value<'a>) -> Option<Self> {
        let window = self.window()?;
        let sign = usize::from(window[0] == b'-');
        let NumberShape { end, point, after_fraction } =
            NumberShape::of_short(window, sign).or_else(|| NumberShape::of_long(window, sign))?;
        // One comparison for "0 and then a digit": a branch on the 0 alone would often be mispredicted.
        let is_padded = u16::from_be_bytes([window[sign], window[sign + 1]]).wrapping_sub(0x3030) < 10;
        if point == sign || is_padded {
            return None;
        }
        let has_fraction = point < end;
        let is_strict = if has_fraction {
            window[point] == b'.' && end > point + 1 && after_fraction >= end
        } else {
            !window.starts_with(b"-0")
        };
        if !is_strict || IS_NUMBER_BYTE[usize::from(window[end])] {
            return None;
        }
        // SAFETY: the range holds digits, perhaps with a sign and a point, and is not empty.
        let spelled = unsafe { self.text(0..end) };
        fill(slot, if has_fraction { Value::Float(spelled) } else { Value::Integer(spelled) });
        Some(self.skip(end))
    }

    /// `true`, `false` or `null`.
    #[inline(always)]
    pub fn keyword(self, slot: &mut Value<'a>) -> Option<Self> {
        let window = self.window()?;
        let word = |word: &[u8]| self.eat(word).filter(|_| ENDS_KEYWORD[usize::from(window[word.len()])]);
        if let Some(end) = word(b"false") {
            fill(slot, Value::Bool(false));
            Some(end)
        } else if let Some(end) = word(b"true") {
            fill(slot, Value::Bool(true));
            Some(end)
        } else {
            word(b"null").inspect(|_| fill(slot, Value::Null))
        }
    }

    /// # Safety
    /// Each end of the range must have an ASCII byte on one side of it.
    #[inline(always)]
    unsafe fn text(self, range: Range<usize>) -> &'a str {
        let bytes = &self.0[range];
        debug_assert!(str::from_utf8(bytes).is_ok());
        // SAFETY: the bytes are part of a `str`, and a position next to an ASCII byte is never inside a character.
        unsafe { str::from_utf8_unchecked(bytes) }
    }
}

/// Where the parts of a number seem to end.
struct NumberShape {
    /// It has a test of its own, so that the next token need not wait for the others.
    end: usize,
    /// The first byte after the sign that is no digit.
    point: usize,
    /// The second.
    after_fraction: usize,
}

impl NumberShape {
    /// Up to seven bytes fit an integer register, which answers in half the time of a vector.
    #[inline(always)]
    fn of_short(window: &[u8; WINDOW], sign: usize) -> Option<Self> {
        let word = u64::from_le_bytes(*window.first_chunk()?);
        let each = |byte: u8| u64::from_le_bytes([byte; 8]);
        // A byte outside a range gets its top bit set. Carries spoil only the bytes after the number's end.
        let stops = (word.wrapping_sub(each(b'-')) | word.wrapping_add(each(0x7F - b'9'))) & each(0x80);
        let others = ((word ^ each(b'0')).wrapping_add(each(0x7F - 9)) & each(0x80)) ^ ((sign as u64) << 7);
        let first = |bits: u64| bits.trailing_zeros() as usize / 8;
        (stops != 0).then(|| Self {
            end: first(stops),
            point: first(others | stops),
            after_fraction: first((others & others.wrapping_sub(1)) | stops),
        })
    }

    #[inline(always)]
    fn of_long(window: &[u8; WINDOW], sign: usize) -> Option<Self> {
        let block = Block::load(window, 0)?;
        let others = !block.digits() ^ sign as u32;
        let after_fraction = (others & (others - 1)).trailing_zeros() as usize;
        Some(Self { end: first_bit(!block.number_bytes()), point: first_bit(others), after_fraction })
    }
}

/// The end of a string that has no escapes and ends in the block after its opening quote.
#[inline(always)]
fn closing_quote(window: &[u8; WINDOW]) -> Option<usize> {
    let block = Block::load(window, 1)?;
    // The position depends on the quotes alone, so that the next token need not wait for the check.
    let quotes = block.equal_to(b'"');
    let is_plain = quotes != 0 && block.equal_to(b'\\') & (quotes ^ (quotes - 1)) == 0;
    is_plain.then(|| 1 + quotes.trailing_zeros() as usize)
}

/// The first of a block's bytes that has its bit set, or the block's size.
#[inline(always)]
fn first_bit(bits: u32) -> usize {
    (bits | 1 << BLOCK).trailing_zeros() as usize
}
