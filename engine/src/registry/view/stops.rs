//! Finds the variants for which a faulty ByType table stops the game's walk over the document.

use ahash::{AHashMap, AHashSet};
use bumpalo::Bump;

use super::{Node, View, sets};
use crate::json::Value;
use crate::registry::fault::{Fault, FaultKind};
use crate::registry::merge::member_named;
use crate::registry::pattern::Patterns;
use crate::registry::place::address;
use crate::registry::resolve::stem;
use crate::registry::types::{HEADER, Type};

/// Reports the faulty tables of a type, and takes the variants that reach one out of its sound ones.
pub fn find_stops(of: &mut Type, patterns: &Patterns) {
    let mut suspects = Suspects { patterns, spellings: AHashMap::new() };
    if !suspects.has_any(of.document) {
        return;
    }
    let arena = Bump::new();
    let mut stops = Vec::new();
    walk(View::new(of, patterns, &arena).root(), true, &mut stops);
    let sound = sets::without(&of.sound, stops.iter().map(|stop| stop.variants));
    let mut seen = AHashSet::new();
    stops.retain(|stop| seen.insert(address(stop.value)));
    let faults: Vec<_> = stops.into_iter().map(|stop| Fault { place: of.place(stop.value), kind: stop.kind }).collect();
    of.faults.extend(faults);
    of.sound = sound;
}

/// A quick look at the document as it is written, which clears nearly every type.
struct Suspects<'p, 'a> {
    patterns: &'p Patterns,
    /// The key of a table for each stem.
    spellings: AHashMap<&'a str, &'a str>,
}

impl<'a> Suspects<'_, 'a> {
    fn has_any(&mut self, value: &Value<'a>) -> bool {
        match *value {
            Value::Array(elements) => elements.iter().any(|element| self.has_any(element)),
            Value::Object(members) => members.iter().any(|member| {
                let is_odd_table = |stem| {
                    member.value.as_object().is_none()
                        || *self.spellings.entry(stem).or_insert(member.key) != member.key
                };
                stem(member.key).is_some_and(is_odd_table)
                    || (member.key.starts_with('@') && self.patterns.get(member.key).can_fail())
                    || self.has_any(&member.value)
            }),
            _ => false,
        }
    }
}

struct Stop<'t> {
    value: &'t Value<'t>,
    kind: FaultKind,
    variants: &'t [u32],
}

fn walk<'t>(node: Node<'t>, is_root: bool, stops: &mut Vec<Stop<'t>>) {
    node.elements().for_each(|element| walk(element, false, stops));
    let earlier = stops.len();
    let mut chosen: AHashMap<&str, Vec<u32>> = AHashMap::new();
    for (key, table) in node.source.members() {
        let Some(stem) = stem(key) else { continue };
        if table.value.as_object().is_none() {
            let kind = FaultKind::TableIsNoObject { key: key.to_owned() };
            return stops.push(Stop { value: table.value, kind, variants: node.variants });
        }
        let split = node.view.split(table, node.variants);
        if let Some((key, entry, problem)) = split.failure {
            let kind = FaultKind::BadTableKey { key: key.to_owned(), problem };
            stops.push(Stop { value: entry.value, kind, variants: split.unmatched });
        }
        let matched = sets::without(node.variants, [split.unmatched]);
        let before = chosen.entry(stem).or_default();
        if let Some(twice) = node.for_variants(&sets::common(before, &matched)) {
            let kind = FaultKind::TwoTables { stem: stem.to_owned() };
            stops.push(Stop { value: table.value, kind, variants: twice.variants });
        }
        before.extend(matched);
        before.sort();
        before.dedup();
    }
    let stopped: Vec<_> = stops[earlier..].iter().map(|stop| node.only(stop.variants)).collect();
    let Some(rest) = node.without(&stopped) else { return };
    let is_header = |member: Node| {
        let mut header = HEADER.iter().filter_map(|name| member_named(node.value(), name));
        header.any(|field| address(&field.value) == address(member.value()))
    };
    for (_, member) in rest.members() {
        if member.value().is_container() && !(is_root && is_header(member)) {
            walk(member, false, stops);
        }
    }
}
