//! Reads a list of entries as the game fills its typed fields: one field of the wrong type rejects the whole file.

use std::ops::Range;

use bumpalo::Bump;

use super::entry::{Dependency, Rejection, Stray};
use super::fields;
use crate::diagnostic::{Code, nearest};
use crate::json::{Dialect, Peek, Reader, SyntaxError, Value};

pub type Decoded<T> = Result<T, Box<Rejection>>;

impl From<SyntaxError> for Box<Rejection> {
    fn from(error: SyntaxError) -> Self {
        let message = error.message();
        let help = error.help().to_owned();
        Box::new(Rejection { code: Code::Syntax, message, help, span: error.span, entry: None })
    }
}

pub struct EntryReader<'a> {
    pub arena: &'a Bump,
    text: &'a str,
    pub reader: Reader<'a>,
    entries_read: usize,
    /// Fields that are not read, or are read twice.
    pub strays: Vec<Stray<'a>>,
}

impl<'a> EntryReader<'a> {
    pub fn new(arena: &'a Bump, text: &'a str) -> Self {
        Self { arena, text, reader: Reader::new(arena, text, Dialect::Game), entries_read: 0, strays: Vec::new() }
    }

    /// Calls `read` for each element of the file's array. `None` if the file is blank.
    pub fn entries<T>(&mut self, mut read: impl FnMut(&mut Self) -> Decoded<T>) -> Decoded<Option<Vec<T>>> {
        match self.reader.peek()? {
            Peek::End => return Ok(None),
            Peek::Array => self.reader.enter_array()?,
            _ => {
                let help = "put [ ] around the entries, even if there is only one";
                return self.blank("a patch file", "an array", help).map(|()| None);
            }
        }
        let mut entries = Vec::new();
        while self.reader.next_element()? {
            self.reader.peek()?;
            entries.push(read(self)?);
            self.entries_read += 1;
        }
        Ok(Some(entries))
    }

    pub fn dependencies(&mut self) -> Decoded<&'a [Option<Dependency<'a>>]> {
        if self.reader.peek()? != Peek::Array {
            return self.blank("`dependsOn`", "an array", "write dependsOn: [{ modid: \"name\" }]").map(|()| &[][..]);
        }
        let mut items = Vec::new();
        self.reader.enter_array()?;
        while self.reader.next_element()? {
            let mut item = Dependency::default();
            let is_object = self.object("an item of `dependsOn`", &["modid", "invert"], |decoder, name| {
                match name {
                    "modid" => item.mod_id = decoder.text(name)?,
                    _ => item.invert = decoder.flag(name)?,
                }
                Ok(())
            })?;
            items.push(is_object.then_some(item));
        }
        Ok(self.arena.alloc_slice_copy(&items))
    }

    /// Calls `read` with each field's name as `known` spells it. Returns false for a blank in place of the object.
    pub fn object(
        &mut self,
        what: &str,
        known: &'static [&'static str],
        mut read: impl FnMut(&mut Self, &'static str) -> Decoded<()>,
    ) -> Decoded<bool> {
        if self.reader.peek()? != Peek::Object {
            return self.blank(what, "an object", &format!("write {{ {}: … }}", known[0])).map(|()| false);
        }
        self.reader.enter_object()?;
        let mut seen = 0_u32;
        while let Some((name, span)) = self.reader.next_key()? {
            let position = known.iter().position(|known| fields::spells(name, known));
            let bit = position.map_or(0, |at| 1 << at);
            if position.is_none() || seen & bit != 0 {
                self.strays.push(Stray { name, span, known, repeated: position.is_some() });
            }
            seen |= bit;
            self.reader.peek()?;
            match position {
                Some(at) => read(self, known[at])?,
                None => drop(self.reader.value()?),
            }
        }
        Ok(true)
    }

    pub fn blank(&mut self, what: &str, wanted: &str, help: &str) -> Decoded<()> {
        self.convert(what, wanted, help, |value, _| fields::is_blank(value).then_some(()))
    }

    pub fn text(&mut self, name: &str) -> Decoded<Option<&'a str>> {
        self.convert(Quoted(name), "a text", "give one text in quotes", fields::text)
    }

    pub fn flag(&mut self, name: &str) -> Decoded<bool> {
        self.convert(Quoted(name), "true or false", "write true or false", |value, _| fields::flag(value))
    }

    pub fn named<T>(&mut self, name: &str, names: &[&str], convert: impl Fn(&Value) -> Option<T>) -> Decoded<T> {
        let (value, span) = self.reader.value()?;
        convert(&value).ok_or_else(|| {
            let help = match value.as_str().and_then(|text| nearest(text, names.iter().copied())) {
                Some(meant) => format!("did you mean \"{meant}\"?"),
                None => format!("use one of {}", names.join(", ")),
            };
            self.reject(span, format!("{} is no `{name}` that the game knows", value.preview(40)), help)
        })
    }

    pub fn convert<T>(
        &mut self,
        what: impl std::fmt::Display,
        wanted: &str,
        help: &str,
        convert: impl FnOnce(&Value<'a>, &'a str) -> Option<T>,
    ) -> Decoded<T> {
        let (value, span) = self.reader.value()?;
        convert(&value, &self.text[span.clone()]).ok_or_else(|| {
            self.reject(span, format!("{what} must be {wanted}, not {}", value.preview(40)), help.into())
        })
    }

    pub fn refuse_comment(&self, name: &str) -> Decoded<()> {
        if !self.reader.passed_comment() {
            return Ok(());
        }
        let at = self.reader.offset();
        let message = format!("the game cannot read a comment between `{name}:` and its value");
        Err(self.reject(at..at + 1, message, format!("move the comment above `{name}:`")))
    }

    fn reject(&self, span: Range<usize>, message: String, help: String) -> Box<Rejection> {
        Box::new(Rejection { code: Code::BadPatchFile, message, help, span, entry: Some(self.entries_read) })
    }
}

/// A field's name in backticks, formatted only if there is an error to report.
struct Quoted<'a>(&'a str);

impl std::fmt::Display for Quoted<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "`{}`", self.0)
    }
}
