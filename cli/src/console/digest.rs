//! Hundreds of diagnostics in about a screen: a few in full, and the rest counted by mod and by cause.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::fmt::Write;

use anstyle::Style;
use packmill::{Code, Diagnostic, Severity};

use super::{count, printable, render};

/// A list this short is shown whole.
const SHORT_LIST: usize = 5;
const SHOWN_OF_A_LONG_LIST: usize = 2;
const MOD_ROWS: usize = 8;
const CAUSE_ROWS: usize = 4;
const CODES_IN_A_ROW: usize = 3;
const COUNTS_SHOWN: usize = 10;
const OWN_CODES: &[Code] = &[Code::UnreachedKey, Code::UnfitMatch, Code::IgnoredSetting, Code::UnknownLibrary];

/// What the user's own modifiers and settings do comes last, so that the mods' faults cannot bury it.
pub fn render(diagnostics: &[&Diagnostic]) -> String {
    let with_codes = |codes: &'static [Code]| move |found: &&Diagnostic| codes.contains(&found.code);
    let (counts, rest): (Vec<_>, Vec<_>) = diagnostics.iter().copied().partition(with_codes(&[Code::ValuesChanged]));
    let (own, of_mods): (Vec<_>, Vec<_>) = rest.into_iter().partition(with_codes(OWN_CODES));
    let mut tally = String::new();
    for found in counts.iter().take(COUNTS_SHOWN) {
        let file = found.location.as_ref().map_or("", |location| &location.file);
        let _ = writeln!(tally, "{}", printable(&format!("{file}: {}", found.message)));
    }
    if counts.len() > COUNTS_SHOWN {
        let _ = writeln!(tally, "… and {} more; -v shows all", counts.len() - COUNTS_SHOWN);
    }
    let parts = [summarise(&of_mods), summarise(&own), tally];
    parts.into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join("\n")
}

fn summarise(diagnostics: &[&Diagnostic]) -> String {
    let mut sorted = diagnostics.to_vec();
    sorted.sort_by_key(|found| (found.severity, found.cause.is_some()));
    let shown = if sorted.len() <= SHORT_LIST { sorted.len() } else { SHOWN_OF_A_LONG_LIST };
    let mut text = sorted[..shown].iter().map(|found| render::diagnostic(found)).collect::<Vec<_>>().join("\n");
    if shown < sorted.len() {
        let (shared, own): (Vec<&Diagnostic>, Vec<_>) = sorted.iter().partition(|found| found.cause.is_some());
        let number = |severity| sorted.iter().filter(|found| found.severity == severity).count();
        let (errors, warnings) = (count(number(Severity::Error), "error"), count(number(Severity::Warning), "warning"));
        let bold = Style::new().bold();
        let _ = writeln!(text, "\n{bold}In all, {errors} and {warnings}:{bold:#}");
        let mods = groups(&own, |found| found.mod_id.as_deref().unwrap_or("the pack").to_owned());
        rows(&mut text, &mods, MOD_ROWS, "mod", |id, members| format!("in {id}: {}", codes(members)));
        let causes = groups(&shared, |found| found.cause.as_ref().map(ToString::to_string).unwrap_or_default());
        rows(&mut text, &causes, CAUSE_ROWS, "cause", |cause, _| format!("because {cause}"));
        text += "Add -v to see each one, or run `packmill check` for a full diagnosis.\n";
    }
    text
}

type Group<'d> = (String, Vec<&'d Diagnostic>);

/// Largest first.
fn groups<'d>(diagnostics: &[&'d Diagnostic], key: impl Fn(&'d Diagnostic) -> String) -> Vec<Group<'d>> {
    let mut groups = BTreeMap::<_, Vec<_>>::new();
    diagnostics.iter().for_each(|found| groups.entry(key(found)).or_default().push(*found));
    let mut groups: Vec<_> = groups.into_iter().collect();
    groups.sort_by_key(|(_, members)| Reverse(members.len()));
    groups
}

fn rows(
    text: &mut String,
    groups: &[Group],
    limit: usize,
    noun: &str,
    describe: impl Fn(&str, &[&Diagnostic]) -> String,
) {
    let (listed, rest) = groups.split_at(limit.min(groups.len()));
    for (key, members) in listed {
        let _ = writeln!(text, "{:>6} {}", members.len(), printable(&describe(key, members)));
    }
    if !rest.is_empty() {
        let total: usize = rest.iter().map(|(_, members)| members.len()).sum();
        let _ = writeln!(text, "{total:>6} from {}", count(rest.len(), &format!("other {noun}")));
    }
}

fn codes(members: &[&Diagnostic]) -> String {
    let codes = groups(members, |found| found.code.to_string());
    let listed = codes.iter().take(CODES_IN_A_ROW).map(|(code, members)| format!("{} {code}", members.len()));
    listed.chain((codes.len() > CODES_IN_A_ROW).then(|| "…".to_owned())).collect::<Vec<_>>().join(", ")
}
