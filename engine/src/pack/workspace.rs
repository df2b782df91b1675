//! A pack, opened: its mods in order and its files in one catalog. Plans borrow from it.

use std::path::Path;
use std::sync::Arc;

use ahash::AHashSet;
use bumpalo::Bump;
use thread_local::ThreadLocal;

use super::catalog::{self, Catalog, File, Mounted, Rerouted, Role, Supply};
use super::mods::{self, BAKED, Mod, ModKind};
use super::source::{Disk, Source, SourceKind, Store};
use super::{Loader, Pack};
use crate::diagnostic::{Code, Diagnostic, Location, Result, display_path};

const GAME_FOLDERS: [&str; 3] = ["game", "creative", "survival"];

/// A place where a mod uses something that only Patch Wars has.
#[derive(Clone)]
pub struct FeatureUse {
    pub feature: &'static str,
    pub owner: String,
    pub location: Location,
}

pub struct Workspace {
    pub pack: Pack,
    pub loader: Loader,
    /// In load order, the built-in ones too.
    pub mods: Vec<Mod>,
    mod_ids: AHashSet<String>,
    pub catalog: Catalog,
    pub rerouted: Vec<Rerouted>,
    /// Plain trees' documents that a later source replaces. They are never written, but must still be sound.
    pub hidden_documents: Vec<File>,
    /// The files of `--modifiers`, which have no place in the catalog.
    pub modifier_lists: Vec<File>,
    pub problems: Vec<Diagnostic>,
    pub disk: Arc<Disk>,
    /// The first sign, short of reading patch files, that the pack needs Patch Wars.
    pub patch_wars_use: Option<FeatureUse>,
    /// Holds the patch files and all that is parsed from them, for as long as the plan lives.
    arenas: ThreadLocal<Bump>,
}

fn baked_left_out(baked: Mod) -> Diagnostic {
    let message = "the baked mod is left out, because it already holds the pack's own edits, which would run twice";
    let note = Diagnostic::note(Code::BakedLeftOut, message)
        .with_help("to see the pack as the game will, give only --game and --mods");
    Diagnostic { location: baked.location, ..note.in_mod(baked.id) }
}

impl Workspace {
    pub fn open(pack: &Pack, loader: Option<Loader>, disk: &Arc<Disk>) -> Result<Self> {
        let mut problems = Vec::new();
        let game_version = game_version(pack, disk)?;
        let mut found = mods::discover(disk, &pack.mods, &mut problems)?;
        if pack.default.is_some() || pack.custom.is_some() || !pack.modifiers.is_empty() {
            problems.extend(found.extract_if(.., |found| found.id == BAKED).map(baked_left_out));
        }
        let user = found.iter().find(|found| found.uses_patch_wars());
        let loader = loader.unwrap_or(if user.is_some() { Loader::PatchWars } else { Loader::Game });
        let dependency = user.and_then(|user| {
            Some(FeatureUse { feature: "a dependency", owner: user.id.clone(), location: user.location.clone()? })
        });
        let mut mods = mods::load_order(found, loader, pack.side, &game_version, &mut problems);
        let sources = sources(pack, &mut mods, disk, &mut problems)?;
        let Mounted { mut catalog, rerouted, phase_folder, problems: mut unmounted } =
            catalog::mount(sources, pack, loader, &game_version, disk)?;
        problems.append(&mut unmounted);
        let phase_folder = phase_folder.map(|folder| FeatureUse {
            feature: "a phase folder",
            owner: catalog.sources[folder.source].owner.clone(),
            location: Location::file(catalog.display(&folder)),
        });
        let hidden_documents = hidden_documents(&catalog);
        let modifier_lists = pack.modifiers.iter().map(|path| loose_file(&mut catalog, disk, path)).collect();
        Ok(Self {
            pack: pack.clone(),
            loader,
            mod_ids: mods.iter().map(|found| found.id.clone()).collect(),
            mods,
            catalog,
            rerouted,
            hidden_documents,
            modifier_lists,
            problems,
            disk: Arc::clone(disk),
            patch_wars_use: dependency.or(phase_folder),
            arenas: ThreadLocal::new(),
        })
    }

