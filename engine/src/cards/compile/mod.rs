//! Compiles syntax trees into one shared graph over byte planes, and records what they read.

mod graph;
mod plane;
mod reads;
mod term;

pub use graph::{Graph, LONGEST_NARROW_ZONE, NodeId, Register, Root, Step};
pub use plane::{Plane, Planes};
pub use reads::Reads;
pub use term::{ByteTest, Compound, Fold, Input, Term, Tests};

use super::board::{Field, Place, Side, Zone};
use super::config::RuleList;
use super::config::weight::{Feature, Measure};
use super::language::{Aggregate, Call, Collection, Filter, Op, Quality, Quantity, Tree, WordField};
use graph::GraphBuilder;

/// What `self`, `target` and `discover` will hold.
#[derive(Clone, Copy)]
pub enum Actions<'a> {
    OfBoard,
    Nothing,
    /// `self` will be each of the viewpoint's entities in these zones in turn.
    EachOf(&'a [Zone]),
}

#[derive(Clone, Copy)]
pub struct Context<'a> {
    pub viewpoint: Side,
    pub actions: Actions<'a>,
}

#[derive(Debug)]
pub struct CompiledRule {
    /// Its node is 1 or 0.
    pub condition: Root,
    pub value: Root,
}

#[derive(Default)]
pub struct Compiler {
    builder: GraphBuilder,
    reads: Reads,
}

impl Compiler {
    pub fn finish(self) -> (Graph, Reads) {
        (self.builder.graph, self.reads)
    }

    pub fn expression(&mut self, tree: &Tree<Call>, context: Context) -> Root {
        let node = self.tree(tree, context);
        self.builder.root(node)
    }

    pub fn rules(&mut self, list: &RuleList, context: Context) -> Vec<CompiledRule> {
        let compiled = list.rules.iter().map(|rule| {
            let condition = self.tree(&rule.condition.tree, context);
            let condition = self.builder.truth(condition);
            CompiledRule { condition: self.builder.root(condition), value: self.expression(&rule.value.tree, context) }
        });
        compiled.collect()
    }

    /// The total of a feature's measure over one side.
    pub fn feature(&mut self, feature: Feature, side: Side) -> Root {
        let (aggregate, filter) = match feature.measure {
            Measure::One => (Aggregate::Count, None),
            Measure::Flag(flag) => {
                (Aggregate::Count, Some(Filter::AnyFlag { flags: vec![Quality::Flag(flag)], wanted: true }))
            }
            Measure::Stat(stat) => (Aggregate::Sum(Quantity::Stat(stat)), None),
            Measure::Positive(stat) => {
                let quantity = Quantity::Side(stat);
                (Aggregate::Sum(quantity), Some(Filter::Number(quantity, Op::Greater, Tree::number(0.0))))
            }
        };
        let collection = Collection { whose: Side::My, zone: feature.zone };
        let call =
            Call { collection, aggregate, filters: Vec::from_iter(filter), filter_spans: Vec::new(), span: 0..0 };
        self.expression(&Tree::Leaf(call), Context { viewpoint: side, actions: Actions::Nothing })
    }

    /// The program looks at the card ids in `place` to find their rules.
    pub fn read_cards(&mut self, place: Place) {
        self.reads.add_field(place, Field::CardId);
        self.reads.add_bits(place, Plane::of_word(WordField::CardId).map(Plane::whole));
        self.reads.add_cards();
    }

    pub fn read_bonus(&mut self) {
        self.reads.add_bonus();
    }

    fn tree(&mut self, tree: &Tree<Call>, context: Context) -> NodeId {
        match tree {
            Tree::Number(number) => self.builder.constant(number.get()),
            Tree::Leaf(call) => self.aggregate(call, call.aggregate, context),
            Tree::Chain(first, rest) => rest.iter().fold(self.tree(first, context), |left, (op, right)| {
                let right = self.tree(right, context);
                self.builder.binary(*op, left, right)
            }),
        }
    }

