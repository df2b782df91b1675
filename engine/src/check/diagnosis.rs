//! What `check` gives: the findings that are not accepted, sorted, and a verdict on each mod.

use ahash::{AHashMap, AHashSet};
use serde::Serialize;

use super::examine::{CheckOptions, Examination, examine};
use super::subject::Subject;
use super::{Acceptance, Verdict, fold, verdict};
use crate::diagnostic::{Code, Diagnostic, Result, Severity, nearest};
use crate::pack::{Pack, Side, Summary};

/// What is wrong with a pack.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Diagnosis {
    /// One for each mod, the worst first.
    pub verdicts: Vec<Verdict>,
    /// Errors, then warnings, then notes; within each, by mod in load order.
    pub findings: Vec<Finding>,
    /// How many findings were left out as known.
    pub accepted: usize,
    /// The counts of the whole pack, as a build gives them.
    pub summary: Summary,
    pub(super) subject: Subject,
}

/// One problem. It serialises as its diagnostic does, with more keys.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Finding {
    /// What it is, where it is and what to do next.
    #[serde(flatten)]
    pub diagnostic: Diagnostic,
    /// The line of a manifest's `[accept]` section that covers it.
    pub accept: Acceptance,
    /// The one side that it is on, where that matters.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub side: Option<Side>,
}

impl Diagnosis {
    /// How many findings have this severity.
    pub fn count(&self, severity: Severity) -> usize {
        self.findings.iter().filter(|finding| finding.diagnostic.severity == severity).count()
    }

    /// The `[accept]` lines that cover every error and warning, each with a comment, for
    /// [`Manifest::accept`](crate::pack::Manifest::accept). `stale` gets none, as one line would hide it for good.
    pub fn baseline(&self) -> Vec<(&Acceptance, String)> {
        let mut seen = AHashSet::new();
        let is_problem = |found: &Diagnostic| found.severity != Severity::Note && found.code != Code::Stale;
        let problems = self.findings.iter().filter(|finding| is_problem(&finding.diagnostic));
        let lines = problems.filter(|finding| seen.insert(&finding.accept)).map(|finding| {
            let Diagnostic { cause, target, message, .. } = &finding.diagnostic;
            let about = cause.as_ref().map(ToString::to_string).or_else(|| target.clone());
            (&finding.accept, self.subject.folders.hide(about.as_ref().unwrap_or(message)))
        });
        lines.collect()
    }
}

impl Pack {
    /// Finds the patches that fail, the mods that collide and the files that will not do what their authors think.
    ///
    /// An error means that the pack could not be checked at all.
    pub fn check(&self, options: &CheckOptions) -> Result<Diagnosis> {
        Diagnosis::of(&examine(self, options)?, options)
    }
}

impl Diagnosis {
    pub(crate) fn of(examination: &Examination, options: &CheckOptions) -> Result<Self> {
        let Examination { found, summary, planned, .. } = examination;
        if let Some(id) = &options.only_mod {
            refuse_unknown_mod(id, found, summary)?;
        }
        let is_wanted = |id: &str| options.only_mod.as_deref().is_none_or(|only| only == id);
        let mut lines = AcceptedLines(options.accepted.iter().map(|line| (line, false)).collect());
        let mut findings = Vec::new();
        let mut accepted = 0;
        for group in fold::groups(found.iter().map(|(problem, _)| problem)) {
            let members: Vec<_> = group.iter().map(|&position| &found[position]).collect();
            match lines.unless_accepted(&members) {
                Some(finding) => findings.push(finding),
                None => accepted += usize::from(is_wanted(Acceptance::of(&members[0].0).mod_id())),
            }
        }
        let workspace = planned.plan().workspace;
        let mut verdicts = verdict::of_all(workspace, findings.iter().map(|finding| &finding.diagnostic));
        verdicts.retain(|verdict| is_wanted(&verdict.mod_id));
        findings.retain(|finding| is_wanted(finding.accept.mod_id()));
        let unused = options.accepted.iter().filter(|line| !lines.0[line] && is_wanted(line.mod_id()));
        findings.extend(unused.map(unused_line));
        let rank = rank_by_mod(summary);
        findings.sort_by_cached_key(|finding| rank(&finding.diagnostic));
        let subject = Subject::of_pack(workspace, options.only_mod.clone());
        Ok(Self { verdicts, findings, accepted, summary: summary.clone(), subject })
    }
}

/// For each line, whether it has covered a finding.
struct AcceptedLines<'o>(AHashMap<&'o Acceptance, bool>);

impl AcceptedLines<'_> {
    /// The one finding that `members` fold into, unless lines cover them all.
    fn unless_accepted(&mut self, members: &[&(Diagnostic, Option<Side>)]) -> Option<Finding> {
        let (first, side) = members[0];
        let for_any_target = Acceptance::for_any_target(first);
        let is_covered = self.covers(&for_any_target) | self.covers(&for_any_target.widened());
        let mut open: Vec<_> = members.iter().map(|(problem, _)| problem).collect();
        if !self.0.is_empty() {
            open.retain(|problem| !(self.covers(&Acceptance::of(problem)) | is_covered));
        }
        let accept = if open.len() > 1 { for_any_target } else { Acceptance::of(open.first()?) };
        let side = side.filter(|_| members.iter().all(|(_, other)| other == side));
        Some(Finding { diagnostic: fold::join(&open), accept, side })
    }

    fn covers(&mut self, line: &Acceptance) -> bool {
        self.0.get_mut(line).map(|is_used| *is_used = true).is_some()
    }
}

fn unused_line(line: &Acceptance) -> Finding {
    let message = format!("the manifest accepts `{line}`, but nothing is found for it");
    let diagnostic =
        Diagnostic::note(Code::UnusedAccept, message).with_help("remove that line if the problem is mended");
    Finding { accept: Acceptance::of(&diagnostic), diagnostic, side: None }
}

fn refuse_unknown_mod(id: &str, found: &[(Diagnostic, Option<Side>)], summary: &Summary) -> Result<()> {
    let blamed = found.iter().filter_map(|(problem, _)| problem.mod_id.as_deref());
    let known = summary.mods.iter().map(String::as_str).chain(blamed).chain(["default", "custom"]);
    if known.clone().any(|known| known == id) {
        return Ok(());
    }
    let help = nearest(id, known)
        .map_or_else(|| "`packmill plan` lists the mods' ids".to_owned(), |meant| format!("did you mean `{meant}`?"));
    Err(Diagnostic::error(Code::UnknownMod, format!("the pack has no mod `{id}`")).with_help(help).into())
}

/// A key that sorts by severity and then by mod: those that are left out, the loaded ones, the pack's own layer.
pub(super) fn rank_by_mod(summary: &Summary) -> impl Fn(&Diagnostic) -> (Severity, usize, String) + use<> {
    let places: AHashMap<_, _> = summary.mods.iter().cloned().chain(["custom".to_owned()]).zip(1..).collect();
    move |found| {
        let id = found.mod_id.clone().unwrap_or_default();
        (found.severity, places.get(&id).copied().unwrap_or(0), id)
    }
}
