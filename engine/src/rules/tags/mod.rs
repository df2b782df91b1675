//! Comment tags: turns a plugin's tag comments into neutral markers, and markers into comments.

mod pack;
mod style;
mod unpack;

pub use style::{INPUT, Style, check_size};

use super::context::Context;
use crate::Result;

/// Which way to convert comment tags.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Direction {
    /// From comments in the configured style to neutral markers.
    Pack,
    /// From markers to comments in the configured style.
    Unpack,
}

impl Style<'_> {
    pub fn convert(&self, direction: Direction, code: &str, context: &mut Context) -> Result<String> {
        check_size(code.len())?;
        match direction {
            Direction::Pack => pack::pack(self, code),
            Direction::Unpack => unpack::unpack(self, code, context),
        }
    }
}
