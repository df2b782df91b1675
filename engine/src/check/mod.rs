//! Says what broke, who broke it and how to mend it. All of it replays chains, so it costs a build nothing.

mod accept;
mod allies;
mod chain;
mod check;
mod diff;
mod explain;
mod files;
mod json_text;
mod likeness;
mod lint;
mod page;
mod reach;

pub use accept::Acceptance;
pub use check::{CheckOptions, Diagnosis, Finding};
pub use diff::{DiffOptions, Difference, ValueChange};
pub use explain::{Event, EventOutcome, History, Route, Supplier};
pub use json_text::JsonText;

use crate::json::{Step, Value};

/// The characters of a value that a message quotes.
const QUOTED: usize = 70;

fn child<'v, 'a>(parent: &'v Value<'a>, step: Step) -> Option<&'v Value<'a>> {
    match step {
        Step::Key(key) => parent.get(key),
        Step::Index(index) => parent.as_array()?.get(index),
    }
}

fn descend<'v, 'a>(root: &'v Value<'a>, steps: &[Step]) -> Option<&'v Value<'a>> {
    steps.iter().try_fold(root, |parent, &step| child(parent, step))
}

/// "`a`", "`a` and `b`", "`a`, `b` and `c`". A repeated name is given once.
fn listed<'n>(names: impl IntoIterator<Item = &'n str>) -> String {
    let mut seen = ahash::AHashSet::new();
    let names: Vec<_> = names.into_iter().filter(|name| seen.insert(*name)).map(|name| format!("`{name}`")).collect();
    match names.split_last() {
        Some((last, rest)) if !rest.is_empty() => format!("{} and {last}", rest.join(", ")),
        _ => names.concat(),
    }
}
