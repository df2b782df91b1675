//! The JSON core: a lenient parser into an arena, a copy-on-write tree, a writer and pointers.

mod object;
mod value;

pub use object::{EditedObject, Member, Object};
pub use value::{Array, Number, Value};
