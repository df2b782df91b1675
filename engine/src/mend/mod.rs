//! Writes one mod for a pack, and tries it in memory first.

mod bake;
mod draft;

pub use bake::BakeOptions;
