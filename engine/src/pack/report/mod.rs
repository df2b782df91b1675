//! Turns what planning and the jobs found into diagnostics and counts, in an order that no scheduler can change.

mod edits;
mod missing;
mod names;

use ahash::AHashMap;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

pub use edits::{diagnose, entry_of, query_note};
pub use missing::what_was_meant;

use super::dialect;
use super::plan::{EditId, Plan, Script, Status};
use super::{Loader, Side};
use crate::diagnostic::{Code, Diagnostic, Error, Result, Severity, SourceText};
use crate::edit::{Coverage, Remark};
use crate::json::Oddities;

/// The problems that a job met, and its counts.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Report {
    /// Problems with the mods first, then those of each edit in the order in which the edits run.
    pub diagnostics: Vec<Diagnostic>,
    /// The counts.
    pub summary: Summary,
}

/// The counts of a job. It serialises as the command line's `"type":"summary"` line.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(tag = "type", rename = "summary")]
#[non_exhaustive]
pub struct Summary {
    /// Operations that succeeded: one for each entry, target file and match.
    pub applied: usize,
    /// Operations that failed, targets that are missing and patch files that are rejected.
    pub failed: usize,
    /// Entries that are disabled, are for the other side, or whose condition or dependency is not met.
    pub skipped: usize,
    /// Files that this job wrote.
    pub written: usize,
    /// Files that the output already had right.
    pub unchanged: usize,
    /// Files of an earlier build that were no longer due.
    pub removed: usize,
    /// The loader that was reproduced.
    pub loader: Loader,
    /// The side that was built.
    pub side: Side,
    /// The ids of the mods in load order, the built-in ones too.
    pub mods: Vec<String>,
}

impl Report {
    /// Whether any diagnostic is an error.
    pub fn has_errors(&self) -> bool {
        self.diagnostics.iter().any(|found| found.severity == Severity::Error)
    }
}

/// What one job found.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Tally {
    pub applied: usize,
    pub failed: usize,
    /// How much of the file edits reached, by their positions in the chain.
    pub reached: Vec<(usize, Coverage)>,
    /// The same by edit.
    #[serde(skip)]
    pub coverage: Vec<(EditId, Coverage)>,
    /// What edits had to say, by their positions in the chain. Unlike the problems made of them, they name no line.
    pub remarks: Vec<(usize, Remark)>,
    /// With the edit that each belongs to, if it does.
    #[serde(skip)]
    pub problems: Vec<(Option<EditId>, Diagnostic)>,
    /// One of the problems stops the whole build.
    pub is_fatal: bool,
}

