//! The C interface to [`packmill::cards`]. `docs/c.md` is its manual.
//!
//! Every function has the same contract, which is why none repeats it: a pointer is null, or is valid for what its
//! type and count say; texts end with a NUL; and no handle is changed while another thread uses it.
#![allow(unsafe_code, reason = "C callers pass raw pointers")]
#![allow(clippy::missing_safety_doc, reason = "the crate has one contract, above")]

mod batch;
mod codes;
mod edit;
mod error;
mod evaluator;
mod forks;
mod pointer;
mod program;
mod reader;
mod structs;
mod tags;
#[cfg(test)]
mod tests;
mod words;
mod writer;

use std::ffi::c_char;

/// The library's version, such as "0.1.0".
#[unsafe(no_mangle)]
pub extern "C" fn packmill_version() -> *const c_char {
    concat!(env!("CARGO_PKG_VERSION"), "\0").as_ptr().cast()
}
