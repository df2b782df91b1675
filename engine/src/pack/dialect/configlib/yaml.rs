//! Reads saved settings as ConfigLib does: every scalar is a text, or null.

use ahash::AHashMap;
use bumpalo::Bump;
use saphyr_parser::{Event, Marker, Parser, ScalarStyle, ScanError, StrInput};

use crate::json::{MAX_DEPTH, Member, Value};

/// A key of the top mapping.
pub(super) struct Line<'a> {
    pub key: &'a str,
    pub value: Value<'a>,
    /// From 1.
    pub number: usize,
}

pub(super) fn parse<'a>(arena: &'a Bump, text: &str) -> Result<Vec<Line<'a>>, ScanError> {
    let mut reader =
        Reader { arena, parser: Parser::new_from_str(text), anchors: AHashMap::new(), at: Marker::new(0, 1, 0) };
    loop {
        match reader.next()? {
            Event::StreamStart | Event::DocumentStart(_) => {}
            Event::MappingStart(..) => break,
            _ => return Err(reader.refuse("expected lines of the form `name: value`")),
        }
    }
    let lines = reader.mapping(1)?;
    match (reader.next()?, reader.next()?) {
        (Event::DocumentEnd, Event::StreamEnd) => Ok(lines),
        _ => Err(reader.refuse("a second document starts here")),
    }
}

/// The line at fault, and what is wrong. YAML takes `name:value` for one word, and stumbles only over what follows.
pub(super) fn cause<'e>(text: &str, error: &'e ScanError) -> (usize, &'e str) {
    let lacks_space = |line: &str| {
        line.split_once(':').is_some_and(|(key, value)| {
            let is_name =
                !key.is_empty() && key.chars().all(|letter| letter.is_alphanumeric() || "_-".contains(letter));
            is_name && !value.is_empty() && !value.starts_with([' ', '\t'])
        })
    };
    match text.lines().take(error.marker().line()).position(lacks_space) {
        Some(index) => (index + 1, "this line needs a plain space after its colon"),
        None => (error.marker().line(), error.info()),
    }
}

struct Reader<'a, 't> {
    arena: &'a Bump,
    parser: Parser<'t, StrInput<'t>>,
    /// Of scalars only, since aliases of containers can multiply a small file beyond any memory.
    anchors: AHashMap<usize, Value<'a>>,
    at: Marker,
}

impl<'a, 't> Reader<'a, 't> {
    fn refuse(&self, problem: &str) -> ScanError {
        ScanError::new_str(self.at, problem)
    }

    fn next(&mut self) -> Result<Event<'t>, ScanError> {
        let (event, span) = self.parser.next().unwrap_or_else(|| Err(self.refuse("the file ends too early")))?;
        self.at = span.start;
        Ok(event)
    }

    /// Of two lines with one key, the later counts.
    fn mapping(&mut self, depth: usize) -> Result<Vec<Line<'a>>, ScanError> {
        let (mut lines, mut places) = (Vec::new(), AHashMap::new());
        loop {
            let key: &str = match self.next()? {
                Event::MappingEnd => return Ok(lines),
                Event::Scalar(key, ..) => self.arena.alloc_str(&key),
                _ => return Err(self.refuse("a key must be a text")),
            };
            let number = self.at.line();
            let event = self.next()?;
            let line = Line { key, number, value: self.value(event, depth)? };
            match *places.entry(key).or_insert(lines.len()) {
                place if place < lines.len() => lines[place] = line,
                _ => lines.push(line),
            }
        }
    }

    fn value(&mut self, event: Event<'t>, depth: usize) -> Result<Value<'a>, ScanError> {
        match event {
            Event::Scalar(text, style, anchor, _) => {
                let is_null = style == ScalarStyle::Plain && matches!(&*text, "" | "~" | "null" | "Null" | "NULL");
                let value = if is_null { Value::Null } else { Value::String(self.arena.alloc_str(&text)) };
                self.anchors.insert(anchor, value.clone());
                Ok(value)
            }
            Event::Alias(anchor) => self
                .anchors
                .get(&anchor)
                .cloned()
                .ok_or_else(|| self.refuse("packmill follows no alias of a list or a mapping")),
            _ if depth >= MAX_DEPTH => Err(self.refuse(&format!("it is nested more than {MAX_DEPTH} levels deep"))),
            Event::MappingStart(..) => {
                let members = self.mapping(depth + 1)?.into_iter().map(|Line { key, value, .. }| Member { key, value });
                Ok(Value::Object(self.arena.alloc_slice_fill_iter(members)))
            }
            _ => {
                let mut elements = Vec::new();
                loop {
                    match self.next()? {
                        Event::SequenceEnd => return Ok(Value::Array(self.arena.alloc_slice_fill_iter(elements))),
                        event => elements.push(self.value(event, depth + 1)?),
                    }
                }
            }
        }
    }
}
