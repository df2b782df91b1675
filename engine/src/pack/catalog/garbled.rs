//! Patch files that were saved in Windows' ANSI encoding, whose accented letters the game loses.

use bumpalo::Bump;

use super::{Catalog, File};
use crate::diagnostic::{Code, Diagnostic, SourceText};
use crate::json::{self, Dialect, Value};

const LOST_LETTER: &str = "\u{FFFD}";

impl Catalog {
    /// Warns of the first text that has lost a letter. One in a comment does no harm.
    pub fn report_garbled_patches(&self, file: &File, text: &str) {
        if !file.path.contains("patches/") || memchr::memmem::find(text.as_bytes(), LOST_LETTER.as_bytes()).is_none() {
            return;
        }
        let arena = Bump::new();
        let document = json::parse(&arena, text, Dialect::Game);
        let Some(garbled) = document.as_ref().ok().and_then(|document| first_garbled(&document.root)) else { return };
        let source = SourceText::new(text);
        let place = source.locate(self.display(&file.supply), source.span_of(garbled).unwrap_or(0..0));
        let warning =
            Diagnostic::warning(Code::BadEncoding, "a letter of this text is not UTF-8, so the game loses it");
        self.report(warning.at(place).with_help("save the file as UTF-8").in_mod(&self.source(file).owner));
    }
}

fn first_garbled<'a>(value: &Value<'a>) -> Option<&'a str> {
    match value {
        Value::String(text) => Some(*text).filter(|text| text.contains(LOST_LETTER)),
        Value::Array(elements) => elements.iter().find_map(first_garbled),
        _ => value.as_object()?.iter().find_map(|member| first_garbled(&member.value)),
    }
}
