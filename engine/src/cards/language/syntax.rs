//! What an expression is made of.

use std::ops::Range;

use super::tree::{Op, Tree};
use crate::cards::board::{Flag, Flags, Place, Side, SideFlag, SideStat, Stat, Word, Zone};

/// A parsed condition or value.
#[derive(Debug)]
pub struct Expression {
    pub text: String,
    pub tree: Tree<Call>,
}

/// `my_minions(count(), taunt)`.
#[derive(Clone, Debug)]
pub struct Call {
    pub collection: Collection,
    pub aggregate: Aggregate,
    pub filters: Vec<Filter>,
    pub span: Range<usize>,
    /// Where each filter is.
    pub filter_spans: Vec<Range<usize>>,
}

/// A zone as seen by the card that speaks: `my` is that card's owner.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Collection {
    pub whose: Side,
    pub zone: Zone,
}

impl Collection {
    /// Where its entities are. `my_self`, `my_target` and `my_discover` reach both sides.
    #[inline]
    pub fn places(self, viewpoint: Side) -> impl Iterator<Item = Place> {
        let first = if self.whose == Side::My { viewpoint } else { viewpoint.other() };
        let count = if self.whose == Side::My && self.zone.is_action() { 2 } else { 1 };
        [first, first.other()].into_iter().take(count).map(move |side| Place { side, zone: self.zone })
    }
}

/// `turn()` is `Max(Turn)`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Aggregate {
    Count,
    Min(Quantity),
    Max(Quantity),
    Sum(Quantity),
    Average(Quantity),
}

/// A number that can be read through an entity.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Quantity {
    Stat(Stat),
    Side(SideStat),
    Turn,
}

/// A flag that can be read through an entity.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Quality {
    Flag(Flag),
    Side(SideFlag),
    Friendly,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum WordField {
    CardId,
    DeckType,
}

/// A test of one entity. `wanted` is false for "none of these".
#[derive(Clone, Debug)]
pub enum Filter {
    AnyFlag {
        flags: Vec<Quality>,
        wanted: bool,
    },
    AnyWord {
        field: WordField,
        words: Vec<Word>,
        wanted: bool,
    },
    HeroClass {
        classes: Flags,
        wanted: bool,
    },
    Number(Quantity, Op, Tree<Quantity>),
    /// A flag compared as 1 or 0.
    FlagAsNumber(Quality, Op, Tree<Quantity>),
}
