//! The parts of a board that are not entities.

use super::names::{Side, SideFlag, SideStat};
use super::word::Word;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Header {
    pub sides: [SideState; 2],
    pub turn: i32,
    pub bonus: f64,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct SideState {
    pub stats: [i32; SideStat::ALL.len()],
    pub flags: [bool; SideFlag::ALL.len()],
    pub deck_type: Word,
    /// The tag TEMP_RESOURCES, which is a part of the mana. No rule reads it.
    pub temporary_mana: i32,
}

impl SideState {
    pub const DEFAULT: Self = {
        let mut stats = [0; SideStat::ALL.len()];
        stats[SideStat::QuestProgress as usize] = -1;
        Self { stats, flags: [false; SideFlag::ALL.len()], deck_type: Word::NONE, temporary_mana: 0 }
    };
}

impl Header {
    /// That of the board `{}`.
    pub const DEFAULT: Self = Self { sides: [SideState::DEFAULT; 2], turn: 1, bonus: 0.0 };

    #[inline]
    pub fn side(&self, side: Side) -> &SideState {
        &self.sides[side as usize]
    }

    #[inline]
    pub fn side_mut(&mut self, side: Side) -> &mut SideState {
        &mut self.sides[side as usize]
    }

    /// Adding 0 turns -0 into 0.
    #[inline]
    pub fn set_bonus(&mut self, bonus: f64) {
        self.bonus = if bonus.is_finite() { bonus + 0.0 } else { 0.0 };
    }
}
