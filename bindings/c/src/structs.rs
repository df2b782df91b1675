//! The structs that callers fill, and how one of another size is read.
//!
//! A struct grows only at its end, by fields whose zero means "as before". None holds another by value.

use std::mem::MaybeUninit;
use std::{ptr, slice};

use crate::error::{Failure, Result};

/// A card, hero or player. All zeros is a hidden card.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C)]
pub struct PackmillEntity {
    /// `PACKMILL_FLAG_*` bits.
    pub flags: u64,
    /// `PACKMILL_TRAIT_*` bits: its type, races and classes.
    pub traits: u32,
    /// Its card id, from `packmill_word`, or 0.
    pub card: u32,
    pub attack: i32,
    pub health: i32,
    pub cost: i32,
    pub durability: i32,
    pub armor: i32,
    pub healthmin: i32,
    pub overload: i32,
    pub spellpower: i32,
    pub played_turn: i32,
    pub infuse_progress: i32,
    /// The GameTag DAMAGE, which `health` already allows for. Only setting tags reads it.
    pub damage: i32,
    /// Must be 0.
    pub reserved: i32,
}

/// Entities of one side's zone. This struct never grows: a new zone is a new number.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct PackmillList {
    /// `PACKMILL_OWNER_MY` or `PACKMILL_OWNER_OPP`.
    pub owner: u16,
    /// A `PACKMILL_ZONE_*`.
    pub zone: u16,
    pub count: u32,
    pub entities: *const PackmillEntity,
}

/// What belongs to a whole side.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C)]
pub struct PackmillSide {
    /// `PACKMILL_SIDE_*` bits.
    pub flags: u32,
    /// The deck's label, from `packmill_word`, or 0.
    pub decktype: u32,
    pub mana: i32,
    pub max_mana: i32,
    pub corpse: i32,
    pub jade_buff: i32,
    pub invoke_counter: i32,
    /// Must be 0 unless `flags` has `PACKMILL_SIDE_QUEST`. Without a quest, rules read -1.
    pub quest_progress: i32,
    /// The GameTag TEMP_RESOURCES, which `mana` already includes. Only setting tags reads it.
    pub temporary_mana: i32,
}

/// The state of a game at one moment.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct PackmillBoard {
    /// Added to the board value. Finite.
    pub bonus: f64,
    /// My own turn count: 1 on my first turn. Not negative.
    pub turn: i32,
    pub list_count: u32,
    /// In any order. A zone with no list is empty, or holds the default player or hero.
    pub lists: *const PackmillList,
    /// Null means all zeros.
    pub my: *const PackmillSide,
    /// Null means all zeros.
    pub opp: *const PackmillSide,
}

/// The sizes of the structs that the caller was compiled with. Pass `PACKMILL_SIZES`.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct PackmillSizes {
    pub board: u32,
    pub side: u32,
    pub entity: u32,
}

/// A struct that may grow.
///
/// # Safety
/// Any bytes make a valid value.
pub unsafe trait Growable: Copy {
    /// Its size in the first release: the least that a caller can have.
    const FIRST_SIZE: usize;
}

// SAFETY: it holds only integers.
unsafe impl Growable for PackmillEntity {
    const FIRST_SIZE: usize = 56;
}

// SAFETY: it holds only integers.
unsafe impl Growable for PackmillSide {
    const FIRST_SIZE: usize = 32;
}

// SAFETY: it holds only numbers and raw pointers.
unsafe impl Growable for PackmillBoard {
    const FIRST_SIZE: usize = 16 + 3 * size_of::<usize>();
}

/// A size above this is a mistake, not a later version.
const LARGEST_STRUCT: usize = 4096;

pub fn checked_size<T: Growable>(size: u32, name: &str) -> Result<usize> {
    if !(T::FIRST_SIZE..=LARGEST_STRUCT).contains(&(size as usize)) {
        let message = format!("`sizes.{name}` is {size}, and must be from {} to {LARGEST_STRUCT}", T::FIRST_SIZE);
        return Err(Failure::argument(message, "pass PACKMILL_SIZES, or the sizes of your own declarations"));
    }
    Ok(size as usize)
}

/// Item `index` of an array whose items take `size` bytes. What an older caller lacks is zero. `None` if a newer one
/// has set a field that this version does not know.
///
/// # Safety
/// `array` is valid for `index + 1` such items.
#[inline]
pub unsafe fn read<T: Growable>(array: *const T, index: usize, size: usize) -> Option<T> {
    // SAFETY: only the item's `size` bytes are read, and any bytes make a valid `T`.
    unsafe {
        let item = array.byte_add(index * size);
        if size == size_of::<T>() { Some(item.read_unaligned()) } else { read_resized(item.cast(), size) }
    }
}

/// Overwrites such an item. What an older caller lacks is left out, and what only a newer one has becomes zero.
///
/// # Safety
/// As for [`read`].
pub unsafe fn write<T: Growable>(array: *mut T, index: usize, size: usize, value: T) {
    let known = size.min(size_of::<T>());
    // SAFETY: only the item's `size` bytes are written.
    unsafe {
        let item = array.byte_add(index * size).cast::<u8>();
        ptr::copy_nonoverlapping((&raw const value).cast(), item, known);
        item.add(known).write_bytes(0, size - known);
    }
}

#[cold]
unsafe fn read_resized<T: Growable>(item: *const u8, size: usize) -> Option<T> {
    let mut value = MaybeUninit::<T>::zeroed();
    let known = size.min(size_of::<T>());
    // SAFETY: as in `read`.
    unsafe {
        ptr::copy_nonoverlapping(item, value.as_mut_ptr().cast(), known);
        slice::from_raw_parts(item.add(known), size - known).iter().all(|&byte| byte == 0).then(|| value.assume_init())
    }
}
