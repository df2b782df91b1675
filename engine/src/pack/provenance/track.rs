//! Follows one value through a list of changes, as the indexes on the way to it shift.

use super::descend;
use super::likeness::follow;
use crate::edit::{Change, ChangeKind};
use crate::json::{Step, Value};

/// Where the value is. `None` before its element is inserted, and after that is removed.
pub type Place<'a> = Option<Vec<Step<'a>>>;

/// A change, and for the arrival of a moved value where that came from.
pub struct Entry<'a> {
    pub change: Change<'a>,
    pub moved_from: Option<Vec<Step<'a>>>,
}

/// The value's place before each change and after the last, given where it ends up.
pub fn backward<'a>(entries: &[Entry<'a>], end: Vec<Step<'a>>) -> Vec<Place<'a>> {
    let mut places = vec![Some(end)];
    for entry in entries.iter().rev() {
        places.push(places.last().cloned().flatten().and_then(|place| undo(entry, place)));
    }
    places.reverse();
    places
}

/// As [`backward`], given where it starts.
pub fn forward<'a>(entries: &[Entry<'a>], start: Vec<Step<'a>>) -> Vec<Place<'a>> {
    let mut places = vec![Some(start)];
    for entry in entries {
        places.push(places.last().cloned().flatten().and_then(|place| redo(entry, place)));
    }
    places
}

/// The index that `place` has in the array whose element `at` names, and that element's index.
fn in_same_array<'p>(place: &'p mut [Step], at: &[Step]) -> Option<(&'p mut usize, usize)> {
    let (&Step::Index(changed), array) = at.split_last()? else { return None };
    let is_inside = place.iter().zip(array).all(|(ours, theirs)| ours == theirs);
    match place.get_mut(array.len()).filter(|_| is_inside)? {
        Step::Index(index) => Some((index, changed)),
        Step::Key(_) => None,
    }
}

/// `place` leads into `from`, which `to` takes the place of.
fn across<'a>(place: Vec<Step<'a>>, at: &[Step<'a>], from: &Value, to: &Value) -> Vec<Step<'a>> {
    match place.strip_prefix(at).and_then(|inside| follow(inside, from, to)) {
        Some(inside) => [at, &inside].concat(),
        None => place,
    }
}

fn undo<'a>(Entry { change: Change { at, kind }, moved_from }: &Entry<'a>, mut place: Vec<Step<'a>>) -> Place<'a> {
    if let Some((source, inside)) = moved_from.as_ref().zip(place.strip_prefix(&at[..])) {
        return Some([source, inside].concat());
    }
    match (kind, in_same_array(&mut place, at)) {
        (ChangeKind::Set { old: Some(old), new }, _) => return Some(across(place, at, new, old)),
        (ChangeKind::Inserted(elements), Some((index, first))) if *index >= first => {
            *index = index.checked_sub(elements.len()).filter(|&index| index >= first)?;
        }
        (ChangeKind::Removed(_), Some((index, removed))) if *index >= removed => *index += 1,
        _ => {}
    }
    Some(place)
}

/// Where the value at `place` is after the change.
fn redo<'a>(Entry { change: Change { at, kind }, moved_from }: &Entry<'a>, mut place: Vec<Step<'a>>) -> Place<'a> {
    if let Some(inside) = moved_from.as_ref().and_then(|source| place.strip_prefix(&source[..])) {
        return Some([at, inside].concat());
    }
    match (kind, in_same_array(&mut place, at)) {
        (ChangeKind::Set { old: Some(old), new }, _) => return Some(across(place, at, old, new)),
        (ChangeKind::Inserted(elements), Some((index, first))) if *index >= first => *index += elements.len(),
        (ChangeKind::Removed(_), Some((index, removed))) if *index >= removed => {
            *index = index.checked_sub(1).filter(|&index| index >= removed)?;
        }
        _ => {}
    }
    Some(place)
}

/// The part of a change that concerns the value: its place, and what is there before and after.
pub type ValueEdit<'a> = (Vec<Step<'a>>, [Option<Value<'a>>; 2]);

/// `None` if the change neither touches the value nor lies inside it.
pub fn effect_on<'a>(Change { at, kind }: &Change<'a>, [before, after]: [&Place<'a>; 2]) -> Option<ValueEdit<'a>> {
    let is_inside = |place: &Place| place.as_ref().is_some_and(|place| at.len() > place.len() && at.starts_with(place));
    if is_inside(before) {
        let values = match kind {
            ChangeKind::Set { old, new } => [old.clone(), Some(new.clone())],
            ChangeKind::Removed(old) => [Some(old.clone()), None],
            ChangeKind::Inserted(elements) if elements.len() == 1 => [None, elements.first().cloned()],
            ChangeKind::Inserted(elements) => [None, Some(Value::EditedArray(Box::new(elements.clone().into())))],
        };
        return Some((at.clone(), values));
    }
    let within = |value: &Value<'a>, place: &Place<'a>| descend(value, place.as_ref()?.strip_prefix(&at[..])?).cloned();
    let values = match kind {
        ChangeKind::Set { old, new } => [old.as_ref().and_then(|old| within(old, before)), within(new, after)],
        ChangeKind::Removed(old) => [within(old, before), None],
        ChangeKind::Inserted(elements) => {
            let mut place = after.clone()?;
            let (index, first) = in_same_array(&mut place, at)?;
            [None, descend(elements.get(index.checked_sub(first)?)?, &place[at.len()..]).cloned()]
        }
    };
    values.iter().any(Option::is_some).then(|| (after.clone().or_else(|| before.clone()).unwrap_or_default(), values))
}
