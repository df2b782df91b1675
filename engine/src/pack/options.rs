//! What a pack is made of, and how it is loaded.

use std::collections::BTreeMap;
use std::fmt;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};

/// A pack's sources and settings. Later sources replace files of earlier ones: `game`, `default`, `mods`, `custom`.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Pack {
    /// The game's folder, which holds `assets`. See [`find_game`](super::find_game).
    pub game: Option<PathBuf>,
    /// Each is one mod, as a folder or a zip, or a folder of mods.
    pub mods: Vec<PathBuf>,
    /// A plain tree of files with the modifier domain `default`.
    pub default: Option<PathBuf>,
    /// A plain tree of files with the modifier domain `custom`. Its phase folders are the pack's own patches.
    pub custom: Option<PathBuf>,
    /// `None` picks Patch Wars if the pack holds that mod or uses its features.
    pub loader: Option<Loader>,
    /// The side to build.
    pub side: Side,
    /// `None` takes it from the name of the game's `assets/version-*.txt`.
    pub game_version: Option<String>,
    /// The world settings that patches' conditions see.
    pub world_config: BTreeMap<String, Setting>,
    /// Routing rules for every source's files.
    pub rules: Option<PathBuf>,
    /// Variables for routing rules, each as `KEY=VALUE`.
    pub defines: Vec<String>,
    /// Overrides the master config's difficulty.
    pub difficulty: Option<String>,
    /// Overrides the master config's tempo.
    pub tempo: Option<String>,
    /// Files that each hold a list of modifier entries, which run after the master config's.
    pub modifiers: Vec<PathBuf>,
}

/// The program whose patching is reproduced.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Loader {
    /// Vintage Story's own.
    Game,
    /// The Patch Wars mod, which adds phases and JPath.
    PatchWars,
}

/// The side of the game that is built. Each has its own asset categories and patches.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Side {
    /// The server, also inside a single-player game.
    #[default]
    Server,
    /// The client.
    Client,
}

/// When an edit runs. In each phase the mods' patches come first, then the pack's own, then modifiers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Phase {
    /// `prepatches/`
    Pre,
    /// `patches/`
    Normal,
    /// `postpatches/`
    Post,
}

/// The value of a world setting.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Setting {
    /// A text, as the game keeps most settings.
    Text(String),
    /// JSON, for a setting that the game keeps as a boolean or a number.
    Json(String),
}

impl Setting {
    /// Reads `KEY=TEXT` or `KEY:=JSON`.
    pub fn parse_assignment(text: &str) -> Option<(String, Self)> {
        let (key, value) = text.split_once('=')?;
        let (key, setting) = match key.strip_suffix(':') {
            Some(key) => (key, Self::Json(value.to_owned())),
            None => (key, Self::Text(value.to_owned())),
        };
        (!key.is_empty()).then(|| (key.to_owned(), setting))
    }
}

impl Phase {
    pub(crate) const ALL: [Self; 3] = [Self::Pre, Self::Normal, Self::Post];

    pub(crate) fn name(self) -> &'static str {
        ["pre", "normal", "post"][self as usize]
    }

    pub(crate) fn folder(self) -> &'static str {
        ["prepatches", "patches", "postpatches"][self as usize]
    }
}

impl Side {
    /// Its bit in a patch's set of sides.
    pub(crate) fn bit(self) -> i32 {
        match self {
            Self::Server => crate::edit::patch::SERVER,
            Self::Client => crate::edit::patch::CLIENT,
        }
    }
}

impl fmt::Display for Phase {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl fmt::Display for Side {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(if *self == Self::Server { "server" } else { "client" })
    }
}

impl fmt::Display for Loader {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(if *self == Self::Game { "game" } else { "patchwars" })
    }
}
