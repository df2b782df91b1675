//! One bit for each board of a block.

use fearless_simd::{prelude::*, u64x8};

use crate::cards::batch::tile::{LANES, LaneSet};

pub const TILES_IN_BLOCK: usize = 8;
pub const BOARDS_IN_BLOCK: usize = TILES_IN_BLOCK * LANES;

#[derive(Clone, Copy)]
#[repr(align(64))]
pub struct Bits(pub [LaneSet; TILES_IN_BLOCK]);

impl Bits {
    pub const NONE: Self = Self::all(false);
    pub const ALL: Self = Self::all(true);

    #[inline(always)]
    pub const fn all(on: bool) -> Self {
        Self([if on { LaneSet::MAX } else { 0 }; TILES_IN_BLOCK])
    }

    #[inline(always)]
    pub fn load<S: Simd>(&self, simd: S) -> u64x8<S> {
        u64x8::load_array_ref(simd, &self.0)
    }

    #[inline(always)]
    pub fn store<S: Simd>(&mut self, bits: u64x8<S>) {
        bits.store_array(&mut self.0);
    }
}

#[inline(always)]
pub fn splat<S: Simd>(simd: S, on: bool) -> u64x8<S> {
    u64x8::splat(simd, u64::from(on).wrapping_neg())
}

/// A full adder: the sum and the carry.
#[inline(always)]
pub fn add<S: Simd>(a: u64x8<S>, b: u64x8<S>, c: u64x8<S>) -> (u64x8<S>, u64x8<S>) {
    let odd = a ^ b;
    (odd ^ c, (a & b) | (odd & c))
}

/// Keeps the boards of each slot whose bit in `other` is `wanted`.
#[inline(always)]
pub fn keep<S: Simd>(simd: S, slots: &mut [Bits], other: &[Bits], wanted: bool) {
    let flip = splat(simd, !wanted);
    for (slot, other) in slots.iter_mut().zip(other) {
        slot.store(slot.load(simd) & (other.load(simd) ^ flip));
    }
}

/// Adds the boards of `other` to each slot.
#[inline(always)]
pub fn include<S: Simd>(simd: S, slots: &mut [Bits], other: &[Bits]) {
    for (slot, other) in slots.iter_mut().zip(other) {
        slot.store(slot.load(simd) | other.load(simd));
    }
}

/// The positions of a byte's ones, lowest first.
#[inline(always)]
pub fn ones(byte: u8) -> impl Iterator<Item = u32> {
    crate::cards::batch::tile::lanes_in(byte.into()).map(|position| position as u32)
}
