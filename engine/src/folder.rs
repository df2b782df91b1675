//! Lists and walks folders, for every part of the engine.

use std::io;
use std::path::{Path, PathBuf};

use rayon::prelude::*;

use crate::diagnostic::{Diagnostic, Result};

/// The most entries in one folder or zip.
pub const MAX_ENTRIES: usize = 1_000_000;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Entry {
    pub name: String,
    pub is_folder: bool,
}

pub fn join(folder: &str, name: &str) -> String {
    if folder.is_empty() { name.to_owned() } else { [folder, "/", name].concat() }
}

/// As [`Path::join`], with one allocation, and no separator before an empty path.
pub fn below(root: &Path, path: &str) -> PathBuf {
    let mut joined = PathBuf::with_capacity(root.as_os_str().len() + 1 + path.len());
    joined.push(root);
    if !path.is_empty() {
        joined.push(path);
    }
    joined
}

pub fn too_many_entries() -> io::Error {
    io::Error::other(format!("it has more than the limit of {MAX_ENTRIES} entries"))
}

/// The files and folders in `root/folder`, sorted by name. `on_link` hears of each link, and whether it is followed.
pub fn list(root: &Path, folder: &str, mut on_link: impl FnMut(PathBuf, bool)) -> io::Result<Vec<Entry>> {
    let mut entries = Vec::new();
    for entry in below(root, folder).read_dir()? {
        let entry = entry?;
        let mut kind = entry.file_type()?;
        if kind.is_symlink() {
            let link = entry.path();
            match link.metadata() {
                Ok(target) if !target.is_dir() || may_follow(root, folder, &link)? => kind = target.file_type(),
                _ => {}
            }
            on_link(link, kind.is_file() || kind.is_dir());
        }
        if kind.is_file() || kind.is_dir() {
            let name = entry.file_name().into_string().unwrap_or_else(|name| name.to_string_lossy().into_owned());
            entries.push(Entry { name, is_folder: kind.is_dir() });
        }
        if entries.len() > MAX_ENTRIES {
            return Err(too_many_entries());
        }
    }
    entries.sort_unstable_by(|a, b| a.name.cmp(&b.name));
    Ok(entries)
}

/// A linked folder is followed unless it leads back up or lies in another linked folder: so no walk can loop.
fn may_follow(root: &Path, folder: &str, link: &Path) -> io::Result<bool> {
    let parent = root.join(folder).canonicalize()?;
    let unlinked = folder.split('/').fold(root.canonicalize()?, |path, name| path.join(name));
    Ok(parent == unlinked && !parent.starts_with(link.canonicalize()?))
}

/// Why [`list`] left a link out. It completes "the link …".
pub fn link_problem(link: &Path) -> &'static str {
    if link.exists() { "leads back up, or lies in another linked folder" } else { "leads nowhere" }
}

/// The path of every file below `folder`, in a fixed order, with the error of each folder that `list` fails on.
pub fn walk<E: Send>(folder: &str, list: &(impl Fn(&str) -> Result<Vec<Entry>, E> + Sync)) -> Vec<Result<String, E>> {
    let (folders, files): (Vec<_>, Vec<_>) = match list(folder) {
        Ok(entries) => entries.into_iter().partition(|entry| entry.is_folder),
        Err(error) => return vec![Err(error)],
    };
    let below: Vec<_> = folders.par_iter().map(|entry| walk(&join(folder, &entry.name), list)).collect();
    files.iter().map(|entry| Ok(join(folder, &entry.name))).chain(below.into_iter().flatten()).collect()
}

/// The names in a folder, sorted. Links that lead nowhere are among them, so that reading one reports it.
pub fn names(folder: &Path) -> io::Result<Vec<String>> {
    let mut names = Vec::new();
    let entries = list(folder, "", |link, is_followed| {
        names.extend(link.file_name().filter(|_| !is_followed).map(|name| name.to_string_lossy().into_owned()));
    })?;
    names.extend(entries.into_iter().map(|entry| entry.name));
    names.sort_unstable();
    Ok(names)
}

/// The files below `top` in byte order, without names that start with a dot. Fails rather than leave any other out.
pub fn files_below(top: &Path) -> Result<Vec<String>> {
    let list_all = |folder: &str| -> Result<Vec<Entry>> {
        let mut skipped = Vec::new();
        let mut entries = list(top, folder, |link, is_followed| skipped.extend((!is_followed).then_some(link)))
            .map_err(|error| Diagnostic::io("list", &below(top, folder), &error))?;
        entries.retain(|entry| !entry.name.starts_with('.'));
        skipped.retain(|link| !link.file_name().unwrap_or_default().as_encoded_bytes().starts_with(b"."));
        let Some(link) = skipped.iter().min() else { return Ok(entries) };
        let error = io::Error::other(format!("it {}", link_problem(link)));
        Err(Diagnostic::io("follow the link", link, &error).with_help("remove the link").into())
    };
    let mut files = walk("", &list_all).into_iter().collect::<Result<Vec<_>>>()?;
    files.sort_unstable();
    Ok(files)
}
