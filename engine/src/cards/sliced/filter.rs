//! Finds the entities of a block that pass a term's tests.

use fearless_simd::prelude::*;

use super::bits::{Bits, TILES_IN_BLOCK, ones};
use super::block::{Digits, SlicedZone};
use super::chain::{Chain, Gate};
use crate::cards::compile::{ByteTest, Compound, Tests};
use crate::cards::kernel::computed_failures;

/// Sets, for each slot of `passing`, the boards whose entity there passes. `scratch` has room for three times the slots.
#[inline(always)]
pub fn select<S: Simd>(simd: S, tests: &Tests, zone: SlicedZone, passing: &mut [Bits], scratch: &mut [Bits]) {
    let slots = passing.len();
    let (one, scratch) = scratch.split_at_mut(slots);
    // A comparison needs a chain from its start. One goes straight into `passing`, and bits to match follow it.
    let mut comparisons = tests.bytes.iter().filter(|test| test.span > 0);
    let first = comparisons.next();
    let mut chain = Chain::new(passing);
    if let Some(test) = first {
        chain = compare(simd, chain, zone.plane(test.plane), *test, scratch);
    }
    for test in tests.bytes.iter().filter(|test| test.span == 0) {
        match_bits(simd, &mut chain, zone.plane(test.plane).masked(test.mask), test.low);
    }
    if tests.blank_passes {
        chain.add(simd, Gate::and(zone.present(), true));
    }
    let passing = chain.finish(simd);
    for test in comparisons {
        let passes = compare(simd, Chain::new(one), zone.plane(test.plane), *test, scratch).finish(simd);
        join(simd, passing, Gate::and(passes, true));
    }
    for compound in &tests.compounds {
        satisfy(simd, compound, zone, one, scratch);
        join(simd, passing, Gate::and(one, !matches!(compound, Compound::Words { wanted: false, .. })));
    }
}

#[inline(always)]
fn join<S: Simd>(simd: S, slots: &mut [Bits], gate: Gate) {
    let mut chain = Chain::resume(slots);
    chain.add(simd, gate);
    chain.finish(simd);
}

#[inline(always)]
fn satisfy<S: Simd>(simd: S, compound: &Compound, zone: SlicedZone, any: &mut [Bits], scratch: &mut [Bits]) {
    let (one, scratch) = scratch.split_at_mut(any.len());
    any.fill(Bits::NONE);
    match compound {
        Compound::Any(tests) => {
            for test in tests {
                let input = compare(simd, Chain::new(one), zone.plane(test.plane), *test, scratch).finish(simd);
                join(simd, any, Gate::or(input));
            }
        }
        Compound::Words { planes, words, .. } => {
            for word in words {
                let mut chain = Chain::new(one);
                for (plane, byte) in planes.iter().zip(word.to_le_bytes()) {
                    match_bits(simd, &mut chain, zone.plane(*plane), byte);
                }
                join(simd, any, Gate::or(chain.finish(simd)));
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
}

#[inline(always)]
fn match_bits<'a, S: Simd>(simd: S, chain: &mut Chain<'a>, digits: Digits<'a>, value: u8) {
    if value & !digits.visible != 0 {
        return chain.restart(false);
    }
    for bit in ones(digits.visible) {
        chain.add(simd, Gate::and(digits.get(bit), value >> bit & 1 != 0));
    }
}

/// Puts any byte test into a new chain.
#[inline(always)]
fn compare<'a, S: Simd>(
    simd: S,
    mut chain: Chain<'a>,
    digits: Digits<'a>,
    test: ByteTest,
    scratch: &mut [Bits],
) -> Chain<'a> {
    // A byte in the run has reached its start but not its end; if the run wraps around, both or neither.
    let (digits, (end, wraps)) = (digits.masked(test.mask), test.low.overflowing_add(test.span));
    let (end, wraps) = (end.wrapping_add(1), wraps || end == u8::MAX);
    // Every byte reaches 0, and none reaches more than all its bits.
    let is_settled = |bound: u8| bound == 0 || bound > digits.visible;
    let [bound, other] = if is_settled(end) { [test.low, end] } else { [end, test.low] };
    at_least(simd, &mut chain, digits, bound, wraps != (other == 0));
    if is_settled(other) {
        return chain;
    }
    let slots = chain.finish(simd);
    let mut second = Chain::new(&mut scratch[..slots.len()]);
    at_least(simd, &mut second, digits, other, false);
    for (slot, second) in slots.iter_mut().zip(second.finish(simd)) {
        slot.store(slot.load(simd) ^ second.load(simd));
    }
    Chain::resume(slots)
}

/// Compares unsigned, from the lowest bit that can matter upwards.
#[inline(always)]
fn at_least<'a, S: Simd>(simd: S, chain: &mut Chain<'a>, digits: Digits<'a>, value: u8, is_inverted: bool) {
    // A one that no board has settles all the bits below it.
    let unmatched = (value & !digits.visible).checked_ilog2();
    chain.restart(unmatched.is_none() != is_inverted);
    for bit in ones(digits.visible & u8::MAX.unbounded_shl(unmatched.unwrap_or(value.trailing_zeros()))) {
        chain.add(simd, Gate { input: digits.get(bit), is_inverted, is_or: (value >> bit & 1 != 0) == is_inverted });
    }
}
