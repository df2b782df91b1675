//! Sets of flags.

use std::fmt;
use std::ops::BitOr;

use super::names::{Field, Flag};

/// An entity's flag bits are its *traits* (type, races and classes), the bit that marks it as wide, and its keywords.
/// There is room for 31 traits and 56 keywords, and no bit's position is stored or seen outside this crate.
pub(crate) const FLAG_BITS: usize = 88;
pub(crate) const WIDE_BIT: usize = 31;
pub(crate) const TRAIT_BYTES: usize = 4;
const FIRST_KEYWORD_BIT: usize = 8 * TRAIT_BYTES;
const KEYWORDS: usize = Flag::Minion as usize;

const _: () = assert!(Flag::ALL.len() - KEYWORDS <= WIDE_BIT && FIRST_KEYWORD_BIT + KEYWORDS <= FLAG_BITS);

/// A set of [`Flag`]s.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Flags(pub(super) u128);

impl Flags {
    /// The empty set.
    pub const NONE: Self = Self(0);
    pub(crate) const TYPES: Self = Self::span(Flag::Minion, Flag::Hero);
    pub(crate) const RACES: Self = Self::span(Flag::Murloc, Flag::Undead);
    pub(crate) const CLASSES: Self = Self::span(Flag::Mage, Flag::Neutral);
    pub(super) const ALL: Self =
        Self(Self::span(Flag::ALL[0], Flag::ALL[KEYWORDS - 1]).0 | Self::TYPES.0 | Self::RACES.0 | Self::CLASSES.0);

    const fn span(first: Flag, last: Flag) -> Self {
        Self((2 << Self::bit_of(last)) - (1 << Self::bit_of(first)))
    }

    #[inline]
    pub(crate) const fn bit_of(flag: Flag) -> usize {
        match (flag as usize).checked_sub(KEYWORDS) {
            Some(among_traits) => among_traits,
            None => FIRST_KEYWORD_BIT + flag as usize,
        }
    }

    /// The bits of its type, races and classes.
    #[inline]
    pub(crate) fn traits(self) -> u32 {
        self.0 as u32
    }

    /// What a board line's `type` stands for, ignoring case. `None` if there is no such type.
    #[inline]
    pub fn of_type(name: &str) -> Option<Self> {
        let has_no_flag = || ["heropower", "location"].iter().any(|known| known.eq_ignore_ascii_case(name));
        Self::find(Flag::Minion, Flag::Hero, name).or_else(|| has_no_flag().then_some(Self::NONE))
    }

    /// What a name in a board line's `race` stands for, ignoring case. Empty for a race that no filter names.
    #[inline]
    pub fn of_race(name: &str) -> Self {
        Self::find(Flag::Murloc, Flag::Undead, name).unwrap_or_else(|| match name {
            _ if name.eq_ignore_ascii_case("all") => Self::RACES,
            _ if name.eq_ignore_ascii_case("mechanical") => Flag::Mech.into(),
            _ => Self::NONE,
        })
    }

    /// What a name in a board line's `class` stands for, ignoring case. Empty for a class that no filter names.
    #[inline]
    pub fn of_class(name: &str) -> Self {
        Self::find(Flag::Mage, Flag::Neutral, name).unwrap_or_default()
    }

    #[inline(always)]
    fn find(first: Flag, last: Flag, name: &str) -> Option<Self> {
        let among = &Flag::ALL[first as usize..=last as usize];
        let exact = Flag::from_name(name).filter(|flag| (first..=last).contains(flag));
        exact.or_else(|| among.iter().copied().find(|flag| flag.name().eq_ignore_ascii_case(name))).map(Self::from)
    }

    /// The flags that a field stores.
    pub(crate) fn stored_in(field: Field) -> Self {
        match field {
            Field::Flag(flag) => flag.into(),
            Field::Type => Self::TYPES,
            Field::Race => Self::RACES,
            Field::Class => Self::CLASSES,
            _ => Self::NONE,
        }
    }

    /// Whether `flag` is in the set.
    #[inline]
    pub const fn contains(self, flag: Flag) -> bool {
        self.0 >> Self::bit_of(flag) & 1 != 0
    }

    /// The flags in the set.
    pub fn iter(self) -> impl Iterator<Item = Flag> {
        Flag::ALL.iter().copied().filter(move |&flag| self.contains(flag))
    }
}

impl From<Flag> for Flags {
    #[inline]
    fn from(flag: Flag) -> Self {
        Self(1 << Self::bit_of(flag))
    }
}

impl<T: Into<Flags>> BitOr<T> for Flags {
    type Output = Self;

    #[inline]
    fn bitor(self, other: T) -> Self {
        Self(self.0 | other.into().0)
    }
}

impl<T: Into<Flags>> BitOr<T> for Flag {
    type Output = Flags;

    #[inline]
    fn bitor(self, other: T) -> Flags {
        Flags::from(self) | other
    }
}

impl fmt::Debug for Flags {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_set().entries(self.iter()).finish()
    }
}
