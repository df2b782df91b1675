//! Chooses the world, and gathers the settings that patches' conditions see.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::Serialize;

use super::data::{DataFolder, last_name, resolve};
use super::{new_world, save};
use crate::diagnostic::{Code, Diagnostic, Location, Result, display_path, nearest};
use crate::pack::mods::Mod;
use crate::pack::source::{Disk, Store, has_extension};
use crate::pack::{Pack, Setting};

const EXTENSION: &str = "vcdbs";
const DEFAULT_SAVE: &str = "default.vcdbs";

pub struct World {
    /// The save's, else a new world's if there is a data folder; and over those the pack's own.
    pub settings: BTreeMap<String, Setting>,
    /// A save was read, so a setting that is absent is unset rather than unknown.
    pub is_complete: bool,
    pub source: WorldSource,
}

/// Where the world's settings come from.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(tag = "from", rename_all = "kebab-case")]
#[non_exhaustive]
pub enum WorldSource {
    /// There is no data folder and no save: only [`Pack::world_config`] counts.
    Options,
    /// There is no save yet, so they are a new world's defaults.
    Defaults,
    /// A save.
    #[non_exhaustive]
    Save {
        /// Its path.
        file: String,
        /// The world's name.
        name: String,
        /// The number of saves that it is the newest of. 1 if there was no choice to make.
        newest_of: usize,
    },
    /// The save cannot be read, so a new world's defaults stand in for it if there is a data folder.
    #[non_exhaustive]
    DamagedSave {
        /// Its path.
        file: String,
    },
}

impl World {
    /// `mods` are those that load, in order.
    pub fn read(
        pack: &Pack,
        data: Option<&DataFolder>,
        mods: &[Mod],
        disk: &Arc<Disk>,
        problems: &mut Vec<Diagnostic>,
    ) -> Result<Self> {
        let mut settings = None;
        let mut source = if data.is_some() { WorldSource::Defaults } else { WorldSource::Options };
        if let Some((path, newest_of)) = choose_save(pack, data, disk)? {
            let file = display_path(&path);
            match save::read(&path, disk) {
                Ok(save) => {
                    let name = save.name.filter(|name| !name.is_empty()).unwrap_or_else(|| stem(&path));
                    source = WorldSource::Save { file, name, newest_of };
                    settings = Some(save.settings);
                }
                Err(reason) => {
                    problems.push(damaged(&file, &reason));
                    source = WorldSource::DamagedSave { file };
                }
            }
        }
        let is_complete = settings.is_some();
        let mut settings = settings.or_else(|| Some(new_world::settings(data?, mods, problems))).unwrap_or_default();
        settings.extend(pack.world_config.clone());
        Ok(Self { settings, is_complete, source })
    }
}

fn damaged(file: &str, reason: &str) -> Diagnostic {
    let message = format!("the save {} cannot be read, so its settings are unknown: {reason}", last_name(file));
    Diagnostic::warning(Code::BadSave, message)
        .at(Location::file(file))
        .with_help("pick another save with --world, or give the settings with --world-config")
}

fn stem(path: &Path) -> String {
    path.file_stem().unwrap_or_default().to_string_lossy().into_owned()
}

/// The save, and the number of saves that it was picked from.
fn choose_save(pack: &Pack, data: Option<&DataFolder>, disk: &Arc<Disk>) -> Result<Option<(PathBuf, usize)>> {
    let is_file = |path: &PathBuf| disk.probe(path).is_ok_and(|found| found.is_file());
    let saves = || data.map(|data| saves_in(&data.root.join("Saves"), disk)).unwrap_or_default();
    if let Some(wanted) = &pack.world {
        let path = Some(wanted.clone()).filter(is_file).map_or_else(|| named_save(wanted, saves(), disk), Ok)?;
        return Ok(Some((path, 1)));
    }
    if let Some(data) = data.filter(|data| data.is_servers) {
        let written = data.save_location.as_deref().filter(|written| !written.is_empty());
        let named = written.and_then(|written| resolve(written, pack.game.as_deref()));
        // A folder that was copied from another machine names a save of that machine.
        let own = data.root.join("Saves").join(written.map_or(DEFAULT_SAVE, last_name));
        return Ok(named.into_iter().chain([own]).find(is_file).map(|path| (path, 1)));
    }
    let saves = saves();
    let count = saves.len();
    let changed = |path: &Path| disk.probe(path).and_then(|found| found.modified()).ok();
    let newest = saves.into_iter().max_by_key(|path| changed(path).max(changed(&save::log_of(path))));
    Ok(newest.map(|path| (path, count)))
}

fn saves_in(folder: &Path, disk: &Arc<Disk>) -> Vec<PathBuf> {
    let entries = Store::folder(disk, folder).list("").unwrap_or_default().into_iter();
    let saves = entries
        .filter(|entry| !entry.is_folder && !entry.name.starts_with('.') && has_extension(&entry.name, EXTENSION));
    saves.map(|entry| folder.join(entry.name)).collect()
}

/// By its file's name, or else by the world's own.
fn named_save(wanted: &Path, saves: Vec<PathBuf>, disk: &Disk) -> Result<PathBuf> {
    let wanted = wanted.to_string_lossy();
    let is_wanted = |name: &str| name.to_lowercase() == wanted.to_lowercase();
    let by_file = saves.iter().find(|path| is_wanted(&stem(path)) || is_wanted(last_name(&path.to_string_lossy())));
    let holds_wanted =
        |path: &&PathBuf| save::read(path, disk).is_ok_and(|save| save.name.is_some_and(|name| is_wanted(&name)));
    if let Some(path) = by_file.or_else(|| saves.iter().find(holds_wanted)) {
        return Ok(path.clone());
    }
    let names: Vec<_> = saves.iter().map(|path| stem(path)).collect();
    let help = match nearest(&wanted, names.iter().map(String::as_str)) {
        Some(meant) => format!("did you mean `{meant}`?"),
        None if names.is_empty() => format!("give the path of a .{EXTENSION} file"),
        None => format!("give the path of a .{EXTENSION} file, or one of {}", names.join(", ")),
    };
    Err(Diagnostic::error(Code::NoSave, format!("there is no save `{wanted}`")).with_help(help).into())
}
