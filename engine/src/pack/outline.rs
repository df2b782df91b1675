//! The plan as plain data, for people and other programs.

use std::collections::BTreeSet;

use serde::Serialize;

use super::plan::{EditId, Plan, Status};
use super::planner::Planned;
use super::{Loader, Pack, Phase, Side};
use crate::diagnostic::{Diagnostic, Result};
use crate::edit::Field;

/// What a build would do, in the order in which it would do it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Outline {
    /// The loader that is reproduced.
    pub loader: Loader,
    /// The side that is built.
    pub side: Side,
    /// The id and version of each mod, in load order.
    pub mods: Vec<(String, String)>,
    /// The patch files and lists of modifiers, in the order in which they run.
    pub scripts: Vec<OutlineScript>,
    /// The files that are edited, sorted by path.
    pub chains: Vec<OutlineChain>,
    /// Problems with the mods, and patch files that are rejected.
    pub diagnostics: Vec<Diagnostic>,
}

/// A patch file, one phase of a list of modifiers, or one turn of a library's file.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct OutlineScript {
    /// Its output path, or for a loose list of modifiers its file.
    pub path: String,
    /// The mod that ships it.
    #[serde(rename = "mod")]
    pub mod_id: String,
    /// Whose rules it follows: `game`, `patchwars`, `modifiers`, `configlib` or `jsonpatcheslib`.
    pub dialect: &'static str,
    /// When it runs.
    pub phase: Phase,
    /// How many entries it has.
    pub entries: usize,
    /// How many of them are skipped.
    pub skipped: usize,
    /// The plan's edges: the scripts, as indexes, whose edits reach this one before it is read.
    pub edited_by: Vec<usize>,
}

/// A file and its edits.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct OutlineChain {
    /// Its output path.
    pub path: String,
    /// The mod that supplies it.
    #[serde(rename = "mod")]
    pub mod_id: String,
    /// In the order in which they run.
    pub edits: Vec<OutlineEdit>,
}

/// One link of a chain.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct OutlineEdit {
    /// An index into [`Outline::scripts`].
    pub script: usize,
    /// Its place in that script's file, from 0.
    pub index: usize,
    /// Its line there.
    pub line: usize,
    /// A patch's operation, ConfigLib's kind of patch, or `modify`.
    pub op: &'static str,
    /// A patch's path as written, or a modifier's pattern.
    pub path: String,
}

impl Pack {
    /// Plans a build without running it.
    pub fn plan(&self) -> Result<Outline> {
        Ok(outline(Planned::once(self)?.plan()))
    }
}

fn outline(plan: &Plan) -> Outline {
    let workspace = plan.workspace;
    let scripts = plan.scripts.iter().map(|script| {
        let file = script.asset.file;
        let editors: BTreeSet<_> =
            plan.edits_on(file)[..script.edits_seen].iter().map(|id| id.script as usize).collect();
        OutlineScript {
            path: if file.path.is_empty() {
                workspace.catalog.display(&file.supply)
            } else {
                script.asset.path.to_owned()
            },
            mod_id: plan.owner(file).to_owned(),
            dialect: script.kind.into(),
            phase: script.phase,
            entries: script.edits.len(),
            skipped: script.edits.iter().filter(|edit| matches!(edit.status, Status::Skipped(_))).count(),
            edited_by: editors.into_iter().collect(),
        }
    });
    let link = |&id: &EditId| {
        let edit = plan.edit(id);
        let line = plan.locate_edit(id, Field::Entry).line.unwrap_or(1);
        OutlineEdit {
            script: id.script as usize,
            index: edit.index,
            line,
            op: edit.op_name(),
            path: edit.path_text().to_owned(),
        }
    };
    let chains = plan.chains.iter().filter_map(|chain| {
        let path = plan.assets.output_path(chain.file)?.to_owned();
        Some(OutlineChain {
            path,
            mod_id: plan.owner(chain.file).to_owned(),
            edits: chain.edits.iter().map(link).collect(),
        })
    });
    let mut chains: Vec<_> = chains.collect();
    chains.sort_by(|a, b| a.path.cmp(&b.path));
    let rejections = plan.scripts.iter().filter_map(|script| script.rejection.as_deref());
    Outline {
        loader: workspace.loader,
        side: workspace.pack.side,
        mods: workspace.mods.iter().map(|found| (found.id.clone(), found.version.clone())).collect(),
        scripts: scripts.collect(),
        chains,
        diagnostics: workspace.problems.iter().chain(&plan.problems).chain(rejections).cloned().collect(),
    }
}
