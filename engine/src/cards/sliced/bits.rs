//! One bit for each board of a block.

use std::ops::{BitAnd, BitOr, BitXor, Not};

use fearless_simd::{prelude::*, u64x8};

use crate::cards::tile::{LANES, LaneSet};

/// Enough that the work of a gate outweighs the choosing of it.
const VECTORS: usize = 4;
const TILES_IN_VECTOR: usize = 8;
pub const TILES_IN_BLOCK: usize = VECTORS * TILES_IN_VECTOR;
pub const BOARDS_IN_BLOCK: usize = TILES_IN_BLOCK * LANES;

#[derive(Clone, Copy)]
#[repr(align(64))]
pub struct Bits(pub [LaneSet; TILES_IN_BLOCK]);

impl Bits {
    pub const NONE: Self = Self::all(false);

    #[inline(always)]
    pub const fn all(on: bool) -> Self {
        Self([if on { LaneSet::MAX } else { 0 }; TILES_IN_BLOCK])
    }

    #[inline(always)]
    pub fn load<S: Simd>(&self, simd: S) -> Wide<S> {
        let mut wide = splat(simd, false);
        for (vector, words) in wide.0.iter_mut().zip(self.0.as_chunks().0) {
            *vector = u64x8::load_array_ref(simd, words);
        }
        wide
    }

    #[inline(always)]
    pub fn store<S: Simd>(&mut self, bits: Wide<S>) {
        for (vector, words) in bits.0.into_iter().zip(self.0.as_chunks_mut().0) {
            vector.store_array(words);
        }
    }
}

/// [`Bits`] in registers.
#[derive(Clone, Copy)]
pub struct Wide<S: Simd>([u64x8<S>; VECTORS]);

macro_rules! gate {
    ($trait:ident, $method:ident) => {
        impl<S: Simd> $trait for Wide<S> {
            type Output = Self;

            #[inline(always)]
            fn $method(mut self, other: Self) -> Self {
                for index in 0..VECTORS {
                    self.0[index] = self.0[index].$method(other.0[index]);
                }
                self
            }
        }
    };
}
gate!(BitAnd, bitand);
gate!(BitOr, bitor);
gate!(BitXor, bitxor);

impl<S: Simd> Not for Wide<S> {
    type Output = Self;

    #[inline(always)]
    fn not(self) -> Self {
        self ^ splat(self.0[0].simd, true)
    }
}

#[inline(always)]
pub fn splat<S: Simd>(simd: S, on: bool) -> Wide<S> {
    Wide([u64x8::splat(simd, u64::from(on).wrapping_neg()); VECTORS])
}

/// A full adder: the sum and the carry.
#[inline(always)]
pub fn add<S: Simd>(a: Wide<S>, b: Wide<S>, c: Wide<S>) -> (Wide<S>, Wide<S>) {
    let odd = a ^ b;
    (odd ^ c, (a & b) | (odd & c))
}

/// The positions of a byte's ones, lowest first.
#[inline(always)]
pub fn ones(byte: u8) -> impl Iterator<Item = u32> {
    crate::cards::tile::lanes_in(byte.into()).map(|position| position as u32)
}
