//! Runs a compiled graph: on a tile with a board in each lane, or on one board with a term in each lane.

mod fold;
mod machine;
mod rules;
mod single;
mod tables;

pub use fold::computed_failures;
pub use machine::{Lanes, Machine, combine};
pub use rules::{CompiledLists, TileRun};
pub use single::SinglePlan;
