//! The tile that is being filled. Its zones have spare slots, so that boards can be added and edited in place.

use std::ops::Range;

use fearless_simd::{i8x64, prelude::*};

use super::lanes::{ByteLanes, LANES, LaneSet};
use super::view::{Extent, Layout, Tile};
use crate::cards::board::{Board, Header, Place, Side, Zone};
use crate::cards::compile::{LONGEST_NARROW_ZONE, Plane, Planes, Reads};

/// Every byte that no board has written is 0. Call [`finish`](Self::finish) between writing and reading.
pub struct OpenTile {
    pub(super) layout: Layout,
    pub(super) extents: [Extent; Place::COUNT],
    pub(super) bytes: Vec<ByteLanes>,
    /// For each side, the planes of the header that any zone reads, and their bytes.
    header_planes: [Planes; 2],
    header_bytes: [[ByteLanes; Plane::IN_HEADER]; 2],
    pub(super) keeps_bonus: bool,
    pub(super) bonuses: [f64; LANES],
    pub(super) len: usize,
    pub(super) wide: LaneSet,
}

impl OpenTile {
    pub fn new(reads: &Reads) -> Self {
        let mut tile = Self {
            layout: Layout::new(reads),
            extents: Default::default(),
            bytes: Vec::new(),
            header_planes: Default::default(),
            header_bytes: [[ByteLanes::ZERO; Plane::IN_HEADER]; 2],
            keeps_bonus: reads.bonus(),
            bonuses: [0.0; LANES],
            len: 0,
            wide: 0,
        };
        for (place, planes) in reads.places() {
            let read = &mut tile.header_planes[place.side as usize];
            *read = read.union(planes.of_header());
            let extent = Extent { offset: tile.bytes.len() as u32, slots: 0, stride: 1 };
            tile.bytes.resize(extent.slot(planes.len(), 0), ByteLanes::ZERO);
            tile.extents[place.index()] = extent;
        }
        tile
    }

    #[inline]
    pub fn len(&self) -> usize {
        self.len
    }

    /// The lanes whose boards do not fit.
    #[inline]
    pub fn wide(&self) -> LaneSet {
        self.wide
    }

    #[inline]
    pub fn view(&self) -> Tile<'_> {
        let bonuses = &self.bonuses[..if self.keeps_bonus { self.len } else { 0 }];
        Tile {
            layout: &self.layout,
            extents: &self.extents,
            bytes: &self.bytes,
            len: self.len,
            bonuses,
            following: &[],
        }
    }

    #[inline(always)]
    pub fn clear(&mut self) {
        for place in &self.layout.places {
            let extent = &mut self.extents[place.index()];
            self.bytes[extent.lengths()] = ByteLanes::ZERO;
            let slots = std::mem::take(&mut extent.slots).into();
            for plane in 0..self.layout.planes[place.index()].len() {
                self.bytes[extent.slot(plane, 0)..][..slots].fill(ByteLanes::ZERO);
            }
        }
        (self.len, self.wide) = (0, 0);
    }

    /// Takes the next `count` lanes.
    #[inline]
    pub(super) fn take_lanes(&mut self, count: usize) -> Range<usize> {
        self.len += count;
        assert!(self.len <= LANES);
        self.len - count..self.len
    }

    /// Gives a zone that is read at least this many slots.
    #[inline(always)]
    pub(super) fn reserve(&mut self, place: Place, slots: usize) -> Extent {
        if slots > self.extents[place.index()].slots.into() {
            if slots > self.extents[place.index()].stride.into() {
                self.widen(place, slots);
            }
            self.extents[place.index()].slots = slots as u16;
        }
        self.extents[place.index()]
    }

    #[cold]
    fn widen(&mut self, place: Place, slots: usize) {
        let old = self.extents[place.index()];
        // With an odd stride, the planes of one slot do not compete for one set of the cache.
        let stride = ((slots + slots / 2) | 1).min(LONGEST_NARROW_ZONE) as u16;
        let planes = self.layout.planes[place.index()].len();
        let extra = usize::from(stride - old.stride);
        for end in (1..=planes).rev().map(|plane| old.slot(plane, 0)) {
            self.bytes.splice(end..end, std::iter::repeat_n(ByteLanes::ZERO, extra));
        }
        for later in self.extents.iter_mut().filter(|extent| extent.offset > old.offset) {
            later.offset += (planes * extra) as u32;
        }
        self.extents[place.index()].stride = stride;
    }

    /// Starts loading the zones that are read of these boards.
    #[inline(always)]
    pub fn prefetch<'a>(&self, boards: impl Iterator<Item = &'a Board> + Clone) {
        boards.clone().for_each(Board::prefetch_spans);
        boards.for_each(|board| board.prefetch_zones(self.layout.places.iter().copied()));
    }

    /// Visits all that has been written: the lengths, the entities' own bytes and the headers' bytes.
    #[inline(always)]
    pub(super) fn for_each_vector(&mut self, mut visit: impl FnMut(&mut ByteLanes)) {
        for &place in &self.layout.places {
            let extent = self.extents[place.index()];
            visit(&mut self.bytes[extent.lengths()]);
            for plane in 0..self.layout.entity_planes(place).len() {
                for bytes in &mut self.bytes[extent.slot(plane, 0)..][..extent.slots.into()] {
                    visit(bytes);
                }
            }
        }
        for (planes, bytes) in self.header_planes.iter().zip(&mut self.header_bytes) {
            for plane in planes.iter() {
                visit(&mut bytes[plane.header_index()]);
            }
        }
    }

    #[inline(always)]
    pub fn set_header(&mut self, lane: usize, header: &Header) {
        for &side in Side::ALL {
            for plane in self.header_planes[side as usize].iter() {
                match plane.read_header(header, side) {
                    Some(byte) => self.header_bytes[side as usize][plane.header_index()].0[lane] = byte,
                    None => self.wide |= 1 << lane,
                }
            }
        }
        self.bonuses[lane] = header.bonus;
    }

    /// Gives each entity the bytes of its side.
    #[inline(always)]
    pub fn finish<S: Simd>(&mut self, simd: S) {
        for &place in &self.layout.places {
            let (extent, planes) = (self.extents[place.index()], self.layout.planes[place.index()]);
            for plane in planes.of_side().iter() {
                let bytes = self.side_bytes(simd, place.side, plane);
                let lengths = self.bytes[extent.lengths()].load(simd);
                for slot in 0..usize::from(extent.slots) {
                    let present = bytes & lengths.simd_gt(slot as i8).to_vector();
                    present.store_array(&mut self.bytes[extent.slot(planes.rank(plane), slot)].0);
                }
            }
        }
    }

    #[inline(always)]
    fn side_bytes<S: Simd>(&self, simd: S, side: Side, plane: Plane) -> i8x64<S> {
        let hero = Place { side, zone: Zone::Hero }.index();
        match plane.in_hero() {
            Some(own) => self.bytes[self.extents[hero].slot(self.layout.planes[hero].rank(own), 0)].load(simd),
            None => self.header_bytes[side as usize][plane.header_index()].load(simd),
        }
    }
}
