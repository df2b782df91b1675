//! A plane is one byte of every entity in a zone: the unit that is stored, loaded and tested.

use crate::cards::board::entity::{CARD_BYTE, FIRST_STAT_BYTE, Row, STATS_IN_ROW};
use crate::cards::board::{Board, Entity, Flag, Side, SideFlag, SideStat, Stat, Zone};
use crate::cards::language::{Quantity, WordField};

/// The bytes of the [`Row`], then the other stats, then the side's bytes, which every entity of the side repeats.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Plane(u8);

const RARE_STATS: u8 = size_of::<Row>() as u8;
const SIDE_STATS: u8 = RARE_STATS + (Stat::ALL.len() - STATS_IN_ROW) as u8;
const TURN: u8 = SIDE_STATS + SideStat::ALL.len() as u8;
const SIDE_FLAGS: u8 = TURN + 1;
const DECK_TYPE: u8 = SIDE_FLAGS + 1;
/// Copies of the two bytes of the hero's row that hold its classes.
const HERO_CLASS: u8 = DECK_TYPE + 2;
const FIRST_CLASS_BYTE: u8 = Flag::Mage as u8 / 8;

impl Plane {
    /// The plane and the bit in it.
    pub fn of_flag(flag: Flag) -> (Self, u8) {
        (Self(flag as u8 / 8), 1 << (flag as u8 % 8))
    }

    pub fn of_hero_class(class: Flag) -> (Self, u8) {
        let (Self(byte), bit) = Self::of_flag(class);
        (Self(HERO_CLASS + byte - FIRST_CLASS_BYTE), bit)
    }

    pub fn of_side_flag(flag: SideFlag) -> (Self, u8) {
        (Self(SIDE_FLAGS), 1 << flag as u8)
    }

    #[inline]
    pub fn of_quantity(quantity: Quantity) -> Self {
        Self(match quantity {
            Quantity::Stat(stat) if (stat as usize) < STATS_IN_ROW => FIRST_STAT_BYTE as u8 + stat as u8,
            Quantity::Stat(stat) => RARE_STATS + stat as u8 - STATS_IN_ROW as u8,
            Quantity::Side(stat) => SIDE_STATS + stat as u8,
            Quantity::Turn => TURN,
        })
    }

    /// The low and the high byte of a word.
    pub fn of_word(field: WordField) -> [Self; 2] {
        let low = if field == WordField::CardId { CARD_BYTE as u8 } else { DECK_TYPE };
        [Self(low), Self(low + 1)]
    }

    /// The plane and all its bits.
    pub fn whole(self) -> (Self, u8) {
        (self, u8::MAX)
    }

    /// Which byte of the row it is, if it is one.
    #[inline]
    pub fn row_byte(self) -> Option<usize> {
        (self.0 < RARE_STATS).then_some(self.0.into())
    }

    #[inline]
    pub fn is_of_side(self) -> bool {
        self.0 >= SIDE_STATS
    }

    /// The byte of an entity that is not wide, for a plane that is not of the side.
    #[inline]
    pub fn read_entity(self, entity: &Entity) -> i8 {
        match self.row_byte() {
            Some(byte) => entity.row()[byte].cast_signed(),
            None => entity.stat(Stat::ALL[STATS_IN_ROW + usize::from(self.0 - RARE_STATS)]) as i8,
        }
    }

    /// The byte of a side, or `None` if its field does not fit.
    #[inline(always)]
    pub fn read_side(self, board: &Board, side: Side) -> Option<i8> {
        match self.0 {
            ..TURN => board.side_stat(side, SideStat::ALL[usize::from(self.0 - SIDE_STATS)]).try_into().ok(),
            TURN => board.turn().try_into().ok(),
            SIDE_FLAGS => {
                Some(SideFlag::ALL.iter().map(|&flag| i8::from(board.side_flag(side, flag)) << flag as u8).sum())
            }
            DECK_TYPE..HERO_CLASS => {
                let word = u16::try_from(board.deck_type(side).0).ok()?;
                Some(word.to_le_bytes()[usize::from(self.0 - DECK_TYPE)].cast_signed())
            }
            HERO_CLASS.. => {
                Some(Self(self.0 - HERO_CLASS + FIRST_CLASS_BYTE).read_entity(&board.zone(side, Zone::Hero)[0]))
            }
        }
    }
}

/// A set of planes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Planes(pub u64);

impl Planes {
    pub fn insert(&mut self, plane: Plane) {
        self.0 |= 1 << plane.0;
    }

    #[inline]
    pub fn len(self) -> usize {
        self.0.count_ones() as usize
    }

    /// How many planes of the set come before `plane`.
    #[inline]
    pub fn rank(self, plane: Plane) -> usize {
        (self.0 & ((1 << plane.0) - 1)).count_ones() as usize
    }

    #[inline]
    pub fn iter(self) -> impl Iterator<Item = Plane> {
        let mut rest = self.0;
        std::iter::from_fn(move || {
            let first = (rest != 0).then(|| Plane(rest.trailing_zeros() as u8));
            rest &= rest.wrapping_sub(1);
            first
        })
    }
}
