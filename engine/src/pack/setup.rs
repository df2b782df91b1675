//! The first step in opening a pack: from its options and the data folder to the mods that load, and the world.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::install::{DataFolder, World};
use super::mods::{self, Found, LeftOut, Loading, Mod, ModKind, Reason, Version};
use super::source::{Disk, Source, SourceKind, Store};
use super::{Loader, Pack};
use crate::diagnostic::{Code, Diagnostic, Result, display_path, nearest};

const GAME_FOLDERS: [&str; 3] = ["game", "creative", "survival"];
/// From this version on, the game lower-cases the paths of mods.
const LOWER_CASE_SINCE: [u32; 3] = [1, 22, 0];

/// The enabled mods of a pack, before a loader is chosen.
pub struct Setup {
    pub found: Found,
    /// Empty if unknown.
    game_version: String,
    data: Option<DataFolder>,
    mod_folders: Vec<PathBuf>,
}

pub struct Loaded {
    /// In load order, the built-in ones too.
    pub mods: Vec<Mod>,
    pub left_out: Vec<LeftOut>,
    /// Lone code files whose ids cannot be told.
    pub unnamed: Vec<PathBuf>,
    /// Empty if unknown.
    pub game_version: String,
    /// The pack's `mods`, or else those of the data folder.
    pub mod_folders: Vec<PathBuf>,
    pub world: World,
    pub problems: Vec<Diagnostic>,
}

impl Setup {
    pub fn read(pack: &Pack, disk: &Arc<Disk>) -> Result<Self> {
        let game_version = game_version(pack, disk)?;
        let mut data =
            pack.data.as_deref().map(|root| DataFolder::read(root, pack.game.as_deref(), disk)).transpose()?;
        let (mut found, mod_folders) = match data.as_ref().filter(|_| pack.mods.is_empty()) {
            Some(data) => (mods::discover_in(disk, &data.mod_folders)?, data.mod_folders.clone()),
            None => (mods::discover(disk, &pack.mods)?, pack.mods.clone()),
        };
        if let Some(root) = &pack.dependencies_from {
            let installed = DataFolder::read(root, pack.game.as_deref(), disk)?;
            add_dependencies(&mut found, mods::discover_in(disk, &installed.mod_folders)?);
        }
        pack.disabled.iter().try_for_each(|entry| refuse_unknown(entry, &found))?;
        found.mods.retain(|one| !pack.overlay.left_out.contains(&one.id));
        let disabled = data.iter().flat_map(|data| &data.disabled).chain(&pack.disabled);
        disable(&mut found, &Vec::from_iter(disabled));
        for added in &pack.overlay.added {
            found.add_from_memory(added);
        }
        found.problems.extend(data.iter_mut().flat_map(|data| data.problems.drain(..)));
        Ok(Self { found, game_version, data, mod_folders })
    }

    pub fn load(self, pack: &Pack, loader: Loader, disk: &Arc<Disk>) -> Result<Loaded> {
        let Self { mut found, game_version, data, mod_folders } = self;
        let is_single_player = data.as_ref().is_some_and(|data| data.is_players);
        mods::load_order(
            &mut found,
            Loading { loader, side: pack.side, game_version: &game_version, is_single_player },
        );
        let Found { mods, unnamed, left_out, mut problems } = found;
        let world = World::read(pack, data.as_ref(), &mods, disk, &mut problems)?;
        Ok(Loaded { mods, left_out, unnamed, game_version, mod_folders, world, problems })
    }
}

impl Loaded {
    /// Every source, lowest first. They take the mods' stores.
    pub fn take_sources(&mut self, pack: &Pack, disk: &Arc<Disk>) -> Result<Vec<Source>> {
        let mut sources = Vec::new();
        if let Some(game) = &pack.game {
            sources.extend(
                GAME_FOLDERS.map(|name| Source::new(SourceKind::Game(name), "game", Store::folder(disk, game))),
            );
        }
        sources.extend(self.tree(SourceKind::Default, "default", pack.default.as_deref(), disk)?);
        let is_lower_cased = Version::parse(&self.game_version).major_minor_patch() >= LOWER_CASE_SINCE;
        for theme in [false, true] {
            for found in self.mods.iter_mut().filter(|found| (found.kind == ModKind::Theme) == theme) {
                let source = found.store.take().map(|store| Source::new(SourceKind::Mod { theme }, &found.id, store));
                sources.extend(source.map(|source| Source { is_lower_cased, ..source }));
            }
        }
        sources.extend(self.tree(SourceKind::Custom, "custom", pack.custom.as_deref(), disk)?);
        Ok(sources)
    }

