//! Tries the patches that wait for an unknown world setting, as if it were on.

use std::sync::Arc;

use super::known_mods::{KnownMods, is_base};
use super::{lint, run};
use crate::diagnostic::{Diagnostic, Severity};
use crate::pack::plan::{Edit, Plan, Skip, Status};
use crate::pack::planner::{PlanOptions, Planned};
use crate::pack::source::Disk;
use crate::pack::{Pack, Progress, Side};

/// A save settles every setting, so then none is unknown.
///
/// With `only_on`, nothing is tried unless such a patch runs on that side alone.
pub fn failures(plan: &Plan, only_on: Option<Side>, disk: &Arc<Disk>) -> Vec<Diagnostic> {
    let workspace = plan.workspace;
    let waits = |edit: &Edit| {
        let is_wanted = |patch| only_on.is_none_or(|side| lint::sides_of(plan, patch) == side.bit());
        matches!(edit.status, Status::Skipped(Skip::Unset { .. })) && edit.patch().is_some_and(is_wanted)
    };
    if workspace.world.is_complete
        || !plan.edits().any(|(id, edit)| waits(edit) && !is_base(plan.owner(plan.script(id).asset.file)))
    {
        return Vec::new();
    }
    let pack = Pack { loader: Some(workspace.loader), ..workspace.pack.clone() };
    let options = PlanOptions { assume_settings: true, skip_other_side: true, ..PlanOptions::default() };
    // A pack that cannot be built with every setting on is still sound as it is.
    Planned::open(&pack, disk, options).ok().and_then(|planned| tried(planned.plan())).unwrap_or_default()
}

fn tried(plan: &Plan) -> Option<Vec<Diagnostic>> {
    let known = KnownMods::new(plan);
    let mut jobs = run::jobs_of(plan, false);
    jobs.retain(|job| job.edits.iter().any(|&id| plan.edit(id).assumed.is_some()));
    let problems = run::run(&known, &jobs, &Progress::default()).ok()?.problems;
    let errors = problems.into_iter().filter(|(_, problem)| problem.severity == Severity::Error);
    let of_assumed = errors.filter_map(|(id, mut problem)| {
        let id = id.filter(|&id| problem.facts.edit.is_some() && !is_base(known.author(id)))?;
        let setting = plan.edit(id).assumed?;
        // A mod's code often switches such a patch on only when it finds the other mod.
        problem.severity = if problem.facts.is_harmless { Severity::Note } else { Severity::Warning };
        problem.message =
            format!("this patch would fail if the world setting `{setting}` were on: {}", problem.message);
        problem.facts.assumed_setting = Some(setting.to_owned());
        Some(problem)
    });
    Some(of_assumed.collect())
}
