//! What a pack is made of, and how it is loaded.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use serde::{Deserialize, Serialize};
use strum::{Display, EnumString, IntoStaticStr};

use super::source::{Memo, MemoryMod};

/// A pack's sources and settings. Later sources replace files of earlier ones: `game`, `default`, `mods`, `custom`.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Pack {
    /// The game's folder, which holds `assets`. See [`find_game`](super::find_game).
    pub game: Option<PathBuf>,
    /// The game's data folder, which gives the mod folders, the disabled mods, the world's settings and `ModConfig`.
    /// See [`find_data`](super::find_data).
    pub data: Option<PathBuf>,
    /// A save: its path, or its name in the data folder. `None` takes the server's save, or a player's newest.
    pub world: Option<PathBuf>,
    /// Each is one mod, as a folder or a zip, or a folder of mods. If there are any, the data folder's are not read.
    pub mods: Vec<PathBuf>,
    /// Mods to leave out, besides those that the data folder disables. Each is `id` or `id@version`.
    pub disabled: Vec<String>,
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
    /// The world settings that patches' conditions see. They override the save's.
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
    /// A data folder whose mods are read only if one of `mods` needs them.
    pub(crate) dependencies_from: Option<PathBuf>,
    pub(crate) overlay: Overlay,
    /// Shared by the packs that one job derives from this one.
    pub(crate) memo: Memo,
}

/// Changes to a pack's mods that are tried without touching the disk.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Overlay {
    /// The mods on disk with these ids are treated as absent.
    pub left_out: Vec<String>,
    pub added: Vec<MemoryMod>,
    /// Leave out a baked mod without a word, to see the pack that it was made from.
    pub is_behind_bake: bool,
    /// Read no world settings, and no library's saved settings.
    pub ignores_settings: bool,
    /// By output path, the pointers of values that modifiers leave alone.
    pub spared: BTreeMap<String, BTreeSet<String>>,
}

/// The program whose patching is reproduced.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, Display, EnumString)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
#[non_exhaustive]
pub enum Loader {
    /// Vintage Story's own.
    Game,
    /// The Patch Wars mod, which adds phases and JPath.
    PatchWars,
}

/// The side of the game that is built. Each has its own asset categories and patches.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, Display, EnumString)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Side {
    /// The server, also inside a single-player game.
    #[default]
    Server,
    /// The client.
    Client,
}

/// When an edit runs. In each phase the mods' patches come first, then the pack's own, then modifiers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Display, IntoStaticStr)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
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

impl Pack {
    /// A copy for a job that plans it several times, whose plans then share what they read.
    pub(crate) fn with_memo(&self) -> Self {
        Self { memo: if self.memo.is_off() { Memo::for_one_job() } else { self.memo.clone() }, ..self.clone() }
    }

    /// Whether it has anything that the game would not load.
    pub(crate) fn has_own_files(&self) -> bool {
        self.default.is_some() || self.custom.is_some() || self.rules.is_some() || !self.modifiers.is_empty()
    }
}

impl Loader {
    /// Whether it reads `prepatches` and `postpatches`.
    pub(crate) fn has_phases(self) -> bool {
        self == Self::PatchWars
    }
}

impl Phase {
    pub(crate) const ALL: [Self; 3] = [Self::Pre, Self::Normal, Self::Post];

    pub(crate) fn name(self) -> &'static str {
        self.into()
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
