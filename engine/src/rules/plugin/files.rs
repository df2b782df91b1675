//! Reading and listing files.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Component, Path, PathBuf};

use crate::diagnostic::{Code, display_path};
use crate::rules::ini::too_large;
use crate::rules::limits::FILE_SIZE;
use crate::{Diagnostic, Error, Location, Result, folder, json};

/// A config file, decoded.
pub struct TextFile {
    /// As diagnostics show it.
    pub name: String,
    pub text: String,
}

/// A file of rules. `None` if there is no such file.
pub fn read_rules(path: &Path) -> Result<Option<TextFile>> {
    let Some((name, bytes)) = read(path)? else { return Ok(None) };
    Ok(Some(TextFile { text: json::decode_strict(&bytes, &name)?.into_owned(), name }))
}

/// A file of the engine, of which only the digits matter. `None` if there is no such file.
pub fn read_text(path: &Path) -> Result<Option<TextFile>> {
    Ok(read(path)?.map(|(name, bytes)| TextFile { name, text: json::decode(&bytes).into_owned() }))
}

/// The name that diagnostics show, and the content.
fn read(path: &Path) -> Result<Option<(String, Vec<u8>)>> {
    if !path.is_file() {
        return Ok(None);
    }
    let name = shown(path);
    let mut bytes = Vec::new();
    File::open(path)
        .and_then(|file| file.take(FILE_SIZE as u64 + 1).read_to_end(&mut bytes))
        .map_err(failed("read", path))?;
    if bytes.len() > FILE_SIZE {
        return Err(too_large(&name));
    }
    Ok(Some((name, bytes)))
}

/// The names in a folder, sorted. A folder that is not there has none.
pub fn names_in(path: &Path) -> Result<Vec<String>> {
    if path.is_dir() { folder::names(path).map_err(failed("list", path)) } else { Ok(Vec::new()) }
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
