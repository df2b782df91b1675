//! The columnar layout: tiles of boards, with one board in each lane.
//!
//! For each zone that is read, a tile holds the zone's length in each lane, and then for each plane one vector of
//! lanes for every slot, up to the longest zone in the tile. An empty slot's bytes are 0. A board with a value or a
//! length that does not fit a signed byte is reported as *wide*, and its lane means nothing.

use std::hint::select_unpredictable;

use fearless_simd::{Level, dispatch, i8x64, prelude::*};

use super::transpose::transpose;
use crate::cards::board::entity::WIDE_BYTE;
use crate::cards::board::{Board, Entity, Place};
use crate::cards::compile::{LONGEST_NARROW_ZONE, Plane, Planes, Reads};
use crate::cards::memory;

/// Boards in a tile.
pub const LANES: usize = 64;

/// A bit for each lane.
pub type LaneSet = u64;

#[inline]
pub fn lanes_in(mut set: LaneSet) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lane = (set != 0).then(|| set.trailing_zeros() as usize % LANES);
        set &= set.wrapping_sub(1);
        lane
    })
}

/// One byte for each board of a tile.
#[derive(Clone, Copy)]
#[repr(align(64))]
pub struct ByteLanes(pub [i8; LANES]);

impl ByteLanes {
    pub const ZERO: Self = Self([0; LANES]);

    #[inline(always)]
    pub fn load<S: Simd>(&self, simd: S) -> i8x64<S> {
        i8x64::load_array_ref(simd, &self.0)
    }
}

/// Stands in for an empty zone, so that every lane has an entity to read.
static BLANK: [Entity; 1] = [Entity::new()];

struct Head {
    /// Where the tile is in `Tiles::bytes`.
    start: usize,
    end: usize,
    first_board: usize,
    boards: usize,
    extents: [Extent; Place::COUNT],
}

#[derive(Clone, Copy, Default)]
struct Extent {
    offset: u32,
    slots: u32,
}

/// A run of tiles with one layout.
pub struct Tiles {
    places: Vec<(Place, Planes)>,
    planes: [Planes; Place::COUNT],
    keeps_bonus: bool,
    heads: Vec<Head>,
    /// Never shrinks, so that refilling does not clear it first.
    bytes: Vec<ByteLanes>,
    used: usize,
    bonuses: Vec<f64>,
}

impl Tiles {
    pub fn new(reads: &Reads) -> Self {
        let (places, mut planes) = (Vec::from_iter(reads.places()), [Planes::default(); Place::COUNT]);
        places.iter().for_each(|&(place, read)| planes[place.index()] = read);
        Self {
            places,
            planes,
            keeps_bonus: reads.bonus(),
            heads: Vec::new(),
            bytes: Vec::new(),
            used: 0,
            bonuses: Vec::new(),
        }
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
        self.heads.last().map_or(0, |head| head.first_board + head.boards)
    }

    #[inline]
    pub fn tile(&self, index: usize) -> Tile<'_> {
        Tile { tiles: self, head: &self.heads[index] }
    }

    /// Adds a tile of 1 to [`LANES`] boards, and returns the wide ones.
    pub fn push(&mut self, level: Level, boards: &[&Board]) -> LaneSet {
        let mut head = Head {
            start: self.used,
            end: self.used,
            first_board: self.board_count(),
            boards: boards.len(),
            extents: Default::default(),
        };
        // The transposition takes one entity of each board in turn, an order in which memory is several times slower.
        boards.iter().for_each(|board| board.prefetch_spans());
        boards.iter().for_each(|board| board.prefetch_zones(self.places.iter().map(|&(place, _)| place)));
        let mut wide = 0;
        for index in 0..self.places.len() {
            let (place, planes) = self.places[index];
            let offset = (self.used - head.start) as u32;
            let slots = dispatch!(level, simd => self.push_zone(simd, boards, place, planes, &mut wide));
            head.extents[place.index()] = Extent { offset, slots: slots as u32 };
        }
        if self.keeps_bonus {
            self.bonuses.extend(boards.iter().map(|board| board.bonus()));
        }
        self.heads.push(Head { end: self.used, ..head });
        wide
    }

    /// Returns the number of slots.
    #[inline(always)]
    fn push_zone<S: Simd>(
        &mut self,
        simd: S,
        boards: &[&Board],
        place: Place,
        planes: Planes,
        wide: &mut LaneSet,
    ) -> usize {
        let (mut zones, mut lengths): ([&[Entity]; LANES], _) = ([&BLANK; LANES], ByteLanes::ZERO);
        for (lane, board) in boards.iter().take(LANES).enumerate() {
            match board.at(place) {
                zone if zone.len() > LONGEST_NARROW_ZONE => *wide |= 1 << lane,
                zone => {
                    (zones[lane], lengths.0[lane]) =
                        (select_unpredictable(zone.is_empty(), &BLANK[..], zone), zone.len() as i8)
                }
            }
        }
        let slots = lengths.0.into_iter().fold(0, i8::max) as usize;
        let Some((stored_lengths, stored)) = self.grow(1 + planes.len() * slots).split_first_mut() else { return 0 };
        *stored_lengths = lengths;
        if slots == 0 {
            return 0;
        }
        if planes.iter().next().is_some_and(|plane| !plane.is_of_side()) {
            *wide |= gather_entities(simd, &zones, &lengths, boards.len(), planes, stored);
        }
        for (plane, stored) in planes.iter().zip(stored.chunks_exact_mut(slots)).filter(|(plane, _)| plane.is_of_side())
        {
            let mut bytes = ByteLanes::ZERO;
            for (lane, (board, byte)) in boards.iter().zip(&mut bytes.0).enumerate() {
                match plane.read_side(board, place.side) {
                    Some(value) => *byte = value,
                    None => *wide |= 1 << lane,
                }
            }
            for (slot, stored) in (0..i8::MAX).zip(stored) {
                let is_present = lengths.load(simd).simd_gt(slot);
                (bytes.load(simd) & is_present.to_vector()).store_array(&mut stored.0);
            }
        }
        slots
    }

    fn grow(&mut self, count: usize) -> &mut [ByteLanes] {
        let range = self.used..self.used + count;
        self.used = range.end;
        if self.bytes.len() < range.end {
            memory::resize(&mut self.bytes, range.end, ByteLanes::ZERO);
        }
        &mut self.bytes[range]
    }
}

