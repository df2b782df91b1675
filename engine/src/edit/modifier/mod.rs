//! Hungry Animals' modifiers: arithmetic on every value that a template reaches.

mod entry;
mod number;
mod pattern;
mod survey;
mod walk;

pub use entry::Modifier;
pub use pattern::Pattern;
pub use survey::{near_miss, watched_keys};
pub use walk::text_of;
