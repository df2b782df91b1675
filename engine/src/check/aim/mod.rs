//! Values in type files that are written without a fault, but that the game never uses.

mod misplaced;
mod overridden;

use std::cell::LazyCell;

use bumpalo::Bump;
use rayon::prelude::*;

use super::known_mods::is_base;
use super::searches::Searches;
use crate::diagnostic::Diagnostic;
use crate::pack::documents::Documents;
use crate::pack::provenance::Provenance;
use crate::registry::{Registry, Status, Type};

pub fn findings<'a>(documents: Documents<'a>, registry: &Registry<'a>, searches: &Searches) -> Vec<Diagnostic> {
    let plan = documents.plan;
    let of_type = |arena: &mut Bump, of: &Type<'a>| {
        let Some(file) = documents.find(of.asset).map(|asset| asset.file) else { return Vec::new() };
        let is_patched = plan.edits_on(file).iter().any(|&id| !is_base(plan.owner(plan.script(id).asset.file)));
        if is_base(plan.owner(file)) && !is_patched {
            return Vec::new();
        }
        arena.reset();
        let provenance = LazyCell::new(|| Provenance::of(plan, file, arena));
        let mut found: Vec<_> =
            misplaced::keys(of).into_iter().map(|(steps, problem)| provenance.blame_key(&steps, problem)).collect();
        if is_patched {
            found.extend(overridden::values(plan, of, &registry.patterns, &provenance));
        }
        found.retain(|problem| !problem.mod_id.as_deref().is_some_and(is_base));
        found
    };
    let loaded = registry.types.par_iter().enumerate().filter(|(_, of)| of.status == Status::Loaded);
    let search = |arena: &mut Bump, (index, of)| searches.of_type("aim", index, || of_type(arena, of));
    loaded.map_init(Bump::new, search).flatten_iter().collect()
}
