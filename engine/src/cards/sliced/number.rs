//! A 16-bit integer for each board of a block, and its arithmetic.

use fearless_simd::{i16x32, mask16x32, prelude::*};

use super::bits::{Bits, Wide, add, splat};
use crate::cards::language::Op;
use crate::cards::tile::LANES;

pub const WIDEST: usize = i16::BITS as usize;

/// Two's complement, lowest digit first, in only as many digits as the block needs. The last one is the sign.
#[derive(Clone)]
pub struct Number {
    digits: [Bits; WIDEST],
    width: usize,
}

impl Number {
    pub fn constant(value: i16) -> Self {
        let width = WIDEST + 1 - (value ^ (value >> 15)).leading_zeros() as usize;
        Self { digits: std::array::from_fn(|bit| Bits::all(value >> bit & 1 != 0)), width }
    }

    #[inline(always)]
    pub fn digit(&self, bit: usize) -> &Bits {
        &self.digits[bit.min(self.width - 1) % WIDEST]
    }

    /// Makes it `width` digits wide, and returns them to be written.
    #[inline(always)]
    pub fn resize(&mut self, width: usize) -> &mut [Bits] {
        self.width = width.min(WIDEST);
        &mut self.digits[..self.width]
    }

    #[inline(always)]
    pub fn set_truth<S: Simd>(&mut self, truth: Wide<S>) {
        let digits = self.resize(2);
        digits[0].store(truth);
        digits[1] = Bits::NONE;
    }

    /// Only the lanes of wide boards can overflow, and nothing reads those.
    #[inline(always)]
    pub fn set_combined<S: Simd>(&mut self, simd: S, op: Op, a: &Self, b: &Self) {
        let truth = match op {
            Op::Add | Op::Subtract => return self.set_sum(simd, a, b, op == Op::Subtract),
            Op::Multiply => return self.set_product(simd, a, b),
            Op::Or => a.digit(0).load(simd) | b.digit(0).load(simd),
            Op::And => a.digit(0).load(simd) & b.digit(0).load(simd),
            Op::Less | Op::AtMost => a.is_below(simd, b, op == Op::AtMost),
            Op::Equal | Op::Unequal => a.differs(simd, b) ^ splat(simd, op == Op::Equal),
            Op::Greater | Op::AtLeast | Op::Divide => unreachable!("the compiler rewrites these"),
        };
        self.set_truth(truth);
    }

    #[inline(always)]
    fn set_sum<S: Simd>(&mut self, simd: S, a: &Self, b: &Self, subtracts: bool) {
        let flip = splat(simd, subtracts);
        let mut carry = flip;
        for (bit, digit) in self.resize(a.width.max(b.width) + 1).iter_mut().enumerate() {
            let (sum, next) = add(a.digit(bit).load(simd), b.digit(bit).load(simd) ^ flip, carry);
            digit.store(sum);
            carry = next;
        }
    }

    #[inline(always)]
    fn set_product<S: Simd>(&mut self, simd: S, a: &Self, b: &Self) {
        let digits = self.resize(a.width + b.width);
        digits.fill(Bits::NONE);
        // A constant mostly comes first, and has few ones.
        for shift in (0..digits.len()).filter(|&shift| a.digit(shift).0 != Bits::NONE.0) {
            let factor = a.digit(shift).load(simd);
            let mut carry = splat(simd, false);
            for (bit, digit) in digits[shift..].iter_mut().enumerate() {
                let (sum, next) = add(digit.load(simd), b.digit(bit).load(simd) & factor, carry);
                digit.store(sum);
                carry = next;
            }
        }
    }

    #[inline(always)]
    fn is_below<S: Simd>(&self, simd: S, other: &Self, or_equal: bool) -> Wide<S> {
        let sign = self.width.max(other.width) - 1;
        let mut below = splat(simd, or_equal);
        for bit in 0..sign {
            below = add(!self.digit(bit).load(simd), other.digit(bit).load(simd), below).1;
        }
        add(self.digit(sign).load(simd), !other.digit(sign).load(simd), below).1
    }

    #[inline(always)]
    fn differs<S: Simd>(&self, simd: S, other: &Self) -> Wide<S> {
        let mut differs = splat(simd, false);
        for bit in 0..self.width.max(other.width) {
            differs = differs | (self.digit(bit).load(simd) ^ other.digit(bit).load(simd));
        }
        differs
    }

    /// The values of one tile's boards.
    #[inline(always)]
    pub fn floats<S: Simd>(&self, simd: S, tile: usize) -> [f64; LANES] {
        const HALF: usize = LANES / 2;
        let mut halves = [i16x32::splat(simd, 0); 2];
        let mut floats = [0.0; LANES];
        for (bit, digit) in self.digits[..self.width].iter().enumerate() {
            let weight = i16x32::splat(simd, if bit + 1 == self.width { -1 << bit } else { 1 << bit });
            for (half, lanes) in halves.iter_mut().zip([digit.0[tile], digit.0[tile] >> HALF]) {
                *half = mask16x32::from_bitmask(simd, lanes).select(*half + weight, *half);
            }
        }
        for (out, half) in floats.chunks_exact_mut(HALF).zip(halves) {
            out.iter_mut().zip(half.to_array()).for_each(|(out, value)| *out = value.into());
        }
        floats
    }
}
