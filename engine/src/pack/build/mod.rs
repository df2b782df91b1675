//! A build: plan, run the jobs, and put their files into the output.

mod folder;
mod options;
mod progress;
mod zip;

use std::path::Path;

pub use options::BuildOptions;
pub use progress::Progress;

use super::{Pack, Report, output};
use crate::diagnostic::Result;

impl Pack {
    /// Builds the pack into the folder `out`, redoing only what has changed since the last build there.
    /// If `out` ends in `.zip`, it is one file, which is made anew and replaced in one step.
    ///
    /// Patches that fail are in the report, as they are in the game's log. An error means that the job could not be
    /// done at all, and that the output is as it was or, after a failed write, will be repaired by the next build.
    pub fn build(&self, out: &Path, options: &BuildOptions) -> Result<Report> {
        output::refuse_overlap(self, out)?;
        if output::is_zip(out) { self.build_zip(out, options) } else { self.build_folder(out, options) }
    }
}
