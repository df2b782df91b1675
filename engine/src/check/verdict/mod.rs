//! What the findings mean for each mod, in one word and one sentence.

mod advice;
mod problems;
mod rating;

use std::cmp::Reverse;
use std::collections::BTreeMap;

use serde::Serialize;

use self::problems::{ModProblems, Weight};
pub use self::rating::Rating;
use super::known_mods::is_base;
use crate::diagnostic::{Cause, Code, Diagnostic, Severity};
use crate::pack::Acceptance;
use crate::pack::mods::WrittenKind;
use crate::pack::workspace::Workspace;

/// How one mod fares. It serialises as the command line's `"type":"verdict"` line.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(tag = "type", rename = "verdict")]
#[non_exhaustive]
pub struct Verdict {
    /// The mod's id.
    #[serde(rename = "mod")]
    pub mod_id: String,
    /// In a word.
    #[serde(rename = "verdict")]
    pub rating: Rating,
    /// One sentence that a player can act on.
    pub advice: String,
    /// The causes of its errors and warnings, and of those that it brings about in other mods.
    pub problems: usize,
}

/// A verdict for each mod that the user has added, and for whatever else is charged with something.
pub fn of_all<'f>(workspace: &'f Workspace, findings: impl Iterator<Item = &'f Diagnostic>) -> Vec<Verdict> {
    let mods = &workspace.mods;
    let given_up = workspace.written_mod(WrittenKind::Fix).map(|(_, record)| record.given_up).unwrap_or_default();
    let is_mendable = |found: &Diagnostic| {
        found.looks_mendable() && (given_up.is_empty() || !given_up.contains(&Acceptance::of(found).to_string()))
    };
    let loaded: BTreeMap<_, _> = mods.iter().map(|found| (&*found.id, found)).collect();
    let added = mods.iter().filter(|found| !found.is_built_in());
    let mut all: BTreeMap<_, _> = added.map(|found| (&*found.id, ModProblems::default())).collect();
    for finding in findings.filter(|finding| finding.severity != Severity::Note) {
        let Some(owner) = finding.mod_id.as_deref() else { continue };
        // Nobody can update or remove the game's own files, unless they are damaged.
        if owner != "game" || matches!(finding.code, Code::Syntax | Code::Io) {
            all.entry(owner).or_default().own.push(finding);
        }
        if let Some(culprit) = finding.culprit().filter(|&id| id != owner && !is_base(id)) {
            all.entry(culprit).or_default().in_others.push(finding);
        }
    }
    let game_version = loaded.get("game").map_or("", |game| &game.version);
    let judge = |(id, problems): (&str, ModProblems)| {
        let found = loaded.get(id).copied();
        // The check looks behind a baked mod, but the game loads it.
        let is_stale = problems.own.iter().any(|finding| finding.code == Code::Stale);
        let is_left_out =
            found.is_none() && !is_stale && !is_base(id) && id != "custom" && problems.worst() == Some(Weight::Error);
        let rating = match problems.worst() {
            _ if is_left_out => Rating::LeftOut,
            Some(Weight::Error) => Rating::Broken,
            Some(_) => Rating::Minor,
            None => Rating::Ok,
        };
        let stops_the_game = problems.own.iter().any(|finding| finding.cause == Some(Cause::LoaderStops));
        let counts = [Weight::Error, Weight::Warning, Weight::Harmless].map(|weight| problems.causes(weight));
        let advice = advice::give(rating, &problems, found, game_version, &is_mendable);
        let verdict = Verdict { mod_id: id.to_owned(), rating, advice, problems: problems.causes(Weight::Harmless) };
        ((rating, Reverse(counts), !stops_the_game), verdict)
    };
    let mut verdicts: Vec<_> = all.into_iter().map(judge).collect();
    verdicts.sort_by_key(|&((rating, counts, spares_the_game), _)| (spares_the_game, rating, counts));
    verdicts.into_iter().map(|(_, verdict)| verdict).collect()
}
