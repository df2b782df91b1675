//! Bytes to text, for every file that packmill reads. A byte order mark picks the encoding; else it is UTF-8.

use std::borrow::Cow;
use std::io::Read;

use bumpalo::Bump;
use encoding_rs::UTF_8;
use encoding_rs_io::DecodeReaderBytesBuilder;

use crate::diagnostic::{Code, Diagnostic, Location, Result, SourceText};

/// The text as the game reads it: without its byte order mark, and with U+FFFD for bad bytes.
pub fn decode(bytes: &[u8]) -> Cow<'_, str> {
    decode_noting_faults(bytes).0
}

/// As [`decode`], with converted text kept in the arena.
pub fn decode_in<'a>(arena: &'a Bump, bytes: &'a [u8]) -> &'a str {
    match decode(bytes) {
        Cow::Borrowed(text) => text,
        Cow::Owned(text) => arena.alloc_str(&text),
    }
}

/// For a file that is too large to read whole. UTF-16 is converted; bad bytes in UTF-8 are left for the parser to find.
pub fn decode_stream(bytes: impl Read) -> impl Read {
    DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(bytes)
}

/// As [`decode`], but refuses what it would garble. `file` is the name for the message.
pub fn decode_strict<'b>(bytes: &'b [u8], file: &str) -> Result<Cow<'b, str>> {
    let (text, has_faults) = decode_noting_faults(bytes);
    let (cause, place) = if text.contains('\0') {
        ("it holds zero bytes, as UTF-16 without a byte order mark does", Location::file(file))
    } else if has_faults {
        let at = text.find(char::REPLACEMENT_CHARACTER).unwrap_or(0);
        let place = SourceText::new(&text).locate(file, at..at + char::REPLACEMENT_CHARACTER.len_utf8());
        ("this letter is in another encoding, such as Windows' ANSI", place)
    } else {
        return Ok(text);
    };
    let problem = Diagnostic::error(Code::BadEncoding, format!("the file is not UTF-8: {cause}"));
    Err(problem.at(place).with_help("save it as UTF-8; in Notepad, that is under Save As, Encoding").into())
}

fn decode_noting_faults(bytes: &[u8]) -> (Cow<'_, str>, bool) {
    match bytes {
        // The game reads UTF-32 too, which encoding_rs does not.
        [0xFF, 0xFE, 0, 0, rest @ ..] => utf32(rest, u32::from_le_bytes),
        [0, 0, 0xFE, 0xFF, rest @ ..] => utf32(rest, u32::from_be_bytes),
        _ => {
            let (text, _, has_faults) = UTF_8.decode(bytes);
            (text, has_faults)
        }
    }
}

fn utf32(bytes: &[u8], unit: fn([u8; 4]) -> u32) -> (Cow<'static, str>, bool) {
    let letters = bytes.chunks(4).map(|bytes| char::from_u32(unit(bytes.try_into().ok()?)));
    let has_faults = letters.clone().any(|letter| letter.is_none());
    (letters.map(|letter| letter.unwrap_or(char::REPLACEMENT_CHARACTER)).collect(), has_faults)
}
