//! The registry as users see it: the list of codes, and the story of one.

mod absence;
mod listing;
mod story;

pub use absence::{AbsenceKind, AbsenceReason};
pub use listing::{RegisteredCode, Registry};
pub use story::{CodeHistory, CodeState, TableChoice};
