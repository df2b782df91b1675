//! Recognises an array's element in another version of that array.

use ahash::AHashMap;

use super::{QUOTED, child, descend};
use crate::json::{Object, Step, Value, spell_pointer};

/// How far from its old index an element is looked for. It keeps many edits on one huge array linear.
const SEARCH_RADIUS: usize = 256;
/// The keys by which the game's files name an element, the most telling first.
const NAMING_KEYS: [&str; 6] = ["code", "name", "id", "key", "path", "base"];
/// The share of their values that two elements without a name must have in common to be the same one.
const ALIKE: f64 = 0.5;
/// How much more alike another element must be to outweigh the one that stands in the old place.
const HOME_ADVANTAGE: f64 = 0.15;
/// The entries of each container by which an element is recognised.
const SAMPLED: usize = 32;
/// Up to this many members, a scan is faster than hashing.
const SCANNED_MEMBERS: usize = 32;

/// An object's members, each found in constant time.
pub struct Members<'v, 'a> {
    object: Option<Object<'v, 'a>>,
    index: Option<AHashMap<&'a str, &'v Value<'a>>>,
}

impl<'v, 'a> Members<'v, 'a> {
    /// Anything but an object has none.
    pub fn of(value: Option<&'v Value<'a>>) -> Self {
        let object = value.and_then(Value::as_object);
        let large = object.filter(|object| object.len() > SCANNED_MEMBERS);
        Self { object, index: large.map(|object| object.iter().map(|member| (member.key, &member.value)).collect()) }
    }

    pub fn get(&self, key: &str) -> Option<&'v Value<'a>> {
        match &self.index {
            Some(index) => index.get(key).copied(),
            None => self.object?.get(key),
        }
    }
}

/// Equal as the game sees it: neither key order nor `1` against `1.0` counts.
pub fn same(a: &Value, b: &Value) -> bool {
    if let (Some(left), Some(right)) = (a.as_array(), b.as_array()) {
        return left.len() == right.len() && left.iter().zip(right).all(|(a, b)| same(a, b));
    }
    if let (Some(left), Some(right)) = (a.as_object(), b.as_object()) {
        return left.len() == right.len() && {
            let members = Members::of(Some(b));
            left.iter().all(|member| members.get(member.key).is_some_and(|other| same(&member.value, other)))
        };
    }
    match (a, b) {
        (Value::Integer(_), Value::Float(_)) | (Value::Float(_), Value::Integer(_)) => {
            a.as_number().map(|number| number.to_f64()) == b.as_number().map(|number| number.to_f64())
        }
        _ => a == b,
    }
}

/// The name of an element: a text itself, an object's `code` or the like, or that of a recipe's output.
pub fn label<'a>(element: &Value<'a>) -> Option<&'a str> {
    let named = |value: &Value<'a>| {
        let members = value.as_object()?.iter().take(SAMPLED);
        let text_under =
            |key: &&str| members.clone().find(|member| member.key.eq_ignore_ascii_case(key))?.value.as_str();
        NAMING_KEYS.iter().find_map(text_under)
    };
    element.as_str().or_else(|| named(element)).or_else(|| named(element.get("output")?))
}

/// An element in a few words.
pub fn name(element: &Value) -> String {
    label(element)
        .filter(|label| label.len() <= QUOTED)
        .map_or_else(|| element.preview(QUOTED), |label| format!("`{label}`"))
}

/// Two different elements, each in a few words that tell it from the other.
pub fn tell_apart(a: &Value, b: &Value) -> [String; 2] {
    let mut steps = Vec::new();
    if name(a) != name(b) || first_difference(a, b, &mut steps).is_none() {
        return [name(a), name(b)];
    }
    [a, b].map(|element| {
        let whole = if label(element).is_some() { name(element) } else { "the one".to_owned() };
        let place = spell_pointer(&steps);
        match descend(element, &steps) {
            Some(detail) => format!("{whole} with {} at {place}", detail.preview(QUOTED)),
            None => format!("{whole} without {place}"),
        }
    })
}

/// Leaves the way to it in `steps`.
fn first_difference<'a>(a: &Value<'a>, b: &Value<'a>, steps: &mut Vec<Step<'a>>) -> Option<()> {
    let differs = |&step: &Step| !child(a, step).zip(child(b, step)).is_some_and(|(a, b)| looks_same(a, b));
    let step = sample(a).chain(sample(b)).map(|(step, _)| step).find(differs)?;
    steps.push(step);
    child(a, step).zip(child(b, step)).and_then(|(a, b)| first_difference(a, b, steps));
    Some(())
}

