//! The JSON core: a lenient parser into an arena, a copy-on-write tree, a writer and pointers.
#![allow(missing_docs, reason = "public only through the `internals` feature")]

mod array;
mod containers;
mod cursor;
mod date;
mod decode;
mod dialect;
mod error;
mod keys;
mod limits;
mod object;
mod parser;
mod pointer;
mod reader;
mod scalar;
mod scan;
mod slots;
mod soundness;
#[cfg(test)]
pub(crate) mod tests;
mod text;
mod value;
mod write;

pub use date::is_date_like;
pub use decode::{decode, decode_in, decode_stream, decode_strict};
pub use dialect::Dialect;
pub use error::{SyntaxError, holds_secrets};
pub use limits::{MAX_DEPTH, MAX_VALUES};
pub use object::{Member, Object};
pub use parser::Oddities;
pub use pointer::{Step, locate, spell_pointer};
pub use reader::{Peek, Reader, most_values, parse};
pub use soundness::is_plainly_sound;
pub use value::{Number, Value};
pub use write::{Style, write};
