//! Source code on its way through `retag`. It is decoded strictly, since a guess would damage it.

use std::io::Read;
use std::path::Path;

use crate::diagnostic::{Code, SourceText};
use crate::rules::limits::CODE_SIZE;
use crate::rules::tags::{INPUT, check_size};
use crate::{Diagnostic, Result, json};

pub struct SourceCode {
    pub text: String,
    encoding: Encoding,
}

enum Encoding {
    Utf8 { mark: &'static str },
    Utf16(fn(u16) -> [u8; 2]),
}

impl SourceCode {
    pub fn read(input: impl Read) -> Result<Self> {
        let mut bytes = Vec::new();
        let read = input.take(CODE_SIZE as u64 + 1).read_to_end(&mut bytes);
        check_size(read.map_err(|error| Diagnostic::io("read", Path::new(INPUT), &error))?)?;
        let encoding = match bytes[..] {
            [0xFF, 0xFE, ..] => Encoding::Utf16(u16::to_le_bytes),
            [0xFE, 0xFF, ..] => Encoding::Utf16(u16::to_be_bytes),
            [0xEF, 0xBB, 0xBF, ..] => Encoding::Utf8 { mark: "\u{feff}" },
            _ => Encoding::Utf8 { mark: "" },
        };
        let code = Self { text: json::decode(&bytes).into_owned(), encoding };
        if code.encode(&code.text) == bytes {
            return Ok(code);
        }
        let at = code.text.find(char::REPLACEMENT_CHARACTER).unwrap_or(0);
        let problem = Diagnostic::error(Code::BadEncoding, "the code is neither UTF-8 nor UTF-16");
        Err(problem.at(SourceText::new(&code.text).locate(INPUT, at..at + 3)).with_help("save it as UTF-8").into())
    }

    /// `text` in this code's encoding.
    pub fn encode(&self, text: &str) -> Vec<u8> {
        match self.encoding {
            Encoding::Utf8 { mark } => [mark, text].concat().into_bytes(),
            Encoding::Utf16(to_bytes) => {
                std::iter::once(0xFEFF).chain(text.encode_utf16()).flat_map(to_bytes).collect()
            }
        }
    }
}
