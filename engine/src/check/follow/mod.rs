//! Finds what a patch was written to reach, after an update or another mod has moved it.

mod earlier_game;
pub mod merge;
mod path;
mod renames;
mod resemblance;
pub mod shift;
mod side_by_side;
mod update;

pub use path::{LastStep, follow};
pub use renames::renames;
pub use side_by_side::{entry_text, is_as_written, open};
pub use update::Update;
