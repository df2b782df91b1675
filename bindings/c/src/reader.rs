//! Turns callers' structs into the library's boards.

use std::fmt::Display;
use std::slice;

use packmill::cards::{Board, Entity, Flags, Reads, Side, SideStat, Stat, Word, Zone};

use crate::codes::{FLAG_BITS, FLAGS, OWNERS, SIDE_FLAGS, TRAIT_BITS, TRAITS, ZONES};
use crate::error::{Failure, Result};
use crate::structs::{self, PackmillBoard, PackmillEntity, PackmillList, PackmillSide, PackmillSizes, checked_size};
use crate::words::Words;

/// Far above any real game: it stops a count that is garbage from asking for all the memory there is.
const MOST_ENTITIES: u32 = 1 << 16;
const MOST_LISTS: u32 = 1 << 12;
const TEMP_RESOURCES: u32 = 295;

/// How much of a zone the programs read.
#[derive(Clone, Copy, PartialEq)]
enum Need {
    Nothing,
    Count,
    Entities,
}

pub struct Reader {
    pub board_size: usize,
    pub side_size: usize,
    pub entity_size: usize,
    needs: [[Need; ZONES.len()]; OWNERS.len()],
    /// The flags that each zone gives its entities.
    implied: [Flags; ZONES.len()],
}

/// What is wrong, as the rest of a sentence that starts with the path to a struct.
struct Fault {
    text: String,
    help: &'static str,
}

type Checked<T = ()> = std::result::Result<T, Fault>;

impl Fault {
    #[cold]
    fn value(field: &str, value: impl Display, help: &'static str) -> Self {
        Self { text: format!(".{field} is {value}"), help }
    }

    #[cold]
    fn bits(field: &str, bits: u64) -> Self {
        let help = "zero each struct before filling it, and use the header's constants for that field";
        Self::value(field, format_args!("{bits:#x}, which has bits that mean nothing"), help)
    }

    #[cold]
    fn too_new() -> Self {
        let help = "zero each struct before filling it, or use the library that came with the header";
        Self { text: " sets a field that this version of the library does not have".to_owned(), help }
    }

    #[cold]
    fn within(self, path: std::fmt::Arguments) -> Self {
        Self { text: format!("{path}{}", self.text), ..self }
    }

    #[cold]
    fn at(self, path: &dyn Display) -> Failure {
        Failure::board(format!("{path}{}", self.text), self.help)
    }
}

impl Reader {
    pub fn new(reads: &Reads, sizes: PackmillSizes) -> Result<Self> {
        let need = |side, zone| match reads.fields(side, zone).any(|field| !field.is_side_field()) {
            true => Need::Entities,
            false if reads.zones().any(|place| place == (side, zone)) => Need::Count,
            false => Need::Nothing,
        };
        Ok(Self { needs: OWNERS.map(|side| ZONES.map(|zone| need(side, zone))), ..Self::of_everything(sizes)? })
    }

    pub fn of_everything(sizes: PackmillSizes) -> Result<Self> {
        Ok(Self {
            board_size: checked_size::<PackmillBoard>(sizes.board, "board")?,
            side_size: checked_size::<PackmillSide>(sizes.side, "side")?,
            entity_size: checked_size::<PackmillEntity>(sizes.entity, "entity")?,
            needs: [[Need::Entities; ZONES.len()]; OWNERS.len()],
            implied: ZONES.map(|zone| Entity::default_in(zone).flags()),
        })
    }

    /// Overwrites `board` with `boards[index]`.
    ///
    /// # Safety
    /// That board exists, and the pointers in it keep the crate's contract.
    pub unsafe fn read(&self, boards: *const PackmillBoard, index: usize, words: &Words, board: &mut Board) -> Result {
        // SAFETY: as promised.
        let read = unsafe {
            let source = structs::read(boards, index, self.board_size).ok_or_else(Fault::too_new);
            source.and_then(|source| self.read_board(&source, words, board))
        };
        read.map_err(|fault| fault.at(&format_args!("boards[{index}]")))
    }

