//! Turns conditions and filters into formulas, with what the game's rules say of each number.

use std::ops::Range;

use ahash::AHashMap;

use super::logic::{Formula, Solver, Term};
use super::numbers::{Limits, Numbers};
use crate::cards::board::{Flag, Side, SideStat, Stat, Zone};
use crate::cards::language::{Aggregate, Call, Collection, Filter, Op, Quality, Quantity, Tree};

const MOST_MINIONS: f64 = 7.0;
const LARGEST: f64 = i32::MAX as f64;
/// Each count is compared with this many earlier ones, to see whether it counts a part of what they count.
const COUNTS_COMPARED: usize = 64;
/// An entity has at most one of these. Its type is one term, whose value is an index here or the length for none.
const TYPES: [Flag; 4] = [Flag::Minion, Flag::Spell, Flag::Weapon, Flag::Hero];

/// The formulas of one list of rules. Parts that mean the same share a term.
pub struct Meaning {
    pub solver: Solver,
    terms: AHashMap<String, usize>,
    /// Each count of a list of entities, with what an entity must be to be counted.
    counts: Vec<(Collection, Term, Formula)>,
    /// Where the current expression has drawn a warning. Nothing is concluded from the calls there.
    pub doubtful: Vec<Range<usize>>,
}

impl Meaning {
    pub fn new(steps: usize) -> Self {
        Self { solver: Solver::new(steps), terms: AHashMap::new(), counts: Vec::new(), doubtful: Vec::new() }
    }

    pub fn is_doubtful(&self, call: &Call) -> bool {
        let first_after = self.doubtful.partition_point(|span| span.start < call.span.start);
        self.doubtful.get(first_after).is_some_and(|span| span.start < call.span.end)
    }

    pub fn condition(&mut self, tree: &Tree<Call>) -> Formula {
        if let Some(value) = tree.constant() {
            return Formula::constant(value != 0.0);
        }
        match tree {
            Tree::Chain(first, rest) if matches!(rest[0].0, Op::And | Op::Or) => {
                let parts = [&**first].into_iter().chain(rest.iter().map(|(_, part)| part));
                let parts = parts.map(|part| self.condition(part)).collect();
                if rest[0].0 == Op::And { Formula::All(parts) } else { Formula::Any(parts) }
            }
            Tree::Chain(left, rest) if tree.is_condition() => self.comparison(left, rest[0].0, &rest[0].1),
            number => self.compared(number, Op::Unequal, 0.0),
        }
    }

    fn comparison(&mut self, left: &Tree<Call>, op: Op, right: &Tree<Call>) -> Formula {
        match (left.constant(), right.constant()) {
            (_, Some(limit)) => self.compared(left, op, limit),
            (Some(limit), _) => self.compared(right, mirrored(op), limit),
            _ => {
                let (left, right) = (self.number(left), self.number(right));
                self.ordered(left, op, right)
            }
        }
    }

    fn compared(&mut self, tree: &Tree<Call>, op: Op, limit: f64) -> Formula {
        match tree {
            Tree::Leaf(call)
                if call.aggregate == Aggregate::Count
                    && call.collection.zone.is_single()
                    && !self.is_doubtful(call) =>
            {
                match (op.holds(0.0, limit), op.holds(1.0, limit)) {
                    (without, with) if without == with => Formula::constant(with),
                    (_, with) => {
                        let is_there = match call.collection.zone.is_never_empty() {
                            true => Formula::constant(true),
                            false => self.flag(format!("{:?}", call.collection)),
                        };
                        Formula::All(vec![is_there, self.filters(call.collection, &call.filters)]).is(with)
                    }
                }
            }
            _ => Formula::Is(self.number(tree), Numbers::compared(op, limit)),
        }
    }

    /// `left op right`, as a statement about the sign of their difference.
    fn ordered(&mut self, left: Term, op: Op, right: Term) -> Formula {
        if left.id == right.id {
            return Formula::constant(op.holds(0.0, 0.0));
        }
        let (left, op, right) = if left.id < right.id { (left, op, right) } else { (right, mirrored(op), left) };
        let sign = |a: f64, b: f64| f64::from(i8::from(a > b) - i8::from(a < b));
        let limits =
            Limits::whole(sign(left.limits.least, right.limits.most), sign(left.limits.most, right.limits.least));
        Formula::Is(self.term(format!("sign {} {}", left.id, right.id), limits), Numbers::compared(op, 0.0))
    }

    pub fn number(&mut self, tree: &Tree<Call>) -> Term {
        self.arithmetic(tree, &Self::call)
    }

    fn arithmetic<Leaf>(&mut self, tree: &Tree<Leaf>, leaf: &impl Fn(&mut Self, &Leaf) -> Term) -> Term {
        match tree {
            Tree::Number(number) => self.term(number.get().to_string(), Limits::exactly(number.get())),
            Tree::Leaf(inner) => leaf(self, inner),
            Tree::Chain(first, rest) => {
                let mut left = self.arithmetic(first, leaf);
                for (op, right) in rest {
                    let right = self.arithmetic(right, leaf);
                    left = self.term(format!("{} {op:?} {}", left.id, right.id), left.limits.apply(*op, right.limits));
                }
                left
            }
        }
    }

    fn call(&mut self, call: &Call) -> Term {
        let mut filters = Vec::from_iter(call.filters.iter().map(|filter| format!("{filter:?}")));
        filters.sort_unstable();
        let name = format!("{:?} {:?} {filters:?}", call.collection, call.aggregate);
        if self.is_doubtful(call) {
            return self.term(format!("doubtful {name}"), Limits::NONE);
        }
        let is_new = !self.terms.contains_key(&name);
        let term = self.term(name, limits_of_call(call));
        if is_new && call.aggregate == Aggregate::Count && !self.solver.is_spent() {
            self.relate_count(call, term);
        }
        term
    }

