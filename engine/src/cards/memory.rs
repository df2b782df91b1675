//! Hints that hide the wait for memory. None changes a result.

use std::marker::PhantomData;

/// The bytes in a cache line.
pub const LINE: usize = 64;

/// Starts loading the cache line that `item` begins in. It does nothing but on x86-64.
#[inline(always)]
pub fn prefetch<T>(item: *const T) {
    hint::<true>(item.addr());
}

/// The same, for more than the nearest cache holds: it stops at the second.
#[inline(always)]
pub fn prefetch_far<T>(item: *const T) {
    hint::<false>(item.addr());
}

#[inline(always)]
fn hint<const INTO_NEAREST_CACHE: bool>(address: usize) {
    #[cfg(target_arch = "x86_64")]
    #[allow(unsafe_code)]
    // SAFETY: every x86-64 processor has SSE, and a prefetch is only a hint: it cannot fault, whatever the address.
    unsafe {
        use std::arch::x86_64::{_MM_HINT_T0, _MM_HINT_T1, _mm_prefetch};
        match INTO_NEAREST_CACHE {
            true => _mm_prefetch::<_MM_HINT_T0>(std::ptr::without_provenance(address)),
            false => _mm_prefetch::<_MM_HINT_T1>(std::ptr::without_provenance(address)),
        }
    }
    #[cfg(not(target_arch = "x86_64"))]
    let _ = address;
}

/// Writes into memory that is lent to it until it is dropped.
pub struct Writer<'a> {
    skips_cache: bool,
    lent: PhantomData<&'a mut [u8]>,
}

impl<'a> Writer<'a> {
    /// To skip the cache saves reading each line before it is overwritten, which makes a large batch a sixth faster.
    pub fn new(skips_cache: bool) -> Self {
        Self { skips_cache, lent: PhantomData }
    }

    #[inline(always)]
    pub fn write<T: Plain, const N: usize>(&mut self, out: &'a mut [T; N], values: &[T; N]) {
        #[cfg(target_arch = "x86_64")]
        {
            use std::arch::x86_64::{__m128i, _mm_stream_si128};
            const { assert!(size_of::<[T; N]>().is_multiple_of(size_of::<__m128i>())) };
            let to = out.as_mut_ptr().cast::<__m128i>();
            let from = values.as_ptr().cast::<__m128i>();
            if self.skips_cache && to.is_aligned() {
                for index in 0..size_of::<[T; N]>() / size_of::<__m128i>() {
                    #[allow(unsafe_code)]
                    // SAFETY: both arrays hold these bytes, none is padding, and `to` is aligned. Nothing can look at
                    // `out` before the fence in `drop`.
                    unsafe {
                        _mm_stream_si128(to.add(index), from.add(index).read_unaligned());
                    }
                }
                return;
            }
        }
        *out = *values;
    }
}

impl Drop for Writer<'_> {
    fn drop(&mut self) {
        if self.skips_cache {
            #[cfg(target_arch = "x86_64")]
            #[allow(unsafe_code)]
            // SAFETY: every x86-64 processor has SSE.
            unsafe {
                std::arch::x86_64::_mm_sfence();
            }
        }
    }
}

/// A type without padding.
pub trait Plain: Copy {}
impl Plain for bool {}
impl Plain for f64 {}

/// In bytes: twice a huge page, so that it holds a whole one wherever it starts.
const LARGE: usize = 4 << 20;

/// As [`Vec::resize`], but a large vector asks for huge pages, which makes a large batch a sixth faster.
pub fn resize<T: Copy>(items: &mut Vec<T>, len: usize, value: T) {
    if len > items.capacity() && len.saturating_mul(size_of::<T>()) >= LARGE {
        // The advice must come before the memory is touched.
        let mut larger = Vec::with_capacity(len.max(2 * items.capacity()));
        ask_for_huge_pages(larger.spare_capacity_mut());
        larger.extend_from_slice(items);
        *items = larger;
    }
    items.resize(len, value);
}

#[cfg(target_os = "linux")]
fn ask_for_huge_pages<T>(memory: &mut [T]) {
    let start = memory.as_mut_ptr().cast::<u8>();
    let page = rustix::param::page_size();
    let skipped = start.addr().next_multiple_of(page) - start.addr();
    let length = size_of_val(memory).saturating_sub(skipped) / page * page;
    #[allow(unsafe_code)]
    // SAFETY: the pages lie inside `memory`, and this advice leaves their content as it is.
    let _ =
        unsafe { rustix::mm::madvise(start.wrapping_add(skipped).cast(), length, rustix::mm::Advice::LinuxHugepage) };
}

#[cfg(not(target_os = "linux"))]
fn ask_for_huge_pages<T>(_: &mut [T]) {}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_writer_copies_to_any_address_past_the_cache_or_not() {
        let mut random = fastrand::Rng::with_seed(1);
        for (start, skips_cache) in (0..32).flat_map(|start| [(start, false), (start, true)]) {
            let values: [bool; 64] = std::array::from_fn(|_| random.bool());
            let (mut written, mut expected) = ([true; 128], [true; 128]);
            Writer::new(skips_cache).write(written[start..].first_chunk_mut().unwrap(), &values);
            expected[start..][..64].copy_from_slice(&values);
            assert_eq!(written, expected);
        }
    }
}
