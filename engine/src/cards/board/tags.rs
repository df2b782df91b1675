//! The game's own numbers for what an entity has: GameTags, and the values of CARDTYPE, CARDRACE and CLASS.

use super::entity::Entity;
use super::flags::Flags;
use super::header::SideState;
use super::names::{Field, Flag, SideFlag, SideStat, Stat, Zone};

const FIRST_PLAYER: u32 = 24;
const RESOURCES_USED: u32 = 25;
const RESOURCES: u32 = 26;
const DAMAGE: u32 = 44;
const HEALTH: u32 = 45;
const DURABILITY: u32 = 187;
const CLASS: u32 = 199;
const CARDRACE: u32 = 200;
const CARDTYPE: u32 = 202;
const ENRAGED: u32 = 212;
const TEMP_RESOURCES: u32 = 295;
/// The player's `overload`: the one tag of a player that is stored in its entity.
pub const OVERLOAD_OWED: u32 = 296;
const NUM_ATTACKS_THIS_TURN: u32 = 297;
const MULTIPLE_CLASSES: u32 = 476;
const SPELLBURST: u32 = 1427;
const FRENZY: u32 = 1637;

const ALL_RACES: i32 = 26;

/// The flags that are on while their tag is above 0.
#[rustfmt::skip]
const FLAG_TAGS: [(u32, Flag); 38] = {
    use Flag::*;
    [
        (43, Tired), (DAMAGE, Damaged), (188, Silenced), (189, Windfury), (190, Taunt), (191, Stealthed),
        (194, DivineShield), (197, Charge), (ENRAGED, Enrage), (217, Deathrattle), (218, Battlecry), (219, Secret),
        (220, Combo), (240, Immune), (260, Frozen), (339, Silence), (356, SpellPowerDouble), (363, Poisonous),
        (386, PowerUp), (403, Inspire), (685, Lifesteal), (791, Rush), (846, Echo), (849, Magnetic), (1085, Reborn),
        (1263, Invoke), (SPELLBURST, Spellburst), (1524, Corrupt), (1551, Corrupted), (FRENZY, Frenzy),
        (1720, Tradeable), (1920, HonorableKill), (2456, Infuse), (2457, Infused), (2772, Titan), (2785, Forge),
        (2820, Finale), (2821, Overheal),
    ]
};

#[rustfmt::skip]
const STAT_TAGS: [(u32, Stat); 6] = [
    (47, Stat::Attack), (48, Stat::Cost), (192, Stat::SpellPower), (215, Stat::Overload), (292, Stat::Armor),
    (337, Stat::HealthMin),
];

#[rustfmt::skip]
const SIDE_STAT_TAGS: [(u32, SideStat); 5] = [
    (RESOURCES, SideStat::MaxMana), (441, SideStat::JadeBuff), (534, SideStat::QuestProgress),
    (1366, SideStat::InvokeCounter), (2186, SideStat::Corpse),
];

/// The tags that give a minion a race beside that of CARDRACE.
#[rustfmt::skip]
const RACE_TAGS: [(u32, Flag); 10] = {
    use Flag::*;
    [
        (2522, Pirate), (2523, Dragon), (2534, Undead), (2536, Murloc), (2537, Demon), (2539, Mech), (2540, Elemental),
        (2542, Beast), (2543, Totem), (2553, Naga),
    ]
};

const TYPE_VALUES: [(i32, Flag); 4] = [(3, Flag::Hero), (4, Flag::Minion), (5, Flag::Spell), (7, Flag::Weapon)];

#[rustfmt::skip]
const RACE_VALUES: [(i32, Flag); 10] = {
    use Flag::*;
    [
        (11, Undead), (14, Murloc), (15, Demon), (17, Mech), (18, Elemental), (20, Beast), (21, Totem), (23, Pirate),
        (24, Dragon), (92, Naga),
    ]
};

