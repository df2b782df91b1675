//! Hints that hide the wait for memory. None changes a result.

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
    let (start, page) = (memory.as_mut_ptr().cast::<u8>(), rustix::param::page_size());
    let skipped = start.addr().next_multiple_of(page) - start.addr();
    let length = size_of_val(memory).saturating_sub(skipped) / page * page;
    #[allow(unsafe_code)]
    // SAFETY: the pages lie inside `memory`, and this advice leaves their content as it is.
    let _ =
        unsafe { rustix::mm::madvise(start.wrapping_add(skipped).cast(), length, rustix::mm::Advice::LinuxHugepage) };
}

#[cfg(not(target_os = "linux"))]
fn ask_for_huge_pages<T>(_: &mut [T]) {}
