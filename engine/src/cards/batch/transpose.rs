//! Turns the rows of a tile's entities into columns.

use fearless_simd::{prelude::*, u8x16};

use super::tile::{ByteLanes, LANES};
use crate::cards::board::entity::Row;

/// Makes `columns[byte]` that byte of each lane's row, for at least the first `used` lanes.
#[inline(always)]
pub fn transpose<'a, S: Simd>(simd: S, row: impl Fn(usize) -> &'a Row, used: usize, columns: &mut [ByteLanes; 16]) {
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
