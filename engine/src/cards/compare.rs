//! Where two versions of a profile give a board different scores, and by which rules.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use serde::Serialize;

use super::board::{Board, Side};
use super::config::weight::Weight;
use super::config::{Configs, Folder, Hook, RuleList, Scope};
use super::explain::reference;
use super::plain::Scene;
use super::program::{Goal, Program};
use super::scoring::Valuation;
use crate::diagnostic::{Location, Result};

/// Two profiles, compiled for one hook or for the board value. Threads may share one.
#[derive(Clone, Debug)]
pub struct Comparison {
    programs: [Program; 2],
    other_hooks: Vec<Hook>,
}

/// A board on which two profiles disagree.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Difference<'a> {
    /// The bonus or the board value under each profile.
    pub scores: [f64; 2],
    /// The lists of rules whose results differ.
    pub causes: Vec<Cause<'a>>,
}

/// A list of rules that gives another result in each profile.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Cause<'a> {
    /// The entity that runs it, as a board line would refer to it. `None` for a weight or the acting card.
    pub entity: Option<String>,
    /// The card, or `GlobalValues`.
    pub card: &'a str,
    /// The hook or weight.
    pub key: &'a str,
    /// What it comes to in each profile.
    pub outcomes: [Outcome<'a>; 2],
}

/// What one profile's list of rules comes to.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Outcome<'a> {
    /// The matching rule's value. Without a match it is 0, or a weight's default.
    pub value: f64,
    /// The index of the matching rule.
    pub rule: Option<usize>,
    /// Its condition, as written.
    pub condition: Option<&'a str>,
    /// Where the condition is.
    #[serde(flatten)]
    pub location: Option<&'a Location>,
}

impl Comparison {
    /// Compares a hook's bonus, or without one the board value.
    pub fn new(profiles: [&Configs; 2], hook: Option<Hook>) -> Self {
        let compile = |configs| hook.map_or_else(|| Program::board_value(configs), |hook| Program::hook(configs, hook));
        let is_compared =
            |other: Hook| hook.map_or(matches!(other, Hook::InHand | Hook::OnBoard), |hook| hook == other);
        let differs = |other: Hook| rule_texts(profiles[0], other) != rule_texts(profiles[1], other);
        let other_hooks = Hook::ALL.iter().copied().filter(|&other| !is_compared(other) && differs(other)).collect();
        Self { programs: profiles.map(compile), other_hooks }
    }

    /// The hooks that this comparison does not run, though their rules differ.
    pub fn other_hooks(&self) -> &[Hook] {
        &self.other_hooks
    }

    /// The files, such as `Mulligan.json`, that differ between two profiles but have no part in a score.
    ///
    /// # Errors
    /// If a folder cannot be listed.
    pub fn unscored_changes(profiles: [&[PathBuf]; 2]) -> Result<Vec<String>> {
        let mut texts = BTreeMap::<String, [String; 2]>::new();
        for (profile, folders) in profiles.into_iter().enumerate() {
            for folder in folders {
                for file in Folder::read(folder, Scope::WholeProfile)?.files {
                    if !file.kind.is_scored() {
                        let text = file.text.split_whitespace().collect();
                        texts.entry(format!("{:?}.json", file.kind)).or_default()[profile] = text;
                    }
                }
            }
        }
        Ok(texts.into_iter().filter(|(_, [one, other])| one != other).map(|(name, _)| name).collect())
    }

    /// `None` if both profiles give the board the same score.
    pub fn difference(&self, board: &Board) -> Option<Difference<'_>> {
        let scores = self.programs.each_ref().map(|program| {
            let mut score = [0.0];
            program.interpret(board, &mut score);
            score[0]
        });
        if scores[0] == scores[1] {
            return None;
        }
        let mut causes = BTreeMap::new();
        for (profile, program) in self.programs.iter().enumerate() {
            for_each_list(program, board, |entity, list, scene| {
                let cause = causes.entry((entity.clone(), &list.key)).or_insert_with(|| Cause {
                    entity,
                    card: list.card.as_str(),
                    key: &list.key,
                    outcomes: [unmatched(list), unmatched(list)],
                });
                if let Some((index, value)) = scene.first_match(list) {
                    let rule = &list.rules[index];
                    let (condition, location) = (Some(&*rule.condition.text), Some(&rule.location));
                    cause.outcomes[profile] = Outcome { value, rule: Some(index), condition, location };
                }
            });
        }
        let causes = causes.into_values().filter(|cause| cause.outcomes[0].value != cause.outcomes[1].value);
        Some(Difference { scores, causes: causes.collect() })
    }
}

fn unmatched(list: &RuleList) -> Outcome<'static> {
    let value = Weight::from_key(&list.key).map_or(0.0, |(side, weight): (Side, _)| weight.default_for(side));
    Outcome { value, rule: None, condition: None, location: None }
}

fn for_each_list<'a>(program: &'a Program, board: &Board, mut visit: impl FnMut(Option<String>, &'a RuleList, Scene)) {
    let lists = &program.0.lists;
    match &program.0.goal {
        Goal::Expressions { .. } => {}
        Goal::Hook(cards) => {
            if let Some((list, scene)) = cards.acting(board) {
                visit(None, &lists[list], scene);
            }
        }
        Goal::Value { valuation, .. } => {
            for &list in valuation.weight_lists.iter().flatten().flatten() {
                visit(None, &lists[list], Valuation::weight_scene(board));
            }
            valuation.for_each_hook(board, |place, index, list, scene| {
                visit(Some(reference(place.side, place.zone, index)), &lists[list], scene);
            });
        }
    }
}

/// The card, index, condition and value of each rule of a hook.
fn rule_texts(configs: &Configs, hook: Hook) -> BTreeSet<(&str, usize, &str, &str)> {
    let lists = configs.lists().filter(|list| list.key == hook.name());
    let rules = lists.flat_map(|list| list.rules.iter().enumerate().map(move |(index, rule)| (list, index, rule)));
    rules.map(|(list, index, rule)| (list.card.as_str(), index, &*rule.condition.text, &*rule.value.text)).collect()
}
