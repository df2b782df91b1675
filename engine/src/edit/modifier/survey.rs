//! Looks for what a modifier's author probably meant it to reach.

use super::number;
use super::walk::operator_of;
use crate::diagnostic::nearest;
use crate::edit::Survey;
use crate::edit::jpath::JPath;
use crate::json::{Step, Value, spell_pointer};

/// These say little without the key above them.
const COMMON_KEYS: [&str; 8] = ["value", "avg", "var", "min", "max", "x", "y", "z"];
const BY_TYPE: &str = "bytype";

/// A key that an operator stands under.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct WatchedKey {
    pub name: String,
    /// The key above it, if its own name is a common one.
    parent: Option<String>,
}

/// The keys whose numbers an entry is about. A `select` that picks among values is taken to be meant.
pub fn watched_keys(template: &Value, select: &[JPath]) -> Vec<WatchedKey> {
    let mut found = Vec::new();
    if select.is_empty() {
        collect(template, [None, None], &mut found);
    }
    for query in select.iter().filter(|query| !query.picks()) {
        match query.last_keys() {
            [] => collect(template, [None, None], &mut found),
            keys => keys.iter().for_each(|key| collect(template, [None, Some(key)], &mut found)),
        }
    }
    found
}

fn collect(template: &Value, [parent, name]: [Option<&str>; 2], found: &mut Vec<WatchedKey>) {
    if operator_of(template).is_some() {
        let Some(name) = name else { return };
        let parent = parent.filter(|_| COMMON_KEYS.contains(&name)).map(str::to_owned);
        let is_new = |key: &WatchedKey| !key.name.eq_ignore_ascii_case(name) || key.parent != parent;
        if found.iter().all(is_new) {
            found.push(WatchedKey { name: name.to_owned(), parent });
        }
    } else if let Some([element, ..]) = template.as_array() {
        collect(element, [parent, name], found);
    } else if let Some(object) = template.as_object() {
        for member in object.iter() {
            collect(&member.value, [name, Some(member.key)], found);
        }
    }
}

/// The pointers of the `reached` values, and of all numbers under the watched keys.
pub(super) fn survey<'s, 'a: 's>(
    root: &Value<'a>,
    keys: &[WatchedKey],
    reached: impl Iterator<Item = &'s [Step<'a>]>,
) -> Survey {
    let mut watched = Vec::new();
    if !keys.is_empty() {
        search(root, keys, &mut Vec::new(), &mut watched);
    }
    Survey { reached: reached.map(spell_pointer).collect(), watched }
}

fn search<'a>(value: &Value<'a>, keys: &[WatchedKey], steps: &mut Vec<Step<'a>>, found: &mut Vec<String>) {
    if !value.is_container() {
        if keys.iter().any(|key| key.covers(steps)) && number::of(value).is_some() {
            found.push(spell_pointer(steps));
        }
        return;
    }
    let elements = value.as_array().unwrap_or_default().iter().enumerate().map(|(at, inner)| (Step::Index(at), inner));
    let members = value.as_object().into_iter().flat_map(|object| object.iter());
    for (step, inner) in elements.chain(members.map(|member| (Step::Key(member.key), &member.value))) {
        steps.push(step);
        search(inner, keys, steps, found);
        steps.pop();
    }
}

impl WatchedKey {
    /// The game reads keys in any case, and `aByType` as a table of values for `a`.
    fn covers(&self, steps: &[Step]) -> bool {
        let mut keys = steps.iter().rev().filter_map(|step| match *step {
            Step::Key(key) => Some(key),
            Step::Index(_) => None,
        });
        let (last, above) = (keys.next().unwrap_or_default(), keys.next().unwrap_or_default());
        let is_table_of = |table: &str, name: &str| {
            table
                .split_at_checked(name.len())
                .is_some_and(|(stem, end)| end.eq_ignore_ascii_case(BY_TYPE) && stem.eq_ignore_ascii_case(name))
        };
        match &self.parent {
            None => last.eq_ignore_ascii_case(&self.name) || is_table_of(above, &self.name),
            Some(parent) => {
                last.eq_ignore_ascii_case(&self.name)
                    && (above.eq_ignore_ascii_case(parent)
                        || keys.next().is_some_and(|table| is_table_of(table, parent)))
            }
        }
    }
}

/// The first key of `modifier` that `target` lacks but nearly has, and the key that it has.
pub fn near_miss<'a>(modifier: &Value<'a>, target: &Value<'a>) -> Option<(&'a str, &'a str)> {
    if let (Some([template, ..]), Some(elements)) = (modifier.as_array(), target.as_array()) {
        return elements.iter().find_map(|element| near_miss(template, element));
    }
    let object = target.as_object()?;
    modifier.as_object()?.iter().find_map(|member| match object.get(member.key) {
        Some(inner) => near_miss(&member.value, inner),
        None => Some((member.key, nearest(member.key, object.iter().map(|member| member.key))?)),
    })
}