    /// `entities[index]`, which errors call `name`.
    ///
    /// # Safety
    /// That entity exists.
    pub unsafe fn entity(
        &self,
        entities: *const PackmillEntity,
        index: usize,
        words: &Words,
        name: &dyn Display,
    ) -> Result<Entity> {
        // SAFETY: as promised.
        let source = unsafe { structs::read(entities, index, self.entity_size) };
        let source = source.ok_or_else(|| Fault::too_new().at(name))?;
        let mut entity = Entity::new().with(FLAG_BITS.flags(source.flags) | TRAIT_BITS.flags(source.traits.into()));
        read_entity(&source, words, &mut entity).map_err(|fault| fault.at(name))?;
        Ok(entity)
    }

    /// Gives a new board its side fields.
    ///
    /// # Safety
    /// `side` is valid.
    pub unsafe fn my_side(&self, side: *const PackmillSide, words: &Words, board: &mut Board) -> Result {
        // SAFETY: as promised.
        let source = unsafe { structs::read(side, 0, self.side_size) }.ok_or_else(Fault::too_new);
        source.and_then(|source| read_side(&source, Side::My, words, board)).map_err(|fault| fault.at(&"side"))
    }

    unsafe fn read_board(&self, source: &PackmillBoard, words: &Words, board: &mut Board) -> Checked {
        check_board(source)?;
        board.reset();
        board.set_turn(source.turn);
        board.set_bonus(source.bonus);
        for (side, fields) in [(Side::My, source.my), (Side::Opp, source.opp)] {
            if !fields.is_null() {
                // SAFETY: it is not null, so it is valid.
                let fields = unsafe { structs::read(fields, 0, self.side_size) }.ok_or_else(Fault::too_new);
                let read = fields.and_then(|fields| read_side(&fields, side, words, board));
                read.map_err(|fault| fault.within(format_args!(".{side}")))?;
            }
        }
        let count = source.list_count as usize;
        // SAFETY: `check_board` saw that lists which are counted are not null.
        let lists = if count == 0 { &[] } else { unsafe { slice::from_raw_parts(source.lists, count) } };
        let mut room = MOST_ENTITIES;
        for (index, list) in lists.iter().enumerate() {
            // SAFETY: the contract covers its entities.
            let read = check_list(list, &mut room).and_then(|()| unsafe { self.read_list(list, words, board) });
            read.map_err(|fault| fault.within(format_args!(".lists[{index}]")))?;
        }
        Ok(())
    }

    /// The list has passed [`check_list`].
    unsafe fn read_list(&self, list: &PackmillList, words: &Words, board: &mut Board) -> Checked {
        let (owner, zone) = (usize::from(list.owner), usize::from(list.zone));
        let need = self.needs[owner][zone];
        let implied = self.implied[zone];
        let side = OWNERS[owner];
        let zone = ZONES[zone];
        // An acting card or target displaces the other side's, so even one that nobody reads has an effect.
        if need != Need::Nothing || zone.is_action() {
            (0..list.count).for_each(|_| board.add(side, zone, const { Entity::new() }));
        }
        if need == Need::Entities {
            let flags = &*FLAG_BITS;
            let traits = &*TRAIT_BITS;
            let entities = board.zone_mut(side, zone);
            let first = entities.len() - list.count as usize;
            // In place: moving an entity just after its bytes were written one by one stalls the processor.
            for (index, entity) in entities[first..].iter_mut().enumerate() {
                let within = |fault: Fault| fault.within(format_args!(".entities[{index}]"));
                // SAFETY: it is not null, so it is valid for `count` entities.
                let source = unsafe { structs::read(list.entities, index, self.entity_size) };
                let source = source.ok_or_else(Fault::too_new).map_err(within)?;
                entity.set(implied | flags.flags(source.flags) | traits.flags(source.traits.into()), true);
                read_entity(&source, words, entity).map_err(within)?;
            }
        }
        Ok(())
    }
}

fn check_board(board: &PackmillBoard) -> Checked {
    Err(if board.turn < 0 {
        Fault::value("turn", board.turn, "count my own turns, from 1")
    } else if !board.bonus.is_finite() {
        Fault::value("bonus", board.bonus, "give a finite number")
    } else if board.list_count > MOST_LISTS {
        Fault::value("list_count", board.list_count, "a board has at most 4,096 lists")
    } else if board.list_count > 0 && board.lists.is_null() {
        Fault::value("lists", "null", "point it at `list_count` lists")
    } else {
        return Ok(());
    })
}

