//! The named parts of a board.

/// Declares an enum whose variants have names in users' files.
///
/// `name` and `from_name` are written out, since strum's would be neither `const` nor free of its error type.
macro_rules! named {
    ($(#[$meta:meta])* $type:ident { $($(#[$doc:meta])* $variant:ident = $name:literal,)* }) => {
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, strum::Display, strum::VariantArray)]
        pub enum $type {
            $(#[doc = concat!("`", $name, "`")] #[doc = ""] $(#[$doc])* #[strum(to_string = $name)] $variant,)*
        }

        impl $type {
            /// Every value.
            pub const ALL: &[Self] = <Self as strum::VariantArray>::VARIANTS;

            /// Its name in files.
            #[allow(dead_code, reason = "a private enum may only be displayed")]
            pub const fn name(self) -> &'static str {
                match self {
                    $(Self::$variant => $name,)*
                }
            }

            /// The value with exactly this name.
            #[inline]
            pub fn from_name(name: &str) -> Option<Self> {
                match name {
                    $($name => Some(Self::$variant),)*
                    _ => None,
                }
            }
        }
    };
}
pub(in crate::cards) use named;

named! {
    /// One of the two players.
    Side { My = "my", Opp = "opp", }
}

impl Side {
    /// The other player.
    #[must_use]
    #[inline]
    pub const fn other(self) -> Self {
        match self {
            Self::My => Self::Opp,
            Self::Opp => Self::My,
        }
    }
}

named! {
    /// A collection of entities that one side owns.
    #[non_exhaustive]
    Zone {
        /// Always holds one entity.
        Player = "player",
        /// Always holds one entity.
        Hero = "hero",
        HeroPower = "heropower", HeroWeapon = "heroweapon", Minions = "minions", Locations = "locations",
        Secret = "secret", Hand = "hand", Deck = "deck", Graveyard = "graveyard", Played = "played",
        /// A copy of the acting card, on its owner's side. A board has at most one.
        Acting = "self",
        /// A copy of the action's target, on its owner's side. A board has at most one.
        Target = "target",
        /// Copies of the options on offer, each on its owner's side.
        Discover = "discover",
    }
}

impl Zone {
    /// Whether it holds at most one entity.
    #[inline]
    pub const fn is_single(self) -> bool {
        matches!(self, Self::Player | Self::Hero | Self::HeroPower | Self::HeroWeapon | Self::Acting | Self::Target)
    }

    /// Whether it describes the action in hand rather than a place on the table.
    #[inline]
    pub const fn is_action(self) -> bool {
        matches!(self, Self::Acting | Self::Target | Self::Discover)
    }

    #[inline]
    pub(crate) const fn is_never_empty(self) -> bool {
        matches!(self, Self::Player | Self::Hero)
    }
}

/// One side's zone.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Place {
    pub side: Side,
    pub zone: Zone,
}

impl Place {
    pub const COUNT: usize = 2 * Zone::ALL.len();

    pub fn all() -> impl Iterator<Item = Self> {
        Side::ALL.iter().flat_map(|&side| Zone::ALL.iter().map(move |&zone| Self { side, zone }))
    }

    #[inline]
    pub const fn index(self) -> usize {
        self.side as usize * Zone::ALL.len() + self.zone as usize
    }

    #[inline]
    pub const fn at(index: usize) -> Self {
        Self { side: Side::ALL[index / Zone::ALL.len()], zone: Zone::ALL[index % Zone::ALL.len()] }
    }
}

named! {
    /// Something that an entity has or lacks: a keyword, a state, or its type, a race or a class.
    #[non_exhaustive]
    Flag {
        Taunt = "taunt", DivineShield = "divineshield", Stealthed = "stealthed", Windfury = "windfury",
        Charge = "charge", Frozen = "frozen", Tired = "tired", Damaged = "damaged", Battlecry = "battlecry",
        Deathrattle = "deathrattle", Silenced = "silenced", Poisonous = "poisonous", Lifesteal = "lifesteal",
        Rush = "rush", Immune = "immune", Secret = "secret", Combo = "combo", Enrage = "enrage", Enraged = "enraged",
        Silence = "silence", Inspire = "inspire", Echo = "echo", Magnetic = "magnetic", Reborn = "reborn",
        Invoke = "invoke", OutcastActivating = "outcast_activating", Spellburst = "spellburst",
        SpellburstTriggered = "spellburst_triggered", Frenzy = "frenzy", FrenzyTriggered = "frenzy_triggered",
        Corrupt = "corrupt", Corrupted = "corrupted", Infuse = "infuse", Infused = "infused", Tradeable = "tradeable",
        HonorableKill = "honorablekill", Overheal = "overheal", Finale = "finale", Titan = "titan", Forge = "forge",
        PowerUp = "power_up", PlayedDuplicate = "played_duplicate", SpellPowerDouble = "spellpowerdouble",

        Minion = "minion", Spell = "spell", Weapon = "weapon", Hero = "hero",

        Murloc = "murloc", Pirate = "pirate", Beast = "beast", Totem = "totem", Demon = "demon", Dragon = "dragon",
        Mech = "mech", Elemental = "elemental", Naga = "naga", Undead = "undead",

        Mage = "mage", Warrior = "warrior", Druid = "druid", Paladin = "paladin", Rogue = "rogue", Shaman = "shaman",
        Warlock = "warlock", Hunter = "hunter", Priest = "priest", DemonHunter = "demonhunter",
        DeathKnight = "deathknight", Neutral = "neutral",
    }
}

