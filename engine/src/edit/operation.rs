//! The seven operations on a tree.

use super::journal::{ChangeKind, Journal};
use super::obstacle::Obstacle;
use super::op::{Effect, Op};
use super::pointer::{self, Pointer};
use crate::json::{Number, Step, Value};

/// Puts `value` at `path` as `add`, `addeach` or `addmerge` does. Only a merge writes to the journal.
pub(super) fn add<'a>(
    root: &mut Value<'a>,
    op: Op,
    path: Pointer<'_, 'a>,
    value: Value<'a>,
    mut journal: Option<&mut Journal<'a>>,
) -> Result<Effect<'a>, Obstacle> {
    let (&last, parent) = path.split_last().ok_or(Obstacle::Root)?;
    let parent = pointer::find_mut(root, parent).ok_or(Obstacle::NoPath)?;
    let elements = match op {
        Op::AddEach => Some(value.as_array().ok_or(Obstacle::EachOfNoArray)?),
        _ => None,
    };
    let position = pointer::int_like(last);
    if position.is_some() || last == "-" {
        let array = parent.array_mut().ok_or(Obstacle::IndexInNoArray)?;
        let count = elements.map_or(1, <[_]>::len);
        let index = match position {
            Some(index) if count > 0 => {
                usize::try_from(index).ok().filter(|&index| index <= array.len()).ok_or(Obstacle::NoPath)?
            }
            _ => array.len(),
        };
        array.insert(index, elements.unwrap_or(std::slice::from_ref(&value)));
        return Ok(Effect::Inserted { index, count });
    }
    if op == Op::AddEach {
        return Err(Obstacle::EachAtKey);
    }
    let object = parent.object_mut().ok_or(Obstacle::KeyInNoObject)?;
    match object.get_mut(last).filter(|_| op == Op::AddMerge) {
        Some(old) if old.as_array().is_some() && value.as_array().is_none() => Err(Obstacle::MergeIntoArray),
        Some(old) if old.as_object().is_some() && value.as_object().is_none() => Ok(Effect::Ignored),
        Some(old) if old.as_array().is_some() || old.as_object().is_some() => {
            Ok(Effect::Merged { tiny_float: merge(old, &value, &mut journal) })
        }
        _ => Ok(Effect::Set { old: object.insert(last, value) }),
    }
}

/// Returns whether it overwrote a float with one that the game takes for the same.
fn merge<'a>(target: &mut Value<'a>, value: &Value<'a>, journal: &mut Option<&mut Journal<'a>>) -> bool {
    if let Some(members) = value.as_object()
        && let Some(object) = target.object_mut()
    {
        let mut tiny_float = false;
        for member in members.iter() {
            journal.iter_mut().for_each(|journal| journal.place.push(Step::Key(member.key)));
            match object.get_mut(member.key) {
                Some(old) => tiny_float |= merge(old, &member.value, journal),
                None => note_set(journal, object.insert(member.key, member.value.clone()), &member.value),
            }
            journal.iter_mut().for_each(|journal| _ = journal.place.pop());
        }
        return tiny_float;
    }
    if let Some(elements) = value.as_array()
        && let Some(array) = target.array_mut()
    {
        journal.iter_mut().for_each(|journal| journal.note_insertion(array.len(), elements));
        array.insert(array.len(), elements);
        return false;
    }
    if matches!(value, Value::Null) {
        return false;
    }
    let old = std::mem::replace(target, value.clone());
    let tiny_float = differs_only_slightly(&old, value);
    note_set(journal, Some(old), value);
    tiny_float
}

fn note_set<'a>(journal: &mut Option<&mut Journal<'a>>, old: Option<Value<'a>>, new: &Value<'a>) {
    if let Some(journal) = journal {
        journal.note(ChangeKind::Set { old, new: new.clone() });
    }
}

/// Two floats that differ, but by so little that the game would not bother to write the new one.
pub(super) fn differs_only_slightly(old: &Value, new: &Value) -> bool {
    let (Value::Float(_), Value::Float(_)) = (old, new) else { return false };
    let (Some(Number::Float(a)), Some(Number::Float(b))) = (old.as_number(), new.as_number()) else { return false };
    a != b && (a - b).abs() < (a.abs() + b.abs() + 10.0) * f64::EPSILON
}

pub(super) fn replace<'a>(root: &mut Value<'a>, path: Pointer, value: Value<'a>) -> Result<Effect<'a>, Obstacle> {
    if path.is_empty() {
        return Err(Obstacle::Root);
    }
    let old = pointer::find_mut(root, path).ok_or(Obstacle::NoPath)?;
    Ok(Effect::Set { old: Some(std::mem::replace(old, value)) })
}

pub(super) fn remove<'a>(root: &mut Value<'a>, path: Pointer) -> Result<Effect<'a>, Obstacle> {
    let (&last, parent) = path.split_last().ok_or(Obstacle::Root)?;
    let parent = pointer::find_mut(root, parent).ok_or(Obstacle::NoPath)?;
    if let Some(array) = parent.array_mut() {
        let index = pointer::index(last).filter(|&index| index < array.len()).ok_or(Obstacle::NoPath)?;
        return Ok(Effect::Removed { old: array.remove(index), index: Some(index) });
    }
    let old = parent.object_mut().and_then(|object| object.remove(last)).ok_or(Obstacle::NoPath)?;
    Ok(Effect::Removed { old, index: None })
}
