//! What an update of the game has done to the pack's patches.

use std::path::Path;

use ahash::{AHashMap, AHashSet};

use super::earlier_game::EarlierGame;
use crate::diagnostic::{Code, Diagnostic, Result, Severity};
use crate::pack::Side;
use crate::pack::plan::{EditId, Plan};

/// An update of the game: each side as it was, and as it is.
pub struct Update<'w>(Vec<(EarlierGame, &'w Plan<'w>)>);

impl<'w> Update<'w> {
    /// The plans are under today's game.
    pub fn open(plan: &'w Plan<'w>, client: Option<&'w Plan<'w>>, game: &Path) -> Result<Self> {
        let sides = [plan].into_iter().chain(client).map(|now| Ok((EarlierGame::open(now, game)?, now)));
        sides.collect::<Result<_>>().map(Self)
    }

    /// A `retargeted` finding for each patch that no longer reaches what it did, with a fix if it can be followed.
    ///
    /// A patch that is not `is_wanted` runs as it is written.
    pub fn findings(&self, is_wanted: impl Fn(&Plan, EditId) -> bool + Sync) -> Vec<Diagnostic> {
        let mut told = AHashSet::new();
        let findings = self.0.iter().flat_map(|(earlier, now)| earlier.findings(now, |id| is_wanted(now, id)));
        findings.filter(|finding| told.insert(finding.facts.edit.clone())).collect()
    }

    /// Adds what the update has done to what `check` has found. A failure is not told twice, but gets the better help.
    pub fn explain(&self, found: &mut Vec<(Diagnostic, Option<Side>)>) {
        let findings = self.findings(|_, _| true);
        let by_entry: AHashMap<_, _> =
            findings.iter().filter_map(|finding| Some((finding.facts.edit.as_ref()?, finding))).collect();
        let mut failing = AHashSet::new();
        for (failure, _) in found.iter_mut().filter(|(problem, _)| problem.severity == Severity::Error) {
            let is_a_miss =
                matches!(failure.code, Code::MissingTarget | Code::PathNotFound | Code::WrongKind | Code::NoMatch);
            if let Some(finding) =
                failure.facts.edit.as_ref().and_then(|entry| by_entry.get(entry)).filter(|_| is_a_miss)
            {
                failure.help = Some(format!("{}; {}", finding.message, finding.help.as_deref().unwrap_or_default()));
                failure.facts.correction = None;
                failing.insert(&finding.facts.edit);
            }
        }
        let silent = findings.iter().filter(|finding| !failing.contains(&finding.facts.edit));
        found.extend(silent.map(|finding| (finding.clone(), None)));
    }
}
