//! Finds where the edits of different mods collide on one file.
//!
//! The whole chain is replayed once. Beside it run *views*: the file as one author knew it, with the edits of only
//! the mods that this author had in view. A view is made, and brought up to date, only when an edit is in doubt.

mod culprit;
mod drift;
mod failure;
mod hint;
mod overwrite;
mod slip;
mod type_change;

use ahash::{AHashMap, AHashSet};

use super::known_mods::KnownMods;
use crate::diagnostic::{Code, Diagnostic, Severity};
use crate::edit::{Action, ChangeKind, Field, Outcome, Remark};
use crate::json::Value;
use crate::pack::catalog::File;
use crate::pack::jobs::Job;
use crate::pack::plan::{EditId, Plan};
use crate::pack::provenance::Trace;
use crate::pack::replay::Replay;
use crate::pack::report::{self, Tally};

/// The other parties that one finding points at.
const PARTIES_SHOWN: usize = 4;

/// Adds what it finds to the job's tally, and tells the failures in it whose doing they are.
///
/// If the file is itself read as edits, `read_after` is how many of its own had run by then.
pub fn study<'a>(
    known: &'a KnownMods<'a>,
    job: &Job<'a>,
    saved: &Replay<'a, 'a, ()>,
    read_after: Option<usize>,
    tally: &mut Tally,
) {
    let plan = known.plan;
    let mut parties: Vec<_> = job.edits.iter().map(|&id| known.author(id)).collect();
    parties.extend(job.file.replaced.iter().map(|supply| &*plan.workspace.catalog.sources[supply.source].owner));
    parties.push(plan.owner(job.file));
    parties.sort_unstable();
    parties.dedup();
    let subject = Subject { known, plan, file: job.file, edits: job.edits, saved, parties };
    let mut study = Study {
        subject,
        pack: Trace::new(saved),
        unedited: saved.editor.root.clone(),
        views: AHashMap::new(),
        found: Vec::new(),
    };
    let (mut explanations, mut unexplained) = (AHashMap::new(), Vec::new());
    for (position, &id) in job.edits.iter().enumerate() {
        let outcome = study.step(position);
        if outcome.applied > 0 && read_after.is_some_and(|edits| position >= edits) {
            study.found.push((id, study.subject.too_late(id)));
        }
        if outcome.applied == 0 && outcome.remarks.iter().any(|remark| failure::depends_on_document(remark.code)) {
            match study.blame_earlier_edits(position) {
                Some(explanation) => _ = explanations.insert(id, explanation),
                None => {
                    explanations.extend(study.hint(id).map(|hint| (id, hint)));
                    if !study.is_far_off(id) {
                        unexplained.push(id);
                    }
                }
            }
        }
    }
    explanations.extend(study.blame_load_order(&unexplained));
    for (id, problem) in &mut tally.problems {
        if let Some(explanation) =
            id.filter(|_| failure::depends_on_document(problem.code)).and_then(|id| explanations.get(&id))
        {
            explanation.amend(problem);
        }
    }
    tally.problems.extend(study.found.into_iter().map(|(id, problem)| (Some(id), problem)));
}

/// The file under study.
struct Subject<'s, 'a> {
    known: &'a KnownMods<'a>,
    plan: &'a Plan<'a>,
    file: &'a File,
    edits: &'a [EditId],
    /// The file before any edit.
    saved: &'s Replay<'a, 'a, ()>,
    /// The mods that supply or edit it, sorted.
    parties: Vec<&'a str>,
}

struct Study<'s, 'a> {
    subject: Subject<'s, 'a>,
    /// The file as the whole pack leaves it.
    pack: Trace<'a>,
    /// To tell what an edit has really changed.
    unedited: Value<'a>,
    /// By the parties that each holds.
    views: AHashMap<Vec<&'a str>, View<'a>>,
    found: Vec<(EditId, Diagnostic)>,
}

struct View<'a> {
    trace: Trace<'a>,
    parties: AHashSet<&'a str>,
    /// It starts from an earlier source's file, which a mod outside the view replaces.
    has_other_file: bool,
    /// The position in the chain of the next edit.
    next: usize,
    /// Whether the latest edit in it applied.
    latest_applied: bool,
}

