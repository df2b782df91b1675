//! The languages that select from a tree and change it. None of them does I/O.

mod action;
mod editor;
mod journal;
pub mod jpath;
pub mod library;
mod limits;
pub mod modifier;
mod obstacle;
mod op;
mod operation;
mod outcome;
pub mod patch;
pub mod pointer;
mod spans;

pub use action::Action;
pub use editor::Editor;
pub use journal::{Change, ChangeKind, Journal, Observer, steps_of};
pub use obstacle::{meant_key, path_not_found};
pub use op::{Op, Operation};
pub use outcome::{Coverage, Field, Outcome, Remark, Survey};
pub use spans::FieldSpans;
