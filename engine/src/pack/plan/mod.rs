//! The plan: for each file, the chain of edits that runs on it.
//!
//! Chains are independent of each other, so they can run in any order. The only edges between files are edits to
//! files that are themselves read as edits; planning settles those by replaying such a file's chain before reading it.

mod assets;
mod candidates;
mod gate;
mod master;
mod modifiers;
mod patches;

use std::ops::Range;
use std::sync::atomic::AtomicUsize;

use ahash::AHashMap;
use rayon::prelude::*;

pub use assets::{Asset, Assets};
pub use gate::Skip;

use super::Phase;
use super::catalog::File;
use super::source::Digest;
use super::workspace::Workspace;
use crate::diagnostic::{Code, Diagnostic, Location, Result, SourceText};
use crate::edit::patch::{Patch, Stray};
use crate::edit::{Field, Op, Remark};
use crate::json::{Oddities, Value};

pub struct Plan<'w> {
    pub workspace: &'w Workspace<'w>,
    pub assets: Assets<'w>,
    /// In the order in which they run.
    pub scripts: Vec<Script<'w>>,
    pub chains: Vec<Chain<'w>>,
    chain_of: AHashMap<FileKey, usize>,
    pub problems: Vec<Diagnostic>,
    /// The bytes by which edits have grown all documents so far.
    pub growth: AtomicUsize,
    settings: gate::Settings<'w>,
}

/// A file's identity. A compatibility file has two names, but is one document.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct FileKey(usize);

impl FileKey {
    pub fn of(file: &File) -> Self {
        Self(std::ptr::from_ref(file).addr())
    }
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

/// A patch file, or the entries of one phase in a list of modifiers.
pub struct Script<'w> {
    pub asset: Asset<'w>,
    pub phase: Phase,
    /// The file as it was saved.
    pub source: SourceText<'w>,
    /// How many edits were chained to the file when it was read.
    pub edits_seen: usize,
    /// If those changed a patch file: for each entry, where it stands in the saved file, if it does.
    pub origins: Option<Vec<Option<Range<usize>>>>,
    pub edits: Vec<Edit<'w>>,
    pub strays: Vec<Stray<'w>>,
    pub oddities: Oddities,
    /// Why none of the file's entries runs.
    pub rejection: Option<Box<Diagnostic>>,
}

pub struct Edit<'w> {
    /// Its place in its file's list, from 0.
    pub index: usize,
    pub action: Action<'w>,
    pub fate: Fate<'w>,
    /// Covers all that decides what it does to a document.
    pub digest: Digest,
}

pub enum Action<'w> {
    /// `setting` is the world setting that stands in for the patch's value.
    Patch {
        patch: Patch<'w>,
        setting: Option<Value<'w>>,
    },
    Modifier(Modifier<'w>),
}

pub struct Modifier<'w> {
    pub domain: &'w str,
    pub pattern: &'w str,
    pub template: Option<Value<'w>>,
    pattern_span: Range<usize>,
    template_span: Range<usize>,
}

/// What planning decided for an edit.
pub enum Fate<'w> {
    Skipped(Skip<'w>),
    Failed(Box<Remark>),
    /// `missing` holds the output paths that it names but no source has.
    Aimed {
        files: &'w [&'w File],
        missing: &'w [&'w str],
    },
}

impl Edit<'_> {
    pub fn op_name(&self) -> &'static str {
        match &self.action {
            Action::Patch { patch, .. } => patch.op.map_or("unknown", Op::name),
            Action::Modifier(_) => "modify",
        }
    }

    pub fn path_text(&self) -> &str {
        match &self.action {
            Action::Patch { patch, .. } => patch.path_text.unwrap_or_default(),
            Action::Modifier(modifier) => modifier.pattern,
        }
    }
}

impl<'w> Script<'w> {
    fn new(asset: Asset<'w>, phase: Phase, text: &'w str, edits_seen: usize) -> Self {
        let (edits, strays, oddities) = Default::default();
        Self {
            asset,
            phase,
            source: SourceText::new(text),
            edits_seen,
            origins: None,
            edits,
            strays,
            oddities,
            rejection: None,
        }
    }

