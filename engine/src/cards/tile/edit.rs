//! Copies boards to several lanes of a tile at once, and edits single lanes.

use fearless_simd::{i8x64, mask8x64, prelude::*};

use super::lanes::{ByteLanes, LANES, LaneSet, lane_set};
use super::open::OpenTile;
use crate::cards::board::{Board, Entity, Place};
use crate::cards::compile::{LONGEST_NARROW_ZONE, Plane};

/// One edit of one zone in one lane.
#[derive(Clone, Copy)]
pub struct LaneEdit {
    pub lane: u8,
    /// It is a removal, and not a write.
    pub removes: bool,
    pub slot: u32,
    /// The zone's length afterwards.
    pub len: u32,
    /// For a write, which entity.
    pub entity: u32,
}

impl OpenTile {
    /// Adds each board as many times as it says, which costs the same as once.
    ///
    /// This and [`edit`](Self::edit) go zone by zone, so that their inner loops keep one length and can be predicted.
    #[inline(always)]
    pub fn push_copies<S: Simd>(&mut self, simd: S, boards: &[(&Board, usize)]) {
        self.prefetch(boards.iter().map(|&(board, _)| board));
        let mut sets = [0; LANES];
        for (set, &(board, copies)) in sets.iter_mut().zip(boards) {
            let lanes = self.take_lanes(copies);
            *set = lane_set(lanes.clone());
            self.set_headers(simd, lanes, &board.header);
        }
        for nth in 0..self.layout.places.len() {
            let place = self.layout.places[nth];
            let (mut lengths, mut longest) = (i8x64::splat(simd, 0), 0);
            for (&(board, _), &set) in boards.iter().zip(&sets) {
                let len = board.at(place).len();
                let fits = len <= LONGEST_NARROW_ZONE;
                self.wide |= if fits { 0 } else { set };
                let len = if fits { len } else { 0 };
                (lengths, longest) =
                    (lengths | mask8x64::from_bitmask(simd, set).to_vector() & len as i8, longest.max(len));
            }
            let extent = self.reserve(place, longest);
            self.bytes[extent.lengths()].merge(simd, lengths);
            let (planes, stride) = (self.layout.entity_planes(place), usize::from(extent.stride));
            let stored = self.bytes[extent.slot(0, 0)..].chunks_mut(4 * stride);
            for (planes, stored) in planes.chunks(4).zip(stored) {
                let zone = (boards, &sets[..], place);
                self.wide |= match *planes {
                    [a] => spread(simd, zone, [a], stored, stride),
                    [a, b] => spread(simd, zone, [a, b], stored, stride),
                    [a, b, c] => spread(simd, zone, [a, b, c], stored, stride),
                    [a, b, c, d] => spread(simd, zone, [a, b, c, d], stored, stride),
                    _ => unreachable!("a chunk has one to four planes"),
                };
            }
        }
    }

    /// Makes a zone's edits, each lane's in their order, and empties the list.
    ///
    /// A removal moves every later entity up, which is done for all lanes at once. So the edits go in rounds, and
    /// those that follow a removal in their lane wait for the next.
    #[inline(always)]
    pub fn edit<S: Simd>(&mut self, simd: S, place: Place, edits: &mut Vec<LaneEdit>, entities: &[Entity]) {
        if !self.is_read(place) {
            return edits.clear();
        }
        let longest = edits.iter().fold(0, |longest, edit| longest.max(edit.len as usize));
        let extent = self.reserve(place, longest.min(LONGEST_NARROW_ZONE));
        let (planes, stride) = (self.layout.entity_planes(place), usize::from(extent.stride));
        let (lengths, stored) = self.bytes[extent.lengths()..extent.slot(planes.len(), 0)].split_at_mut(1);
        while !edits.is_empty() {
            let (mut removed, mut removing, mut waiting) = (ByteLanes([i8::MAX; LANES]), 0 as LaneSet, 0);
            for nth in 0..edits.len() {
                let edit = edits[nth];
                let lane = usize::from(edit.lane) % LANES;
                if removing >> lane & 1 != 0 {
                    edits[waiting] = edit;
                    waiting += 1;
                } else if edit.len as usize > LONGEST_NARROW_ZONE || self.wide >> lane & 1 != 0 {
                    self.wide |= 1 << lane;
                } else if edit.removes {
                    (removed.0[lane], lengths[0].0[lane]) = (edit.slot as i8, edit.len as i8);
                    removing |= 1 << lane;
                } else {
                    let entity = &entities[edit.entity as usize];
                    lengths[0].0[lane] = edit.len as i8;
                    self.wide |= LaneSet::from(entity.is_wide() & !planes.is_empty()) << lane;
                    let mut at = edit.slot as usize;
                    for plane in planes {
                        stored[at].0[lane] = plane.read_entity(entity);
                        at += stride;
                    }
                }
            }
            edits.truncate(waiting);
            if removing != 0 {
                close_gaps(simd, stored, stride, extent.slots.into(), &removed);
            }
        }
    }
}

/// Writes some planes of one zone of each board into that board's lanes, and returns the lanes with a wide entity.
#[inline(always)]
fn spread<S: Simd, const N: usize>(
    simd: S,
    (boards, sets, place): (&[(&Board, usize)], &[LaneSet], Place),
    planes: [Plane; N],
    stored: &mut [ByteLanes],
    stride: usize,
) -> LaneSet {
    let mut chunks = stored.chunks_exact_mut(stride);
    let mut stored: [_; N] = std::array::from_fn(|_| chunks.next().expect("each plane is stored"));
    let mut wide = 0;
    for (&(board, _), &set) in boards.iter().zip(sets) {
        let entities = Some(board.at(place)).filter(|entities| entities.len() <= LONGEST_NARROW_ZONE);
        let (chosen, mut is_wide) = (mask8x64::from_bitmask(simd, set).to_vector(), false);
        for (slot, entity) in entities.unwrap_or_default().iter().enumerate() {
            is_wide |= entity.is_wide();
            for (plane, stored) in planes.iter().zip(&mut stored) {
                stored[slot].merge(simd, chosen & plane.read_entity(entity));
            }
        }
        wide |= if is_wide { set } else { 0 };
    }
    wide
}

/// In each plane and lane, drops the slot that `removed` names, and moves the later ones up.
#[inline(always)]
fn close_gaps<S: Simd>(simd: S, stored: &mut [ByteLanes], stride: usize, slots: usize, removed: &ByteLanes) {
    let removed = removed.load(simd);
    for plane in stored.chunks_exact_mut(stride) {
        let mut next = i8x64::splat(simd, 0);
        for (slot, bytes) in plane[..slots].iter_mut().enumerate().rev() {
            let own = bytes.load(simd);
            removed.simd_gt(slot as i8).select(own, next).store_array(&mut bytes.0);
            next = own;
        }
    }
}
