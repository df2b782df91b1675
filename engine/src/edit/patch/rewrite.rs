//! Changes the text of one entry of a patch file, and leaves its comments and layout as they are.

use std::ops::Range;

use bumpalo::Bump;

use super::fields::spells;
use crate::diagnostic::Replacement;
use crate::json::{Dialect, Peek, Reader, Value};

/// An entry as its author wrote it. All spans count from the start of the file.
pub struct EntryText<'a> {
    file: &'a str,
    span: Range<usize>,
    fields: Vec<FieldText>,
}

struct FieldText {
    name: String,
    is_quoted: bool,
    value: Range<usize>,
}

/// A text as JSON.
pub fn quoted(text: &str) -> String {
    Value::String(text).to_string()
}

/// `text` with the replacements made. They must not overlap; insertions at one place keep their order.
pub fn apply(text: &str, replacements: &[&Replacement]) -> String {
    let mut sorted = replacements.to_vec();
    sorted.sort_by_key(|replacement| (replacement.span.start, replacement.span.end));
    let mut result = String::with_capacity(text.len());
    let mut copied = 0;
    for Replacement { span, text: new } in sorted {
        result.push_str(&text[copied..span.start]);
        result.push_str(new);
        copied = span.end;
    }
    result + &text[copied..]
}

impl<'a> EntryText<'a> {
    /// `None` unless `span` holds an object with a field.
    pub fn read(file: &'a str, span: Range<usize>) -> Option<Self> {
        let arena = Bump::new();
        let text = file.get(span.clone())?;
        let mut reader = Reader::new(&arena, text, Dialect::Game);
        if reader.peek().ok()? != Peek::Object {
            return None;
        }
        reader.enter_object().ok()?;
        let mut fields = Vec::new();
        while let Some((name, key)) = reader.next_key().ok()? {
            let (_, value) = reader.value().ok()?;
            let is_quoted = text[key].starts_with(['"', '\'']);
            fields.push(FieldText {
                name: name.to_owned(),
                is_quoted,
                value: span.start + value.start..span.start + value.end,
            });
        }
        (!fields.is_empty()).then_some(Self { file, span, fields })
    }

    fn field(&self, name: &str) -> Option<&FieldText> {
        self.fields.iter().rfind(|field| spells(&field.name, name))
    }

    pub fn has(&self, name: &str) -> bool {
        self.field(name).is_some()
    }

    /// Gives a field this JSON as its value. A new field goes last.
    pub fn set(&self, name: &str, json: &str) -> Replacement {
        if let Some(field) = self.field(name) {
            return Replacement { span: field.value.clone(), text: json.to_owned() };
        }
        let last = &self.fields[self.fields.len() - 1];
        let key = if last.is_quoted { quoted(name) } else { name.to_owned() };
        let text = format!(",{}{key}: {json}", self.gap_before(last));
        Replacement { span: last.value.end..last.value.end, text }
    }

    /// A line break and an indent where the fields stand on lines of their own, and otherwise a space.
    fn gap_before(&self, field: &FieldText) -> &'a str {
        let before = &self.file[self.span.start..field.value.start];
        let Some(line_feed) = before.rfind('\n') else { return " " };
        let start = line_feed - usize::from(before[..line_feed].ends_with('\r'));
        let line = &before[line_feed + 1..];
        &before[start..before.len() - line.trim_start().len()]
    }

    /// Makes the entry run only if the mods of `loaded` are loaded, and `absent` is not.
    pub fn depend_on(&self, loaded: &[&str], absent: Option<&str>) -> Replacement {
        let loaded = loaded.iter().map(|id| format!(r#"{{ "modid": {} }}"#, quoted(id)));
        let absent = absent.map(|id| format!(r#"{{ "modid": {}, "invert": true }}"#, quoted(id)));
        let items = loaded.chain(absent).collect::<Vec<_>>().join(", ");
        let list = self.field("dependsOn").map(|field| field.value.clone());
        match list.filter(|list| self.file[list.clone()].contains('{')) {
            Some(list) => Replacement { span: list.start + 1..list.start + 1, text: format!("{items}, ") },
            None => self.set("dependsOn", &format!("[{items}]")),
        }
    }

    /// The entry's text with these replacements made.
    pub fn with(&self, replacements: &[Replacement]) -> String {
        let shift = |Replacement { span, text }: &Replacement| Replacement {
            span: span.start - self.span.start..span.end - self.span.start,
            text: text.clone(),
        };
        let shifted: Vec<_> = replacements.iter().map(shift).collect();
        apply(&self.file[self.span.clone()], &shifted.iter().collect::<Vec<_>>())
    }

    /// Puts these entries in this one's place.
    pub fn replace_by(&self, entries: &[String]) -> Replacement {
        Replacement { span: self.span.clone(), text: entries.join(&self.separator()) }
    }

    /// Puts an entry after this one.
    pub fn follow_by(&self, entry: &str) -> Replacement {
        Replacement { span: self.span.end..self.span.end, text: self.separator() + entry }
    }

    fn separator(&self) -> String {
        let before = &self.file[..self.span.start];
        match &before[before.trim_end().len()..] {
            "" => ", ".to_owned(),
            gap => format!(",{gap}"),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn rewrite(text: &str, change: impl Fn(&EntryText) -> Replacement) -> String {
        let entry = EntryText::read(text, 0..text.len()).unwrap();
        entry.with(&[change(&entry)])
    }

    #[test]
    fn changes_the_field_that_counts_and_keeps_comments() {
        let text = "{ File: 'a', /* why */ file: 'b' // last\n}";
        assert_eq!(rewrite(text, |entry| entry.set("file", "\"c\"")), "{ File: 'a', /* why */ file: \"c\" // last\n}");
    }

    #[test]
    fn adds_a_field_in_the_entry_s_own_style() {
        assert_eq!(rewrite("{ op: 1, }", |entry| entry.set("enabled", "false")), "{ op: 1, enabled: false, }");
        let text = "{\r\n\t\"op\": 1 // add\r\n}";
        let expected = "{\r\n\t\"op\": 1,\r\n\t\"enabled\": false // add\r\n}";
        assert_eq!(rewrite(text, |entry| entry.set("enabled", "false")), expected);
    }

    #[test]
    fn keeps_the_dependencies_that_are_there() {
        let guarded = |text| rewrite(text, |entry| entry.depend_on(&["b"], None));
        assert_eq!(guarded("{ dependson: [{modid:'a'}] }"), "{ dependson: [{ \"modid\": \"b\" }, {modid:'a'}] }");
        assert_eq!(guarded("{ dependsOn: null }"), "{ dependsOn: [{ \"modid\": \"b\" }] }");
    }
}
