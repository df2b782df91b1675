//! The plain interpreter: one board, straight from the syntax tree, exact for any input.
//!
//! It defines what every faster path must answer, and takes the boards that do not fit their narrow lanes.

use super::board::{Board, Entity, Flag, Side, Zone};
use super::config::RuleList;
use super::language::{Aggregate, Call, Expression, Filter, Quality, Quantity, WordField, finite};

/// What `self`, `target` and `discover` hold.
#[derive(Clone, Copy)]
pub enum Action<'a> {
    /// What the board says.
    OfBoard,
    Nothing,
    /// `self` is this entity, owned by the viewpoint, and the other two are empty.
    Only(&'a Entity),
}

/// A board as one side's rules see it.
#[derive(Clone, Copy)]
pub struct Scene<'a> {
    pub board: &'a Board,
    pub viewpoint: Side,
    pub action: Action<'a>,
}

impl<'a> Scene<'a> {
    pub fn of(board: &'a Board) -> Self {
        Self { board, viewpoint: Side::My, action: Action::OfBoard }
    }

    pub fn evaluate(&self, expression: &Expression) -> f64 {
        expression.tree.evaluate(&|call| self.call(call))
    }

    /// The index of the first rule that holds.
    pub fn matching_rule(&self, list: &RuleList) -> Option<usize> {
        list.rules.iter().position(|rule| self.evaluate(&rule.condition) != 0.0)
    }

    /// The index and value of the first rule that holds.
    pub fn first_match(&self, list: &RuleList) -> Option<(usize, f64)> {
        self.matching_rule(list).map(|index| (index, self.evaluate(&list.rules[index].value)))
    }

    pub fn call(&self, call: &Call) -> f64 {
        let (mut count, mut total) = (0_usize, 0_i64);
        for place in call.collection.places(self.viewpoint) {
            let entities = match self.action {
                Action::Only(entity) if place.zone == Zone::Acting && place.side == self.viewpoint => {
                    std::slice::from_ref(entity)
                }
                Action::Only(_) | Action::Nothing if place.zone.is_action() => &[],
                _ => self.board.at(place),
            };
            for entity in entities {
                if call.filters.iter().all(|filter| self.passes(filter, place.side, entity)) {
                    let read = |quantity| i64::from(self.quantity(quantity, place.side, entity));
                    total = match call.aggregate {
                        Aggregate::Count => total + 1,
                        Aggregate::Min(quantity) if count > 0 => total.min(read(quantity)),
                        Aggregate::Max(quantity) if count > 0 => total.max(read(quantity)),
                        Aggregate::Min(quantity) | Aggregate::Max(quantity) => read(quantity),
                        Aggregate::Sum(quantity) | Aggregate::Average(quantity) => total + read(quantity),
                    };
                    count += 1;
                }
            }
        }
        let total = total as f64;
        if matches!(call.aggregate, Aggregate::Average(_)) { finite(total / count as f64) } else { total }
    }

    fn passes(&self, filter: &Filter, side: Side, entity: &Entity) -> bool {
        let number = |quantity: &Quantity| f64::from(self.quantity(*quantity, side, entity));
        match filter {
            Filter::AnyFlag { flags, wanted } => flags.iter().any(|&flag| self.quality(flag, side, entity)) == *wanted,
            Filter::AnyWord { field: WordField::CardId, words, wanted } => words.contains(&entity.card()) == *wanted,
            Filter::AnyWord { field: WordField::DeckType, words, wanted } => {
                words.contains(&self.board.deck_type(side)) == *wanted
            }
            Filter::HeroClass { classes, wanted } => {
                let hero = &self.board.zone(side, Zone::Hero)[0];
                Flag::ALL[Flag::Mage as usize..].iter().any(|&class| classes.contains(class) && hero.has(class))
                    == *wanted
            }
            Filter::Number(quantity, op, operand) => op.holds(number(quantity), operand.evaluate(&number)),
            Filter::FlagAsNumber(flag, op, operand) => {
                op.holds(self.quality(*flag, side, entity).into(), operand.evaluate(&number))
            }
        }
    }

    fn quantity(&self, quantity: Quantity, side: Side, entity: &Entity) -> i32 {
        match quantity {
            Quantity::Stat(stat) => entity.stat(stat),
            Quantity::Side(stat) => self.board.side_stat(side, stat),
            Quantity::Turn => self.board.turn(),
        }
    }

    fn quality(&self, quality: Quality, side: Side, entity: &Entity) -> bool {
        match quality {
            Quality::Flag(flag) => entity.has(flag),
            Quality::Side(flag) => self.board.side_flag(side, flag),
            Quality::Friendly => side == self.viewpoint,
        }
    }
}
