//! Scans for the end of a run of bytes, sixteen at a time.
//!
//! Tokens are short, so wider vectors gain nothing, and SSE2 and NEON need no detection at run time. Other processors,
//! and the last bytes of every text, take the plain loop.

use fearless_simd::prelude::*;
use fearless_simd::{i8x16, mask8x16, u8x16};

pub(super) const BLOCK: usize = 16;

#[cfg(test)]
thread_local! {
    /// Makes this thread behave like a processor with no vectors.
    pub(super) static FORCE_PORTABLE: std::cell::Cell<bool> = const { std::cell::Cell::new(false) };
}

cfg_select! {
    any(target_arch = "x86", target_arch = "x86_64") => {
        type Vectors = fearless_simd::Sse2;
        #[inline(always)]
        fn vectors() -> Option<Vectors> {
            fearless_simd::Level::baseline().as_sse2()
        }
    }
    target_arch = "aarch64" => {
        type Vectors = fearless_simd::Neon;
        #[inline(always)]
        fn vectors() -> Option<Vectors> {
            fearless_simd::Level::baseline().as_neon()
        }
    }
    _ => {
        type Vectors = fearless_simd::Fallback;
        fn vectors() -> Option<Vectors> {
            None
        }
    }
}

/// Sixteen bytes. Its tests give one bit for each, the first byte's lowest.
#[derive(Clone, Copy)]
pub(super) struct Block(u8x16<Vectors>);

// Not `inline(always)`: unoptimised, the vector code would make each level of nesting take tens of kilobytes of stack.
impl Block {
    #[inline]
    pub fn is_available() -> bool {
        #[cfg(test)]
        if FORCE_PORTABLE.get() {
            return false;
        }
        vectors().is_some()
    }

    #[inline]
    pub fn load(bytes: &[u8], at: usize) -> Option<Self> {
        let simd = vectors().filter(|_| Self::is_available())?;
        Some(Self(u8x16::from_slice(simd, bytes.get(at..)?.get(..BLOCK)?)))
    }

    #[inline]
    pub fn digits(self) -> u32 {
        Self::within(self.0, b'0', b'9').to_bitmask() as u32
    }

    /// Digits, `-` and `.`, and also the `/` that lies between them.
    #[inline]
    pub fn number_bytes(self) -> u32 {
        Self::within(self.0, b'-', b'9').to_bitmask() as u32
    }

    #[inline]
    pub fn alphanumerics(self) -> u32 {
        (Self::within(self.0, b'0', b'9') | Self::within(self.0 | 0x20, b'a', b'z')).to_bitmask() as u32
    }

    #[inline]
    pub fn equal_to(self, byte: u8) -> u32 {
        self.0.simd_eq(byte).to_bitmask() as u32
    }

    #[inline]
    pub fn quotes_or_backslashes(self, quote: u8) -> u32 {
        (self.0.simd_eq(quote) | self.0.simd_eq(b'\\')).to_bitmask() as u32
    }

    #[inline]
    pub fn blanks(self) -> u32 {
        (self.0.simd_eq(b' ') | Self::within(self.0, b'\t', b'\r')).to_bitmask() as u32
    }

    #[inline]
    fn to_escape(self) -> u32 {
        (self.0.simd_le(0x1F) | self.0.simd_eq(b'"') | self.0.simd_eq(b'\\')).to_bitmask() as u32
    }

    /// Moves the range to the bottom of the signed bytes, since SSE2 has no unsigned comparison.
    #[inline]
    fn within(bytes: u8x16<Vectors>, low: u8, high: u8) -> mask8x16<Vectors> {
        let moved: i8x16<Vectors> = (bytes + 0x80u8.wrapping_sub(low)).bitcast();
        moved.simd_lt(i8::MIN + (high - low + 1).cast_signed())
    }
}

/// A table of which bytes are among `members`.
pub(super) const fn byte_set(mut members: &[u8]) -> [bool; 256] {
    let mut table = [false; 256];
    while let [byte, rest @ ..] = members {
        table[*byte as usize] = true;
        members = rest;
    }
    table
}

/// The byte at `at`, or 0 past the end.
#[inline(always)]
pub(super) fn byte_at(bytes: &[u8], at: usize) -> u8 {
    bytes.get(at).copied().unwrap_or(0)
}

/// The offset of the first byte from `at` on that stops the scan, or the length. Both tests must say the same.
#[inline(always)]
fn find(bytes: &[u8], mut at: usize, stops: impl Fn(Block) -> u32, stop: impl Fn(u8) -> bool) -> usize {
    while let Some(block) = Block::load(bytes, at) {
        let found = stops(block);
        if found != 0 {
            return at + found.trailing_zeros() as usize;
        }
        at += BLOCK;
    }
    find_plainly(bytes, at, stop)
}

#[cold]
#[inline(never)]
fn find_plainly(bytes: &[u8], from: usize, stop: impl Fn(u8) -> bool) -> usize {
    bytes[from..].iter().position(|&byte| stop(byte)).map_or(bytes.len(), |length| from + length)
}

/// Skips spaces, tabs and line breaks.
#[inline(always)]
pub(super) fn blank_end(bytes: &[u8], from: usize) -> usize {
    find(bytes, from, |block| block.blanks() ^ 0xFFFF, |byte| !matches!(byte, b' ' | b'\t'..=b'\r'))
}

#[inline(always)]
pub(super) fn quote_or_backslash(bytes: &[u8], from: usize, quote: u8) -> usize {
    find(bytes, from, |block| block.quotes_or_backslashes(quote), move |byte| byte == quote || byte == b'\\')
}

/// Whether a strict JSON string cannot hold this byte as it is.
#[inline(always)]
fn needs_escape(byte: u8) -> bool {
    byte < b' ' || byte == b'"' || byte == b'\\'
}

/// Finds a byte that [`needs_escape`].
#[inline(always)]
pub(super) fn first_to_escape(bytes: &[u8], from: usize) -> usize {
    find(bytes, from, Block::to_escape, needs_escape)
}

/// Whether any byte [`needs_escape`]. The last block overlaps the one before, so it suits texts of a block or more.
#[inline(always)]
pub(super) fn any_to_escape(bytes: &[u8]) -> bool {
    let Some(last) = Block::load(bytes, bytes.len().saturating_sub(BLOCK)) else {
        return bytes.iter().any(|&byte| needs_escape(byte));
    };
    let blocks = bytes.as_chunks::<BLOCK>().0.iter().filter_map(|chunk| Block::load(chunk, 0));
    blocks.fold(last.to_escape(), |found, block| found | block.to_escape()) != 0
}
