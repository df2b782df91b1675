//! Which mods a pack has, and in what order they load.

mod discover;
mod info;
mod order;
mod version;

pub use discover::discover;
pub use order::load_order;
pub use version::Version;

use super::source::Store;
use crate::diagnostic::{Diagnostic, Location};
use crate::edit::patch::BOTH_SIDES;

/// The id of every baked mod.
pub const BAKED: &str = "packmillbaked";
pub const PATCH_WARS: &str = "patchwars";

pub struct Mod {
    pub id: String,
    /// Empty if unknown.
    pub version: String,
    pub dependencies: Vec<Requirement>,
    pub kind: ModKind,
    /// The sides that its code runs on.
    sides: i32,
    /// Its `modinfo.json` lets a server or a client do without it.
    is_optional: bool,
    /// The name of its folder or zip, which decides the order within a wave.
    file_name: String,
    has_source_code: bool,
    /// Where `modinfo.json` names it. `None` for a built-in mod.
    pub location: Option<Location>,
    /// Its files, until the catalog takes them. `None` for a built-in mod.
    pub store: Option<Store>,
}

pub struct Requirement {
    pub id: String,
    version: String,
    location: Option<Location>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ModKind {
    Theme,
    Content,
    Code,
}

/// Whether a mod can depend on this id.
pub fn is_valid_id(id: &str) -> bool {
    id.starts_with(|c: char| c.is_ascii_lowercase()) && id.bytes().all(|b| matches!(b, b'a'..=b'z' | b'0'..=b'9'))
}

impl Mod {
    /// Whether a server and its clients are all sure to have it.
    pub fn is_on_both_sides(&self) -> bool {
        self.sides == BOTH_SIDES && !self.is_optional
    }

    pub fn uses_patch_wars(&self) -> bool {
        self.id == PATCH_WARS || self.dependencies.iter().any(|wanted| wanted.id == PATCH_WARS)
    }

    fn blame(&self, mut diagnostic: Diagnostic, location: Option<&Location>) -> Diagnostic {
        diagnostic.location = location.or(self.location.as_ref()).cloned();
        diagnostic.in_mod(&self.id)
    }
}
