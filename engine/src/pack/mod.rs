//! Rebuilds a modpack without starting the game.
//!
//! ```no_run
//! use packmill::pack::{BuildOptions, Pack};
//!
//! let mut pack = Pack::default();
//! pack.game = Some("Vintagestory".into());
//! pack.mods.push("Mods".into());
//! let report = pack.build("out".as_ref(), &BuildOptions::default())?;
//! println!("{} applied, {} failed", report.summary.applied, report.summary.failed);
//! # Ok::<(), packmill::Error>(())
//! ```
//!
//! Work runs on the current [rayon](https://docs.rs/rayon) pool. Results do not depend on its size.

mod analysis;
mod bake;
mod build;
mod catalog;
mod category;
mod install;
mod jobs;
mod manifest;
mod mods;
mod options;
mod outline;
pub(crate) mod output;
mod plan;
mod query;
mod replay;
mod report;
mod source;
#[cfg(test)]
mod tests;
mod workspace;

pub use analysis::{
    Acceptance, CheckOptions, Diagnosis, DiffOptions, Difference, Event, EventOutcome, Finding, History, JsonText,
    Route, Supplier, ValueChange,
};
pub use bake::BakeOptions;
pub use build::{BuildOptions, Progress};
pub use install::find_game;
pub use manifest::Manifest;
pub use options::{Loader, Pack, Phase, Setting, Side};
pub use outline::{Outline, OutlineChain, OutlineEdit, OutlineScript};
pub use query::{Found, Match, Query};
pub use report::{Report, Summary};
