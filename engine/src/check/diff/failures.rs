//! The patches that an update breaks, and those that it mends.

use ahash::{AHashMap, AHashSet};

use super::pairing::Pairing;
use crate::check::Acceptance;
use crate::check::run::Run;
use crate::diagnostic::{Code, Correction, Diagnostic, Part, Severity};
use crate::edit::Field;
use crate::pack::category::asset_name;
use crate::pack::plan::{EditId, Status};

/// What the comparison knows of a failure, beyond what a check of the new pack does.
#[derive(Default)]
pub struct Hints {
    /// For an edit whose element has moved in the asset of that name: the next step.
    pub moved: AHashMap<(EditId, String), String>,
    /// The new names of assets, by their old ones.
    pub renamed: AHashMap<String, String>,
}

fn problems(run: &Run) -> impl Iterator<Item = (Option<EditId>, &Diagnostic)> {
    run.problems.iter().map(|(id, problem)| (*id, problem)).filter(|(id, problem)| match id {
        // A library only warns of a path that matches nothing.
        Some(_) => problem.severity == Severity::Error || problem.code == Code::PathNotFound,
        // Naming a second release of a mod is how one update is tried.
        None => problem.severity != Severity::Note && !matches!(problem.code, Code::DuplicateKey | Code::DuplicateMod),
    })
}

fn failures(run: &Run) -> AHashSet<(EditId, Option<&str>)> {
    problems(run).filter_map(|(id, problem)| Some((id?, problem.target.as_deref()))).collect()
}

pub fn newly_failing(pairing: &Pairing, old: &Run, new: &Run, hints: &Hints) -> Vec<Diagnostic> {
    let failed_before = failures(old);
    let known: AHashSet<_> = problems(old).map(|(_, problem)| Acceptance::of(problem)).collect();
    let describe = |(id, problem): (Option<EditId>, &Diagnostic)| {
        let earlier = id.and_then(|id| pairing.earlier(id));
        let is_known = match earlier {
            Some(earlier) => failed_before.contains(&(earlier, problem.target.as_deref())),
            None => known.contains(&Acceptance::of(problem)),
        };
        let Some(id) = id.filter(|_| !is_known) else { return (!is_known).then(|| problem.clone()) };
        let past = match earlier.map(|earlier| &pairing.before.edit(earlier).status) {
            None => "new with the update",
            Some(Status::Skipped(_)) => "skipped before the update",
            Some(_) => "worked before the update",
        };
        let mut failure = problem.clone();
        failure.code = Code::NewlyFailing;
        failure.message += &format!(" ({past})");
        let target = problem.target.clone().unwrap_or_default();
        if let Some(name) = hints.renamed.get(&target) {
            failure = failure.with_help(format!("the update renames that file, so change `file` to {name}"));
            failure.facts.correction = Some(Correction::sure(Part::File, name));
        } else if let Some(help) = hints.moved.get(&(id, target)) {
            failure = failure.with_help(help);
        }
        Some(failure)
    };
    problems(new).filter_map(describe).collect()
}

pub fn newly_working(pairing: &Pairing, old: &Run, new: &Run) -> Vec<Diagnostic> {
    let after = pairing.after;
    let mut settled = failures(new);
    let describe = |(id, problem): (Option<EditId>, &'_ Diagnostic)| -> Option<(EditId, String, Diagnostic)> {
        let id = pairing.later(id?)?;
        let target = problem.target.clone()?;
        let Status::Aimed { files, .. } = after.edit(id).status else { return None };
        let is_aimed = files.len() > 1 || files.iter().any(|file| asset_name(after.assets.real_path(file)) == target);
        let mut note = Diagnostic::note(
            Code::NewlyWorking,
            format!("this patch works now; before the update, {}", problem.message),
        );
        note.facts.edit = Some(crate::pack::report::entry_of(after, id));
        let note = note.with_target(&target).in_mod(after.owner(after.script(id).asset.file));
        is_aimed.then(|| (id, target, note.at(after.locate_edit(id, Field::Path))))
    };
    let candidates: Vec<_> = problems(old).filter_map(describe).collect();
    let fresh = candidates.iter().filter(|(id, target, _)| settled.insert((*id, Some(target))));
    fresh.map(|(_, _, note)| note.clone()).collect()
}
