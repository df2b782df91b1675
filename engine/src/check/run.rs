//! Runs a plan's chains as a build would, and studies each.

use std::sync::Arc;

use ahash::AHashMap;

use super::known_mods::KnownMods;
use super::{chain, effects, lint, targets};
use crate::diagnostic::{Cause, Diagnostic, Result};
use crate::pack::jobs::{self, Job, Scratch};
use crate::pack::plan::{EditId, FileKey, Plan, Script};
use crate::pack::replay::Replay;
use crate::pack::report::{self, Detail, Tally};
use crate::pack::source::key;
use crate::pack::{Progress, Summary};

pub struct Run {
    /// Each with the edit that it belongs to, if it does.
    pub problems: Vec<(Option<EditId>, Diagnostic)>,
    pub summary: Summary,
}

/// The jobs that have something to check. With `all`, every JSON file has one.
pub fn jobs_of<'p>(plan: &'p Plan<'p>, all: bool) -> Vec<Job<'p>> {
    let mut jobs = jobs::list(plan, all);
    jobs.retain(|job| !job.edits.is_empty() || job.file.path.ends_with(".json"));
    jobs
}

pub fn run(known: &KnownMods, jobs: &[Job], progress: &Progress) -> Result<Run> {
    let plan = known.plan;
    let scripts: AHashMap<_, _> = plan.scripts.iter().map(|script| (FileKey::of(script.asset.file), script)).collect();
    let mods = known.version();
    let tallies = progress.run(jobs, |job, scratch| {
        let script = scripts.get(&FileKey::of(job.file)).copied();
        let manner = (job.output, job.is_due, job.obstacle, script.map(|script| script.edits_seen));
        let inputs = key((mods, plan.history(job.file), plan.assets.real_path(job.file), manner));
        Arc::unwrap_or_clone(plan.memo().get(inputs, || run_one(known, job, scratch, script)))
    });
    let (report, edits) = report::assemble_by_edit(plan, tallies, Detail::default())?;
    let mut problems: Vec<_> = edits.into_iter().zip(report.diagnostics).collect();
    // The game logs these only at debug level.
    problems.retain(|(_, problem)| !matches!(problem.cause, Some(Cause::OnlyOn(_))));
    targets::refine(known, &mut problems);
    for (id, problem) in &mut problems {
        effects::state(known, *id, problem);
    }
    Ok(Run { problems, summary: report.summary })
}

/// `script` is given if the file is itself read as edits.
fn run_one(known: &KnownMods, job: &Job, scratch: &Scratch, script: Option<&Script>) -> Tally {
    let plan = known.plan;
    let arena = &scratch.arena;
    let product = job.run(plan, arena, false);
    let mut tally = product.tally;
    if let Some(text) = product.text.filter(|_| !tally.is_fatal)
        && let Ok(saved) = Replay::parse(plan, job.file, text, arena, ())
    {
        if saved.oddities.duplicate_key.is_some() && script.is_none() {
            let repeated = lint::duplicate_keys(plan, job.file, text);
            tally.problems.extend(repeated.into_iter().map(|problem| (None, problem)));
        }
        chain::study(known, job, &saved, script.map(|script| script.edits_seen), &mut tally);
    }
    tally
}
