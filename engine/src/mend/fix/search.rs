//! Proposes corrections, tries them, and keeps those that hold, until no finding has a cure left.

use std::collections::BTreeMap;
use std::path::Path;

use ahash::{AHashMap, AHashSet};
use bumpalo::Bump;

use super::copies::Copies;
use super::proposal::{Entries, Proposal};
use super::repair::{FixOptions, Repair, RepairOutcome};
use super::trial::{self, Objection, Place, State};
use super::{drift, fix_mod};
use crate::check::follow::Update;
use crate::check::{CheckOptions, Examination, examine};
use crate::diagnostic::{Diagnostic, Replacement, Result};
use crate::edit::Field;
use crate::pack::plan::{EditId, Plan};
use crate::pack::planner::Planned;
use crate::pack::{Acceptance, Pack};

/// A correction can uncover the next, as when several mods shift one array. Real packs need two or three rounds.
const MAX_ROUNDS: usize = 8;
/// A file on which this many trials of one round fail waits for the next. Each trial checks the whole pack, so a
/// file that dozens of mods fight over would otherwise make the time grow with the square of the pack's size.
const MAX_FAILED_TRIALS: usize = 4;

pub struct Search<'o> {
    /// Without any fix mod.
    pack: &'o Pack,
    options: &'o FixOptions,
    out: &'o Path,
    /// The entries and values whose cure is not made.
    closed: AHashSet<Place>,
    pub unmended: State,
    /// `None` until a correction is kept.
    pub mended: Option<State>,
    pub repairs: Vec<Repair>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Depth {
    Patches,
    Everything,
}

/// What one round has decided.
#[derive(Default)]
struct Round {
    closed: AHashSet<Place>,
    repairs: Vec<Repair>,
    /// By the name of the asset.
    failed_trials: AHashMap<String, usize>,
}

/// By the number of the proposal.
type Objections = AHashMap<usize, Objection>;

impl Round {
    fn reject(&mut self, state: &State, proposals: &[&Proposal], objections: &Objections) {
        let mut targets = AHashSet::new();
        for (number, proposal) in proposals.iter().enumerate() {
            if let Some(objection) = objections.get(&number) {
                self.close(state, proposal, RepairOutcome::rejected(objection));
                targets.extend(&proposal.targets);
            }
        }
        for target in targets {
            *self.failed_trials.entry(target.clone()).or_default() += 1;
        }
    }

    fn must_wait(&self, target: &str) -> bool {
        self.failed_trials.get(target).is_some_and(|&count| count >= MAX_FAILED_TRIALS)
    }

    fn close(&mut self, state: &State, proposal: &Proposal, outcome: RepairOutcome) {
        self.closed.insert(place_of(state, proposal));
        self.repairs.push(Repair::new(state, proposal, outcome));
    }
}

impl<'o> Search<'o> {
    pub fn new(pack: &'o Pack, options: &'o FixOptions, out: &'o Path) -> Result<Self> {
        let unmended = State::new(Copies::default(), examine_for(options, pack, Depth::Everything)?);
        Ok(Self { pack, options, out, closed: AHashSet::new(), unmended, mended: None, repairs: Vec::new() })
    }

    pub fn run(&mut self) -> Result<()> {
        let game = self.options.from_game.as_deref();
        let client = self.unmended.examination.client.as_ref().map(Planned::plan);
        let mut update = game.map(|game| Update::open(self.unmended.plan(), client, game)).transpose()?;
        for _ in 0..MAX_ROUNDS {
            let mut round = Round { closed: std::mem::take(&mut self.closed), ..Round::default() };
            // An update is followed first and once: later rounds meet patches that are corrected already.
            let next = self.play(&mut round, update.take().as_ref())?;
            let is_waiting = round.failed_trials.keys().any(|target| round.must_wait(target));
            self.closed = round.closed;
            self.repairs.append(&mut round.repairs);
            match next {
                Some(next) => self.mended = Some(next),
                None if is_waiting => {}
                None => break,
            }
        }
        Ok(())
    }

    /// `None` if no correction is kept.
    fn play(&self, round: &mut Round, update: Option<&Update>) -> Result<Option<State>> {
        let before = self.mended.as_ref().unwrap_or(&self.unmended);
        let entries = Entries::new(before.plan(), self.options.in_place);
        // Most objections show in the patches alone, which are much quicker to check.
        let mut depth = Depth::Patches;
        loop {
            let proposals = self.propose(before, &entries, update, round);
            let (wanted, withheld): (Vec<_>, Vec<_>) = proposals.iter().partition(|one| self.options.allows(one));
            if !withheld.is_empty() {
                withheld.iter().for_each(|proposal| round.close(before, proposal, RepairOutcome::NeedsUnsafe));
                continue;
            }
            if wanted.is_empty() {
                return Ok(None);
            }
            if depth == Depth::Patches {
                let objections = trial::judge(before, &wanted, &self.try_out(before, &wanted, depth)?).objections;
                if !objections.is_empty() {
                    round.reject(before, &wanted, &objections);
                    continue;
                }
                depth = Depth::Everything;
            }
            let after = self.try_out(before, &wanted, depth)?;
            let objections = self.objections(before, &wanted, &after)?;
            if objections.is_empty() {
                let repairs = wanted.iter().map(|proposal| Repair::new(before, proposal, RepairOutcome::Applied));
                round.repairs.extend(repairs);
                return Ok(Some(after));
            }
            round.reject(before, &wanted, &objections);
        }
    }

