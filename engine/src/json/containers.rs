//! The loops over arrays and objects, where nearly all parsing time goes.
//!
//! They are bound by the number of instructions. So they guess that no comment or odd space follows, try the fast
//! path for what they find, and leave the rest to the plain path. An error is put aside in the parser, which lets a
//! result stay in two registers.

use std::hint::cold_path;
use std::ops::ControlFlow::{self, Break, Continue};

use super::cursor::{Cursor, fill};
use super::error::Parsed;
use super::keys::SeenKeys;
use super::parser::{Open, Parser};
use super::slots::Slots;
use super::{Member, Value};

/// Continue with the next entry, or break just past the closing bracket.
type Next<'a> = ControlFlow<Cursor<'a>, Cursor<'a>>;

impl<'a> Parser<'a> {
    /// Reads the array or object that `open` starts, inside `depth` others. Gives its end.
    pub(super) fn container(&mut self, slot: &mut Value<'a>, open: Open, depth: usize) -> Parsed<usize> {
        let start = Cursor::new(self.text, open.at);
        let end = if open.is_array { self.array(slot, start, depth) } else { self.object(slot, start, depth) };
        self.error.take().map_or_else(|| Ok(end.map_or(open.at, |end| self.offset(end))), Err)
    }

    #[inline(never)]
    fn array(&mut self, slot: &mut Value<'a>, start: Cursor<'a>, depth: usize) -> Option<Cursor<'a>> {
        self.check_depth(start, depth)?;
        let mut elements = Slots::new(&mut self.spare_elements[depth]);
        let mut at = start.skip(1).after_blanks();
        let end = loop {
            let element = elements.vacant(self.arena, || self.offset(at)).insert(Value::Null);
            let after = if let Some(after) = self.usual_value(element, at, depth + 1) {
                after?
            } else if let Some(end) = self.closing(at, b']')? {
                elements.pop();
                break end;
            } else {
                self.unusual_value(element, at, start, depth + 1)?
            };
            match self.next_entry(at, after, start, b']')? {
                Continue(next) => at = next,
                Break(end) => break end,
            }
        };
        fill(slot, Value::Array(elements.finish(&mut self.spare_elements[depth])));
        Some(end)
    }

    #[inline(never)]
    fn object(&mut self, slot: &mut Value<'a>, start: Cursor<'a>, depth: usize) -> Option<Cursor<'a>> {
        self.check_depth(start, depth)?;
        let mut members = Slots::new(&mut self.spare_members[depth]);
        let mut seen = SeenKeys::default();
        let mut at = start.skip(1).after_blanks();
        let end = loop {
            let (key, value) = if let Some((key, colon)) = at.key(self.dialect) {
                (key, at.after_colon(colon))
            } else if let Some(found) = long_key(at) {
                found
            } else if let Some(end) = self.closing(at, b'}')? {
                break end;
            } else {
                self.unusual_key(at, start)?
            };
            let member = if let Some(earlier) = seen.position(|| members.filled(), key) {
                self.note_duplicate(at, start);
                &mut members.filled_mut()[earlier]
            } else {
                members.vacant(self.arena, || self.offset(at)).insert(Member { key, value: Value::Null })
            };
            let after = match self.usual_value(&mut member.value, value, depth + 1) {
                Some(after) => after?,
                None => self.unusual_value(&mut member.value, value, start, depth + 1)?,
            };
            match self.next_entry(value, after, start, b'}')? {
                Continue(next) => at = next,
                Break(end) => break end,
            }
        };
        fill(slot, Value::Object(members.finish(&mut self.spare_members[depth])));
        Some(end)
    }

    /// `None` if there is no fast path for what is at `at`; else the value's end, unless it has an error.
    #[inline(always)]
    fn usual_value(&mut self, slot: &mut Value<'a>, at: Cursor<'a>, depth: usize) -> Option<Option<Cursor<'a>>> {
        match at.window()?[0] {
            b'"' => at.string(slot).or_else(|| long_string(at, slot)).map(Some),
            ..=b'9' => at.number(slot).map(Some),
            b'{' => Some(self.object(slot, at, depth)),
            b'[' => Some(self.array(slot, at, depth)),
            _ => at.keyword(slot).map(Some),
        }
    }

    /// Passes what follows the value between `value` and `after`, in the container at `start`.
    #[inline(always)]
    fn next_entry(&mut self, value: Cursor<'a>, after: Cursor<'a>, start: Cursor<'a>, closer: u8) -> Option<Next<'a>> {
        if let Some(next) = after.eat(b",") {
            return Some(Continue(next.after_blanks()));
        } else if let Some(end) = after.after_blanks().eat(&[closer]) {
            return Some(Break(end));
        }
        cold_path();
        let found = self.separator(self.offset(value)..self.offset(after), self.opened(start));
        let (at, separator) = self.check(found)?;
        let next = Cursor::new(self.text, at + 1);
        Some(if separator == closer { Break(next) } else { Continue(next) })
    }

    /// The end of `closer`, if that is the next token. The outer `None` is an error.
    #[inline(always)]
    fn closing(&mut self, from: Cursor<'a>, closer: u8) -> Option<Option<Cursor<'a>>> {
        cold_path();
        let (at, first) = self.check(self.token(self.offset(from)))?;
        Some((first == closer).then(|| Cursor::new(self.text, at + 1)))
    }

    /// Gives the key, and where its value should start.
    #[cold]
    fn unusual_key(&mut self, from: Cursor<'a>, start: Cursor<'a>) -> Option<(&'a str, Cursor<'a>)> {
        let key = self.check(self.key(self.offset(from), self.opened(start)))?;
        Some((key.name, Cursor::new(self.text, key.colon + 1).after_blanks()))
    }

    #[cold]
    fn unusual_value(
        &mut self,
        slot: &mut Value<'a>,
        from: Cursor<'a>,
        start: Cursor<'a>,
        depth: usize,
    ) -> Option<Cursor<'a>> {
        let end = self.value(slot, self.offset(from), Some(self.opened(start)), depth);
        self.check(end).map(|end| Cursor::new(self.text, end))
    }

    #[cold]
    fn note_duplicate(&mut self, key: Cursor<'a>, start: Cursor<'a>) {
        if self.oddities.duplicate_key.is_none() {
            self.oddities.duplicate_key = self.key(self.offset(key), self.opened(start)).ok().map(|key| key.span);
        }
    }

    #[inline(always)]
    fn check_depth(&mut self, start: Cursor<'a>, depth: usize) -> Option<()> {
        self.check(self.room_for(self.offset(start), depth))
    }

    #[inline(always)]
    fn check<T>(&mut self, result: Parsed<T>) -> Option<T> {
        result.map_err(|error| self.error = Some(error)).ok()
    }

    #[inline(always)]
    fn offset(&self, cursor: Cursor<'a>) -> usize {
        cursor.offset_in(self.text)
    }

    #[inline(always)]
    fn opened(&self, start: Cursor<'a>) -> Open {
        Open::at(self.text, self.offset(start))
    }
}

#[inline(never)]
fn long_string<'a>(at: Cursor<'a>, slot: &mut Value<'a>) -> Option<Cursor<'a>> {
    at.long_string_value(slot)
}

/// A quoted key, and where its value should start.
#[inline(never)]
fn long_key(at: Cursor<'_>) -> Option<(&str, Cursor<'_>)> {
    let (key, end) = at.long_string()?;
    Some((key, end.eat(b":")?.after_blanks()))
}
