//! Opens one mod's folder or zip, and holds it to the game's rules for what may lie where.

use bumpalo::Bump;

use super::{Mod, ModKind, ignore, info};
use crate::diagnostic::{Code, Diagnostic, Location};
use crate::pack::Phase;
use crate::pack::source::{Entry, Store, has_extension, join};

/// The name of a folder's `modinfo.json`, which may be in any case.
pub(super) fn modinfo(entries: &[Entry]) -> Option<&str> {
    file_named(entries, "modinfo.json")
}

fn file_named<'e>(entries: &'e [Entry], name: &str) -> Option<&'e str> {
    entries.iter().rfind(|entry| !entry.is_folder && entry.name.eq_ignore_ascii_case(name)).map(|entry| &*entry.name)
}

/// An error has the mod's id, if it got as far as that.
pub(super) fn open(mut store: Store, file_name: &str, arena: &Bump) -> Result<Mod, Box<Diagnostic>> {
    let entries = store.list("")?;
    let name = modinfo(&entries).ok_or_else(|| no_modinfo(&store, &entries))?;
    let content = store.read(arena, name).map_err(|error| store.failure("read", name, &error))?;
    let mut found = info::read(arena, content.bytes, &store.display(name), file_name)?;
    if entries.iter().any(|entry| !entry.is_folder && entry.name == ignore::FILE_NAME) {
        found.warnings.extend(ignore::obey(&mut store, arena)?);
    }
    if let Some(problem) = misplaced_code(&store, found.kind) {
        return Err(Box::new(problem.in_mod(found.id)));
    }
    found.warnings.extend(odd_names(&store));
    found.warnings.extend(entries.iter().filter_map(|entry| misplaced_assets(&store, entry)));
    found.world_config_file = file_named(&entries, "worldconfig.json").map(str::to_owned);
    found.has_source_code = entries.iter().any(|entry| entry.is_folder && entry.name == "src")
        && store.walk("src").iter().flatten().any(|file| has_extension(file, "cs"));
    Ok(Mod { store: Some(store), ..found })
}

fn no_modinfo(store: &Store, entries: &[Entry]) -> Diagnostic {
    let mut folders = entries.iter().filter(|entry| entry.is_folder);
    let wrapped = folders.find_map(|folder| Some(join(&folder.name, modinfo(&store.list(&folder.name).ok()?)?)));
    let problem = match wrapped {
        Some(inner) => {
            let help = "move that folder's contents to the top; when zipping, select the files and not their folder";
            Diagnostic::error(Code::WrappingFolder, format!("its modinfo.json lies one folder too deep, at {inner}"))
                .with_help(help)
        }
        None => Diagnostic::error(Code::NoModinfo, "it has no modinfo.json")
            .with_help("add one at its top, or take it out of the mods folder"),
    };
    problem.at(Location::file(store.display("")))
}

/// Only zips are judged: a folder may be a checkout that has not been built.
fn misplaced_code(store: &Store, kind: ModKind) -> Option<Diagnostic> {
    store.odd_names()?;
    let code = store.zipped_files(&["cs", "dll"]);
    let is_in_place = |path: &str| match path.split_once('/') {
        Some((top, _)) => top == if has_extension(path, "cs") { "src" } else { "native" },
        None => has_extension(path, "dll"),
    };
    let (file, message, help) = match code.iter().find(|path| !is_in_place(path)) {
        Some(&path) if has_extension(path, "cs") => {
            (path, format!("{path} lies outside `src`"), "move it into `src`, or take it out of the zip")
        }
        Some(&path) => (path, format!("{path} is not at the zip's top"), "move it there, or take it out of the zip"),
        None if kind == ModKind::Code && code.iter().all(|path| path.starts_with("native/")) => (
            "",
            "its type is `code`, but it has no .dll or .cs file".to_owned(),
            "download the release and not the source; or, if it needs no code, make its type `content`",
        ),
        None => return None,
    };
    Some(Diagnostic::error(Code::BadLayout, message).at(Location::file(store.display(file))).with_help(help))
}

fn odd_names(store: &Store) -> Vec<Diagnostic> {
    let Some(odd) = store.odd_names() else { return Vec::new() };
    let refused = odd.refused.first().map(|first| {
        let count = odd.refused.len();
        let message = format!("{count} of the zip's names would lead outside it and are ignored, such as `{first}`");
        Diagnostic::warning(Code::UnsafePath, message)
            .with_help("tell the mod's author; unpacking this zip with another tool may overwrite your files")
    });
    let backslash = odd.first_with_backslash.as_ref().map(|first| {
        let message = format!("the zip loads only on Windows, because its names have backslashes, such as `{first}`");
        Diagnostic::warning(Code::WindowsOnlyZip, message)
            .with_help("unpack it on Windows and zip it again with 7-Zip, which writes `/`")
    });
    refused.into_iter().chain(backslash).map(|warning| warning.at(Location::file(store.display("")))).collect()
}

/// A folder at the mod's top that was meant to be `assets`, or to lie in it.
fn misplaced_assets(store: &Store, entry: &Entry) -> Option<Diagnostic> {
    let name = entry.name.to_lowercase();
    let help = if !entry.is_folder || entry.name == "assets" {
        return None;
    } else if matches!(&*name, "assets" | "asset") {
        "rename it to `assets`".to_owned()
    } else if Phase::ALL.iter().any(|phase| phase.folder() == name)
        // Code that patches the game's code is often kept in a folder of that name.
        && store.walk(&entry.name).iter().flatten().any(|file| has_extension(file, "json"))
    {
        format!("move it to assets/MODID/{name}")
    } else {
        return None;
    };
    let warning = Diagnostic::warning(Code::UnseenFiles, format!("the game never reads the folder `{}`", entry.name));
    Some(warning.at(Location::file(store.display(&entry.name))).with_help(help))
}
