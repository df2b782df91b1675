//! A plane is one byte of every entity in a zone: the unit that is stored, loaded and tested.

use crate::cards::board::entity::{BYTES, CARD_BYTE, FIRST_FLAG_BYTE, Row, number_byte};
use crate::cards::board::flags::TRAIT_BYTES;
use crate::cards::board::{Board, Entity, Flag, Flags, Header, Side, SideFlag, SideStat, Zone};
use crate::cards::language::{Quantity, WordField};

/// The entity's own bytes, then the side's bytes, which every entity of the side repeats.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Plane(u8);

const SIDE_STATS: u8 = BYTES as u8;
const TURN: u8 = SIDE_STATS + SideStat::ALL.len() as u8;
const SIDE_FLAGS: u8 = TURN + 1;
const DECK_TYPE: u8 = SIDE_FLAGS + 1;
/// Copies of the hero's bytes that hold its classes.
const HERO_TRAITS: u8 = DECK_TYPE + 2;

impl Plane {
    /// How many planes come from a board's [`Header`].
    pub const IN_HEADER: usize = (HERO_TRAITS - SIDE_STATS) as usize;

    /// The plane and the bit in it.
    #[inline]
    pub fn of_flag(flag: Flag) -> (Self, u8) {
        let bit = Flags::bit_of(flag);
        (Self((FIRST_FLAG_BYTE + bit / 8) as u8), 1 << (bit % 8))
    }

    pub fn of_hero_class(class: Flag) -> (Self, u8) {
        let (Self(byte), bit) = Self::of_flag(class);
        (Self(HERO_TRAITS + byte - FIRST_FLAG_BYTE as u8), bit)
    }

    /// The planes of the type, races and classes.
    pub fn of_traits() -> [Self; TRAIT_BYTES] {
        std::array::from_fn(|byte| Self((FIRST_FLAG_BYTE + byte) as u8))
    }

    pub fn of_side_flag(flag: SideFlag) -> (Self, u8) {
        (Self(SIDE_FLAGS), 1 << flag as u8)
    }

    #[inline]
    pub fn of_quantity(quantity: Quantity) -> Self {
        Self(match quantity {
            Quantity::Stat(stat) => number_byte(stat as usize) as u8,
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
        Some(self.0.into()).filter(|&byte| byte < size_of::<Row>())
    }

    #[inline]
    pub fn is_of_side(self) -> bool {
        self.0 >= SIDE_STATS
    }

    /// The hero's own plane, if this is a copy of one.
    #[inline]
    pub fn in_hero(self) -> Option<Self> {
        self.0.checked_sub(HERO_TRAITS).map(|byte| Self(FIRST_FLAG_BYTE as u8 + byte))
    }

    /// Its position among the planes that come from the header.
    #[inline]
    pub fn header_index(self) -> usize {
        usize::from(self.0 - SIDE_STATS)
    }

    /// The byte of an entity that is not wide, for a plane that is not of the side.
    #[inline]
    pub fn read_entity(self, entity: &Entity) -> i8 {
        entity.bytes()[usize::from(self.0)].cast_signed()
    }

    /// Which of an entity's bytes it is, for a plane that is not of the side. The bound spares a loop its checks.
    #[inline]
    pub fn entity_byte(self) -> usize {
        usize::from(self.0).min(BYTES - 1)
    }

    /// The byte of a side, or `None` if its field does not fit.
    #[inline(always)]
    pub fn read_side(self, board: &Board, side: Side) -> Option<i8> {
        match self.in_hero() {
            Some(plane) => Some(plane.read_entity(&board.zone(side, Zone::Hero)[0])),
            None => self.read_header(&board.header, side),
        }
    }

    /// The same, for a plane that is not a copy of the hero's.
    #[inline(always)]
    pub fn read_header(self, header: &Header, side: Side) -> Option<i8> {
        let state = header.side(side);
        match self.0 {
            ..TURN => state.stats[self.header_index()].try_into().ok(),
            TURN => header.turn.try_into().ok(),
            SIDE_FLAGS => Some(state.flags.iter().zip(0..).map(|(&on, bit)| i8::from(on) << bit).sum()),
            DECK_TYPE.. => {
                let word = u16::try_from(state.deck_type.0).ok()?;
                Some(word.to_le_bytes()[usize::from(self.0 - DECK_TYPE)].cast_signed())
            }
        }
    }
}

/// A set of planes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Planes(u64);

impl Planes {
    pub fn insert(&mut self, plane: Plane) {
        self.0 |= 1 << plane.0;
    }

    pub fn contains(self, plane: Plane) -> bool {
        self.0 >> plane.0 & 1 != 0
    }

    #[must_use]
    pub fn union(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    /// Those that are an entity's own bytes. They come first.
    #[inline]
    pub fn of_entity(self) -> Self {
        Self(self.0 & ((1 << SIDE_STATS) - 1))
    }

    #[inline]
    pub fn of_side(self) -> Self {
        Self(self.0 & !self.of_entity().0)
    }

    pub fn of_header(self) -> Self {
        Self(self.of_side().0 & ((1 << HERO_TRAITS) - 1))
    }

    #[inline]
    pub fn is_empty(self) -> bool {
        self.0 == 0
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
