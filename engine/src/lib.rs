//! A batch engine for game content.
//!
//! - [`pack`] rebuilds a modpack without starting the game, and says what went wrong.
//! - [`rules`] routes a Crysknife plugin's files and converts its comment tags.
//! - [`cards`] evaluates card conditions over many boards.
//!
//! The library never prints and never exits. Every problem is a [`Diagnostic`].
#![warn(missing_docs)]

mod atomic;
pub mod cards;
mod check;
mod diagnostic;
#[cfg_attr(feature = "internals", allow(missing_docs))]
mod edit;
mod folder;
mod json;
mod mend;
pub mod pack;
mod registry;
pub mod rules;

pub use atomic::AtomicFile;
pub use diagnostic::{
    Cause, Code, Correction, Diagnostic, EditEntry, Error, Excerpt, Facts, Location, Part, Related, Result, Severity,
};

/// Compiles the manual's Rust examples.
#[cfg(doctest)]
#[doc = concat!(include_str!("../../docs/rust.md"), include_str!("../../docs/guides/bot.md"))]
struct Manual;

/// Private parts, for this workspace's benchmarks and fuzz targets. They may change in any release.
#[cfg(feature = "internals")]
#[doc(hidden)]
#[allow(missing_docs)]
pub mod internals {
    pub mod rules {
        pub use crate::rules::in_memory::*;
    }
    pub mod cards {
        #[cfg(feature = "arrow")]
        pub use crate::cards::arrow::encode::board_table;
        pub use crate::cards::language::*;
    }
    pub mod pack {
        pub use crate::pack::output::inputs_of_last_build;
    }
    pub mod registry {
        pub use crate::registry::references::twin::read_as_everything;
        pub use crate::registry::root_comments;
        pub use crate::registry::twin::assert_agreement;
    }
    pub mod edit {
        pub use crate::edit::*;
    }
    pub mod json {
        pub use crate::json::*;
    }
    pub mod jpath {
        pub use crate::edit::jpath::*;
    }
}
