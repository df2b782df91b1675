//! The rival: what a bot author would write with no card language at all. A compact struct holds only what the
//! expressions need, and each expression is compiled Rust.

use std::ops::{Deref, DerefMut};

use packmill::cards::{self, Flag, Side, SideStat, Stat, Zone};

macro_rules! flags {
    ($($name:ident = $flag:ident,)*) => {
        const FLAGS: &[Flag] = &[$(Flag::$flag,)*];
        enum Bit { $($flag,)* }
        $(pub const $name: u32 = 1 << Bit::$flag as u32;)*
    };
}

flags! {
    TAUNT = Taunt, DIVINESHIELD = DivineShield, BATTLECRY = Battlecry, DEATHRATTLE = Deathrattle, CHARGE = Charge,
    RUSH = Rush, STEALTHED = Stealthed, WINDFURY = Windfury, TIRED = Tired, FROZEN = Frozen, MINION = Minion,
    SPELL = Spell, MURLOC = Murloc, PIRATE = Pirate, BEAST = Beast, DEMON = Demon, DRAGON = Dragon, MECH = Mech,
    MAGE = Mage, ROGUE = Rogue,
}

#[derive(Clone, Copy, Default)]
pub struct Card {
    pub flags: u32,
    /// The number in `GEN_000`. No expression names another card.
    pub id: u16,
    pub attack: i16,
    pub health: i16,
    pub cost: i16,
}

impl Card {
    fn new(entity: &cards::Entity) -> Self {
        let stat = |stat| entity.stat(stat).try_into().expect("a number of 16 bits");
        Self {
            flags: FLAGS.iter().zip(0..).map(|(&flag, bit)| u32::from(entity.has(flag)) << bit).sum(),
            id: entity.card().as_str().strip_prefix("GEN_").and_then(|number| number.parse().ok()).unwrap_or(0),
            attack: stat(Stat::Attack),
            health: stat(Stat::Health),
            cost: stat(Stat::Cost),
        }
    }

    /// Whether it has any of these.
    pub fn has(&self, flags: u32) -> bool {
        self.flags & flags != 0
    }
}

#[derive(Clone, Copy)]
pub struct Cards<const MOST: usize> {
    len: usize,
    cards: [Card; MOST],
}

impl<const MOST: usize> Cards<MOST> {
    fn new<'a>(entities: impl IntoIterator<Item = &'a cards::Entity>) -> Self {
        let mut cards = Self { len: 0, cards: [Card::default(); MOST] };
        entities.into_iter().for_each(|entity| cards.push(Card::new(entity)));
        cards
    }

    pub fn push(&mut self, card: Card) {
        self.cards[self.len] = card;
        self.len += 1;
    }

    /// No expression sees the order, so the last card fills the gap.
    pub fn remove(&mut self, index: usize) -> Card {
        self.len -= 1;
        let last = self.cards[self.len];
        std::mem::replace(&mut self.cards[index], last)
    }

    pub fn replace(&mut self, card: Card) {
        (self.len, self.cards[0]) = (1, card);
    }

    fn copy_used_from(&mut self, source: &Self) {
        self.len = source.len;
        self.copy_from_slice(source);
    }

    fn count(&self, passes: impl Fn(&Card) -> bool) -> i32 {
        self.iter().filter(|card| passes(card)).count() as i32
    }
}

impl<const MOST: usize> Deref for Cards<MOST> {
    type Target = [Card];

    fn deref(&self) -> &[Card] {
        &self.cards[..self.len]
    }
}

impl<const MOST: usize> DerefMut for Cards<MOST> {
    fn deref_mut(&mut self) -> &mut [Card] {
        &mut self.cards[..self.len]
    }
}

#[derive(Clone)]
pub struct Board {
    turn: i32,
    pub mana: i32,
    has_weapon: bool,
    opp_hand: i32,
    my_hero: Card,
    pub opp_hero: Card,
    pub my_target: Cards<1>,
    pub my_minions: Cards<8>,
    pub opp_minions: Cards<8>,
    pub my_hand: Cards<12>,
    my_deck: Cards<64>,
    pub my_graveyard: Cards<192>,
}

