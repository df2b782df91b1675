//! Reads a patch file as the loader does: one field of the wrong type rejects it whole.

use std::ops::Range;

use bumpalo::Bump;
use strum::VariantNames;

use super::entry::{BOTH_SIDES, Condition, Dependency, Patch, PatchFile, Path, Query, Reading, Rejection, Stray};
use super::fields;
use crate::diagnostic::{Code, nearest};
use crate::edit::jpath::JPath;
use crate::edit::{Field, Op, pointer};
use crate::json::{Dialect, Peek, Reader, SyntaxError, Value};

/// Most used first. The game's loader does not know the last two.
const ENTRY_FIELDS: &[&str] = &[
    "op",
    "path",
    "value",
    "file",
    "side",
    "dependsOn",
    "condition",
    "fromPath",
    "enabled",
    "sideType",
    "pathAppend",
    "patchMultiple",
];
const QUERY_FIELDS: usize = 2;

type Decoded<T> = Result<T, Box<Rejection>>;

impl From<SyntaxError> for Box<Rejection> {
    fn from(error: SyntaxError) -> Self {
        let (message, help) = (error.message(), error.help().to_owned());
        Box::new(Rejection { code: Code::Syntax, message, help, span: error.span, entry: None })
    }
}

pub fn decode<'a>(arena: &'a Bump, text: &'a str, reading: Reading) -> Decoded<PatchFile<'a>> {
    let reader = Reader::new(arena, text, Dialect::Game);
    let mut decoder = Decoder { arena, text, reader, reading, patches: Vec::new(), strays: Vec::new() };
    match decoder.reader.peek()? {
        Peek::End => return Ok(PatchFile::default()),
        Peek::Array => {
            decoder.reader.enter_array()?;
            while decoder.reader.next_element()? {
                let patch = decoder.entry()?;
                decoder.patches.push(patch);
            }
        }
        _ => decoder.blank("a patch file", "an array", "put [ ] around the entries, even if there is only one")?,
    }
    Ok(PatchFile { oddities: decoder.reader.finish()?, patches: decoder.patches, strays: decoder.strays })
}

struct Decoder<'a> {
    arena: &'a Bump,
    text: &'a str,
    reader: Reader<'a>,
    reading: Reading,
    patches: Vec<Patch<'a>>,
    strays: Vec<Stray<'a>>,
}

