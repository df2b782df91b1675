//! Tells the mods that packmill wrote from the others.

use std::path::PathBuf;

use bumpalo::Bump;

use super::Mod;
use crate::diagnostic::Location;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum WrittenKind {
    Bake,
    Fix,
}

impl WrittenKind {
    pub fn mod_id(self) -> &'static str {
        match self {
            Self::Bake => "packmillbaked",
            Self::Fix => "packmillfixes",
        }
    }

    /// The command that writes it.
    pub fn command(self) -> &'static str {
        match self {
            Self::Bake => "bake",
            Self::Fix => "fix",
        }
    }

    pub fn noun(self) -> &'static str {
        match self {
            Self::Bake => "baked mod",
            Self::Fix => "fix mod",
        }
    }

    pub fn record_file(self) -> String {
        format!("packmill-{}.json", self.command())
    }
}

/// An enabled mod that packmill wrote, whether or not it loads.
pub struct WrittenMod {
    pub kind: WrittenKind,
    pub path: PathBuf,
    pub location: Location,
    /// Empty if it cannot be read.
    pub record: Vec<u8>,
    pub dependencies: Vec<String>,
}

impl WrittenMod {
    pub fn of(found: &Mod) -> Option<Self> {
        let kind = [WrittenKind::Bake, WrittenKind::Fix].into_iter().find(|kind| kind.mod_id() == found.id)?;
        let store = found.store.as_ref()?;
        Some(Self {
            kind,
            path: store.root.clone(),
            location: Location::file(store.display("")),
            record: store.read(&Bump::new(), &kind.record_file()).map(|file| file.bytes.to_vec()).unwrap_or_default(),
            dependencies: found.dependencies.iter().map(|wanted| wanted.id.clone()).collect(),
        })
    }
}