    /// A call that reaches both sides is a term for each, joined here.
    fn aggregate(&mut self, call: &Call, aggregate: Aggregate, context: Context) -> NodeId {
        let fold = match aggregate {
            Aggregate::Count => Fold::Count,
            Aggregate::Sum(quantity) => Fold::Sum(Plane::of_quantity(quantity)),
            Aggregate::Min(quantity) => Fold::Min(Plane::of_quantity(quantity)),
            Aggregate::Max(quantity) => Fold::Max(Plane::of_quantity(quantity)),
            Aggregate::Average(quantity) => {
                let [sum, count] =
                    [Aggregate::Sum(quantity), Aggregate::Count].map(|part| self.aggregate(call, part, context));
                return self.builder.binary(Op::Divide, sum, count);
            }
        };
        let [a, b] = self.terms(call, fold, context);
        let total = self.builder.binary(Op::Add, a, b);
        let a_loses = match fold {
            Fold::Min(_) if call.collection.zone == Zone::Discover => self.builder.binary(Op::Greater, a, b),
            Fold::Max(_) if call.collection.zone == Zone::Discover => self.builder.binary(Op::Less, a, b),
            _ => return total,
        };
        // A side where nothing passes gives 0, so the total is right unless both have something: then drop the loser.
        let counts = self.terms(call, Fold::Count, context);
        let mut binary = |op, a, b| self.builder.binary(op, a, b);
        let (both, gap) = (binary(Op::And, counts[0], counts[1]), binary(Op::Subtract, a, b));
        let step = binary(Op::Multiply, a_loses, gap);
        let loser = binary(Op::Add, b, step);
        let excess = binary(Op::Multiply, both, loser);
        binary(Op::Subtract, total, excess)
    }

    /// The call's term for each of its places, or 0.
    fn terms(&mut self, call: &Call, fold: Fold, context: Context) -> [NodeId; 2] {
        let mut nodes = [self.builder.constant(0.0); 2];
        for (node, place) in nodes.iter_mut().zip(call.collection.places(context.viewpoint)) {
            let friendly = place.side == context.viewpoint;
            let sources = match context.actions {
                Actions::EachOf(zones) if place.zone == Zone::Acting && friendly => zones,
                Actions::EachOf(_) | Actions::Nothing if place.zone.is_action() => continue,
                _ => &[place.zone],
            };
            let Some(tests) = Tests::new(&call.filters, friendly) else { continue };
            for &zone in sources {
                self.reads.add_bits(Place { zone, ..place }, tests.bits().chain(fold.plane().map(Plane::whole)));
                self.read_fields(call, Place { zone, ..place });
            }
            *node = self.builder.term(Term { place, fold, tests });
        }
        nodes
    }

    fn read_fields(&mut self, call: &Call, place: Place) {
        let (mut quantities, mut qualities) = (Vec::new(), Vec::new());
        if let Aggregate::Min(of) | Aggregate::Max(of) | Aggregate::Sum(of) | Aggregate::Average(of) = call.aggregate {
            quantities.push(of);
        }
        for filter in &call.filters {
            match filter {
                Filter::AnyFlag { flags, .. } => qualities.extend(flags),
                Filter::AnyWord { field: WordField::CardId, .. } => self.reads.add_field(place, Field::CardId),
                Filter::AnyWord { field: WordField::DeckType, .. } => self.reads.add_field(place, Field::DeckType),
                Filter::HeroClass { .. } => self.reads.add_field(Place { zone: Zone::Hero, ..place }, Field::Class),
                Filter::Number(quantity, _, operand) => {
                    quantities.extend(operand.leaves().into_iter().chain([quantity]))
                }
                Filter::FlagAsNumber(flag, _, operand) => {
                    qualities.push(*flag);
                    quantities.extend(operand.leaves());
                }
            }
        }
        for quantity in quantities {
            match quantity {
                Quantity::Stat(stat) => self.reads.add_field(place, Field::Stat(stat)),
                Quantity::Side(stat) => self.reads.add_field(place, Field::SideStat(stat)),
                Quantity::Turn => self.reads.add_turn(),
            }
        }
        for quality in qualities {
            match quality {
                Quality::Flag(flag) => self.reads.add_field(place, Field::holding(flag)),
                Quality::Side(flag) => self.reads.add_field(place, Field::SideFlag(flag)),
                Quality::Friendly => {}
            }
        }
    }
}
