//! Holds what it takes to turn facts into findings. It works in one thread, since its answers are shared by all files.

use super::authors::{Authors, Culprit};
use super::cure::Cures;
use super::domains::Domains;
use super::gathered::{self, Gathered};
use super::history::History;
use crate::diagnostic::{Code, Diagnostic};
use crate::pack::documents::Documents;
use crate::registry::references::{RecipeProblem, Similar, Source, Unknown, Wanted};
use crate::registry::{Reason, Registry, split_code};

pub struct Writer<'r, 'a> {
    pub documents: Documents<'a>,
    pub registry: &'r Registry<'a>,
    pub authors: Authors<'a>,
    pub history: History<'r, 'a>,
    pub domains: Domains<'a>,
    pub cures: Cures<'r, 'a>,
}

impl<'r, 'a> Writer<'r, 'a> {
    pub fn new(documents: Documents<'a>, registry: &'r Registry<'a>) -> Self {
        Self {
            documents,
            registry,
            authors: Authors::new(documents),
            history: History::new(documents, registry),
            domains: Domains::new(documents, registry),
            cures: Cures { registry, similar: Similar::new(registry), remaps: gathered::remaps(documents) },
        }
    }

    pub fn describe(&mut self, gathered: Gathered<'a>) -> Vec<Diagnostic> {
        let Gathered { mut facts, problems: mut found, mut locations } = gathered;
        if !self.domains.has_game {
            let count = facts.misses.len() + facts.faults.len();
            let is_the_games = |code: &str| matches!(split_code(code).0, "game" | "*");
            for miss in facts.misses.iter_mut().filter(|miss| miss.wanted != Wanted::Landform) {
                miss.unknown.retain(|unknown| !is_the_games(&unknown.code));
            }
            facts.misses.retain(|miss| !miss.unknown.is_empty());
            facts.faults.retain(|fault| match &fault.problem {
                RecipeProblem::NoCopies { pattern, .. } | RecipeProblem::NeverMatches { pattern, .. } => {
                    !is_the_games(pattern)
                }
                _ => true,
            });
            found.extend((facts.misses.len() + facts.faults.len() < count).then(game_is_absent));
        }
        found.extend(facts.faults.iter().map(|fault| self.recipe_fault(fault)));
        for mut miss in facts.misses {
            miss.unknown.retain(|unknown| !self.may_be_unexpanded(miss.wanted, unknown));
            if !miss.unknown.is_empty() {
                found.push(self.unknown_code(&miss, locations.remove(&miss.place)));
            }
        }
        found
    }

    /// Whether its type is over one of packmill's limits, so that the game may well have it.
    fn may_be_unexpanded(&self, wanted: Wanted, unknown: &Unknown) -> bool {
        let mut absences = wanted.classes().iter().filter_map(|&class| self.registry.why_missing(class, &unknown.code));
        absences.any(|absence| absence.reason == Reason::OverLimit)
    }

    /// Who wrote each state that went from a registered code into an unknown one.
    pub fn writers_of_states(&mut self, code: &str, source: Source) -> Vec<(&'a str, Culprit<'a>)> {
        let Some(of) = self.registry.types.get(source.type_index as usize) else { return Vec::new() };
        let parts = of.parts(source.variant).filter(|part| !part.state.is_empty() && code.contains(part.state));
        parts.filter_map(|part| Some((part.state, self.authors.writer(&of.place_of_state(part))?))).collect()
    }
}

fn game_is_absent() -> Diagnostic {
    let message =
        "references to `game:` codes are not checked, because the pack has none of the game's blocks and items";
    Diagnostic::note(Code::NotChecked, message).with_help("give the game's folder with --game")
}
