//! The languages that select from a tree and change it. None of them does I/O.

mod editor;
mod journal;
pub mod jpath;
pub mod modifier;
mod obstacle;
mod operation;
mod outcome;
pub mod patch;
pub mod pointer;

pub use editor::{Editor, Observer};
pub use journal::{Change, ChangeKind, Journal, steps_of};
pub use obstacle::path_not_found;
pub use operation::{Effect, Op, Operation};
pub use outcome::{Field, Outcome, Remark};
