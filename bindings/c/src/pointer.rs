//! Checked access to the pointers that callers pass. Each unsafe function here relies on the crate's contract.

use std::ffi::{CStr, c_char};
use std::mem::MaybeUninit;
use std::{ptr, slice};

use crate::error::{Failure, PackmillStatus, Result, guard};

pub fn null(name: &str) -> Failure {
    Failure::argument(
        format!("`{name}` is null"),
        "pass a valid pointer, and check the status of the call that made it",
    )
}

pub unsafe fn shared<'a, T>(pointer: *const T, name: &str) -> Result<&'a T> {
    // SAFETY: it is null or valid.
    unsafe { pointer.as_ref() }.ok_or_else(|| null(name))
}

pub unsafe fn exclusive<'a, T>(pointer: *mut T, name: &str) -> Result<&'a mut T> {
    // SAFETY: it is null or valid, and no other thread uses it.
    unsafe { pointer.as_mut() }.ok_or_else(|| null(name))
}

/// Checks that `count` items of `size` bytes can start at `pointer`. An empty array may be null.
pub fn check_array<T>(pointer: *const T, count: usize, size: usize, name: &str) -> Result {
    if count > 0 && pointer.is_null() {
        return Err(null(name));
    }
    if count.saturating_mul(size) > isize::MAX as usize {
        return Err(Failure::argument(format!("`{name}` cannot hold {count} items"), "look for a negative count"));
    }
    Ok(())
}

pub unsafe fn array<'a, T>(pointer: *const T, count: usize, name: &str) -> Result<&'a [T]> {
    check_array(pointer, count, size_of::<T>(), name)?;
    // SAFETY: it is not null, so it is valid for `count` items.
    Ok(if count == 0 { &[] } else { unsafe { slice::from_raw_parts(pointer, count) } })
}

/// The first `needed` places of a caller's buffer.
pub unsafe fn buffer<'a, T>(
    pointer: *mut T,
    capacity: usize,
    needed: usize,
    name: &str,
) -> Result<&'a mut [MaybeUninit<T>]> {
    if capacity < needed {
        let message = format!("`{name}` has room for {capacity} results, and needs room for {needed}");
        return Err(Failure::argument(message, "allow one for each board and each output of the program"));
    }
    check_array(pointer, needed, size_of::<T>(), name)?;
    // SAFETY: it is not null, so it is valid for `capacity` items.
    Ok(if needed == 0 { &mut [] } else { unsafe { slice::from_raw_parts_mut(pointer.cast(), needed) } })
}

pub unsafe fn text<'a>(pointer: *const c_char, name: &str) -> Result<&'a str> {
    if pointer.is_null() {
        return Err(null(name));
    }
    // SAFETY: it is not null, so it is a text that ends with a NUL.
    let text = unsafe { CStr::from_ptr(pointer) }.to_str();
    text.map_err(|_| Failure::argument(format!("`{name}` is not UTF-8"), "encode texts and paths as UTF-8"))
}

pub unsafe fn texts<'a>(pointer: *const *const c_char, count: usize, name: &str) -> Result<Vec<&'a str>> {
    // SAFETY: the contract covers the array and each text in it.
    unsafe {
        array(pointer, count, name)?.iter().zip(0..).map(|(&item, at)| text(item, &format!("{name}[{at}]"))).collect()
    }
}

/// Writes a new handle to `out`, or null if `make` fails.
pub unsafe fn create<T>(out: *mut *mut T, make: impl FnOnce() -> Result<T>) -> PackmillStatus {
    guard(|| {
        // SAFETY: it is null or valid for one write.
        let out = unsafe { buffer(out, 1, 1, "out") }?;
        out[0].write(ptr::null_mut());
        out[0].write(Box::into_raw(Box::new(make()?)));
        Ok(())
    })
}

pub unsafe fn free<T>(handle: *mut T) {
    guard(|| {
        // SAFETY: a handle that is not null came from `create`, and is freed once.
        drop((!handle.is_null()).then(|| unsafe { Box::from_raw(handle) }));
        Ok(())
    });
}
