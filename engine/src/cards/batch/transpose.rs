//! Turns the rows of a tile's entities into columns.

use fearless_simd::{prelude::*, u8x16};

use super::tile::{ByteLanes, LANES};
use crate::cards::board::entity::Row;

/// Makes `columns[byte]` that byte of each lane's row, for at least the first `used` lanes.
#[inline(always)]
pub fn transpose<'a, S: Simd>(simd: S, row: impl Fn(usize) -> &'a Row, used: usize, columns: &mut [ByteLanes; 16]) {
    #[cfg(target_arch = "x86_64")]
    if let Some(avx2) = simd.level().as_avx2() {
        return two_blocks::transpose(avx2, row, used, columns);
    }
    for first in (0..used.min(LANES)).step_by(16) {
        let mut block = [u8x16::splat(simd, 0); 16];
        for (lane, vector) in block.iter_mut().enumerate() {
            *vector = u8x16::load_array_ref(simd, row(first + lane));
        }
        for _ in 0..4 {
            let old = block;
            for pair in 0..8 {
                (block[2 * pair], block[2 * pair + 1]) = old[pair].interleave(old[pair + 8]);
            }
        }
        for (column, vector) in columns.iter_mut().zip(block) {
            vector.cast_signed().store_slice(&mut column.0[first..first + 16]);
        }
    }
}

/// AVX2 interleaves each half of a vector on its own, which turns two blocks for the price of one.
#[cfg(target_arch = "x86_64")]
mod two_blocks {
    use std::arch::x86_64::{_mm256_unpackhi_epi8, _mm256_unpacklo_epi8};

    use fearless_simd::{Avx2, kernel, prelude::*, u8x16, u8x32};

    use super::{ByteLanes, LANES, Row};

    type Rows = u8x32<Avx2>;

    kernel!(
        #[inline(always)]
        fn interleave_halves(avx2: Avx2, a: Rows, b: Rows) -> (Rows, Rows) {
            let (a, b) = (a.into(), b.into());
            (_mm256_unpacklo_epi8(a, b).simd_into(avx2), _mm256_unpackhi_epi8(a, b).simd_into(avx2))
        }
    );

    #[inline(always)]
    pub fn transpose<'a>(avx2: Avx2, row: impl Fn(usize) -> &'a Row, used: usize, columns: &mut [ByteLanes; 16]) {
        for first in (0..used.min(LANES)).step_by(32) {
            let mut block = [Rows::splat(avx2, 0); 16];
            for (lane, vector) in block.iter_mut().enumerate() {
                let low = u8x16::load_array_ref(avx2, row(first + lane));
                *vector = low.combine(u8x16::load_array_ref(avx2, row(first + lane + 16)));
            }
            for _ in 0..4 {
                let old = block;
                for pair in 0..8 {
                    (block[2 * pair], block[2 * pair + 1]) = interleave_halves(avx2, old[pair], old[pair + 8]);
                }
            }
            for (column, vector) in columns.iter_mut().zip(block) {
                vector.cast_signed().store_slice(&mut column.0[first..first + 32]);
            }
        }
    }
}
