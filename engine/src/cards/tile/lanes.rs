//! Vectors with a lane for each board of a tile.

use fearless_simd::{i8x64, prelude::*};

/// Boards in a tile.
pub const LANES: usize = 64;

/// A bit for each lane.
pub type LaneSet = u64;

#[inline]
pub fn lanes_in(mut set: LaneSet) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lane = (set != 0).then(|| set.trailing_zeros() as usize % LANES);
        set &= set.wrapping_sub(1);
        lane
    })
}

/// One byte for each board of a tile.
#[derive(Clone, Copy)]
#[repr(align(64))]
pub struct ByteLanes(pub [i8; LANES]);

impl ByteLanes {
    pub const ZERO: Self = Self([0; LANES]);

    #[inline(always)]
    pub fn load<S: Simd>(&self, simd: S) -> i8x64<S> {
        i8x64::load_array_ref(simd, &self.0)
    }

    /// Writes into lanes that hold 0. The other lanes of `bytes` are 0.
    #[inline(always)]
    pub fn merge<S: Simd>(&mut self, simd: S, bytes: i8x64<S>) {
        (self.load(simd) | bytes).store_array(&mut self.0);
    }
}
