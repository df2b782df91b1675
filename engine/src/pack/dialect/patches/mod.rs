//! Patch files, as the game or Patch Wars loads them, and the pack's own.

mod decoded;
mod gate;
mod rules;
mod targets;

use rayon::prelude::*;

use self::decoded::Decoded;
use self::gate::{Admission, Gate};
use self::rules::Rules;
use super::reread;
use crate::diagnostic::Code;
use crate::edit::patch::Patch;
use crate::edit::{Action, Field, Remark};
use crate::pack::Phase;
use crate::pack::catalog::Role;
use crate::pack::category::Category;
use crate::pack::plan::{Asset, Edit, EditId, Plan, Script, ScriptKind, Skip, Status};
use crate::pack::source::{Digest, digest, has_extension};

pub(super) fn add(plan: &mut Plan, phase: Phase) {
    let files = find(plan, phase).into_par_iter().with_max_len(4);
    let scripts: Vec<_> = files.map(|asset| read(plan, asset, phase)).collect();
    plan.scripts.reserve(scripts.len());
    for script in scripts {
        let is_stale =
            Rules::of(script.asset.file, plan.workspace.loader).reads_in_turn && reread::is_stale(plan, &script);
        plan.add(if is_stale { read(plan, script.asset, phase) } else { script });
    }
}

/// The mods' patch files of a phase in table order, then the pack's own.
fn find<'w>(plan: &Plan<'w>, phase: Phase) -> Vec<Asset<'w>> {
    let catalog = &plan.workspace.catalog;
    let mut files = Vec::new();
    if Category::named(phase.folder(), plan.workspace.loader).is_some() {
        files = plan.assets.in_category(phase.folder());
    }
    let mut own = catalog.files_with_prefix(&format!("{}/", phase.folder()));
    own.retain(|file| catalog.role(file) == Role::OwnPatches && has_extension(&file.path, "json"));
    own.sort_by_cached_key(|file| file.table_position().1);
    files.extend(own.into_iter().map(Asset::from));
    files
}

fn read<'w>(plan: &Plan<'w>, asset: Asset<'w>, phase: Phase) -> Script<'w> {
    let rules = Rules::of(asset.file, plan.workspace.loader);
    let saved = Decoded::saved(plan.workspace, asset.file, rules.reading);
    let (mut script, text) = reread::script_of(plan, asset, rules.kind, phase, saved.clone().map(|saved| saved.text));
    let Ok(saved) = saved else { return script };
    let decoded = if script.origins.is_some() { Decoded::edited(plan.workspace, text, rules.reading) } else { saved };
    match &decoded.file {
        Ok(file) => {
            plan.workspace.budget.spend_entries(file.patches.len());
            script.edits = lower(Gate { plan, rules }, asset, decoded.text, &file.patches);
            // Findings point into the file as it was saved.
            if let Ok(saved) = &saved.file {
                reread::widen_origins(&mut script, saved.patches.iter().map(|patch| patch.spans));
                (script.strays, script.oddities) = (saved.strays.clone(), saved.oddities.clone());
            }
        }
        Err(rejection) => script.rejection = Some(Box::new(reread::rejected(plan, &script, (**rejection).clone()))),
    }
    script
}

fn lower<'w>(gate: Gate<'_, 'w>, asset: Asset<'w>, text: &str, patches: &'w [Patch<'w>]) -> Vec<Edit<'w>> {
    let reading = gate.rules.reading;
    let manner = Digest::from(reading.has_queries) + 2 * Digest::from(reading.passes_comment);
    // Neighbours mostly have one target.
    let mut latest: Option<(&str, Status)> = None;
    let mut status_of = |file: Option<&'w str>| match (file, &latest) {
        (None, _) => gate::malformed(Field::Entry, "the patch has no `file`", "name its target in `file`"),
        (Some(file), Some((last, status))) if *last == file => status.clone(),
        (Some(file), _) => latest.insert((file, aim(gate.plan, asset, file))).1.clone(),
    };
    let edit = |(index, patch): (usize, &'w Patch<'w>)| {
        let (Admission { setting, assumed }, status) = match gate.admit(patch) {
            Ok(admission) => (admission, status_of(patch.file)),
            Err(status) => (Admission::default(), status),
        };
        let setting_digest = setting.as_ref().map_or(0, |setting| digest(setting.to_string().as_bytes()));
        let digest = digest(text[patch.span(Field::Entry)].as_bytes()) ^ setting_digest ^ manner;
        Edit { index, action: Action::Patch { patch, setting }, status, assumed, digest }
    };
    patches.iter().enumerate().map(edit).collect()
}

fn aim<'w>(plan: &Plan<'w>, script: Asset, written: &str) -> Status<'w> {
    let (files, missing) = plan.targets(script, written);
    let is_elsewhere = || {
        gate::category_of(written, plan.workspace.loader)
            .is_some_and(|category| category.sides & plan.workspace.pack.side.bit() == 0)
    };
    if plan.options.skip_other_side && files.is_empty() && is_elsewhere() {
        Status::Skipped(Skip::TargetOnOtherSide)
    } else {
        Status::Aimed { files, missing }
    }
}

/// The game's loader keeps a compatibility file once for each way of naming it, and saves only one of the copies.
pub(super) fn warn_of_two_names(plan: &mut Plan) {
    let way = |&id: &EditId| {
        let file = plan.edit(id).patch().filter(|_| plan.script(id).kind == ScriptKind::Game)?.file?;
        Some((id, (file.ends_with('*'), file.to_lowercase().contains("compatibility/"))))
    };
    let message =
        "patches name this compatibility file in two ways; packmill keeps all their edits, but the game loses some";
    let help = "give every patch the file's real name, with no wildcard";
    let doubled = plan.assets.placed().filter_map(|asset| {
        let mut ways = plan.edits_on(asset.file).iter().filter_map(way);
        let (_, first) = ways.next()?;
        let (id, _) = ways.find(|(_, way)| *way != first)?;
        Some((id, Some(asset.path), Remark::warning(Code::TwoNames, Field::File, message, help)))
    });
    let doubled: Vec<_> = doubled.collect();
    plan.remarks.extend(doubled);
}