    fn tree(&mut self, kind: SourceKind, owner: &str, root: Option<&Path>, disk: &Arc<Disk>) -> Result<Option<Source>> {
        let Some(root) = root else { return Ok(None) };
        match disk.probe(root) {
            Ok(_) => Ok(Some(Source::new(kind, owner, Store::folder(disk, root)))),
            Err(error) if error.kind() == std::io::ErrorKind::NotFound => {
                let message = format!("the {owner} tree {} does not exist, so it counts as empty", display_path(root));
                let warning = Diagnostic::warning(Code::MissingTree, message);
                self.problems.push(warning.with_help("check the spelling of the path"));
                Ok(None)
            }
            Err(error) => Err(Diagnostic::io("read", root, &error).into()),
        }
    }
}

impl Pack {
    /// Where its mods are: `mods`, or else the folders that the data folder's settings name.
    pub fn mod_folders(&self) -> Vec<PathBuf> {
        let data = self.data.as_deref().filter(|_| self.mods.is_empty());
        let data = data.and_then(|root| DataFolder::read(root, self.game.as_deref(), &Disk::default()).ok());
        data.map_or_else(|| self.mods.clone(), |data| data.mod_folders)
    }
}

/// A slip in `--disable` would otherwise give the answer that removing the mod changes nothing.
fn refuse_unknown(entry: &str, found: &Found) -> Result<()> {
    if found.mods.iter().any(|one| one.is_named_by(entry)) || found.left_out.iter().any(|one| one.id == entry) {
        return Ok(());
    }
    let by_file = found.mods.iter().find(|one| one.file_name == entry).map(|one| &*one.id);
    let help = match by_file.or_else(|| nearest(entry, found.mods.iter().map(|one| &*one.id))) {
        Some(meant) => format!("did you mean `{meant}`?"),
        None => "give a mod's id, or ID@VERSION; `packmill plan` lists them".to_owned(),
    };
    Err(Diagnostic::error(Code::UnknownMod, format!("there is no mod `{entry}` to disable")).with_help(help).into())
}

/// Nothing more is said of a disabled mod, even of one that could not load.
fn disable(found: &mut Found, entries: &[&String]) {
    let is_named = |id: &str| entries.iter().any(|entry| entry.split('@').next() == Some(id));
    found.problems.retain(|problem| !problem.mod_id.as_deref().is_some_and(is_named));
    for invalid in found.left_out.iter_mut().filter(|one| is_named(&one.id)) {
        invalid.reason = Reason::Disabled;
    }
    let disabled = found.mods.extract_if(.., |one| entries.iter().any(|entry| one.is_named_by(entry)));
    found.left_out.extend(disabled.map(|one| one.left_out(Reason::Disabled)));
}

/// Takes from `installed` the mods that those of `found` need, and those that they need in turn.
fn add_dependencies(found: &mut Found, mut installed: Found) {
    installed.mods.retain(|other| found.mods.iter().all(|own| own.id != other.id));
    let mut next = 0;
    while let Some(one) = found.mods.get(next) {
        let is_needed = |other: &mut Mod| one.dependencies.iter().any(|wanted| wanted.id == other.id);
        let needed: Vec<_> = installed.mods.extract_if(.., is_needed).collect();
        found.mods.extend(needed);
        next += 1;
    }
}

/// Empty if unknown. Also makes sure that the game's folder is one.
fn game_version(pack: &Pack, disk: &Arc<Disk>) -> Result<String> {
    let mut entries = Vec::new();
    if let Some(game) = &pack.game {
        entries = Store::folder(disk, game).list("assets").map_err(|problem| {
            let problem = if game.join("assets").exists() { *problem } else { no_game(game) };
            problem.with_help("name the folder that holds the game's `assets` folder")
        })?;
    }
    let named = entries.iter().filter_map(|entry| entry.name.strip_prefix("version-")?.strip_suffix(".txt"));
    let newest = named.max_by_key(|version| Version::parse(version));
    Ok(pack.game_version.as_deref().or(newest).unwrap_or_default().to_owned())
}

fn no_game(game: &Path) -> Diagnostic {
    let problem = if game.exists() { "has no `assets` folder" } else { "does not exist" };
    Diagnostic::error(Code::NoGame, format!("the game's folder {} {problem}", display_path(game)))
}
