//! The same pack before and after an update.

mod failures;
mod modifiers;
mod pairing;
mod retarget;
mod values;

use std::collections::BTreeSet;

use ahash::{AHashMap, AHashSet};
use bumpalo::Bump;
use rayon::prelude::*;

use self::failures::Hints;
use self::pairing::Pairing;
pub use self::values::ValueChange;
use super::diagnosis::rank_by_mod;
use super::files::only_directs;
use super::follow::renames;
use super::known_mods::KnownMods;
use super::subject::Subject;
use super::{content, fold, run, stale};
use crate::diagnostic::{Code, Diagnostic, Result};
use crate::pack::category::asset_name;
use crate::pack::mods::WrittenKind;
use crate::pack::plan::Plan;
use crate::pack::planner::{PlanOptions, Planned};
use crate::pack::source::{Disk, Memo, SourceKind};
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
    /// `newly-failing`, `retargeted`, `newly-working`, `mod-changed`, `stale`, and new problems with the mods.
    /// Errors come first.
    pub diagnostics: Vec<Diagnostic>,
    /// Sorted by file, but with the game's files that no edit touches last.
    pub changes: Vec<ValueChange>,
    /// The counts before the update.
    pub before: Summary,
    /// The counts after it.
    pub after: Summary,
    pub(super) subject: Subject,
}

impl Difference {
    /// How many diagnostics have this code.
    pub fn count(&self, code: Code) -> usize {
        self.diagnostics.iter().filter(|found| found.code == code).count()
    }

    /// The ids of the mods that load before the update and not after it.
    pub fn removed_mods(&self) -> impl Iterator<Item = &str> {
        let kept: AHashSet<_> = self.after.mods.iter().collect();
        self.before.mods.iter().filter(move |id| !kept.contains(id)).map(String::as_str)
    }

    /// Whether the update changes nothing but, at most, version numbers and mods that add nothing.
    pub fn is_empty(&self) -> bool {
        self.changes.is_empty()
            && self.removed_mods().next().is_none()
            && self.count(Code::ModChanged) + self.count(Code::Stale) == self.diagnostics.len()
    }
}

impl Pack {
    /// Compares this pack with `updated`, which is usually a clone with another game or other mods.
    pub fn diff(&self, updated: &Self, options: &DiffOptions) -> Result<Difference> {
        let disk = Disk::sharing(&Memo::for_one_job());
        let open = |pack: &Self, left_out: Option<WrittenKind>| {
            let mut pack = pack.behind_bake();
            pack.overlay.left_out.extend(left_out.map(|kind| kind.mod_id().to_owned()));
            Planned::open(&pack, &disk, PlanOptions::default())
        };
        let mut before = open(self, None)?;
        let mut after = open(updated, None)?;
        let outdated = stale::after_change(after.plan().workspace)?;
        // The fix mod's copies of the old patches would hide what a new release changes.
        if outdated.iter().any(|(kind, _)| *kind == WrittenKind::Fix) && have_other_mods(before.plan(), after.plan()) {
            before = open(self, Some(WrittenKind::Fix))?;
            after = open(updated, Some(WrittenKind::Fix))?;
        }
        compare(before.plan(), after.plan(), outdated.into_iter().map(|(_, warning)| warning).collect(), options)
    }
}

fn have_other_mods(before: &Plan, after: &Plan) -> bool {
    let [old, new] = [before, after].map(|plan| plan.workspace.mods.iter().map(|found| &found.location));
    old.ne(new)
}

fn compare(before: &Plan, after: &Plan, outdated: Vec<Diagnostic>, options: &DiffOptions) -> Result<Difference> {
    let run = |plan| run::run(&KnownMods::new(plan), &run::jobs_of(plan, false), &options.progress);
    let (old, new) = (run(before)?, run(after)?);
    let pairing = Pairing::new(before, after);
    let plans = [before, after];
    let mut paths: BTreeSet<_> =
        plans.iter().flat_map(|plan| jobs::list(plan, false)).filter_map(|job| job.output).collect();
    if have_other_mods(before, after) {
        paths.extend(content_paths(plans, |source| matches!(source, SourceKind::Mod { .. })));
    }
    let mut hints = Hints::default();
    let (mut diagnostics, changes) = compare_files(&pairing, &paths, &mut hints);
    diagnostics.extend(failures::newly_failing(&pairing, &old, &new, &hints));
    diagnostics.extend(failures::newly_working(&pairing, &old, &new));
    diagnostics.extend(content::difference(before, after));
    diagnostics.extend(modifiers::remarks(&pairing, &new));
    diagnostics.extend(changed_mods(before, after));
    diagnostics.extend(outdated);
    let mut diagnostics = fold::all(&diagnostics);
    let rank = rank_by_mod(&new.summary);
    diagnostics.sort_by_cached_key(|found| (rank(found), found.location.clone().map(|at| (at.file, at.line))));
    let subject = Subject::of_update(before, after);
    let mut difference = Difference { diagnostics, changes, before: old.summary, after: new.summary, subject };
    // The game's own changes would bury those that concern the pack, but "no difference" must be true.
    if options.all_assets || difference.is_empty() {
        let mut rest = &content_paths(plans, |_| true) - &paths;
        let told: AHashSet<_> = hints.renamed.values().cloned().collect();
        rest.retain(|path| !told.contains(&asset_name(path)));
        difference.changes.extend(compare_files(&pairing, &rest, &mut hints).1);
    }
    Ok(difference)
}

/// The patches that are retargeted in these files, and the values that change.
fn compare_files(pairing: &Pairing, paths: &BTreeSet<&str>, hints: &mut Hints) -> (Vec<Diagnostic>, Vec<ValueChange>) {
    let renamed = renames(pairing.before, pairing.after, paths.iter().copied());
    hints.renamed.extend(renamed.iter().map(|(old, new)| (asset_name(old), asset_name(new))));
    let arrivals: AHashSet<_> = renamed.values().copied().collect();
    let compare_file = |arena: &mut Bump, &path: &&str| {
        arena.reset();
        let Some(&new_path) = renamed.get(path) else { return retarget::compare_file(pairing, [path; 2], arena) };
        let mut comparison = retarget::compare_file(pairing, [path, new_path], arena);
        comparison.changes.insert(0, ValueChange::renamed(&asset_name(path), &asset_name(new_path)));
        if pairing.after.assets.get(path).is_some() {
            comparison.retargeted.extend(retarget::left_behind(pairing, [path, new_path], arena));
            comparison
                .changes
                .extend((!arrivals.contains(path)).then(|| ValueChange::of_file(&asset_name(path), "added")));
        }
        comparison
    };
    let is_to_compare = |path: &&&str| renamed.contains_key(**path) || !arrivals.contains(**path);
    let files: Vec<_> = paths.par_iter().filter(is_to_compare).map_init(Bump::new, compare_file).collect();
    let (mut retargeted, mut changes) = (Vec::new(), Vec::new());
    for file in files {
        retargeted.extend(file.retargeted);
        changes.extend(file.changes);
        hints.moved.extend(file.hints);
    }
    (retargeted, changes)
}

/// The paths that such sources supply to either pack, but for patch files, whose changes show in their effects.
fn content_paths<'w>(plans: [&'w Plan<'w>; 2], is_wanted: impl Fn(SourceKind) -> bool) -> BTreeSet<&'w str> {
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
