//! Crysknife's routing rules and comment tags.
//!
//! ```no_run
//! use packmill::rules::Plugin;
//!
//! let routing = Plugin::new("Engine/Plugins/Lantern", "Engine").define("LANTERN_EDITOR=0").route()?;
//! for file in routing.files() {
//!     println!("{} -> {}", file.source, file.target.as_deref().unwrap_or("skipped"));
//! }
//! routing.apply()?;
//! # Ok::<(), packmill::Error>(())
//! ```

// Text becomes routes in this order: `ini`, `config`, `variables`, `scopes`, `rule`, `condition`. None of these
// touches the file system. `plugin` and `router` are the two front ends.
mod condition;
mod config;
mod context;
mod fold;
#[cfg(any(test, feature = "internals"))]
pub(crate) mod in_memory;
mod ini;
mod limits;
mod origin;
mod paths;
mod pattern;
mod plugin;
mod predicates;
mod redirects;
mod references;
mod router;
mod rule;
mod scopes;
mod tags;
#[cfg(test)]
mod tests;
mod variables;

pub use condition::Decision;
pub use plugin::{Applied, Plugin, Retagged, Route, Routing};
pub(crate) use router::{PackFacts, Router};
pub use tags::Direction;
