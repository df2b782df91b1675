//! Compiled rules.

use std::fmt;
use std::sync::{Arc, OnceLock};

use super::board::{Board, Place, Side, Word, Zone};
use super::compile::{Actions, Compiler, Context, Graph, NodeId, Reads, Root};
use super::config::weight::FEATURES;
use super::config::{Configs, Hook};
use super::kernel::{CompiledLists, SinglePlan};
use super::language::{self, Expression};
use super::plain::Scene;
use super::scoring::{CardIndex, IN_PLAY, Lists, Valuation};
use crate::diagnostic::{Diagnostic, Error, Result, SourceText};

/// Expressions, a hook or the board value, compiled. Clones are cheap, and threads may share one.
///
/// Run it with an [`Evaluator`](super::Evaluator).
#[derive(Clone)]
pub struct Program(pub(super) Arc<Compiled>);

pub(super) struct Compiled {
    pub goal: Goal,
    pub graph: Graph,
    /// The order of the steps when all of them run.
    pub schedule: Vec<NodeId>,
    pub lists: Lists,
    pub compiled_lists: CompiledLists,
    reads: Reads,
    warnings: Vec<Diagnostic>,
}

pub(super) enum Goal {
    /// The plan for single boards is made when it is first used.
    Expressions {
        expressions: Vec<Expression>,
        roots: Vec<Root>,
        single: OnceLock<SinglePlan>,
    },
    Hook(CardIndex),
    Value {
        valuation: Box<Valuation>,
        features: [Vec<Root>; 2],
    },
}

impl Program {
    /// Compiles expressions together, so that what they have in common is computed once. Each gives one output.
    ///
    /// # Errors
    /// Every error in every expression.
    pub fn expressions(texts: impl IntoIterator<Item = impl AsRef<str>>) -> Result<Self> {
        let texts = Vec::from_iter(texts);
        let (mut expressions, mut problems) = (Vec::new(), Vec::new());
        for (index, text) in texts.iter().enumerate() {
            let (expression, found) = language::parse(text.as_ref());
            let source = SourceText::new(text.as_ref());
            let name = || if texts.len() == 1 { "<expression>".to_owned() } else { format!("<expression {index}>") };
            problems
                .extend(found.into_iter().map(|problem| problem.diagnostic.at(source.locate(name(), problem.span))));
            expressions.extend(expression);
        }
        let warnings = Error::check(problems)?;
        let mut compiler = Compiler::default();
        let context = Context { viewpoint: Side::My, actions: Actions::OfBoard };
        let roots = expressions.iter().map(|expression| compiler.expression(&expression.tree, context)).collect();
        let goal = Goal::Expressions { expressions, roots, single: OnceLock::new() };
        Ok(Self::new(goal, compiler, Vec::new(), Vec::new(), warnings))
    }

    /// Compiles one hook of every card. The one output is the bonus of each board's acting card.
    pub fn hook(configs: &Configs, hook: Hook) -> Self {
        let mut compiler = Compiler::default();
        let mut lists = Vec::new();
        let cards = CardIndex::new(configs, hook, &mut lists);
        Side::ALL.iter().for_each(|&side| compiler.read_cards(Place { side, zone: Zone::Acting }));
        let compiled = lists.iter().map(|list| {
            [Side::My, Side::Opp]
                .map(|viewpoint| compiler.rules(list, Context { viewpoint, actions: Actions::OfBoard }))
        });
        let compiled = compiled.collect();
        Self::new(Goal::Hook(cards), compiler, lists, compiled, configs.warnings().to_vec())
    }

    /// Compiles the board value, which is the one output.
    pub fn board_value(configs: &Configs) -> Self {
        let mut compiler = Compiler::default();
        let mut lists = Vec::new();
        let valuation = Box::new(Valuation::new(configs, &mut lists));
        compiler.read_bonus();
        valuation.hosts().for_each(|(place, _)| compiler.read_cards(place));
        let features = [Side::My, Side::Opp].map(|side| FEATURES.map(|feature| compiler.feature(feature, side)).into());
        let compiled = lists.iter().map(|list| {
            let mut rules = |viewpoint, actions| compiler.rules(list, Context { viewpoint, actions });
            match Hook::from_name(&list.key) {
                None => [rules(Side::My, Actions::Nothing), Vec::new()],
                Some(hook) => {
                    let zones: &[Zone] = if hook == Hook::InHand { &[Zone::Hand] } else { &IN_PLAY };
                    [Side::My, Side::Opp].map(|side| rules(side, Actions::EachOf(zones)))
                }
            }
        });
        let compiled = compiled.collect();
        Self::new(Goal::Value { valuation, features }, compiler, lists, compiled, configs.warnings().to_vec())
    }

    fn new(
        goal: Goal,
        compiler: Compiler,
        lists: Lists,
        compiled_lists: CompiledLists,
        warnings: Vec<Diagnostic>,
    ) -> Self {
        let (graph, reads) = compiler.finish();
        Self(Arc::new(Compiled { goal, schedule: graph.schedule(), graph, lists, compiled_lists, reads, warnings }))
    }

    /// The zones and fields that it reads.
    pub fn reads(&self) -> &Reads {
        &self.0.reads
    }

    /// What is valid in its source but probably a mistake.
    pub fn warnings(&self) -> &[Diagnostic] {
        &self.0.warnings
    }

    /// How many values it gives for each board.
    pub fn output_count(&self) -> usize {
        if let Goal::Expressions { roots, .. } = &self.0.goal { roots.len() } else { 1 }
    }

    /// Whether an output is true or false rather than a number.
    pub fn is_condition(&self, output: usize) -> bool {
        let Goal::Expressions { expressions, .. } = &self.0.goal else { return false };
        expressions.get(output).is_some_and(|expression| expression.tree.is_condition())
    }

    /// Whether it is a hook, whose results say which rule matched.
    pub fn is_hook(&self) -> bool {
        matches!(self.0.goal, Goal::Hook(_))
    }

    /// Whether it is a hook with rules for this card.
    #[inline]
    pub(super) fn has_hook_for(&self, card: Word) -> bool {
        matches!(&self.0.goal, Goal::Hook(cards) if cards.list_of(card).is_some())
    }

    /// Answers with the plain interpreter: fills `values`, and returns the matching rule.
    pub(super) fn interpret(&self, board: &Board, values: &mut [f64]) -> Option<usize> {
        match &self.0.goal {
            Goal::Expressions { expressions, .. } => {
                let scene = Scene::of(board);
                values.iter_mut().zip(expressions).for_each(|(value, expression)| *value = scene.evaluate(expression));
                None
            }
            Goal::Hook(cards) => {
                let matched = cards.acting(board).and_then(|(list, scene)| scene.first_match(&self.0.lists[list]));
                values[0] = matched.map_or(0.0, |(_, bonus)| bonus);
                matched.map(|(rule, _)| rule)
            }
            Goal::Value { valuation, .. } => {
                values[0] = valuation.value(&self.0.lists, board);
                None
            }
        }
    }
}

impl fmt::Debug for Program {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Program")
            .field("outputs", &self.output_count())
            .field("reads", self.reads())
            .finish_non_exhaustive()
    }
}
