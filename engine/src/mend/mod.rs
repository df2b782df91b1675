//! Writes one mod for a pack, and tries it in memory first.

mod bake;
mod draft;
mod fix;

pub use bake::BakeOptions;
pub use fix::{FixOptions, Mending, Repair, RepairOutcome, Saved, TextChange};