#[rustfmt::skip]
const CLASS_VALUES: [(i32, Flag); 12] = {
    use Flag::*;
    [
        (1, DeathKnight), (2, Druid), (3, Hunter), (4, Mage), (5, Paladin), (6, Priest), (7, Rogue), (8, Shaman),
        (9, Warlock), (10, Warrior), (12, Neutral), (14, DemonHunter),
    ]
};

/// Every table is sorted by its numbers.
#[inline]
fn find<K: Ord + Copy, T: Copy>(table: &[(K, T)], number: K) -> Option<T> {
    table.binary_search_by_key(&number, |&(known, _)| known).ok().map(|index| table[index].1)
}

fn flags_of(table: &[(i32, Flag)], value: i32) -> Flags {
    find(table, value).map_or(Flags::NONE, Flags::from)
}

impl Entity {
    /// Sets a GameTag by its number. A tag that no rule can read is ignored.
    ///
    /// The entity remembers DAMAGE, and its `health`, or a weapon's `durability`, is what that leaves of HEALTH.
    /// CARDTYPE, CARDRACE and CLASS replace its type, races and classes. The tags of further races and
    /// MULTIPLE_CLASSES only add to them.
    ///
    /// ```
    /// use packmill::cards::{Entity, Flag, Stat};
    ///
    /// let (card_type, health, damage, taunt) = (202, 45, 44, 190);
    /// let mut guard = Entity::new().with_tags(&[(card_type, 4), (health, 5), (taunt, 1)]);
    /// guard.set_tag(damage, 2);
    /// assert!(guard.stat(Stat::Health) == 3 && guard.has(Flag::Damaged) && guard.has(Flag::Minion));
    /// ```
    pub fn set_tag(&mut self, tag: u32, value: i32) {
        if let Some(stat) = find(&STAT_TAGS, tag) {
            return self.set_stat(stat, value);
        }
        let life = self.life_stat();
        match tag {
            // A weapon has one of the two, depending on the game's build, and the other reads as 0.
            HEALTH | DURABILITY if value == 0 && (tag == DURABILITY || life == Stat::Durability) => {}
            HEALTH | DURABILITY => self.set_stat(life, value.saturating_sub(self.damage())),
            DAMAGE => {
                self.set_stat(life, self.stat(life).saturating_add(self.damage()).saturating_sub(value));
                self.set_damage(value);
                self.set(Flag::Enraged, value > 0 && self.has(Flag::Enrage));
            }
            ENRAGED => self.set(Flag::Enraged, value > 0 && self.has(Flag::Damaged)),
            SPELLBURST => self.note_trigger(Flag::Spellburst, Flag::SpellburstTriggered, value),
            FRENZY => self.note_trigger(Flag::Frenzy, Flag::FrenzyTriggered, value),
            CARDTYPE => self.set_type(flags_of(&TYPE_VALUES, value)),
            CARDRACE if value == ALL_RACES => self.set(Flags::RACES, true),
            CARDRACE => self.replace_flags(Flags::RACES, flags_of(&RACE_VALUES, value)),
            CLASS => self.replace_flags(Flags::CLASSES, flags_of(&CLASS_VALUES, value)),
            MULTIPLE_CLASSES => {
                for (_, class) in CLASS_VALUES.into_iter().filter(|(number, _)| value >> (number - 1) & 1 != 0) {
                    self.set(class, true);
                }
            }
            _ if let (Some(race), 1..) = (find(&RACE_TAGS, tag), value) => self.set(race, true),
            _ => {}
        }
        if let Some(flag) = find(&FLAG_TAGS, tag) {
            self.set(flag, value > 0);
        }
    }

    /// The same entity with these GameTags, which may come in any order. See [`set_tag`](Self::set_tag).
    #[must_use]
    pub fn with_tags(mut self, tags: &[(u32, i32)]) -> Self {
        for replacing in [true, false] {
            for &(tag, value) in tags.iter().filter(|(tag, _)| matches!(*tag, CARDTYPE | CARDRACE | CLASS) == replacing)
            {
                self.set_tag(tag, value);
            }
        }
        self
    }

