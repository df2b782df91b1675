//! Follows patches across an update of the game, by what each of them used to reach.

use std::collections::{BTreeMap, VecDeque};
use std::path::Path;

use ahash::{AHashMap, AHashSet};
use bumpalo::Bump;
use rayon::prelude::*;

use super::merge;
use super::renames::renames;
use super::side_by_side::{self, Aim, Followed, Past, Pointers, entry_text};
use crate::check::known_mods::is_base;
use crate::diagnostic::{Applicability, Code, Diagnostic, Fix, Replacement, Result, Severity};
use crate::edit::patch::rewrite::quoted;
use crate::edit::{Field, Remark};
use crate::pack::Pack;
use crate::pack::category::asset_name;
use crate::pack::mods::WrittenKind;
use crate::pack::plan::{Chain, Edit, EditId, Plan, Status};
use crate::pack::planner::Planned;
use crate::pack::report;

/// The pack as it was under an earlier game. A mod that asks for a newer one is not in it, and so is left alone.
pub struct EarlierGame(Planned);

/// What one patch must become, for one file that it used to edit.
struct Target<'a> {
    old_path: &'a str,
    new_path: &'a str,
    aim: Aim,
}

impl EarlierGame {
    pub fn open(now: &Plan, game: &Path) -> Result<Self> {
        let workspace = now.workspace;
        let mut pack = Pack {
            game: Some(game.to_owned()),
            game_version: None,
            loader: Some(workspace.loader),
            ..workspace.pack.clone()
        };
        pack.overlay.added.clear();
        pack.overlay.left_out.push(WrittenKind::Fix.mod_id().to_owned());
        let planned = Planned::once(&pack)?;
        match version_in_name(game).filter(|_| planned.plan().workspace.game_version.is_empty()) {
            Some(version) => Planned::once(&Pack { game_version: Some(version), ..pack }).map(Self),
            None => Ok(Self(planned)),
        }
    }

    pub fn findings(&self, new: &Plan, is_wanted: impl Fn(EditId) -> bool + Sync) -> Vec<Diagnostic> {
        let old = self.0.plan();
        let later = pair(old, new);
        let chains: Vec<_> = old.chains.iter().filter(|chain| is_base(old.owner(chain.file))).collect();
        let paths = chains.iter().map(|chain| old.assets.real_path(chain.file));
        let renames = renames(old, new, paths);
        let mut by_new_path = BTreeMap::<_, Vec<_>>::new();
        for chain in chains {
            let path = old.assets.real_path(chain.file);
            by_new_path.entry(renames.get(path).copied().unwrap_or(path)).or_default().push(chain);
        }
        let wanted = |id| later.get(&id).copied().filter(|&id| is_wanted(id));
        let edited = by_new_path.par_iter().flat_map_iter(|(&new_path, chains)| {
            let aims = follow_file(old, new, new_path, chains, wanted).into_iter();
            aims.map(move |aim| Target { old_path: old.assets.real_path(chains[aim.past].file), new_path, aim })
        });
        let mut by_edit = BTreeMap::<_, Vec<_>>::new();
        for target in edited.collect::<Vec<_>>() {
            by_edit.entry(target.aim.edit).or_default().push(target);
        }
        let doubted = mods_for_the_newer_game(old, new, &later);
        by_edit.iter().filter_map(|(&id, edited)| describe(new, id, edited, &doubted)).collect()
    }
}

/// A copy of the game that lacks its version file is mostly named for its version, as in `game-1.18.5`.
fn version_in_name(game: &Path) -> Option<String> {
    let name = game.file_name()?.to_str()?;
    let is_version = |word: &&str| word.split('.').count() > 1 && word.split('.').all(|part| !part.is_empty());
    name.split(|c: char| !c.is_ascii_digit() && c != '.').find(is_version).map(str::to_owned)
}

/// For each old edit of a mod, the new one that has the same text in the same file and is not skipped.
fn pair(old: &Plan, new: &Plan) -> AHashMap<EditId, EditId> {
    let mut waiting = AHashMap::<_, VecDeque<_>>::new();
    for (id, edit) in new.edits() {
        if matches!(edit.status, Status::Aimed { .. }) && !is_base(new.owner(new.script(id).asset.file)) {
            waiting.entry((new.script(id).asset.path, edit.digest)).or_default().push_back(id);
        }
    }
    let with_later = |(id, edit): (EditId, &Edit)| {
        Some((id, waiting.get_mut(&(old.script(id).asset.path, edit.digest))?.pop_front()?))
    };
    old.edits().filter_map(with_later).collect()
}

fn follow_file(
    old: &Plan,
    new: &Plan,
    path: &str,
    chains: &[&Chain],
    later: impl Fn(EditId) -> Option<EditId>,
) -> Vec<Aim> {
    let arena = Bump::new();
    let Some(file) = new.assets.get(path) else { return Vec::new() };
    let open = |chain: &&Chain| Some(Past::new(side_by_side::open(old, chain.file, &arena)?, chain.edits.clone()));
    let Some(mut pasts) = chains.iter().map(open).collect::<Option<Vec<_>>>() else { return Vec::new() };
    let mut followed = Followed::new();
    for (number, chain) in chains.iter().enumerate() {
        for (position, id) in chain.edits.iter().enumerate().filter_map(|(at, &id)| Some((at, later(id)?))) {
            followed.entry(id).or_default().push((number, position));
        }
    }
    if followed.is_empty() { Vec::new() } else { side_by_side::run(new, file, &mut pasts, &followed, &arena) }
}

