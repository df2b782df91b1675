//! A build that writes nothing, plus analysis.

use ahash::AHashMap;
use serde::Serialize;

use super::known_mods::KnownMods;
use super::{Acceptance, chain, files, lint};
use crate::diagnostic::{Code, Diagnostic, Result, Severity, nearest};
use crate::pack::jobs::{self, Job, Scratch};
use crate::pack::plan::{EditId, FileKey, Plan, Script};
use crate::pack::planner::Planned;
use crate::pack::replay::Replay;
use crate::pack::report::{self, Detail, Report, Tally};
use crate::pack::{Pack, Progress, Summary};

/// How a pack is checked.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct CheckOptions {
    /// Also parse the JSON files that no edit touches.
    pub all_assets: bool,
    /// Keep only the findings in this mod's files.
    pub only_mod: Option<String>,
    /// Known findings, which are counted and left out.
    pub accepted: Vec<Acceptance>,
    /// Keep a clone to watch the check from another thread.
    pub progress: Progress,
}

/// What is wrong with a pack.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Diagnosis {
    /// Errors, then warnings, then notes; within each, by mod in load order.
    pub findings: Vec<Finding>,
    /// How many findings were left out as known.
    pub accepted: usize,
    /// The counts of the whole pack, as a build gives them.
    pub summary: Summary,
}

/// One problem. It serialises as its diagnostic does, with one more key.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Finding {
    /// What it is, where it is and what to do next.
    #[serde(flatten)]
    pub diagnostic: Diagnostic,
    /// The line of a manifest's `[accept]` section that covers it.
    pub accept: Acceptance,
}

impl Diagnosis {
    /// How many findings have this severity.
    pub fn count(&self, severity: Severity) -> usize {
        self.findings.iter().filter(|finding| finding.diagnostic.severity == severity).count()
    }
}

impl Finding {
    fn new(diagnostic: Diagnostic) -> Self {
        Self { accept: Acceptance::of(&diagnostic), diagnostic }
    }
}

impl Pack {
    /// Finds the patches that fail, the mods that collide and the files that will not do what their authors think.
    ///
    /// An error means that the pack could not be checked at all.
    pub fn check(&self, options: &CheckOptions) -> Result<Diagnosis> {
        let planned = Planned::once(self)?;
        let plan = planned.plan();
        let report = examine(plan, options)?;
        if let Some(id) = &options.only_mod {
            refuse_unknown_mod(id, &report)?;
        }
        Ok(sift(report, options))
    }
}

fn examine(plan: &Plan, options: &CheckOptions) -> Result<Report> {
    let known = KnownMods::new(plan);
    let (of_files, of_scripts) = rayon::join(|| files::survey(&known), || lint::scripts(plan));
    let (mut report, _) = run_jobs(&known, options.all_assets, &options.progress)?;
    report.diagnostics.extend(of_files.into_iter().chain(of_scripts));
    report.diagnostics.extend(super::content::findings(plan, None));
    Ok(report)
}

/// Runs and studies every chain. Also gives the edit that each diagnostic belongs to.
pub(super) fn run_jobs(
    known: &KnownMods,
    all_assets: bool,
    progress: &Progress,
) -> Result<(Report, Vec<Option<EditId>>)> {
    let plan = known.plan;
    let mut jobs = jobs::list(plan, all_assets);
    jobs.retain(|job| !job.edits.is_empty() || job.file.path.ends_with(".json"));
    let scripts: AHashMap<_, _> = plan.scripts.iter().map(|script| (FileKey::of(script.asset.file), script)).collect();
    let tallies = progress
        .run(&jobs, |job, scratch| examine_file(known, job, scratch, scripts.get(&FileKey::of(job.file)).copied()));
    report::assemble_by_edit(plan, tallies, Detail { skips: false, search: true })
}

/// `script` is given if the file is itself read as edits.
fn examine_file(known: &KnownMods, job: &Job, scratch: &Scratch, script: Option<&Script>) -> Tally {
    let (plan, arena) = (known.plan, &scratch.arena);
    let product = job.run(plan, arena, false);
    let mut tally = product.tally;
    if let Some(text) = product.text.filter(|_| !tally.is_fatal)
        && let Ok(saved) = Replay::parse(plan, job.file, text, arena, ())
    {
        if saved.oddities.duplicate_key.is_some() && script.is_none() {
            tally
                .problems
                .extend(lint::duplicate_keys(plan, job.file, text).into_iter().map(|problem| (None, problem)));
        }
        chain::study(known, job, &saved, script.map(|script| script.edits_seen), &mut tally);
    }
    tally
}

fn refuse_unknown_mod(id: &str, report: &Report) -> Result<()> {
    let blamed = report.diagnostics.iter().filter_map(|found| found.mod_id.as_deref());
    let known = report.summary.mods.iter().map(String::as_str).chain(blamed).chain(["default", "custom"]);
    if known.clone().any(|known| known == id) {
        return Ok(());
    }
    let help = nearest(id, known)
        .map_or_else(|| "`packmill plan` lists the mods' ids".to_owned(), |meant| format!("did you mean `{meant}`?"));
    Err(Diagnostic::error(Code::UnknownMod, format!("the pack has no mod `{id}`")).with_help(help).into())
}

/// Leaves out what is accepted or not asked for, and sorts the rest.
fn sift(Report { diagnostics, summary }: Report, options: &CheckOptions) -> Diagnosis {
    let is_wanted = |id: &str| options.only_mod.as_deref().is_none_or(|only| only == id);
    let mut is_used: AHashMap<_, _> = options.accepted.iter().map(|line| (line.clone(), false)).collect();
    let mut findings: Vec<_> = diagnostics.into_iter().map(Finding::new).collect();
    findings.retain(|finding| is_wanted(finding.accept.mod_id()));
    let total = findings.len();
    findings.retain(|finding| {
        let lines = [&finding.accept, &finding.accept.widened()];
        lines.into_iter().filter_map(|line| is_used.get_mut(line).map(|is_used| *is_used = true)).count() == 0
    });
    let accepted = total - findings.len();
    let unused = options.accepted.iter().filter(|line| !is_used[*line] && is_wanted(line.mod_id()));
    findings.extend(unused.map(|line| {
        let note =
            Diagnostic::note(Code::UnusedAccept, format!("the manifest accepts `{line}`, but nothing is found for it"));
        Finding::new(note.with_help("remove that line if the problem is mended"))
    }));
    let rank = rank_by_mod(&summary);
    findings.sort_by_cached_key(|finding| rank(&finding.diagnostic));
    Diagnosis { findings, accepted, summary }
}

/// A key that sorts by severity and then by mod: those that are left out, the loaded ones, the pack's own layer.
pub(super) fn rank_by_mod(summary: &Summary) -> impl Fn(&Diagnostic) -> (Severity, usize, String) + use<> {
    let places: AHashMap<_, _> = summary.mods.iter().cloned().chain(["custom".to_owned()]).zip(1..).collect();
    move |found| {
        let id = found.mod_id.clone().unwrap_or_default();
        (found.severity, places.get(&id).copied().unwrap_or(0), id)
    }
}
