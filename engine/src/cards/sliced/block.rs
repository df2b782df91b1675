//! The sliced layout. For each plane of a zone, a block holds a *digit* for each bit that is read and is set on some
//! board; a digit is a vector for each slot.

use fearless_simd::{Level, dispatch, i8x64, mask8x64, prelude::*};

use super::bits::{BOARDS_IN_BLOCK, Bits, TILES_IN_BLOCK, ones};
use crate::cards::board::Place;
use crate::cards::compile::{Plane, Planes, Reads};
use crate::cards::memory;
use crate::cards::tile::{ByteLanes, Tiles};

/// Where the digits of one plane are.
#[derive(Clone, Copy)]
struct Run {
    /// From the start of the block.
    offset: u32,
    stored: u8,
    slots: u8,
}

/// A zone's first two runs are its length, and which of its slots hold an entity.
const RUNS_BEFORE_PLANES: usize = 2;

/// A series of full blocks with one layout.
pub struct Blocks {
    reads: Reads,
    /// For each place, its planes and its first run among a block's.
    zones: [(Planes, usize); Place::COUNT],
    runs_in_block: usize,
    runs: Vec<Run>,
    /// Where each block starts in `bits`, and where the last one ends.
    starts: Vec<usize>,
    bits: Vec<Bits>,
}

impl Blocks {
    pub fn new(reads: &Reads) -> Self {
        let mut zones = [(Planes::default(), 0); Place::COUNT];
        let mut runs_in_block = 0;
        for (place, planes) in reads.places() {
            zones[place.index()] = (planes, runs_in_block);
            runs_in_block += RUNS_BEFORE_PLANES + planes.len();
        }
        Self { reads: reads.clone(), zones, runs_in_block, runs: Vec::new(), starts: vec![0], bits: Vec::new() }
    }

    pub fn clear(&mut self) {
        self.runs.clear();
        self.starts.truncate(1);
        self.bits.clear();
    }

    pub fn block_count(&self) -> usize {
        self.starts.len() - 1
    }

    pub fn board_count(&self) -> usize {
        self.block_count() * BOARDS_IN_BLOCK
    }

    #[inline]
    pub fn block(&self, index: usize) -> Block<'_> {
        let end_of_next = self.starts[self.block_count().min(index + 2)];
        let (bits, following) =
            self.bits[self.starts[index]..end_of_next].split_at(self.starts[index + 1] - self.starts[index]);
        Block { zones: &self.zones, runs: &self.runs[index * self.runs_in_block..], bits, following }
    }

    /// Adds a block made of [`TILES_IN_BLOCK`] full tiles, which keep what it reads.
    pub fn push(&mut self, level: Level, tiles: &Tiles) {
        let mut writer = Writer { start: self.bits.len(), runs: &mut self.runs, bits: &mut self.bits };
        for (place, planes) in self.reads.places() {
            let zones: [_; TILES_IN_BLOCK] = std::array::from_fn(|tile| tiles.tile(tile).zone(place));
            writer.slice(level, zones.map(|zone| std::slice::from_ref(zone.lengths)), u8::MAX);
            // Only tests of planes ask which slots hold an entity.
            let slots = zones.iter().map(|zone| zone.slots).max().filter(|_| planes != Planes::default());
            writer.mark_present(level, zones.map(|zone| zone.lengths), slots.unwrap_or(0));
            for plane in planes.iter() {
                writer.slice(level, zones.map(|zone| zone.plane(plane)), self.reads.bits(place, plane));
            }
        }
        self.starts.push(self.bits.len());
    }
}

struct Writer<'a> {
    start: usize,
    runs: &'a mut Vec<Run>,
    bits: &'a mut Vec<Bits>,
}

