//! How the loaders of patch files differ.

use super::targets::home_domain;
use crate::edit::patch::Reading;
use crate::pack::Loader;
use crate::pack::catalog::File;
use crate::pack::plan::ScriptKind;

#[derive(Clone, Copy)]
pub(super) struct Rules {
    pub kind: ScriptKind,
    pub reading: Reading,
    /// It reads each file when its turn comes, and not all of a phase before it applies anything.
    pub reads_in_turn: bool,
    /// With `side: null` a patch runs on its target's side, and is not skipped unless the target is on both.
    pub follows_target_side: bool,
    pub checks_dependencies_first: bool,
    /// It stops on an item of `dependsOn` that names no mod.
    pub needs_mod_id: bool,
}

const GAME: Rules = Rules {
    kind: ScriptKind::Game,
    reading: Reading { has_queries: false, rereads_target: false, passes_comment: false, home_is_game: false },
    reads_in_turn: false,
    follows_target_side: false,
    checks_dependencies_first: false,
    needs_mod_id: false,
};

const PATCH_WARS: Rules = Rules {
    kind: ScriptKind::PatchWars,
    reading: Reading { has_queries: true, rereads_target: true, ..GAME.reading },
    reads_in_turn: true,
    follows_target_side: true,
    checks_dependencies_first: true,
    needs_mod_id: true,
};

const THE_PACKS_OWN: Rules = Rules { reading: Reading { passes_comment: true, ..PATCH_WARS.reading }, ..PATCH_WARS };

impl Rules {
    pub fn of(file: &File, loader: Loader) -> Self {
        let Some(home) = home_domain(file) else { return THE_PACKS_OWN };
        let rules = if loader == Loader::PatchWars { PATCH_WARS } else { GAME };
        Self { reading: Reading { home_is_game: home == "game", ..rules.reading }, ..rules }
    }
}
