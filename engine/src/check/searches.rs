//! Skips the search of a type or a file that had no fault last time, if it and the pack's codes are as they were.

use rayon::prelude::*;

use super::known_mods::KnownMods;
use crate::pack::documents::Documents;
use crate::pack::plan::Asset;
use crate::pack::source::{Digest, key};
use crate::registry::{Registry, Type};

pub struct Searches<'a> {
    documents: Documents<'a>,
    /// Stands for the mods, the world properties and every code.
    pub codes: Digest,
    /// For each type, those and its files.
    types: Vec<Digest>,
}

impl<'a> Searches<'a> {
    pub fn new(documents: Documents<'a>, registry: &Registry) -> Self {
        let plan = documents.plan;
        let properties = Vec::from_iter(documents.below("worldproperties").iter().map(|one| plan.version(one.file)));
        let codes_of = |of: &Type| key((of.class, of.asset, Vec::from_iter(of.codes())));
        let codes: Vec<_> = registry.types.par_iter().map(codes_of).collect();
        let codes = key((KnownMods::new(plan).version(), properties, codes));
        let version = |of: &Type| {
            let files = of.origins.iter().map(|origin| documents.find(origin.asset).map(|one| plan.history(one.file)));
            key((codes, of.asset, Vec::from_iter(files)))
        };
        Self { documents, codes, types: registry.types.par_iter().map(version).collect() }
    }

    /// `name` tells one kind of search from another.
    pub fn of_type<T: Found>(&self, name: &str, index: usize, search: impl FnOnce() -> T) -> T {
        self.documents.plan.memo().search(key((name, self.types[index])), T::is_nothing, search)
    }

    /// `others` are the files that the search reads besides.
    pub fn of_file<T: Found>(&self, asset: Asset, others: Digest, search: impl FnOnce() -> T) -> T {
        let plan = self.documents.plan;
        plan.memo().search(key((self.codes, asset.path, plan.version(asset.file), others)), T::is_nothing, search)
    }

    /// Stands for the patched assets with these names.
    pub fn files(&self, names: &[&str]) -> Digest {
        let version = |name: &&str| self.documents.find(name).map(|asset| self.documents.plan.version(asset.file));
        key(Vec::from_iter(names.iter().map(version)))
    }
}

pub trait Found: Default {
    fn is_nothing(&self) -> bool;
}

impl<T> Found for Vec<T> {
    fn is_nothing(&self) -> bool {
        self.is_empty()
    }
}
