//! A summary of a text that rules out most patterns with one comparison.

/// One bit for each run of three ASCII characters, in any case.
#[derive(Clone, Copy, Debug, Default)]
pub struct Signature(u128);

impl Signature {
    /// Rules nothing out.
    pub const FULL: Self = Self(u128::MAX);

    pub fn of(text: &str) -> Self {
        let bit = |run: &[u8]| {
            let folded = u32::from_le_bytes([run[0], run[1], run[2], 0]) | 0x0020_2020;
            1_u128 << (folded.wrapping_mul(0x9E37_79B1) >> 25)
        };
        Self(
            text.as_bytes()
                .windows(3)
                .filter(|run| (run[0] | run[1] | run[2]).is_ascii())
                .fold(0, |bits, run| bits | bit(run)),
        )
    }

    pub fn union(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    pub fn intersection(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }

    /// False if this text cannot hold the other.
    #[inline]
    pub fn may_hold(self, other: Self) -> bool {
        other.0 & !self.0 == 0
    }
}
