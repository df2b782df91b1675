//! The plan: for each file, the chain of edits that runs on it.
//!
//! Chains are independent of each other, so they can run in any order. The only edges between files are edits to
//! files that are themselves read as edits; a dialect replays such a file's chain before reading it.

mod assets;
mod script;
mod settings;
mod versions;

use std::ops::Range;
use std::sync::atomic::AtomicUsize;

use ahash::AHashMap;

pub use assets::{Asset, Assets, FileKey};
pub use script::{Edit, Script, ScriptKind, Skip, Status};

use super::catalog::File;
use super::workspace::Workspace;
use crate::diagnostic::{Diagnostic, Location, Result};
pub use crate::edit::Action;
use crate::edit::patch::Dependency;
use crate::edit::{Field, Remark};

/// Ways to plan more than the game would run. The default is the game's way.
#[derive(Clone, Copy, Debug, Default)]
pub struct PlanOptions {
    /// Run a patch whose world setting is unset as if the setting were on.
    pub assume_settings: bool,
    /// Run every patch whatever its world setting is.
    pub ignore_settings: bool,
    /// Skip a patch whose target belongs to the other side, which the game counts as failed.
    pub skip_other_side: bool,
}

pub struct Plan<'w> {
    pub workspace: &'w Workspace,
    pub options: PlanOptions,
    pub assets: Assets<'w>,
    /// In the order in which they run.
    pub scripts: Vec<Script<'w>>,
    pub chains: Vec<Chain<'w>>,
    chain_of: AHashMap<FileKey, usize>,
    pub problems: Vec<Diagnostic>,
    /// What planning has to say of single edits, with the output path of the target that it concerns.
    pub remarks: Vec<(EditId, Option<&'w str>, Remark)>,
    /// The bytes by which edits have grown all documents in the current run.
    pub growth: AtomicUsize,
    pub settings: settings::Settings<'w>,
}

pub struct Chain<'w> {
    pub file: &'w File,
    pub edits: Vec<EditId>,
}

/// Ids sort in the order in which their edits run.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct EditId {
    pub script: u32,
    /// An index into the script's `edits`.
    pub edit: u32,
}

impl<'w> Plan<'w> {
    /// A plan with no edits yet.
    pub fn new(workspace: &'w Workspace, options: PlanOptions) -> Result<Self> {
        Ok(Self {
            workspace,
            options,
            assets: Assets::new(&workspace.catalog),
            scripts: Vec::new(),
            chains: Vec::new(),
            chain_of: AHashMap::new(),
            problems: Vec::new(),
            remarks: Vec::new(),
            growth: AtomicUsize::new(0),
            settings: settings::read(workspace)?,
        })
    }

    /// Appends a script, and its edits to their targets' chains.
    pub fn add(&mut self, script: Script<'w>) {
        for (edit, Edit { status, .. }) in (0..).zip(&script.edits) {
            let Status::Aimed { files, .. } = status else { continue };
            for file in *files {
                let chain = *self.chain_of.entry(FileKey::of(file)).or_insert_with(|| {
                    self.chains.push(Chain { file, edits: Vec::new() });
                    self.chains.len() - 1
                });
                self.chains[chain].edits.push(EditId { script: self.scripts.len() as u32, edit });
            }
        }
        self.scripts.push(script);
    }

    pub fn edits_on(&self, file: &File) -> &[EditId] {
        self.chain_of.get(&FileKey::of(file)).map_or(&[], |&chain| &self.chains[chain].edits)
    }

    pub fn script(&self, id: EditId) -> &Script<'w> {
        &self.scripts[id.script as usize]
    }

    pub fn edit(&self, id: EditId) -> &Edit<'w> {
        &self.script(id).edits[id.edit as usize]
    }

    /// Every edit, skipped ones too, in order.
    pub fn edits(&self) -> impl Iterator<Item = (EditId, &Edit<'w>)> {
        let numbered = (0..).zip(&self.scripts);
        numbered.flat_map(|(script, found)| {
            (0..).zip(&found.edits).map(move |(edit, found)| (EditId { script, edit }, found))
        })
    }

    /// Why an edit with this `dependsOn` does not run, if it does not.
    pub fn unmet(&self, depends_on: &[Option<Dependency<'w>>]) -> Option<Skip<'w>> {
        let is_loaded = |id: Option<&str>| id.is_some_and(|id| self.workspace.has_mod(id));
        let item = depends_on.iter().flatten().find(|item| is_loaded(item.mod_id) == item.invert)?;
        let id = item.mod_id.unwrap_or_default();
        Some(if item.invert { Skip::ModPresent(id) } else { Skip::ModAbsent(id) })
    }

    /// The id of the mod that ships a file. A fix mod's copy still belongs to the mod that it corrects.
    pub fn owner(&self, file: &File) -> &'w str {
        &self.workspace.catalog.sources[file.original().source].owner
    }

    pub fn locate(&self, script: &Script, span: Range<usize>) -> Location {
        script.source.locate(self.workspace.catalog.display(&script.asset.file.supply), span)
    }

    pub fn locate_edit(&self, id: EditId, field: Field) -> Location {
        self.locate(self.script(id), self.script(id).span(self.edit(id), field))
    }
}