/// Mods that may have been written for the newer game, though they load under the older: what their indexes
/// reached there may be chance.
fn mods_for_the_newer_game<'n>(old: &Plan, new: &'n Plan, later: &AHashMap<EditId, EditId>) -> AHashSet<&'n str> {
    let misses = |plan: &Plan, id| matches!(plan.edit(id).status, Status::Aimed { missing: [_, ..], .. });
    let finds_a_new_file = later.iter().filter(|&(&before, &after)| misses(old, before) && !misses(new, after));
    let mut mods: AHashSet<_> = finds_a_new_file.map(|(_, &id)| new.owner(new.script(id).asset.file)).collect();
    if old.workspace.game_version.is_empty() {
        let names_a_version = |wanted: &str| wanted.contains(|c: char| c.is_ascii_digit());
        let asking = new.workspace.mods.iter().filter(|found| {
            found.dependencies.iter().any(|needed| needed.id == "game" && names_a_version(&needed.version))
        });
        mods.extend(asking.map(|found| &*found.id));
    }
    mods
}

fn describe(plan: &Plan, id: EditId, edited: &[Target], doubted: &AHashSet<&str>) -> Option<Diagnostic> {
    let has_moved = |target: &Target| target.old_path != target.new_path && !is_aimed_at(plan, id, target.new_path);
    let target = edited
        .iter()
        .find(|target| has_moved(target) || !target.aim.pointers.as_ref().is_some_and(Pointers::are_unchanged))?;
    let meant = target
        .aim
        .meant
        .as_ref()
        .map_or_else(|| "what it reached".to_owned(), |meant| format!("{meant}, which it reached,"));
    let file = asset_name(target.new_path);
    let (field, message, help) = match &target.aim.pointers {
        None if has_moved(target) => {
            (Field::File, format!("the update moved this patch's file to {file}, but {meant} is gone"), None)
        }
        None => (Field::Path, format!("since the update, {meant} is gone"), None),
        Some(Pointers { pieces, .. }) if !pieces.is_empty() => {
            let moved = if has_moved(target) { format!(", and moved it to {file}") } else { String::new() };
            let message = format!("the update has rearranged what this patch merges into{moved}");
            (Field::Path, message, Some(merge::advice(pieces)))
        }
        Some(Pointers { path: None, from: None, .. }) => {
            (Field::File, format!("the update moved this patch's file to {file}"), Some(format!("aim it at {file}")))
        }
        Some(Pointers { path, from, only_inserts_elsewhere, .. }) => {
            let (field, pointer) = match from {
                Some(from) => (Field::FromPath, from),
                None => (Field::Path, path.as_ref()?),
            };
            let place = if has_moved(target) { format!("{pointer} in {file}") } else { pointer.clone() };
            let moved = if *only_inserts_elsewhere { "the place where it inserted" } else { &meant };
            (field, format!("since the update, {moved} is at {place}"), Some(format!("aim it at {place}")))
        }
    };
    let advice = help.clone().unwrap_or_else(|| "remove the patch, or choose what it should change now".to_owned());
    let remark = Remark::warning(Code::Retargeted, field, message, advice);
    let mut finding = report::diagnose(plan, id, Some(target.new_path), remark);
    if !has_moved(target) && target.aim.pointers.as_ref().is_some_and(|pointers| pointers.only_inserts_elsewhere) {
        finding.severity = Severity::Note;
    }
    // A mod for the newer game may well mean the file that has the old name now.
    let has_lost_its_file = has_moved(target) && plan.assets.get(target.old_path).is_none();
    let is_sure = has_lost_its_file || !doubted.contains(plan.owner(plan.script(id).asset.file));
    let applicability = if is_sure { Applicability::Safe } else { Applicability::Unsafe };
    finding.fix = help
        .zip(rewrite(plan, id, edited))
        .map(|(message, replacements)| Box::new(Fix { applicability, message, replacements }));
    Some(finding)
}

fn is_aimed_at(plan: &Plan, id: EditId, path: &str) -> bool {
    plan.assets.get(path).is_some_and(|file| plan.edits_on(file).binary_search(&id).is_ok())
}

/// A wildcard that no longer suits all its files becomes one entry for each.
fn rewrite(plan: &Plan, id: EditId, edited: &[Target]) -> Option<Vec<Replacement>> {
    let (entry, patch) = entry_text(plan, id)?;
    let set_file = |path: &str| entry.set("file", &quoted(&asset_name(path)));
    if let ([target], false) = (edited, patch.file?.ends_with('*')) {
        let pointers = target.aim.pointers.as_ref()?;
        let file = Vec::from_iter((target.old_path != target.new_path).then(|| set_file(target.new_path)));
        return Some(if pointers.pieces.is_empty() {
            [pointers.replacements(&entry, patch), file].concat()
        } else {
            vec![entry.replace_by(&pointers.entries(&entry, patch, &file))]
        });
    }
    let Status::Aimed { files, .. } = plan.edit(id).status else { return None };
    let as_written = Pointers::default();
    let mut targets: Vec<_> =
        edited.iter().map(|target| (target.new_path, target.aim.pointers.as_ref().unwrap_or(&as_written))).collect();
    let followed: AHashSet<_> = targets.iter().map(|&(path, _)| path).collect();
    let others = files.iter().map(|file| plan.assets.real_path(file)).filter(|path| !followed.contains(path));
    targets.extend(others.map(|path| (path, &as_written)));
    let still_suits = targets.iter().all(|&(path, pointers)| pointers.are_unchanged() || !is_aimed_at(plan, id, path));
    targets.retain(|&(path, _)| !(still_suits && is_aimed_at(plan, id, path)));
    let entries: Vec<_> =
        targets.iter().flat_map(|&(path, pointers)| pointers.entries(&entry, patch, &[set_file(path)])).collect();
    Some(if still_suits {
        entries.iter().map(|text| entry.follow_by(text)).collect()
    } else {
        vec![entry.replace_by(&entries)]
    })
}
