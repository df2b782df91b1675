//! The levels of a search.

use packmill::cards::{Board, Forks};

use crate::codes::place;
use crate::edit::{self, PackmillEdit};
use crate::error::{Failure, PackmillStatus, Result, guard};
use crate::reader::Reader;
use crate::structs::{self, PackmillBoard, PackmillEntity, PackmillSide, PackmillSizes};
use crate::words::Words;
use crate::{pointer, writer};

/// One level of a search: parents, and children that differ from them by a few edits. Any program can be run on it.
/// Threads may share one that nobody is changing.
pub struct PackmillForks {
    pub(crate) forks: Forks,
    reader: Reader,
    board: Board,
}

/// Makes forks with no parents and no children.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn packmill_forks_new(sizes: PackmillSizes, out: *mut *mut PackmillForks) -> PackmillStatus {
    let make = || Ok(PackmillForks { forks: Forks::new(), reader: Reader::of_everything(sizes)?, board: Board::new() });
    // SAFETY: the crate's contract.
    unsafe { pointer::create(out, make) }
}

/// Copies boards to the end of the parents. If one is at fault, those before it have been added.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn packmill_forks_add_parents(
    forks: *mut PackmillForks,
    boards: *const PackmillBoard,
    count: usize,
) -> PackmillStatus {
    guard(|| {
        // SAFETY: the crate's contract.
        let PackmillForks { forks, reader, board } = unsafe { pointer::exclusive(forks, "forks") }?;
        pointer::check_array(boards, count, reader.board_size, "boards")?;
        for index in 0..count {
            // SAFETY: `index` is below `count`, and the contract covers the rest.
            unsafe { reader.read(boards, index, &Words::read(), board) }?;
            forks.add_parent(board);
        }
        Ok(())
    })
}

/// Adds a child for each of `parents`, which equals that parent so far. Children count from 0, in this order.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn packmill_forks_fork(
    forks: *mut PackmillForks,
    parents: *const u32,
    count: usize,
) -> PackmillStatus {
    guard(|| {
        // SAFETY: the crate's contract.
        let (handle, parents) =
            unsafe { (pointer::exclusive(forks, "forks")?, pointer::array(parents, count, "parents")?) };
        for parent in checked_indexes(parents, handle.forks.parents().len(), "parents")? {
            handle.forks.fork(parent);
        }
        Ok(())
    })
}

/// Makes edits, in order. `entities` holds those that they add or put in place of others, and may be null if there are
/// none. If an edit is at fault, those before it have been made.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn packmill_forks_edit(
    forks: *mut PackmillForks,
    edits: *const PackmillEdit,
    count: usize,
    entities: *const PackmillEntity,
    entity_count: usize,
) -> PackmillStatus {
    guard(|| {
        // SAFETY: the crate's contract.
        let (handle, edits) = unsafe { (pointer::exclusive(forks, "forks")?, pointer::array(edits, count, "edits")?) };
        let (PackmillForks { forks, reader, .. }, words) = (handle, Words::read());
        pointer::check_array(entities, entity_count, reader.entity_size, "entities")?;
        // SAFETY: `apply` asks only for indexes below `entity_count`.
        let given = |index| unsafe { reader.entity(entities, index, &words, &format_args!("entities[{index}]")) };
        edits.iter().enumerate().try_for_each(|(nth, edit)| edit::apply(forks, edit, nth, entity_count, given))
    })
}

/// Adds `bonuses[c]` to the bonus of each child `c`, as a search does with the results of a hook. Each is finite.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn packmill_forks_add_bonuses(
    forks: *mut PackmillForks,
    bonuses: *const f64,
    count: usize,
) -> PackmillStatus {
    guard(|| {
        // SAFETY: the crate's contract.
        let (handle, bonuses) =
            unsafe { (pointer::exclusive(forks, "forks")?, pointer::array(bonuses, count, "bonuses")?) };
        if count != handle.forks.child_count() {
            let message = format!("there are {count} bonuses for {} children", handle.forks.child_count());
            return Err(Failure::argument(message, "give one for each child"));
        }
        if let Some(nth) = bonuses.iter().position(|bonus| !bonus.is_finite()) {
            return Err(Failure::argument(format!("`bonuses[{nth}]` is {}", bonuses[nth]), "give a finite number"));
        }
        for (child, bonus) in bonuses.iter().enumerate().filter(|&(_, &bonus)| bonus != 0.0) {
            let mut child = handle.forks.child(child);
            child.set_bonus(child.bonus() + bonus);
        }
        Ok(())
    })
}

