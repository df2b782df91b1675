//! Finds the mods in the folders, zips and lone files that a pack names.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use bumpalo::Bump;
use rayon::prelude::*;

use super::layout::{self, modinfo};
use super::{BUILT_IN, LeftOut, Mod, Reason, lone};
use crate::diagnostic::{Code, Diagnostic, Location, Result, display_path};
use crate::pack::Loader;
use crate::pack::source::{Disk, Entry, MemoryMod, Store, has_extension};

#[derive(Default)]
pub struct Found {
    pub mods: Vec<Mod>,
    /// Lone code files whose ids cannot be told.
    pub unnamed: Vec<PathBuf>,
    pub left_out: Vec<LeftOut>,
    pub problems: Vec<Diagnostic>,
}

struct Place {
    path: PathBuf,
    is_folder: bool,
    /// It was not asked for by name, and its name starts with a dot, as `.git` does.
    is_hidden: bool,
}

/// Each path is one mod or a folder of mods.
pub fn discover(disk: &Arc<Disk>, paths: &[PathBuf]) -> Result<Found> {
    let mut found = Found::default();
    let mut places = Vec::new();
    for path in paths {
        let is_folder = disk.probe(path).map_err(|error| Diagnostic::io("read the mods at", path, &error))?.is_dir();
        let store = Store::folder(disk, path);
        let entries = is_folder.then(|| store.list("")).transpose().map_err(|error| *error)?;
        match entries.filter(|entries| !is_one_mod(disk, &store, entries)) {
            Some(entries) => places.extend(found.places_in(&store, entries)),
            None => places.push(Place { path: path.clone(), is_folder, is_hidden: false }),
        }
    }
    found.open_all(disk, &places);
    Ok(found)
}

/// Each path is a folder of mods, whatever lies in it.
pub fn discover_in(disk: &Arc<Disk>, folders: &[PathBuf]) -> Result<Found> {
    let mut found = Found::default();
    let mut places = Vec::new();
    for store in folders.iter().map(|folder| Store::folder(disk, folder)) {
        places.extend(found.places_in(&store, store.list("").map_err(|error| *error)?));
    }
    found.open_all(disk, &places);
    Ok(found)
}

fn file_name(path: &Path) -> String {
    // `.` and `..` have no name until they are resolved.
    let resolved = path.file_name().is_none().then(|| path.canonicalize().ok()).flatten();
    resolved.as_deref().unwrap_or(path).file_name().unwrap_or_default().to_string_lossy().into_owned()
}

fn is_one_mod(disk: &Arc<Disk>, store: &Store, entries: &[Entry]) -> bool {
    let mut inner_mods = entries.iter().filter(|entry| match entry.is_folder {
        true => entry.name != "assets" && store.list(&entry.name).is_ok_and(|inside| modinfo(&inside).is_some()),
        false => has_extension(&entry.name, "zip"),
    });
    if modinfo(entries).is_none() {
        return entries.iter().any(|entry| entry.name == "assets") && inner_mods.next().is_none();
    }
    // A mod's own folder may hold its releases. Only another mod shows that this one was unpacked among others.
    let arena = Bump::new();
    let id = |path, is_folder| Some(open(disk, &arena, &Place { path, is_folder, is_hidden: false }).ok()??.id);
    let is_other_mod = |entry: &Entry| {
        id(store.root.join(&entry.name), entry.is_folder)
            .is_some_and(|inner| Some(inner) != id(store.root.clone(), true))
    };
    file_name(&store.root) != "Mods" && !inner_mods.any(is_other_mod)
}

fn is_code(name: &str) -> bool {
    has_extension(name, "dll") || has_extension(name, "cs")
}

fn is_other_archive(name: &str) -> bool {
    has_extension(name, "rar") || has_extension(name, "7z")
}

impl Found {
    /// The loader that their `modinfo.json` files ask for.
    pub fn loader(&self) -> Loader {
        if self.mods.iter().any(Mod::uses_patch_wars) { Loader::PatchWars } else { Loader::Game }
    }