impl Writer<'_> {
    fn add_run(&mut self, stored: u8, slots: usize) -> &mut [Bits] {
        let first = self.bits.len();
        self.runs.push(Run { offset: (first - self.start) as u32, stored, slots: slots as u8 });
        memory::resize(self.bits, first + stored.count_ones() as usize * slots, Bits::NONE);
        &mut self.bits[first..]
    }

    fn slice(&mut self, level: Level, tiles: [&[ByteLanes]; TILES_IN_BLOCK], read: u8) {
        dispatch!(level, simd => {
            let mut used = i8x64::splat(simd, 0);
            let mut slots = 0;
            for bytes in tiles {
                slots = slots.max(bytes.len());
                for lanes in bytes {
                    used |= lanes.load(simd);
                }
            }
            let stored = read & used.to_array().into_iter().fold(0, |all, byte| all | byte).cast_unsigned();
            for (bit, digit) in ones(stored).zip(self.add_run(stored, slots).chunks_exact_mut(slots.max(1))) {
                let one = i8x64::splat(simd, 1 << bit);
                for (tile, bytes) in tiles.into_iter().enumerate() {
                    for (slot, lanes) in digit.iter_mut().zip(bytes) {
                        slot.0[tile] = (lanes.load(simd) & one).simd_eq(one).to_bitmask();
                    }
                }
            }
        });
    }

    fn mark_present(&mut self, level: Level, lengths: [&ByteLanes; TILES_IN_BLOCK], slots: usize) {
        dispatch!(level, simd => {
            for (slot, present) in (0..i8::MAX).zip(self.add_run(1, slots)) {
                for (present, lengths) in present.0.iter_mut().zip(lengths) {
                    *present = lengths.load(simd).simd_gt(slot).to_bitmask();
                }
            }
        });
    }
}

#[derive(Clone, Copy)]
pub struct Block<'a> {
    zones: &'a [(Planes, usize); Place::COUNT],
    runs: &'a [Run],
    bits: &'a [Bits],
    /// The next block, if there is one.
    pub following: &'a [Bits],
}

impl<'a> Block<'a> {
    #[inline(always)]
    pub fn zone(self, place: Place) -> SlicedZone<'a> {
        let (planes, first) = self.zones[place.index()];
        SlicedZone { planes, runs: &self.runs[first..], bits: self.bits }
    }
}

/// One zone of a block.
#[derive(Clone, Copy)]
pub struct SlicedZone<'a> {
    planes: Planes,
    runs: &'a [Run],
    bits: &'a [Bits],
}

impl<'a> SlicedZone<'a> {
    /// It has one slot.
    #[inline(always)]
    pub fn length(self) -> Digits<'a> {
        self.digits(0)
    }

    /// For each slot, the boards that have an entity there.
    #[inline(always)]
    pub fn present(self) -> &'a [Bits] {
        self.digits(1).get(0)
    }

    #[inline(always)]
    pub fn plane(self, plane: Plane) -> Digits<'a> {
        self.digits(RUNS_BEFORE_PLANES + self.planes.rank(plane))
    }

    #[inline(always)]
    fn digits(self, run: usize) -> Digits<'a> {
        let Run { offset, stored, slots } = self.runs[run];
        Digits { visible: stored, stored, slots: slots.into(), bits: &self.bits[offset as usize..] }
    }
}

/// A byte for each slot and board.
#[derive(Clone, Copy)]
pub struct Digits<'a> {
    /// The bits that count. The others are zero, or are taken to be.
    pub visible: u8,
    stored: u8,
    slots: usize,
    bits: &'a [Bits],
}

impl<'a> Digits<'a> {
    #[inline(always)]
    pub fn has(self, bit: u32) -> bool {
        self.visible >> bit & 1 != 0
    }

    #[inline(always)]
    pub fn masked(self, mask: u8) -> Self {
        Self { visible: self.visible & mask, ..self }
    }

    /// The digit of a visible bit.
    #[inline(always)]
    pub fn get(self, bit: u32) -> &'a [Bits] {
        let rank = (self.stored & !(u8::MAX << bit)).count_ones() as usize;
        &self.bits[rank * self.slots..][..self.slots]
    }

    /// The bytes as they were in one of the block's tiles.
    #[inline(always)]
    pub fn bytes<S: Simd>(self, simd: S, slot: usize, tile: usize) -> ByteLanes {
        let mut bytes = i8x64::splat(simd, 0);
        for bit in ones(self.visible) {
            bytes |= mask8x64::from_bitmask(simd, self.get(bit)[slot].0[tile]).to_vector() & (1 << bit);
        }
        ByteLanes(bytes.to_array())
    }
}
