//! Writes one mod for a pack, and tries it in memory first.

mod bake;

pub use bake::BakeOptions;
