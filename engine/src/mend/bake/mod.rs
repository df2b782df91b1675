//! Bakes a pack into one ordinary mod.
//!
//! The mod holds the difference between what the game would make of the mods unaided and what the pack means, as plain
//! patches that run last. So world settings, libraries' settings and the mods' own patches keep their effect.

mod chain;
mod comparison;
mod corrections;
mod difference;
mod drafting;
mod findings;
mod formulas;
mod libraries;
mod path_kind;
mod plain;
mod reset;
mod solve;
mod trial;
mod whole_files;
mod worlds;

use std::path::Path;

use drafting::Drafted;

use super::draft::{self, Draft};
use crate::diagnostic::Result;
use crate::pack::mods::WrittenKind;
use crate::pack::plan::Plan;
use crate::pack::planner::{PlanOptions, Planned};
use crate::pack::report::{self, Detail};
use crate::pack::written::{RecordedSetting, own_files_digest};
use crate::pack::{Pack, Progress, Report, Side, jobs};

/// How a pack is baked.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct BakeOptions {
    /// Move a file that packmill did not write aside when it stands where the zip belongs, rather than fail.
    pub force: bool,
    /// Keep a clone to watch the job from another thread.
    pub progress: Progress,
}

impl Pack {
    /// Writes one mod, the zip `out`, with which an unchanged game gets this pack's result on both sides.
    ///
    /// `out` may lie in a folder of mods: baked mods are left out of the pack. The report has the problems of both
    /// sides and whatever a mod cannot express; its counts of edits are those of [`Pack::side`].
    ///
    /// It fails, and leaves an old zip alone, if an input cannot be read, or if the result depends on a world setting
    /// that is not given in a way that no patch can follow.
    pub fn bake(&self, out: &Path, options: &BakeOptions) -> Result<Report> {
        let pack = self.with_memo();
        let goals = pack.goals(out)?;
        let zip = draft::open_zip(goals[0].plan().workspace, out, options.force)?;
        let (draft, mut report) = pack.draft(&goals, out, &options.progress)?;
        draft.write(zip, &mut report)?;
        Ok(report)
    }

    /// Tells whether the zip `out` holds what [`Pack::bake`] would write now, and writes nothing there.
    ///
    /// The report has one `stale` error for each thing that changed, and no other diagnostics.
    pub fn check_bake(&self, out: &Path, options: &BakeOptions) -> Result<Report> {
        let pack = self.with_memo();
        let (draft, mut report) = pack.draft(&pack.goals(out)?, out, &options.progress)?;
        report.diagnostics = comparison::changes(out, &draft)?;
        Ok(report)
    }

    /// Both sides as a build plans them.
    fn goals(&self, out: &Path) -> Result<[Planned; 2]> {
        draft::refuse_no_zip(WrittenKind::Bake, out)?;
        self.behind_bake().plan_both_sides(PlanOptions::default())
    }

    fn draft(&self, goals: &[Planned; 2], out: &Path, progress: &Progress) -> Result<(Draft, Report)> {
        let server = run(goals[0].plan(), out, progress)?;
        let client = run(goals[1].plan(), out, progress)?;
        let mut report = match self.side {
            Side::Server => findings::of_both_sides(server, client),
            Side::Client => findings::of_both_sides(client, server),
        };
        let workspace = goals[0].plan().workspace;
        let restated = formulas::restate(goals[0].plan())?;
        let restated = restated.map(|pack| pack.plan_both_sides(PlanOptions::default())).transpose()?;
        let goals = restated.as_ref().unwrap_or(goals);
        let Drafted { mut draft, pinned, frozen, mut problems } =
            drafting::draft(&goals[0].plan().workspace.pack, out)?;
        findings::refuse_unknown_settings(&pinned, workspace)?;
        problems.extend(findings::frozen_library_settings(&frozen, workspace)?);
        draft.record.saved_settings = frozen.into_iter().map(|(_, path)| (path, String::new())).collect();
        let settings = &workspace.world.settings;
        let pinned = pinned.into_keys().map(|name| (name.clone(), settings.get(&name).map(RecordedSetting::of)));
        draft.record.world_config = pinned.collect();
        draft.record.own_files = own_files_digest(workspace)?;
        draft.finish(self)?;

        let games = drafting::game_with(&draft, goals[0].plan(), PlanOptions::default())?;
        for pair in drafting::pairs(goals, &games) {
            let differences = trial::differences(pair, draft.files.keys().map(String::as_str));
            problems.extend(differences.iter().map(|difference| findings::difference(difference, pair.goal)));
        }
        problems.extend(findings::other_baked_mods(workspace, out));
        problems.extend(findings::dropped_own_files(workspace, out));
        problems.extend(findings::pinned_settings(&draft.record));
        report.diagnostics = findings::distinct(report.diagnostics.into_iter().chain(problems));
        Ok((draft, report))
    }
}

/// Runs a build's jobs for their problems and counts.
fn run(plan: &Plan, out: &Path, progress: &Progress) -> Result<Report> {
    let jobs = jobs::list(plan, false);
    let tallies = progress.run(&jobs, |job, scratch| job.run(plan, &scratch.arena, false).tally);
    let report = report::assemble(plan, tallies, Detail::default())?;
    draft::refuse_unread(plan, report.diagnostics.iter(), out)?;
    Ok(report)
}
