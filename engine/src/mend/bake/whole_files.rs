//! The files that the baked mod holds whole: those that the game would otherwise not have.
//!
//! Each keeps its own name and is shipped as it was saved, so the mods' patches run on it as they do in a build.

use bumpalo::Bump;

use super::findings;
use super::path_kind::{Pair, PathKind};
use crate::diagnostic::{Diagnostic, Result};
use crate::mend::draft::Draft;
use crate::pack::catalog::File;
use crate::pack::category::{asset_path, split_asset};
use crate::pack::mods::PATCH_WARS;
use crate::pack::plan::Plan;
use crate::pack::{Phase, Side};

const NO_PATCHES: &[u8] = b"[]\n";

/// `pair.game` has the empty draft laid over it.
pub fn add(draft: &mut Draft, pair: Pair, problems: &mut Vec<Diagnostic>) -> Result<()> {
    let workspace = pair.goal.workspace;
    let mut paths: Vec<&str> = workspace.catalog.plain_paths.iter().map(String::as_str).collect();
    paths.extend(workspace.rerouted.iter().flat_map(|moved| [Some(&*moved.from), moved.to.as_deref()]).flatten());
    paths.extend(of_mods_left_out(pair, problems));
    let mut arena = Bump::new();
    for path in paths {
        let wanted = workspace.catalog.file(path);
        let present = pair.game.workspace.catalog.file(path);
        let kind = PathKind::of(path);
        if wanted.is_some_and(|file| workspace.catalog.role(file).is_control()) {
            continue;
        }
        problems.extend(wanted.and_then(|_| findings::no_asset(path, kind)));
        if !is_loaded(kind, pair) {
            continue;
        }
        let Some(wanted) = wanted else {
            if present.is_some() && matches!(kind, PathKind::PatchFile(_)) {
                ship(draft, pair, path, NO_PATCHES);
            }
            continue;
        };
        let is_displaced = pair.game.assets.placed_at(path).is_some() && pair.goal.assets.placed_at(path).is_none();
        if is_displaced || !present.is_some_and(|present| pair.is_same_file(wanted, present)) {
            arena.reset();
            let content = workspace.catalog.read(wanted, &arena).map_err(|problem| *problem)?;
            ship(draft, pair, path, content.bytes);
            if !workspace.catalog.source(wanted).kind.is_plain_tree() {
                draft.record.rest_on(path);
                draft.record.rest_on(&wanted.supply.path);
            }
        }
    }
    Ok(())
}

fn is_loaded(kind: PathKind, pair: Pair) -> bool {
    match kind {
        PathKind::Asset(_) => kind.is_asset_on(pair.side()),
        PathKind::PatchFile(phase) => phase == Phase::Normal || pair.game.workspace.loader.has_phases(),
        PathKind::UnknownCategory => true,
        PathKind::OutsideAssets => false,
    }
}

/// The assets of the mods that depend on an absent Patch Wars. Their patches need no copy: they are in the difference.
fn of_mods_left_out<'p>(pair: Pair<'p>, problems: &mut Vec<Diagnostic>) -> Vec<&'p str> {
    let mods = pair.goal.workspace.mods.iter();
    let left_out: Vec<_> =
        mods.filter(|found| found.id != PATCH_WARS && !pair.game.workspace.has_mod(&found.id)).collect();
    if left_out.is_empty() {
        return Vec::new();
    }
    problems.extend(left_out.iter().map(|found| findings::left_out(found)));
    let files = pair.goal.workspace.catalog.files_with_prefix("assets/").into_iter();
    let is_theirs =
        |file: &&File| left_out.iter().any(|found| found.id == pair.goal.workspace.catalog.source(file).owner);
    files
        .filter(is_theirs)
        .map(|file| &*file.path)
        .filter(|path| matches!(PathKind::of(path), PathKind::Asset(_)))
        .collect()
}

/// Adds a file so that the game reads it under the name `path`, if any mod can do that.
pub fn ship(draft: &mut Draft, pair: Pair, path: &str, bytes: &[u8]) {
    let game = pair.game;
    let present = game.assets.get(path);
    let is_displaced = game.assets.placed_at(path).is_some() && pair.goal.assets.placed_at(path).is_none();
    let would_lose = is_displaced || present.is_some_and(|file| !draft.replaces(game, file));
    let place = would_lose.then(|| compatibility_name(game, path)).flatten();
    draft.files.insert(place.unwrap_or_else(|| path.to_owned()), bytes.to_vec());
    draft.is_for_clients |= pair.side() == Side::Client;
    if let Some(file) = present {
        draft.load_after(game.owner(file));
    }
}

/// The compatibility step runs after all mods are laid over each other. The file stays in its own domain, because the
/// codes in it take the domain that it is shipped in.
fn compatibility_name(game: &Plan, path: &str) -> Option<String> {
    let (domain, rest) = split_asset(path)?;
    let can_be_placed = game.workspace.has_mod(domain)
        && !rest.starts_with("compatibility/")
        && PathKind::of(path) != PathKind::PatchFile(Phase::Pre);
    can_be_placed.then(|| asset_path(domain, &format!("compatibility/{domain}/{rest}")))
}
