//! Evaluates one term for all the boards of a block.

use fearless_simd::prelude::*;

use super::bits::{Bits, Wide, add, splat};
use super::block::{Digits, SlicedZone};
use super::filter::select;
use super::number::{Number, WIDEST};
use crate::cards::compile::{Fold, LONGEST_NARROW_ZONE, Term};

const SIGN: u32 = i8::BITS - 1;

/// The length of a term's working memory.
pub const SCRATCH: usize = 4 * LONGEST_NARROW_ZONE;

#[inline(always)]
pub fn evaluate<S: Simd>(simd: S, term: &Term, zone: SlicedZone, scratch: &mut [Bits], out: &mut Number) {
    if term.fold == Fold::Count && term.tests.is_empty() {
        let length = zone.length();
        for (bit, digit) in (0..).zip(out.resize(signed_width(length))) {
            *digit = if length.has(bit) { length.get(bit)[0] } else { Bits::NONE };
        }
        return;
    }
    let (passing, scratch) = scratch.split_at_mut(zone.present().len());
    select(simd, &term.tests, zone, passing, scratch);
    match term.fold {
        Fold::Count => count(simd, passing, out),
        Fold::Sum(plane) => sum(simd, passing, zone.plane(plane), scratch, out),
        Fold::Min(plane) => extreme(simd, passing, zone.plane(plane), false, out),
        Fold::Max(plane) => extreme(simd, passing, zone.plane(plane), true, out),
    }
}

#[inline(always)]
fn signed_width(values: Digits) -> usize {
    (i8::BITS + 1 - values.visible.leading_zeros()).min(i8::BITS) as usize
}

/// Adds up bits of one weight. Returns their digit, and how many carries now stand at the start of `column`.
#[inline(always)]
fn compress<S: Simd>(simd: S, column: &mut [Bits]) -> (Wide<S>, usize) {
    let pairs = column.len() / 2;
    let mut total = if column.len() % 2 == 1 { column[2 * pairs].load(simd) } else { splat(simd, false) };
    for pair in 0..pairs {
        let (sum, carry) = add(column[2 * pair].load(simd), column[2 * pair + 1].load(simd), total);
        column[pair].store(carry);
        total = sum;
    }
    (total, pairs)
}

#[inline(always)]
fn count<S: Simd>(simd: S, passing: &mut [Bits], out: &mut Number) {
    let mut height = passing.len();
    for digit in out.resize((usize::BITS + 1 - height.leading_zeros()) as usize) {
        let (total, carries) = compress(simd, &mut passing[..height]);
        digit.store(total);
        height = carries;
    }
}

/// Long addition, a column at a time. `column` has room for twice the slots.
#[inline(always)]
fn sum<S: Simd>(simd: S, passing: &[Bits], values: Digits, column: &mut [Bits], out: &mut Number) {
    let width = signed_width(values) + passing.len().next_power_of_two().ilog2() as usize;
    let mut height = 0;
    for (bit, digit) in (0..WIDEST as u32).map(|bit| bit.min(SIGN)).zip(out.resize(width)) {
        if values.has(bit) {
            for (out, (value, passes)) in column[height..].iter_mut().zip(values.get(bit).iter().zip(passing)) {
                out.store(value.load(simd) & passes.load(simd));
            }
            height += passing.len();
        }
        let (total, carries) = compress(simd, &mut column[..height]);
        digit.store(total);
        height = carries;
    }
}

/// From the highest bit down, drops the candidates that lack the better bit where another has it.
#[inline(always)]
fn extreme<S: Simd>(simd: S, candidates: &mut [Bits], values: Digits, greatest: bool, out: &mut Number) {
    for (bit, digit) in (0..signed_width(values) as u32).zip(out.resize(signed_width(values))).rev() {
        let mut found = splat(simd, false);
        if values.has(bit) {
            let (worse, mut has_better) = (splat(simd, greatest == (bit == SIGN)), splat(simd, false));
            for (candidate, value) in candidates.iter().zip(values.get(bit)) {
                has_better = has_better | (candidate.load(simd) & (value.load(simd) ^ worse));
            }
            for (candidate, value) in candidates.iter_mut().zip(values.get(bit)) {
                let stays = candidate.load(simd) & ((value.load(simd) ^ worse) | !has_better);
                found = found | (stays & value.load(simd));
                candidate.store(stays);
            }
        }
        digit.store(found);
    }
}
