//! GameTags, and which of them a program reads.

use std::ptr;

use packmill::cards::{Board, Side, Zone};

use crate::codes::place;
use crate::error::{PackmillStatus, guard};
use crate::program::PackmillProgram;
use crate::reader::Reader;
use crate::structs::{self, PackmillEntity, PackmillSide, PackmillSizes};
use crate::words::Words;
use crate::{pointer, writer};

/// A GameTag and its value. This struct never grows.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct PackmillTag {
    pub tag: u32,
    pub value: i32,
}

/// Sets GameTags of an entity, in any order. Tags that no rule can read are ignored, and other fields stay as they are.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn packmill_entity_set_tags(
    entity: *mut PackmillEntity,
    tags: *const PackmillTag,
    count: usize,
    sizes: PackmillSizes,
) -> PackmillStatus {
    // SAFETY: the crate's contract.
    guard(|| unsafe {
        let reader = Reader::of_everything(sizes)?;
        let words = Words::read();
        let tags = Vec::from_iter(pointer::array(tags, count, "tags")?.iter().map(|tag| (tag.tag, tag.value)));
        pointer::check_array(entity, 1, reader.entity_size, "entity")?;
        let tagged = reader.entity(entity, 0, &words, &"entity")?.with_tags(&tags);
        structs::write(entity, 0, reader.entity_size, writer::entity_struct(&tagged, &words));
        Ok(())
    })
}

/// Sets a player's GameTags, in any order. Give it the hero's NUM_ATTACKS_THIS_TURN and the quest's QUEST_PROGRESS too.
/// `player` may be null; else it is the entity for `PACKMILL_ZONE_PLAYER`, and gets OVERLOAD_OWED.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn packmill_side_set_tags(
    side: *mut PackmillSide,
    player: *mut PackmillEntity,
    tags: *const PackmillTag,
    count: usize,
    sizes: PackmillSizes,
) -> PackmillStatus {
    // SAFETY: the crate's contract.
    guard(|| unsafe {
        let reader = Reader::of_everything(sizes)?;
        let words = Words::read();
        let mut board = Board::new();
        pointer::check_array(side, 1, reader.side_size, "side")?;
        reader.my_side(side, &words, &mut board)?;
        if !player.is_null() {
            board.add(Side::My, Zone::Player, reader.entity(player, 0, &words, &"player")?);
        }
        for &PackmillTag { tag, value } in pointer::array(tags, count, "tags")? {
            board.set_tag(Side::My, Zone::Player, 0, tag, value);
        }
        structs::write(side, 0, reader.side_size, writer::side_struct(&board, Side::My, &words));
        if !player.is_null() {
            let tagged = writer::entity_struct(&board.zone(Side::My, Zone::Player)[0], &words);
            structs::write(player, 0, reader.entity_size, tagged);
        }
        Ok(())
    })
}

/// Whether the program reads a zone, if only for its length. False for null, and for a zone that does not exist.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn packmill_program_reads_zone(program: *const PackmillProgram, owner: u16, zone: u16) -> bool {
    // SAFETY: the crate's contract.
    let found = unsafe { program.as_ref() }.zip(place(owner, zone));
    found.is_some_and(|(handle, place)| handle.program.reads().zones().any(|read| read == place))
}

/// How many GameTags the program reads in a zone. `tags` gets the first `capacity` of them, in rising order, unless it
/// is null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn packmill_program_tags(
    program: *const PackmillProgram,
    owner: u16,
    zone: u16,
    tags: *mut u32,
    capacity: usize,
) -> usize {
    // SAFETY: the crate's contract.
    let Some((handle, (side, zone))) = unsafe { program.as_ref() }.zip(place(owner, zone)) else { return 0 };
    let read = handle.program.reads().tags(side, zone);
    if !tags.is_null() {
        // SAFETY: it is not null, so it is valid for `capacity` numbers.
        unsafe { ptr::copy_nonoverlapping(read.as_ptr(), tags, read.len().min(capacity)) };
    }
    read.len()
}