/// The indexes below `length` that are searched for an element from `index`, the nearest first.
pub fn around(index: usize, length: usize) -> impl Iterator<Item = usize> {
    let index = index.min(length);
    let at_distance = move |distance| [Some(index + distance), index.checked_sub(distance + 1)];
    (0..SEARCH_RADIUS.min(length)).flat_map(at_distance).flatten().filter(move |&at| at < length)
}

/// The index of what `element`, which stood at `index`, has become among `candidates`.
pub fn counterpart(element: &Value, index: usize, candidates: &[Value]) -> Option<usize> {
    let near = || around(index, candidates.len());
    near().find(|&at| looks_same(element, &candidates[at])).or_else(|| {
        let name = label(element);
        let score = |at| likeness(element, &candidates[at]) + if at == index { HOME_ADVANTAGE } else { 0.0 };
        let scored = near().filter(|&at| label(&candidates[at]) == name).map(|at| (at, score(at)));
        let (at, score) = scored.reduce(|best, next| if next.1 > best.1 { next } else { best })?;
        (name.is_some() || score >= ALIKE).then_some(at)
    })
}

/// What has become of an element in another version of its array.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Whereabouts {
    /// Its index still reaches it, or at least nothing shows otherwise.
    InPlace,
    At(usize),
    /// It is nowhere, and its index reaches another.
    Gone,
}

/// Of `old[index]` in `new`. Numbers have no identity but their place, as in a size or a colour.
pub fn whereabouts(old: &[Value], index: usize, new: &[Value]) -> Whereabouts {
    let Some(meant) = old.get(index).filter(|meant| meant.is_container() || meant.as_str().is_some()) else {
        return Whereabouts::InPlace;
    };
    let is_another =
        |reached| is_stranger(meant, reached) || counterpart(reached, index, old).is_some_and(|at| at != index);
    match counterpart(meant, index, new) {
        Some(at) if at != index => Whereabouts::At(at),
        None if new.get(index).is_some_and(is_another) => Whereabouts::Gone,
        _ => Whereabouts::InPlace,
    }
}

/// The steps in `to` that lead where `steps` lead in `from`. `None` if an element on the way is gone.
pub fn follow<'a>(steps: &[Step<'a>], from: &Value, to: &Value) -> Option<Vec<Step<'a>>> {
    let mut here = Some((from, to));
    let translate = |&step: &Step<'a>| {
        let arrays = here.and_then(|(from, to)| from.as_array().zip(to.as_array()));
        let translated = match (step, arrays) {
            (Step::Index(index), Some((old, new))) => match whereabouts(old, index, new) {
                Whereabouts::InPlace => step,
                Whereabouts::At(index) => Step::Index(index),
                Whereabouts::Gone => return None,
            },
            _ => step,
        };
        here = here.and_then(|(from, to)| child(from, step).zip(child(to, translated)));
        Some(translated)
    };
    steps.iter().map(translate).collect()
}

/// Whether `actual` is plainly another thing than `expected`, and not the same one renamed or retuned.
pub fn is_stranger(expected: &Value, actual: &Value) -> bool {
    expected.is_container() && label(expected) != label(actual) && likeness(expected, actual) < ALIKE + f64::EPSILON
}

/// From 0 to 1: the share of their scalars that two values have in common.
fn likeness(a: &Value, b: &Value) -> f64 {
    2.0 * shared_scalars(a, b) as f64 / (scalars(a) + scalars(b)).max(1) as f64
}

/// The first entries of a container. Going by these keeps many edits inside one growing element linear.
fn sample<'v, 'a>(value: &'v Value<'a>) -> impl Iterator<Item = (Step<'a>, &'v Value<'a>)> {
    let elements = (0..).map(Step::Index).zip(value.as_array().unwrap_or_default());
    let members = value.as_object().into_iter().flat_map(Object::iter);
    elements.chain(members.map(|member| (Step::Key(member.key), &member.value))).take(SAMPLED)
}

/// As [`same`], but a large container is judged by its length and its first entries.
pub fn looks_same(a: &Value, b: &Value) -> bool {
    let length = |value: &Value| (value.as_array().map(<[_]>::len), value.as_object().map(Object::len));
    if !a.is_container() {
        return same(a, b);
    }
    length(a) == length(b)
        && sample(a).all(|(step, inner)| child(b, step).is_some_and(|other| looks_same(inner, other)))
}

fn scalars(value: &Value) -> usize {
    if value.is_container() { sample(value).map(|(_, inner)| scalars(inner)).sum() } else { 1 }
}

fn shared_scalars(a: &Value, b: &Value) -> usize {
    if !a.is_container() {
        return usize::from(same(a, b));
    }
    sample(a).filter_map(|(step, inner)| Some(shared_scalars(inner, child(b, step)?))).sum()
}
