//! The same pack before and after an update.

mod pairing;
mod retarget;
mod values;

use std::collections::BTreeSet;
use std::sync::Arc;

use ahash::{AHashMap, AHashSet};
use bumpalo::Bump;
use rayon::prelude::*;
use serde::Serialize;

use self::pairing::Pairing;
use super::files::only_directs;
use super::known_mods::KnownMods;
use super::run::{self, rank_by_mod};
use super::{Acceptance, JsonText};
use crate::diagnostic::{Code, Diagnostic, Result, Severity};

use crate::pack::category::asset_name;
use crate::pack::plan::{EditId, Plan, Status};
use crate::pack::planner::{PlanOptions, Planned};
use crate::pack::report::Report;
use crate::pack::source::{Disk, SourceKind};
use crate::pack::{Pack, Progress, Summary, jobs};

/// How two packs are compared.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct DiffOptions {
    /// Compare the game's files that no edit touches even if something else differs.
    pub all_assets: bool,
    /// Keep a clone to watch the comparison from another thread.
    pub progress: Progress,
}

/// What an update changes.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Difference {
    /// `newly-failing`, `retargeted`, `newly-working`, `mod-changed`, and new problems with the mods; errors first.
    pub diagnostics: Vec<Diagnostic>,
    /// Sorted by file, but with the game's files that no edit touches last.
    pub changes: Vec<ValueChange>,
    /// The counts before the update.
    pub before: Summary,
    /// The counts after it.
    pub after: Summary,
}

/// A value or a whole file that differs once all edits have run. It serialises as the `"type":"change"` line.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(tag = "type", rename = "change")]
#[non_exhaustive]
pub struct ValueChange {
    /// The file's name, as `domain:path` for an asset.
    pub target: String,
    /// Empty for the whole file. Indexes count as after the update, but that of a removed element as before it.
    pub pointer: String,
    /// `added`, `removed` or `changed`; or `reordered`, and then the values are lists of an object's keys.
    pub change: &'static str,
    /// `None` if it is added, or if a whole file is meant.
    pub before: Option<JsonText>,
    /// `None` if it is removed, or if a whole file is meant.
    pub after: Option<JsonText>,
}

impl Difference {
    /// How many diagnostics have this code.
    pub fn count(&self, code: Code) -> usize {
        self.diagnostics.iter().filter(|found| found.code == code).count()
    }

    /// Whether the update changes nothing but, at most, version numbers.
    pub fn is_empty(&self) -> bool {
        self.changes.is_empty() && self.count(Code::ModChanged) == self.diagnostics.len()
    }
}

impl Pack {
    /// Compares this pack with `updated`, which is usually a clone with another game or other mods.
    pub fn diff(&self, updated: &Self, options: &DiffOptions) -> Result<Difference> {
        let disk = Arc::new(Disk::forgetful());
        let before = Planned::open(self, &disk, PlanOptions::default())?;
        let after = Planned::open(updated, &disk, PlanOptions::default())?;
        compare(before.plan(), after.plan(), options)
    }
}

/// One of the two packs, built.
struct Run {
    report: Report,
    /// The edit that each diagnostic belongs to.
    edits: Vec<Option<EditId>>,
}

impl Run {
    fn problems(&self) -> impl Iterator<Item = (Option<EditId>, &Diagnostic)> {
        let all = self.edits.iter().copied().zip(&self.report.diagnostics);
        all.filter(|(id, problem)| match id {
            Some(_) => problem.severity == Severity::Error,
            // Naming a second release of a mod is how one update is tried.
            None => {
                problem.severity != Severity::Note && !matches!(problem.code, Code::DuplicateKey | Code::DuplicateMod)
            }
        })
    }

    fn failures(&self) -> AHashSet<(EditId, Option<&str>)> {
        self.problems().filter_map(|(id, problem)| Some((id?, problem.target.as_deref()))).collect()
    }
}

fn compare(before: &Plan, after: &Plan, options: &DiffOptions) -> Result<Difference> {
    let run = |plan| {
        run::run_jobs(&KnownMods::new(plan), false, &options.progress).map(|(report, edits)| Run { report, edits })
    };
    let (old, new) = (run(before)?, run(after)?);
    let pairing = Pairing::new(before, after);
    let compare_files = |paths: &BTreeSet<&str>| -> Vec<_> {
        let compare_file = |arena: &mut Bump, path: &&str| {
            arena.reset();
            retarget::compare_file(&pairing, path, arena)
        };
        paths.par_iter().map_init(Bump::new, compare_file).collect()
    };
    let plans = [before, after];
    let mut paths: BTreeSet<_> =
        plans.iter().flat_map(|plan| jobs::list(plan, false)).filter_map(|job| job.output).collect();
    if before.workspace.pack.mods != after.workspace.pack.mods {
        paths.extend(content(plans, |source| matches!(source, SourceKind::Mod { .. })));
    }
    let (mut diagnostics, mut changes, mut hints) = (changed_mods(before, after), Vec::new(), AHashMap::new());
    for mut file in compare_files(&paths) {
        diagnostics.append(&mut file.retargeted);
        changes.append(&mut file.changes);
        hints.extend(file.hints);
    }
    diagnostics.extend(newly_failing(&pairing, &old, &new, &hints));
    diagnostics.extend(newly_working(&pairing, &old, &new));
    let rank = rank_by_mod(&new.report.summary);
    diagnostics.sort_by_cached_key(|found| (rank(found), found.location.clone().map(|at| (at.file, at.line))));
    let mut difference = Difference { diagnostics, changes, before: old.report.summary, after: new.report.summary };
    // The game's own changes would bury those that concern the pack, but "no difference" must be true.
    if options.all_assets || difference.is_empty() {
        let rest = &content(plans, |_| true) - &paths;
        difference.changes.extend(compare_files(&rest).into_iter().flat_map(|file| file.changes));
    }
    Ok(difference)
}

