//! Plain patches that turn one document into another, key order included.
//!
//! Patches cannot replace the root, and cannot add a key that looks like an index. Everything else is within reach.

use ahash::{AHashMap, AHashSet};
use bumpalo::Bump;

use crate::edit::{Op, pointer};
use crate::json::{self, Dialect, MAX_DEPTH, Member, Object, Step, Value};

/// A patch file's array and an entry's object stand around each value.
const MAX_VALUE_DEPTH: usize = MAX_DEPTH - 2;

#[derive(Debug)]
pub struct Change {
    op: Op,
    pointer: String,
    /// As JSON.
    value: Option<String>,
}

impl Change {
    /// As an entry of a patch file.
    pub fn entry(&self, file: &str, side: &str) -> String {
        let (file, op, path) = (Value::String(file), self.op.name(), Value::String(&self.pointer));
        let value = self.value.as_ref().map(|value| format!(r#","value":{value}"#)).unwrap_or_default();
        format!(r#"{{"side":"{side}","file":{file},"op":"{op}","path":{path}{value}}}"#)
    }
}

pub fn parse<'a>(arena: &'a Bump, bytes: &'a [u8]) -> Option<json::Document<'a>> {
    json::parse(arena, json::decode_in(arena, bytes), Dialect::Game).ok()
}

/// `None` if no patches can do it.
pub fn changes<'a>(from: &Value<'a>, to: &Value<'a>) -> Option<Vec<Change>> {
    let mut differ = Differ { steps: Vec::new(), changes: Vec::new() };
    differ.inside(from, to).map(|()| differ.changes)
}

struct Differ<'a> {
    steps: Vec<Step<'a>>,
    changes: Vec<Change>,
}

impl<'a> Differ<'a> {
    fn inside(&mut self, from: &Value<'a>, to: &Value<'a>) -> Option<()> {
        match (from.as_object(), from.as_array()) {
            _ if from == to => Some(()),
            (Some(from), _) => self.object(from, to.as_object()?),
            (_, from) => self.array(from?, to.as_array()?),
        }
    }

    /// Edits within the value where it can, and else replaces it.
    fn child(&mut self, step: Step<'a>, from: &Value<'a>, to: &Value<'a>) -> Option<()> {
        let before = self.changes.len();
        self.steps.push(step);
        let edited = self.inside(from, to);
        self.steps.pop();
        edited.or_else(|| {
            self.changes.truncate(before);
            self.push(Op::Replace, step, Some(to))
        })
    }

    /// A new key goes last, so only the keys up to the first that is new or out of order can stay.
    fn object(&mut self, from: Object<'_, 'a>, to: Object<'_, 'a>) -> Option<()> {
        let mut wanted = to.iter().peekable();
        let places: AHashMap<_, _> = from.iter().enumerate().map(|(place, member)| (member.key, place)).collect();
        for (place, old) in from.iter().enumerate() {
            match wanted.next_if(|new| places.get(new.key) == Some(&place)) {
                Some(new) => self.child(Step::Key(old.key), &old.value, &new.value)?,
                None => self.push(Op::Remove, Step::Key(old.key), None)?,
            }
        }
        wanted.try_for_each(|new| can_add(new.key).then(|| self.push(Op::Add, Step::Key(new.key), Some(&new.value)))?)
    }

    fn array(&mut self, from: &[Value<'a>], to: &[Value<'a>]) -> Option<()> {
        let same_tail = from.iter().rev().zip(to.iter().rev()).take_while(|(old, new)| old == new).count();
        let (from, to) = (&from[..from.len() - same_tail], &to[..to.len() - same_tail]);
        for (index, (old, new)) in from.iter().zip(to).enumerate() {
            self.child(Step::Index(index), old, new)?;
        }
        (to.len()..from.len()).rev().try_for_each(|index| self.push(Op::Remove, Step::Index(index), None))?;
        (from.len()..to.len()).try_for_each(|index| self.push(Op::Add, Step::Index(index), Some(&to[index])))
    }

