//! Turns findings into changes of text that may cure them. Nothing here is trusted until it has been tried.

use std::ops::Range;

use ahash::AHashMap;
use bumpalo::Bump;

use super::as_patches::as_patches;
use super::corrupting::spell_out;
use crate::check::follow::{entry_text, is_as_written};
use crate::diagnostic::{Applicability, Cause, Code, Correction, Diagnostic, Fix, Part, Replacement, Severity};
use crate::edit::Field;
use crate::edit::patch::rewrite::{EntryText, quoted};
use crate::pack::catalog::File;
use crate::pack::category::{asset_name, asset_path};
use crate::pack::mods::WrittenKind;
use crate::pack::plan::{EditId, Plan, Status};
use crate::pack::source::SourceKind;

pub struct Proposal<'w> {
    pub finding: Diagnostic,
    pub fix: Fix,
    /// The file whose text it changes.
    pub file: &'w File,
    /// The entry or the value that it is about.
    pub span: Range<usize>,
    /// The names of the assets whose values it may change.
    pub targets: Vec<String>,
    /// The mods, besides the file's own, without which it would be wrong.
    pub other_mods: Vec<String>,
    /// For another asset than a patch file: the same change as patches.
    pub patches: Option<Vec<String>>,
}

impl Proposal<'_> {
    /// It only makes a patch wait for the mod that it is for.
    pub fn is_guard(&self) -> bool {
        awaited_mod(&self.finding).is_some()
    }
}

/// Finds the entry that a finding is about.
pub struct Entries<'w> {
    pub plan: &'w Plan<'w>,
    /// The mods' own files are edited, and must go on working in other packs.
    pub is_for_authors: bool,
    by_place: AHashMap<(&'w str, usize), EditId>,
}

impl<'w> Entries<'w> {
    pub fn new(plan: &'w Plan<'w>, is_for_authors: bool) -> Self {
        let place = |id| (&*plan.script(id).asset.file.path, plan.edit(id).index);
        Self { plan, is_for_authors, by_place: plan.edits().map(|(id, _)| (place(id), id)).collect() }
    }

    pub fn of(&self, finding: &Diagnostic) -> Option<EditId> {
        let entry = finding.facts.edit.as_ref()?;
        self.by_place.get(&(&*entry.file, entry.index)).copied()
    }

    /// The file that a finding points at, if it is a mod's and may be corrected.
    fn file_of(&self, finding: &Diagnostic) -> Option<&'w File> {
        let catalog = &self.plan.workspace.catalog;
        let is_there =
            |file: &&File| finding.location.as_ref().is_some_and(|at| at.file == catalog.display(&file.supply));
        let script = finding.facts.edit.as_ref().and_then(|entry| catalog.file(&entry.file));
        let target = finding.target.as_deref().and_then(|name| asset(self.plan, name));
        let file = script.into_iter().chain(target).find(is_there)?;
        let source = &catalog.sources[file.original().source];
        let is_a_mods = matches!(source.kind, SourceKind::Mod { .. }) && source.owner != WrittenKind::Fix.mod_id();
        (is_a_mods && (!self.is_for_authors || source.store.root.is_dir())).then_some(file)
    }

    /// A proposal about a whole entry.
    pub fn about_entry(&self, finding: &Diagnostic, fix: Fix) -> Option<Proposal<'w>> {
        let id = self.of(finding)?;
        let files = match self.plan.edit(id).status {
            Status::Aimed { files, .. } => files,
            _ => &[],
        };
        let aimed_at = files.iter().map(|file| asset_name(self.plan.assets.real_path(file)));
        let span = self.plan.edit(id).action.span(Field::Entry);
        let mut proposal = self.about(finding, fix, span)?;
        proposal.targets.extend(aimed_at);
        Some(proposal)
    }

    fn about(&self, finding: &Diagnostic, fix: Fix, span: Range<usize>) -> Option<Proposal<'w>> {
        let file = self.file_of(finding)?;
        let is_patch_file = finding.facts.edit.as_ref().is_some_and(|entry| entry.file == file.path);
        let is_copied = is_patch_file || self.is_for_authors;
        Some(Proposal {
            file,
            patches: if is_copied { None } else { Some(as_patches(self.plan, file, &fix.replacements)?) },
            targets: finding.target.iter().cloned().collect(),
            finding: finding.clone(),
            fix,
            span,
            other_mods: Vec::new(),
        })
    }

    pub fn propose(&self, finding: &Diagnostic) -> Option<Proposal<'w>> {
        if finding.severity == Severity::Note {
            return None;
        }
        let underlined = finding.location.as_ref()?.span.clone();
        if let Some(fix) = &finding.fix {
            return self.about(finding, Fix::clone(fix), underlined.unwrap_or_default());
        }
        if let Some(correction @ Correction { part: Part::Value, .. }) = &finding.facts.correction {
            let fix = respell(self.plan, self.file_of(finding)?, underlined.clone()?, correction)?;
            return self.about(finding, fix, underlined?);
        }
        let id = self.of(finding)?;
        if finding.cause == Some(Cause::LoaderStops) {
            return self
                .about_entry(finding, switch_off(self.plan, id, "switch the patch off, as the game stops on it")?);
        }
        let (entry, _) = entry_text(self.plan, id)?;
        let mut proposal = self.about_entry(finding, cure(self.plan, id, &entry, finding, self.is_for_authors)?)?;
        if let Some(Correction { part: Part::File, text, .. }) = &finding.facts.correction {
            proposal.targets.push(text.clone());
        }
        Some(proposal)
    }
}

