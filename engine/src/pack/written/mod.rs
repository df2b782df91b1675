//! The mods that packmill writes, as they are met again in a pack.

mod basis;
mod record;

pub use basis::{Basis, own_files_digest};
pub use record::{Record, RecordedSetting, Stored};

use super::mods::{PATCH_WARS, WrittenKind, WrittenMod};
use super::planner::{PlanOptions, Planned};
use super::source::Disk;
use super::workspace::Workspace;
use super::{Loader, Pack, Side};
use crate::diagnostic::Result;

impl Pack {
    /// The pack that a baked mod among its mods was made from.
    pub(crate) fn behind_bake(&self) -> Self {
        let mut pack = self.clone();
        pack.overlay.is_behind_bake = true;
        pack
    }

    pub(crate) fn without_own_files(&self) -> Self {
        let mut pack = Self { default: None, custom: None, rules: None, difficulty: None, tempo: None, ..self.clone() };
        pack.defines.clear();
        pack.modifiers.clear();
        pack
    }

    /// The plans of the server and of the client.
    pub(crate) fn plan_both_sides(&self, options: PlanOptions) -> Result<[Planned; 2]> {
        let disk = Disk::sharing(&self.memo);
        let plan = |side| Planned::open(&Self { side, ..self.clone() }, &disk, options);
        Ok([plan(Side::Server)?, plan(Side::Client)?])
    }
}

impl Workspace {
    /// The first written mod of this kind, with its record. That is empty if this packmill cannot read it.
    pub fn written_mod(&self, kind: WrittenKind) -> Option<(&WrittenMod, Record)> {
        let written = self.written.iter().find(|written| written.kind == kind)?;
        match Record::read(kind, &written.record) {
            Stored::Current(record) => Some((written, *record)),
            _ => Some((written, Record::default())),
        }
    }

    /// The loader that the game really runs, which is not Patch Wars if packmill only acts as if that were there.
    pub fn real_loader(&self) -> Loader {
        let is_installed = self.mods.iter().any(|found| found.id == PATCH_WARS && !found.is_built_in());
        if is_installed { self.loader } else { Loader::Game }
    }
}
