//! Tests that drive the real binary in temporary folders.

mod cards;
mod pack;
mod rules;
mod support;