named! {
    /// A number on an entity.
    #[non_exhaustive]
    Stat {
        Attack = "attack", Health = "health", Cost = "cost", Durability = "durability", Armor = "armor",
        HealthMin = "healthmin", Overload = "overload", SpellPower = "spellpower", PlayedTurn = "played_turn",
        InfuseProgress = "infuse_progress",
    }
}

named! {
    /// A number that belongs to a whole side.
    #[non_exhaustive]
    SideStat {
        Mana = "mana", MaxMana = "max_mana", Corpse = "corpse", JadeBuff = "jade_buff",
        InvokeCounter = "invoke_counter",
        /// -1 while no quest is running.
        QuestProgress = "quest_progress",
    }
}

named! {
    /// A flag that belongs to a whole side.
    #[non_exhaustive]
    SideFlag { HeroAttackedThisTurn = "hero_attacked_this_turn", Coin = "coin", }
}

/// The bot's own spelling of `spellpowerdouble`.
pub(crate) const MISSPELT_SPELL_POWER: &str = "spellpowerdoulbe";

/// A key of an entity in a board line. The side fields belong to [`Zone::Player`] alone.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Field {
    /// A flag with a key of its own: not a type, race or class.
    Flag(Flag),
    /// A number.
    Stat(Stat),
    /// `cardid`
    CardId,
    /// `type`
    Type,
    /// `race`
    Race,
    /// `class`
    Class,
    /// A side field that is a number.
    SideStat(SideStat),
    /// A side field that is a flag.
    SideFlag(SideFlag),
    /// `decktype`, a side field.
    DeckType,
}

impl Field {
    /// Every field.
    pub fn all() -> impl Iterator<Item = Self> {
        let flags = Flag::ALL[..Flag::Minion as usize].iter().map(|&flag| Self::Flag(flag));
        [Self::CardId, Self::Type, Self::Race, Self::Class]
            .into_iter()
            .chain(Stat::ALL.iter().map(|&stat| Self::Stat(stat)))
            .chain(flags)
            .chain(SideStat::ALL.iter().map(|&stat| Self::SideStat(stat)))
            .chain(SideFlag::ALL.iter().map(|&flag| Self::SideFlag(flag)))
            .chain([Self::DeckType])
    }

    /// Its position in [`all`](Self::all).
    pub(crate) const fn index(self) -> usize {
        const STATS: usize = 4;
        const FLAGS: usize = STATS + Stat::ALL.len();
        const SIDE_STATS: usize = FLAGS + Flag::Minion as usize;
        const SIDE_FLAGS: usize = SIDE_STATS + SideStat::ALL.len();
        match self {
            Self::CardId => 0,
            Self::Type => 1,
            Self::Race => 2,
            Self::Class => 3,
            Self::Stat(stat) => STATS + stat as usize,
            Self::Flag(flag) => FLAGS + flag as usize,
            Self::SideStat(stat) => SIDE_STATS + stat as usize,
            Self::SideFlag(flag) => SIDE_FLAGS + flag as usize,
            Self::DeckType => SIDE_FLAGS + SideFlag::ALL.len(),
        }
    }

    /// Its key in a board line.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Flag(flag) => flag.name(),
            Self::Stat(stat) => stat.name(),
            Self::CardId => "cardid",
            Self::Type => "type",
            Self::Race => "race",
            Self::Class => "class",
            Self::SideStat(stat) => stat.name(),
            Self::SideFlag(flag) => flag.name(),
            Self::DeckType => "decktype",
        }
    }

    /// The field with exactly this key.
    #[inline]
    pub fn from_name(name: &str) -> Option<Self> {
        match name {
            "cardid" => Some(Self::CardId),
            "type" => Some(Self::Type),
            "race" => Some(Self::Race),
            "class" => Some(Self::Class),
            "decktype" => Some(Self::DeckType),
            MISSPELT_SPELL_POWER => Some(Self::Flag(Flag::SpellPowerDouble)),
            _ => (Stat::from_name(name).map(Self::Stat))
                .or_else(|| Flag::from_name(name).filter(|&flag| flag < Flag::Minion).map(Self::Flag))
                .or_else(|| SideStat::from_name(name).map(Self::SideStat))
                .or_else(|| SideFlag::from_name(name).map(Self::SideFlag)),
        }
    }

    /// Whether [`from_name`](Self::from_name) gives it, which takes longer to ask.
    #[cfg(feature = "arrow")]
    pub(crate) fn is_named(self, name: &str) -> bool {
        name == self.name() || (self == Self::Flag(Flag::SpellPowerDouble) && name == MISSPELT_SPELL_POWER)
    }

    /// Whether it belongs to a whole side.
    pub const fn is_side_field(self) -> bool {
        matches!(self, Self::SideStat(_) | Self::SideFlag(_) | Self::DeckType)
    }

    /// The field that stores a flag.
    pub(crate) fn holding(flag: Flag) -> Self {
        match flag {
            _ if flag >= Flag::Mage => Self::Class,
            _ if flag >= Flag::Murloc => Self::Race,
            _ if flag >= Flag::Minion => Self::Type,
            _ => Self::Flag(flag),
        }
    }
}