/// Takes the list's entities from the board's `room`.
fn check_list(list: &PackmillList, room: &mut u32) -> Checked {
    let zone = ZONES.get(usize::from(list.zone)).copied();
    Err(if usize::from(list.owner) >= OWNERS.len() {
        Fault::value("owner", list.owner, "use PACKMILL_OWNER_MY or PACKMILL_OWNER_OPP")
    } else if zone.is_none() {
        Fault::value("zone", list.zone, "use a PACKMILL_ZONE_ constant")
    } else if list.count > 1 && zone.is_some_and(Zone::is_single) {
        Fault::value("count", list.count, "this zone holds at most one entity")
    } else if list.count > *room {
        Fault::value("count", list.count, "a board holds at most 65,536 entities")
    } else if list.count > 0 && list.entities.is_null() {
        Fault::value("entities", "null", "point it at `count` entities; a hidden card is all zeros")
    } else {
        *room -= list.count;
        return Ok(());
    })
}

#[inline]
fn word(words: &Words, number: u32, field: &str) -> Checked<Word> {
    words.get(number).ok_or_else(|| Fault::value(field, number, "use a number from packmill_word, or 0"))
}

/// Fills a blank entity, except for its flags, which are only checked.
#[inline]
fn read_entity(source: &PackmillEntity, words: &Words, entity: &mut Entity) -> Checked {
    if source.flags >> FLAGS.len() != 0 {
        return Err(Fault::bits("flags", source.flags));
    }
    if source.traits >> TRAITS.len() != 0 {
        return Err(Fault::bits("traits", source.traits.into()));
    }
    if source.reserved != 0 {
        return Err(Fault::too_new());
    }
    entity.set_damage(source.damage);
    entity.set_card(word(words, source.card, "card")?);
    entity.set_stat(Stat::Attack, source.attack);
    entity.set_stat(Stat::Health, source.health);
    entity.set_stat(Stat::Cost, source.cost);
    entity.set_stat(Stat::Durability, source.durability);
    entity.set_stat(Stat::Armor, source.armor);
    entity.set_stat(Stat::HealthMin, source.healthmin);
    entity.set_stat(Stat::Overload, source.overload);
    entity.set_stat(Stat::SpellPower, source.spellpower);
    entity.set_stat(Stat::PlayedTurn, source.played_turn);
    entity.set_stat(Stat::InfuseProgress, source.infuse_progress);
    Ok(())
}

fn read_side(source: &PackmillSide, side: Side, words: &Words, board: &mut Board) -> Checked {
    if source.flags >> SIDE_FLAGS.len() != 0 {
        return Err(Fault::bits("flags", source.flags.into()));
    }
    for (bit, flag) in SIDE_FLAGS.into_iter().enumerate() {
        match (flag, source.flags >> bit & 1 != 0) {
            (Some(flag), on) => board.set_side_flag(side, flag, on),
            (None, true) => board.set_side_stat(side, SideStat::QuestProgress, source.quest_progress),
            (None, false) if source.quest_progress == 0 => {}
            (None, false) => {
                let help = "add PACKMILL_SIDE_QUEST to `flags` while a quest is running, and else leave this 0";
                return Err(Fault::value("quest_progress", source.quest_progress, help));
            }
        }
    }
    board.set_deck_type(side, word(words, source.decktype, "decktype")?);
    board.set_tag(side, Zone::Player, 0, TEMP_RESOURCES, source.temporary_mana);
    board.set_side_stat(side, SideStat::Mana, source.mana);
    board.set_side_stat(side, SideStat::MaxMana, source.max_mana);
    board.set_side_stat(side, SideStat::Corpse, source.corpse);
    board.set_side_stat(side, SideStat::JadeBuff, source.jade_buff);
    board.set_side_stat(side, SideStat::InvokeCounter, source.invoke_counter);
    Ok(())
}
