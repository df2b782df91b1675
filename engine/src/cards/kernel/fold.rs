//! Evaluates one term for all the boards of a tile.

use fearless_simd::{i8x64, i16x32, mask8x64, prelude::*};

use super::arithmetic::{Integers, combine};
use crate::cards::compile::{ByteTest, Compound, Fold, Input, Plane, Term, Tests};
use crate::cards::language::{Op, Tree};
use crate::cards::tile::{ByteLanes, LANES, ZoneView};

/// A [`ByteTest`] shifted so that one signed comparison decides it.
#[derive(Clone, Copy)]
struct Probe<'a, S: Simd> {
    slots: &'a [ByteLanes],
    mask: i8x64<S>,
    shift: i8x64<S>,
    /// Shifted bytes above this fail.
    limit: i8x64<S>,
}

impl<'a, S: Simd> Probe<'a, S> {
    #[inline(always)]
    fn new(simd: S, slots: &'a [ByteLanes], mask: u8, low: u8, span: u8) -> Self {
        Self {
            slots,
            mask: i8x64::splat(simd, mask.cast_signed()),
            shift: i8x64::splat(simd, (low ^ 0x80).cast_signed()),
            limit: i8x64::splat(simd, (span ^ 0x80).cast_signed()),
        }
    }

    #[inline(always)]
    fn of(simd: S, zone: &ZoneView<'a>, test: &ByteTest) -> Self {
        Self::new(simd, zone.plane(test.plane), test.mask, test.low, test.span)
    }

    #[inline(always)]
    fn fails(&self, simd: S, slot: usize) -> mask8x64<S> {
        ((self.slots[slot].load(simd) & self.mask) - self.shift).simd_gt(self.limit)
    }
}

/// Up to two byte tests run in the same loop as the fold. Others run first, into `scratch`, which has room for a zone's slots.
#[inline(always)]
pub fn evaluate<S: Simd>(simd: S, term: &Term, zone: &ZoneView, scratch: &mut [ByteLanes], out: &mut Integers) {
    match (&term.tests.bytes[..], term.tests.compounds.is_empty()) {
        ([], true) => fold(simd, term, zone, [], out),
        ([a], true) => fold(simd, term, zone, [Probe::of(simd, zone, a)], out),
        ([a, b], true) => fold(simd, term, zone, [Probe::of(simd, zone, a), Probe::of(simd, zone, b)], out),
        _ => {
            let failed = &mut scratch[..zone.slots];
            mark_failures(simd, &term.tests, zone, failed);
            fold(simd, term, zone, [Probe::new(simd, failed, u8::MAX, 0, 0)], out);
        }
    }
}

/// -1 in the lanes whose bytes in `slot` fail a probe.
#[inline(always)]
fn failing<S: Simd, const N: usize>(simd: S, probes: &[Probe<S>; N], slot: usize) -> i8x64<S> {
    let mut fails = i8x64::splat(simd, 0);
    for probe in probes {
        fails |= probe.fails(simd, slot).to_vector();
    }
    fails
}

/// Empty slots hold zeros, so they add nothing to a sum, and a count can be mended for them afterwards.
#[inline(always)]
fn fold<S: Simd, const N: usize>(simd: S, term: &Term, zone: &ZoneView, mut probes: [Probe<S>; N], out: &mut Integers) {
    // This changes nothing, but spares the loops their bounds checks.
    probes.iter_mut().for_each(|probe| probe.slots = &probe.slots[..zone.slots]);
    let (zero, slots) = (i8x64::splat(simd, 0), i8x64::splat(simd, zone.slots as i8));
    let present = (zone.lengths.load(simd) - zone.first_slot as i8).max(zero).min(slots);
    let (low, high) = match term.fold {
        Fold::Count => {
            let mut count = if term.tests.blank_passes { present } else { slots };
            for slot in 0..zone.slots {
                count += failing(simd, &probes, slot);
            }
            count.widen()
        }
        Fold::Sum(plane) => {
            let mut sums = (i16x32::splat(simd, 0), i16x32::splat(simd, 0));
            for (slot, values) in zone.plane(plane).iter().enumerate() {
                let (low, high) = (values.load(simd) & !failing(simd, &probes, slot)).widen();
                sums = (sums.0 + low, sums.1 + high);
            }
            sums
        }
        Fold::Min(plane) | Fold::Max(plane) => {
            // Inverting the bits reverses the order, so one loop serves both.
            let flip = i8x64::splat(simd, -i8::from(matches!(term.fold, Fold::Min(_))));
            let mut best = i8x64::splat(simd, i8::MIN);
            let mut any = zero;
            for (slot, values) in zone.plane(plane).iter().enumerate() {
                let passes = present.simd_gt(slot as i8) & failing(simd, &probes, slot).simd_eq(0);
                best = best.max(passes.select(values.load(simd) ^ flip, i8x64::splat(simd, i8::MIN)));
                any |= passes.to_vector();
            }
            ((best ^ flip) & any).widen()
        }
    };
    low.store_slice(&mut out.0[..LANES / 2]);
    high.store_slice(&mut out.0[LANES / 2..]);
}

