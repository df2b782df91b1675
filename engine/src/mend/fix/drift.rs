//! Corrects the indexes that other mods have shifted.

use std::collections::{BTreeMap, BTreeSet};

use rayon::prelude::*;

use super::proposal::{Entries, Proposal, asset, safe};
use crate::check::KnownMods;
use crate::check::follow::{entry_text, shift};
use crate::diagnostic::{Code, Diagnostic, Severity};
use crate::edit::{Field, Op};
use crate::pack::plan::{EditId, Status};
use crate::pack::report;

/// Whether the finding says that a patch misses its aim because of another mod.
fn is_drift(finding: &Diagnostic) -> bool {
    let has_failed = matches!(finding.code, Code::PathNotFound | Code::WrongKind) && !finding.facts.is_harmless;
    finding.facts.other_mod.is_some()
        && finding.severity != Severity::Note
        && (finding.code == Code::IndexDrift || has_failed)
}

/// Takes one mod for each file, since its corrections change what the next one meets.
///
/// A file that is not `is_free` has other corrections on the way, and waits for the next round.
pub fn propose<'w>(
    entries: &Entries<'w>,
    findings: &[&Diagnostic],
    is_free: impl Fn(&str) -> bool,
    is_wanted: impl Fn(EditId) -> bool + Sync,
) -> Vec<Proposal<'w>> {
    let known = KnownMods::new(entries.plan);
    let mut by_target = BTreeMap::<_, BTreeMap<_, _>>::new();
    for &finding in findings.iter().filter(|finding| is_drift(finding)) {
        if let (Some(target), Some(id)) = (finding.target.as_deref(), entries.of(finding).filter(|&id| is_wanted(id))) {
            by_target.entry(target).or_default().insert(id, finding);
        }
    }
    let of_first_mod = |(target, drifted): (&str, BTreeMap<EditId, &Diagnostic>)| {
        let mut tried = BTreeSet::new();
        let firsts = drifted.keys().filter(|&&id| tried.insert(known.author(id)));
        firsts
            .map(|&first| follow(entries, &known, target, first, &drifted, &is_wanted))
            .find(|found| !found.is_empty())
    };
    by_target.retain(|target, _| is_free(target));
    by_target.into_par_iter().filter_map(of_first_mod).flatten().collect()
}

fn follow<'w>(
    entries: &Entries<'w>,
    known: &KnownMods,
    target: &str,
    first: EditId,
    drifted: &BTreeMap<EditId, &Diagnostic>,
    is_wanted: impl Fn(EditId) -> bool,
) -> Vec<Proposal<'w>> {
    let plan = entries.plan;
    let Some(file) = asset(plan, target) else { return Vec::new() };
    let own = drifted.iter().filter(|&(&id, _)| known.author(id) == known.author(first));
    let parties = own.flat_map(|(_, finding)| &finding.related).filter_map(|related| related.mod_id.as_deref());
    let culprits: BTreeSet<_> = parties.filter(|other| !known.had_in_view(first, file, other)).collect();
    let culprits = Vec::from_iter(culprits);
    // One path must serve all the files of a wildcard, so such a patch stays as it is.
    let has_one_file = |id| matches!(plan.edit(id).status, Status::Aimed { files: [_], .. });
    let mut has_reshaped = false;
    let mut proposals = Vec::new();
    for aim in shift::aims(known, file, first, |id| id >= first && is_wanted(id) && has_one_file(id)).iter() {
        let pointers = aim.pointers.as_ref().filter(|pointers| pointers.pieces.is_empty());
        let (Some(pointers), Some((entry, patch))) = (pointers, entry_text(plan, aim.edit)) else { continue };
        // After a correction that moves elements, the mod's later indexes are right only together with it.
        if !(drifted.contains_key(&aim.edit) && !pointers.are_unchanged() || has_reshaped && aim.meant.is_some()) {
            continue;
        }
        has_reshaped |= patch.op != Ok(Op::Replace);
        let mut replacements = pointers.replacements(&entry, patch);
        replacements.push(entry.depend_on(&culprits, None));
        if entries.is_for_authors {
            let without = |nth| entry.with(&[entry.depend_on(&culprits[..nth], Some(culprits[nth]))]);
            replacements.extend((0..culprits.len()).map(|nth| entry.follow_by(&without(nth))));
        }
        let pointer = pointers.path.as_deref().or(pointers.from.as_deref()).or(patch.path_text).unwrap_or_default();
        let mut finding = Diagnostic::clone(drifted.get(&aim.edit).unwrap_or(&drifted[&first]));
        if !drifted.contains_key(&aim.edit) {
            finding.facts.edit = Some(report::entry_of(plan, aim.edit));
            finding.location = Some(plan.locate_edit(aim.edit, Field::Path));
        }
        let Some(mut proposal) =
            entries.about_entry(&finding, safe(format!("follow the element to {pointer}"), replacements))
        else {
            continue;
        };
        proposal.other_mods = culprits.iter().map(|&other| other.to_owned()).collect();
        proposals.push(proposal);
    }
    proposals
}
