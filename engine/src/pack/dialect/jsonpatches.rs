//! JsonPatchesLib: patch files with a path language and priorities of their own.

use ahash::AHashMap;
use rayon::prelude::*;

use super::library_targets::{self, Targets};
use super::reread;
use crate::diagnostic::Code;
use crate::edit::library::{self, Entry, Library, Listed, abort};
use crate::edit::patch::BOTH_SIDES;
use crate::edit::{Action, Field, Remark};
use crate::pack::Phase;
use crate::pack::category::{JSON_PATCHES, JSON_PATCHES_LIB};
use crate::pack::plan::{Asset, Edit, EditId, Plan, Script, ScriptKind, Skip, Status};
use crate::pack::source::digest;

/// A file as it was last read.
struct OpenFile<'w> {
    /// It has no edits. Its next turn takes what it has to say of the whole file.
    script: Script<'w>,
    text: &'w str,
    /// The entries that have yet to run, with their indexes, by the bits of their priority.
    waiting: AHashMap<u32, Vec<(usize, Listed<'w>)>>,
}

pub(super) fn add(plan: &mut Plan) {
    if !plan.workspace.has_mod(JSON_PATCHES_LIB) {
        return;
    }
    let mut files: Vec<_> =
        plan.assets.in_category(JSON_PATCHES).into_par_iter().map(|asset| read(plan, asset)).collect();
    let mut turns = Vec::new();
    for (number, file) in files.iter().enumerate() {
        turns.extend(file.waiting.keys().map(|&bits| (f32::from_bits(bits), number)));
    }
    turns.sort_by(|a, b| b.0.total_cmp(&a.0).then(a.1.cmp(&b.1)));
    for file in files.iter_mut().filter(|file| file.waiting.is_empty()) {
        plan.add(file.next_script());
    }
    let mut targets = Targets::default();
    for (priority, number) in turns {
        let file = &mut files[number];
        if reread::is_stale(plan, &file.script) {
            *file = read(plan, file.script.asset);
        }
        let mut script = file.next_script();
        for (index, listed) in file.waiting.remove(&priority.to_bits()).unwrap_or_default() {
            let id = EditId { script: plan.scripts.len() as u32, edit: script.edits.len() as u32 };
            let status = gate(plan, &listed).unwrap_or_else(|| aim(plan, &mut targets, id, &listed.entry));
            let digest = digest([JSON_PATCHES, &file.text[listed.entry.spans.get(Field::Entry)]].concat().as_bytes());
            let action = Action::Library(Box::new(listed.entry));
            script.edits.push(Edit { index, action, status, assumed: None, digest });
        }
        plan.add(script);
    }
}

fn read<'w>(plan: &Plan<'w>, asset: Asset<'w>) -> OpenFile<'w> {
    let (script, text) = reread::script(plan, asset, ScriptKind::JsonPatchesLib, Phase::Normal);
    let mut file = OpenFile { script, text, waiting: AHashMap::new() };
    let decode = |text| library::decode(plan.workspace.arena(), text);
    match decode(text) {
        _ if file.script.rejection.is_some() => {}
        Ok(mut list) => {
            plan.workspace.budget.spend_entries(list.entries.len());
            for (index, listed) in list.entries.drain(..).enumerate() {
                file.waiting.entry(listed.priority.to_bits()).or_default().push((index, listed));
            }
            // Findings point into the file as it was saved.
            let script = &mut file.script;
            let saved = if script.origins.is_some() { decode(script.source.text()).unwrap_or_default() } else { list };
            reread::widen_origins(script, saved.entries.iter().map(|listed| listed.entry.spans));
            (script.strays, script.oddities) = (saved.strays, saved.oddities);
        }
        Err(rejection) => file.script.rejection = Some(Box::new(reread::rejected(plan, &file.script, *rejection))),
    }
    file
}

impl<'w> OpenFile<'w> {
    fn next_script(&mut self) -> Script<'w> {
        let Script { asset, kind, phase, ref source, edits_seen, ref origins, .. } = self.script;
        let bare = Script { origins: origins.clone(), ..Script::new(asset, kind, phase, source.text(), edits_seen) };
        std::mem::replace(&mut self.script, bare)
    }
}

fn failed<'w>(remark: Remark) -> Status<'w> {
    Status::Failed(Box::new(remark))
}

/// `None` for an entry that runs.
fn gate<'w>(plan: &Plan<'w>, listed: &Listed<'w>) -> Option<Status<'w>> {
    let depends_on = listed.entry.depends_on;
    if !listed.enabled {
        Some(Status::Skipped(Skip::Disabled))
    } else if listed.sides != BOTH_SIDES && listed.sides != plan.workspace.pack.side.bit() {
        Some(Status::Skipped(Skip::OtherSide))
    } else if depends_on.iter().any(|item| item.is_none_or(|item| item.mod_id.is_none())) {
        Some(failed(abort(
            Field::DependsOn,
            "an item of `dependsOn` names no mod",
            "write each as { modid: \"name\" }",
        )))
    } else {
        plan.unmet(depends_on).map(Status::Skipped).or_else(|| listed.fault.clone().map(failed))
    }
}

fn aim<'w>(plan: &mut Plan<'w>, targets: &mut Targets<'w>, id: EditId, entry: &Entry<'w>) -> Status<'w> {
    let Some(pattern) = entry.file.strip_prefix('@') else { return aim_at_one(plan, entry.file) };
    if library_targets::is_on_other_side(plan, pattern) {
        return Status::Skipped(Skip::TargetOnOtherSide);
    }
    match targets.matching(plan, pattern, Library::JsonPatches) {
        Ok(matched) => {
            if let Some(name) = matched.other_file {
                let problem = format!("the pattern also matches {name}, which is no JSON file");
                plan.remarks.push((id, None, abort(Field::File, &problem, "narrow the pattern")));
            }
            Status::Aimed { files: matched.files, missing: &[] }
        }
        Err(problem) => failed(abort(Field::File, &problem, "correct it; only a pattern that starts with `@@` is one")),
    }
}

fn aim_at_one<'w>(plan: &Plan<'w>, written: &str) -> Status<'w> {
    let mut proper = written.to_lowercase();
    if !proper.contains(':') {
        proper.insert_str(0, "game:");
    }
    let name = if proper.ends_with(".json") { proper.clone() } else { format!("{proper}.json") };
    match library_targets::single(plan, &name) {
        Status::Aimed { files: [_], .. } if proper != written => {
            let message = "JsonPatchesLib loses this edit without a word: `file` must have its domain, and no capitals";
            failed(Remark::error(Code::LostEdit, Field::File, message, format!("write \"{proper}\"")))
        }
        status => status,
    }
}
