//! Finds the game and its data folder, and tells what a path is.

use std::env;
use std::path::{Path, PathBuf};

use super::data::{CLIENT_SETTINGS, SERVER_SETTINGS};
use crate::diagnostic::{Code, Diagnostic, Error, Result, display_path};
use crate::pack::Pack;
use crate::pack::source::has_extension;

const GAME_VARIABLE: &str = "VINTAGE_STORY";
const DATA_VARIABLE: &str = "VINTAGE_STORY_DATA";

/// The game's folder: `VINTAGE_STORY` if that is set, else the platform's usual place.
pub fn find_game() -> Option<PathBuf> {
    game_places().into_iter().find(|folder| folder.join("assets").is_dir())
}

/// The game's data folder: `VINTAGE_STORY_DATA` if that is set, else the platform's usual place.
pub fn find_data() -> Option<PathBuf> {
    data_places().into_iter().find(|folder| folder.is_dir())
}

fn variable(name: &str) -> Option<PathBuf> {
    env::var_os(name).filter(|folder| !folder.is_empty()).map(PathBuf::from)
}

/// Each of `usual` starts at the root or at a `$VARIABLE`.
fn places(named_by: &str, usual: &[&str]) -> Vec<PathBuf> {
    let expand = |place: &&str| match place.strip_prefix('$').and_then(|place| place.split_once('/')) {
        Some((name, rest)) => Some(variable(name)?.join(rest)),
        None => Some(PathBuf::from(place)),
    };
    variable(named_by).map_or_else(|| usual.iter().filter_map(expand).collect(), |named| vec![named])
}

fn game_places() -> Vec<PathBuf> {
    let usual: &[&str] = if cfg!(windows) {
        &["$APPDATA/Vintagestory", "$ProgramFiles/Vintagestory"]
    } else if cfg!(target_os = "macos") {
        &["/Applications/Vintage Story.app", "/Applications/vintagestory.app"]
    } else {
        &[
            "$HOME/.local/share/vintagestory",
            "$HOME/ApplicationData/vintagestory",
            "$HOME/.local/share/flatpak/app/at.vintagestory.VintageStory/current/active/files/extra/vintagestory",
            "/var/lib/flatpak/app/at.vintagestory.VintageStory/current/active/files/extra/vintagestory",
            "/usr/share/vintagestory",
            "/opt/vintagestory",
            "/home/vintagestory/server",
        ]
    };
    places(GAME_VARIABLE, usual)
}

fn data_places() -> Vec<PathBuf> {
    let usual: &[&str] = if cfg!(windows) {
        &["$APPDATA/VintagestoryData"]
    } else if cfg!(target_os = "macos") {
        &["$HOME/Library/Application Support/VintagestoryData", "$HOME/.config/VintagestoryData"]
    } else {
        &[
            "$XDG_CONFIG_HOME/VintagestoryData",
            "$HOME/.config/VintagestoryData",
            "$HOME/.var/app/at.vintagestory.VintageStory/config/VintagestoryData",
            "/var/vintagestory/data",
        ]
    };
    places(DATA_VARIABLE, usual)
}

fn not_found(code: Code, what: &str, places: &[PathBuf]) -> Diagnostic {
    let places: Vec<_> = places.iter().map(|place| display_path(place)).collect();
    Diagnostic::error(code, format!("cannot find {what}; looked in {}", places.join(", ")))
}

pub fn is_mod(folder: &Path) -> bool {
    let has_modinfo = |names: Vec<String>| names.iter().any(|name| name.eq_ignore_ascii_case("modinfo.json"));
    crate::folder::names(folder).is_ok_and(has_modinfo)
}

fn is_game(folder: &Path) -> bool {
    ["game", "survival"].iter().all(|name| folder.join("assets").join(name).is_dir()) && !is_mod(folder)
}

fn has_settings(folder: &Path) -> bool {
    [CLIENT_SETTINGS, SERVER_SETTINGS].iter().any(|name| folder.join(name).is_file())
}

pub fn is_data(folder: &Path) -> bool {
    has_settings(folder) || (folder.join("Mods").is_dir() && !is_mod(folder) && !is_game(folder))
}

