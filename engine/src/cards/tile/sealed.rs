//! Full tiles, packed one after another.

use super::lanes::{ByteLanes, LANES};
use super::view::{Extent, Layout, Tile};
use crate::cards::board::Place;
use crate::cards::compile::Reads;
use crate::cards::memory;

struct Head {
    /// Where the tile is in `Tiles::bytes`.
    start: usize,
    end: usize,
    extents: [Extent; Place::COUNT],
}

/// A run of full tiles with one layout.
pub struct Tiles {
    layout: Layout,
    heads: Vec<Head>,
    /// Never shrinks, so that refilling does not clear it first.
    bytes: Vec<ByteLanes>,
    used: usize,
    bonuses: Vec<f64>,
}

impl Tiles {
    pub fn new(reads: &Reads) -> Self {
        Self { layout: Layout::new(reads), heads: Vec::new(), bytes: Vec::new(), used: 0, bonuses: Vec::new() }
    }

    pub fn clear(&mut self) {
        self.heads.clear();
        self.bonuses.clear();
        self.used = 0;
    }

    pub fn tile_count(&self) -> usize {
        self.heads.len()
    }

    pub fn board_count(&self) -> usize {
        self.tile_count() * LANES
    }

    #[inline]
    pub fn tile(&self, index: usize) -> Tile<'_> {
        let Head { start, end, ref extents } = self.heads[index];
        Tile {
            layout: &self.layout,
            extents,
            bytes: &self.bytes[start..end],
            len: LANES,
            bonuses: self.bonuses.get(index * LANES..(index + 1) * LANES).unwrap_or_default(),
            following: &self.bytes[end..self.used.min(2 * end - start)],
        }
    }

    /// Adds a copy of a full tile with the same layout, less its unused slots.
    pub fn push(&mut self, tile: &Tile) {
        let start = self.used;
        let mut extents = [Extent::default(); Place::COUNT];
        for &place in &tile.layout.places {
            let zone = tile.zone(place);
            let offset = (self.used - start) as u32;
            let slots = zone.slots as u16;
            extents[place.index()] = Extent { offset, slots, stride: slots };
            self.append(std::slice::from_ref(zone.lengths));
            for plane in tile.layout.planes[place.index()].iter() {
                self.append(zone.plane(plane));
            }
        }
        self.bonuses.extend_from_slice(tile.bonuses);
        self.heads.push(Head { start, end: self.used, extents });
    }

    fn append(&mut self, vectors: &[ByteLanes]) {
        let end = self.used + vectors.len();
        if self.bytes.len() < end {
            memory::resize(&mut self.bytes, end, ByteLanes::ZERO);
        }
        self.bytes[self.used..end].copy_from_slice(vectors);
        self.used = end;
    }
}
