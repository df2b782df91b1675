//! Findings for people: the first of each cause in full, and those like it counted.

use std::collections::{BTreeSet, HashMap};
use std::fmt::Write;
use std::hash::Hash;
use std::io;

use anstyle::Style;
use packmill::pack::{Acceptance, Finding, Rating, Side, Verdict};
use packmill::{Cause, Code, Diagnostic, Severity};

use crate::console::{Console, count, printable, render_diagnostic};

const BOLD: Style = Style::new().bold();
const DIM: Style = Style::new().dimmed();
/// The names that one line lists.
const NAMES_LISTED: usize = 3;
/// The lines that the other findings of one cause get.
const LINES_FOR_THE_REST: usize = 5;

#[derive(Clone, Copy)]
pub struct Entry<'f> {
    diagnostic: &'f Diagnostic,
    accept: Option<&'f Acceptance>,
    side: Option<Side>,
}

impl<'f> From<&'f Finding> for Entry<'f> {
    fn from(finding: &'f Finding) -> Self {
        Self { diagnostic: &finding.diagnostic, accept: Some(&finding.accept), side: finding.side }
    }
}

impl<'f> From<&'f Diagnostic> for Entry<'f> {
    fn from(diagnostic: &'f Diagnostic) -> Self {
        Self { diagnostic, accept: None, side: None }
    }
}

/// The findings that are shown, by how much they need saying.
struct Sorted<'f> {
    /// Each list has one mod and one cause.
    causes: Vec<Vec<Entry<'f>>>,
    for_absent_mods: Vec<Entry<'f>>,
    unset_settings: Vec<Entry<'f>>,
    notes: Vec<Entry<'f>>,
}

/// With `--verbose` every finding is shown in full, notes too. Otherwise the text takes at most `room` lines.
pub fn print(
    console: &mut Console,
    mut entries: Vec<Entry>,
    verdicts: &[Verdict],
    room: Option<usize>,
) -> io::Result<()> {
    entries.retain(|entry| !console.quiet || entry.diagnostic.severity == Severity::Error);
    if console.verbose {
        return entries.into_iter().try_for_each(|entry| console.styled(&(in_full(entry) + "\n")));
    }
    let sorted = Sorted::new(entries);
    // Each cause takes a line at least, so most packs that cannot fit are never rendered whole.
    let whole = room.is_none_or(|room| sorted.causes.len() <= room).then(|| sorted.whole());
    match (whole, room) {
        (Some(text), room) if room.is_none_or(|room| text.lines().count() <= room) => console.styled(&text),
        (_, room) => console.styled(&sorted.brief(verdicts, room.unwrap_or_default())),
    }
}

impl<'f> Sorted<'f> {
    fn new(entries: Vec<Entry<'f>>) -> Self {
        let (notes, problems): (Vec<_>, Vec<_>) =
            entries.into_iter().partition(|entry| entry.diagnostic.severity == Severity::Note);
        let (unset_settings, notes) = notes.into_iter().partition(|note| note.diagnostic.code == Code::UnsetSetting);
        let (for_absent_mods, problems): (Vec<_>, Vec<_>) = problems
            .into_iter()
            .partition(|entry| entry.diagnostic.absent_mod().is_some() && entry.diagnostic.facts.is_harmless);
        let causes = groups(&problems, |found| (found.severity, &found.mod_id, found.root_cause()));
        Self { causes, for_absent_mods, unset_settings, notes }
    }

    fn whole(&self) -> String {
        let mut text: String = self.causes.iter().map(|alike| one_cause(alike, LINES_FOR_THE_REST)).collect();
        if let Some(heading) = self.absent_heading() {
            let _ = writeln!(text, "{BOLD}{heading}:{BOLD:#}");
            for group in groups(&self.for_absent_mods, |found| &found.cause) {
                let absent = group[0].diagnostic.absent_mod().unwrap_or_default();
                row(&mut text, group.len(), &format!("for `{absent}`, from {}", mods_of(&group)));
            }
            let cure = if self.has_only_patches_for_absent_mods() { ", and `packmill fix` quiets it" } else { "" };
            let _ = writeln!(text, "That is harmless where the mod is optional{cure}.\n");
        }
        if let Some(heading) = self.unset_heading() {
            let _ = writeln!(text, "{BOLD}{heading}:{BOLD:#}");
            for group in groups(&self.unset_settings, |found| &found.mod_id) {
                let names = group.iter().filter_map(|note| match &note.diagnostic.cause {
                    Some(Cause::UnsetSetting(name)) => Some(name.as_str()),
                    _ => None,
                });
                row(&mut text, group.len(), &format!("for {}: {}", mods_of(&group), some_of(names)));
            }
            text += "If your world has them, name its save with --world, or give them with --world-config.\n\n";
        }
        if !self.notes.is_empty() {
            let _ = writeln!(text, "{BOLD}{}, probably with nothing to mend:{BOLD:#}", count(self.notes.len(), "note"));
            for group in groups(&self.notes, |found| found.code) {
                row(&mut text, group.len(), &format!("{} in {}", group[0].diagnostic.code, mods_of(&group)));
            }
            text.push('\n');
        }
        text
    }

