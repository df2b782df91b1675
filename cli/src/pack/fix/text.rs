//! What `fix` has done, in words.

use std::collections::BTreeMap;
use std::fmt::Write;
use std::time::Instant;

use anstyle::Style;
use packmill::pack::{FixOptions, Mending, Repair, RepairOutcome, Saved, TextChange};
use packmill::{Code, Severity};
use similar::TextDiff;

use crate::console::{count, elapsed, printable};

const BOLD: Style = Style::new().bold();

pub fn diff(changes: &[TextChange]) -> String {
    let mut text = String::new();
    for TextChange { file, before, after, .. } in changes {
        let diff = TextDiff::from_lines(before, after).unified_diff().header(file, file).to_string();
        for line in diff.lines() {
            let parts: Vec<_> = line.split('\t').map(printable).collect();
            let _ = writeln!(text, "{}", parts.join("\t"));
        }
    }
    text
}

pub fn described(repair: &Repair) -> String {
    match &repair.outcome {
        RepairOutcome::Rejected(reason) => format!("{}, but {reason}", repair.message),
        _ => repair.message.clone(),
    }
}

pub fn account(mending: &Mending, options: &FixOptions, in_full: bool, start: Instant) -> String {
    let mut text = String::new();
    let those = |is_wanted: fn(&RepairOutcome) -> bool| -> Vec<_> {
        mending.repairs.iter().filter(|repair| is_wanted(&repair.outcome)).collect()
    };
    let applied = those(|outcome| *outcome == RepairOutcome::Applied);
    let sections = [
        (if options.dry_run { "Would be mended" } else { "Mended" }, applied.clone()),
        ("Guesses, which need --unsafe", those(|outcome| *outcome == RepairOutcome::NeedsUnsafe)),
        ("Tried, and not kept", those(|outcome| matches!(outcome, RepairOutcome::Rejected(_)))),
        ("Only you can decide", those(|outcome| *outcome == RepairOutcome::NeedsAPerson)),
    ];
    for (title, repairs) in sections.iter().filter(|(_, repairs)| !repairs.is_empty()) {
        let _ = writeln!(text, "{BOLD}{title}{BOLD:#}");
        if in_full || mending.repairs.len() <= LISTED {
            one_by_one(&mut text, repairs);
        } else {
            by_mod(&mut text, repairs);
        }
        text.push('\n');
    }
    if !in_full && mending.repairs.len() > LISTED {
        text.push_str("Add -v to list each one, or --diff to see the changes.\n");
    }
    let _ = writeln!(text, "{}", saving(&mending.saved, applied.len(), options.dry_run));
    let [errors, warnings] = [Severity::Error, Severity::Warning].map(|severity| mending.left.count(severity));
    let _ = write!(text, "Failing patches: {} before, {} after. ", mending.before.failed, mending.left.summary.failed);
    let scope = options.only_mod.as_ref().map(|id| format!(" in `{}`", printable(id))).unwrap_or_default();
    let _ = write!(text, "Left{scope}: {}, {}", count(errors, "error"), count(warnings, "warning"));
    let next = if errors + warnings > 0 { "; `packmill check` explains them" } else { "" };
    let _ = writeln!(text, "{next} ({})", elapsed(start));
    text
}

/// Up to this many repairs are listed one by one.
const LISTED: usize = 20;

fn one_by_one(text: &mut String, repairs: &[&Repair]) {
    for repair in repairs {
        let line = format!("{}:{}: {} [{}]", repair.file, repair.line, described(repair), repair.code);
        let _ = writeln!(text, "  {}: {}", printable(&repair.mod_id), printable(&line));
    }
}

fn by_mod(text: &mut String, repairs: &[&Repair]) {
    let width = repairs.iter().map(|repair| printable(&repair.mod_id).chars().count()).max().unwrap_or(0);
    for of_mod in repairs.chunk_by(|a, b| a.mod_id == b.mod_id) {
        let mut counts = BTreeMap::<Code, usize>::new();
        of_mod.iter().for_each(|repair| *counts.entry(repair.code).or_default() += 1);
        let counts: Vec<_> = counts.iter().map(|(code, count)| format!("{count} {code}")).collect();
        let _ = writeln!(text, "  {:width$}  {}", printable(&of_mod[0].mod_id), counts.join(", "));
    }
}

fn saving(saved: &Saved, applied: usize, is_preview: bool) -> String {
    let fixes = if applied == 1 { "1 fix".to_owned() } else { format!("{applied} fixes") };
    let name = |path: &std::path::Path| printable(&path.to_string_lossy()).into_owned();
    match saved {
        Saved::Mod(path) => format!("Wrote {fixes} to {}. Delete that file to undo them.", name(path)),
        Saved::Unchanged(path) => format!("{} is unchanged.", name(path)),
        Saved::Removed(path) => format!("Deleted {}, which the pack no longer needs.", name(path)),
        Saved::InPlace(id) => format!("Made {fixes} in the files of `{}`.", printable(id)),
        _ if is_preview && applied > 0 => format!("Nothing was written. Run without --diff to make {fixes}."),
        _ => "There is nothing that can be mended safely, so nothing was written.".to_owned(),
    }
}
