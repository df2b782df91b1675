//! Why a code does not exist, as far as the pack's own types tell.

use super::code::{Class, split_code};
use super::place::Place;
use super::table::Registry;
use super::types::{Status, Type};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Absence<'a> {
    /// The type that comes nearest to making the code.
    pub type_index: u32,
    pub reason: Reason<'a>,
}

/// The most telling first.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Reason<'a> {
    /// packmill did not expand the type, so the code may well exist.
    OverLimit,
    /// By this entry of `skipVariants`.
    Skipped(Place<'a>),
    /// This `allowedVariants` does not have it.
    NotAllowed(Place<'a>),
    /// By this `enabled`.
    Disabled(Place<'a>),
    /// The game leaves the type out, for one of its faults.
    Unloadable,
    /// The code starts as the type's do, but its groups do not have these states.
    NoSuchVariant,
}

impl<'a> Registry<'a> {
    /// The indices of the types whose own code, without states, is `code`.
    pub fn types_with_code(&self, class: Class, code: &str) -> &[u32] {
        let key = |&at: &u32| (self.types[at as usize].class, self.types[at as usize].code);
        let rest = &self.types_by_code[self.types_by_code.partition_point(|at| key(at) < (class, code))..];
        &rest[..rest.partition_point(|at| key(at) == (class, code))]
    }

    /// For a full code that is not registered. `None` if no type's code starts it.
    pub fn why_missing(&self, class: Class, code: &str) -> Option<Absence<'a>> {
        let lengths = std::iter::once(code.len()).chain(code.rmatch_indices('-').map(|(at, _)| at));
        let candidates = lengths.flat_map(|length| self.types_with_code(class, &code[..length]));
        let absence = |&type_index: &u32| {
            Some(Absence { type_index, reason: self.reason(&self.types[type_index as usize], code)? })
        };
        candidates.filter_map(absence).min_by(|a, b| a.reason.cmp(&b.reason))
    }

    fn reason(&self, of: &Type<'a>, code: &str) -> Option<Reason<'a>> {
        let can_spell = of.axes.can_spell(&code[of.code.len()..]);
        let place_of = |name| of.place(of.header(name).unwrap_or(of.document));
        Some(match of.status {
            Status::OverLimit => Reason::OverLimit,
            Status::Unloadable => Reason::Unloadable,
            Status::Disabled if can_spell => Reason::Disabled(place_of("enabled")),
            Status::Disabled => return None,
            Status::Loaded if !can_spell => Reason::NoSuchVariant,
            Status::Loaded => {
                let filter = of.filter("skipVariants", &self.patterns).ok().flatten();
                match filter.and_then(|filter| filter.find(split_code(code).1).ok()?) {
                    Some(entry) => Reason::Skipped(of.place(entry)),
                    None => Reason::NotAllowed(place_of("allowedVariants")),
                }
            }
        })
    }
}
