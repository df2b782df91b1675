//! The fix mod: corrected copies of patch files under their own names, which keeps their place in the load order, and
//! patches for faults in other assets.

use std::path::{Path, PathBuf};

use super::copies::Copies;
use super::proposal::asset;
use super::repair::Saved;
use crate::check::Examination;
use crate::diagnostic::{Code, Diagnostic, Result};
use crate::mend::draft::{self, Draft};
use crate::pack::category::{Category, asset_path, split_asset};
use crate::pack::mods::WrittenKind;
use crate::pack::plan::Plan;
use crate::pack::workspace::Workspace;
use crate::pack::{Pack, Report, Side};

const FILE_NAME: &str = "packmill-fixes.zip";

/// Where the fix mod goes: over the one that is there, or else beside the pack's mods.
pub fn default_place(pack: &Workspace, existing: Option<&Path>) -> Result<PathBuf> {
    let is_folder_of_mods = |folder: &&PathBuf| folder.is_dir() && !folder.join(draft::MODINFO).exists();
    let holds_a_mod =
        |folder: &&PathBuf| pack.catalog.sources.iter().any(|source| source.store.root.parent() == Some(folder));
    let folders = || pack.mod_folders.iter().filter(is_folder_of_mods);
    // The game's own Mods folder comes first, and an update of the game wipes it.
    let folder = folders().rfind(holds_a_mod).or_else(|| folders().next_back());
    existing.map(Path::to_owned).or(folder.map(|folder| folder.join(FILE_NAME))).ok_or_else(|| {
        let problem = Diagnostic::error(Code::NoOutput, "there is no folder of mods to write the fix mod into");
        problem.with_help("name the zip with --out, or correct your own mod with --in-place").into()
    })
}

/// `unmended` is the pack without a fix mod.
pub fn draft(unmended: &Examination, copies: &Copies, out: &Path) -> Draft {
    let plan = unmended.planned.plan();
    let client = unmended.client.as_ref().map_or(plan, |client| client.plan());
    let mut draft = Draft::new(WrittenKind::Fix, out, [plan.workspace, client.workspace]);
    for (path, copy) in &copies.files {
        draft.files.insert(path.clone(), copy.text.clone().into_bytes());
        if let Some(file) = plan.workspace.catalog.file(path) {
            draft.load_after(plan.owner(file));
        }
    }
    if !copies.patches.is_empty() {
        draft.files.insert(patch_file(plan, copies), patch_text(copies).into_bytes());
    }
    let is_on_client = |name: &String| {
        let category = name.split_once(':').and_then(|(_, rest)| Category::of(rest, plan.workspace.loader));
        category.is_some_and(|category| category.sides & Side::Client.bit() != 0)
    };
    draft.is_for_clients = copies.targets.iter().any(is_on_client);
    draft
}

/// As a compatibility file for the last mod, it runs after all ordinary patches and all other compatibility files.
pub fn patch_file(plan: &Plan, copies: &Copies) -> String {
    let id = WrittenKind::Fix.mod_id();
    let mut edits = copies.targets.iter().filter_map(|name| asset(plan, name)).flat_map(|file| plan.edits_on(file));
    let has_late_edits = edits.any(|&edit| {
        split_asset(&plan.script(edit).asset.file.path).is_some_and(|(_, rest)| rest.starts_with("compatibility/"))
    });
    asset_path(
        id,
        &if has_late_edits {
            format!("compatibility/{id}/patches/fixes.json")
        } else {
            "patches/fixes.json".to_owned()
        },
    )
}

pub fn patch_text(copies: &Copies) -> String {
    format!("[\n  {}\n]\n", copies.patches.join(",\n  "))
}

/// Names in the record what the corrections rest on, so that `check` can tell when they are stale.
pub fn record(draft: &mut Draft, plan: &Plan, copies: &Copies) {
    let corrected = copies.files.keys().filter_map(|path| plan.workspace.catalog.file(path));
    let owners: Vec<_> = corrected.map(|file| plan.owner(file)).collect();
    for found in &plan.workspace.mods {
        if owners.contains(&&*found.id) || copies.other_mods.contains(&found.id) {
            draft.record.needs.insert(found.id.clone(), Some(found.version.clone()));
        }
    }
    copies.files.keys().for_each(|path| draft.record.rest_on(path));
    let path_of = |name: &String| name.split_once(':').map(|(domain, rest)| asset_path(domain, rest));
    copies.targets.iter().filter_map(path_of).for_each(|path| draft.record.rest_on(&path));
    draft.record.guarded = copies.guarded.iter().filter_map(path_of).collect();
    draft.record.mended.clone_from(&copies.mended);
}

/// Leaves a zip alone that has the same content already.
pub fn write(mut draft: Draft, pack: &Pack, unmended: &Examination, out: &Path) -> Result<(Saved, Vec<Diagnostic>)> {
    draft.finish(pack)?;
    let before = std::fs::read(out).ok();
    let mut report = Report { diagnostics: Vec::new(), summary: unmended.summary.clone() };
    draft.write(draft::open_zip(unmended.planned.plan().workspace, out, false)?, &mut report)?;
    let saved = if before == std::fs::read(out).ok() { Saved::Unchanged } else { Saved::Mod };
    Ok((saved(out.to_owned()), report.diagnostics))
}
