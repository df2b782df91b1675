//! Builds trees that live wholly in an arena, so that their values keep their addresses.

use std::borrow::Cow;

use ahash::AHashMap;
use bumpalo::Bump;

use super::pattern::lower_case;
use crate::json::{Member, Value};

/// Moves the edited parts of a tree into the arena. The rest is shared.
pub fn freeze<'a>(arena: &'a Bump, value: &Value<'a>) -> Value<'a> {
    match value {
        Value::EditedArray(elements) => {
            Value::Array(arena.alloc_slice_fill_iter(elements.iter().map(|element| freeze(arena, element))))
        }
        Value::EditedObject(object) => {
            let frozen = |member: &Member<'a>| Member { key: member.key, value: freeze(arena, &member.value) };
            object_of(arena, object.view().iter().map(frozen).collect())
        }
        _ => value.clone(),
    }
}

pub(super) fn object_of<'a>(arena: &'a Bump, members: Vec<Member<'a>>) -> Value<'a> {
    Value::Object(arena.alloc_slice_fill_iter(members))
}

/// The members of a frozen object. Anything else has none.
pub(super) fn members<'a>(value: &Value<'a>) -> &'a [Member<'a>] {
    if let Value::Object(members) = *value { members } else { &[] }
}

/// The member with this spelling, else the first that has it in any case.
pub(super) fn member_named<'a>(object: &Value<'a>, name: &str) -> Option<&'a Member<'a>> {
    let members = members(object);
    let in_any_case = || members.iter().find(|member| member.key.eq_ignore_ascii_case(name));
    members.iter().find(|member| member.key == name).or_else(in_any_case)
}

/// A field as the game fills it: the last member that has this name in any case.
pub(super) fn field<'a>(object: &Value<'a>, name: &str) -> Option<&'a Value<'a>> {
    members(object).iter().rfind(|member| member.key.eq_ignore_ascii_case(name)).map(|member| &member.value)
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Merging {
    /// Keys match in any case, and arrays replace.
    Inheritance,
    /// Keys match exactly, and arrays append.
    ByType,
}

pub(super) fn merge<'a>(arena: &'a Bump, old: &Value<'a>, new: &Value<'a>, merging: Merging) -> Value<'a> {
    match (old, new) {
        (_, Value::Null) => old.clone(),
        (Value::Array(old), Value::Array(new)) if merging == Merging::ByType => {
            Value::Array(arena.alloc_slice_fill_iter([*old, *new].concat()))
        }
        (Value::Object(old), Value::Object(new)) => {
            let loose = |key| if merging == Merging::Inheritance { lower_case(key) } else { Cow::from(key) };
            let exact: AHashMap<_, _> = old.iter().map(|member| member.key).zip(0..).collect();
            let mut first: AHashMap<_, _> =
                old.iter().enumerate().rev().map(|(at, member)| (loose(member.key), at)).collect();
            let mut merged = old.to_vec();
            for member in *new {
                let at = exact.get(member.key).copied();
                let at = at.unwrap_or_else(|| *first.entry(loose(member.key)).or_insert(merged.len()));
                match merged.get_mut(at) {
                    Some(kept) => kept.value = merge(arena, &kept.value, &member.value, merging),
                    None => merged.push(member.clone()),
                }
            }
            object_of(arena, merged)
        }
        _ => new.clone(),
    }
}
