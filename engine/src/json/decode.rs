//! Bytes to text, as .NET reads a file: the byte order mark picks the encoding, and bad bytes become U+FFFD.

use std::borrow::Cow;

use bumpalo::Bump;

const REPLACEMENT: char = char::REPLACEMENT_CHARACTER;

/// The text of a file, without its byte order mark. Valid UTF-8 is borrowed.
pub fn decode(bytes: &[u8]) -> Cow<'_, str> {
    match bytes {
        [0xFF, 0xFE, 0, 0, rest @ ..] => utf32(rest, u32::from_le_bytes).into(),
        [0, 0, 0xFE, 0xFF, rest @ ..] => utf32(rest, u32::from_be_bytes).into(),
        [0xFF, 0xFE, rest @ ..] => utf16(rest, u16::from_le_bytes).into(),
        [0xFE, 0xFF, rest @ ..] => utf16(rest, u16::from_be_bytes).into(),
        [0xEF, 0xBB, 0xBF, rest @ ..] | rest => {
            simdutf8::basic::from_utf8(rest).map_or_else(|_| String::from_utf8_lossy(rest), Cow::Borrowed)
        }
    }
}

/// As [`decode`], with converted text kept in the arena.
pub fn decode_in<'a>(arena: &'a Bump, bytes: &'a [u8]) -> &'a str {
    match decode(bytes) {
        Cow::Borrowed(text) => text,
        Cow::Owned(text) => arena.alloc_str(&text),
    }
}

fn utf16(bytes: &[u8], unit: impl Fn([u8; 2]) -> u16) -> String {
    let (units, torn) = bytes.as_chunks();
    let chars = char::decode_utf16(units.iter().copied().map(unit)).map(|found| found.unwrap_or(REPLACEMENT));
    chars.chain(torn.first().map(|_| REPLACEMENT)).collect()
}

fn utf32(bytes: &[u8], unit: impl Fn([u8; 4]) -> u32) -> String {
    let (units, torn) = bytes.as_chunks();
    let chars = units.iter().map(|&bytes| char::from_u32(unit(bytes)).unwrap_or(REPLACEMENT));
    chars.chain(torn.first().map(|_| REPLACEMENT)).collect()
}
