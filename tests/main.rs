//! Tests that drive the real binary in temporary folders.

mod bake;
mod cards;
mod content;
mod diagnosis;
mod fix;
mod generate;
mod install;
mod libraries;
mod pack;
mod registry;
mod rules;
mod support;
