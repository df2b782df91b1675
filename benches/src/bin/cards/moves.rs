//! The moves of the search benchmark, made in the same way on a fork, a row board and the rival's struct.

use packmill::cards::{Board, Entity, Flag, Fork, Side, SideStat, Stat, Zone};

use crate::plain;

const MOST_MINIONS: usize = 7;

#[derive(Clone, Copy)]
pub enum Move {
    /// A card leaves my hand for the table or the graveyard, and costs mana.
    Play(usize),
    /// My minion and its target damage each other, and the dead go to their graveyards.
    Attack(usize, Zone, usize),
}

impl Move {
    /// Every card and every attack, whether or not the game's rules allow it.
    pub fn all(board: &Board) -> impl Iterator<Item = Self> {
        let indexes = |side, zone| 0..board.zone(side, zone).len();
        let targets = indexes(Side::Opp, Zone::Minions).map(|index| (Zone::Minions, index)).chain([(Zone::Hero, 0)]);
        let attacks = indexes(Side::My, Zone::Minions)
            .flat_map(move |mine| targets.clone().map(move |(zone, theirs)| Self::Attack(mine, zone, theirs)));
        indexes(Side::My, Zone::Hand).map(Self::Play).chain(attacks)
    }

    /// Where the acting card is.
    pub fn actor(self) -> (Zone, usize) {
        match self {
            Self::Play(card) => (Zone::Hand, card),
            Self::Attack(mine, ..) => (Zone::Minions, mine),
        }
    }

    #[inline]
    pub fn on_fork(self, fork: &mut Fork) -> Option<()> {
        match self {
            Self::Play(index) => {
                let card = fork.entity(Side::My, Zone::Hand, index)?;
                let mana = fork.side_stat(Side::My, SideStat::Mana) - card.stat(Stat::Cost);
                let stays = card.has(Flag::Minion) && fork.count(Side::My, Zone::Minions) < MOST_MINIONS;
                fork.set_side_stat(Side::My, SideStat::Mana, mana);
                let zone = if stays { Zone::Minions } else { Zone::Graveyard };
                fork.move_to((Side::My, Zone::Hand), index, (Side::My, zone))?.set(Flag::Tired, true);
            }
            Self::Attack(mine, zone, theirs) => {
                let attack = fork.entity(Side::My, Zone::Minions, mine)?.stat(Stat::Attack);
                let defence = fork.copy_to((Side::Opp, zone), theirs, (Side::Opp, Zone::Target))?.stat(Stat::Attack);
                hurt_on_fork(fork, (Side::My, Zone::Minions, mine), defence)?;
                hurt_on_fork(fork, (Side::Opp, zone, theirs), attack)?;
            }
        }
        Some(())
    }

    #[inline]
    pub fn on_board(self, board: &mut Board) -> Option<()> {
        match self {
            Self::Play(index) => {
                let card = board.remove(Side::My, Zone::Hand, index)?;
                let mana = board.side_stat(Side::My, SideStat::Mana) - card.stat(Stat::Cost);
                board.set_side_stat(Side::My, SideStat::Mana, mana);
                let stays = card.has(Flag::Minion) && board.zone(Side::My, Zone::Minions).len() < MOST_MINIONS;
                board.add(Side::My, if stays { Zone::Minions } else { Zone::Graveyard }, card.with(Flag::Tired));
            }
            Self::Attack(mine, zone, theirs) => {
                let attack = board.zone(Side::My, Zone::Minions)[mine].stat(Stat::Attack);
                let target = board.zone(Side::Opp, zone)[theirs].clone();
                let defence = target.stat(Stat::Attack);
                board.add(Side::Opp, Zone::Target, target);
                hurt_on_board(board, (Side::My, Zone::Minions, mine), defence)?;
                hurt_on_board(board, (Side::Opp, zone, theirs), attack)?;
            }
        }
        Some(())
    }

    /// The struct has no graveyard for the opponent, since no expression reads it.
    #[inline]
    pub fn on_plain(self, board: &mut plain::Board) {
        match self {
            Self::Play(index) => {
                let mut card = board.my_hand.remove(index);
                card.flags |= plain::TIRED;
                board.mana -= i32::from(card.cost);
                if card.has(plain::MINION) && board.my_minions.len() < MOST_MINIONS {
                    board.my_minions.push(card);
                } else {
                    board.my_graveyard.push(card);
                }
            }
            Self::Attack(mine, zone, theirs) => {
                let attacker = &mut board.my_minions[mine];
                let target = if zone == Zone::Hero { &mut board.opp_hero } else { &mut board.opp_minions[theirs] };
                board.my_target.replace(*target);
                target.health -= attacker.attack;
                attacker.health -= target.attack;
                attacker.flags |= plain::TIRED;
                if target.health <= 0 && zone == Zone::Minions {
                    board.opp_minions.remove(theirs);
                }
                if attacker.health <= 0 {
                    board.my_graveyard.push(board.my_minions.remove(mine));
                }
            }
        }
    }
}

/// The attacker gets tired, and a minion that dies goes to its graveyard.
#[inline(always)]
fn hurt_on_fork(fork: &mut Fork, (side, zone, index): (Side, Zone, usize), damage: i32) -> Option<()> {
    if hurt(fork.entity_mut(side, zone, index)?, side, damage) <= 0 && zone == Zone::Minions {
        fork.move_to((side, zone), index, (side, Zone::Graveyard));
    }
    Some(())
}

#[inline(always)]
fn hurt_on_board(board: &mut Board, (side, zone, index): (Side, Zone, usize), damage: i32) -> Option<()> {
    if hurt(&mut board.zone_mut(side, zone)[index], side, damage) <= 0 && zone == Zone::Minions {
        let dead = board.remove(side, zone, index)?;
        board.add(side, Zone::Graveyard, dead);
    }
    Some(())
}

/// Returns the health that is left.
#[inline(always)]
fn hurt(entity: &mut Entity, side: Side, damage: i32) -> i32 {
    let health = entity.stat(Stat::Health) - damage;
    entity.set_stat(Stat::Health, health);
    if side == Side::My {
        entity.set(Flag::Tired, true);
    }
    health
}
