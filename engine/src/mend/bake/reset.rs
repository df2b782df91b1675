//! Patches that put a file back as it was saved, whatever the world has made of it. They copy it, so they come last.

use std::collections::BTreeSet;

use super::chain::{Chain, Link};
use super::plain::{PlainPatch, is_key};
use crate::edit::Op;
use crate::json::Value;

/// `None` if it cannot be told what `game` leaves at the top of the file.
pub fn patches<'a>(game: &Chain<'a>, saved: &Value<'a>) -> Option<Vec<PlainPatch<'a>>> {
    let patches = match saved.as_array() {
        Some(elements) => of_array(game, elements)?,
        None => of_object(game, saved)?,
    };
    patches.iter().all(PlainPatch::can_be_written).then_some(patches)
}

fn of_object<'a>(game: &Chain<'a>, saved: &Value<'a>) -> Option<Vec<PlainPatch<'a>>> {
    let mut keys: BTreeSet<&str> = game.saved.as_object()?.iter().map(|member| member.key).collect();
    for link in &game.links {
        match link {
            Link::Plain(patch) => keys.extend(patch.path.first().filter(|key| is_key(key))),
            _ => keys.extend([link.query().and(link.extent().first().copied())?]),
        }
    }
    let mut patches = Vec::new();
    for key in keys {
        // Removing a key that is not there would be an error in the game's log.
        patches.push(PlainPatch::new(Op::Add, vec![key], Some(Value::Null)));
        patches.push(PlainPatch::new(Op::Remove, vec![key], None));
    }
    let members = saved.as_object()?;
    patches.extend(members.iter().map(|member| PlainPatch::new(Op::Add, vec![member.key], Some(member.value.clone()))));
    patches.iter().all(|patch| is_key(patch.path[0])).then_some(patches)
}

/// It removes as many elements as there can be. In a world that has fewer, the rest of those patches fail harmlessly.
fn of_array<'a>(game: &Chain<'a>, elements: &[Value<'a>]) -> Option<Vec<PlainPatch<'a>>> {
    let mut longest = game.saved.as_array()?.len();
    for link in &game.links {
        let Link::Plain(patch) = link else { return None };
        longest += match (patch.op, patch.path.len()) {
            (Op::Remove | Op::Replace, _) | (_, 2..) => 0,
            (Op::AddEach, _) => patch.value.as_ref().and_then(Value::as_array).map_or(0, <[_]>::len),
            _ => 1,
        };
    }
    let mut patches = vec![PlainPatch::new(Op::Remove, vec!["0"], None); longest];
    patches.extend(elements.iter().map(|element| PlainPatch::new(Op::Add, vec!["-"], Some(element.clone()))));
    Some(patches)
}
