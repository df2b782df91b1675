//! Fills a few lanes of a tile, byte by byte.

use super::lanes::{ByteLanes, LANES, LaneSet};
use super::open::OpenTile;
use crate::cards::board::entity::WIDE_BYTE;
use crate::cards::board::{Board, Place};
use crate::cards::compile::{LONGEST_NARROW_ZONE, Plane};

impl OpenTile {
    /// Writes the zones of each board, from `first_lane` on. Out of line, since it is the same at every SIMD level.
    #[inline(never)]
    pub(super) fn copy_zones(&mut self, boards: &[&Board], first_lane: usize) {
        for nth in 0..self.layout.places.len() {
            let place = self.layout.places[nth];
            let lengths = &mut self.bytes[self.extents[place.index()].lengths()].0[first_lane..][..boards.len()];
            let mut longest = 0;
            for (stored, board) in lengths.iter_mut().zip(boards) {
                *stored = board.len_at(place) as i8;
                longest = longest.max(board.len_at(place));
            }
            if longest > LONGEST_NARROW_ZONE {
                std::hint::cold_path();
                longest = LONGEST_NARROW_ZONE;
                for ((lane, stored), board) in (first_lane..).zip(lengths).zip(boards) {
                    if board.len_at(place) > LONGEST_NARROW_ZONE {
                        (*stored, self.wide) = (0, self.wide | 1 << lane);
                    }
                }
            }
            if longest > 0 {
                self.copy_entities(&Zones { boards, first_lane, place }, longest);
            }
        }
    }

    #[inline(always)]
    fn copy_entities(&mut self, zones: &Zones, longest: usize) {
        let extent = self.reserve(zones.place, longest);
        let planes = self.layout.entity_planes(zones.place);
        let stride = usize::from(extent.stride);
        for (nth, planes) in planes.chunks(5).enumerate() {
            let stored = &mut self.bytes[extent.slot(5 * nth, 0)..];
            self.wide |= match *planes {
                [a] => copy_planes(zones, [a], stored, stride),
                [a, b] => copy_planes(zones, [a, b], stored, stride),
                [a, b, c] => copy_planes(zones, [a, b, c], stored, stride),
                [a, b, c, d] => copy_planes(zones, [a, b, c, d], stored, stride),
                [a, b, c, d, e] => copy_planes(zones, [a, b, c, d, e], stored, stride),
                _ => unreachable!("a chunk has one to five planes"),
            };
        }
    }
}

/// One zone of some boards.
struct Zones<'a> {
    boards: &'a [&'a Board],
    first_lane: usize,
    place: Place,
}

/// Returns the lanes with a wide entity. With a fixed number of planes, a byte costs one load and one store.
#[inline(never)]
fn copy_planes<const N: usize>(
    zones: &Zones,
    planes: [Plane; N],
    mut stored: &mut [ByteLanes],
    stride: usize,
) -> LaneSet {
    let bytes = planes.map(Plane::entity_byte);
    let mut stored: [_; N] = std::array::from_fn(|_| stored.split_off_mut(..stride).expect("each plane is stored"));
    let mut wide = 0;
    for (lane, board) in (zones.first_lane..LANES).zip(zones.boards) {
        let entities = board.at(zones.place);
        let mut marks = 0;
        // A longer zone has made its lane wide already.
        for slot in 0..entities.len().min(stride) {
            marks |= entities[slot].bytes()[WIDE_BYTE];
            for (&byte, slots) in bytes.iter().zip(&mut stored) {
                slots[slot].0[lane] = entities[slot].bytes()[byte].cast_signed();
            }
        }
        wide |= LaneSet::from(marks >> 7) << lane;
    }
    wide
}
