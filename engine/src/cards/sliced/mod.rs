//! Expressions on large batches, with one board in each *bit* of a vector.
//!
//! A large batch waits for memory, and most bits of its bytes are zero or never read. A block keeps only the others,
//! and its sums and comparisons are logic circuits that decide 2,048 boards with each gate.

mod bits;
mod block;
mod chain;
mod filter;
mod fold;
mod machine;
mod number;

pub use bits::{BOARDS_IN_BLOCK, TILES_IN_BLOCK};
pub use block::Blocks;
pub use machine::BlockMachine;