/// Makes `failed` nonzero for each entity that fails a test.
#[inline(always)]
fn mark_failures<S: Simd>(simd: S, tests: &Tests, zone: &ZoneView, failed: &mut [ByteLanes]) {
    failed.fill(ByteLanes::ZERO);
    for test in &tests.bytes {
        let probe = Probe::of(simd, zone, test);
        mark(
            simd,
            failed,
            #[inline(always)]
            |slot| probe.fails(simd, slot),
        );
    }
    for compound in &tests.compounds {
        match compound {
            Compound::Any(tests) => mark(
                simd,
                failed,
                #[inline(always)]
                |slot| {
                    let mut all_fail = mask8x64::splat(simd, true);
                    for test in tests {
                        all_fail &= Probe::of(simd, zone, test).fails(simd, slot);
                    }
                    all_fail
                },
            ),
            Compound::Words { planes, words, wanted } => {
                let (lows, highs) = (zone.plane(planes[0]), zone.plane(planes[1]));
                mark(
                    simd,
                    failed,
                    #[inline(always)]
                    |slot| {
                        let low = lows[slot].load(simd);
                        let high = highs[slot].load(simd);
                        let mut found = mask8x64::splat(simd, false);
                        for word in words {
                            found |= low.simd_eq(*word as i8) & high.simd_eq((word >> 8) as i8);
                        }
                        found ^ mask8x64::splat(simd, *wanted)
                    },
                );
            }
            Compound::Computed(left, op, right) => mark(
                simd,
                failed,
                #[inline(always)]
                |slot| {
                    computed_failures(
                        simd,
                        (left, *op, right),
                        #[inline(always)]
                        |plane| zone.plane(plane)[slot],
                    )
                },
            ),
        }
    }
}

#[inline(always)]
fn mark<S: Simd>(simd: S, failed: &mut [ByteLanes], fails: impl Fn(usize) -> mask8x64<S>) {
    for (slot, failed) in failed.iter_mut().enumerate() {
        (failed.load(simd) | fails(slot).to_vector()).store_array(&mut failed.0);
    }
}

/// The lanes that fail a computed test, where `read` gives the bytes of one slot.
#[inline(always)]
pub fn computed_failures<S: Simd>(
    simd: S,
    (left, op, right): (&Tree<Input>, Op, &Tree<Input>),
    read: impl Fn(Plane) -> ByteLanes,
) -> mask8x64<S> {
    let left = compute(simd, left, &read);
    let right = compute(simd, right, &read);
    let mut holds = ByteLanes::ZERO;
    combine(op, &left, &right, &mut holds.0, |value| i8::from(value != 0.0));
    holds.load(simd).simd_eq(0)
}

/// One side of a computed test.
fn compute<S: Simd>(simd: S, tree: &Tree<Input>, read: &impl Fn(Plane) -> ByteLanes) -> [f64; LANES] {
    simd.vectorize(
        #[inline(always)]
        || {
            let mut values = [0.0; LANES];
            match tree {
                Tree::Number(number) => values.fill(number.get()),
                Tree::Leaf(input) => {
                    for (value, byte) in values.iter_mut().zip(read(input.plane()).0) {
                        *value = input.value(byte);
                    }
                }
                Tree::Chain(first, rest) => {
                    values = compute(simd, first, read);
                    for (op, right) in rest {
                        combine(*op, &{ values }, &compute(simd, right, read), &mut values, |value| value);
                    }
                }
            }
            values
        },
    )
}
