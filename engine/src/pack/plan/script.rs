//! Edits, and the files that they are read from.

use std::fmt;
use std::ops::Range;

use super::assets::Asset;
use crate::diagnostic::{Diagnostic, SourceText};
use crate::edit::library::Entry;
use crate::edit::modifier::Modifier;
use crate::edit::patch::{Patch, Stray};
use crate::edit::{Action, Field, FieldSpans, Remark};
use crate::json::Oddities;
use crate::pack::Phase;
use crate::pack::catalog::File;
use crate::pack::source::Digest;

/// The dialect that a script was read in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, strum::IntoStaticStr)]
#[strum(serialize_all = "lowercase")]
pub enum ScriptKind {
    Game,
    /// The pack's own patches are of this kind under either loader.
    PatchWars,
    Modifiers,
    ConfigLib,
    JsonPatchesLib,
}

/// The entries of one file that run in one turn: for a patch file, all of them.
pub struct Script<'w> {
    pub asset: Asset<'w>,
    pub kind: ScriptKind,
    pub phase: Phase,
    /// The file as it was saved.
    pub source: SourceText<'w>,
    /// How many edits were chained to the file when it was read.
    pub edits_seen: usize,
    /// If those changed a patch file: where each entry stands in the saved file. Empty for one that they supplied.
    pub origins: Option<Vec<FieldSpans>>,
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
    pub status: Status<'w>,
    /// The unset world setting that it waits for, if the plan's options let it run all the same.
    pub assumed: Option<&'w str>,
    /// Covers all that decides what it does to a document.
    pub digest: Digest,
}

/// What planning decided for an edit.
#[derive(Clone)]
pub enum Status<'w> {
    Skipped(Skip<'w>),
    Failed(Box<Remark>),
    /// `missing` holds the output paths that it names but no source has.
    Aimed {
        files: &'w [&'w File],
        missing: &'w [&'w str],
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Skip<'w> {
    Disabled,
    OtherSide,
    /// Its target is of a category that only the other side has.
    TargetOnOtherSide,
    /// The game skips `side: null` on both sides unless the target is on both.
    NullSide,
    Unset {
        setting: &'w str,
    },
    Differs {
        setting: &'w str,
        wanted: &'w str,
        actual: &'w str,
    },
    ModAbsent(&'w str),
    ModPresent(&'w str),
    /// ConfigLib has given up its target, for a reason that another entry tells.
    TargetDropped,
    /// Under ConfigLib, its text comes to `value`.
    KeepsValue,
}

impl fmt::Display for Skip<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Disabled => f.write_str("it is disabled"),
            Self::OtherSide => f.write_str("it is for the other side"),
            Self::TargetOnOtherSide => f.write_str("its target exists only on the other side"),
            Self::NullSide => f.write_str("its `side` is null, and its target exists on one side only"),
            Self::Unset { setting } => write!(f, "the world setting `{setting}` is not set"),
            Self::Differs { setting, wanted, actual } => {
                write!(f, "the world setting `{setting}` is \"{actual}\", not \"{wanted}\"")
            }
            Self::TargetDropped => f.write_str("another entry for its target has an error that loses them all"),
            Self::KeepsValue => f.write_str("with these settings it keeps the value that is there"),
            Self::ModAbsent(id) => write!(f, "it depends on `{id}`, which is not loaded"),
            Self::ModPresent(id) => write!(f, "it is only for packs without `{id}`"),
        }
    }
}

impl<'w> Edit<'w> {
    pub fn patch(&self) -> Option<&Patch<'w>> {
        match &self.action {
            Action::Patch { patch, .. } => Some(patch),
            _ => None,
        }
    }

    pub fn modifier(&self) -> Option<&Modifier<'w>> {
        match &self.action {
            Action::Modifier(modifier) => Some(modifier),
            _ => None,
        }
    }

    pub fn library_entry(&self) -> Option<&Entry<'w>> {
        match &self.action {
            Action::Library(entry) => Some(entry),
            _ => None,
        }
    }

    pub fn op_name(&self) -> &'static str {
        self.action.op_name()
    }

    pub fn path_text(&self) -> &'w str {
        self.action.path_text()
    }
}

impl<'w> Script<'w> {
    pub fn new(asset: Asset<'w>, kind: ScriptKind, phase: Phase, text: &'w str, edits_seen: usize) -> Self {
        Self {
            asset,
            kind,
            phase,
            source: SourceText::new(text),
            edits_seen,
            origins: None,
            edits: Vec::new(),
            strays: Vec::new(),
            oddities: Oddities::default(),
            rejection: None,
        }
    }

    /// The bytes of the saved file to underline for an edit's field.
    pub fn span(&self, edit: &Edit, field: Field) -> Range<usize> {
        match &self.origins {
            Some(origins) => origins.get(edit.index).map_or(0..0, |spans| spans.get(field)),
            None => edit.action.span(field),
        }
    }
}
