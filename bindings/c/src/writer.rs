//! Turns the library's entities and sides into callers' structs.

use packmill::cards::{Board, Entity, Flag, Side, SideStat, Stat};

use crate::codes::{FLAGS, SIDE_FLAGS, TRAITS};
use crate::structs::{PackmillEntity, PackmillSide};
use crate::words::Words;

pub fn entity_struct(entity: &Entity, words: &Words) -> PackmillEntity {
    let bits =
        |flags: &[Flag]| flags.iter().zip(0..).map(|(&flag, bit)| u64::from(entity.has(flag)) << bit).sum::<u64>();
    PackmillEntity {
        flags: bits(&FLAGS),
        traits: bits(&TRAITS) as u32,
        card: words.number_of(entity.card()),
        attack: entity.stat(Stat::Attack),
        health: entity.stat(Stat::Health),
        cost: entity.stat(Stat::Cost),
        durability: entity.stat(Stat::Durability),
        armor: entity.stat(Stat::Armor),
        healthmin: entity.stat(Stat::HealthMin),
        overload: entity.stat(Stat::Overload),
        spellpower: entity.stat(Stat::SpellPower),
        played_turn: entity.stat(Stat::PlayedTurn),
        infuse_progress: entity.stat(Stat::InfuseProgress),
        damage: entity.damage(),
        reserved: 0,
    }
}

pub fn side_struct(board: &Board, side: Side, words: &Words) -> PackmillSide {
    let quest = Some(board.side_stat(side, SideStat::QuestProgress)).filter(|&progress| progress != -1);
    let is_on = SIDE_FLAGS.map(|flag| flag.map_or(quest.is_some(), |flag| board.side_flag(side, flag)));
    PackmillSide {
        flags: is_on.into_iter().zip(0..).map(|(on, bit)| u32::from(on) << bit).sum(),
        decktype: words.number_of(board.deck_type(side)),
        mana: board.side_stat(side, SideStat::Mana),
        max_mana: board.side_stat(side, SideStat::MaxMana),
        corpse: board.side_stat(side, SideStat::Corpse),
        jade_buff: board.side_stat(side, SideStat::JadeBuff),
        invoke_counter: board.side_stat(side, SideStat::InvokeCounter),
        quest_progress: quest.unwrap_or(0),
        temporary_mana: board.temporary_mana(side),
    }
}
