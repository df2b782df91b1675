//! Who wrote each value of a finished document, and who took one away.
//!
//! Trees carry no origins, so that a build pays nothing: each answer comes from running a file's chain again.
//!
//! Two parts follow indexes, for two questions. `lineage` says who wrote any value of the document as it stands, at a
//! constant cost for each change; it takes a moved value, or one in a replaced container, for a new one. `track` says
//! where one value stood at every moment, also through those, and walks all changes for each value that is asked for.

pub mod likeness;
pub mod lineage;
mod origin;
mod settings;
mod spans;
mod trace;
pub mod track;

pub use origin::Provenance;
pub use settings::SettingTrails;
pub use trace::Trace;

use crate::json::{Step, Value};

/// The characters of a value that a message quotes.
pub const QUOTED: usize = 70;

pub fn child<'v, 'a>(parent: &'v Value<'a>, step: Step) -> Option<&'v Value<'a>> {
    match step {
        Step::Key(key) => parent.get(key),
        Step::Index(index) => parent.as_array()?.get(index),
    }
}

pub fn descend<'v, 'a>(root: &'v Value<'a>, steps: &[Step]) -> Option<&'v Value<'a>> {
    steps.iter().try_fold(root, |parent, &step| child(parent, step))
}
