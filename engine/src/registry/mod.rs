//! What the game makes of its type files: every block, item and entity code. Trees go in, and nothing here does I/O.
//!
//! The game resolves a copy of a whole document for each variant. [`Type::resolve`] does the same, for showing one.
//! Checks use [`Node`] instead, which resolves only the fields that they ask for, and for many variants at once.

mod absence;
mod code;
mod fault;
mod fields;
mod groups;
mod inherit;
mod merge;
mod pattern;
mod place;
mod placeholder;
mod properties;
mod reading;
pub mod references;
mod resolve;
mod table;
#[cfg(test)]
mod tests;
#[cfg(any(test, feature = "internals"))]
pub mod twin;
mod types;
mod variants;
mod view;

pub use absence::{Absence, Reason};
pub use code::{Class, full_code, split_code, write_full_code};
pub use fault::{Fault, FaultKind, Limit};
pub use fields::{Expected, WrongField, wrong_fields};
pub use inherit::{Origin, Parent};
pub use merge::freeze;
pub use pattern::{BadPattern, MAX_REGEX_STEPS, Pattern, Patterns};
pub use place::{Place, Places};
pub use reading::{parse_leniently, root_comments};
pub use resolve::stem;
pub use table::{Duplicate, Entry, Files, Registry};
pub use types::{Status, Type};
pub use view::Node;