    /// Taunt minions are never more than minions.
    fn relate_count(&mut self, call: &Call, term: Term) {
        let counted = self.filters(call.collection, &call.filters);
        let earlier = self.counts.iter().rev().take(COUNTS_COMPARED);
        for (_, other, counted_by_other) in earlier.filter(|(collection, ..)| *collection == call.collection) {
            if self.solver.implies(&counted, counted_by_other) {
                self.solver.note_at_most(term, *other);
            }
            if self.solver.implies(counted_by_other, &counted) {
                self.solver.note_at_most(*other, term);
            }
        }
        self.counts.push((call.collection, term, counted));
    }

    /// That an entity of `collection` passes all of `filters`.
    pub fn filters(&mut self, collection: Collection, filters: &[Filter]) -> Formula {
        Formula::All(filters.iter().map(|filter| self.filter(collection, filter)).collect())
    }

    fn filter(&mut self, of: Collection, filter: &Filter) -> Formula {
        match filter {
            Filter::AnyFlag { flags, wanted } => {
                Formula::Any(flags.iter().map(|&flag| self.quality(of, flag)).collect()).is(*wanted)
            }
            Filter::AnyWord { field, words, wanted } => {
                let term = self.term(format!("{of:?} {field:?}"), Limits::NONE);
                Formula::Is(term, Numbers::one_of(words.iter().map(|word| word.0))).is(*wanted)
            }
            Filter::HeroClass { classes, wanted } => {
                let classes = classes.iter().map(|class| self.flag(format!("{of:?} hero_class {class}")));
                Formula::Any(classes.collect()).is(*wanted)
            }
            Filter::Number(quantity, op, operand) => {
                let left = self.quantity(of, *quantity);
                if let Some(limit) = operand.constant() {
                    return Formula::Is(left, Numbers::compared(*op, limit));
                }
                let right = self.arithmetic(operand, &|meaning, &quantity| meaning.quantity(of, quantity));
                self.ordered(left, *op, right)
            }
            Filter::FlagAsNumber(flag, op, operand) => {
                match operand.constant().map(|limit| (op.holds(0.0, limit), op.holds(1.0, limit))) {
                    Some((off, on)) if off == on => Formula::constant(on),
                    Some((_, on)) => self.quality(of, *flag).is(on),
                    None => self.flag(format!("{of:?} {filter:?}")),
                }
            }
        }
    }

    fn quality(&mut self, of: Collection, quality: Quality) -> Formula {
        let index_of = |flag| TYPES.iter().position(|&known| known == flag).map(|index| index as f64);
        match quality {
            Quality::Friendly if of.whose == Side::Opp || !of.zone.is_action() => {
                Formula::constant(of.whose == Side::My)
            }
            Quality::Flag(flag) if let Some(index) = index_of(flag) => {
                let of_zone = match of.zone {
                    Zone::Minions => index_of(Flag::Minion),
                    Zone::Secret => index_of(Flag::Spell),
                    Zone::HeroWeapon => index_of(Flag::Weapon),
                    Zone::Hero => index_of(Flag::Hero),
                    Zone::HeroPower | Zone::Locations => Some(TYPES.len() as f64),
                    _ => None,
                };
                let term = self.term(format!("{of:?} type"), of_zone.map_or(Limits::NONE, Limits::exactly));
                Formula::Is(term, Numbers::compared(Op::Equal, index))
            }
            _ => self.flag(format!("{of:?} {quality:?}")),
        }
    }

    fn quantity(&mut self, of: Collection, quantity: Quantity) -> Term {
        self.term(format!("{of:?} {quantity:?}"), Limits::whole(least(quantity), LARGEST))
    }

    fn flag(&mut self, name: String) -> Formula {
        Formula::Is(self.term(name, Limits::TRUTH), Numbers::compared(Op::Equal, 1.0))
    }

    fn term(&mut self, name: String, limits: Limits) -> Term {
        let next = self.terms.len();
        Term { id: *self.terms.entry(name).or_insert(next), limits }
    }
}

fn limits_of_call(call: &Call) -> Limits {
    let most_entities = match call.collection.zone {
        zone if zone.is_single() => 1.0,
        Zone::Minions => MOST_MINIONS,
        _ => LARGEST,
    };
    match call.aggregate {
        Aggregate::Count => Limits::whole(0.0, most_entities),
        Aggregate::Min(quantity) | Aggregate::Max(quantity) => Limits::whole(least(quantity), LARGEST),
        Aggregate::Sum(quantity) => Limits::whole(least(quantity) * most_entities, LARGEST * most_entities),
        Aggregate::Average(quantity) => Limits { least: least(quantity), most: LARGEST, is_whole: false },
    }
}

/// The least that a number is in a game.
fn least(quantity: Quantity) -> f64 {
    match quantity {
        Quantity::Stat(Stat::Health | Stat::Durability | Stat::SpellPower) => i32::MIN.into(),
        Quantity::Side(SideStat::QuestProgress) => -1.0,
        _ => 0.0,
    }
}

/// The comparison that means the same when its sides are swapped.
fn mirrored(op: Op) -> Op {
    match op {
        Op::Less => Op::Greater,
        Op::AtMost => Op::AtLeast,
        Op::Greater => Op::Less,
        Op::AtLeast => Op::AtMost,
        same => same,
    }
}
