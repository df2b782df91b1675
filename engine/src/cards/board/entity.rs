//! One card, hero or player, packed so that the kernels can load it whole.

use std::fmt;

use super::{Flag, Flags, Stat, Word, Zone};

/// The bytes that nearly every rule reads: the flags, the first five stats and the low half of the card id.
pub(crate) type Row = [u8; 16];

pub(crate) const FIRST_STAT_BYTE: usize = 9;
pub(crate) const CARD_BYTE: usize = 14;
pub(crate) const STATS_IN_ROW: usize = CARD_BYTE - FIRST_STAT_BYTE;
/// The byte whose top bit says that the entity's bytes do not tell the whole truth.
pub(crate) const WIDE_BYTE: usize = FIRST_STAT_BYTE - 1;
const WIDE_BIT: u8 = 0x80;
const ALL_FLAGS: u128 = (1 << Flag::ALL.len()) - 1;
const STATS: usize = Stat::ALL.len();

const _: () = assert!(Flag::ALL.len() < 8 * FIRST_STAT_BYTE && size_of::<Entity>() == 32);

/// A card, hero or player.
///
/// It takes 32 bytes, and allocates only while one of its numbers lies outside -128..=127.
///
/// ```
/// use packmill::cards::{Entity, Flag, Stat};
///
/// let raptor = Entity::minion(3, 2).with_card("CS2_172").with_stat(Stat::Cost, 2).with(Flag::Beast);
/// assert!(raptor.has(Flag::Beast) && raptor.stat(Stat::Attack) == 3);
/// ```
#[derive(Clone, Default, PartialEq, Eq)]
#[repr(C, align(32))]
pub struct Entity {
    row: Row,
    rare_stats: [u8; STATS - STATS_IN_ROW],
    card_high: u16,
    /// Every stat in full, while one does not fit its byte.
    wide: Option<Box<[i32; STATS]>>,
}

impl Entity {
    /// An entity with no card id, no flags and every number 0.
    pub const fn new() -> Self {
        Self { row: [0; 16], rare_stats: [0; STATS - STATS_IN_ROW], card_high: 0, wide: None }
    }

    /// What `{}` means in `zone` of a board line: a hero has 30 health, a secret is a spell, and so on.
    #[inline]
    pub fn default_in(zone: Zone) -> Self {
        match zone {
            Zone::Hero => Self::new().with(Flag::Hero).with_stat(Stat::Health, 30),
            Zone::HeroWeapon => Self::new().with(Flag::Weapon),
            Zone::Minions => Self::new().with(Flag::Minion),
            Zone::Secret => Self::new().with(Flag::Spell | Flag::Secret),
            _ => Self::new(),
        }
    }

    /// `count` of [`default_in`](Self::default_in). Cloning one is slower, since a clone may allocate.
    #[cfg(feature = "arrow")]
    #[inline]
    pub(crate) fn defaults_in(zone: Zone, count: usize) -> impl Iterator<Item = Self> {
        let row = Self::default_in(zone).row;
        (0..count).map(move |_| Self { row, ..Self::new() })
    }

    /// A minion.
    pub fn minion(attack: i32, health: i32) -> Self {
        Self::default_in(Zone::Minions).with_stat(Stat::Attack, attack).with_stat(Stat::Health, health)
    }

    /// Its card id.
    #[inline]
    pub fn card(&self) -> Word {
        let low = u16::from_le_bytes([self.row[CARD_BYTE], self.row[CARD_BYTE + 1]]);
        Word(u32::from(self.card_high) << 16 | u32::from(low))
    }

    /// Sets its card id.
    #[inline]
    pub fn set_card(&mut self, card: Word) {
        self.row[CARD_BYTE..].copy_from_slice(&card.0.to_le_bytes()[..2]);
        self.card_high = (card.0 >> 16) as u16;
        self.mark_width();
    }

    /// Whether it has `flag`.
    #[inline]
    pub fn has(&self, flag: Flag) -> bool {
        self.row[flag as usize / 8] >> (flag as usize % 8) & 1 != 0
    }

    /// All its flags.
    #[inline]
    pub fn flags(&self) -> Flags {
        Flags(u128::from_le_bytes(self.row) & ALL_FLAGS)
    }

    /// Turns flags on or off.
    #[inline]
    pub fn set(&mut self, flags: impl Into<Flags>, on: bool) {
        let flags = flags.into();
        self.replace_flags(flags, if on { flags } else { Flags::NONE });
    }

    /// Makes the flags in `among` those of `flags`.
    #[inline]
    pub(crate) fn replace_flags(&mut self, among: Flags, flags: Flags) {
        self.row = (u128::from_le_bytes(self.row) & !among.0 | flags.0 & among.0).to_le_bytes();
    }

    /// One of its numbers.
    #[inline]
    pub fn stat(&self, stat: Stat) -> i32 {
        match (&self.wide, (stat as usize).checked_sub(STATS_IN_ROW)) {
            (Some(wide), _) => wide[stat as usize],
            (None, Some(rare)) => self.rare_stats[rare].cast_signed().into(),
            (None, None) => self.row[FIRST_STAT_BYTE + stat as usize].cast_signed().into(),
        }
    }

    /// Sets one of its numbers.
    #[inline]
    pub fn set_stat(&mut self, stat: Stat, value: i32) {
        if self.wide.is_some() || i8::try_from(value).is_err() {
            self.set_wide_stat(stat, value);
        }
        match (stat as usize).checked_sub(STATS_IN_ROW) {
            Some(rare) => self.rare_stats[rare] = value as u8,
            None => self.row[FIRST_STAT_BYTE + stat as usize] = value as u8,
        }
    }

    #[cold]
    fn set_wide_stat(&mut self, stat: Stat, value: i32) {
        let mut stats: [i32; STATS] = std::array::from_fn(|index| self.stat(Stat::ALL[index]));
        stats[stat as usize] = value;
        self.wide = stats.iter().any(|&value| i8::try_from(value).is_err()).then(|| Box::new(stats));
        self.mark_width();
    }

    #[inline]
    fn mark_width(&mut self) {
        let is_wide = self.wide.is_some() || self.card_high != 0;
        self.row[WIDE_BYTE] = self.row[WIDE_BYTE] & !WIDE_BIT | if is_wide { WIDE_BIT } else { 0 };
    }

    /// The same entity with this card id.
    #[must_use]
    pub fn with_card(mut self, card: impl Into<Word>) -> Self {
        self.set_card(card.into());
        self
    }

    /// The same entity with these flags on.
    #[must_use]
    #[inline]
    pub fn with(mut self, flags: impl Into<Flags>) -> Self {
        self.set(flags, true);
        self
    }

    /// The same entity with this number.
    #[must_use]
    #[inline]
    pub fn with_stat(mut self, stat: Stat, value: i32) -> Self {
        self.set_stat(stat, value);
        self
    }

    #[inline]
    pub(crate) fn row(&self) -> &Row {
        &self.row
    }

    /// Whether a number or the card id is too large for the narrow lanes.
    #[inline]
    pub(crate) fn is_wide(&self) -> bool {
        self.row[WIDE_BYTE] & WIDE_BIT != 0
    }
}

impl fmt::Debug for Entity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = f.debug_struct("Entity");
        for &stat in Stat::ALL.iter().filter(|&&stat| self.stat(stat) != 0) {
            fields.field(stat.name(), &self.stat(stat));
        }
        fields.field("card", &self.card()).field("flags", &self.flags()).finish()
    }
}
