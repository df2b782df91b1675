//! Syntax errors, worded for people who edit JSON by hand.

use std::ops::Range;

use super::limits::{MAX_DEPTH, MAX_ENTRIES, MAX_INTEGER_LENGTH, MAX_VALUES};
use crate::diagnostic::{Code, Diagnostic, SourceText};

/// The most characters of the user's text that a message quotes.
const MAX_QUOTED: usize = 40;

/// Why a text is not JSON of the dialect asked for.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SyntaxError {
    /// The bytes at fault. Empty where something is missing.
    pub span: Range<usize>,
    fault: Fault,
    found: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Fault {
    Empty,
    ExpectedValue,
    ExpectedKey,
    MissingComma,
    ExpectedComma,
    MissingColon,
    CommentBeforeColon,
    ExtraComma,
    TrailingText,
    UnclosedBracket,
    WrongBracket { opened: usize },
    UnclosedString,
    UnclosedComment,
    WrongQuote,
    UnquotedKey,
    UnquotedValue,
    BadEscape,
    BadNumber,
    LongInteger,
    TooDeep,
    TooManyValues,
    TooManyEntries,
}

/// The error is boxed so that the parser's results stay in registers.
pub(super) type Parsed<T> = Result<T, Box<SyntaxError>>;

impl Fault {
    #[cold]
    pub(super) fn spanning(self, text: &str, span: Range<usize>) -> Box<SyntaxError> {
        let mut chars = text[span.clone()].chars();
        let mut found: String = chars.by_ref().take(MAX_QUOTED).collect();
        found.extend(chars.next().map(|_| '…'));
        Box::new(SyntaxError { span, fault: self, found })
    }

    /// Blames the one character that starts at `at`.
    #[cold]
    pub(super) fn at(self, text: &str, at: usize) -> Box<SyntaxError> {
        self.spanning(text, at..text.ceil_char_boundary(at + 1))
    }
}

/// Whether a file is one of the game's settings, or a copy of one. They hold passwords, so nothing may quote them.
pub fn holds_secrets(file: &str) -> bool {
    let name = file.rsplit('/').next().unwrap_or(file).to_ascii_lowercase();
    ["clientsettings", "serverconfig"].iter().any(|start| name.starts_with(start)) && !file.contains("assets/")
}

impl From<Box<Self>> for SyntaxError {
    fn from(error: Box<Self>) -> Self {
        *error
    }
}

impl SyntaxError {
    /// What is wrong.
    pub fn message(&self) -> String {
        let found = self.quoted();
        match self.fault {
            Fault::Empty => "the file holds no JSON value".into(),
            Fault::ExpectedValue => format!("expected a value, found {found}"),
            Fault::ExpectedKey => format!("expected a key, found {found}"),
            Fault::MissingComma => "a comma is missing here".into(),
            Fault::ExpectedComma => format!("expected a comma or a closing bracket, found {found}"),
            Fault::MissingColon => "a colon is missing after this key".into(),
            Fault::CommentBeforeColon => "a comment stands between a key and its colon".into(),
            Fault::ExtraComma => "one comma too many".into(),
            Fault::TrailingText => format!("found {found} after the end of the document"),
            Fault::UnclosedBracket => format!("this {found} is never closed"),
            Fault::WrongBracket { .. } => format!("this {found} does not match the bracket that is open"),
            Fault::UnclosedString => "the text that starts here has no closing quote".into(),
            Fault::UnclosedComment => "the comment that starts here is never closed".into(),
            Fault::WrongQuote => format!("{found} cannot start a text here"),
            Fault::UnquotedKey => format!("the key {found} needs quotes"),
            Fault::UnquotedValue => format!("{found} is not a value"),
            Fault::BadEscape => format!("{found} is not a known escape"),
            Fault::BadNumber => format!("{found} is not a valid number"),
            Fault::LongInteger => format!("a whole number may be at most {MAX_INTEGER_LENGTH} characters long"),
            Fault::TooDeep => format!("more than {MAX_DEPTH} brackets are open here"),
            Fault::TooManyValues => format!("the file has more than the limit of {MAX_VALUES} values"),
            Fault::TooManyEntries => format!("the file has more than the limit of {MAX_ENTRIES} entries"),
        }
    }

    /// What to do about it.
    pub fn help(&self) -> &'static str {
        match self.fault {
            Fault::Empty => "write `{}` or `[]` in it, or delete the file",
            Fault::ExpectedValue => "write a text in quotes, a number, true, false, null, `[…]` or `{…}` here",
            Fault::ExpectedKey => "between `{` and `}`, write each entry as \"key\": value",
            Fault::MissingComma => "put a comma between this entry and the next",
            Fault::ExpectedComma => "separate entries with commas, and check the brackets and quotes just before",
            Fault::MissingColon => "write the entry as \"key\": value",
            Fault::CommentBeforeColon => "move the comment in front of the key",
            Fault::ExtraComma => "remove this comma",
            Fault::TrailingText => "remove it, or look further up for a closing bracket too many",
            Fault::UnclosedBracket => "add the closing bracket; if the file looks cut off, copy or download it again",
            Fault::WrongBracket { .. } => "close `[` with `]` and `{` with `}`; one may be missing further up",
            Fault::UnclosedString => "end it with the same kind of quote; write a quote inside a text as \\\"",
            Fault::UnclosedComment => "end it with `*/`",
            Fault::WrongQuote => "use straight double quotes: \"like this\"",
            Fault::UnquotedKey => "put the key in double quotes",
            Fault::UnquotedValue => "put a text in double quotes; write true, false and null in lower case",
            Fault::BadEscape => "write a backslash as `\\\\`, or use `/` in a path; `\\u` needs four hex digits",
            Fault::BadNumber => "write it like 12, -0.5 or 1e3, or put it in double quotes if it is a text",
            Fault::LongInteger => "put it in double quotes",
            Fault::TooDeep => "look further up for missing closing brackets, or nest the data less deeply",
            Fault::TooManyValues | Fault::TooManyEntries => "split it into several files",
        }
    }

    /// The error as a `syntax` diagnostic in `file`, whose text is `source`.
    pub fn to_diagnostic(&self, file: &str, source: &SourceText<'_>) -> Diagnostic {
        let mut place = source.locate(file, self.span.clone());
        if holds_secrets(file) {
            place.excerpt = None;
            return Diagnostic::error(Code::Syntax, "the file is not valid JSON").with_help(self.help()).at(place);
        }
        let diagnostic = Diagnostic::error(Code::Syntax, self.message()).with_help(self.help()).at(place);
        match self.fault {
            Fault::WrongBracket { opened } => {
                diagnostic.with_related("it was opened here", None, Some(source.locate(file, opened..opened + 1)))
            }
            _ => diagnostic,
        }
    }

    /// The text at fault, by name where it would not show.
    fn quoted(&self) -> String {
        match self.found.chars().next() {
            None => "the end of the file".into(),
            Some('`') => "a backtick".into(),
            Some(char::REPLACEMENT_CHARACTER) => "bytes that are not UTF-8 text".into(),
            Some(first) if !first.is_ascii_graphic() && first.escape_debug().len() > 1 => {
                format!("the invisible character U+{:04X}", u32::from(first))
            }
            Some(_) => format!("`{}`", self.found),
        }
    }
}