impl<'a> Study<'_, 'a> {
    fn step(&mut self, position: usize) -> Outcome {
        let id = self.subject.edits[position];
        let drift = self.drift(position);
        let mut damage = overwrite::Damage::new(&self.subject, id);
        let (mut wipe, mut appended) = (None, Vec::new());
        let is_merge = self.subject.is_merge(id);
        let outcome = self.pack.apply(id, self.subject.known.author(id), |lineage, change| {
            damage.assess(lineage, change, &mut self.unedited);
            wipe = wipe.take().or_else(|| self.subject.wiped_keys(id, lineage, change));
            if is_merge && matches!(change.kind, ChangeKind::Inserted(_)) {
                appended.push(change.at.clone());
            }
        });
        let doubled = appended.iter().find_map(|at| self.subject.doubled_entry(id, self.pack.root(), at));
        let (losses, type_change) = damage.finish();
        match drift {
            // What it did to the wrong element has the same cause, and the same cure.
            Some(drift) if outcome.applied > 0 && drift.severity == Severity::Warning => self.found.push((id, drift)),
            _ => {
                self.report_losses(position, &losses, wipe);
                self.found.extend(doubled.map(|problem| (id, problem)));
                self.found.extend(type_change.map(|problem| (id, problem)));
                self.found.extend(drift.map(|problem| (id, problem)));
            }
        }
        outcome
    }

    /// Whether the edit at `position` applies in its author's view.
    fn works_alone(&mut self, position: usize) -> bool {
        self.subject.view(&mut self.views, position, position + 1).latest_applied
    }
}

impl<'a> Subject<'_, 'a> {
    fn action(&self, id: EditId) -> &'a Action<'a> {
        &self.plan.edit(id).action
    }

    /// Whether the author of `id` did not have `other` in view.
    fn is_unknown_to(&self, id: EditId, other: &str) -> bool {
        !self.known.had_in_view(id, self.file, other)
    }

    fn diagnose(&self, id: EditId, remark: Remark) -> Diagnostic {
        report::diagnose(self.plan, id, Some(self.plan.assets.real_path(self.file)), remark)
    }

    /// The view of the edit at `position`, with its edits before `end` applied.
    fn view<'v>(&self, views: &'v mut AHashMap<Vec<&'a str>, View<'a>>, position: usize, end: usize) -> &'v View<'a> {
        let known = self.parties.iter().copied().filter(|party| !self.is_unknown_to(self.edits[position], party));
        let view = views.entry(known.collect()).or_insert_with_key(|parties| self.new_view(parties));
        for &id in self.edits.get(view.next..end).unwrap_or_default() {
            let is_met = |needed| view.parties.contains(needed) || self.parties.binary_search(&needed).is_err();
            if self.known.conditions(id).all(is_met) {
                view.latest_applied = view.trace.apply(id, self.known.author(id), |_, _| {}).applied > 0;
            }
        }
        view.next = view.next.max(end);
        view
    }

    fn new_view(&self, parties: &[&'a str]) -> View<'a> {
        let (catalog, arena) = (&self.plan.workspace.catalog, self.saved.editor.arena);
        let parties: AHashSet<_> = parties.iter().copied().collect();
        let earlier_file = || {
            let supply =
                self.file.replaced.iter().rfind(|supply| parties.contains(&*catalog.sources[supply.source].owner))?;
            let file = File::new(self.file.path.clone(), supply.clone());
            Replay::parse(self.plan, &file, catalog.read(&file, arena).ok()?.text(arena), arena, ()).ok()
        };
        let earlier = if parties.contains(self.plan.owner(self.file)) { None } else { earlier_file() };
        let trace = Trace::new(earlier.as_ref().unwrap_or(self.saved));
        View { trace, parties, has_other_file: earlier.is_some(), next: 0, latest_applied: false }
    }

    fn too_late(&self, id: EditId) -> Diagnostic {
        let help = "only Patch Wars lets a patch edit a patch file, and only one that has not run yet: move this to \
                    `prepatches`, or patch the same target afterwards";
        let message = "this edit changes nothing in the game: that patch file has been read by now";
        self.diagnose(id, Remark::warning(Code::LateEdit, Field::File, message, help))
    }
}