    /// The number that HEALTH and DAMAGE decide.
    fn life_stat(&self) -> Stat {
        if self.has(Flag::Weapon) { Stat::Durability } else { Stat::Health }
    }

    fn set_type(&mut self, kind: Flags) {
        let before = self.life_stat();
        self.replace_flags(Flags::TYPES, kind);
        if self.life_stat() != before && self.stat(before) != 0 {
            self.set_stat(self.life_stat(), self.stat(before));
            self.set_stat(before, 0);
        }
    }

    /// The game spends a keyword by setting its tag to 0.
    fn note_trigger(&mut self, unspent: Flag, spent: Flag, value: i32) {
        self.set(spent, value <= 0 && (self.has(unspent) || self.has(spent)));
    }
}

impl SideState {
    /// Sets one of the player's tags.
    pub fn set_tag(&mut self, tag: u32, value: i32) {
        let mana = i64::from(self.stats[SideStat::Mana as usize]);
        let crystals = i64::from(self.stats[SideStat::MaxMana as usize]);
        let temporary = i64::from(self.temporary_mana);
        let mana = match tag {
            RESOURCES => mana - crystals + i64::from(value),
            TEMP_RESOURCES => mana - temporary + i64::from(value),
            RESOURCES_USED => crystals + temporary - i64::from(value),
            _ => mana,
        };
        self.stats[SideStat::Mana as usize] = mana.clamp(i32::MIN.into(), i32::MAX.into()) as i32;
        match tag {
            TEMP_RESOURCES => self.temporary_mana = value,
            FIRST_PLAYER => self.flags[SideFlag::Coin as usize] = value == 0,
            NUM_ATTACKS_THIS_TURN => self.flags[SideFlag::HeroAttackedThisTurn as usize] = value > 0,
            _ if let Some(stat) = find(&SIDE_STAT_TAGS, tag) => self.stats[stat as usize] = value,
            _ => {}
        }
    }
}

/// The tags that decide a field in a zone.
pub fn tags_of(field: Field, zone: Zone) -> Vec<u32> {
    fn naming<T: PartialEq>(table: &[(u32, T)], wanted: T) -> Vec<u32> {
        table.iter().filter(|(_, known)| *known == wanted).map(|&(tag, _)| tag).collect()
    }
    match field {
        Field::SideStat(SideStat::Mana) => vec![RESOURCES_USED, RESOURCES, TEMP_RESOURCES],
        Field::SideStat(stat) => naming(&SIDE_STAT_TAGS, stat),
        Field::SideFlag(SideFlag::Coin) => vec![FIRST_PLAYER],
        Field::SideFlag(SideFlag::HeroAttackedThisTurn) => vec![NUM_ATTACKS_THIS_TURN],
        Field::Stat(Stat::Overload) if zone == Zone::Player => vec![OVERLOAD_OWED],
        _ if zone == Zone::Player => Vec::new(),
        Field::Stat(Stat::Health | Stat::Durability) => vec![DAMAGE, HEALTH, DURABILITY, CARDTYPE],
        Field::Stat(stat) => naming(&STAT_TAGS, stat),
        Field::Flag(Flag::Enraged) => vec![DAMAGE, ENRAGED],
        Field::Flag(Flag::SpellburstTriggered) => vec![SPELLBURST],
        Field::Flag(Flag::FrenzyTriggered) => vec![FRENZY],
        Field::Flag(flag) => naming(&FLAG_TAGS, flag),
        Field::Type => vec![CARDTYPE],
        Field::Race => RACE_TAGS.iter().map(|&(tag, _)| tag).chain([CARDRACE]).collect(),
        Field::Class => vec![CLASS, MULTIPLE_CLASSES],
        Field::CardId | Field::DeckType => Vec::new(),
    }
}
