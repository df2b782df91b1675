//! One card, hero or player, packed so that the kernels can load it whole.

use std::fmt;

use super::flags::{FLAG_BITS, Flags, WIDE_BIT};
use super::names::{Flag, Stat, Zone};
use super::word::Word;

/// An entity's bytes are the card id, the first numbers, the flags, and the other numbers.
pub(crate) const BYTES: usize = 24;
/// The first bytes, which hold what nearly every rule reads.
pub(crate) type Row = [u8; 16];

pub(crate) const CARD_BYTE: usize = 0;
const FIRST_NUMBER_BYTE: usize = 2;
pub(crate) const FIRST_FLAG_BYTE: usize = 8;
/// The byte whose top bit says that the entity's bytes do not tell the whole truth.
pub(crate) const WIDE_BYTE: usize = FIRST_FLAG_BYTE + WIDE_BIT / 8;
const WIDE_MASK: u8 = 1 << (WIDE_BIT % 8);

/// The numbers are the stats, and then the damage.
const DAMAGE: usize = Stat::ALL.len();
const NUMBERS: usize = DAMAGE + 1;

/// Where a number is among the bytes.
#[inline]
pub(crate) const fn number_byte(number: usize) -> usize {
    let byte = FIRST_NUMBER_BYTE + number;
    if byte < FIRST_FLAG_BYTE { byte } else { byte + FLAG_BITS / 8 }
}

const _: () = assert!(
    number_byte(DAMAGE) < BYTES && FIRST_FLAG_BYTE + 16 == BYTES && WIDE_MASK == 0x80 && size_of::<Entity>() == 32
);

/// A card, hero or player.
///
/// It takes 32 bytes, and allocates only while one of its numbers lies outside -128..=127, or its card id
/// was made after the first 65,535.
///
/// ```
/// use packmill::cards::{Entity, Flag, Stat};
///
/// let raptor = Entity::minion(3, 2).with_card("CS2_172").with_stat(Stat::Cost, 2).with(Flag::Beast);
/// assert!(raptor.has(Flag::Beast) && raptor.stat(Stat::Attack) == 3);
/// ```
#[derive(Default, PartialEq, Eq)]
#[repr(C, align(32))]
pub struct Entity {
    bytes: [u8; BYTES],
    wide: Option<Box<Wide>>,
}

/// The numbers and the card id in full, while one does not fit its bytes.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Wide {
    numbers: [i32; NUMBERS],
    card: Word,
}

impl Entity {
    /// An entity with no card id, no flags and every number 0.
    #[inline]
    pub const fn new() -> Self {
        Self { bytes: [0; BYTES], wide: None }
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

    /// Gives it the type of the zone that it has come to, in place of its own, if that zone has one.
    #[inline]
    pub fn take_type_of(&mut self, zone: Zone) {
        let flags = Self::default_in(zone).flags();
        if flags != Flags::NONE {
            self.replace_flags(Flags::TYPES | flags, flags);
        }
    }

    /// A minion.
    pub fn minion(attack: i32, health: i32) -> Self {
        Self::default_in(Zone::Minions).with_stat(Stat::Attack, attack).with_stat(Stat::Health, health)
    }

    /// Its card id.
    #[inline]
    pub fn card(&self) -> Word {
        match &self.wide {
            Some(wide) => wide.card,
            None => Word(u16::from_le_bytes([self.bytes[CARD_BYTE], self.bytes[CARD_BYTE + 1]]).into()),
        }
    }

    /// Sets its card id.
    #[inline]
    pub fn set_card(&mut self, card: Word) {
        if self.wide.is_some() || u16::try_from(card.0).is_err() {
            self.change_wide(|wide| wide.card = card);
        }
        self.bytes[CARD_BYTE..][..2].copy_from_slice(&card.0.to_le_bytes()[..2]);
    }

    /// Whether it has `flag`.
    #[inline]
    pub fn has(&self, flag: Flag) -> bool {
        let bit = Flags::bit_of(flag);
        self.bytes[FIRST_FLAG_BYTE + bit / 8] >> (bit % 8) & 1 != 0
    }

    /// All its flags.
    #[inline]
    pub fn flags(&self) -> Flags {
        Flags(self.flag_word() & Flags::ALL.0)
    }

    /// The bytes from the first flag on.
    #[inline]
    fn flag_word(&self) -> u128 {
        u128::from_le_bytes(*self.bytes.last_chunk().expect("the flags start 16 bytes from the end"))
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
        let word = self.flag_word() & !among.0 | flags.0 & among.0;
        self.bytes[FIRST_FLAG_BYTE..].copy_from_slice(&word.to_le_bytes());
    }

    /// One of its numbers.
    #[inline]
    pub fn stat(&self, stat: Stat) -> i32 {
        self.number(stat as usize)
    }

    /// Sets one of its numbers.
    #[inline]
    pub fn set_stat(&mut self, stat: Stat, value: i32) {
        self.set_number(stat as usize, value);
    }

    /// The GameTag DAMAGE, as it was last [set](Self::set_tag). No rule reads it.
    #[inline]
    pub fn damage(&self) -> i32 {
        self.number(DAMAGE)
    }

    /// Says how much damage its `health` already allows for, and changes nothing else.
    #[inline]
    pub fn set_damage(&mut self, damage: i32) {
        self.set_number(DAMAGE, damage);
    }

    #[inline]
    fn number(&self, number: usize) -> i32 {
        match &self.wide {
            Some(wide) => wide.numbers[number],
            None => self.bytes[number_byte(number)].cast_signed().into(),
        }
    }

    #[inline]
    fn set_number(&mut self, number: usize, value: i32) {
        if self.wide.is_some() || i8::try_from(value).is_err() {
            self.change_wide(|wide| wide.numbers[number] = value);
        }
        self.bytes[number_byte(number)] = value as u8;
    }

    #[cold]
    fn change_wide(&mut self, change: impl FnOnce(&mut Wide)) {
        let mut wide = Wide { numbers: std::array::from_fn(|number| self.number(number)), card: self.card() };
        change(&mut wide);
        let fits = u16::try_from(wide.card.0).is_ok() && wide.numbers.iter().all(|&value| i8::try_from(value).is_ok());
        self.wide = (!fits).then(|| Box::new(wide));
        self.bytes[WIDE_BYTE] = self.bytes[WIDE_BYTE] & !WIDE_MASK | if fits { 0 } else { WIDE_MASK };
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
    pub(crate) fn bytes(&self) -> &[u8; BYTES] {
        &self.bytes
    }

    #[inline]
    pub(crate) fn row(&self) -> &Row {
        self.bytes.first_chunk().expect("a row is a part of the bytes")
    }

    /// Whether a number or the card id is too large for the narrow lanes.
    #[inline]
    pub(crate) fn is_wide(&self) -> bool {
        self.wide.is_some()
    }

    #[cold]
    #[inline(never)]
    fn clone_wide_from(&mut self, source: &Self) {
        self.wide.clone_from(&source.wide);
    }
}

/// Written out so that copying a narrow entity is two moves and a test, in the caller's own loop.
impl Clone for Entity {
    #[inline]
    fn clone(&self) -> Self {
        Self { bytes: self.bytes, wide: self.wide.as_deref().map(boxed) }
    }

    #[inline]
    fn clone_from(&mut self, source: &Self) {
        self.bytes = source.bytes;
        if self.is_wide() | source.is_wide() {
            self.clone_wide_from(source);
        }
    }
}

#[cold]
#[inline(never)]
fn boxed(wide: &Wide) -> Box<Wide> {
    Box::new(*wide)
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
