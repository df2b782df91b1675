//! Reading and listing files.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Component, Path, PathBuf};

use crate::diagnostic::{Code, display_path};
use crate::rules::ini::too_large;
use crate::rules::limits::FILE_SIZE;
use crate::rules::paths::join;
use crate::{Diagnostic, Error, Location, Result, json};

/// A config file, decoded.
pub struct TextFile {
    /// As diagnostics show it.
    pub name: String,
    pub text: String,
}

/// `None` if there is no such file.
pub fn read_text(path: &Path) -> Result<Option<TextFile>> {
    if !path.is_file() {
        return Ok(None);
    }
    let (name, mut bytes) = (shown(path), Vec::new());
    File::open(path)
        .and_then(|file| file.take(FILE_SIZE as u64 + 1).read_to_end(&mut bytes))
        .map_err(failed("read", path))?;
    if bytes.len() > FILE_SIZE {
        return Err(too_large(&name));
    }
    Ok(Some(TextFile { name, text: json::decode(&bytes).into_owned() }))
}

/// The names in a folder, sorted. A folder that is not there has none.
pub fn names_in(folder: &Path) -> Result<Vec<String>> {
    if !folder.is_dir() {
        return Ok(Vec::new());
    }
    let names = fs::read_dir(folder)
        .and_then(|entries| entries.map(|entry| Ok(entry?.file_name().to_string_lossy().into_owned())).collect());
    let mut names: Vec<_> = names.map_err(failed("list", folder))?;
    names.sort_unstable();
    Ok(names)
}

/// The files below `top` in byte order, with `/`. Follows links, and leaves out names that start with a dot.
pub fn walk(top: &Path) -> Result<Vec<String>> {
    let mut files = Vec::new();
    let mut pending = vec![String::new()];
    // Each linked folder is entered once, which ends loops and keeps links from multiplying.
    let mut linked = ahash::AHashSet::new();
    while let Some(relative) = pending.pop() {
        let folder = top.join(&relative);
        for entry in fs::read_dir(&folder).map_err(failed("list", &folder))? {
            let entry = entry.map_err(failed("list", &folder))?;
            let (name, path) = (entry.file_name(), entry.path());
            if name.as_encoded_bytes().starts_with(b".") {
                continue;
            }
            let name = name.to_str().ok_or_else(|| unusable(&path, "this name is not Unicode", "rename it"))?;
            let mut kind = entry.file_type().map_err(failed("read", &path))?;
            if kind.is_symlink() {
                let real = path.canonicalize().map_err(failed("follow the link", &path))?;
                kind = real.metadata().map_err(failed("read", &path))?.file_type();
                if kind.is_dir() && !linked.insert(real) {
                    return Err(unusable(&path, "links lead to this folder more than once", "remove the link"));
                }
            }
            if kind.is_dir() {
                pending.push(join(&relative, name));
            } else if kind.is_file() {
                files.push(join(&relative, name));
            }
        }
    }
    files.sort_unstable();
    Ok(files)
}

/// An absolute path without `.` or `..`. Links are kept, so that paths stay as the user knows them.
pub fn absolute(path: &Path) -> Result<PathBuf> {
    let mut result = PathBuf::new();
    for part in std::path::absolute(path).map_err(failed("find", path))?.components() {
        match part {
            Component::ParentDir => _ = result.pop(),
            part => result.push(part),
        }
    }
    Ok(result)
}

pub fn last_part(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into_owned()
}

/// A path for a message: relative, if it lies below the current folder.
pub fn shown(path: &Path) -> String {
    let relative = std::env::current_dir().ok().and_then(|here| path.strip_prefix(here).ok());
    display_path(relative.filter(|relative| !relative.as_os_str().is_empty()).unwrap_or(path))
}

pub fn failed<'a>(action: &'a str, path: &'a Path) -> impl FnOnce(io::Error) -> Error + 'a {
    move |error| Diagnostic::io(action, path, &error).into()
}

pub fn unusable(path: &Path, message: &str, help: &str) -> Error {
    Diagnostic::error(Code::BadInput, message).at(Location::file(shown(path))).with_help(help).into()
}
