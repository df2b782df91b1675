//! Fills a tile from many boards at once, by transposing squares of 16 bytes by 16 lanes.

use std::hint::select_unpredictable;
use std::ops::Range;

use fearless_simd::{i8x64, prelude::*, u8x16};

use super::flat::FlatBoards;
use super::lanes::{ByteLanes, LANES};
use super::open::OpenTile;
use crate::cards::board::entity::WIDE_BYTE;
use crate::cards::board::{Board, Entity, Place};
use crate::cards::compile::LONGEST_NARROW_ZONE;

const SQUARE: usize = 16;

/// Fewer boards are quicker to copy byte by byte.
const FEWEST_BOARDS: usize = 16;

/// Stands in for an empty zone, so that every lane has an entity to read.
static BLANK: [Entity; 1] = [Entity::new()];

impl OpenTile {
    /// Adds at least one board, and at most as many as there are free lanes.
    ///
    /// It goes zone by zone, which keeps the loops predictable. [`prefetch`](Self::prefetch) boards that may have left
    /// the cache: in that order memory is several times slower.
    #[inline(always)]
    pub fn push_boards<S: Simd>(&mut self, simd: S, boards: &[&Board]) {
        let lanes = self.take_lanes(boards.len());
        if boards.len() < FEWEST_BOARDS {
            self.copy_zones(boards, lanes.start);
        } else {
            for nth in 0..self.layout.places.len() {
                self.transpose_zone(simd, boards, lanes.clone(), self.layout.places[nth]);
            }
        }
        for (lane, board) in lanes.zip(boards) {
            self.set_header(lane, &board.header);
        }
    }

    #[inline(always)]
    fn transpose_zone<S: Simd>(&mut self, simd: S, boards: &[&Board], lanes: Range<usize>, place: Place) {
        let mut zones: [&[Entity]; LANES] = [&BLANK; LANES];
        let mut lengths = ByteLanes::ZERO;
        for (lane, board) in lanes.clone().zip(boards) {
            let zone = board.at(place);
            if zone.len() > LONGEST_NARROW_ZONE {
                self.wide |= 1 << lane;
            } else {
                zones[lane] = select_unpredictable(zone.is_empty(), &BLANK[..], zone);
                lengths.0[lane] = zone.len() as i8;
            }
        }
        let lengths = lengths.load(simd);
        let slots = lengths.reduce_max() as usize;
        let extent = self.reserve(place, slots);
        let planes = self.layout.planes[place.index()].of_entity();
        self.bytes[extent.lengths()].merge(simd, lengths);
        if planes.is_empty() {
            return;
        }
        let mut columns = [ByteLanes::ZERO; SQUARE];
        let mut positions = ByteLanes::ZERO;
        let mut marks = i8x64::splat(simd, 0);
        for slot in 0..slots {
            // A lane whose zone has ended reads its first entity, and is then cleared: a branch could not be predicted.
            let is_present = lengths.simd_gt(slot as i8).to_vector();
            (is_present & slot as i8).store_array(&mut positions.0);
            let entity = |lane: usize| &zones[lane][usize::from(positions.0[lane].cast_unsigned())];
            transpose(simd, |lane| entity(lane).row(), lanes.clone(), &mut columns);
            marks |= columns[WIDE_BYTE].load(simd);
            for (nth_plane, plane) in planes.iter().enumerate() {
                let bytes = match plane.row_byte() {
                    Some(byte) => columns[byte].load(simd),
                    None => ByteLanes(std::array::from_fn(|lane| plane.read_entity(entity(lane)))).load(simd),
                };
                self.bytes[extent.slot(nth_plane, slot)].merge(simd, bytes & is_present);
            }
        }
        self.wide |= marks.simd_lt(0).to_bitmask();
    }

    /// Adds some rows of flat columns, as many as there are free lanes or fewer.
    #[inline(always)]
    pub fn push_flat<S: Simd>(&mut self, simd: S, flat: &FlatBoards, rows: Range<usize>) {
        let lanes = self.take_lanes(rows.len());
        for (lane, header) in lanes.clone().zip(&flat.headers[rows.clone()]) {
            self.set_header(lane, header);
        }
        let mut columns = [ByteLanes::ZERO; SQUARE];
        for nth in 0..self.layout.places.len() {
            let place = self.layout.places[nth];
            let zone = &flat.zones[place.index()];
            let mut starts = [0; LANES];
            let mut lengths = ByteLanes::ZERO;
            for (lane, span) in lanes.clone().zip(&zone.spans[rows.clone()]) {
                match *span {
                    Some((start, len)) => (starts[lane], lengths.0[lane]) = (start as usize, len),
                    None => self.wide |= 1 << lane,
                }
            }
            let lengths = lengths.load(simd);
            let slots = lengths.reduce_max() as usize;
            let extent = self.reserve(place, slots);
            self.bytes[extent.lengths()].merge(simd, lengths);
            for (nth_plane, plane) in self.layout.planes[place.index()].of_entity().iter().enumerate() {
                let bytes = zone.plane(plane);
                if slots == 1 {
                    let firsts = ByteLanes(starts.map(|start| bytes[start].cast_signed())).load(simd);
                    self.bytes[extent.slot(nth_plane, 0)].merge(simd, firsts & lengths.simd_gt(0).to_vector());
                    continue;
                }
                for first in (0..slots).step_by(SQUARE) {
                    let run = |lane: usize| bytes[starts[lane] + first..].first_chunk().expect("planes are padded");
                    transpose(simd, run, lanes.clone(), &mut columns);
                    for (slot, column) in (first..slots).zip(&columns) {
                        let present = column.load(simd) & lengths.simd_gt(slot as i8).to_vector();
                        self.bytes[extent.slot(nth_plane, slot)].merge(simd, present);
                    }
                }
            }
        }
    }
}

/// Makes `columns[byte]` that byte of each lane's row, for at least these lanes.
#[inline(always)]
fn transpose<'a, S: Simd>(
    simd: S,
    row: impl Fn(usize) -> &'a [u8; SQUARE],
    lanes: Range<usize>,
    columns: &mut [ByteLanes; SQUARE],
) {
    for square in lanes.start / SQUARE..lanes.end.div_ceil(SQUARE).min(LANES / SQUARE) {
        let first = square * SQUARE;
        let mut block = [u8x16::splat(simd, 0); SQUARE];
        for (lane, vector) in block.iter_mut().enumerate() {
            *vector = u8x16::load_array_ref(simd, row(first + lane));
        }
        for _ in 0..4 {
            let old = block;
            for pair in 0..SQUARE / 2 {
                (block[2 * pair], block[2 * pair + 1]) = old[pair].interleave(old[pair + SQUARE / 2]);
            }
        }
        for (column, vector) in columns.iter_mut().zip(block) {
            vector.cast_signed().store_slice(&mut column.0[first..first + SQUARE]);
        }
    }
}
