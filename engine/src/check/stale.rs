//! Baked mods and fix mods that no longer fit the pack.

use std::collections::BTreeMap;

use crate::diagnostic::{Code, Diagnostic, Result, Severity};
use crate::pack::category::asset_name;
use crate::pack::mods::{WrittenKind, WrittenMod};
use crate::pack::workspace::Workspace;
use crate::pack::written::{Basis, Record, RecordedSetting, Stored, own_files_digest};
use crate::pack::{Loader, Side};

const CHANGES_SHOWN: usize = 5;

/// Adds a `stale` error for each written mod that no longer fits, and takes out what a current baked mod makes up for.
pub fn examine(workspace: &Workspace, found: &mut Vec<(Diagnostic, Option<Side>)>) -> Result<()> {
    // A fix mod that is being tried in memory has no record yet.
    let is_on_trial =
        |written: &&WrittenMod| written.kind == WrittenKind::Fix && !workspace.pack.overlay.added.is_empty();
    for written in workspace.written.iter().filter(|written| !is_on_trial(written)) {
        let changes = changes(written, workspace)?;
        if !changes.is_empty() {
            found.push((finding(written, Severity::Error, "no longer fits the pack", &changes), None));
        } else if written.kind == WrittenKind::Bake && workspace.real_loader() == Loader::Game {
            found.retain(|(problem, _)| !concerns_patch_wars(problem.code));
        }
    }
    Ok(())
}

/// A warning for each written mod that does not fit `workspace`, which is a pack after a change that is being tried.
pub fn after_change(workspace: &Workspace) -> Result<Vec<(WrittenKind, Diagnostic)>> {
    let mut found = Vec::new();
    for written in &workspace.written {
        let changes = changes(written, workspace)?;
        if !changes.is_empty() {
            found.push((written.kind, finding(written, Severity::Warning, "will not fit the changed pack", &changes)));
        }
    }
    Ok(found)
}

/// Its absence, or a fault of its own.
fn concerns_patch_wars(code: Code) -> bool {
    matches!(code, Code::NeedsPatchwars | Code::IndexShift | Code::KeyEscape | Code::RootMatch | Code::SharedValue)
}

fn finding(written: &WrittenMod, severity: Severity, state: &str, changes: &[String]) -> Diagnostic {
    let mut list = changes[..changes.len().min(CHANGES_SHOWN)].join("; ");
    if changes.len() > CHANGES_SHOWN {
        list += &format!("; and {} more", changes.len() - CHANGES_SHOWN);
    }
    let cure = match written.kind {
        WrittenKind::Bake => "bake it again with `packmill bake` and the same options",
        WrittenKind::Fix => "write it again with `packmill fix`",
    };
    Diagnostic::new(severity, Code::Stale, format!("the {} {state}: {list}", written.kind.noun()))
        .with_help(format!("{cure}, or take it out of the mods folder"))
        .in_mod(written.kind.mod_id())
        .at(written.location.clone())
}

/// Why the mod no longer fits, in words. Empty if it does.
fn changes(written: &WrittenMod, workspace: &Workspace) -> Result<Vec<String>> {
    let old = match Record::read(written.kind, &written.record) {
        Stored::Current(record) => record,
        Stored::Older => return Ok(vec!["an older packmill made it, and it hides the mods' own patches".to_owned()]),
        Stored::Newer => return Ok(vec!["a newer packmill made it, so this one cannot check it".to_owned()]),
        Stored::Damaged => return Ok(vec![format!("its {} cannot be read", written.kind.record_file())]),
    };
    let mut new = Record::clone(&old);
    Basis::fill(&mut new, written.kind, &workspace.pack)?;
    let mut changes = Vec::new();
    let is_gone = |id: &&String| !new.mods.contains_key(*id) && !workspace.has_mod(id);
    changes
        .extend(written.dependencies.iter().filter(is_gone).map(|id| format!("it needs `{id}`, which does not load")));
    changes.extend(old.needs.iter().filter_map(|(id, wanted)| unmet_need(id, wanted.as_deref(), new.mods.get(id))));
    let supplied = old.guarded.difference(&new.guarded);
    changes.extend(supplied.map(|path| format!("another mod now supplies {}", asset_name(path))));
    let world = &workspace.world;
    changes.extend(old.setting_changes(|name| {
        Some(world.settings.get(name).map(RecordedSetting::of)).filter(|now| now.is_some() || world.is_complete)
    }));
    // A check that is given only the game and the mods cannot tell.
    if written.kind == WrittenKind::Bake && own_files_digest(workspace)?.is_some_and(|now| Some(now) != old.own_files) {
        changes.push("the pack's own files or modifiers changed".to_owned());
    }
    changes
        .extend(changed(&old.assets, &new.assets).map(|path| format!("{} or a patch on it changed", asset_name(path))));
    changes.extend(
        changed(&old.patterns, &new.patterns).map(|pattern| format!("the files that match `{pattern}` changed")),
    );
    let resettled =
        changed(&old.saved_settings, &new.saved_settings).filter(|path| old.assets.get(*path) == new.assets.get(*path));
    changes.extend(resettled.map(|path| format!("a saved setting for {} changed", asset_name(path))));
    if !changes.is_empty() {
        // An update is the likely cause, and the word that the user knows.
        let updates = old.mod_changes(&new.mods).into_iter().filter(|update| !changes.contains(update));
        changes.splice(1..1, updates.take(2).collect::<Vec<_>>());
    }
    Ok(changes)
}

fn changed<'r>(old: &'r BTreeMap<String, String>, new: &'r BTreeMap<String, String>) -> impl Iterator<Item = &'r str> {
    new.iter().filter(|&(key, digest)| old.get(key) != Some(digest)).map(|(key, _)| key.as_str())
}

fn unmet_need(id: &str, wanted: Option<&str>, found: Option<&String>) -> Option<String> {
    match (wanted, found) {
        (None, None) | (Some(""), Some(_)) => None,
        (None, Some(_)) => Some(format!("the mod `{id}` was added")),
        (Some(_), None) => Some(format!("the mod `{id}` was removed")),
        (Some(old), Some(new)) => (old != new).then(|| format!("the mod `{id}` changed from {old} to {new}")),
    }
}
