//! What `fix` is asked, and what it answers.

use std::collections::BTreeSet;
use std::path::PathBuf;

use super::proposal::Proposal;
use super::trial::{Objection, Place, State};
use crate::check::Diagnosis;
use crate::diagnostic::{Applicability, Code, Diagnostic, SourceText};
use crate::pack::{Acceptance, Progress, Summary};

/// How a pack is mended.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct FixOptions {
    /// The zip to write. By default it goes into the pack's first folder of mods.
    pub out: Option<PathBuf>,
    /// The game under which the pack last worked.
    pub from_game: Option<PathBuf>,
    /// Also apply the fixes that are guesses. Those that an earlier fix mod holds are kept anyway.
    pub with_guesses: bool,
    /// Edit an unpacked mod's own files, and write no fix mod.
    pub in_place: bool,
    /// Work out the fixes, but write nothing.
    pub dry_run: bool,
    /// Mend only this mod. What an earlier fix mod has mended in others stays mended.
    pub only_mod: Option<String>,
    /// Known findings, which are left as they are.
    pub accepted: Vec<Acceptance>,
    /// Keep a clone to watch the work from another thread.
    pub progress: Progress,
    /// What the fix mod that is being replaced has mended, as in its record.
    pub(super) mended_before: BTreeSet<String>,
}

impl FixOptions {
    pub(super) fn asks_for(&self, finding: &Diagnostic) -> bool {
        let is_of_the_mod = self.only_mod.as_ref().is_none_or(|only| finding.mod_id.as_ref() == Some(only));
        (is_of_the_mod || self.was_mended(finding)) && !self.accepted.iter().any(|line| line.covers(finding))
    }

    pub(super) fn allows(&self, proposal: &Proposal) -> bool {
        self.with_guesses || proposal.fix.applicability == Applicability::Safe || self.was_mended(&proposal.finding)
    }

    fn was_mended(&self, finding: &Diagnostic) -> bool {
        !self.mended_before.is_empty() && self.mended_before.contains(&Acceptance::of(finding).to_string())
    }
}

/// What was mended, and what is left.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Mending {
    /// By mod in load order, then by file and line.
    pub repairs: Vec<Repair>,
    /// Each file that is corrected, and the fix mod's own patches.
    pub changes: Vec<TextChange>,
    /// Where the fix mod belongs, if the pack has a place for one.
    pub out: Option<PathBuf>,
    /// What happened on the disk.
    pub saved: Saved,
    /// The counts of the pack without any fix.
    pub before: Summary,
    /// What `check` says of the mended pack.
    pub left: Diagnosis,
    /// Warnings about the fix mod itself.
    pub diagnostics: Vec<Diagnostic>,
}

/// What `fix` did on the disk.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Saved {
    /// There is nothing to write, or it is a dry run.
    Nothing,
    /// It wrote this fix mod.
    Mod(PathBuf),
    /// This fix mod is right as it is.
    Unchanged(PathBuf),
    /// It deleted this fix mod, which the pack no longer needs.
    Removed(PathBuf),
    /// It edited the files of the mod with this id.
    InPlace(String),
}

/// A file's text without the fixes and with them.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct TextChange {
    /// The file, as findings name it.
    pub file: String,
    /// Empty for a new file.
    pub before: String,
    /// The corrected text.
    pub after: String,
}

/// One cure for one finding.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Repair {
    /// The finding's code.
    pub code: Code,
    /// The mod whose file is at fault.
    pub mod_id: String,
    /// That file, as findings name it.
    pub file: String,
    /// The line in the file as its mod ships it.
    pub line: usize,
    /// What the cure is.
    pub message: String,
    /// It is the one clear cure, and no trial speaks against it.
    pub is_safe: bool,
    /// Whether it was made.
    pub outcome: RepairOutcome,
}

/// Whether a cure was made.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum RepairOutcome {
    /// It was tried, and is kept.
    Applied,
    /// It is a guess, and guesses were not asked for.
    NeedsUnsafe,
    /// It was tried, and is not kept for this reason.
    Rejected(String),
    /// Only a person can decide.
    NeedsAPerson,
}

impl RepairOutcome {
    pub(super) fn rejected(objection: &Objection) -> Self {
        Self::Rejected(match objection {
            Objection::NoCure => "the problem stays".to_owned(),
            Objection::NewFinding(finding) => format!("it brings a new problem: {}", finding.message),
            Objection::ChangesAnotherAsset(name) => format!("it also changes {name}"),
        })
    }
}

impl Repair {
    pub(super) fn new(state: &State, proposal: &Proposal, outcome: RepairOutcome) -> Self {
        let is_safe = proposal.fix.applicability == Applicability::Safe && outcome == RepairOutcome::Applied;
        Self { is_safe, ..Self::of(state, &proposal.finding, proposal.fix.message.clone(), outcome) }
    }

    pub(super) fn of(state: &State, finding: &Diagnostic, message: String, outcome: RepairOutcome) -> Self {
        let (file, line) = finding.location.as_ref().map_or_else(Default::default, |at| {
            let Place { file, offset } = state.place_of(at);
            let original = state.original_text(&at.file).zip(offset);
            let line = original.map_or(at.line, |(text, offset)| SourceText::new(text).locate("", offset..offset).line);
            (file, line.unwrap_or(1))
        });
        let mod_id = finding.mod_id.clone().unwrap_or_default();
        Self { code: finding.code, mod_id, file, line, message, is_safe: false, outcome }
    }
}
