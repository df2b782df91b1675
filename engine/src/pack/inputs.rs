//! The paths that a pack's result depends on.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::Arc;

use super::planner::{PlanOptions, Planned};
use super::source::Disk;
use super::{Pack, Side};

impl Pack {
    /// What to watch for changes: every folder that either side lists, every file outside those that is read, every
    /// link, and every path that was looked for in vain. For a pack that cannot be opened, those up to the fault.
    pub fn inputs(&self) -> BTreeSet<PathBuf> {
        let disk = Arc::new(Disk::recording(Vec::new()));
        for side in [Side::Server, Side::Client] {
            if let Ok(planned) = Planned::open(&Self { side, ..self.clone() }, &disk, PlanOptions::default()) {
                let catalog = &planned.plan().workspace.catalog;
                if let Some(root) = catalog.folder("") {
                    catalog.preload(root);
                }
            }
        }
        disk.take_notes().into_iter().map(|seen| seen.path).collect()
    }
}
