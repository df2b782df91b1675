//! Resolves single fields for sets of variants. A table splits a set; a field with no table keeps it whole.

mod choices;
mod sets;
mod source;
mod stops;
mod tables;
mod texts;

use ahash::AHashMap;
use bumpalo::Bump;

use self::source::Source;
pub(super) use self::stops::find_stops;
use super::pattern::Patterns;
use super::place::Place;
use super::resolve::stem;
use super::types::Type;
use crate::json::Value;

/// One type, and an arena for what is worked out about it.
#[derive(Clone, Copy)]
pub struct View<'t> {
    pub of: &'t Type<'t>,
    patterns: &'t Patterns,
    arena: &'t Bump,
}

/// A value after ByType, which is the same for all these variants but for its placeholders.
#[derive(Clone, Copy)]
pub struct Node<'t> {
    /// Sorted.
    pub variants: &'t [u32],
    pub view: &'t View<'t>,
    source: Source<'t>,
}

/// All that an object says about one key.
struct Slot<'t> {
    key: &'t str,
    plain: Option<Source<'t>>,
    /// One for each spelling of `ByType`.
    tables: Vec<Source<'t>>,
}

impl<'t> View<'t> {
    pub(super) fn new(of: &'t Type<'t>, patterns: &'t Patterns, arena: &'t Bump) -> &'t Self {
        arena.alloc(Self { of, patterns, arena })
    }

    /// The document, for the variants that the game resolves to their end and registers.
    pub fn root(&'t self) -> Node<'t> {
        Node { variants: &self.of.sound, view: self, source: Source::new(self.of.document) }
    }
}

impl<'t> Node<'t> {
    /// As it is written: a text still has its placeholders. Look into containers only through the other methods.
    pub fn value(self) -> &'t Value<'t> {
        self.source.value
    }

    pub fn place(self) -> Place<'t> {
        self.view.of.place(self.value())
    }

    pub fn is_object(self) -> bool {
        matches!(self.value(), Value::Object(_))
    }

    pub fn is_null(self) -> bool {
        matches!(self.value(), Value::Null)
    }

    /// The same value for some of its variants.
    pub fn only(self, variants: &'t [u32]) -> Self {
        Self { variants, ..self }
    }

    /// The same value for those of its variants that are among `variants`, if any are.
    pub fn among(self, variants: &[u32]) -> Option<Self> {
        if std::ptr::eq(self.variants, variants) {
            return Some(self);
        }
        self.for_variants(&sets::common(self.variants, variants))
    }

    /// The same value for the variants that none of `others` has, if any are left.
    pub fn without(self, others: &[Self]) -> Option<Self> {
        match others {
            [] => Some(self),
            [other] if std::ptr::eq(self.variants, other.variants) => None,
            _ => self.for_variants(&sets::without(self.variants, others.iter().map(|other| other.variants))),
        }
    }

    fn for_variants(self, subset: &[u32]) -> Option<Self> {
        match subset.len() {
            0 => None,
            length if length == self.variants.len() => Some(self),
            _ => Some(self.only(self.view.arena.alloc_slice_copy(subset))),
        }
    }

    pub fn elements(self) -> impl Iterator<Item = Self> {
        self.source.elements().map(move |source| Self { source, ..self })
    }

    /// The values of a field, which the game takes in any case, and of several spellings the last. Each variant is in
    /// at most one of them.
    pub fn field(self, name: &str) -> &'t [Self] {
        self.last_of(self.slots(|key| key.eq_ignore_ascii_case(name)))
    }

    /// The values under every spelling of a name, in order. The game merges them if they are objects.
    pub fn spellings(self, name: &str) -> Vec<Self> {
        self.slots(|key| key.eq_ignore_ascii_case(name)).iter().flat_map(|slot| self.values(slot)).collect()
    }

    /// Every value that is written for a field, whether or not any variant gets it.
    pub fn written(self, name: &str) -> impl Iterator<Item = &'t Value<'t>> {
        let is_table =
            move |key: &str| key.len() > name.len() && stem(key).is_some_and(|stem| stem.eq_ignore_ascii_case(name));
        let members = self.source.members().filter(move |(key, _)| key.eq_ignore_ascii_case(name) || is_table(key));
        members.flat_map(move |(key, source)| {
            let entries = is_table(key).then(|| source.members().map(|(_, entry)| entry.value));
            entries.into_iter().flatten().chain((!is_table(key)).then_some(source.value))
        })
    }

    /// Every key with each of its values.
    pub fn members(self) -> Vec<(&'t str, Self)> {
        if self.source.members().all(|(key, _)| stem(key).is_none()) {
            return self.source.members().map(|(key, source)| (key, Self { source, ..self })).collect();
        }
        let slots = self.slots(|_| true);
        slots.iter().flat_map(|slot| self.values(slot).into_iter().map(|node| (slot.key, node))).collect()
    }

    /// The wanted keys in the order of the resolved object: the plain ones, then those that only tables give.
    fn slots(self, is_wanted: impl Fn(&str) -> bool) -> Vec<Slot<'t>> {
        /// Up to this many keys, a scan is faster than hashing.
        const FEW: usize = 16;
        let mut slots = Vec::new();
        let mut tables = Vec::new();
        for (key, source) in self.source.members() {
            match stem(key) {
                Some(stem) if is_wanted(stem) => tables.push((stem, source)),
                None if is_wanted(key) => slots.push(Slot { key, plain: Some(source), tables: Vec::new() }),
                _ => {}
            }
        }
        let mut positions: Option<AHashMap<_, _>> =
            (tables.len() > FEW).then(|| slots.iter().map(|slot| slot.key).zip(0..).collect());
        for (key, table) in tables {
            let at = match &mut positions {
                Some(positions) => *positions.entry(key).or_insert(slots.len()),
                None => slots.iter().position(|slot| slot.key == key).unwrap_or(slots.len()),
            };
            if at == slots.len() {
                slots.push(Slot { key, plain: None, tables: Vec::new() });
            }
            slots[at].tables.push(table);
        }
        slots
    }

    fn last_of(self, slots: Vec<Slot<'t>>) -> &'t [Self] {
        let mut found = Vec::new();
        for slot in slots.iter().rev() {
            let Some(rest) = self.without(&found) else { break };
            found.extend(rest.values(slot));
        }
        self.view.arena.alloc_slice_copy(&found)
    }

    fn values(self, slot: &Slot<'t>) -> Vec<Self> {
        let mut found = Vec::new();
        let mut rest = self.variants;
        for &table in &slot.tables {
            let split = self.view.split(table, rest);
            found.extend(split.chosen.into_iter().map(|(chosen, variants)| {
                let source = slot.plain.map_or(chosen, |plain| plain.overlaid(chosen, self.view.arena));
                Self { source, variants, ..self }
            }));
            rest = split.unmatched;
        }
        found.extend(slot.plain.filter(|_| !rest.is_empty()).map(|source| Self { source, variants: rest, ..self }));
        found
    }
}
