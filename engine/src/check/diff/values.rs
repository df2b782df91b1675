//! The values that differ between two versions of a document.

use serde::Serialize;

use crate::check::JsonText;
use crate::json::{Member, Step, Value, spell_pointer};
use crate::pack::provenance::likeness::{Members, counterpart, is_stranger};

/// A value or a whole file that differs once all edits have run. It serialises as the `"type":"change"` line.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(tag = "type", rename = "change")]
#[non_exhaustive]
pub struct ValueChange {
    /// The file's name, as `domain:path` for an asset.
    pub target: String,
    /// Empty for the whole file. Indexes count as after the update, but that of a removed element as before it.
    pub pointer: String,
    /// `added`, `removed` or `changed`; `reordered`, and then the values are lists of an object's keys; or
    /// `renamed`, and then they are the file's names.
    pub change: &'static str,
    /// `None` if it is added, or if a whole file is meant.
    pub before: Option<JsonText>,
    /// `None` if it is removed, or if a whole file is meant.
    pub after: Option<JsonText>,
}

impl ValueChange {
    pub(super) fn renamed(old: &str, new: &str) -> Self {
        let [before, after] = [old, new].map(|name| Some(JsonText::of(&Value::String(name))));
        Self { before, after, ..Self::of_file(new, "renamed") }
    }

    pub(super) fn of_file(target: &str, change: &'static str) -> Self {
        Self { target: target.to_owned(), pointer: String::new(), change, before: None, after: None }
    }
}

pub fn compare(target: &str, old: &Value, new: &Value) -> Vec<ValueChange> {
    let mut walk = Walk { target, at: Vec::new(), changes: Vec::new() };
    walk.values(Some(old), Some(new));
    walk.changes
}

struct Walk<'t, 'a> {
    target: &'t str,
    at: Vec<Step<'a>>,
    changes: Vec<ValueChange>,
}

impl<'a> Walk<'_, 'a> {
    fn values(&mut self, old: Option<&Value<'a>>, new: Option<&Value<'a>>) {
        if let Some((before, after)) = old.and_then(Value::as_object).zip(new.and_then(Value::as_object)) {
            let (old, new) = (Members::of(old), Members::of(new));
            self.key_order(
                before.iter().filter(|member| new.get(member.key).is_some()),
                after.iter().filter(|member| old.get(member.key).is_some()),
            );
            before
                .iter()
                .for_each(|member| self.inside(Step::Key(member.key), Some(&member.value), new.get(member.key)));
            let added = after.iter().filter(|member| old.get(member.key).is_none());
            return added.for_each(|member| self.inside(Step::Key(member.key), None, Some(&member.value)));
        }
        if let Some((before, after)) = old.and_then(Value::as_array).zip(new.and_then(Value::as_array)) {
            return self.elements(before, after);
        }
        let change = match (old, new) {
            (Some(old), Some(new)) if old == new => return,
            (Some(_), Some(_)) => "changed",
            (Some(_), None) => "removed",
            (None, _) => "added",
        };
        let (pointer, [before, after]) = (spell_pointer(&self.at), [old, new].map(|value| value.map(JsonText::of)));
        self.changes.push(ValueChange { pointer, before, after, ..ValueChange::of_file(self.target, change) });
    }

    /// The game tries `...ByType` patterns in file order, so the order of the keys that stay is part of the value.
    fn key_order<'v>(&mut self, old: impl Iterator<Item = &'v Member<'a>>, new: impl Iterator<Item = &'v Member<'a>>)
    where
        'a: 'v,
    {
        let key = |member: &Member<'a>| Value::String(member.key);
        let orders: [Vec<_>; 2] = [old.map(key).collect(), new.map(key).collect()];
        if orders[0] != orders[1] {
            let [before, after] = orders.map(|keys| Some(JsonText::of(&Value::Array(&keys))));
            let pointer = spell_pointer(&self.at);
            self.changes.push(ValueChange { pointer, before, after, ..ValueChange::of_file(self.target, "reordered") });
        }
    }

    fn inside(&mut self, step: Step<'a>, old: Option<&Value<'a>>, new: Option<&Value<'a>>) {
        self.at.push(step);
        self.values(old, new);
        self.at.pop();
    }

    /// Keeps the two arrays in step, so that one insertion is one change and not one for each element after it.
    fn elements(&mut self, old: &[Value<'a>], new: &[Value<'a>]) {
        let is_tuple = old.len() == new.len() && old.iter().all(|element| element.as_number().is_some());
        let (mut from, mut to) = (0, 0);
        while let (Some(before), Some(after)) = (old.get(from), new.get(to)) {
            let (ahead, behind) = match is_tuple {
                true => (Some(0), Some(0)),
                false => (counterpart(before, 0, &new[to..]), counterpart(after, 0, &old[from..])),
            };
            let (takes_old, takes_new) = match (ahead, behind) {
                (Some(0), Some(0)) => (true, true),
                // Whichever of the two has a better match further on waits for it.
                (None | Some(0), Some(_)) => (true, false),
                (Some(ahead), Some(behind)) if behind > 0 && behind < ahead => (true, false),
                (Some(_), _) => (false, true),
                (None, None) => (true, !is_stranger(before, after)),
            };
            self.inside(
                Step::Index(if takes_new { to } else { from }),
                takes_old.then_some(before),
                takes_new.then_some(after),
            );
            (from, to) = (from + usize::from(takes_old), to + usize::from(takes_new));
        }
        (from..old.len()).for_each(|index| self.inside(Step::Index(index), Some(&old[index]), None));
        (to..new.len()).for_each(|index| self.inside(Step::Index(index), None, Some(&new[index])));
    }
}
