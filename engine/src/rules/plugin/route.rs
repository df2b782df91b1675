//! The result of routing one file.

use crate::rules::condition::Decision;

/// Where one file goes.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Route {
    /// The name of the plugin that ships the file.
    pub plugin: String,
    /// Its path in the plugin's `SourcePatch` folder, with `/`.
    pub source: String,
    /// Its path from the folder that holds the engine, with `/`. `None` if it is skipped.
    pub target: Option<String>,
    /// The line that skipped or moved it. `None` if no rule held.
    pub decided_by: Option<Decision>,
}
