//! All the codes of a pack.

use std::sync::OnceLock;

use ahash::RandomState;
use bumpalo::Bump;
use hashbrown::HashTable;
use hashbrown::hash_table::Entry as Slot;
use rayon::prelude::*;

use super::code::Class;
use super::fault::{Fault, Limit};
use super::inherit::{Origin, Parent};
use super::merge::freeze;
use super::pattern::Patterns;
use super::properties::Properties;
use super::types::{Status, Type};
use super::view::{View, find_stops};

/// A registered code.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Entry<'a> {
    pub code: &'a str,
    /// An index into [`Registry::types`], or past their end for a code that is built in.
    pub type_index: u32,
    pub variant: u32,
}

/// Of blocks and items the first definition stays, and of entities the last.
#[derive(Clone, Copy, Debug)]
pub struct Duplicate<'a> {
    pub class: Class,
    pub kept: Entry<'a>,
    pub dropped: Entry<'a>,
}

/// What the game's type loader reads. Trees must be frozen, and each list in the order of the asset table.
pub trait Files<'a>: Sync {
    /// The calling thread's share of the memory that outlives the registry.
    fn arena(&self) -> &'a Bump;
    fn types(&self, class: Class) -> Vec<Origin<'a>>;
    fn properties(&self) -> Vec<Origin<'a>>;
    fn parent(&self, name: &str) -> Parent<'a>;
}

struct Codes<'a> {
    /// In the order of registration.
    entries: Vec<Entry<'a>>,
    positions: HashTable<u32>,
    hasher: RandomState,
    sorted: OnceLock<Vec<Entry<'a>>>,
}

pub struct Registry<'a> {
    /// Every type file that could be parsed, loaded or not.
    pub types: Vec<Type<'a>>,
    pub properties: Properties<'a>,
    /// The faults of property files. Each type has its own.
    pub property_faults: Vec<Fault<'a>>,
    pub duplicates: Vec<Duplicate<'a>>,
    pub patterns: Patterns,
    codes: [Codes<'a>; 3],
    /// The indices of the types, sorted by class and code.
    pub(super) types_by_code: Vec<u32>,
}

impl<'a> Registry<'a> {
    pub fn load(files: &impl Files<'a>) -> Self {
        let patterns = Patterns::default();
        let mut property_faults = Vec::new();
        let properties = Properties::read(files.arena(), &files.properties(), &mut property_faults);
        let listed = Class::ALL
            .into_par_iter()
            .flat_map(|class| files.types(class).into_par_iter().map(move |file| (class, file)));
        let read = |(class, file)| Type::read(files.arena(), class, file, &|name| files.parent(name), &properties);
        let mut types: Vec<_> = listed.map(read).collect();
        refuse_beyond_limit(&mut types);
        types.par_iter_mut().with_max_len(8).filter(|one| one.status == Status::Loaded).for_each(|one| {
            one.expand(files.arena(), &patterns);
            find_stops(one, &patterns);
        });
        let mut duplicates = Vec::new();
        let codes = Class::ALL.map(|class| Codes::register(class, &types, &mut duplicates));
        let mut dropped: Vec<_> =
            duplicates.iter().map(|twice| (twice.dropped.type_index, twice.dropped.variant)).collect();
        dropped.sort_unstable();
        for run in dropped.chunk_by(|a, b| a.0 == b.0) {
            types[run[0].0 as usize].sound.retain(|&variant| run.binary_search(&(run[0].0, variant)).is_err());
        }
        let mut types_by_code: Vec<_> = (0..types.len() as u32).collect();
        types_by_code.sort_by_key(|&at| (types[at as usize].class, types[at as usize].code));
        Self { types, properties, property_faults, duplicates, patterns, codes, types_by_code }
    }