impl Tally {
    /// A copy for `Job::recall`, if that can give back all its problems.
    pub fn lasting(&self) -> Option<Self> {
        let (reached, remarks) = (self.reached.clone(), self.remarks.clone());
        (self.problems.len() == remarks.len()).then_some(Self {
            reached,
            remarks,
            problems: Vec::new(),
            coverage: Vec::new(),
            ..*self
        })
    }
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Detail {
    /// Add a note for each skipped patch.
    pub skips: bool,
}

/// Fails if any job met a fatal problem.
pub fn assemble(plan: &Plan, tallies: impl IntoIterator<Item = Tally>, detail: Detail) -> Result<Report> {
    assemble_by_edit(plan, tallies, detail).map(|(report, _)| report)
}

/// As [`assemble`], and also gives the edit that each diagnostic belongs to.
pub fn assemble_by_edit(
    plan: &Plan,
    tallies: impl IntoIterator<Item = Tally>,
    detail: Detail,
) -> Result<(Report, Vec<Option<EditId>>)> {
    plan.check_growth()?;
    let workspace = plan.workspace;
    let (mut applied, mut failed, mut reached) = (0, 0, AHashMap::<_, Coverage>::new());
    let (mut found, mut fatal) = (Vec::new(), Vec::new());
    for mut tally in tallies {
        (applied, failed) = (applied + tally.applied, failed + tally.failed);
        for (id, coverage) in tally.coverage {
            reached.entry(id).or_default().add(coverage);
        }
        fatal.extend(
            tally.problems.iter().rfind(|(_, problem)| tally.is_fatal && problem.severity == Severity::Error).cloned(),
        );
        found.append(&mut tally.problems);
    }
    fatal.sort_by_key(|(id, _)| *id);
    fatal.dedup_by(|a, b| a.0.is_some() && a.0 == b.0);
    Error::check(fatal.into_iter().map(|(_, problem)| problem).collect())?;

    let names = names::Names::default();
    let of_script = |(number, script)| script_problems(plan, number as u32, script, &reached, &names, detail);
    let mut planned: Vec<_> = plan.scripts.par_iter().enumerate().flat_map_iter(of_script).collect();
    failed += planned.iter().filter(|(_, problem)| problem.severity == Severity::Error).count();
    let remarks = plan.remarks.iter().cloned();
    planned.extend(remarks.map(|(id, target, remark)| (Some(id), diagnose(plan, id, target, remark))));
    planned.append(&mut found);
    planned.sort_by_cached_key(|(id, _)| (id.is_none(), *id));
    let general = workspace
        .problems
        .iter()
        .cloned()
        .chain(workspace.catalog.problems())
        .chain(workspace.disk.broken_links())
        .chain(plan.problems.iter().cloned());
    let summary = Summary {
        applied,
        failed,
        skipped: plan.edits().filter(|(_, edit)| matches!(edit.status, Status::Skipped(_))).count(),
        written: 0,
        unchanged: 0,
        removed: 0,
        loader: workspace.loader,
        side: workspace.pack.side,
        mods: workspace.mods.iter().map(|found| found.id.clone()).collect(),
    };
    let (edits, diagnostics) = general.map(|problem| (None, problem)).chain(planned).unzip();
    Ok((Report { diagnostics, summary }, edits))
}

/// Each error among them counts as one failure.
fn script_problems(
    plan: &Plan,
    number: u32,
    script: &Script,
    reached: &AHashMap<EditId, Coverage>,
    names: &names::Names,
    detail: Detail,
) -> Vec<(Option<EditId>, Diagnostic)> {
    let catalog = &plan.workspace.catalog;
    let file = script.asset.file;
    let oddities =
        Oddities { hole: script.oddities.hole.clone().filter(|_| !has_blank_entry(script)), ..script.oddities.clone() };
    let of_file = oddity_warnings(&oddities, &script.source, || catalog.display(&file.supply))
        .map(|warning| warning.in_mod(plan.owner(file)));
    let first = Some(EditId { script: number, edit: 0 });
    let mut problems: Vec<_> =
        script.rejection.as_deref().cloned().into_iter().chain(of_file).map(|problem| (first, problem)).collect();
    let mut guesses = missing::Guesses::new(plan, names);
    for (id, edit) in (0..).map(|edit| EditId { script: number, edit }).zip(&script.edits) {
        let mut add = |problem| problems.push((Some(id), problem));
        match &edit.status {
            Status::Skipped(reason) if detail.skips => {
                add(edits::note(plan, id, Code::Skipped, format!("Skipped, because {reason}")))
            }
            Status::Skipped(_) => {}
            Status::Failed(remark) => add(diagnose(plan, id, None, Remark::clone(remark))),
            Status::Aimed { files, missing } => {
                missing.iter().for_each(|path| add(guesses.describe(id, path)));
                for remark in dialect::summarise(plan, id, files, reached.get(&id)) {
                    add(diagnose(plan, id, None, remark));
                }
            }
        }
    }
    problems
}

fn has_blank_entry(script: &Script) -> bool {
    script.edits.iter().any(|edit| edit.patch().is_some_and(|patch| patch.blank))
}

/// Where packmill reads a file's values otherwise than the game does.
pub fn oddity_warnings(
    oddities: &Oddities,
    source: &SourceText,
    file: impl Fn() -> String,
) -> impl Iterator<Item = Diagnostic> {
    let hole = (
        Code::Hole,
        "a value is missing here; packmill writes null, where the game keeps `undefined`",
        "remove the extra comma, or write null",
    );
    let date = (
        Code::Date,
        "this text looks like a date; packmill keeps it, but the game rewrites dates when it patches",
        "spell it another way if its exact form matters",
    );
    [(oddities.hole.clone(), hole), (oddities.date.clone(), date)].into_iter().filter_map(
        move |(span, (code, message, help))| {
            span.map(|span| Diagnostic::warning(code, message).with_help(help).at(source.locate(file(), span)))
        },
    )
}

/// For an asset that nothing edits: bad syntax is the game's problem, but a file that cannot be read is missed.
pub fn copied_as_it_is(mut problem: Diagnostic) -> Diagnostic {
    if problem.code != Code::Io {
        problem.severity = Severity::Warning;
        problem.message = format!("the file is not readable JSON, and is copied as it is: {}", problem.message);
    }
    problem
}
