//! Which mods an edit's author had in view. Changes to those are treated as intended.

use std::collections::BTreeSet;

use ahash::{AHashMap, AHashSet};

use crate::pack::catalog::File;
use crate::pack::category::split_asset;
use crate::pack::plan::{EditId, Plan};
use crate::pack::source::{Digest, key};

pub struct KnownMods<'w> {
    pub plan: &'w Plan<'w>,
    /// For each mod, all that it depends on, directly or not.
    needs: AHashMap<&'w str, AHashSet<&'w str>>,
}

/// The game and a default tree are the base that every mod is written for.
pub fn is_base(owner: &str) -> bool {
    matches!(owner, "game" | "default")
}

impl<'w> KnownMods<'w> {
    pub fn new(plan: &'w Plan<'w>) -> Self {
        let direct: AHashMap<_, _> =
            plan.workspace.mods.iter().map(|found| (&*found.id, &found.dependencies)).collect();
        let closure = |id: &'w str| {
            let mut found = AHashSet::new();
            let mut waiting = vec![id];
            while let Some(next) = waiting.pop() {
                let wanted = direct.get(next).into_iter().flat_map(|all| all.iter().map(|one| &*one.id));
                waiting.extend(wanted.filter(|id| found.insert(*id)));
            }
            (id, found)
        };
        Self { plan, needs: direct.keys().copied().map(closure).collect() }
    }

    /// Stands for all that it knows, in the memo.
    pub fn version(&self) -> Digest {
        let workspace = self.plan.workspace;
        let mods = workspace.mods.iter().map(|found| Vec::from_iter(self.bases_of(&found.id).chain([&*found.id])));
        let sources = workspace.catalog.sources.iter().map(|source| (&source.owner, source.kind));
        key((Vec::from_iter(mods), Vec::from_iter(sources), workspace.loader, &workspace.game_version))
    }

    pub fn author(&self, id: EditId) -> &'w str {
        self.plan.owner(self.plan.script(id).asset.file)
    }

    /// Whether `owner` is `other` or cannot load without it.
    pub fn builds_on(&self, owner: &str, other: &str) -> bool {
        owner == other || is_base(other) || self.needs.get(owner).is_some_and(|needs| needs.contains(other))
    }

    /// `owner`, the game, and all that `owner` depends on, in a fixed order.
    pub fn bases_of<'s>(&'s self, owner: &'s str) -> impl Iterator<Item = &'s str> {
        let needs = self.needs.get(owner).into_iter().flatten().copied();
        needs.chain([owner, "game"]).collect::<BTreeSet<_>>().into_iter()
    }

    /// Whether the pack's author wrote the edit, with the whole pack in view.
    pub fn is_the_packs_own(&self, id: EditId) -> bool {
        self.plan.workspace.catalog.source(self.plan.script(id).asset.file).kind.is_plain_tree()
    }

    /// The mods without which an edit does not run: its own, its `dependsOn` and its compatibility folder's.
    pub fn conditions(&self, id: EditId) -> impl Iterator<Item = &'w str> {
        let depends_on = self.plan.edit(id).action.depends_on();
        let named = depends_on.iter().flatten().filter(|item| !item.invert).filter_map(|item| item.mod_id);
        [self.author(id)].into_iter().chain(named).chain(compatibility_folder(self.plan.script(id).asset.file))
    }

    /// Whether the author of an edit to `target` had `other` in view. The mod that brings the file counts too.
    pub fn had_in_view(&self, id: EditId, target: &File, other: &str) -> bool {
        let first_supply = target.replaced.first().unwrap_or(&target.supply);
        let bringer = &*self.plan.workspace.catalog.sources[first_supply.source].owner;
        self.is_the_packs_own(id) || self.conditions(id).chain([bringer]).any(|known| self.builds_on(known, other))
    }
}

/// The mod that a file under `compatibility/` is for.
pub fn compatibility_folder(file: &File) -> Option<&str> {
    split_asset(&file.path)?.1.strip_prefix("compatibility/")?.split('/').next()
}
