//! Findings for people: the first of each kind in full, and those like it counted.

use std::collections::{BTreeSet, HashMap};
use std::fmt::Write;
use std::hash::Hash;

use anstyle::Style;
use packmill::pack::{Acceptance, Finding};
use packmill::{Cause, Code, Diagnostic, Severity};

use crate::console::{Console, count, printable, render_diagnostic};

const BOLD: Style = Style::new().bold();
const DIM: Style = Style::new().dimmed();
/// The names that one line lists.
const NAMES_LISTED: usize = 3;
/// Of one code in one mod: the kinds that are shown in full, and the lines that the rest get.
const KINDS_IN_FULL: usize = 2;
const LINES_FOR_THE_REST: usize = 5;

#[derive(Clone, Copy)]
pub struct Entry<'f> {
    diagnostic: &'f Diagnostic,
    accept: Option<&'f Acceptance>,
    absent_mod: Option<&'f str>,
}

impl<'f> From<&'f Finding> for Entry<'f> {
    fn from(finding: &'f Finding) -> Self {
        Self {
            diagnostic: &finding.diagnostic,
            accept: Some(&finding.accept),
            absent_mod: finding.diagnostic.absent_mod(),
        }
    }
}

impl<'f> From<&'f Diagnostic> for Entry<'f> {
    fn from(diagnostic: &'f Diagnostic) -> Self {
        Self { diagnostic, accept: None, absent_mod: None }
    }
}

/// With `--verbose` every finding is shown in full, notes too.
pub fn print<'f>(console: &mut Console, findings: impl Iterator<Item = Entry<'f>>) {
    let shown = findings.filter(|finding| !console.quiet || finding.diagnostic.severity == Severity::Error);
    let mut text = String::new();
    if console.verbose {
        shown.for_each(|finding| in_full(&mut text, finding));
    } else {
        let (notes, problems): (Vec<_>, Vec<_>) =
            shown.partition(|finding| finding.diagnostic.severity == Severity::Note);
        let (absent, problems): (Vec<_>, Vec<_>) =
            problems.into_iter().partition(|finding| finding.absent_mod.is_some());
        for alike in groups(&problems, |found| (found.severity, &found.mod_id, &found.code)) {
            one_code(&mut text, &alike);
        }
        absent_mods(&mut text, &absent);
        list_notes(&mut text, &notes);
    }
    if !text.is_empty() {
        console.stderr(text.trim_end_matches('\n'));
        console.stderr("");
    }
}

/// In the order of their first members.
fn groups<'f, K: Hash + Eq>(findings: &[Entry<'f>], key: impl Fn(&'f Diagnostic) -> K) -> Vec<Vec<Entry<'f>>> {
    let (mut places, mut groups) = (HashMap::new(), Vec::<Vec<_>>::new());
    for &finding in findings {
        let place = *places.entry(key(finding.diagnostic)).or_insert(groups.len());
        groups.resize_with(groups.len().max(place + 1), Vec::new);
        groups[place].push(finding);
    }
    groups
}

fn in_full(text: &mut String, finding: Entry) {
    *text += &render_diagnostic(finding.diagnostic);
    if let Some(line) = finding.accept {
        let _ = writeln!(text, "{DIM}accept: {}{DIM:#}", printable(&line.to_string()));
    }
    text.push('\n');
}

/// The findings of one code in one mod. Those with one cause, or one other party and one target, are of a kind.
fn one_code(text: &mut String, findings: &[Entry]) {
    let kinds = groups(findings, |found| {
        let other = found.related.first().and_then(|related| related.mod_id.as_ref());
        found.cause.as_ref().ok_or((other, &found.target))
    });
    let (opened, closed) = kinds.split_at(kinds.len().min(KINDS_IN_FULL));
    opened.iter().for_each(|kind| in_full(text, kind[0]));
    let rest: Vec<_> = closed.iter().flatten().chain(opened.iter().flat_map(|kind| &kind[1..])).copied().collect();
    let Some(Entry { diagnostic: Diagnostic { code, mod_id, .. }, .. }) = rest.first() else { return };
    let whose = mod_id.as_ref().map(|id| format!(" in {id}")).unwrap_or_default();
    let _ = writeln!(text, "{BOLD}… and {} more {code}{}:{BOLD:#}", rest.len(), printable(&whose));
    let stories = groups(&rest, |found| &found.message);
    for story in stories.iter().take(LINES_FOR_THE_REST) {
        let Diagnostic { location, message, .. } = story[0].diagnostic;
        let place = location.as_ref().and_then(|at| Some(format!("{}:{}  ", at.file.rsplit('/').next()?, at.line?)));
        row(text, story.len(), &(place.unwrap_or_default() + message));
    }
    if let Some(hidden) = stories.get(LINES_FOR_THE_REST..).filter(|hidden| !hidden.is_empty()) {
        row(text, hidden.iter().map(Vec::len).sum(), "besides");
    }
    text.push('\n');
}

/// The first few distinct names, and how many more there are.
fn some_of<'n>(names: impl Iterator<Item = &'n str>) -> String {
    let mut seen = BTreeSet::new();
    let names: Vec<_> = names.filter(|name| seen.insert(*name)).collect();
    let listed = names[..names.len().min(NAMES_LISTED)].join(", ");
    if names.len() > NAMES_LISTED { format!("{listed} and {} more", names.len() - NAMES_LISTED) } else { listed }
}

fn mods_of(findings: &[Entry]) -> String {
    some_of(findings.iter().map(|finding| finding.diagnostic.mod_id.as_deref().unwrap_or("the pack")))
}

fn row(text: &mut String, number: usize, words: &str) {
    let _ = writeln!(text, "{number:>6} {}", printable(words));
}

fn absent_mods(text: &mut String, findings: &[Entry]) {
    if findings.is_empty() {
        return;
    }
    let errors = count(findings.len(), "error");
    let _ = writeln!(text, "{BOLD}{errors} (missing-target) only because a mod is not in the pack:{BOLD:#}");
    for group in groups(findings, |found| &found.cause) {
        let absent = group[0].absent_mod.unwrap_or_default();
        row(text, group.len(), &format!("for `{absent}`, from {}", mods_of(&group)));
    }
    *text +=
        "That is harmless where the mod is optional. `packmill check --baseline` gives the lines that accept them.\n\n";
}

fn list_notes(text: &mut String, notes: &[Entry]) {
    let (unset, others): (Vec<_>, Vec<_>) = notes.iter().partition(|note| note.diagnostic.code == Code::UnsetSetting);
    if !unset.is_empty() {
        let settings = count(groups(&unset, |found| &found.cause).len(), "world setting");
        let _ = writeln!(text, "{BOLD}{settings} not set, so the patches that ask are skipped:{BOLD:#}");
        for group in groups(&unset, |found| &found.mod_id) {
            let names = group.iter().filter_map(|note| match &note.diagnostic.cause {
                Some(Cause::UnsetSetting(name)) => Some(name.as_str()),
                _ => None,
            });
            row(text, group.len(), &format!("for {}: {}", mods_of(&group), some_of(names)));
        }
        *text += "Give the ones that your world has under [world-config] in packmill.ini, or with --world-config.\n\n";
    }
    if !others.is_empty() {
        let _ = writeln!(text, "{BOLD}{}, probably with nothing to mend:{BOLD:#}", count(others.len(), "note"));
        for group in groups(&others, |found| &found.code) {
            row(text, group.len(), &format!("{} in {}", group[0].diagnostic.code, mods_of(&group)));
        }
        text.push('\n');
    }
}
