//! Room in the arena for the entries of containers that are still being read.
//!
//! Only one container is open at each depth, so each depth fills a stretch of the arena of its own, and entries are
//! written where they stay. They are copied only when a stretch runs out in the middle of a container.
//! Pointers spare each entry an initialisation, a multiplication and a check.
#![allow(unsafe_code)]

use std::alloc::Layout;
use std::marker::PhantomData;
use std::ptr::NonNull;

use bumpalo::Bump;

/// Bytes of text read for each entry of a new stretch: small files waste little, large ones rarely run out.
const TEXT_PER_ENTRY: usize = 128;
const LEAST_ENTRIES: usize = 12;
const MOST_ENTRIES: usize = 256;

/// Part of a stretch: `start..next` holds entries, and `next..end` is vacant. Nothing else points into it.
pub(super) struct Slots<'a, T> {
    start: NonNull<T>,
    next: NonNull<T>,
    end: NonNull<T>,
    arena: PhantomData<&'a mut [T]>,
}

impl<T> Default for Slots<'_, T> {
    fn default() -> Self {
        Self { start: NonNull::dangling(), next: NonNull::dangling(), end: NonNull::dangling(), arena: PhantomData }
    }
}

impl<'a, T> Slots<'a, T> {
    /// Takes the vacant slots of `spare`.
    #[inline(always)]
    pub fn new(spare: &mut Self) -> Self {
        let taken = Self { start: spare.next, ..*spare };
        spare.end = spare.next;
        taken
    }

    #[inline(always)]
    fn entries(&self) -> NonNull<[T]> {
        // SAFETY: both point into one stretch, and `next` is never before `start`.
        NonNull::slice_from_raw_parts(self.start, unsafe { self.next.offset_from_unsigned(self.start) })
    }

    #[inline(always)]
    pub fn filled(&self) -> &[T] {
        // SAFETY: these slots have been written, and stay as they are while `self` is borrowed.
        unsafe { self.entries().as_ref() }
    }

    #[inline(always)]
    pub fn filled_mut(&mut self) -> &mut [T] {
        // SAFETY: these slots have been written, and `self` is borrowed exclusively.
        unsafe { self.entries().as_mut() }
    }

    /// Makes room for one entry. `offset` tells how far the text has been read.
    #[inline(always)]
    pub fn vacant(&mut self, arena: &'a Bump, offset: impl FnOnce() -> usize) -> Vacant<'_, 'a, T> {
        if self.next == self.end {
            *self = Self::grown(arena, self.filled(), offset());
        }
        Vacant(self)
    }

    /// Forgets the last entry.
    #[inline(always)]
    pub fn pop(&mut self) {
        if self.next != self.start {
            // SAFETY: `next` is at least one entry past `start`.
            self.next = unsafe { self.next.sub(1) };
        }
    }

    /// Gives the entries, and leaves the vacant slots in `spare` for the next container.
    #[inline(always)]
    pub fn finish(self, spare: &mut Self) -> &'a [T] {
        *spare = Self { start: self.next, ..self };
        // SAFETY: these slots have been written, live as long as the arena, and `spare` starts after them.
        unsafe { self.entries().as_ref() }
    }

    /// A new stretch, into which `entries` are moved. The caller must let go of them.
    #[cold]
    #[inline(never)]
    fn grown(arena: &'a Bump, entries: &[T], offset: usize) -> Self {
        let count = entries.len();
        let capacity = count + (offset / TEXT_PER_ENTRY).clamp(LEAST_ENTRIES, MOST_ENTRIES).max(count);
        let start = arena.alloc_layout(Layout::array::<T>(capacity).expect("no text has that many entries")).cast();
        // SAFETY: the allocation is fresh, and has room for `capacity` entries, which is more than `count`.
        unsafe {
            start.copy_from_nonoverlapping(NonNull::from(entries).cast(), count);
            Self { start, next: start.add(count), end: start.add(capacity), arena: PhantomData }
        }
    }
}

/// Proof of room for one entry. If the arena could be called between making an entry and storing it, the entry would
/// go through the stack, at twice the cost.
pub(super) struct Vacant<'s, 'a, T>(&'s mut Slots<'a, T>);

impl<'s, T> Vacant<'s, '_, T> {
    #[inline(always)]
    pub fn insert(self, entry: T) -> &'s mut T {
        let mut slot = self.0.next;
        // SAFETY: `vacant` saw to it that `next` is before `end`. The slots stay borrowed as long as the result.
        unsafe {
            slot.write(entry);
            self.0.next = slot.add(1);
            slot.as_mut()
        }
    }
}
