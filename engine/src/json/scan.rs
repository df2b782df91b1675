//! Scans for the end of a run of bytes.

/// The byte at `at`, or 0 past the end.
#[inline(always)]
pub(super) fn byte_at(bytes: &[u8], at: usize) -> u8 {
    bytes.get(at).copied().unwrap_or(0)
}

#[inline(always)]
fn find(bytes: &[u8], from: usize, stop: impl Fn(u8) -> bool) -> usize {
    bytes[from..].iter().position(|&byte| stop(byte)).map_or(bytes.len(), |length| from + length)
}

#[inline(always)]
pub(super) fn blank_end(bytes: &[u8], from: usize) -> usize {
    find(bytes, from, |byte| !matches!(byte, b' ' | b'\t'..=b'\r'))
}

#[inline(always)]
pub(super) fn digits_end(bytes: &[u8], from: usize) -> usize {
    find(bytes, from, |byte| !byte.is_ascii_digit())
}

#[inline(always)]
pub(super) fn quote_or_backslash(bytes: &[u8], from: usize, quote: u8) -> usize {
    find(bytes, from, |byte| byte == quote || byte == b'\\')
}

#[inline(always)]
pub(super) fn first_to_escape(bytes: &[u8], from: usize) -> usize {
    find(bytes, from, |byte| byte < b' ' || byte == b'"' || byte == b'\\')
}