pub fn asset<'w>(plan: &Plan<'w>, name: &str) -> Option<&'w File> {
    let (domain, rest) = name.split_once(':')?;
    plan.assets.get(&asset_path(domain, rest))
}

pub fn safe(message: impl Into<String>, replacements: Vec<Replacement>) -> Fix {
    Fix { applicability: Applicability::Safe, message: message.into(), replacements }
}

fn as_sure_as(correction: &Correction, fix: Fix) -> Fix {
    Fix { applicability: if correction.is_sure { Applicability::Safe } else { Applicability::Unsafe }, ..fix }
}

fn awaited_mod(finding: &Diagnostic) -> Option<&str> {
    match &finding.cause {
        Some(Cause::AbsentMod(id) | Cause::LeftOutMod(id)) if finding.code == Code::MissingTarget => Some(id),
        _ => None,
    }
}

fn cure(plan: &Plan, id: EditId, entry: &EntryText, finding: &Diagnostic, is_for_authors: bool) -> Option<Fix> {
    if let Some(absent) = awaited_mod(finding) {
        let doubt = if is_for_authors { "; make sure that this is the mod's id, and not only its domain" } else { "" };
        let message = format!("run the patch only when `{absent}` is loaded{doubt}");
        return Some(safe(message, vec![entry.depend_on(&[absent], None)]));
    }
    if matches!(
        finding.code,
        Code::MoveShift | Code::IndexShift | Code::KeyEscape | Code::RootMatch | Code::SharedValue
    ) {
        return Some(safe("write it as plain patches that the game gets right", vec![spell_out(plan, id)?]));
    }
    // A drifted index is followed together with the other patches of its mod.
    if let Some(correction) = finding.facts.correction.as_ref().filter(|_| finding.code != Code::IndexDrift) {
        let field = match correction.part {
            Part::File => "file",
            Part::FromPath => "fromPath",
            Part::Op => "op",
            _ => "path",
        };
        let fix =
            safe(format!("change `{field}` to {}", correction.text), vec![entry.set(field, &quoted(&correction.text))]);
        return Some(as_sure_as(correction, fix));
    }
    let fails_everywhere =
        matches!(plan.edit(id).status, Status::Aimed { files, missing } if files.len() + missing.len() == 1);
    match &finding.facts.other_mod {
        _ if !(finding.facts.is_harmless && finding.severity == Severity::Error && fails_everywhere) => None,
        Some(other) => {
            Some(safe(format!("skip the patch when `{other}` is loaded"), vec![entry.depend_on(&[], Some(other))]))
        }
        // Its author wants it for other versions.
        None if is_for_authors => None,
        None => switch_off(plan, id, "switch the patch off, as it has nothing to do here"),
    }
}

/// The entry keeps its place, since other patches may count on the numbers of those after it.
fn switch_off(plan: &Plan, id: EditId, message: &str) -> Option<Fix> {
    is_as_written(plan, id).then_some(())?;
    let replacement = match entry_text(plan, id) {
        Some((entry, _)) => entry.set("enabled", "false"),
        None => {
            Replacement { span: plan.edit(id).action.span(Field::Entry), text: r#"{ "enabled": false }"#.to_owned() }
        }
    };
    Some(safe(message, vec![replacement]))
}

/// A key that stands without quotes stays so.
fn respell(plan: &Plan, file: &File, span: Range<usize>, correction: &Correction) -> Option<Fix> {
    let arena = Bump::new();
    let written = plan.workspace.catalog.read(file, &arena).ok()?.text(&arena).get(span.clone())?;
    let text = if written.starts_with(['"', '\'']) { quoted(&correction.text) } else { correction.text.clone() };
    Some(as_sure_as(correction, safe(format!("write `{}`", correction.text), vec![Replacement { span, text }])))
}
