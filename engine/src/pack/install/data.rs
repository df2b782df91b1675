//! The game's data folder, and the few keys of its settings files that concern mods.
//!
//! Those files hold passwords and keys, so no message here quotes them.

use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use ahash::AHashSet;
use bumpalo::Bump;

use crate::diagnostic::{Code, Diagnostic, Location, Result, SourceText, display_path};
use crate::json::{self, Dialect, Value};
use crate::pack::source::Disk;

pub(super) const CLIENT_SETTINGS: &str = "clientsettings.json";
pub(super) const SERVER_SETTINGS: &str = "serverconfig.json";

pub struct DataFolder {
    pub root: PathBuf,
    /// Single player writes a server's settings too, so a player is known by the client's.
    pub is_players: bool,
    pub is_servers: bool,
    /// Those that exist.
    pub mod_folders: Vec<PathBuf>,
    /// Each is `id` or `id@version`.
    pub disabled: Vec<String>,
    /// As the server's settings spell it.
    pub(super) save_location: Option<String>,
    pub(super) play_style: Option<String>,
    /// What the server's settings ask of a new world: each key, and its value as JSON.
    pub(super) new_world: Vec<(String, String)>,
    /// A file that could not be read, so that mods may be taken for enabled which are not.
    pub problems: Vec<Diagnostic>,
}

/// Follows keys in any case, as the game does. A `null` counts as absent.
pub(super) fn field<'v, 'a>(value: &'v Value<'a>, keys: &[&str]) -> Option<&'v Value<'a>> {
    let step = |value: &'v Value<'a>, key: &&str| {
        value.as_object()?.iter().rfind(|member| member.key.eq_ignore_ascii_case(key)).map(|member| &member.value)
    };
    keys.iter().try_fold(value, step).filter(|value| **value != Value::Null)
}

struct SettingsFile<'a> {
    name: String,
    /// Null if the file is damaged.
    root: Value<'a>,
}

impl DataFolder {
    pub fn read(root: &Path, game: Option<&Path>, disk: &Disk) -> Result<Self> {
        if !disk.probe(root).is_ok_and(|found| found.is_dir()) {
            let message = format!("there is no data folder at {}", display_path(root));
            let help = "--data names the folder that holds `Mods` and `Saves`, usually VintagestoryData";
            return Err(Diagnostic::error(Code::NoData, message).with_help(help).into());
        }
        let arena = Bump::new();
        let mut problems = Vec::new();
        let client = SettingsFile::read(&root.join(CLIENT_SETTINGS), disk, &arena, &mut problems);
        let server = SettingsFile::read(&root.join(SERVER_SETTINGS), disk, &arena, &mut problems);
        let (paths, disabled) = match (&client, &server) {
            (Some(client), _) => (
                client.texts(&["stringListSettings", "modPaths"], &mut problems),
                client.texts(&["stringListSettings", "disabledMods"], &mut problems),
            ),
            (None, Some(server)) => (
                server.texts(&["ModPaths"], &mut problems),
                server.texts(&["WorldConfig", "DisabledMods"], &mut problems),
            ),
            (None, None) => (None, None),
        };
        let world = |key| field(&server.as_ref()?.root, &["WorldConfig", key]);
        let asked = world("WorldConfiguration").and_then(Value::as_object).into_iter().flat_map(|all| all.iter());
        Ok(Self {
            root: root.to_owned(),
            is_players: client.is_some(),
            is_servers: client.is_none() && server.is_some(),
            mod_folders: mod_folders(paths, root, game, disk),
            disabled: disabled.unwrap_or_default(),
            save_location: world("SaveFileLocation").and_then(Value::as_str).map(str::to_owned),
            play_style: world("PlayStyle").and_then(Value::as_str).map(str::to_owned),
            new_world: asked.map(|member| (member.key.to_owned(), member.value.to_string())).collect(),
            problems,
        })
    }
}

impl<'a> SettingsFile<'a> {
    /// `None` if there is no such file.
    fn read(path: &Path, disk: &Disk, arena: &'a Bump, problems: &mut Vec<Diagnostic>) -> Option<Self> {
        let name = display_path(path);
        let (reason, place) = match disk.read(arena, path.to_owned()).map(|content| content.text(arena)) {
            Err(error) if error.kind() == ErrorKind::NotFound => return None,
            Err(error) => (error.to_string(), Location::file(&name)),
            Ok(text) => match json::parse(arena, text, Dialect::Game).map(|document| document.root) {
                Ok(root) if root.as_object().is_some() => return Some(Self { name, root }),
                Ok(_) => ("it holds no settings".to_owned(), Location::file(&name)),
                Err(error) => {
                    let mut place = SourceText::new(text).locate(&name, error.span);
                    place.excerpt = None;
                    ("it is not valid JSON".to_owned(), place)
                }
            },
        };
        let file = path.file_name().unwrap_or_default().to_string_lossy();
        problems
            .push(damaged(format!("{file} cannot be read, so packmill goes by the game's defaults: {reason}"), place));
        Some(Self { name, root: Value::Null })
    }

    fn texts(&self, keys: &[&str], problems: &mut Vec<Diagnostic>) -> Option<Vec<String>> {
        let Some(items) = field(&self.root, keys)?.as_array() else {
            let message = format!("`{}` is no list, so packmill goes by the game's default", keys.join("."));
            problems.push(damaged(message, Location::file(&self.name)));
            return None;
        };
        Some(items.iter().filter_map(Value::as_str).map(str::to_owned).collect())
    }
}

fn damaged(message: String, place: Location) -> Diagnostic {
    Diagnostic::warning(Code::BadGameSettings, message)
        .at(place)
        .with_help("mend or restore the file; until then, name disabled mods with --disable")
}

/// On any platform, not only this one.
fn is_absolute(written: &str) -> bool {
    written.starts_with(['/', '\\']) || written.as_bytes().get(1) == Some(&b':')
}

pub(super) fn last_name(written: &str) -> &str {
    written.trim_end_matches(['/', '\\']).rsplit(['/', '\\']).next().unwrap_or_default()
}

/// A path of a settings file on this computer. A relative one starts at the game's folder.
pub(super) fn resolve(written: &str, game: Option<&Path>) -> Option<PathBuf> {
    if is_absolute(written) {
        return Some(PathBuf::from(written)).filter(|path| path.is_absolute());
    }
    Some(game?.join(written.replace('\\', "/")))
}

fn mod_folders(written: Option<Vec<String>>, data: &Path, game: Option<&Path>, disk: &Disk) -> Vec<PathBuf> {
    let exists = |folder: &PathBuf| disk.probe(folder).is_ok_and(|found| found.is_dir());
    let mut folders: Vec<PathBuf> = match &written {
        Some(written) => written.iter().filter_map(|path| resolve(path, game)).collect(),
        None => game.into_iter().chain([data]).map(|folder| folder.join("Mods")).collect(),
    };
    let absolute: Vec<_> = written.iter().flatten().filter(|path| is_absolute(path)).collect();
    let is_copied =
        !absolute.is_empty() && !absolute.iter().filter_map(|path| resolve(path, game)).any(|path| exists(&path));
    if is_copied {
        folders.push(data.join("Mods"));
        let names = absolute.iter().map(|path| last_name(path));
        folders.extend(names.filter(|name| !matches!(*name, "" | "." | "..")).map(|name| data.join(name)));
    }
    let mut seen = AHashSet::new();
    let identity =
        |folder: &Path| display_path(&folder.canonicalize().unwrap_or_else(|_| folder.to_owned())).to_lowercase();
    folders.retain(|folder| exists(folder) && seen.insert(identity(folder)));
    folders
}