/// Starts the next level: these children become the parents, in this order, and all else is dropped.
/// With a count of 0 it empties the forks. They keep their memory.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn packmill_forks_keep(
    forks: *mut PackmillForks,
    children: *const u32,
    count: usize,
) -> PackmillStatus {
    guard(|| {
        // SAFETY: the crate's contract.
        let (handle, children) =
            unsafe { (pointer::exclusive(forks, "forks")?, pointer::array(children, count, "children")?) };
        let children = checked_indexes(children, handle.forks.child_count(), "children")?;
        handle.forks.keep(children);
        Ok(())
    })
}

/// Drops the children, and keeps the parents.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn packmill_forks_clear_children(forks: *mut PackmillForks) -> PackmillStatus {
    // SAFETY: the crate's contract.
    guard(|| unsafe { pointer::exclusive(forks, "forks") }.map(|handle| handle.forks.clear_children()))
}

/// How many parents there are; 0 for null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn packmill_forks_parent_count(forks: *const PackmillForks) -> usize {
    // SAFETY: the crate's contract.
    unsafe { forks.as_ref() }.map_or(0, |handle| handle.forks.parents().len())
}

/// How many children there are; 0 for null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn packmill_forks_child_count(forks: *const PackmillForks) -> usize {
    // SAFETY: the crate's contract.
    unsafe { forks.as_ref() }.map_or(0, |handle| handle.forks.child_count())
}

/// Reads a zone of a parent. `count` gets its length, and `entities` its first `capacity` entities.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn packmill_forks_read_zone(
    forks: *const PackmillForks,
    parent: u32,
    owner: u16,
    zone: u16,
    entities: *mut PackmillEntity,
    capacity: usize,
    count: *mut usize,
) -> PackmillStatus {
    // SAFETY: the crate's contract, and no index reaches `capacity`.
    guard(|| unsafe {
        let handle = pointer::shared(forks, "forks")?;
        let words = Words::read();
        let (side, zone) = place(owner, zone).ok_or_else(|| no_place(owner, zone))?;
        let found = parent_of(&handle.forks, parent)?.zone(side, zone);
        pointer::check_array(entities, capacity, handle.reader.entity_size, "entities")?;
        pointer::buffer(count, 1, 1, "count")?[0].write(found.len());
        for (index, entity) in found.iter().take(capacity).enumerate() {
            structs::write(entities, index, handle.reader.entity_size, writer::entity_struct(entity, &words));
        }
        Ok(())
    })
}

/// Reads a side of a parent.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn packmill_forks_read_side(
    forks: *const PackmillForks,
    parent: u32,
    owner: u16,
    out: *mut PackmillSide,
) -> PackmillStatus {
    // SAFETY: the crate's contract.
    guard(|| unsafe {
        let handle = pointer::shared(forks, "forks")?;
        let (side, _) = place(owner, 0).ok_or_else(|| no_place(owner, 0))?;
        pointer::check_array(out, 1, handle.reader.side_size, "out")?;
        let fields = writer::side_struct(parent_of(&handle.forks, parent)?, side, &Words::read());
        structs::write(out, 0, handle.reader.side_size, fields);
        Ok(())
    })
}

/// Frees forks. Null is ignored.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn packmill_forks_free(forks: *mut PackmillForks) {
    // SAFETY: the crate's contract.
    unsafe { pointer::free(forks) }
}

fn checked_indexes(indexes: &[u32], count: usize, name: &str) -> Result<impl Iterator<Item = usize>> {
    match indexes.iter().position(|&index| index as usize >= count) {
        None => Ok(indexes.iter().map(|&index| index as usize)),
        Some(nth) => {
            let message = format!("`{name}[{nth}]` is {}, and there are {count} {name}", indexes[nth]);
            Err(Failure::argument(message, "indexes start at 0"))
        }
    }
}

fn parent_of(forks: &Forks, parent: u32) -> Result<&Board> {
    forks.parents().get(parent as usize).ok_or_else(|| {
        Failure::argument(
            format!("`parent` is {parent}, and there are {} parents", forks.parents().len()),
            "indexes start at 0",
        )
    })
}

fn no_place(owner: u16, zone: u16) -> Failure {
    let message = format!("there is no zone {zone} of owner {owner}");
    Failure::argument(message, "use a PACKMILL_OWNER_ and a PACKMILL_ZONE_ constant")
}
