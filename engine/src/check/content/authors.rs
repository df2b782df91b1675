//! Points findings at the text that wrote a value, in an asset or in a patch of it.

use std::collections::BTreeMap;

use ahash::AHashMap;
use bumpalo::Bump;
use rayon::prelude::*;

use crate::diagnostic::{Diagnostic, Location};
use crate::pack::documents::Documents;
use crate::pack::plan::{EditId, Plan};
use crate::pack::provenance::Provenance;
use crate::registry::Place;

/// A finding that knows its place in a patched asset, but not yet who wrote that.
pub struct Pending<'a> {
    place: Place<'a>,
    diagnostic: Diagnostic,
}

impl<'a> Pending<'a> {
    pub fn new(place: Place<'a>, diagnostic: Diagnostic) -> Self {
        Self { place, diagnostic }
    }
}

/// Replays each asset once. The findings come back sorted by asset.
pub fn blame_all(documents: Documents, pending: Vec<Pending>) -> Vec<Diagnostic> {
    let mut by_asset = BTreeMap::<_, Vec<_>>::new();
    for one in pending {
        by_asset.entry(one.place.asset).or_default().push(one);
    }
    let blame_file = |arena: &mut Bump, (asset, pending): (&str, Vec<Pending>)| {
        arena.reset();
        let provenance = documents.find(asset).map(|asset| Provenance::of(documents.plan, asset.file, arena));
        let blame = |one: Pending| match &provenance {
            Some(provenance) => provenance.blame(&one.place.steps, one.diagnostic),
            None => one.diagnostic.with_target(asset),
        };
        Vec::from_iter(pending.into_iter().map(blame))
    };
    Vec::from_iter(by_asset).into_par_iter().map_init(Bump::new, blame_file).flatten_iter().collect()
}

/// A mod's text that has a part in a problem elsewhere.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Culprit<'a> {
    pub mod_id: &'a str,
    pub location: Location,
}

impl<'a> Culprit<'a> {
    pub fn of_edit(plan: &Plan<'a>, id: EditId) -> Self {
        let mod_id = plan.owner(plan.script(id).asset.file);
        Self { mod_id, location: plan.locate_edit(id, crate::edit::Field::Path) }
    }
}

/// The replays of the assets that have been asked about.
pub struct Authors<'a> {
    documents: Documents<'a>,
    known: AHashMap<&'a str, Option<Provenance<'a>>>,
}

impl<'a> Authors<'a> {
    pub fn new(documents: Documents<'a>) -> Self {
        Self { documents, known: AHashMap::new() }
    }

    pub fn of(&mut self, asset: &'a str) -> Option<&Provenance<'a>> {
        let Documents { plan } = self.documents;
        let replay = || Some(Provenance::of(plan, self.documents.find(asset)?.file, plan.workspace.arena()));
        self.known.entry(asset).or_insert_with(replay).as_ref()
    }

    pub fn writer(&mut self, place: &Place<'a>) -> Option<Culprit<'a>> {
        let origin = self.of(place.asset)?.origin(&place.steps);
        Some(Culprit { mod_id: origin.mod_id, location: origin.location })
    }

    pub fn blame(&mut self, place: &Place<'a>, finding: Diagnostic) -> Diagnostic {
        match self.of(place.asset) {
            Some(provenance) => provenance.blame(&place.steps, finding),
            None => finding.with_target(place.asset),
        }
    }
}
