//! What is wrong with a board line, and where in it.

use simd_json::{Node, StaticNode};

use crate::cards::board::{Field, Flag};
use crate::diagnostic::{Code, Diagnostic, Location, SourceText, nearest};
use crate::json::{self, Dialect, Step};

const LONGEST_QUOTE: usize = 60;

/// Boxed, so that the common success stays in registers.
pub type Checked<T = ()> = Result<T, Box<Fault>>;

pub struct Fault {
    pub message: String,
    pub help: String,
    /// The keys and indexes that lead to it, innermost first.
    path: Vec<Part>,
    culprit: Culprit,
}

/// What to underline.
enum Culprit {
    Value,
    Key,
    Byte(usize),
}

enum Part {
    Key(String),
    Index(usize),
}

pub fn quote(text: &str) -> &str {
    &text[..text.floor_char_boundary(LONGEST_QUOTE)]
}

impl Fault {
    #[cold]
    pub fn new(message: impl Into<String>, help: impl Into<String>) -> Box<Self> {
        Box::new(Self { message: message.into(), help: help.into(), path: Vec::new(), culprit: Culprit::Value })
    }

    #[cold]
    pub fn expected(what: &str, found: &Node) -> Box<Self> {
        let found = match found {
            Node::String(text) => format!("the text {:?}", quote(text)),
            Node::Object { .. } => "an object".to_owned(),
            Node::Array { .. } => "a list".to_owned(),
            Node::Static(StaticNode::F64(number)) => format!("{number:?}"),
            Node::Static(value) => value.to_string(),
        };
        Self::new(format!("{found} cannot stand here"), format!("write {what}"))
    }

    #[cold]
    pub fn unknown_key<'k>(key: &str, known: impl Iterator<Item = &'k str>) -> Box<Self> {
        let help = match nearest(key, known) {
            Some(meant) => format!("did you mean `{meant}`?"),
            None => "remove it, or start it with `_` to make it a note".to_owned(),
        };
        Self::no_such_key(help)
    }

    /// A type, race or class that is written as a key.
    #[cold]
    pub fn flag_as_key(flag: Flag) -> Box<Self> {
        Self::no_such_key(format!(r#"write "{}": "{flag}""#, Field::holding(flag).name()))
    }

    fn no_such_key(help: String) -> Box<Self> {
        Box::new(Self { culprit: Culprit::Key, ..*Self::new("there is no such key", help) })
    }

    /// simd-json is quick to refuse a line; serde_json is better at saying why.
    #[cold]
    pub fn syntax(line: &[u8]) -> Box<Self> {
        let (reason, offset) = match (std::str::from_utf8(line), serde_json::from_slice::<serde_json::Value>(line)) {
            (Err(error), _) => ("it is not UTF-8".to_owned(), error.valid_up_to()),
            (_, Err(error)) => (
                error.to_string().split(" at line ").next().unwrap_or_default().to_owned(),
                error.column().saturating_sub(1),
            ),
            _ => ("a number or an escape is out of range".to_owned(), 0),
        };
        let help = "put each board on a line of its own, in UTF-8, without comments or trailing commas";
        let mut fault = Self::new(format!("this line is not strict JSON: {reason}"), help);
        fault.culprit = Culprit::Byte(offset);
        fault
    }

    pub fn locate(self, file: &str, number: usize, line: &[u8]) -> Diagnostic {
        let text = String::from_utf8_lossy(line);
        let steps = self.path.iter().rev().map(|part| match part {
            Part::Key(key) => Step::Key(key),
            Part::Index(index) => Step::Index(*index),
        });
        let value = || json::locate(&text, Dialect::Cards, &Vec::from_iter(steps));
        let span = match (self.culprit, self.path.first()) {
            (Culprit::Byte(offset), _) => Some(offset..offset + 1),
            (Culprit::Key, Some(Part::Key(key))) => {
                value().map(|value| text[..value.start].rfind(key).map_or(value, |start| start..start + key.len()))
            }
            _ => value(),
        };
        let place = span.map_or_else(|| Location::file(file), |span| SourceText::new(&text).locate(file, span));
        let names = self.path.iter().rev().map(|part| match part {
            Part::Key(key) => quote(key).to_owned(),
            Part::Index(index) => index.to_string(),
        });
        let message = match Vec::from_iter(names).join(".") {
            _ if self.path.is_empty() => self.message,
            path => format!("`{path}`: {}", self.message),
        };
        Diagnostic::error(Code::BadBoard, message).with_help(self.help).at(Location { line: Some(number), ..place })
    }
}

/// Adds a step to the path of a fault on its way out.
pub trait Within: Sized {
    fn within_key(self, key: &str) -> Self;
    fn within_index(self, index: usize) -> Self;
}

impl<T> Within for Checked<T> {
    #[inline(always)]
    fn within_key(self, key: &str) -> Self {
        self.map_err(|fault| deepen(fault, Part::Key(key.to_owned())))
    }

    #[inline(always)]
    fn within_index(self, index: usize) -> Self {
        self.map_err(|fault| deepen(fault, Part::Index(index)))
    }
}

#[cold]
fn deepen(mut fault: Box<Fault>, part: Part) -> Box<Fault> {
    fault.path.push(part);
    fault
}
