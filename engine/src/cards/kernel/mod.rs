//! Runs a compiled graph: on a tile with a board in each lane, or on one board with a term in each lane.

mod arithmetic;
mod fold;
mod machine;
mod rules;
mod single;
mod tables;

pub use arithmetic::combine;
pub use fold::computed_failures;
pub use machine::{Lanes, Machine};
pub use rules::{CompiledLists, TileRun};
pub use single::SinglePlan;
