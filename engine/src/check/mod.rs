//! Says what broke, who broke it and how to mend it. All of it replays chains, so it costs a build nothing.

mod accept;
mod aim;
mod assumed;
mod chain;
mod codes;
mod content;
mod diagnosis;
mod diff;
mod effects;
mod examine;
mod explain;
mod files;
mod fold;
mod folders;
pub mod follow;
mod json_text;
mod known_mods;
mod lint;
mod page;
mod reach;
mod run;
mod searches;
mod stale;
mod subject;
mod targets;
mod unreadable;
mod verdict;

use crate::pack::Acceptance;
pub use codes::{AbsenceKind, AbsenceReason, CodeHistory, CodeState, RegisteredCode, Registry, TableChoice};
pub use diagnosis::{Diagnosis, Finding};
pub use diff::{DiffOptions, Difference, ValueChange};
pub use examine::{CheckCache, CheckOptions, Examination, examine};
pub use explain::{Event, EventOutcome, History, LibrarySetting, Route, Supplier};
pub use json_text::JsonText;
pub use known_mods::KnownMods;
pub use verdict::{Rating, Verdict};

/// "`a`", "`a` and `b`", "`a`, `b` and `c`". A repeated name is given once.
fn listed<'n>(names: impl IntoIterator<Item = &'n str>) -> String {
    let mut seen = ahash::AHashSet::new();
    let names: Vec<_> = names.into_iter().filter(|name| seen.insert(*name)).map(|name| format!("`{name}`")).collect();
    match names.split_last() {
        Some((last, rest)) if !rest.is_empty() => format!("{} and {last}", rest.join(", ")),
        _ => names.concat(),
    }
}
