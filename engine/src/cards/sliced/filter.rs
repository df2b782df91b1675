//! Finds the entities of a block that pass a term's tests.

use fearless_simd::prelude::*;

use super::bits::{Bits, TILES_IN_BLOCK, include, keep, ones, splat};
use super::block::{Digits, SlicedZone};
use crate::cards::compile::{ByteTest, Compound, LONGEST_NARROW_ZONE, Tests};
use crate::cards::kernel::computed_failures;

/// Room for the slots of any zone.
pub type Slots = [Bits; LONGEST_NARROW_ZONE];

/// Sets, for each slot of `passing`, the boards whose entity there passes.
#[inline(always)]
pub fn select<S: Simd>(simd: S, tests: &Tests, zone: SlicedZone, passing: &mut [Bits], scratch: &mut [Slots; 4]) {
    let [any, one, from, beyond] = scratch;
    let (any, one) = (&mut any[..passing.len()], &mut one[..passing.len()]);
    passing.copy_from_slice(zone.present());
    for test in &tests.bytes {
        keep_passing(simd, passing, zone.plane(test.plane), *test, [from, beyond]);
    }
    for compound in &tests.compounds {
        any.fill(Bits::NONE);
        match compound {
            Compound::Any(tests) => {
                for test in tests {
                    one.fill(Bits::ALL);
                    keep_passing(simd, one, zone.plane(test.plane), *test, [from, beyond]);
                    include(simd, any, one);
                }
            }
            Compound::Words { planes, words, .. } => {
                for word in words {
                    one.fill(Bits::ALL);
                    for (plane, byte) in planes.iter().zip(word.to_le_bytes()) {
                        keep_equal(simd, one, zone.plane(*plane), byte);
                    }
                    include(simd, any, one);
                }
            }
            Compound::Computed(left, op, right) => {
                for (slot, any) in any.iter_mut().enumerate() {
                    for tile in 0..TILES_IN_BLOCK {
                        let failures = computed_failures(
                            simd,
                            (left, *op, right),
                            #[inline(always)]
                            |plane| zone.plane(plane).bytes(simd, slot, tile),
                        );
                        any.0[tile] = !failures.to_bitmask();
                    }
                }
            }
        }
        keep(simd, passing, any, !matches!(compound, Compound::Words { wanted: false, .. }));
    }
}

#[inline(always)]
fn keep_passing<S: Simd>(simd: S, slots: &mut [Bits], digits: Digits, test: ByteTest, scratch: [&mut Slots; 2]) {
    if test.span == 0 {
        return keep_equal(simd, slots, digits.masked(test.mask), test.low);
    }
    // A byte in the run has reached its start but not its end; if the run wraps around, both or neither.
    let (end, [from, beyond]) = (u16::from(test.low) + u16::from(test.span) + 1, scratch);
    at_least(simd, digits.masked(test.mask), test.low, &mut from[..slots.len()]);
    at_least(simd, digits.masked(test.mask), end as u8, &mut beyond[..slots.len()]);
    let wraps = splat(simd, end > u8::MAX.into());
    for (slot, (from, beyond)) in slots.iter_mut().zip(from.iter().zip(&*beyond)) {
        slot.store(slot.load(simd) & (from.load(simd) ^ beyond.load(simd) ^ wraps));
    }
}

#[inline(always)]
fn keep_equal<S: Simd>(simd: S, slots: &mut [Bits], digits: Digits, value: u8) {
    if value & !digits.visible != 0 {
        return slots.fill(Bits::NONE);
    }
    for bit in ones(digits.visible) {
        keep(simd, slots, digits.get(bit), value >> bit & 1 != 0);
    }
}

/// Compares unsigned, from the lowest bit that can matter upwards.
#[inline(always)]
fn at_least<S: Simd>(simd: S, digits: Digits, value: u8, out: &mut [Bits]) {
    // A one that no board has settles all the bits below it.
    let unmatched = (value & !digits.visible).checked_ilog2();
    out.fill(Bits::all(unmatched.is_none()));
    let lowest = unmatched.unwrap_or(value.trailing_zeros());
    for bit in ones(digits.visible & u8::MAX.unbounded_shl(lowest)) {
        match value >> bit & 1 {
            0 => include(simd, out, digits.get(bit)),
            _ => keep(simd, out, digits.get(bit), true),
        }
    }
}
