//! Reads a patch file as the loader does.

use bumpalo::Bump;
use strum::VariantNames;

use super::entry::{BOTH_SIDES, Condition, Patch, PatchFile, Path, Query, Reading};
use super::fields;
use super::reader::{Decoded, EntryReader};
use crate::edit::jpath::JPath;
use crate::edit::{Field, Op, pointer};
use crate::json::Value;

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

pub fn decode<'a>(arena: &'a Bump, text: &'a str, reading: Reading) -> Decoded<PatchFile<'a>> {
    let mut decoder = EntryReader::new(arena, text);
    let mut patches = decoder.entries(|decoder| decoder.patch(reading))?.unwrap_or_default();
    patches.shrink_to_fit();
    Ok(PatchFile { oddities: decoder.reader.finish()?, patches, strays: decoder.strays })
}

impl<'a> EntryReader<'a> {
    fn patch(&mut self, reading: Reading) -> Decoded<Patch<'a>> {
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
            reading,
            spans: Default::default(),
        };
        let (mut append, mut multiple) = (None, false);
        let known = &ENTRY_FIELDS[..ENTRY_FIELDS.len() - if reading.has_queries { 0 } else { QUERY_FIELDS }];
        let start = self.reader.offset();
        let is_object = self.object("an entry", known, |decoder, name| {
            let start = decoder.reader.offset();
            match name {
                "pathAppend" => append = decoder.text(name)?,
                "patchMultiple" => multiple = decoder.flag(name)?,
                _ => {
                    if let Some(field) = decoder.field(name, &mut patch)? {
                        patch.spans.set(field, start..decoder.reader.offset());
                    }
                }
            }
            Ok(())
        })?;
        patch.blank = !is_object;
        patch.spans.set(Field::Entry, start..self.reader.offset());
        patch.from = patch.from_text.map(|text| pointer::parse(self.arena, text));
        patch.path = patch.path_text.and_then(|text| self.path(reading, text, append.unwrap_or_default(), multiple));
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
                patch.file = self.file(patch.reading.home_is_game)?;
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

    fn path(&self, reading: Reading, text: &'a str, append: &'a str, multiple: bool) -> Option<Path<'a>> {
        if reading.has_queries && text.is_empty() {
            return None;
        }
        if reading.has_queries && text.starts_with('$') {
            return Some(Path::Query(Box::new(Query { program: JPath::compile(text), append, multiple })));
        }
        let joined = if append.is_empty() { text } else { self.arena.alloc_str(&[text, append].concat()) };
        Some(Path::Pointer(pointer::parse(self.arena, joined)))
    }

    fn file(&mut self, home_is_game: bool) -> Decoded<Option<&'a str>> {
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
}