    /// The bytes of the saved file to underline for an edit's field.
    pub fn span(&self, edit: &Edit, field: Field) -> Range<usize> {
        match (&edit.action, &self.origins) {
            (Action::Modifier(modifier), _) if field == Field::Value => modifier.template_span.clone(),
            (Action::Modifier(modifier), _) => modifier.pattern_span.clone(),
            (Action::Patch { .. }, Some(origins)) => origins.get(edit.index).cloned().flatten().unwrap_or(0..0),
            (Action::Patch { patch, .. }, None) => patch.span(field),
        }
    }
}

impl<'w> Plan<'w> {
    pub fn new(workspace: &'w Workspace<'w>) -> Result<Self> {
        let mut plan = Self {
            workspace,
            assets: Assets::new(&workspace.catalog),
            scripts: Vec::new(),
            chains: Vec::new(),
            chain_of: AHashMap::new(),
            problems: Vec::new(),
            growth: AtomicUsize::new(0),
            settings: gate::settings(workspace)?,
        };
        for phase in Phase::ALL {
            if phase == Phase::Normal {
                plan.assets.place_compatibility_files(workspace, &mut plan.problems);
            }
            plan.add_patches(phase);
            let (scripts, mut problems) = modifiers::read(&plan, phase)?;
            plan.problems.append(&mut problems);
            scripts.into_iter().for_each(|script| plan.add(script));
        }
        let doubled: Vec<_> = plan.assets.placed().filter_map(|asset| plan.edited_in_two_ways(asset)).collect();
        plan.problems.extend(doubled);
        Ok(plan)
    }

    /// The game's loader keeps a compatibility file once for each way of naming it, and saves only one of the copies.
    fn edited_in_two_ways(&self, asset: Asset) -> Option<Diagnostic> {
        let way = |&id: &EditId| match &self.edit(id).action {
            Action::Patch { patch, .. } if !patch.patch_wars => {
                patch.file.map(|file| (id, (file.ends_with('*'), file.to_lowercase().contains("compatibility/"))))
            }
            _ => None,
        };
        let mut ways = self.edits_on(asset.file).iter().filter_map(way);
        let (_, first) = ways.next()?;
        let (id, _) = ways.find(|(_, way)| *way != first)?;
        let message =
            "patches name this compatibility file in two ways; packmill keeps all their edits, but the game loses some";
        let remark = Remark::warning(
            Code::TwoNames,
            Field::File,
            message,
            "give every patch the file's real name, with no wildcard",
        );
        Some(super::report::diagnose(self, id, Some(asset.path), remark))
    }

    fn add_patches(&mut self, phase: Phase) {
        let files = self.assets.patch_files(phase, self.workspace.loader);
        let scripts: Vec<_> =
            files.into_par_iter().with_max_len(4).map(|asset| patches::read(self, asset, phase)).collect();
        self.scripts.reserve(scripts.len());
        for script in scripts {
            // The game reads a phase's files before it applies anything; Patch Wars reads each when its turn comes.
            let is_stale = patches::reading(self, script.asset).patch_wars
                && self.edits_on(script.asset.file).len() > script.edits_seen;
            self.add(if is_stale { patches::read(self, script.asset, phase) } else { script });
        }
    }

    fn add(&mut self, script: Script<'w>) {
        for (edit, Edit { fate, .. }) in (0..).zip(&script.edits) {
            let Fate::Aimed { files, .. } = fate else { continue };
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

    /// The id of the mod that ships a file.
    pub fn owner(&self, file: &File) -> &'w str {
        &self.workspace.catalog.source(file).owner
    }

    pub fn locate(&self, script: &Script, span: Range<usize>) -> Location {
        script.source.locate(self.workspace.catalog.display(&script.asset.file.supply), span)
    }

    pub fn locate_edit(&self, id: EditId, field: Field) -> Location {
        self.locate(self.script(id), self.script(id).span(self.edit(id), field))
    }

    /// The mod and the place of the first path that only Patch Wars would take for a query.
    pub fn first_mod_query(&self) -> Option<(&'w str, Location)> {
        let (id, _) = self.edits().find(|(_, edit)| {
            matches!(&edit.action, Action::Patch { patch, .. }
                if !patch.patch_wars && patch.path_text.is_some_and(|text| text.starts_with('$')))
        })?;
        Some((self.owner(self.script(id).asset.file), self.locate_edit(id, Field::Path)))
    }
}