/// The paths that such sources supply to either pack, but for patch files, whose changes show in their effects.
fn content<'w>(plans: [&'w Plan<'w>; 2], is_wanted: impl Fn(SourceKind) -> bool) -> BTreeSet<&'w str> {
    let of_plan = |plan: &'w Plan<'w>| {
        jobs::list(plan, true).into_iter().filter(|job| is_wanted(plan.workspace.catalog.source(job.file).kind))
    };
    plans.into_iter().flat_map(of_plan).filter_map(|job| job.output).filter(|path| !only_directs(path)).collect()
}

fn changed_mods(before: &Plan, after: &Plan) -> Vec<Diagnostic> {
    let [old, new] = [before, after].map(|plan| {
        // The built-in mods all carry the game's version.
        let mods = plan.workspace.mods.iter().filter(|found| found.location.is_some() || found.id == "game");
        mods.map(|found| (&*found.id, &*found.version)).collect::<AHashMap<_, _>>()
    });
    let describe = |id: &str| {
        let message = match (old.get(id), new.get(id)) {
            (Some(old), Some(new)) if old == new || old.is_empty() || new.is_empty() => return None,
            (Some(old), Some(new)) => format!("goes from {old} to {new}"),
            (Some(_), None) => "is no longer loaded".to_owned(),
            (None, _) => "is newly loaded".to_owned(),
        };
        Some(Diagnostic::note(Code::ModChanged, message).in_mod(id))
    };
    old.keys().chain(new.keys()).copied().collect::<BTreeSet<_>>().into_iter().filter_map(describe).collect()
}

fn newly_failing(
    pairing: &Pairing,
    old: &Run,
    new: &Run,
    hints: &AHashMap<(EditId, String), String>,
) -> Vec<Diagnostic> {
    let failed_before = old.failures();
    let known: AHashSet<_> = old.problems().map(|(_, problem)| Acceptance::of(problem)).collect();
    let describe = |(id, problem): (Option<EditId>, &Diagnostic)| {
        let earlier = id.and_then(|id| pairing.earlier(id));
        let is_known = match earlier {
            Some(earlier) => failed_before.contains(&(earlier, problem.target.as_deref())),
            None => known.contains(&Acceptance::of(problem)),
        };
        if is_known || id.is_none() {
            return (!is_known).then(|| problem.clone());
        }
        let past = match earlier.map(|earlier| &pairing.before.edit(earlier).status) {
            None => "new with the update",
            Some(Status::Skipped(_)) => "skipped before the update",
            Some(_) => "worked before the update",
        };
        let hint = id.zip(problem.target.clone()).and_then(|key| hints.get(&key));
        Some(Diagnostic {
            code: Code::NewlyFailing.to_owned(),
            message: format!("{} ({past})", problem.message),
            help: hint.or(problem.help.as_ref()).cloned(),
            ..problem.clone()
        })
    };
    new.problems().filter_map(describe).collect()
}

fn newly_working(pairing: &Pairing, old: &Run, new: &Run) -> Vec<Diagnostic> {
    let (after, mut settled) = (pairing.after, new.failures());
    let describe = |(id, problem): (Option<EditId>, &'_ Diagnostic)| -> Option<(EditId, String, Diagnostic)> {
        let (id, target) = (pairing.later(id?)?, problem.target.clone()?);
        let Status::Aimed { files, .. } = after.edit(id).status else { return None };
        let is_aimed = files.len() > 1 || files.iter().any(|file| asset_name(after.assets.real_path(file)) == target);
        let note = Diagnostic::note(
            Code::NewlyWorking,
            format!("this patch works now; before the update, {}", problem.message),
        );
        let note = note.with_target(&target).in_mod(after.owner(after.script(id).asset.file));
        is_aimed.then(|| (id, target, note.at(after.locate_edit(id, crate::edit::Field::Path))))
    };
    let candidates: Vec<_> = old.problems().filter_map(describe).collect();
    let fresh = candidates.iter().filter(|(id, target, _)| settled.insert((*id, Some(target))));
    fresh.map(|(_, _, note)| note.clone()).collect()
}
