//! The dialects. Each finds, decodes and gates its own files, and adds them to the plan as scripts of plain edits.

mod configlib;
mod jsonpatches;
mod library_targets;
mod modifiers;
pub mod patch_wars;
mod patches;
mod reread;
mod unknown;

pub use library_targets::names;

use super::Phase;
use super::catalog::File;
use super::plan::{EditId, Plan, ScriptKind};
use crate::diagnostic::Result;
use crate::edit::{Coverage, Remark};

/// Adds every edit of the pack, in the order in which the game and its mods would run them.
pub fn add_edits(plan: &mut Plan) -> Result<()> {
    let config_files = plan.assets.in_category("config");
    configlib::add(plan, &config_files);
    add_phase(plan, Phase::Pre)?;
    plan.assets.place_compatibility_files(plan.workspace, &mut plan.problems);
    jsonpatches::add(plan);
    add_phase(plan, Phase::Normal)?;
    add_phase(plan, Phase::Post)?;
    plan.problems.extend(unknown::warning(plan, &config_files));
    patches::warn_of_two_names(plan);
    Ok(())
}

fn add_phase(plan: &mut Plan, phase: Phase) -> Result<()> {
    patches::add(plan, phase);
    modifiers::add(plan, phase)
}

/// What there is to say of an edit once it has run on all its files.
pub fn summarise(plan: &Plan, id: EditId, files: &[&File], coverage: Option<&Coverage>) -> Vec<Remark> {
    match plan.script(id).kind {
        ScriptKind::Modifiers => modifiers::summarise(plan, id, files, coverage),
        ScriptKind::ConfigLib | ScriptKind::JsonPatchesLib => library_targets::summarise(plan, id, files, coverage),
        ScriptKind::Game | ScriptKind::PatchWars => Vec::new(),
    }
}