impl<'a> Decoder<'a> {
    fn entry(&mut self) -> Decoded<Patch<'a>> {
        let mut patch = Patch {
            blank: false,
            op: Ok(Op::Add),
            file: None,
            path_text: None,
            path: None,
            from_text: None,
            from: None,
            value: None,
            sides: Some(BOTH_SIDES),
            enabled: true,
            depends_on: &[],
            condition: None,
            reading: self.reading,
            spans: Default::default(),
        };
        let (mut append, mut multiple) = (None, false);
        let known = &ENTRY_FIELDS[..ENTRY_FIELDS.len() - if self.reading.has_queries { 0 } else { QUERY_FIELDS }];
        self.reader.peek()?;
        let start = self.reader.offset();
        let is_object = self.object("an entry", known, |decoder, name| {
            let start = decoder.reader.offset();
            match name {
                "pathAppend" => append = decoder.text(name)?,
                "patchMultiple" => multiple = decoder.flag(name)?,
                _ => {
                    if let Some(field) = decoder.field(name, &mut patch)? {
                        patch.set_span(field, start..decoder.reader.offset());
                    }
                }
            }
            Ok(())
        })?;
        patch.blank = !is_object;
        patch.set_span(Field::Entry, start..self.reader.offset());
        patch.from = patch.from_text.map(|text| pointer::parse(self.arena, text));
        patch.path = patch.path_text.and_then(|text| self.path(text, append.unwrap_or_default(), multiple));
        Ok(patch)
    }

    /// Reads one field into `patch`, and returns the name of its span if one is kept.
    fn field(&mut self, name: &str, patch: &mut Patch<'a>) -> Decoded<Option<Field>> {
        Ok(Some(match name {
            "op" => {
                let number = self.named(name, Op::VARIANTS, |value| fields::named_number(value, Op::VARIANTS, 0))?;
                patch.op = usize::try_from(number).ok().and_then(Op::from_repr).ok_or(number);
                Field::Op
            }
            "path" => {
                patch.path_text = self.text(name)?;
                Field::Path
            }
            "fromPath" => {
                patch.from_text = self.text(name)?;
                Field::FromPath
            }
            "value" => {
                self.refuse_comment(name)?;
                patch.value = Some(self.reader.value()?.0);
                Field::Value
            }
            "file" => {
                patch.file = self.file()?;
                Field::File
            }
            "dependsOn" => {
                patch.depends_on = self.dependencies()?;
                Field::DependsOn
            }
            "condition" => {
                patch.condition = self.condition()?;
                Field::Condition
            }
            "enabled" => {
                patch.enabled = self.flag(name)?;
                return Ok(None);
            }
            _ => {
                let sides =
                    |value: &Value| if fields::is_blank(value) { Some(None) } else { fields::sides(value).map(Some) };
                patch.sides = self.named(name, &fields::SIDE_NAMES, sides)?;
                return Ok(None);
            }
        }))
    }

    fn path(&self, text: &'a str, append: &'a str, multiple: bool) -> Option<Path<'a>> {
        if self.reading.has_queries && text.is_empty() {
            return None;
        }
        if self.reading.has_queries && text.starts_with('$') {
            return Some(Path::Query(Box::new(Query { program: JPath::compile(text), append, multiple })));
        }
        let joined = if append.is_empty() { text } else { self.arena.alloc_str(&[text, append].concat()) };
        Some(Path::Pointer(pointer::parse(self.arena, joined)))
    }

    fn file(&mut self) -> Decoded<Option<&'a str>> {
        let home_is_game = self.reading.home_is_game;
        if !home_is_game {
            self.refuse_comment("file")?;
        }
        self.convert("`file`", "a text", "name one file, such as \"game:itemtypes/stick.json\"", |value, _| match value
        {
            Value::String(text) => Some(Some(*text)),
            Value::Null => Some(None),
            _ => fields::text(value, "").filter(|_| !home_is_game).map(|_| None),
        })
    }

    fn dependencies(&mut self) -> Decoded<&'a [Option<Dependency<'a>>]> {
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

    fn condition(&mut self) -> Decoded<Option<Condition<'a>>> {
        let mut condition = Condition::default();
        let is_object = self.object("`condition`", &["when", "isValue", "useValue"], |decoder, name| {
            match name {
                "when" => condition.when = decoder.text(name)?,
                "isValue" => condition.is_value = decoder.text(name)?,
                _ => condition.use_value = decoder.flag(name)?,
            }
            Ok(())
        })?;
        Ok(is_object.then_some(condition))
    }

    /// Calls `read` with each field's name as `known` spells it. Returns false for a blank in place of the object.
    fn object(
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

    fn blank(&mut self, what: &str, wanted: &str, help: &str) -> Decoded<()> {
        self.convert(what, wanted, help, |value, _| fields::is_blank(value).then_some(()))
    }

    fn text(&mut self, name: &str) -> Decoded<Option<&'a str>> {
        self.convert(Quoted(name), "a text", "give one text in quotes", fields::text)
    }

    fn flag(&mut self, name: &str) -> Decoded<bool> {
        self.convert(Quoted(name), "true or false", "write true or false", |value, _| fields::flag(value))
    }

    fn named<T>(&mut self, name: &str, names: &[&str], convert: impl Fn(&Value) -> Option<T>) -> Decoded<T> {
        let (value, span) = self.reader.value()?;
        convert(&value).ok_or_else(|| {
            let help = match value.as_str().and_then(|text| nearest(text, names.iter().copied())) {
                Some(meant) => format!("did you mean \"{meant}\"?"),
                None => format!("use one of {}", names.join(", ")),
            };
            self.reject(span, format!("{} is no `{name}` that the game knows", value.preview(40)), help)
        })
    }

    fn convert<T>(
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

    fn refuse_comment(&self, name: &str) -> Decoded<()> {
        if !self.reader.passed_comment() {
            return Ok(());
        }
        let (at, message) =
            (self.reader.offset(), format!("the game cannot read a comment between `{name}:` and its value"));
        Err(self.reject(at..at + 1, message, format!("move the comment above `{name}:`")))
    }

    fn reject(&self, span: Range<usize>, message: String, help: String) -> Box<Rejection> {
        Box::new(Rejection { code: Code::BadPatchFile, message, help, span, entry: Some(self.patches.len()) })
    }
}

/// A field's name in backticks, formatted only if there is an error to report.
struct Quoted<'a>(&'a str);

impl std::fmt::Display for Quoted<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "`{}`", self.0)
    }
}
