//! The weights of the board value, and what each one multiplies.

use crate::cards::board::names::named;
use crate::cards::board::{Flag, Side, SideStat, Stat, Zone};

named! {
    /// `GlobalValues.json` sets these, as `Global<name>` and `OppGlobal<name>`.
    Weight {
        MinionIntrinsicValue = "MinionIntrinsicValue", LocationIntrinsicValue = "LocationIntrinsicValue",
        MinionAttack = "MinionAttack", HeroAttack = "HeroAttack", MinionHealth = "MinionHealth",
        HeroHealth = "HeroHealth", LocationHealth = "LocationHealth", DivineShield = "DivineShield", Taunt = "Taunt",
        Stealth = "Stealth", Windfury = "Windfury", Charge = "Charge", Frozen = "Frozen",
        WeaponAttack = "WeaponAttack", Durability = "Durability", QuestProgressValue = "QuestProgressValue",
        Overload = "Overload", HandCard = "HandCard", Secret = "Secret", HeroPower = "HeroPower",
        DeckCard = "DeckCard",
    }
}

/// Something for each weight of each side.
pub type PerWeight<T> = [[T; Weight::ALL.len()]; 2];

pub fn per_weight<T>(mut make: impl FnMut(Side, Weight) -> T) -> PerWeight<T> {
    [Side::My, Side::Opp].map(|side| std::array::from_fn(|index| make(side, Weight::ALL[index])))
}

impl Weight {
    pub fn key(self, side: Side) -> String {
        format!("{}{self}", if side == Side::My { "Global" } else { "OppGlobal" })
    }

    pub fn from_key(key: &str) -> Option<(Side, Self)> {
        let (side, rest) = key.strip_prefix("Opp").map_or((Side::My, key), |rest| (Side::Opp, rest));
        Some((side, Self::from_name(rest.strip_prefix("Global")?)?))
    }

    pub fn default_for(self, side: Side) -> f64 {
        let by_side = match self {
            Self::MinionIntrinsicValue => [5.32, 9.32],
            Self::LocationIntrinsicValue => [4.32, 7.32],
            Self::MinionAttack | Self::HeroAttack => [0.81, 1.14],
            Self::MinionHealth | Self::HeroHealth | Self::LocationHealth => [1.14, 0.81],
            Self::DivineShield => [2.74; 2],
            Self::Taunt => [1.02; 2],
            Self::Stealth => [1.21; 2],
            Self::Windfury => [0.96; 2],
            Self::Charge => [0.65; 2],
            Self::Frozen => [2.04; 2],
            Self::WeaponAttack => [1.14; 2],
            Self::Durability => [1.22; 2],
            Self::QuestProgressValue => [2.0; 2],
            Self::Overload => [1.68; 2],
            Self::HandCard => [3.0; 2],
            Self::Secret => [4.0; 2],
            Self::HeroPower | Self::DeckCard => [0.0; 2],
        };
        by_side[side as usize]
    }
}

/// What a weight is multiplied by, for each entity.
#[derive(Clone, Copy)]
pub enum Measure {
    One,
    Flag(Flag),
    Stat(Stat),
    /// The side's number, if it is above 0.
    Positive(SideStat),
}

/// One addend of an entity's base value.
#[derive(Clone, Copy)]
pub struct Feature {
    pub zone: Zone,
    pub measure: Measure,
    pub weight: Weight,
}

impl Feature {
    /// 1 if more of it is good for me, else -1.
    pub fn sign(self, side: Side) -> f64 {
        let is_drawback = matches!(self.weight, Weight::Frozen | Weight::Overload);
        if is_drawback { -sign_of(side) } else { sign_of(side) }
    }
}

/// What the opponent has counts against me.
pub fn sign_of(side: Side) -> f64 {
    if side == Side::My { 1.0 } else { -1.0 }
}

const fn feature(zone: Zone, measure: Measure, weight: Weight) -> Feature {
    Feature { zone, measure, weight }
}

pub const FEATURES: [Feature; 23] = [
    feature(Zone::Hero, Measure::Stat(Stat::Health), Weight::HeroHealth),
    feature(Zone::Hero, Measure::Stat(Stat::Armor), Weight::HeroHealth),
    feature(Zone::Hero, Measure::Stat(Stat::Attack), Weight::HeroAttack),
    feature(Zone::Hero, Measure::Flag(Flag::Frozen), Weight::Frozen),
    feature(Zone::HeroPower, Measure::One, Weight::HeroPower),
    feature(Zone::HeroWeapon, Measure::Stat(Stat::Attack), Weight::WeaponAttack),
    feature(Zone::HeroWeapon, Measure::Stat(Stat::Durability), Weight::Durability),
    feature(Zone::Minions, Measure::One, Weight::MinionIntrinsicValue),
    feature(Zone::Minions, Measure::Stat(Stat::Attack), Weight::MinionAttack),
    feature(Zone::Minions, Measure::Stat(Stat::Health), Weight::MinionHealth),
    feature(Zone::Minions, Measure::Flag(Flag::DivineShield), Weight::DivineShield),
    feature(Zone::Minions, Measure::Flag(Flag::Taunt), Weight::Taunt),
    feature(Zone::Minions, Measure::Flag(Flag::Stealthed), Weight::Stealth),
    feature(Zone::Minions, Measure::Flag(Flag::Windfury), Weight::Windfury),
    feature(Zone::Minions, Measure::Flag(Flag::Charge), Weight::Charge),
    feature(Zone::Minions, Measure::Flag(Flag::Frozen), Weight::Frozen),
    feature(Zone::Locations, Measure::One, Weight::LocationIntrinsicValue),
    feature(Zone::Locations, Measure::Stat(Stat::Health), Weight::LocationHealth),
    feature(Zone::Secret, Measure::One, Weight::Secret),
    feature(Zone::Hand, Measure::One, Weight::HandCard),
    feature(Zone::Deck, Measure::One, Weight::DeckCard),
    feature(Zone::Player, Measure::Positive(SideStat::QuestProgress), Weight::QuestProgressValue),
    feature(Zone::Player, Measure::Stat(Stat::Overload), Weight::Overload),
];
