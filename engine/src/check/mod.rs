//! Says what broke, who broke it and how to mend it. All of it replays chains, so it costs a build nothing.

mod accept;
mod chain;
mod content;
mod diff;
mod explain;
mod files;
mod json_text;
mod known_mods;
mod lint;
mod page;
mod reach;
mod run;

use crate::pack::Acceptance;
pub use diff::{DiffOptions, Difference, ValueChange};
pub use explain::{Event, EventOutcome, History, Route, Supplier};
pub use json_text::JsonText;
pub use run::{CheckOptions, Diagnosis, Finding};

/// "`a`", "`a` and `b`", "`a`, `b` and `c`". A repeated name is given once.
fn listed<'n>(names: impl IntoIterator<Item = &'n str>) -> String {
    let mut seen = ahash::AHashSet::new();
    let names: Vec<_> = names.into_iter().filter(|name| seen.insert(*name)).map(|name| format!("`{name}`")).collect();
    match names.split_last() {
        Some((last, rest)) if !rest.is_empty() => format!("{} and {last}", rest.join(", ")),
        _ => names.concat(),
    }
}
