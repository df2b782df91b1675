//! How a pack is built.

use super::progress::Progress;
use crate::json::Style;

/// How a pack is built.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct BuildOptions {
    /// Write the whole merged pack, not only what changes.
    pub all: bool,
    /// Indent JSON for reading, which makes the files larger.
    pub pretty: bool,
    /// Move other programs' files aside when they stand where an output belongs, rather than fail.
    pub force: bool,
    /// Add notes: why each patch was skipped, what each query matched, and why each file was redone.
    pub verbose: bool,
    /// Keep a clone to watch the build from another thread.
    pub progress: Progress,
}

impl BuildOptions {
    pub(crate) fn style(&self) -> Style {
        if self.pretty { Style::Pretty } else { Style::Compact }
    }
}
