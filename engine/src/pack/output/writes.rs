//! Every change that a build makes on disk, so that tests can make each one fail in turn.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::Path;

use crate::atomic::write_error;
use crate::diagnostic::Result;
use crate::pack::source::Stamp;

#[cfg(test)]
thread_local! {
    /// Changes left before one fails, and whether all later ones fail too, as they do after a kill.
    pub static FAULT: std::cell::Cell<Option<(usize, bool)>> = const { std::cell::Cell::new(None) };
}

fn change<T>(action: &str, path: &Path, change: impl FnOnce() -> io::Result<T>) -> Result<T> {
    #[cfg(test)]
    if let Some((left, lasting)) = FAULT.get() {
        FAULT.set(left.checked_sub(1).or(lasting.then_some(0)).map(|left| (left, lasting)));
        if left == 0 {
            return Err(write_error(action, path, &io::ErrorKind::StorageFull.into()).into());
        }
    }
    change().map_err(|error| write_error(action, path, &error).into())
}

/// Runs `attempt`, and if that finds no folder for `path`, makes it and tries again.
fn with_folder<T>(path: &Path, attempt: impl Fn() -> io::Result<T>) -> io::Result<T> {
    match (attempt(), path.parent()) {
        (Err(error), Some(folder)) if error.kind() == io::ErrorKind::NotFound => {
            fs::create_dir_all(folder).and_then(|()| attempt())
        }
        (result, _) => result,
    }
}

/// Writes a file, and the folders that it needs. It never follows a link or replaces a file.
pub fn create(path: &Path, bytes: &[u8]) -> Result<Stamp> {
    let mut file = change("create", path, || with_folder(path, || File::create_new(path)))?;
    change("write", path, || file.write_all(bytes).and_then(|()| file.metadata())).map(|metadata| Stamp::of(&metadata))
}

pub fn append(path: &Path, bytes: &[u8]) -> Result<()> {
    change("write", path, || File::options().append(true).open(path)?.write_all(bytes))
}

pub fn rename(from: &Path, to: &Path) -> Result<()> {
    change("put in place", to, || with_folder(to, || fs::rename(from, to)))
}

pub fn create_folder(path: &Path) -> Result<()> {
    change("create", path, || fs::create_dir_all(path))
}

fn unless_absent(result: io::Result<()>) -> io::Result<()> {
    result.or_else(|error| if error.kind() == io::ErrorKind::NotFound { Ok(()) } else { Err(error) })
}

pub fn remove_file(path: &Path) -> Result<()> {
    change("remove", path, || unless_absent(fs::remove_file(path)))
}

pub fn remove_tree(path: &Path) -> Result<()> {
    change("remove", path, || unless_absent(fs::remove_dir_all(path)))
}

/// Removes `folder` and then each of its parents while they are empty, stopping short of `keep`.
pub fn prune(folder: &Path, keep: &Path) {
    for folder in folder.ancestors().take_while(|folder| *folder != keep) {
        match fs::remove_dir(folder) {
            Err(error) if error.kind() != io::ErrorKind::NotFound => return,
            _ => {}
        }
    }
}
