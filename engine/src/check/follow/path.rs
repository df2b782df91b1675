//! Finds the place in a new version of a document that a path reached in the old one.

use super::resemblance::Scalars;
use crate::json::{Member, Step, Value};
use crate::pack::provenance::likeness::{around, label, same};

/// The share of its values that an element without a name must keep to be the same one.
const KEPT: f64 = 0.5;
/// How much more alike the best candidate must be than the next.
const LEAD: f64 = 0.02;

/// How a path's last step is used.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum LastStep {
    /// It names a value that is there.
    Picks,
    /// It names a value that gives way to another.
    Replaces,
    /// It names a key to set, or an index to insert at.
    Adds,
}

/// `None` if something on the way is gone, or if nothing tells which of several it has become.
pub fn follow<'a>(steps: &[Step<'a>], last: LastStep, old: &Value<'a>, new: &Value<'a>) -> Option<Vec<Step<'a>>> {
    let Some((&step, rest)) = steps.split_first() else {
        let list = new.as_array().filter(|_| last == LastStep::Replaces && old.as_object().is_some());
        return list
            .map_or(Some(Vec::new()), |list| Some(vec![Step::Index(element(std::slice::from_ref(old), 0, list)?)]));
    };
    let adds = rest.is_empty() && last == LastStep::Adds;
    let onward = |step, old, new| Some([vec![step], follow(rest, last, old, new)?].concat());
    match (step, old.as_array(), new.as_array()) {
        (Step::Index(index), Some(old), Some(new)) if adds => Some(vec![Step::Index(gap(old, index, new))]),
        (Step::Index(index), Some(old), Some(new)) => {
            let found = element(old, index, new)?;
            onward(Step::Index(found), &old[index], &new[found])
        }
        (Step::Key(_), Some(_), Some(_)) => adds.then(|| vec![step]),
        // A list of one recipe has become that recipe.
        (Step::Index(index), Some(old), None) if !rest.is_empty() => {
            element(old, index, std::slice::from_ref(new))?;
            follow(rest, last, &old[index], new)
        }
        // An object has become one of a list.
        (Step::Key(_), None, Some(new)) => {
            let found = element(std::slice::from_ref(old), 0, new)?;
            new[found].as_object()?;
            Some([vec![Step::Index(found)], follow(steps, last, old, &new[found])?].concat())
        }
        (Step::Key(key), None, None) => match (old.get(key), new.as_object()?.get(key)) {
            (Some(old), Some(new)) => onward(step, old, new),
            (Some(value), None) if let Some(renamed) = renamed_key(key, old, new) => {
                onward(Step::Key(renamed), value, new.get(renamed)?)
            }
            (_, None) => match wrappers(key, old, new)[..] {
                [] => adds.then(|| vec![step]),
                [wrapper] => Some([vec![Step::Key(wrapper.key)], follow(steps, last, old, &wrapper.value)?].concat()),
                _ => None,
            },
            (None, Some(_)) => adds.then(|| vec![step]),
        },
        _ => None,
    }
}

/// The one new key that is `key` in another case, or that holds the very container which `key` held.
fn renamed_key<'a>(key: &str, old: &Value<'a>, new: &Value<'a>) -> Option<&'a str> {
    let value = old.get(key)?;
    let fresh = new.as_object()?.iter().filter(|member| old.get(member.key).is_none());
    let candidates = fresh
        .filter(|member| member.key.eq_ignore_ascii_case(key) || (value.is_container() && same(value, &member.value)));
    only(candidates).map(|member| member.key)
}

/// The new objects in `new` that have taken in all of `old`, or the container that `key` held.
fn wrappers<'v, 'a>(key: &str, old: &Value<'a>, new: &'v Value<'a>) -> Vec<&'v Member<'a>> {
    let (Some(before), Some(after)) = (old.as_object(), new.as_object()) else { return Vec::new() };
    let is_emptied = before.iter().all(|member| after.get(member.key).is_none());
    let held = old.get(key).filter(|held| held.is_container()).map(Scalars::of);
    if !is_emptied && held.is_none() {
        return Vec::new();
    }
    let has_most_keys = |inner: &Value| {
        let kept = before.iter().filter(|member| inner.get(member.key).is_some()).count();
        kept as f64 / before.len().max(1) as f64 >= KEPT
    };
    let has_held = |inner: &Value| {
        held.as_ref().zip(inner.get(key)).is_some_and(|(held, now)| held.kept_in(&Scalars::of(now)) >= KEPT)
    };
    let fresh = after.iter().filter(|member| member.value.as_object().is_some() && before.get(member.key).is_none());
    fresh.filter(|member| (is_emptied && has_most_keys(&member.value)) || has_held(&member.value)).collect()
}

fn only<T>(mut items: impl Iterator<Item = T>) -> Option<T> {
    items.next().filter(|_| items.next().is_none())
}

/// Where to insert, so as to stand beside the same neighbour.
fn gap(old: &[Value], index: usize, new: &[Value]) -> usize {
    let before_next = || element(old, index, new);
    let after_previous = || Some(element(old, index.checked_sub(1)?, new)? + 1);
    before_next().or_else(after_previous).unwrap_or(index.min(new.len()))
}

