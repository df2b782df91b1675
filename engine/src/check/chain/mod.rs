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
mod study;
mod type_change;

use ahash::AHashMap;

use self::study::{Study, Subject};
use super::known_mods::KnownMods;
use crate::diagnostic::Severity;
use crate::edit::{ChangeKind, Outcome};
use crate::pack::jobs::Job;
use crate::pack::provenance::Trace;
use crate::pack::replay::Replay;
use crate::pack::report::Tally;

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

impl<'a> Study<'_, 'a> {
    fn step(&mut self, position: usize) -> Outcome {
        let id = self.subject.edits[position];
        let drift = self.drift(position);
        let mut damage = overwrite::Damage::new(&self.subject, id);
        let mut wipe = None;
        let mut appended = Vec::new();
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
}
