//! A pack, opened: its mods in order and its files in one catalog. Plans borrow from it.

use std::any::Any;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use ahash::AHashSet;
use bumpalo::Bump;
use thread_local::ThreadLocal;

use super::budget::Budget;
use super::catalog::{self, Catalog, File, Mounted, Rerouted, Role, Supply};
use super::install::World;
use super::mods::{Found, LeftOut, Mod, PATCH_WARS, WrittenKind, WrittenMod};
use super::setup::Setup;
use super::source::{Disk, Source, SourceKind, Store};
use super::{Loader, Pack};
use crate::diagnostic::{Code, Diagnostic, Location, Result};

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
    /// The mods that are installed, but do not load.
    pub left_out: Vec<LeftOut>,
    /// The baked mods and fix mods, whether or not they load.
    pub written: Vec<WrittenMod>,
    /// The pack's `mods`, or else those of the data folder.
    pub mod_folders: Vec<PathBuf>,
    /// Where mods keep their settings. It need not exist.
    pub mod_config: Option<PathBuf>,
    /// Empty if unknown.
    pub game_version: String,
    pub world: World,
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
    /// Holds what is parsed for as long as the plan lives.
    arenas: ThreadLocal<Bump>,
    /// The same for what other plans may share.
    kept: boxcar::Vec<Arc<dyn Any + Send + Sync>>,
    pub budget: Budget,
}

impl Workspace {
    pub fn open(pack: &Pack, loader: Option<Loader>, disk: &Arc<Disk>) -> Result<Self> {
        let mut setup = Setup::read(pack, disk)?;
        let found = &mut setup.found;
        let written = found.mods.iter().filter_map(WrittenMod::of).collect();
        let loader_of_bake = keep_or_leave_out_bake(pack, found);
        let loader = loader.or(loader_of_bake).unwrap_or_else(|| found.loader());
        let user = found.mods.iter().find(|found| found.uses_patch_wars());
        let dependency = user.and_then(|user| {
            Some(FeatureUse { feature: "a dependency", owner: user.id.clone(), location: user.location.clone()? })
        });
        let mut loaded = setup.load(pack, loader, disk)?;
        if pack.overlay.ignores_settings {
            loaded.world.settings.clear();
        }
        let sources = loaded.take_sources(pack, disk)?;
        let Mounted { mut catalog, rerouted, phase_folder, problems: mut unmounted } =
            catalog::mount(sources, pack, loader, &loaded.game_version, disk)?;
        loaded.problems.append(&mut unmounted);
        let phase_folder = phase_folder.map(|folder| FeatureUse {
            feature: "a phase folder",
            owner: catalog.sources[folder.source].owner.clone(),
            location: Location::file(catalog.display(&folder)),
        });
        let hidden_documents = hidden_documents(&catalog);
        let modifier_lists = pack.modifiers.iter().map(|path| loose_file(&mut catalog, disk, path)).collect();
        Ok(Self {
            pack: Pack { loader: pack.loader.or(loader_of_bake), ..pack.clone() },
            loader,
            mod_ids: loaded.mods.iter().map(|found| found.id.clone()).collect(),
            mods: loaded.mods,
            left_out: loaded.left_out,
            written,
            mod_folders: loaded.mod_folders,
            mod_config: pack
                .data
                .as_ref()
                .filter(|_| !pack.overlay.ignores_settings)
                .map(|data| data.join("ModConfig")),
            game_version: loaded.game_version,
            world: loaded.world,
            catalog,
            rerouted,
            hidden_documents,
            modifier_lists,
            problems: loaded.problems,
            disk: Arc::clone(disk),
            patch_wars_use: dependency.or(phase_folder),
            arenas: ThreadLocal::new(),
            kept: boxcar::Vec::new(),
            budget: Budget::default(),
        })
    }

    /// This thread's share of the memory that lives as long as the workspace.
    pub fn arena(&self) -> &Bump {
        self.arenas.get_or_default()
    }

    pub fn keep<T: Any + Send + Sync>(&self, shared: Arc<T>) -> &T {
        self.kept[self.kept.push(shared)].downcast_ref().expect("it was just stored as this type")
    }

    /// A file's text. If `arena` is the workspace's own, it counts against the budget.
    pub fn read_text<'a>(&'a self, file: &File, arena: &'a Bump) -> Result<&'a str, Box<Diagnostic>> {
        if !std::ptr::eq(arena, self.arena()) {
            return Ok(self.catalog.read(file, arena)?.text(arena));
        }
        self.budget.check()?;
        let text = self.catalog.read(file, arena)?.text(arena);
        self.count_text(file, text);
        Ok(text)
    }

    /// Takes note of a text that stays in memory.
    pub fn count_text(&self, file: &File, text: &str) {
        self.catalog.report_garbled_patches(file, text);
        self.budget.spend_text(text, || self.catalog.display(&file.supply));
    }

    pub fn has_mod(&self, id: &str) -> bool {
        self.mod_ids.contains(id)
    }
}

/// A baked mod already holds the pack's own edits, and makes up for an absent Patch Wars: it cannot run beside either.
/// If it stays, this gives the loader that the game really has.
fn keep_or_leave_out_bake(pack: &Pack, found: &mut Found) -> Option<Loader> {
    let is_baked = |one: &Mod| one.id == WrittenKind::Bake.mod_id();
    let has_patch_wars = found.mods.iter().any(|one| one.id == PATCH_WARS);
    let would_run_twice = pack.has_own_files() || (pack.loader == Some(Loader::PatchWars) && !has_patch_wars);
    if !would_run_twice && !pack.overlay.is_behind_bake {
        return found.mods.iter().any(is_baked).then_some(if has_patch_wars {
            Loader::PatchWars
        } else {
            Loader::Game
        });
    }
    for baked in found.mods.extract_if(.., |one| is_baked(one)).filter(|_| !pack.overlay.is_behind_bake) {
        let message = "the baked mod is left out, because it already holds the pack's own edits, which would run twice";
        let note = Diagnostic::note(Code::BakedLeftOut, message)
            .with_help("to see the pack as the game will, give only --game and --mods");
        found.problems.push(Diagnostic { location: baked.location, ..note.in_mod(baked.id) });
    }
    None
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
    catalog.sources.push(Source::new(SourceKind::Custom, "custom", Store::folder(disk, path)));
    File::new(String::new(), Supply { source: catalog.sources.len() - 1, path: String::new() })
}
