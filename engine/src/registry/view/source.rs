//! A value as it is written, or several that ByType has merged. Unlike a merged copy, it knows where each part stands.

use ahash::AHashMap;
use bumpalo::Bump;

use crate::json::{Member, Value};

#[derive(Clone, Copy, Debug)]
pub struct Source<'t> {
    /// Of a merged container, its last part.
    pub value: &'t Value<'t>,
    /// The children of a merged container. An array's have empty keys.
    merged: Option<&'t [(&'t str, Source<'t>)]>,
}

impl<'t> Source<'t> {
    pub fn new(value: &'t Value<'t>) -> Self {
        Self { value, merged: None }
    }

    /// Nothing unless it is an object.
    pub fn members(self) -> impl DoubleEndedIterator<Item = (&'t str, Self)> + Clone {
        let (written, merged): (&[Member], &[_]) = match (self.value, self.merged) {
            (Value::Object(_), Some(merged)) => (&[], merged),
            (Value::Object(written), None) => (written, &[]),
            _ => (&[], &[]),
        };
        written.iter().map(|member| (member.key, Self::new(&member.value))).chain(merged.iter().copied())
    }

    /// Nothing unless it is an array.
    pub fn elements(self) -> impl Iterator<Item = Self> {
        let (written, merged): (&[Value], &[_]) = match (self.value, self.merged) {
            (Value::Array(_), Some(merged)) => (&[], merged),
            (Value::Array(written), None) => (written, &[]),
            _ => (&[], &[]),
        };
        written.iter().map(Self::new).chain(merged.iter().map(|&(_, element)| element))
    }

    /// What a stem that holds `self` holds once a table has chosen `chosen` for it.
    pub fn overlaid(self, chosen: Self, arena: &'t Bump) -> Self {
        match (self.value, chosen.value) {
            (Value::Object(_), Value::Object(_)) => self.merge(chosen, arena),
            (Value::Object(_), _) => self,
            _ => chosen,
        }
    }

    fn merge(self, new: Self, arena: &'t Bump) -> Self {
        let children: Vec<_> = match (self.value, new.value) {
            (_, Value::Null) => return self,
            (Value::Array(_), Value::Array(_)) => self.elements().chain(new.elements()).map(|one| ("", one)).collect(),
            (Value::Object(_), Value::Object(_)) => {
                let mut members: Vec<_> = self.members().collect();
                let positions: AHashMap<_, _> = members.iter().map(|&(key, _)| key).zip(0_usize..).collect();
                for (key, value) in new.members() {
                    match positions.get(key) {
                        Some(&at) => members[at].1 = members[at].1.merge(value, arena),
                        None => members.push((key, value)),
                    }
                }
                members
            }
            _ => return new,
        };
        Self { value: new.value, merged: Some(arena.alloc_slice_copy(&children)) }
    }
}
