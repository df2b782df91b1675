//! The one word of a verdict.

use serde::Serialize;

/// The worst sorts first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, strum::Display)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
#[non_exhaustive]
pub enum Rating {
    /// The game does not load it.
    LeftOut,
    /// It has errors that matter, or causes them in other mods.
    Broken,
    /// It has warnings, or errors that do no harm.
    Minor,
    /// Nothing is wrong with it.
    Ok,
}
