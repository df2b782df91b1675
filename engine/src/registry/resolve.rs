//! Resolves a whole document for one variant, step by step as the game does.

use bumpalo::Bump;

use super::code::split_code;
use super::inherit::{Origin, inherit};
use super::merge::{Merging, member_named, members, merge, object_of};
use super::pattern::Patterns;
use super::placeholder::fill;
use super::types::{HEADER, Type};
use crate::json::{Member, Value};

/// The key that a ByType table stands for, if `key` is that of a table.
#[inline]
pub fn stem(key: &str) -> Option<&str> {
    let (stem, ending) = key.split_at_checked(key.len().checked_sub("ByType".len())?)?;
    ending.eq_ignore_ascii_case("ByType").then_some(stem)
}

pub struct Resolved<'t> {
    pub document: Value<'t>,
    /// False if a faulty table stopped the game part of the way.
    #[cfg(any(test, feature = "internals"))]
    pub is_whole: bool,
}

impl<'t> Type<'t> {
    pub fn resolve(&self, variant: u32, patterns: &Patterns, arena: &'t Bump) -> Resolved<'t> {
        self.resolve_document(self.document, variant, patterns, arena)
    }

    /// What the variant would be if `version` stood in place of one of the type's files, and still made it.
    pub fn resolve_with(&self, version: Origin<'t>, variant: u32, patterns: &Patterns, arena: &'t Bump) -> Value<'t> {
        let origins = self.origins.iter().map(|&origin| if origin.asset == version.asset { version } else { origin });
        let origins: Vec<_> = origins.collect();
        self.resolve_document(inherit(arena, origins[0].root, &origins[1..]), variant, patterns, arena).document
    }

    fn resolve_document(
        &self,
        document: &Value<'t>,
        variant: u32,
        patterns: &Patterns,
        arena: &'t Bump,
    ) -> Resolved<'t> {
        let header = HEADER.map(|name| member_named(document, name).map(|member| member.key));
        let body = members(document).iter().filter(|member| !header.contains(&Some(member.key)));
        let path = split_code(self.code_of(variant)).1;
        let mut walk = Walk { arena, patterns, path, states: self.states(variant).collect(), has_stopped: false };
        let document = walk.visit(&object_of(arena, body.cloned().collect()));
        Resolved {
            document,
            #[cfg(any(test, feature = "internals"))]
            is_whole: !walk.has_stopped,
        }
    }
}

struct Walk<'p, 't> {
    arena: &'t Bump,
    patterns: &'p Patterns,
    path: &'t str,
    states: Vec<(&'t str, &'t str)>,
    has_stopped: bool,
}

impl<'t> Walk<'_, 't> {
    fn visit(&mut self, value: &Value<'t>) -> Value<'t> {
        let arena = self.arena;
        match *value {
            _ if self.has_stopped => value.clone(),
            Value::String(text) if text.contains('{') => {
                Value::String(arena.alloc_str(&fill(text, self.states.iter().copied(), self.patterns)))
            }
            Value::Array(elements) => {
                Value::Array(arena.alloc_slice_fill_iter(elements.iter().map(|element| self.visit(element))))
            }
            Value::Object(members) => {
                let Some(mut members) = self.without_tables(members) else {
                    self.has_stopped = true;
                    return value.clone();
                };
                for member in &mut members {
                    member.value = self.visit(&member.value);
                }
                object_of(arena, members)
            }
            _ => value.clone(),
        }
    }

    /// Puts what each table chooses under its stem. `None` if a table is at fault.
    fn without_tables(&self, members: &[Member<'t>]) -> Option<Vec<Member<'t>>> {
        let mut kept = Vec::with_capacity(members.len());
        let mut chosen: Vec<Member> = Vec::new();
        for member in members {
            let Some(key) = stem(member.key) else {
                kept.push(member.clone());
                continue;
            };
            for entry in member.value.as_object()?.iter() {
                if self.patterns.get(entry.key).matches(self.path).ok()? {
                    if chosen.iter().any(|other| other.key == key) {
                        return None;
                    }
                    chosen.push(Member { key, value: entry.value.clone() });
                    break;
                }
            }
        }
        for new in chosen {
            match (kept.iter_mut().find(|member| member.key == new.key).map(|member| &mut member.value), &new.value) {
                (None, _) => kept.push(new),
                (Some(old @ Value::Object(_)), Value::Object(_)) => {
                    *old = merge(self.arena, old, &new.value, Merging::ByType);
                }
                (Some(Value::Object(_)), _) => {}
                (Some(old), _) => *old = new.value,
            }
        }
        Some(kept)
    }
}