    /// The largest cause of each mod in the order of the verdicts, then the next of each, for as long as there is room.
    fn brief(&self, verdicts: &[Verdict], room: usize) -> String {
        // The verdict on a mod that does not load has said it all.
        let rank = |(at, verdict): (usize, &Verdict)| (verdict.rating == Rating::LeftOut, at + 1);
        let ranks: HashMap<_, _> =
            verdicts.iter().map(|verdict| &verdict.mod_id).zip(verdicts.iter().enumerate().map(rank)).collect();
        let mut causes: Vec<_> = self.causes.iter().collect();
        causes.sort_by_key(|alike| (alike[0].diagnostic.severity, std::cmp::Reverse(alike.len())));
        let mut turns = HashMap::<_, usize>::new();
        causes.sort_by_cached_key(|alike| {
            let Diagnostic { mod_id, severity, facts, .. } = alike[0].diagnostic;
            let (is_told, place) = mod_id.as_ref().and_then(|id| ranks.get(id)).copied().unwrap_or_default();
            let turn = turns.entry((mod_id, facts.is_harmless)).or_default();
            *turn += 1;
            (facts.is_harmless, *severity, is_told, *turn, place)
        });
        let cure = if self.has_only_patches_for_absent_mods() { "; `packmill fix` quiets them" } else { "" };
        let absent = self.absent_heading().map(|heading| heading + cure);
        let closing: Vec<_> = absent.into_iter().chain(self.unset_heading()).collect();
        let mut text = String::new();
        let mut room = room.saturating_sub(closing.len() + 2);
        let mut shown = 0;
        for block in causes.iter().map(|alike| one_cause(alike, 0)) {
            let Some(left) = room.checked_sub(block.lines().count()) else { break };
            text += &block;
            room = left;
            shown += 1;
        }
        if shown < causes.len() {
            let findings = count(causes[shown..].iter().map(|alike| alike.len()).sum(), "more finding");
            let _ = writeln!(text, "{BOLD}… and {findings}, with {}.{BOLD:#}", count(causes.len() - shown, "cause"));
        }
        closing.iter().fold(text, |text, line| text + line + ".\n") + "\n"
    }

    /// A recipe or a drop cannot be made to wait for a mod.
    fn has_only_patches_for_absent_mods(&self) -> bool {
        self.for_absent_mods.iter().all(|entry| entry.diagnostic.code == Code::MissingTarget)
    }

    fn absent_heading(&self) -> Option<String> {
        let patches = self.for_absent_mods.len();
        let mods = groups(&self.for_absent_mods, |found| &found.cause).len();
        (patches > 0).then(|| {
            format!(
                "{} only for {} that the pack does not have",
                count(patches, "harmless finding"),
                count(mods, "mod")
            )
        })
    }

    fn unset_heading(&self) -> Option<String> {
        let settings = groups(&self.unset_settings, |found| &found.cause).len();
        (settings > 0)
            .then(|| format!("{} not set, so the patches that ask are skipped", count(settings, "world setting")))
    }
}

/// In the order of their first members.
fn groups<'f, K: Hash + Eq>(entries: &[Entry<'f>], key: impl Fn(&'f Diagnostic) -> K) -> Vec<Vec<Entry<'f>>> {
    let (mut places, mut groups) = (HashMap::new(), Vec::<Vec<_>>::new());
    for &entry in entries {
        let place = *places.entry(key(entry.diagnostic)).or_insert(groups.len());
        groups.resize_with(groups.len().max(place + 1), Vec::new);
        groups[place].push(entry);
    }
    groups
}

fn in_full(entry: Entry) -> String {
    let mut diagnostic = entry.diagnostic.clone();
    if let Some(side) = entry.side {
        diagnostic.message += &format!(" (on the {side})");
    }
    let mut text = render_diagnostic(&diagnostic);
    if let Some(line) = entry.accept {
        let _ = writeln!(text, "{DIM}accept: {}{DIM:#}", printable(&line.to_string()));
    }
    text
}

/// The first in full, and the rest in at most `lines` lines under their count.
fn one_cause(alike: &[Entry], lines: usize) -> String {
    let mut text = in_full(alike[0]);
    let rest = &alike[1..];
    if !rest.is_empty() {
        let ending = if lines == 0 { "" } else { ":" };
        let _ = writeln!(text, "{BOLD}… and {} more like it{ending}{BOLD:#}", rest.len());
    }
    let stories = groups(rest, |found| &found.message);
    for story in stories.iter().take(lines) {
        let Diagnostic { location, message, .. } = story[0].diagnostic;
        let place = location.as_ref().and_then(|at| Some(format!("{}:{}  ", at.file.rsplit('/').next()?, at.line?)));
        row(&mut text, story.len(), &(place.unwrap_or_default() + message));
    }
    if stories.len() > lines && lines > 0 {
        row(&mut text, stories[lines..].iter().map(Vec::len).sum(), "others; -v shows them");
    }
    text + "\n"
}

/// The first few distinct names, and how many more there are.
pub fn some_of<'n>(names: impl Iterator<Item = &'n str>) -> String {
    let mut seen = BTreeSet::new();
    let names: Vec<_> = names.filter(|name| seen.insert(*name)).collect();
    let listed = names[..names.len().min(NAMES_LISTED)].join(", ");
    if names.len() > NAMES_LISTED { format!("{listed} and {} more", names.len() - NAMES_LISTED) } else { listed }
}

fn mods_of(entries: &[Entry]) -> String {
    some_of(entries.iter().map(|entry| entry.diagnostic.mod_id.as_deref().unwrap_or("the pack")))
}

fn row(text: &mut String, number: usize, words: &str) {
    let _ = writeln!(text, "{number:>6} {}", printable(words));
}
