//! Vintage Story's JSON patches, with Patch Wars' queries.

mod apply;
mod decode;
mod entry;
pub mod fields;
pub(super) mod reader;
pub mod rewrite;
mod waiting;

pub use apply::apply;
pub use decode::decode;
pub use entry::*;
