//! A tile as the kernels read it.

use super::lanes::ByteLanes;
use crate::cards::board::Place;
use crate::cards::compile::{Plane, Planes, Reads};

/// The zones of a tile, and the planes of each.
#[derive(Clone)]
pub struct Layout {
    pub places: Vec<Place>,
    pub planes: [Planes; Place::COUNT],
    pub entity_planes: [Vec<Plane>; Place::COUNT],
}

impl Layout {
    pub fn new(reads: &Reads) -> Self {
        let mut layout = Self { places: Vec::new(), planes: Default::default(), entity_planes: Default::default() };
        for (place, planes) in reads.places() {
            layout.places.push(place);
            layout.planes[place.index()] = planes;
            layout.entity_planes[place.index()].extend(planes.of_entity().iter());
        }
        layout
    }

    /// A zone's first planes, which are its entities' own bytes.
    #[inline(always)]
    pub fn entity_planes(&self, place: Place) -> &[Plane] {
        &self.entity_planes[place.index()]
    }
}

/// Where a zone is in its tile: its lengths are at `offset`, and its planes follow.
#[derive(Clone, Copy, Default)]
pub struct Extent {
    pub offset: u32,
    pub slots: u16,
    /// From one plane to the next. It is 0 for a zone that is not read.
    pub stride: u16,
}

impl Extent {
    #[inline(always)]
    pub fn lengths(self) -> usize {
        self.offset as usize
    }

    /// Where a slot of the zone's nth plane is.
    #[inline(always)]
    pub fn slot(self, nth_plane: usize, slot: usize) -> usize {
        self.lengths() + 1 + nth_plane * usize::from(self.stride) + slot
    }
}

#[derive(Clone, Copy)]
pub struct Tile<'a> {
    pub(super) layout: &'a Layout,
    pub(super) extents: &'a [Extent; Place::COUNT],
    pub(super) bytes: &'a [ByteLanes],
    /// How many boards it holds.
    pub len: usize,
    /// One for each board, if the bonus is read.
    pub bonuses: &'a [f64],
    /// About what the next tile takes, for fetching ahead.
    pub following: &'a [ByteLanes],
}

impl<'a> Tile<'a> {
    #[inline(always)]
    pub fn zone(&self, place: Place) -> ZoneView<'a> {
        let extent = self.extents[place.index()];
        ZoneView {
            lengths: &self.bytes[extent.lengths()],
            first_slot: 0,
            slots: extent.slots.into(),
            stored: &self.bytes[extent.slot(0, 0)..],
            planes: self.layout.planes[place.index()],
            stride: extent.stride.into(),
        }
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