/// The folder that holds a file, or `.`.
fn parent(path: &Path) -> &Path {
    path.parent().filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// The data folder whose `Mods` this is.
pub fn data_around(mods: &Path) -> Option<&Path> {
    Some(parent(mods)).filter(|data| mods.ends_with("Mods") && has_settings(data))
}

/// The data folder that somebody is in, whose current folder is `here`.
fn data_at(here: &Path) -> Option<&Path> {
    Some(here).filter(|here| has_settings(here)).or_else(|| data_around(here))
}

impl Pack {
    /// A data folder that is not read, though the mods lie in it, or no mods are named and the user is in it.
    pub(crate) fn unread_data(&self) -> Option<PathBuf> {
        match (&self.data, &self.game, &self.mods[..]) {
            (Some(_), ..) | (None, None, []) => None,
            (None, Some(_), []) => data_at(&env::current_dir().ok()?).map(Path::to_owned),
            (None, _, mods) => mods.iter().find_map(|mods| data_around(mods)).map(Path::to_owned),
        }
    }

    /// Whether it names anything to read.
    pub(crate) fn has_sources(&self) -> bool {
        !self.mods.is_empty() || [&self.game, &self.data, &self.default, &self.custom].iter().any(|path| path.is_some())
    }

    /// The pack that a path stands for. `None` for a file that may be a manifest.
    pub(crate) fn at(path: &Path) -> Option<Self> {
        let name = path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
        let mut pack = Self::default();
        if path.is_dir() {
            if is_data(path) {
                pack.data = Some(path.to_owned());
            } else if is_game(path) {
                pack.game = Some(path.to_owned());
                pack.data = find_data();
            } else {
                pack.mods.push(path.to_owned());
            }
        } else if ["zip", "cs", "dll", "rar", "7z"].iter().any(|extension| has_extension(&name, extension)) {
            pack.mods.push(path.to_owned());
        } else if has_extension(&name, "vcdbs") {
            pack.world = Some(path.to_owned());
            pack.data = Some(parent(path).join("..")).filter(|folder| is_data(folder));
        } else if name == "modinfo.json" {
            pack.mods.push(parent(path).to_owned());
        } else if crate::json::holds_secrets(&name) {
            pack.data = Some(parent(path).to_owned());
        } else {
            return None;
        }
        Some(pack)
    }

    /// Fills in what the command would: the installed game if the pack needs one, and its mods if the pack names no
    /// source at all. Those are the current folder's, if it is a mod, a data folder or a `Mods` folder; else they are
    /// those of [`find_data`]. An error says where packmill looked.
    pub fn find_installation(&mut self) -> Result<()> {
        let here = env::current_dir().unwrap_or_default();
        let mut problems = Vec::new();
        let is_unnamed = !self.has_sources();
        if is_unnamed {
            self.find_mods(&here);
            if !self.has_sources() {
                let help = "name it with --data, or give the path of a Mods folder or of one mod";
                let what = "the game's data folder, VintagestoryData";
                problems.push(not_found(Code::NoData, what, &data_places()).with_help(help));
            }
        }
        let has_mods = !self.mods.is_empty() || self.data.is_some();
        if self.game.is_none() && (has_mods || (self.default.is_none() && self.custom.is_none())) {
            // A server's data folder often lies in the game's.
            let data = self.data.iter().chain(&self.dependencies_from);
            let around_data = data.filter_map(|data| Some(data.canonicalize().ok()?.parent()?.to_owned()));
            let mut nearby = around_data.chain([here]).filter(|_| variable(GAME_VARIABLE).is_none());
            self.game = nearby.find(|folder| is_game(folder)).or_else(find_game);
            if self.game.is_none() {
                // With --game alone, the data folder would no longer be looked for.
                let data = self.data.as_deref().filter(|_| is_unnamed).map(display_path);
                let with_data = data.map(|data| format!(" and add --data \"{data}\"")).unwrap_or_default();
                let help = format!("name its folder with --game{with_data}, or put it in {GAME_VARIABLE}");
                problems.push(not_found(Code::NoGame, "Vintage Story", &game_places()).with_help(help));
            }
        }
        Error::check(problems).map(drop)
    }

    fn find_mods(&mut self, here: &Path) {
        let is_inside =
            |top: &&Path| here == *top || ["assets", "src"].iter().any(|name| here.starts_with(top.join(name)));
        if let Some(data) = data_at(here) {
            self.data = Some(data.to_owned());
        } else if let Some(top) = here.ancestors().filter(is_inside).find(|top| is_mod(top)) {
            self.mods.push(if top == here { PathBuf::from(".") } else { top.to_owned() });
            self.dependencies_from = top.parent().and_then(data_around).map(Path::to_owned).or_else(find_data);
        } else {
            self.data = find_data();
        }
    }
}
