//! Who wrote each value of a finished document, and who took one away.
//!
//! Trees carry no origins, so that a build pays nothing: each answer comes from running a file's chain again.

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
