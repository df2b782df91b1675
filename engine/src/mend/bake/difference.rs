//! Plain patches that turn one document into another, key order included.
//!
//! Patches cannot replace the root, and cannot add a key that looks like an index. Everything else is within reach.

use ahash::AHashMap;
use bumpalo::Bump;

use super::plain::{PlainPatch, is_key};
use crate::edit::Op;
use crate::json::{Object, Value};

/// Where a value waits while its key goes to the end. The game refuses a move if one path starts with the other.
const SPARE_KEYS: [&str; 2] = ["packmill-spare", "spare-packmill"];

/// `None` if no patches can do it.
pub fn patches<'a>(arena: &'a Bump, from: &Value<'a>, to: &Value<'a>) -> Option<Vec<PlainPatch<'a>>> {
    let mut differ = Differ { arena, path: Vec::new(), patches: Vec::new() };
    differ.inside(from, to).map(|()| differ.patches)
}

struct Differ<'a> {
    arena: &'a Bump,
    path: Vec<&'a str>,
    patches: Vec<PlainPatch<'a>>,
}

impl<'a> Differ<'a> {
    fn inside(&mut self, from: &Value<'a>, to: &Value<'a>) -> Option<()> {
        match (from.as_object(), from.as_array()) {
            _ if from == to => Some(()),
            (Some(from), _) => self.object(from, to.as_object()?),
            (_, from) => self.array(from?, to.as_array()?),
        }
    }

    /// Edits within the value where it can, and otherwise replaces it.
    fn child(&mut self, piece: &'a str, from: &Value<'a>, to: &Value<'a>) -> Option<()> {
        let before = self.patches.len();
        self.path.push(piece);
        let edited = self.inside(from, to);
        self.path.pop();
        edited.or_else(|| {
            self.patches.truncate(before);
            self.push(Op::Replace, piece, Some(to))
        })
    }

    /// A new key goes last, so every key after the first that is new or out of order must go last in its turn.
    fn object(&mut self, from: Object<'_, 'a>, to: Object<'_, 'a>) -> Option<()> {
        for old in from.iter() {
            match to.get(old.key) {
                Some(new) => self.child(old.key, &old.value, new)?,
                None => self.push(Op::Remove, old.key, None)?,
            }
        }
        let places: AHashMap<_, _> = from.iter().enumerate().map(|(place, member)| (member.key, place)).collect();
        let mut latest = None;
        let mut stays = |key: &str| places.get(key).is_some_and(|&place| latest.replace(place) < Some(place));
        for new in to.iter().skip_while(|new| stays(new.key)) {
            match (is_key(new.key), places.contains_key(new.key)) {
                (false, _) => return None,
                (true, false) => self.push(Op::Add, new.key, Some(&new.value))?,
                (true, true) => self.move_to_end(new.key, &new.value, [from, to])?,
            }
        }
        Some(())
    }

    /// Moving the value away and back copies nothing, and keeps whatever a setting has made of it.
    fn move_to_end(&mut self, key: &'a str, value: &Value<'a>, objects: [Object<'_, 'a>; 2]) -> Option<()> {
        let is_free = |spare: &&str| {
            !spare.starts_with(key)
                && !key.starts_with(spare)
                && objects.iter().all(|object| object.get(spare).is_none())
        };
        let Some(spare) = SPARE_KEYS.into_iter().find(is_free) else {
            self.push(Op::Remove, key, None)?;
            return self.push(Op::Add, key, Some(value));
        };
        for (from, to) in [(key, spare), (spare, key)] {
            self.patches
                .push(PlainPatch { from: Some(self.below(from)), ..PlainPatch::new(Op::Move, self.below(to), None) });
        }
        Some(())
    }

    fn array(&mut self, from: &[Value<'a>], to: &[Value<'a>]) -> Option<()> {
        let head = from.iter().zip(to).take_while(|(old, new)| old == new).count();
        let tail = from[head..].iter().rev().zip(to[head..].iter().rev()).take_while(|(old, new)| old == new).count();
        let (old_end, new_end) = (from.len() - tail, to.len() - tail);
        for index in (head..old_end.min(new_end)).filter(|&index| from[index] != to[index]) {
            self.child(self.index(index), &from[index], &to[index])?;
        }
        (new_end..old_end).rev().try_for_each(|index| self.push(Op::Remove, self.index(index), None))?;
        // An append stays one if a setting or an update lengthens the array.
        (old_end..new_end)
            .try_for_each(|index| self.push(Op::Add, if tail == 0 { "-" } else { self.index(index) }, Some(&to[index])))
    }

    fn index(&self, index: usize) -> &'a str {
        self.arena.alloc_str(itoa::Buffer::new().format(index))
    }

    fn below(&self, piece: &'a str) -> Vec<&'a str> {
        [&self.path[..], &[piece]].concat()
    }

    fn push(&mut self, op: Op, last: &'a str, value: Option<&Value<'a>>) -> Option<()> {
        let patch = PlainPatch::new(op, self.below(last), value.cloned());
        patch.can_be_written().then(|| self.patches.push(patch))
    }
}

#[cfg(test)]
mod tests {
    use fastrand::Rng;

    use super::*;
    use crate::edit::Editor;
    use crate::edit::patch::{self, Reading};
    use crate::json::{self, Dialect};

    const KEYS: [&str; 9] = ["a", "7", "b/~", "-", "%41", "", " 0", "p", "spare-packmill"];

    fn object(rng: &mut Rng, depth: u32) -> String {
        let mut keys: Vec<_> = KEYS.into_iter().filter(|_| rng.bool()).collect();
        rng.shuffle(&mut keys);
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
    fn the_written_patches_lead_from_any_document_to_any_other() {
        for seed in 0..1000 {
            let (rng, arena) = (&mut Rng::with_seed(seed), Bump::new());
            let texts = [(); 2].map(|()| format!("[{}]", object(rng, 2)));
            let [from, to] = texts.each_ref().map(|text| json::parse(&arena, text, Dialect::Game).unwrap().root);
            let entries: Vec<_> =
                patches(&arena, &from, &to).unwrap().iter().map(|one| one.entry("x", "server")).collect();
            let file = patch::decode(&arena, arena.alloc_str(&format!("[{}]", entries.join(","))), Reading::default());
            let mut editor = Editor::new(&arena, from, ());
            for patch in &file.unwrap().patches {
                assert_eq!(patch::apply(&mut editor, patch, None).applied, 1, "seed {seed}");
            }
            assert_eq!(editor.root, to, "seed {seed}");
        }
    }
}
