//! The dialects. Each finds, decodes and gates its own files, and adds them to the plan as scripts of plain edits.

mod modifiers;
pub mod patch_wars;
mod patches;
mod reread;

use super::Phase;
use super::catalog::File;
use super::plan::{EditId, Plan, ScriptKind};
use crate::diagnostic::Result;
use crate::edit::{Coverage, Remark};

/// Adds every edit of the pack, in the order in which the game and its mods would run them.
pub fn add_edits(plan: &mut Plan) -> Result<()> {
    for phase in Phase::ALL {
        if phase == Phase::Normal {
            plan.assets.place_compatibility_files(plan.workspace, &mut plan.problems);
        }
        patches::add(plan, phase);
        modifiers::add(plan, phase)?;
    }
    patches::warn_of_two_names(plan);
    Ok(())
}

/// What there is to say of an edit once it has run on all its files.
pub fn summarise(plan: &Plan, id: EditId, files: &[&File], coverage: Option<&Coverage>) -> Vec<Remark> {
    match plan.script(id).kind {
        ScriptKind::Modifiers => modifiers::summarise(plan, id, files, coverage),
        _ => Vec::new(),
    }
}