/// Fills the planes that come from entities, and returns the lanes that hold a wide one.
#[inline(always)]
fn gather_entities<S: Simd>(
    simd: S,
    zones: &[&[Entity]; LANES],
    lengths: &ByteLanes,
    used: usize,
    planes: Planes,
    stored: &mut [ByteLanes],
) -> LaneSet {
    let (slots, lengths, mut marks) = (stored.len() / planes.len(), lengths.load(simd), i8x64::splat(simd, 0));
    let (mut columns, mut positions) = ([ByteLanes::ZERO; 16], ByteLanes::ZERO);
    for slot in 0..slots {
        // A lane whose zone has ended reads its first entity, and is then cleared: a branch could not be predicted.
        let is_present = lengths.simd_gt(slot as i8).to_vector();
        (is_present & slot as i8).store_array(&mut positions.0);
        let entity = |lane: usize| &zones[lane][usize::from(positions.0[lane].cast_unsigned())];
        transpose(simd, |lane| entity(lane).row(), used, &mut columns);
        marks |= columns[WIDE_BYTE].load(simd);
        for (rank, plane) in planes.iter().take_while(|plane| !plane.is_of_side()).enumerate() {
            let bytes = match plane.row_byte() {
                Some(byte) => columns[byte].load(simd),
                None => ByteLanes(std::array::from_fn(|lane| plane.read_entity(entity(lane)))).load(simd),
            };
            (bytes & is_present).store_array(&mut stored[rank * slots + slot].0);
        }
    }
    marks.simd_lt(0).to_bitmask()
}

#[derive(Clone, Copy)]
pub struct Tile<'a> {
    tiles: &'a Tiles,
    head: &'a Head,
}

impl<'a> Tile<'a> {
    /// The indexes of its boards among all the tiles'.
    #[inline]
    pub fn boards(self) -> std::ops::Range<usize> {
        self.head.first_board..self.head.first_board + self.head.boards
    }

    /// About what the next tile takes.
    #[inline]
    pub fn following(self) -> &'a [ByteLanes] {
        let rest = &self.tiles.bytes[self.head.end..self.tiles.used];
        &rest[..rest.len().min(self.head.end - self.head.start)]
    }

    pub fn bonuses(self) -> &'a [f64] {
        &self.tiles.bonuses[self.boards()]
    }

    #[inline(always)]
    pub fn zone(self, place: Place) -> ZoneView<'a> {
        let Extent { offset, slots } = self.head.extents[place.index()];
        let start = self.head.start + offset as usize;
        let (lengths, stored) = (&self.tiles.bytes[start], &self.tiles.bytes[start + 1..]);
        let slots = slots as usize;
        ZoneView { lengths, stored, planes: self.tiles.planes[place.index()], stride: slots, first_slot: 0, slots }
    }
}

/// Some slots of one zone of a tile.
#[derive(Clone, Copy)]
pub struct ZoneView<'a> {
    pub lengths: &'a ByteLanes,
    pub first_slot: usize,
    pub slots: usize,
    stored: &'a [ByteLanes],
    planes: Planes,
    stride: usize,
}

impl<'a> ZoneView<'a> {
    #[inline(always)]
    pub fn plane(&self, plane: Plane) -> &'a [ByteLanes] {
        &self.stored[self.planes.rank(plane) * self.stride + self.first_slot..][..self.slots]
    }

    #[inline(always)]
    pub fn only(self, slot: usize) -> Self {
        Self { first_slot: slot, slots: 1, ..self }
    }
}
