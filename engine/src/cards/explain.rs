//! Why a board got its score.

use serde::Serialize;

use super::board::{Board, Entity, Place, Side, Word, Zone};
use super::config::RuleList;
use super::config::weight::FEATURES;
use super::language::{Expression, finite};
use super::plain::Scene;
use super::program::{Goal, Program};
use super::scoring::{Lists, Valuation, measure};

/// The working behind a program's answers for one board.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Explanation {
    /// For plain expressions, each one with its terms.
    pub expressions: Vec<ExpressionTrace>,
    /// For a hook, the acting card's rules. For the board value, those of each weight that depends on the board.
    pub lists: Vec<ListTrace>,
    /// For the board value, what each entity adds. These and the board's bonus add up to the value.
    pub entities: Vec<Contribution>,
}

/// One list of rules, as far as it was tried.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct ListTrace {
    /// The card, or `GlobalValues`.
    pub card: String,
    /// The hook or weight.
    pub key: String,
    /// The rules tried, from the first. Only the last can have matched.
    pub rules: Vec<RuleTrace>,
}

/// One rule that was tried.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct RuleTrace {
    /// Its condition.
    pub condition: ExpressionTrace,
    /// Its value, if the condition held.
    pub value: Option<ExpressionTrace>,
}

/// An expression and what it came to.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct ExpressionTrace {
    /// The expression as written.
    pub text: String,
    /// Its result, with true as 1.
    pub result: f64,
    /// The same for each call in it.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub terms: Vec<ExpressionTrace>,
}

/// What one entity adds to the board value. The opponent's count against me, so theirs are mostly negative.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Contribution {
    /// The entity, as a board line would refer to it: `my.minions.2`.
    pub entity: String,
    /// Its card id, if it has one.
    pub card: Option<String>,
    /// What the weights make of it.
    pub base: f64,
    /// What its hook adds.
    pub bonus: f64,
    /// Its hook's rules, if it has any.
    pub hook: Option<ListTrace>,
}

impl Program {
    /// Shows the working for one board. It is empty for an acting card without rules.
    pub fn explain(&self, board: &Board) -> Explanation {
        let lists = &self.0.lists;
        match &self.0.goal {
            Goal::Expressions { expressions, .. } => {
                let expressions = expressions.iter().map(|expression| trace(expression, Scene::of(board))).collect();
                Explanation { expressions, ..Explanation::default() }
            }
            Goal::Hook(cards) => {
                let lists = Vec::from_iter(cards.acting(board).map(|(list, scene)| trace_list(&lists[list], scene)));
                Explanation { lists, ..Explanation::default() }
            }
            Goal::Value { valuation, .. } => {
                let weights = valuation.weight_lists.iter().flatten().zip(valuation.fixed_weights.iter().flatten());
                let ruled = weights.filter_map(|(list, fixed)| list.filter(|_| fixed.is_none()));
                let traces = ruled.map(|list| trace_list(&lists[list], Valuation::weight_scene(board))).collect();
                Explanation { lists: traces, entities: contributions(valuation, lists, board), expressions: Vec::new() }
            }
        }
    }
}

fn contributions(valuation: &Valuation, lists: &Lists, board: &Board) -> Vec<Contribution> {
    let mut by_place = Vec::from_iter(Place::all().map(|place| base_values(valuation, lists, board, place)));
    valuation.for_each_hook(board, |place, index, list, scene| {
        let contribution = &mut by_place[place.index()][index];
        let trace = trace_list(&lists[list], scene);
        let bonus = trace.rules.last().and_then(|rule| rule.value.as_ref()).map_or(0.0, |value| value.result);
        contribution.bonus = finite(if place.side == Side::My { bonus } else { -bonus });
        contribution.hook = Some(trace);
    });
    by_place.into_iter().flatten().filter(|part| part.base != 0.0 || part.hook.is_some()).collect()
}

fn base_values(valuation: &Valuation, lists: &Lists, board: &Board, place: Place) -> Vec<Contribution> {
    let Place { side, zone } = place;
    let features = FEATURES.into_iter().filter(|feature| feature.zone == zone);
    let factors =
        Vec::from_iter(features.map(|feature| (feature.measure, valuation.factor(lists, board, side, feature))));
    let contribution = |(index, entity): (usize, &Entity)| {
        let parts =
            factors.iter().map(|&(of, factor)| finite(factor * measure(of, board, side, std::slice::from_ref(entity))));
        Contribution {
            entity: reference(side, zone, index),
            card: card_of(entity),
            base: parts.fold(0.0, |total, part| finite(total + part)),
            bonus: 0.0,
            hook: None,
        }
    };
    board.at(place).iter().enumerate().map(contribution).collect()
}

pub(super) fn card_of(entity: &Entity) -> Option<String> {
    (entity.card() != Word::NONE).then(|| entity.card().to_string())
}

/// How a board line refers to an entity.
pub(super) fn reference(side: Side, zone: Zone, index: usize) -> String {
    if zone.is_single() { format!("{side}.{zone}") } else { format!("{side}.{zone}.{index}") }
}

fn trace_list(list: &RuleList, scene: Scene) -> ListTrace {
    let matched = scene.matching_rule(list);
    let tried = list.rules.iter().take(matched.map_or(usize::MAX, |index| index + 1));
    let rules = tried.enumerate().map(|(index, rule)| RuleTrace {
        condition: trace(&rule.condition, scene),
        value: (matched == Some(index)).then(|| trace(&rule.value, scene)),
    });
    ListTrace { card: list.card.to_string(), key: list.key.clone(), rules: rules.collect() }
}

fn trace(expression: &Expression, scene: Scene) -> ExpressionTrace {
    let terms = expression.tree.leaves().into_iter().map(|call| ExpressionTrace {
        text: expression.text[call.span.clone()].to_owned(),
        result: scene.call(call),
        terms: Vec::new(),
    });
    ExpressionTrace { text: expression.text.clone(), result: scene.evaluate(expression), terms: terms.collect() }
}
