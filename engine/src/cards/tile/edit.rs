//! Copies boards to several lanes of a tile at once, and edits single lanes.

use std::mem;

use fearless_simd::{i8x16, i8x64, mask8x64, prelude::*, u8x64};

use super::lanes::{ByteLanes, LANES, LaneSet};
use super::open::OpenTile;
use crate::cards::board::{Entity, Place};
use crate::cards::compile::LONGEST_NARROW_ZONE;

/// A removal from a zone, or a write, which replaces the entity at the index or adds one if that is the zone's end.
#[derive(Clone, Copy, Default)]
pub struct Edit {
    /// The [index](Place::index) of the zone.
    pub place: u8,
    pub removes: bool,
    pub index: u32,
    /// The zone's length afterwards.
    pub len: u32,
    /// For a write, which entity.
    pub entity: u32,
}

/// The slots that removals have emptied. They wait to be closed, which costs as much for one lane as for all.
pub struct Gaps {
    /// For each place, the slot in each lane.
    slots: [ByteLanes; Place::COUNT],
    /// A bit for each place that has any.
    places: u32,
}

const NO_GAPS: ByteLanes = ByteLanes([i8::MAX; LANES]);

impl Default for Gaps {
    fn default() -> Self {
        Self { slots: [NO_GAPS; Place::COUNT], places: 0 }
    }
}

/// How many lanes one shuffle reaches.
const BLOCK: usize = 16;

impl OpenTile {
    /// Makes each lane a copy of the lane that `sources` names. The sources start at 0, and rise by at most 1 a lane.
    #[inline(always)]
    pub fn spread<S: Simd>(&mut self, simd: S, sources: &[u8]) {
        let mut all = [sources[sources.len() - 1]; LANES];
        all[..sources.len()].copy_from_slice(sources);
        let firsts: [_; LANES / BLOCK] =
            std::array::from_fn(|block| usize::from(all[block * BLOCK]).min(LANES - BLOCK));
        let indexes = std::array::from_fn(|lane| all[lane] - firsts[lane / BLOCK] as u8);
        let indexes = u8x64::load_array_ref(simd, &indexes);
        let is_used = mask8x64::from_bitmask(simd, LaneSet::MAX >> (LANES - sources.len())).to_vector();
        self.for_each_vector(
            #[inline(always)]
            |bytes| {
                let [a, b, c, d] = firsts;
                let block = |first: usize| i8x16::from_slice(simd, &bytes.0[first..first + BLOCK]);
                let blocks = block(a).combine(block(b)).combine(block(c).combine(block(d)));
                (blocks.swizzle_dyn_within_blocks(indexes) & is_used).store_array(&mut bytes.0);
            },
        );
        if self.keeps_bonus {
            for (lane, &source) in sources.iter().enumerate().rev() {
                self.bonuses[lane] = self.bonuses[usize::from(source)];
            }
        }
        if self.wide != 0 {
            self.wide = (0..).zip(sources).map(|(lane, source)| (self.wide >> source & 1) << lane).sum();
        }
        self.len = sources.len();
    }

    /// Makes one lane's edits in their order, up to the first whose zone has a gap, and says how many it made.
    #[inline(always)]
    pub fn edit(&mut self, lane: usize, edits: &[Edit], entities: &[Entity], gaps: &mut Gaps) -> usize {
        let lane = lane % LANES;
        let mut own_gaps = 0_u32;
        let mut done = 0;
        for edit in edits {
            let place = usize::from(edit.place);
            if own_gaps >> place & 1 != 0 {
                break;
            }
            done += 1;
            // One test serves for a zone that must grow, and for one that is not read and so has no slots.
            let needed = edit.len as usize + usize::from(edit.removes);
            if needed > self.extents[place].slots.into()
                && (self.extents[place].stride == 0 || !self.grow(place, needed, lane))
            {
                continue;
            }
            let extent = self.extents[place];
            let bytes = &mut self.bytes[..];
            bytes[extent.lengths()].0[lane] = edit.len as i8;
            if edit.removes {
                gaps.slots[place].0[lane] = edit.index as i8;
                own_gaps |= 1 << place;
                continue;
            }
            let entity = &entities[edit.entity as usize];
            if entity.is_wide() {
                self.wide |= 1 << lane;
            }
            let mut at = extent.slot(0, edit.index as usize);
            for plane in &self.layout.entity_planes[place] {
                bytes[at].0[lane] = plane.read_entity(entity);
                at += usize::from(extent.stride);
            }
        }
        gaps.places |= own_gaps;
        done
    }

    /// False if that is too many slots, which makes the lane wide.
    #[cold]
    fn grow(&mut self, place: usize, slots: usize, lane: usize) -> bool {
        if slots <= LONGEST_NARROW_ZONE {
            self.reserve(Place::at(place), slots);
        } else {
            self.wide |= 1 << lane;
        }
        slots <= LONGEST_NARROW_ZONE
    }

    /// Moves up the entities that follow each gap.
    #[inline(always)]
    pub fn close_gaps<S: Simd>(&mut self, simd: S, gaps: &mut Gaps) {
        let places = mem::take(&mut gaps.places);
        for &place in self.layout.places.iter().filter(|place| places >> place.index() & 1 != 0) {
            let removed = mem::replace(&mut gaps.slots[place.index()], NO_GAPS).load(simd);
            let extent = self.extents[place.index()];
            for plane in 0..self.layout.entity_planes(place).len() {
                let (mut next, mut slot) = (i8x64::splat(simd, 0), i8x64::splat(simd, extent.slots as i8));
                for bytes in self.bytes[extent.slot(plane, 0)..][..extent.slots.into()].iter_mut().rev() {
                    let own = bytes.load(simd);
                    slot -= 1;
                    removed.simd_gt(slot).select(own, next).store_array(&mut bytes.0);
                    next = own;
                }
            }
        }
    }
}
