//! Evaluates one term for all the boards of a tile.

use fearless_simd::{i8x64, i16x32, mask8x64, prelude::*};

use super::machine::Integers;
use crate::cards::batch::tile::{ByteLanes, LANES, ZoneView};
use crate::cards::compile::{ByteTest, Compound, Fold, Input, Term};
use crate::cards::language::Tree;

/// Tests that run in the same loop as the fold. Any others run first, into a plane of their own.
const FUSED_TESTS: usize = 2;

#[inline(always)]
pub fn load<S: Simd>(simd: S, bytes: &ByteLanes) -> i8x64<S> {
    i8x64::load_array_ref(simd, &bytes.0)
}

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
        ((load(simd, &self.slots[slot]) & self.mask) - self.shift).simd_gt(self.limit)
    }
}

/// `scratch` has room for a zone's slots.
#[inline(always)]
pub fn evaluate<S: Simd>(simd: S, term: &Term, zone: &ZoneView, scratch: &mut [ByteLanes], out: &mut Integers) {
    match (&term.tests.bytes[..], term.tests.compounds.is_empty()) {
        ([], true) => fold(simd, term.fold, zone, [], out),
        ([a], true) => fold(simd, term.fold, zone, [Probe::of(simd, zone, a)], out),
        (bytes, is_simple) => {
            let probes = if is_simple && bytes.len() == FUSED_TESTS {
                [Probe::of(simd, zone, &bytes[0]), Probe::of(simd, zone, &bytes[1])]
            } else {
                let failed = &mut scratch[..zone.slots];
                simd.vectorize(
                    #[inline(always)]
                    || mark_failures(simd, bytes.get(1..).unwrap_or_default(), &term.tests.compounds, zone, failed),
                );
                let unmarked = Probe::new(simd, failed, u8::MAX, 0, 0);
                [unmarked, if let Some(first) = bytes.first() { Probe::of(simd, zone, first) } else { unmarked }]
            };
            fold(simd, term.fold, zone, probes, out);
        }
    }
}

/// The lanes that have an entity in `slot`, and whose entity passes every probe.
#[inline(always)]
fn passing<S: Simd, const N: usize>(simd: S, left: &mut i8x64<S>, probes: &[Probe<S>; N], slot: usize) -> mask8x64<S> {
    let mut passes = left.simd_gt(0);
    *left -= 1;
    for probe in probes {
        passes &= !probe.fails(simd, slot);
    }
    passes
}

#[inline(always)]
fn fold<S: Simd, const N: usize>(simd: S, fold: Fold, zone: &ZoneView, probes: [Probe<S>; N], out: &mut Integers) {
    let zero = i8x64::splat(simd, 0);
    // How many entities each lane has from the current slot on.
    let mut left = load(simd, zone.lengths) - zone.first_slot as i8;
    let (low, high) = match fold {
        Fold::Count if N == 0 => left.max(zero).min(zone.slots as i8).widen(),
        Fold::Count => {
            let mut count = zero;
            for slot in 0..zone.slots {
                count -= passing(simd, &mut left, &probes, slot).to_vector();
            }
            count.widen()
        }
        Fold::Sum(plane) => {
            let mut sums = (i16x32::splat(simd, 0), i16x32::splat(simd, 0));
            for (slot, values) in zone.plane(plane).iter().enumerate() {
                let (low, high) = (load(simd, values) & passing(simd, &mut left, &probes, slot).to_vector()).widen();
                sums = (sums.0 + low, sums.1 + high);
            }
            sums
        }
        Fold::Min(plane) | Fold::Max(plane) => {
            // Inverting the bits reverses the order, so one loop serves both.
            let flip = i8x64::splat(simd, -i8::from(matches!(fold, Fold::Min(_))));
            let (mut best, mut any) = (i8x64::splat(simd, i8::MIN), zero);
            for (slot, values) in zone.plane(plane).iter().enumerate() {
                let passes = passing(simd, &mut left, &probes, slot);
                best = best.max(passes.select(load(simd, values) ^ flip, i8x64::splat(simd, i8::MIN)));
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
fn mark_failures<S: Simd>(
    simd: S,
    bytes: &[ByteTest],
    compounds: &[Compound],
    zone: &ZoneView,
    failed: &mut [ByteLanes],
) {
    for (slot, failed) in failed.iter_mut().enumerate() {
        let mut fails = mask8x64::splat(simd, false);
        for test in bytes {
            fails |= Probe::of(simd, zone, test).fails(simd, slot);
        }
        for compound in compounds {
            fails |= compound_fails(simd, compound, zone, slot);
        }
        fails.to_vector().store_array(&mut failed.0);
    }
}

#[inline(always)]
fn compound_fails<S: Simd>(simd: S, compound: &Compound, zone: &ZoneView, slot: usize) -> mask8x64<S> {
    match compound {
        Compound::Any(tests) => {
            let mut all_fail = mask8x64::splat(simd, true);
            for test in tests {
                all_fail &= Probe::of(simd, zone, test).fails(simd, slot);
            }
            all_fail
        }
        Compound::Words { planes, words, wanted } => {
            let (low, high) = (load(simd, &zone.plane(planes[0])[slot]), load(simd, &zone.plane(planes[1])[slot]));
            let mut found = mask8x64::splat(simd, false);
            for word in words {
                found |= low.simd_eq(*word as i8) & high.simd_eq((word >> 8) as i8);
            }
            found ^ mask8x64::splat(simd, *wanted)
        }
        Compound::Computed(left, op, right) => {
            let (left, right) = (compute(simd, left, zone, slot), compute(simd, right, zone, slot));
            let mut holds = ByteLanes::ZERO;
            super::machine::combine(*op, &left, &right, &mut holds.0, |value| i8::from(value != 0.0));
            load(simd, &holds).simd_eq(0)
        }
    }
}

/// One side of a computed test, for each lane of a slot.
fn compute<S: Simd>(simd: S, tree: &Tree<Input>, zone: &ZoneView, slot: usize) -> [f64; LANES] {
    simd.vectorize(
        #[inline(always)]
        || {
            let mut values = [0.0; LANES];
            match tree {
                Tree::Number(number) => values.fill(number.get()),
                Tree::Leaf(input) => {
                    for (value, byte) in values.iter_mut().zip(zone.plane(input.plane())[slot].0) {
                        *value = input.value(byte);
                    }
                }
                Tree::Chain(first, rest) => {
                    values = compute(simd, first, zone, slot);
                    for (op, right) in rest {
                        super::machine::combine(
                            *op,
                            &{ values },
                            &compute(simd, right, zone, slot),
                            &mut values,
                            |value| value,
                        );
                    }
                }
            }
            values
        },
    )
}