    /// This thread's share of the memory that lives as long as the workspace.
    pub fn arena(&self) -> &Bump {
        self.arenas.get_or_default()
    }

    pub fn has_mod(&self, id: &str) -> bool {
        self.mod_ids.contains(id)
    }
}

/// Empty if unknown. Also makes sure that the game's folder is one.
fn game_version(pack: &Pack, disk: &Arc<Disk>) -> Result<String> {
    let mut entries = Vec::new();
    if let Some(game) = &pack.game {
        entries = Store::folder(disk, game).list("assets").map_err(|problem| {
            let problem = if game.join("assets").exists() { *problem } else { no_game(game) };
            problem.with_help("--game names the folder that holds the game's `assets` folder")
        })?;
    }
    let named = entries.iter().filter_map(|entry| entry.name.strip_prefix("version-")?.strip_suffix(".txt"));
    let newest = named.max_by_key(|version| mods::Version::parse(version));
    Ok(pack.game_version.as_deref().or(newest).unwrap_or_default().to_owned())
}

fn no_game(game: &Path) -> Diagnostic {
    let problem = if game.exists() { "has no `assets` folder" } else { "does not exist" };
    Diagnostic::error(Code::NoGame, format!("the game's folder {} {problem}", display_path(game)))
}

fn sources(pack: &Pack, mods: &mut [Mod], disk: &Arc<Disk>, problems: &mut Vec<Diagnostic>) -> Result<Vec<Source>> {
    let folder = |kind, owner: &str, root| Source { kind, owner: owner.to_owned(), store: Store::folder(disk, root) };
    let mut tree = |kind, owner, root: Option<&'_ Path>| -> Result<Option<Source>> {
        let Some(root) = root else { return Ok(None) };
        match disk.probe(root) {
            Ok(_) => Ok(Some(Source { kind, owner: String::from(owner), store: Store::folder(disk, root) })),
            Err(error) if error.kind() == std::io::ErrorKind::NotFound => {
                let message = format!("the {owner} tree {} does not exist, so it counts as empty", display_path(root));
                problems
                    .push(Diagnostic::warning(Code::MissingTree, message).with_help("check the spelling of the path"));
                Ok(None)
            }
            Err(error) => Err(Diagnostic::io("read", root, &error).into()),
        }
    };
    let mut sources = Vec::new();
    if let Some(game) = &pack.game {
        sources.extend(GAME_FOLDERS.map(|name| folder(SourceKind::Game(name), "game", game)));
    }
    sources.extend(tree(SourceKind::Default, "default", pack.default.as_deref())?);
    for theme in [false, true] {
        for found in mods.iter_mut().filter(|found| (found.kind == ModKind::Theme) == theme) {
            sources.extend(found.store.take().map(|store| Source {
                kind: SourceKind::Mod { theme },
                owner: found.id.clone(),
                store,
            }));
        }
    }
    sources.extend(tree(SourceKind::Custom, "custom", pack.custom.as_deref())?);
    Ok(sources)
}

fn hidden_documents(catalog: &Catalog) -> Vec<File> {
    let replaced = catalog.plain_paths.iter().filter_map(|path| catalog.file(path));
    let hidden =
        replaced.flat_map(|file| file.replaced.iter().map(|supply| File::new(file.path.clone(), supply.clone())));
    hidden
        .filter(|file| matches!(catalog.role(file), Role::Document | Role::Master) && file.path.ends_with(".json"))
        .collect()
}

fn loose_file(catalog: &mut Catalog, disk: &Arc<Disk>, path: &Path) -> File {
    catalog.sources.push(Source {
        kind: SourceKind::Custom,
        owner: "custom".to_owned(),
        store: Store::folder(disk, path),
    });
    File::new(String::new(), Supply { source: catalog.sources.len() - 1, path: String::new() })
}