    /// Expands one file as it might have been. It gets no place in the registry.
    pub fn expand_alone<'t>(
        &self,
        class: Class,
        file: Origin<'t>,
        find_parent: &dyn Fn(&str) -> Parent<'t>,
        arena: &'t Bump,
    ) -> Type<'t>
    where
        'a: 't,
    {
        let root = arena.alloc(freeze(arena, file.root));
        let mut alone = Type::read(arena, class, Origin { root, ..file }, find_parent, &self.properties);
        refuse_beyond_limit(std::slice::from_mut(&mut alone));
        if alone.status == Status::Loaded {
            alone.expand(arena, &self.patterns);
        }
        alone
    }

    pub fn view<'t>(&'t self, of: &'t Type<'t>, arena: &'t Bump) -> &'t View<'t> {
        View::new(of, &self.patterns, arena)
    }

    pub fn contains(&self, class: Class, code: &str) -> bool {
        self.get(class, code).is_some()
    }

    pub fn get(&self, class: Class, code: &str) -> Option<Entry<'a>> {
        let Codes { entries, positions, hasher, .. } = &self.codes[class as usize];
        positions.find(hasher.hash_one(code), |&at| entries[at as usize].code == code).map(|&at| entries[at as usize])
    }

    /// `None` for a code that is built in.
    pub fn type_of(&self, entry: Entry) -> Option<&Type<'a>> {
        self.types.get(entry.type_index as usize)
    }

    /// In the order of registration.
    pub fn entries(&self, class: Class) -> &[Entry<'a>] {
        &self.codes[class as usize].entries
    }

    pub fn sorted(&self, class: Class) -> &[Entry<'a>] {
        self.codes[class as usize].sorted.get_or_init(|| {
            let mut sorted = self.entries(class).to_vec();
            sorted.sort_unstable_by_key(|entry| entry.code);
            sorted
        })
    }

    /// The codes that start with `prefix`, such as `game:plank-`, sorted.
    pub fn with_prefix(&self, class: Class, prefix: &str) -> &[Entry<'a>] {
        let sorted = self.sorted(class);
        let rest = &sorted[sorted.partition_point(|entry| entry.code < prefix)..];
        &rest[..rest.partition_point(|entry| entry.code.starts_with(prefix))]
    }

    /// The codes that a full code matches, sorted. Its domain may be `*`, and its path a pattern. The plain
    /// way, which the search for wildcards is tested against.
    #[cfg(test)]
    pub fn matching<'r>(&'r self, class: Class, code: &str) -> impl Iterator<Item = Entry<'a>> + use<'r, 'a> {
        use super::code::split_code;

        let (domain, path) = split_code(code);
        let start = if path.starts_with('@') { "" } else { path.split('*').next().unwrap_or_default() };
        let candidates = match domain {
            "*" => self.sorted(class),
            _ => self.with_prefix(class, &format!("{domain}:{start}")),
        };
        let pattern = self.patterns.get(path);
        // A bad pattern fails on every code, and a slow one must not be given the time again.
        let tested =
            candidates.iter().map_while(move |&entry| Some((entry, pattern.matches(split_code(entry.code).1).ok()?)));
        tested.filter_map(|(entry, matches)| matches.then_some(entry))
    }
}

/// Gives up the largest types until the codes of the rest fit in memory.
fn refuse_beyond_limit(types: &mut [Type]) {
    let loaded = types.iter_mut().filter(|one| one.status == Status::Loaded);
    let mut by_size: Vec<_> = loaded.map(|one| (one.bytes_of_codes(), one)).collect();
    by_size.sort_by_key(|(bytes, _)| *bytes);
    let mut total = 0_usize;
    for (bytes, one) in by_size {
        total = total.saturating_add(bytes);
        if total > Limit::CodesOfPack.most() {
            one.refuse(Limit::CodesOfPack);
        }
    }
}

impl<'a> Codes<'a> {
    fn register(class: Class, types: &[Type<'a>], duplicates: &mut Vec<Duplicate<'a>>) -> Self {
        let of_class = (0..).zip(types).filter(|(_, one)| one.class == class);
        let count = class.built_in().len() + of_class.clone().map(|(_, one)| one.variants.len()).sum::<usize>();
        let built_in = class.built_in().iter().map(|code| Entry { code, type_index: u32::MAX, variant: 0 });
        let defined = of_class.flat_map(|(type_index, one)| {
            (0..).zip(&one.variants).map(move |(variant, spelled)| Entry { code: spelled.code, type_index, variant })
        });
        let mut entries: Vec<Entry> = Vec::with_capacity(count);
        let mut positions = HashTable::with_capacity(count);
        let hasher = RandomState::new();
        for entry in built_in.chain(defined) {
            let code_at = |&at: &u32| entries[at as usize].code;
            let hash = hasher.hash_one(entry.code);
            match positions.entry(hash, |at| code_at(at) == entry.code, |at| hasher.hash_one(code_at(at))) {
                Slot::Vacant(slot) => {
                    slot.insert(entries.len() as u32);
                    entries.push(entry);
                }
                Slot::Occupied(slot) => {
                    let kept = &mut entries[*slot.get() as usize];
                    let dropped = if class == Class::Entity { std::mem::replace(kept, entry) } else { entry };
                    duplicates.push(Duplicate { class, kept: *kept, dropped });
                }
            }
        }
        Self { entries, positions, hasher, sorted: OnceLock::new() }
    }
}
