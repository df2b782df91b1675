//! Finds the mods in the folders and zips that a pack names.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use bumpalo::Bump;
use rayon::prelude::*;

use super::{Mod, info};
use crate::diagnostic::{Code, Diagnostic, Location, Result, display_path};
use crate::pack::source::{Disk, Entry, Store, has_extension, join};

/// The mods that can be read. Each of the others is reported.
pub fn discover(disk: &Arc<Disk>, paths: &[PathBuf], problems: &mut Vec<Diagnostic>) -> Result<Vec<Mod>> {
    let mut places = Vec::new();
    for path in paths {
        places.extend(mods_at(disk, path, problems)?);
    }
    let opened: Vec<_> = places.par_iter().map_init(Bump::new, |arena, place| open(disk, arena, place)).collect();
    let mut mods = Vec::new();
    for (result, place) in opened.into_iter().zip(&places) {
        match result {
            Ok(found) => {
                problems.extend(refused_names(&found));
                mods.push(found);
            }
            Err(mut problem) => {
                problem.message = format!("the mod is left out: {}", problem.message);
                problems.push(problem.in_mod(place.name()));
            }
        }
    }
    Ok(mods)
}

struct Place {
    path: PathBuf,
    is_folder: bool,
}

impl Place {
    fn name(&self) -> String {
        // `.` and `..` have no name until they are resolved.
        let resolved = self.path.file_name().is_none().then(|| self.path.canonicalize().ok()).flatten();
        resolved.as_ref().unwrap_or(&self.path).file_name().unwrap_or_default().to_string_lossy().into_owned()
    }
}

fn modinfo(entries: &[Entry]) -> Option<&Entry> {
    entries.iter().rfind(|entry| !entry.is_folder && entry.name.eq_ignore_ascii_case("modinfo.json"))
}

fn mods_at(disk: &Arc<Disk>, path: &Path, problems: &mut Vec<Diagnostic>) -> Result<Vec<Place>> {
    let itself = |is_folder| Ok(vec![Place { path: path.to_owned(), is_folder }]);
    if !disk.probe(path).map_err(|error| Diagnostic::io("read the mods at", path, &error))?.is_dir() {
        return itself(false);
    }
    let store = Store::folder(disk, path);
    let entries = store.list("").map_err(|error| *error)?;
    let is_mod = |folder: &str| store.list(folder).is_ok_and(|inside| modinfo(&inside).is_some());
    let holds_mod =
        |entry: &Entry| if entry.is_folder { is_mod(&entry.name) } else { has_extension(&entry.name, "zip") };
    let is_mod_without_modinfo =
        || entries.iter().any(|entry| entry.name == "assets") && !entries.iter().any(holds_mod);
    if modinfo(&entries).is_some() || is_mod_without_modinfo() {
        return itself(true);
    }
    let mut places = Vec::new();
    for Entry { name, is_folder } in entries.into_iter().filter(|entry| !entry.name.starts_with('.')) {
        if is_folder || has_extension(&name, "zip") {
            places.push(Place { path: path.join(name), is_folder });
        } else if ["dll", "cs"].iter().any(|code| has_extension(&name, code)) && !name.starts_with("VS") {
            let note = Diagnostic::note(Code::CodeOnlyMod, "packmill runs no code, so it cannot tell this mod's id");
            problems
                .push(note.at(Location::file(store.display(&name))).with_help("patches that depend on it are skipped"));
        } else if ["rar", "7z"].iter().any(|archive| has_extension(&name, archive)) {
            let warning = Diagnostic::warning(Code::NotAMod, "the game loads only folders and zips as mods");
            problems.push(warning.at(Location::file(store.display(&name))).with_help("unpack it, or pack it as a zip"));
        }
    }
    Ok(places)
}

fn open(disk: &Arc<Disk>, arena: &mut Bump, place: &Place) -> Result<Mod, Box<Diagnostic>> {
    arena.reset();
    let store = if place.is_folder {
        Store::folder(disk, &place.path)
    } else {
        Store::zip(disk, &place.path).map_err(|error| {
            let message = format!("it cannot be opened: {error}");
            Diagnostic::error(Code::BadZip, message)
                .at(Location::file(display_path(&place.path)))
                .with_help("download it again")
        })?
    };
    let entries = store.list("")?;
    let name = &modinfo(&entries).ok_or_else(|| no_modinfo(&store, &entries))?.name;
    let content = store.read(arena, name).map_err(|error| store.failure("read", name, &error))?;
    let found = info::read(arena, content.bytes, &store.display(name), &place.name())?;
    let has_source_code = entries.iter().any(|entry| entry.is_folder && entry.name == "src")
        && store.walk("src").iter().flatten().any(|file| has_extension(file, "cs"));
    Ok(Mod { has_source_code, store: Some(store), ..found })
}

fn no_modinfo(store: &Store, entries: &[Entry]) -> Diagnostic {
    let mut folders = entries.iter().filter(|entry| entry.is_folder);
    let wrapped = folders.find_map(|folder| Some(join(&folder.name, &modinfo(&store.list(&folder.name).ok()?)?.name)));
    let problem = match wrapped {
        Some(inner) => {
            Diagnostic::error(Code::WrappingFolder, format!("its modinfo.json lies one folder too deep, at {inner}"))
                .with_help(
                    "move that folder's contents to the top; when zipping, select the files and not their folder",
                )
        }
        None => Diagnostic::error(Code::NoModinfo, "it has no modinfo.json")
            .with_help("add one at its top, or take it out of the mods folder"),
    };
    problem.at(Location::file(store.display("")))
}

fn refused_names(found: &Mod) -> Option<Diagnostic> {
    let store = found.store.as_ref()?;
    let (first, count) = (store.refused_names().first()?, store.refused_names().len());
    let message = format!("{count} of the zip's names would lead outside it and are ignored, such as `{first}`");
    let help = "tell the mod's author; unpacking this zip with another tool may overwrite your files";
    Some(
        Diagnostic::warning(Code::UnsafePath, message)
            .in_mod(&found.id)
            .at(Location::file(store.display("")))
            .with_help(help),
    )
}
