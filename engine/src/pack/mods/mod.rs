//! Which mods a pack has, and in what order they load.

mod discover;
mod ignore;
mod info;
mod layout;
mod lone;
mod order;
mod version;
mod written;

pub use discover::{Found, discover, discover_in};
pub use order::{Loading, load_order};
pub use version::Version;
pub use written::{WrittenKind, WrittenMod};

use super::source::Store;
use crate::diagnostic::{Diagnostic, Location};
use crate::edit::patch::BOTH_SIDES;

pub const PATCH_WARS: &str = "patchwars";
/// The mods that every game has: id, file name and dependencies.
const BUILT_IN: [(&str, &str, &[&str]); 3] = [
    ("game", "VSEssentials.dll", &[]),
    ("creative", "VSCreativeMod.dll", &["game"]),
    ("survival", "VSSurvivalMod.dll", &["game"]),
];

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
    /// The name of its folder, zip or lone file, which decides the order within a wave.
    pub file_name: String,
    pub has_source_code: bool,
    /// The name of its `worldconfig.json`, if it has one.
    pub world_config_file: Option<String>,
    /// What is amiss with it. Reported only if it loads.
    warnings: Vec<Diagnostic>,
    /// Where `modinfo.json` names it. `None` for a built-in mod.
    pub location: Option<Location>,
    /// Its files, until the catalog takes them. `None` for a built-in mod, and for a lone `.cs` or `.dll`.
    pub store: Option<Store>,
}

pub struct Requirement {
    pub id: String,
    pub version: String,
    location: Option<Location>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ModKind {
    Theme,
    Content,
    Code,
}

/// A mod that is installed, but does not load.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct LeftOut {
    /// Its file's name, if no id could be read.
    pub id: String,
    pub file_name: String,
    pub reason: Reason,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reason {
    Disabled,
    /// The game cannot open it, or refuses its `modinfo.json` or its layout.
    Invalid,
    /// Another copy loads.
    Duplicate,
    /// A mod that it needs is absent, left out or too old.
    Dependency,
    /// It is code for the other side.
    OtherSide,
}

/// Whether a mod can depend on this id.
pub fn is_valid_id(id: &str) -> bool {
    id.starts_with(|c: char| c.is_ascii_lowercase()) && id.bytes().all(|b| matches!(b, b'a'..=b'z' | b'0'..=b'9'))
}

/// The id of a mod that gives only a name. `None` if the game refuses the name.
fn id_from_name(name: &str) -> Option<String> {
    let id = name.chars().filter(char::is_ascii_alphanumeric).map(|letter| letter.to_ascii_lowercase());
    (!name.starts_with(|letter: char| letter.is_ascii_digit())).then(|| id.collect())
}

impl Mod {
    /// A code mod for both sides, with no files, version or dependencies.
    fn new(id: &str, file_name: &str) -> Self {
        Self {
            id: id.to_owned(),
            version: String::new(),
            dependencies: Vec::new(),
            kind: ModKind::Code,
            sides: BOTH_SIDES,
            is_optional: false,
            file_name: file_name.to_owned(),
            has_source_code: false,
            world_config_file: None,
            warnings: Vec::new(),
            location: None,
            store: None,
        }
    }

    /// Part of the game, or a Patch Wars that packmill stands in for.
    pub fn is_built_in(&self) -> bool {
        self.location.is_none()
    }

    /// Whether a server and its clients are all sure to have it.
    pub fn is_on_both_sides(&self) -> bool {
        self.sides == BOTH_SIDES && !self.is_optional
    }

    pub fn uses_patch_wars(&self) -> bool {
        self.id == PATCH_WARS || self.dependencies.iter().any(|wanted| wanted.id == PATCH_WARS)
    }

    /// Whether an entry of a list of disabled mods, `id` or `id@version`, means this one.
    pub fn is_named_by(&self, entry: &str) -> bool {
        entry == self.id || entry.split_once('@') == Some((&self.id, &self.version))
    }

    pub fn left_out(&self, reason: Reason) -> LeftOut {
        LeftOut { id: self.id.clone(), file_name: self.file_name.clone(), reason }
    }

    fn blame(&self, mut diagnostic: Diagnostic, location: Option<&Location>) -> Diagnostic {
        diagnostic.location = location.or(self.location.as_ref()).cloned();
        diagnostic.in_mod(&self.id)
    }
}