impl Board {
    pub fn new(board: &cards::Board) -> Self {
        let (my, opp) = (|zone| board.zone(Side::My, zone), |zone| board.zone(Side::Opp, zone));
        Self {
            turn: board.turn(),
            mana: board.side_stat(Side::My, SideStat::Mana),
            has_weapon: !my(Zone::HeroWeapon).is_empty(),
            opp_hand: opp(Zone::Hand).len() as i32,
            my_hero: Card::new(&my(Zone::Hero)[0]),
            opp_hero: Card::new(&opp(Zone::Hero)[0]),
            my_target: Cards::new(my(Zone::Target).iter().chain(opp(Zone::Target))),
            my_minions: Cards::new(my(Zone::Minions)),
            opp_minions: Cards::new(opp(Zone::Minions)),
            my_hand: Cards::new(my(Zone::Hand)),
            my_deck: Cards::new(my(Zone::Deck)),
            my_graveyard: Cards::new(my(Zone::Graveyard)),
        }
    }

    /// Leaves out the unused room of the long zones.
    pub fn copy_from(&mut self, source: &Self) {
        (self.turn, self.mana, self.has_weapon) = (source.turn, source.mana, source.has_weapon);
        (self.opp_hand, self.my_hero, self.opp_hero) = (source.opp_hand, source.my_hero, source.opp_hero);
        (self.my_target, self.my_hand) = (source.my_target, source.my_hand);
        (self.my_minions, self.opp_minions) = (source.my_minions, source.opp_minions);
        self.my_deck.copy_used_from(&source.my_deck);
        self.my_graveyard.copy_used_from(&source.my_graveyard);
    }

    /// Fills `out`, which has room for 20 answers or for 300.
    pub fn evaluate(&self, out: &mut [f64]) {
        let (first, rest) = out.split_first_chunk_mut().expect("room for 20 answers");
        *first = self.twenty();
        if let Some(rest) = rest.first_chunk_mut() {
            generated::variations(self, rest);
        }
    }

    /// [`packmill_benches::boards::TWENTY`].
    fn twenty(&self) -> [f64; 20] {
        let Self { my_minions: mine, opp_minions: theirs, my_hand: hand, my_deck: deck, .. } = self;
        let attack = |card: &Card| i32::from(card.attack);
        let health = |card: &Card| i32::from(card.health);
        let cost = |card: &Card| i32::from(card.cost);
        let held_minions = || hand.iter().filter(|card| card.has(MINION));
        [
            (mine.len() < 2).into(),
            (!theirs.iter().any(|card| card.has(TAUNT))
                && mine.iter().filter(|card| !card.has(TIRED)).map(attack).sum::<i32>() >= health(&self.opp_hero))
            .into(),
            (hand.count(|card| card.cost <= 3 && card.has(MINION)) > 1).into(),
            (theirs.count(|card| card.health <= 3 && !card.has(DIVINESHIELD)) > 2).into(),
            hand.iter().any(|card| matches!(card.id, 10 | 20 | 30)).into(),
            (self.opp_hero.has(MAGE | ROGUE) && self.turn >= 4).into(),
            (deck.count(|card| card.has(SPELL)) < 3).into(),
            (deck.count(|card| card.has(DRAGON)) + hand.count(|card| card.has(DRAGON)) > 2).into(),
            self.my_graveyard.iter().any(|card| card.has(DEATHRATTLE) && card.has(MINION)).into(),
            (theirs.iter().any(|card| card.attack >= 5)
                || theirs.iter().map(attack).sum::<i32>() > health(&self.my_hero))
            .into(),
            (hand.iter().map(cost).min().unwrap_or(0) > self.mana).into(),
            (mine.iter().any(|card| card.has(BEAST)) && hand.iter().any(|card| card.has(BEAST) && card.cost < 5))
                .into(),
            (!self.has_weapon && hand.iter().any(|card| card.has(PIRATE))).into(),
            theirs.iter().any(|card| card.attack > 2 && card.health > 3 && !card.has(STEALTHED)).into(),
            self.my_target.iter().any(|card| card.has(MINION) && card.attack >= 4).into(),
            (5 * mine.count(|card| !card.has(TIRED | FROZEN))).into(),
            (mine.iter().map(health).sum::<i32>() - theirs.iter().map(health).sum::<i32>()).into(),
            (10 * i32::from(hand.len() < 4) - 2 * self.opp_hand).into(),
            (3 * theirs.count(|card| card.has(MURLOC | MECH))
                + mine.iter().filter(|card| card.has(TAUNT)).map(attack).max().unwrap_or(0))
            .into(),
            f64::from(held_minions().map(cost).sum::<i32>()) / held_minions().count().max(1) as f64,
        ]
    }
}

#[allow(unused_parens, clippy::all, reason = "build.rs writes it")]
mod generated {
    use super::*;
    include!(concat!(env!("OUT_DIR"), "/variations.rs"));
}
pub use generated::VARIATIONS;
