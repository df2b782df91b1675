//! A batch engine for game content.
//!
//! - [`pack`] rebuilds a modpack without starting the game, and says what went wrong.
//! - [`rules`] routes a Crysknife plugin's files and converts its comment tags.
//! - [`cards`] evaluates card conditions over many boards.
//!
//! The library never prints and never exits. Every problem is a [`Diagnostic`].
#![warn(missing_docs)]

pub mod cards;
mod diagnostic;
mod edit;
mod json;
pub mod pack;
pub mod rules;

pub use diagnostic::{Diagnostic, Error, Excerpt, Location, Related, Result, Severity};

/// Private parts, for this workspace's benchmarks and fuzz targets. They may change in any release.
#[cfg(feature = "internals")]
#[doc(hidden)]
#[allow(missing_docs)]
pub mod internals {
    pub mod rules {
        pub use crate::rules::in_memory::*;
    }
    pub mod cards {
        pub use crate::cards::language::*;
    }
    pub mod json {
        pub use crate::json::*;
    }
    pub mod jpath {
        pub use crate::edit::jpath::*;
    }
}
