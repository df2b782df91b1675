//! The line that a piece of configuration came from.

use std::sync::Arc;

use crate::diagnostic::{Code, SourceText};
use crate::{Diagnostic, Error, Location};

/// The file name of the defaults that stand in for `BaseCrysknife.ini`.
pub const BUILT_IN: &str = "(built-in defaults)";
/// Bytes of a line kept for excerpts, so that locating stays cheap however long the line is.
const KEPT: usize = 512;

#[derive(Clone, Debug)]
pub struct Origin(Arc<Line>);

#[derive(Debug)]
struct Line {
    file: Arc<str>,
    /// `None` for a command-line argument.
    number: Option<usize>,
    section: Arc<str>,
    text: Box<str>,
}

impl Origin {
    pub fn line(file: &Arc<str>, number: usize, section: &Arc<str>, text: &str) -> Self {
        let text = text[..text.floor_char_boundary(KEPT)].into();
        Self(Arc::new(Line { file: Arc::clone(file), number: Some(number), section: Arc::clone(section), text }))
    }

    /// Text that is in no file, such as a `-D` argument.
    pub fn named(name: &str) -> Self {
        Self(Arc::new(Line { file: name.into(), number: None, section: Arc::default(), text: Box::default() }))
    }

    /// The title of the section that holds the line, as it is written.
    pub fn section(&self) -> &str {
        &self.0.section
    }

    pub fn is_built_in(&self) -> bool {
        &*self.0.file == BUILT_IN
    }

    /// Equal for two readings of one line.
    pub fn identity(&self) -> (Arc<str>, Option<usize>) {
        (Arc::clone(&self.0.file), self.0.number)
    }

    /// Underlines `subject` if the line spells it out, and else the whole line.
    pub fn locate(&self, subject: &str) -> Location {
        let Line { file, number, text, .. } = &*self.0;
        if number.is_none() {
            return Location::file(&**file);
        }
        let span = match text.find(subject) {
            Some(start) if !subject.is_empty() => start..start + subject.len(),
            _ => text.len() - text.trim_start().len()..text.trim_end().len(),
        };
        Location { line: *number, ..SourceText::new(text).locate(&**file, span) }
    }

    pub fn error(&self, code: Code, message: impl Into<String>, help: impl Into<String>) -> Error {
        self.error_at("", code, message, help)
    }

    pub fn error_at(&self, subject: &str, code: Code, message: impl Into<String>, help: impl Into<String>) -> Error {
        Diagnostic::error(code, message).with_help(help).at(self.locate(subject)).into()
    }
}

/// Users' text for a message: in backticks, and cut short if it is long.
pub fn quoted(text: &str) -> String {
    let kept = &text[..text.floor_char_boundary(120)];
    format!("`{kept}{}`", if kept.len() < text.len() { "…" } else { "" })
}
