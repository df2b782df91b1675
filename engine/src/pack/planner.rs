//! Opens a pack and plans it.

use std::sync::Arc;

use super::dialect::{self, patch_wars};
use super::plan::Plan;
pub use super::plan::PlanOptions;
use super::source::Disk;
use super::workspace::Workspace;
use super::{Loader, Pack};
use crate::diagnostic::Result;

self_cell::self_cell!(
    /// A plan, with the workspace that it borrows from. It can be kept, and asked any number of times.
    pub struct Planned {
        owner: Workspace,
        #[covariant]
        dependent: Plan,
    }
);

impl Planned {
    pub fn open(pack: &Pack, disk: &Arc<Disk>, options: PlanOptions) -> Result<Self> {
        let workspace = Workspace::open(pack, pack.loader, disk)?;
        if workspace.pack.loader.is_some() || workspace.loader == Loader::PatchWars {
            return Self::of(workspace, options);
        }
        // Only reading every patch file can show that none has a query, so plan for the usual answer first.
        let feature_use = match workspace.patch_wars_use.clone() {
            Some(feature_use) => feature_use,
            None => {
                let planned = Self::of(workspace, options)?;
                let Some(query) = patch_wars::first_query(planned.plan()) else { return Ok(planned) };
                query
            }
        };
        let mut workspace = Workspace::open(pack, Some(Loader::PatchWars), disk)?;
        workspace.patch_wars_use = Some(feature_use);
        Self::of(workspace, options)
    }

    /// Plans as the game would, for a job that keeps no state.
    pub fn once(pack: &Pack) -> Result<Self> {
        Self::open(pack, &Disk::sharing(&pack.memo), PlanOptions::default())
    }

    fn of(mut workspace: Workspace, options: PlanOptions) -> Result<Self> {
        workspace.problems.extend(patch_wars::absence(&workspace));
        Self::try_new(workspace, |workspace| {
            let mut plan = Plan::new(workspace, options)?;
            dialect::add_edits(&mut plan)?;
            workspace.budget.check().map_err(|problem| *problem)?;
            Ok(plan)
        })
    }

    pub fn plan(&self) -> &Plan<'_> {
        self.borrow_dependent()
    }
}