/// The index of what `old[index]` has become.
fn element(old: &[Value], index: usize, new: &[Value]) -> Option<usize> {
    let meant = old.get(index)?;
    // Numbers have no identity but their place, as in a size or a colour.
    if meant.as_number().is_some() && old.len() == new.len() {
        return Some(index);
    }
    let twins = |elements: &[Value]| {
        let mut found: Vec<_> = around(index, elements.len()).filter(|&at| same(meant, &elements[at])).collect();
        found.sort_unstable();
        found
    };
    let old_twins = twins(old);
    let new_twins = twins(new);
    if new_twins.len() == old_twins.len() {
        return new_twins.get(old_twins.binary_search(&index).ok()?).copied();
    }
    if !new_twins.is_empty() {
        return new_twins.contains(&index).then_some(index).or(only(new_twins.into_iter()));
    }
    if meant.is_container() {
        return changed_element(old, index, new);
    }
    let is_rewritten = old.len() == new.len() && !old.iter().any(|other| same(other, &new[index]));
    is_rewritten.then_some(index)
}

/// Of a container that the update has changed: the candidate most like it, if that is like no other old one.
fn changed_element(old: &[Value], index: usize, new: &[Value]) -> Option<usize> {
    let meant = Scalars::of(&old[index]);
    let candidates = || around(index, new.len()).map(|at| (at, &new[at]));
    let found = most_alike(&old[index], &meant, candidates(), index)?;
    let reached = Scalars::of(&new[found]);
    let rivals = around(found, old.len()).map(|at| (at, &old[at]));
    let is_namesake = name(&old[index]).is_some() && name(&old[index]) == name(&new[found]);
    let is_mutual = most_alike(&new[found], &reached, rivals, found) == Some(index);
    (is_mutual && (is_namesake || meant.kept_in(&reached) >= KEPT)).then_some(found)
}

/// An object that was wrapped in a list still goes by its name.
fn name<'a>(value: &Value<'a>) -> Option<&'a str> {
    label(value).or_else(|| only(value.as_array()?.iter()).and_then(label))
}

/// The same name counts for more than any likeness. In a tie, only the one at `home` will do.
fn most_alike<'v, 'a: 'v>(
    value: &Value,
    scalars: &Scalars,
    candidates: impl Iterator<Item = (usize, &'v Value<'a>)>,
    home: usize,
) -> Option<usize> {
    let score = |candidate: &Value| {
        let is_namesake = name(value).is_some() && name(value) == name(candidate);
        let other = Scalars::of(candidate);
        f64::from(u8::from(is_namesake)) + (scalars.likeness(&other) + scalars.kept_in(&other)) / 2.0
    };
    let scores: Vec<_> = candidates.map(|(at, candidate)| (at, score(candidate))).collect();
    let best = scores.iter().map(|&(_, score)| score).fold(0.0, f64::max);
    let leaders = || scores.iter().filter(|&&(_, score)| score > best - LEAD).map(|&(at, _)| at);
    only(leaders()).or_else(|| leaders().find(|&at| at == home))
}

#[cfg(test)]
mod tests {
    use bumpalo::Bump;

    use super::*;
    use crate::edit::{pointer, steps_of};
    use crate::json::{Dialect, parse};

    #[track_caller]
    fn leads(last: LastStep, old: &str, path: &str, new: &str, expected: Option<&str>) {
        let arena = Bump::new();
        let [old, new] = [old, new].map(|text| parse(&arena, text, Dialect::Game).unwrap().root);
        let steps = follow(&steps_of(&old, pointer::parse(&arena, path)), last, &old, &new);
        assert_eq!(steps.map(|steps| pointer::spell_steps(&steps)).as_deref(), expected);
    }

    #[test]
    fn follows_shifts_and_wraps() {
        leads(LastStep::Picks, "[{code:'a',n:1}]", "/0/n", "[{code:'b',n:1},{code:'a',n:2}]", Some("/1/n"));
        leads(LastStep::Picks, "{code:'a',n:1}", "/n", "[{code:'b',n:1},{code:'a',n:1}]", Some("/1/n"));
        leads(LastStep::Picks, "[{code:'a',n:1}]", "/0/n", "{code:'a',n:2}", Some("/n"));
        leads(LastStep::Picks, "['x','a','a']", "/2", "['y','x','a','a']", Some("/3"));
        leads(LastStep::Replaces, "{o:{k:1}}", "/o", "{o:[{m:2},{k:1}]}", Some("/o/1"));
        leads(LastStep::Adds, "['a','b']", "/1", "['x','a','b']", Some("/2"));
        leads(LastStep::Adds, "{a:[1]}", "/a/-", "[{a:[2,1]}]", Some("/0/a/-"));
        leads(LastStep::Picks, "{o:{k:1}}", "/o/k", "{o:{all:{k:2}}}", Some("/o/all/k"));
        leads(LastStep::Adds, "{o:{k:1}}", "/o/m", "{o:{all:{k:1}}}", Some("/o/all/m"));
        leads(LastStep::Adds, "{n:1,o:{k:1}}", "/o", "{n:1,all:{o:{k:1}}}", Some("/all/o"));
        leads(LastStep::Adds, "{k:1}", "/m", "{k:1,more:{k:1}}", Some("/m"));
    }

    #[test]
    fn gives_up_where_it_would_have_to_guess() {
        leads(LastStep::Picks, "[{code:'a',n:1},{code:'b',n:1}]", "/0/n", "[{code:'b',n:1}]", None);
        leads(LastStep::Picks, "[{n:1,m:1}]", "/0/n", "[{k:0},{n:1,m:2},{n:1,m:3}]", None);
        leads(LastStep::Picks, "{drops:[1]}", "/drops", "{dropsByType:{'*':[1]}}", None);
        leads(LastStep::Adds, "{k:1}", "/m", "{day:{k:1},night:{k:2}}", None);
    }
}