    fn push(&mut self, op: Op, last: Step<'a>, value: Option<&Value>) -> Option<()> {
        let pointer = pointer::spell_steps(&self.steps) + &pointer::spell_steps(&[last]);
        let fits = value.is_none_or(|value| value.depth() <= MAX_VALUE_DEPTH);
        fits.then(|| self.changes.push(Change { op, pointer, value: value.map(Value::to_string) }))
    }
}

fn can_add(key: &str) -> bool {
    key != "-" && pointer::int_like(key).is_none()
}

/// A file from which patches can reach both sides' documents: the first, with any keys that only the second has and
/// that no patch could add.
pub fn common_base(first: &[u8], second: &[u8]) -> Vec<u8> {
    let arena = Bump::new();
    let merged = || {
        let (first, second) = (parse(&arena, first)?.root, parse(&arena, second)?.root);
        let (first, second) = (first.as_object()?, second.as_object()?);
        let mut members = interleave(&pinned(first), &pinned(second));
        let present: AHashSet<_> = members.iter().map(|member| member.key).collect();
        members.extend(first.iter().filter(|member| !present.contains(member.key)).cloned());
        Some(Value::Object(&members).to_string().into_bytes())
    };
    (first != second).then(merged).flatten().unwrap_or_else(|| first.to_vec())
}

/// The members up to the last that cannot be added: their order cannot be mended afterwards.
fn pinned<'v, 'a>(object: Object<'v, 'a>) -> Vec<&'v Member<'a>> {
    let loose = object.iter().rev().take_while(|member| can_add(member.key)).count();
    object.iter().take(object.len() - loose).collect()
}

/// Each key once, in the order of both lists as far as they agree.
fn interleave<'a>(first: &[&Member<'a>], second: &[&Member<'a>]) -> Vec<Member<'a>> {
    let in_first: AHashSet<_> = first.iter().map(|member| member.key).collect();
    let (mut merged, mut others) = (Vec::new(), second.iter().copied().peekable());
    for &member in first {
        merged.extend(std::iter::from_fn(|| others.next_if(|other| !in_first.contains(other.key))).cloned());
        others.next_if(|other| other.key == member.key);
        merged.push(member.clone());
    }
    merged.extend(others.filter(|other| !in_first.contains(other.key)).cloned());
    merged
}

#[cfg(test)]
mod tests {
    use fastrand::Rng;

    use super::*;
    use crate::edit::Editor;
    use crate::edit::patch::{self, Reading};

    const KEYS: [&str; 8] = ["a", "7", "b/~", "-", "%41", "", " 0", "c"];

    /// Its keys are in the order of `KEYS`, but for some that are moved to the end, as patches can do.
    fn object(rng: &mut Rng, depth: u32) -> String {
        let mut keys: Vec<_> = KEYS.into_iter().filter(|_| rng.bool()).collect();
        keys.sort_by_cached_key(|key| if can_add(key) { rng.u8(..4).saturating_sub(1) } else { 0 });
        let members: Vec<_> = keys.iter().map(|key| format!("{key:?}:{}", value(rng, depth))).collect();
        format!("{{{}}}", members.join(","))
    }

    fn value(rng: &mut Rng, depth: u32) -> String {
        match rng.u8(..4) {
            0 if depth > 0 => object(rng, depth - 1),
            1 if depth > 0 => {
                format!("[{}]", (0..rng.u8(..5)).map(|_| value(rng, depth - 1) + ",").collect::<String>())
            }
            _ => ["1", "1.0", "null", "\"x\""][rng.usize(..4)].to_owned(),
        }
    }

    #[test]
    fn patches_lead_from_the_common_base_to_each_side() {
        for seed in 0..500 {
            let (rng, arena) = (&mut Rng::with_seed(seed), Bump::new());
            let sides = [object(rng, 2), object(rng, 2)];
            let base = common_base(sides[0].as_bytes(), sides[1].as_bytes());
            for side in &sides {
                let (from, to) = (parse(&arena, &base).unwrap().root, parse(&arena, side.as_bytes()).unwrap().root);
                let entries: Vec<_> = changes(&from, &to).unwrap().iter().map(|one| one.entry("x", "server")).collect();
                let text = arena.alloc_str(&format!("[{}]", entries.join(",")));
                let file = patch::decode(&arena, text, Reading::default()).unwrap();
                let mut editor = Editor::new(&arena, from, ());
                for patch in &file.patches {
                    assert_eq!(patch::apply(&mut editor, patch, None).applied, 1, "seed {seed}");
                }
                assert_eq!(editor.root, to, "seed {seed}");
            }
        }
    }
}
