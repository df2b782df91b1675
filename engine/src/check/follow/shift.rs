//! Follows the indexes of one mod's patches through what other mods have done to a file.

use std::sync::Arc;

use bumpalo::Bump;

use super::side_by_side::{self, Aim, Followed, Past};
use crate::check::known_mods::KnownMods;
use crate::pack::catalog::File;
use crate::pack::plan::EditId;
use crate::pack::source::key;

/// Where each patch that shares `drifted`'s mod and view must point, to reach what it reaches in that view.
///
/// A patch that is not `is_wanted` runs as it is written.
pub fn aims(known: &KnownMods, file: &File, drifted: EditId, is_wanted: impl Fn(EditId) -> bool) -> Arc<Vec<Aim>> {
    let plan = known.plan;
    let chain = plan.edits_on(file);
    let mut authors: Vec<_> = chain.iter().map(|&id| known.author(id)).chain([plan.owner(file)]).collect();
    authors.sort_unstable();
    authors.dedup();
    let view_of = |id| authors.iter().copied().filter(move |other| known.had_in_view(id, file, other));
    let view: Vec<_> = view_of(drifted).collect();
    let is_met = |needed| view.contains(&needed) || !authors.contains(&needed);
    let edits: Vec<_> = chain.iter().copied().filter(|&id| known.conditions(id).all(is_met)).collect();
    let is_followed = |id| known.author(id) == known.author(drifted) && view_of(id).eq(view.iter().copied());
    let followed: Vec<_> = (0..).zip(&edits).filter(|&(_, &id)| is_followed(id) && is_wanted(id)).collect();
    let owner_of = |source: usize| &*plan.workspace.catalog.sources[source].owner;
    let mut supplies = file.replaced.iter().chain([&file.supply]);
    let supply = supplies.rfind(|supply| known.had_in_view(drifted, file, owner_of(supply.source)));
    let known_file = File::new(file.path.clone(), supply.unwrap_or(&file.supply).clone());
    let inputs = key((plan.history(file), plan.workspace.catalog.version(&known_file.supply), &edits, &followed));
    plan.memo().get(inputs, || {
        let arena = Bump::new();
        let Some(replay) = side_by_side::open(plan, &known_file, &arena) else { return Vec::new() };
        let followed: Followed = followed.iter().map(|&(position, &id)| (id, vec![(0, position)])).collect();
        side_by_side::run(plan, file, &mut [Past::new(replay, edits.clone())], &followed, &arena)
    })
}
