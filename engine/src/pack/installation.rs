//! What a pack reads, told before any patch is run.

use std::fmt;
use std::path::PathBuf;
use std::sync::Arc;

use serde::Serialize;

use super::Pack;
use super::install::WorldSource;
use super::mods::Reason;
use super::setup::Setup;
use super::source::Disk;
use crate::diagnostic::{Code, Diagnostic, Error, Result, display_path};

/// The game, folders, world and mods of a pack. It displays as the first line of `packmill check`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(tag = "type", rename = "installation")]
#[non_exhaustive]
pub struct Installation {
    /// The game's folder.
    pub game: Option<String>,
    /// The game's version, if it is known.
    pub game_version: Option<String>,
    /// The data folder.
    pub data: Option<String>,
    /// Where the mods were looked for.
    pub mod_folders: Vec<String>,
    /// The plain trees that exist.
    pub trees: Vec<String>,
    /// Where the world's settings come from.
    pub world: WorldSource,
    /// The ids of the mods that load on either side, without the built-in ones.
    pub loaded: Vec<String>,
    /// The ids of the disabled mods.
    pub disabled: Vec<String>,
    /// The file names of the mods that are enabled, but that the game leaves out.
    pub left_out: Vec<String>,
    /// A data folder that was not read, though the mods lie in it or the current folder does.
    #[serde(skip)]
    pub unread_data: Option<String>,
    /// What went wrong in reading the settings and the mods.
    #[serde(skip)]
    problems: Vec<Diagnostic>,
    #[serde(skip)]
    is_empty: bool,
}

impl Pack {
    /// Reads the settings, the save and each mod's `modinfo.json`, and no asset.
    pub fn installation(&self) -> Result<Installation> {
        let disk = Arc::new(Disk::default());
        let setup = Setup::read(self, &disk)?;
        let loader = self.loader.unwrap_or_else(|| setup.found.loader());
        let read = setup.load(self, loader, &disk)?;
        let shown = |path: &PathBuf| display_path(path);
        let mut loaded: Vec<_> = read.mods.iter().filter(|one| !one.is_built_in()).map(|one| one.id.clone()).collect();
        let mut disabled = Vec::new();
        let mut left_out = Vec::new();
        for one in &read.left_out {
            match one.reason {
                Reason::OtherSide => loaded.push(one.id.clone()),
                Reason::Disabled => disabled.push(one.id.clone()),
                _ => left_out.push(one.file_name.clone()),
            }
        }
        let trees: Vec<_> = self.default.iter().chain(&self.custom).filter(|tree| tree.exists()).map(shown).collect();
        // A folder of other things holds "mods" without a modinfo.json, and is better told apart than judged.
        let strangers = read.problems.iter().filter(|problem| problem.code == Code::NoModinfo).count();
        Ok(Installation {
            is_empty: loaded.is_empty()
                && read.unnamed.is_empty()
                && left_out.len() == strangers
                && trees.is_empty()
                && self.modifiers.is_empty(),
            game: self.game.as_ref().map(shown),
            game_version: Some(read.game_version).filter(|version| !version.is_empty()),
            data: self.data.as_ref().map(shown),
            mod_folders: read.mod_folders.iter().map(shown).collect(),
            trees,
            world: read.world.source,
            loaded,
            disabled,
            left_out,
            unread_data: self.unread_data().as_ref().map(shown),
            problems: read.problems,
        })
    }
}

impl Installation {
    /// Fails if there is no enabled mod and no plain tree, and says where packmill looked.
    pub fn require_mods(&self) -> Result<()> {
        if !self.is_empty {
            return Ok(());
        }
        let places = if self.mod_folders.is_empty() { self.data.as_slice() } else { &self.mod_folders };
        let problem = match (places, self.disabled.len()) {
            ([], _) => "no mod and no folder that exists was named".to_owned(),
            (_, 0) => format!("packmill found no mods in {}", places.join(", ")),
            (_, _) => format!("every mod in {} is disabled", places.join(", ")),
        };
        let help = match self.unread_data.as_ref().filter(|_| places.is_empty()) {
            Some(data) => format!("with --game, the data folder must be named too: add --data \"{data}\""),
            None => "give the path of a data folder, of a Mods folder or of one mod".to_owned(),
        };
        let error =
            Diagnostic::error(Code::NothingToCheck, format!("there is nothing to check: {problem}")).with_help(help);
        let hints = self.problems.iter().take(3).cloned();
        Error::check(hints.chain([error]).collect()).map(drop)
    }
}

impl fmt::Display for Installation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut parts = Vec::new();
        parts.extend(self.game.as_ref().map(|game| match &self.game_version {
            Some(version) => format!("Vintage Story {version} at {game}"),
            None => format!("Vintage Story (version unknown) at {game}"),
        }));
        let is_damaged = self.problems.iter().any(|problem| problem.code == Code::BadGameSettings);
        match &self.data {
            Some(data) if is_damaged => parts.push(format!("data in {data} (with damaged settings)")),
            Some(data) => parts.push(format!("data in {data}")),
            None if self.mod_folders.is_empty() => {}
            None => parts.push(format!("mods in {}", self.mod_folders.join(" and "))),
        }
        parts.extend(self.trees.iter().map(|tree| format!("files in {tree}")));
        parts.push(match &self.world {
            WorldSource::Options => "no world".to_owned(),
            WorldSource::Defaults => "no save (a new world's settings)".to_owned(),
            WorldSource::Save { name, newest_of: 1, .. } => format!("world \"{name}\""),
            WorldSource::Save { name, newest_of, .. } => format!("world \"{name}\" (newest of {newest_of} saves)"),
            WorldSource::DamagedSave { .. } => "an unreadable save".to_owned(),
        });
        let loaded = self.loaded.len();
        write!(f, "Read {}: {loaded} mod{} loaded", parts.join(", "), if loaded == 1 { "" } else { "s" })?;
        if self.data.is_some() || !self.disabled.is_empty() {
            write!(f, ", {} disabled", self.disabled.len())?;
        }
        if !self.left_out.is_empty() {
            write!(f, ", {} left out", self.left_out.len())?;
        }
        Ok(())
    }
}