    /// No two of them touch the same text.
    fn propose<'w>(
        &self,
        state: &State,
        entries: &Entries<'w>,
        update: Option<&Update>,
        round: &Round,
    ) -> Vec<Proposal<'w>> {
        let closed = &round.closed;
        let is_open = |plan: &Plan, id: EditId| {
            let file = plan.workspace.catalog.display(&plan.script(id).asset.file.supply);
            !closed.contains(&state.place(&file, Some(plan.edit(id).action.span(Field::Entry).start)))
        };
        let followed = update.map(|update| update.findings(is_open)).unwrap_or_default();
        // What a patch used to reach outweighs any guess, also when it is gone.
        let claimed: AHashSet<_> = followed.iter().filter_map(|finding| finding.facts.edit.as_ref()).collect();
        let is_unclaimed =
            |finding: &&Diagnostic| finding.facts.edit.as_ref().is_none_or(|entry| !claimed.contains(entry));
        let findings: Vec<_> =
            state.findings().filter(is_unclaimed).filter(|finding| self.options.asks_for(finding)).collect();

        let followed = followed.iter().filter(|finding| self.options.asks_for(finding));
        let mut proposals: Vec<_> =
            followed.filter_map(|finding| entries.about_entry(finding, *finding.fix.clone()?)).collect();
        proposals.extend(findings.iter().filter_map(|finding| entries.propose(finding)));
        proposals.retain(|proposal| !closed.contains(&place_of(state, proposal)));
        let busy: AHashSet<_> =
            proposals.iter().filter(|proposal| !proposal.is_guard()).flat_map(|proposal| &proposal.targets).collect();
        let is_free = |target: &str| !busy.contains(&target.to_owned()) && !round.must_wait(target);
        let drifts = drift::propose(entries, &findings, is_free, |id| is_open(entries.plan, id));
        proposals.extend(drifts);
        without_clashes(proposals)
    }

    fn try_out(&self, before: &State, proposals: &[&Proposal], depth: Depth) -> Result<State> {
        let plan = before.plan();
        let mut copies = before.copies.clone();
        let mut by_file = AHashMap::<_, (_, Vec<Replacement>)>::new();
        for proposal in proposals {
            let names = if proposal.is_guard() { &mut copies.guarded } else { &mut copies.targets };
            names.extend(proposal.targets.iter().cloned());
            copies.other_mods.extend(proposal.other_mods.iter().cloned());
            copies.mended.insert(Acceptance::of(&proposal.finding).to_string());
            match &proposal.patches {
                Some(patches) => copies.patches.extend_from_slice(patches),
                None => {
                    let (_, replacements) = by_file.entry(&proposal.file.path).or_insert((proposal.file, Vec::new()));
                    replacements.extend_from_slice(&proposal.fix.replacements);
                }
            }
        }
        for (path, (file, replacements)) in by_file {
            let arena = Bump::new();
            let text = plan.workspace.catalog.read(file, &arena).map_err(|problem| *problem)?.text(&arena);
            copies.correct(path, text, replacements);
        }
        let mut draft = fix_mod::draft(&self.unmended.examination, &copies, self.out);
        if self.options.in_place {
            // This makes it load after a mod with C# sources too, as an author's checkout often has.
            draft.files.insert("src/Last.cs".to_owned(), Vec::new());
        }
        Ok(State::new(copies, examine_for(self.options, &draft.laid_over(self.pack), depth)?))
    }

    /// What nothing else explains is traced by halving: to the first proposal with which it appears.
    fn objections(&self, before: &State, proposals: &[&Proposal], after: &State) -> Result<Objections> {
        let judgement = trial::judge(before, proposals, after);
        let Some(mut objection) = judgement.unexplained.filter(|_| judgement.objections.is_empty()) else {
            return Ok(judgement.objections);
        };
        let mut sound = 0;
        let mut unsound = proposals.len();
        while unsound - sound > 1 {
            let first = &proposals[..sound.midpoint(unsound)];
            match trial::judge(before, first, &self.try_out(before, first, Depth::Everything)?).unexplained {
                Some(found) => (objection, unsound) = (found, first.len()),
                None => sound = first.len(),
            }
        }
        Ok(AHashMap::from_iter([(sound, objection)]))
    }
}

fn examine_for(options: &FixOptions, pack: &Pack, depth: Depth) -> Result<Examination> {
    examine(
        pack,
        &CheckOptions {
            progress: options.progress.clone(),
            patches_only: depth == Depth::Patches,
            ..CheckOptions::default()
        },
    )
}

fn place_of(state: &State, proposal: &Proposal) -> Place {
    state.place(&state.plan().workspace.catalog.display(&proposal.file.supply), Some(proposal.span.start))
}

/// Keeps the first of those that are about the same entry or value, or whose replacements overlap.
fn without_clashes(mut proposals: Vec<Proposal>) -> Vec<Proposal> {
    let mut subjects = AHashSet::new();
    let mut taken = AHashMap::<_, BTreeMap<_, _>>::new();
    proposals.retain(|proposal| {
        let spans = taken.entry(proposal.file.path.as_str()).or_default();
        let clashes = |Replacement { span, .. }: &Replacement| {
            spans.range(..span.end.max(span.start + 1)).next_back().is_some_and(|(_, &end)| end > span.start)
        };
        let is_kept = !proposal.fix.replacements.iter().any(clashes)
            && subjects.insert((proposal.file.path.as_str(), proposal.span.clone()));
        if is_kept {
            let with_text = |Replacement { span, .. }: &Replacement| (span.start, span.end.max(span.start + 1));
            spans.extend(proposal.fix.replacements.iter().map(with_text));
        }
        is_kept
    });
    proposals
}
