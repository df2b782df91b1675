//! `inheritFrom`.

use bumpalo::Bump;

use super::code::full_code;
use super::fault::{Fault, FaultKind, Limit};
use super::merge::{Merging, member_named, members, merge, object_of};
use super::place::Place;
use crate::json::{Step, Value};

/// What the pack has under the name of a parent.
#[derive(Clone, Copy, Debug)]
pub enum Parent<'a> {
    Missing,
    Unreadable,
    Found(&'a Value<'a>),
}

/// A file that a type is made from.
#[derive(Clone, Copy, Debug)]
pub struct Origin<'a> {
    pub asset: &'a str,
    /// The domain of names that have none. A compatibility file keeps that of the mod that ships it.
    pub home: &'a str,
    pub root: &'a Value<'a>,
}

/// The type's own file, then its parent, and so on as far as they can be followed.
pub(super) fn ancestry<'a>(
    arena: &'a Bump,
    own: Origin<'a>,
    find: &dyn Fn(&str) -> Parent<'a>,
) -> (Vec<Origin<'a>>, Option<Fault<'a>>) {
    let mut origins = vec![own];
    let mut child = own;
    while let Some(member) = member_named(child.root, "inheritFrom") {
        let fault =
            |kind| Some(Fault { place: Place { asset: child.asset, steps: vec![Step::Key(member.key)] }, kind });
        let Some(text) = member.value.as_str().filter(|text| !text.is_empty()) else {
            let kind = match origins.len() {
                1 => FaultKind::WrongKind { field: "inheritFrom", expected: "the name of a file" },
                _ => FaultKind::BrokenParent { parent: child.asset.to_owned() },
            };
            origins.truncate(1.max(origins.len() - 1));
            return (origins, fault(kind));
        };
        let mut parent = full_code(text, own.home);
        if !parent.ends_with(".json") {
            parent += ".json";
        }
        let kind = match find(&parent) {
            _ if origins.iter().any(|origin| origin.asset == parent) => FaultKind::InheritanceCycle { parent },
            _ if origins.len() > Limit::Parents.most() => FaultKind::OverLimit(Limit::Parents),
            Parent::Found(root @ Value::Object(_)) => {
                child = Origin { asset: arena.alloc_str(&parent), root, ..own };
                origins.push(child);
                continue;
            }
            Parent::Missing => FaultKind::MissingParent { parent },
            _ => FaultKind::BrokenParent { parent },
        };
        return (origins, fault(kind));
    }
    (origins, None)
}

/// Lays each file over its parent.
pub(super) fn inherit<'a>(arena: &'a Bump, own: &'a Value<'a>, ancestors: &[Origin<'a>]) -> &'a Value<'a> {
    let Some((parent, older)) = ancestors.split_first() else { return own };
    let merged = merge(arena, inherit(arena, parent.root, older), own, Merging::Inheritance);
    let kept = members(&merged).iter().filter(|member| member.key != "inheritFrom");
    arena.alloc(object_of(arena, kept.cloned().collect()))
}

/// Which file gave the value that `steps` lead to in the merged document.
pub(super) fn place_in<'a>(origins: &[Origin<'a>], steps: Vec<Step<'a>>) -> Place<'a> {
    let follow = |origin: &Origin<'a>| {
        let mut value = origin.root;
        let mut own_steps = Vec::with_capacity(steps.len());
        for &step in &steps {
            let (step, inner) = match step {
                Step::Key(key) => member_named(value, key).map(|member| (Step::Key(member.key), &member.value))?,
                Step::Index(index) => (step, value.as_array()?.get(index)?),
            };
            own_steps.push(step);
            value = inner;
        }
        Some((matches!(value, Value::Null), Place { asset: origin.asset, steps: own_steps }))
    };
    // A child's `null` keeps its parent's value.
    let found = (origins.len() > 1).then(|| origins.iter().filter_map(follow).min_by_key(|(is_null, _)| *is_null));
    found.flatten().map_or_else(|| Place { asset: origins[0].asset, steps: steps.clone() }, |(_, place)| place)
}
