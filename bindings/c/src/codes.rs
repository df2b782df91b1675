//! The numbers that stand for flags, zones, stats and edits.
//!
//! A position in these lists is a number in callers' binaries, so add only at the end. The library's own order is
//! free to change. The constants in the header and in the C# example are generated from here.

use std::array;
use std::sync::LazyLock;

use packmill::cards::{Field, Flag, Flags, Side, SideFlag, SideStat, Stat, Zone};

pub(crate) const OWNERS: [Side; 2] = [Side::My, Side::Opp];

#[rustfmt::skip]
pub(crate) const ZONES: [Zone; 14] = {
    use Zone::*;
    [
        Player, Hero, HeroPower, HeroWeapon, Minions, Locations, Secret, Hand, Deck, Graveyard, Played, Acting, Target,
        Discover,
    ]
};

#[rustfmt::skip]
pub(crate) const FLAGS: [Flag; 43] = {
    use Flag::*;
    [
        Taunt, DivineShield, Stealthed, Windfury, Charge, Frozen, Tired, Damaged, Battlecry, Deathrattle, Silenced,
        Poisonous, Lifesteal, Rush, Immune, Secret, Combo, Enrage, Enraged, Silence, Inspire, Echo, Magnetic, Reborn,
        Invoke, OutcastActivating, Spellburst, SpellburstTriggered, Frenzy, FrenzyTriggered, Corrupt, Corrupted, Infuse,
        Infused, Tradeable, HonorableKill, Overheal, Finale, Titan, Forge, PowerUp, PlayedDuplicate, SpellPowerDouble,
    ]
};

#[rustfmt::skip]
pub(crate) const TRAITS: [Flag; 26] = {
    use Flag::*;
    [
        Minion, Spell, Weapon, Hero, Murloc, Pirate, Beast, Totem, Demon, Dragon, Mech, Elemental, Naga, Undead, Mage,
        Warrior, Druid, Paladin, Rogue, Shaman, Warlock, Hunter, Priest, DemonHunter, DeathKnight, Neutral,
    ]
};

/// `None` is the bit that says that a quest is running, which the library keeps as a progress other than -1.
pub(crate) const SIDE_FLAGS: [Option<SideFlag>; 3] = [Some(SideFlag::Coin), Some(SideFlag::HeroAttackedThisTurn), None];

#[rustfmt::skip]
pub(crate) const STATS: [Field; 16] = {
    use {Field::{SideStat as OfSide, Stat as Own}, SideStat::*, Stat::*};
    [
        Own(Attack), Own(Health), Own(Cost), Own(Durability), Own(Armor), Own(HealthMin), Own(Overload),
        Own(SpellPower), Own(PlayedTurn), Own(InfuseProgress), OfSide(Mana), OfSide(MaxMana), OfSide(Corpse),
        OfSide(JadeBuff), OfSide(InvokeCounter), OfSide(QuestProgress),
    ]
};

#[derive(Clone, Copy, Debug, PartialEq, strum::IntoStaticStr, strum::VariantArray)]
#[strum(serialize_all = "snake_case")]
pub(crate) enum EditKind {
    SetTag,
    SetStat,
    SetFlags,
    ClearFlags,
    Replace,
    Add,
    Remove,
    Clear,
    Move,
    Copy,
    SetTurn,
}

pub(crate) const EDITS: &[EditKind] = <EditKind as strum::VariantArray>::VARIANTS;

#[inline]
pub(crate) fn place(owner: u16, zone: u16) -> Option<(Side, Zone)> {
    Some((*OWNERS.get(usize::from(owner))?, *ZONES.get(usize::from(zone))?))
}

pub(crate) static FLAG_BITS: LazyLock<BitTable<{ FLAGS.len().div_ceil(8) }>> = LazyLock::new(|| BitTable::new(&FLAGS));
pub(crate) static TRAIT_BITS: LazyLock<BitTable<{ TRAITS.len().div_ceil(8) }>> =
    LazyLock::new(|| BitTable::new(&TRAITS));

/// Turns a caller's bits into flags a byte at a time, which needs no branch.
pub(crate) struct BitTable<const BYTES: usize>([[Flags; 256]; BYTES]);

impl<const BYTES: usize> BitTable<BYTES> {
    fn new(flags: &[Flag]) -> Self {
        Self(array::from_fn(|byte| {
            array::from_fn(|value| {
                let set = flags.iter().skip(8 * byte).zip(0..8).filter(|(_, bit)| value >> bit & 1 != 0);
                set.fold(Flags::NONE, |all, (&flag, _)| all | flag)
            })
        }))
    }

    #[inline]
    pub(crate) fn flags(&self, bits: u64) -> Flags {
        self.0.iter().zip(bits.to_le_bytes()).fold(Flags::NONE, |all, (table, byte)| all | table[usize::from(byte)])
    }
}