    pub fn add_from_memory(&mut self, added: &MemoryMod) {
        let store = added.store();
        let name = file_name(&store.root);
        match layout::open(store, &name, &Bump::new()) {
            Ok(found) => self.mods.push(found),
            Err(problem) => self.leave_out(*problem, name),
        }
    }

    fn places_in(&mut self, store: &Store, entries: Vec<Entry>) -> Vec<Place> {
        let is_assets = |entry: &Entry| entry.is_folder && entry.name == "assets";
        let has_loose_assets =
            entries.iter().any(is_assets) && store.list("assets").is_ok_and(|inside| modinfo(&inside).is_none());
        let loose = modinfo(&entries).or(has_loose_assets.then_some("assets"));
        if let Some(name) = loose {
            let message = "a mod was unpacked loose into the mods folder, where the game never reads it";
            let help = "move its modinfo.json and `assets` into a folder of their own, or put its zip here instead";
            let warning = Diagnostic::warning(Code::UnseenFiles, message).with_help(help);
            self.problems.push(warning.at(Location::file(store.display(name))));
        }
        let mut places = Vec::new();
        for entry in &entries {
            let Entry { name, is_folder } = entry;
            let is_built_in = BUILT_IN.iter().any(|(_, file, _)| file.eq_ignore_ascii_case(name));
            if is_built_in || (has_loose_assets && is_assets(entry)) {
                continue;
            }
            if *is_folder || has_extension(name, "zip") || is_code(name) {
                let is_hidden = name.starts_with('.');
                places.push(Place { path: store.root.join(name), is_folder: *is_folder, is_hidden });
            } else if is_other_archive(name) {
                let warning = Diagnostic::warning(Code::NotAMod, "the game loads only folders and zips as mods");
                let place = Location::file(store.display(name));
                self.problems.push(warning.at(place).with_help("unpack it, or pack it as a zip"));
            }
        }
        places
    }

    fn open_all(&mut self, disk: &Arc<Disk>, places: &[Place]) {
        let open_one = |arena: &mut Bump, place| {
            arena.reset();
            open(disk, arena, place)
        };
        let opened: Vec<_> = places.par_iter().map_init(Bump::new, open_one).collect();
        for (result, place) in opened.into_iter().zip(places) {
            match result {
                Ok(Some(found)) => self.mods.push(found),
                Ok(None) if place.is_hidden => {}
                Ok(None) => self.unnamed.push(place.path.clone()),
                Err(problem) if place.is_hidden && matches!(problem.code, Code::NoModinfo | Code::BadZip) => {}
                Err(problem) => self.leave_out(*problem, file_name(&place.path)),
            }
        }
    }

    fn leave_out(&mut self, mut problem: Diagnostic, file_name: String) {
        problem.message = format!("the mod is left out: {}", problem.message);
        let id = problem.mod_id.get_or_insert_with(|| file_name.clone()).clone();
        self.left_out.push(LeftOut { id, file_name, reason: Reason::Invalid });
        self.problems.push(problem);
    }
}

/// `None` for a lone code file whose id cannot be told.
fn open(disk: &Arc<Disk>, arena: &Bump, place: &Place) -> Result<Option<Mod>, Box<Diagnostic>> {
    let Place { path, is_folder, .. } = place;
    let name = file_name(path);
    let store = if *is_folder {
        Store::folder(disk, path)
    } else if has_extension(&name, "dll") {
        return Ok(None);
    } else if has_extension(&name, "cs") {
        let content = disk.read(arena, path.clone()).map_err(|error| Diagnostic::io("read", path, &error))?;
        return Ok(lone::read(content.text(arena), &display_path(path), &name));
    } else {
        Store::zip(disk, path).map_err(|error| {
            Diagnostic::error(Code::BadZip, format!("it cannot be opened: {error}"))
                .at(Location::file(display_path(path)))
                .with_help(if is_other_archive(&name) { "unpack it, or pack it as a zip" } else { "download it again" })
        })?
    };
    layout::open(store, &name, arena).map(Some)
}
