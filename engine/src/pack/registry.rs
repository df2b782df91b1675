//! Feeds a pack's patched type files to the registry.

use std::sync::{Mutex, PoisonError};

use ahash::AHashMap;
use bumpalo::Bump;
use rayon::prelude::*;

use super::category::asset_name;
use super::documents::{Documents, Reading, home};
use super::plan::Asset;
use crate::diagnostic::Diagnostic;
use crate::registry::{Class, Files, Origin, Parent, Registry};

/// The registry of the plan's pack, and a problem for each type or property file that cannot be read or parsed.
pub fn load<'a>(documents: &Documents<'a>) -> (Registry<'a>, Vec<Diagnostic>) {
    let files = TypeFiles { documents: *documents, parents: Mutex::default(), unreadable: Mutex::default() };
    let registry = Registry::load(&files);
    let mut unreadable = files.unreadable.into_inner().unwrap_or_else(PoisonError::into_inner);
    unreadable.sort_by(|a, b| a.target.cmp(&b.target));
    (registry, unreadable)
}

/// Reads the asset that an `inheritFrom` names.
pub fn parent<'t>(documents: Documents<'t>, name: &str, arena: &'t Bump) -> Parent<'t> {
    match documents.find(name).map(|asset| documents.read(asset, arena, Reading::Usual)) {
        Some(Ok(patched)) => Parent::Found(patched.root),
        Some(Err(_)) => Parent::Unreadable,
        None => Parent::Missing,
    }
}

struct TypeFiles<'a> {
    documents: Documents<'a>,
    /// Many types may share one.
    parents: Mutex<AHashMap<String, Parent<'a>>>,
    unreadable: Mutex<Vec<Diagnostic>>,
}

impl<'a> TypeFiles<'a> {
    fn read_all(&self, category: &str) -> Vec<Origin<'a>> {
        let read = |asset: Asset<'a>| match self.documents.read(asset, self.arena(), Reading::Lenient) {
            Ok(patched) => {
                Some(Origin { asset: self.documents.name(asset), home: home(asset.file), root: patched.root })
            }
            Err(mut problem) => {
                problem.target = Some(asset_name(asset.path));
                self.unreadable.lock().unwrap_or_else(PoisonError::into_inner).push(*problem);
                None
            }
        };
        self.documents.below(category).into_par_iter().filter_map(read).collect()
    }
}

impl<'a> Files<'a> for TypeFiles<'a> {
    fn arena(&self) -> &'a Bump {
        self.documents.plan.workspace.arena()
    }

    fn types(&self, class: Class) -> Vec<Origin<'a>> {
        self.read_all(class.folder())
    }

    fn properties(&self) -> Vec<Origin<'a>> {
        self.read_all("worldproperties")
    }

    fn parent(&self, name: &str) -> Parent<'a> {
        let parents = || self.parents.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(&known) = parents().get(name) {
            return known;
        }
        let found = parent(self.documents, name, self.arena());
        parents().insert(name.to_owned(), found);
        found
    }
}
