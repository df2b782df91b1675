//! Tells whether a pack needs Patch Wars.

use crate::diagnostic::{Code, Diagnostic};
use crate::edit::Field;
use crate::pack::mods::PATCH_WARS;
use crate::pack::plan::{Plan, ScriptKind};
use crate::pack::workspace::{FeatureUse, Workspace};

/// The first path that only Patch Wars would take for a query.
pub fn first_query(plan: &Plan) -> Option<FeatureUse> {
    let mut of_game = plan.edits().filter(|&(id, _)| plan.script(id).kind == ScriptKind::Game);
    let (id, _) = of_game.find(|(_, edit)| edit.path_text().starts_with('$'))?;
    let owner = plan.owner(plan.script(id).asset.file).to_owned();
    Some(FeatureUse { feature: "a JPath query", owner, location: plan.locate_edit(id, Field::Path) })
}

/// A warning if packmill has chosen Patch Wars for a pack that lacks the mod.
pub fn absence(workspace: &Workspace) -> Option<Diagnostic> {
    let is_absent = workspace.mods.iter().any(|found| found.id == PATCH_WARS && found.location.is_none());
    let FeatureUse { feature, owner, location } =
        workspace.patch_wars_use.clone().filter(|_| is_absent && workspace.pack.loader.is_none())?;
    let message = format!("{feature} needs Patch Wars, which is not in the pack; packmill acts as if it were");
    let help = "add the Patch Wars mod, or give the game a mod made by `packmill bake`";
    Some(Diagnostic::warning(Code::NeedsPatchwars, message).with_help(help).in_mod(owner).at(location))
}
