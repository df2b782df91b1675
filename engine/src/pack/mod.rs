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

pub(crate) mod budget;
mod build;
pub(crate) mod catalog;
pub(crate) mod category;
pub(crate) mod dialect;
pub(crate) mod documents;
mod inputs;
pub(crate) mod install;
mod installation;
pub(crate) mod jobs;
mod manifest;
pub(crate) mod mods;
mod options;
mod outline;
pub(crate) mod output;
pub(crate) mod plan;
pub(crate) mod planner;
pub(crate) mod provenance;
mod query;
pub(crate) mod registry;
pub(crate) mod replay;
pub(crate) mod report;
mod setup;
pub(crate) mod source;
#[cfg(test)]
mod tests;
pub(crate) mod workspace;
pub(crate) mod written;

pub use build::{BuildOptions, Progress};
pub use install::{WorldSource, find_data, find_game};
pub use installation::Installation;
pub use manifest::{Acceptance, Manifest};
pub use options::{Loader, Pack, Phase, Setting, Side};
pub use outline::{Outline, OutlineChain, OutlineEdit, OutlineScript};
pub use query::{Found, Match, Query};
pub use report::{Report, Summary};

// Users meet `check` and `mend` as methods of `Pack`, so their types are named here. No code in this folder uses them.
pub use crate::check::{AbsenceKind, AbsenceReason, CodeHistory, CodeState, RegisteredCode, Registry, TableChoice};
pub use crate::check::{
    CheckCache, CheckOptions, Diagnosis, DiffOptions, Difference, Event, EventOutcome, Finding, History, JsonText,
    LibrarySetting, Rating, Route, Supplier, ValueChange, Verdict,
};
pub use crate::mend::{BakeOptions, FixOptions, Mending, Repair, RepairOutcome, Saved, TextChange};
pub use crate::registry::Class;
