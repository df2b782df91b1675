//! Writes a file so that it appears whole or not at all.

use std::fs::{self, File, TryLockError};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

use crate::diagnostic::{Diagnostic, Result};

/// A file that is written beside its place under a hidden name, and takes that place in one step.
///
/// If it is dropped before [`AtomicFile::commit`], what stood there is untouched. A file that it replaces passes on
/// its permissions, and a link is followed. The folder must exist.
#[derive(Debug)]
pub struct AtomicFile {
    /// The name that messages give it.
    path: PathBuf,
    /// `path` without links.
    place: PathBuf,
    /// Locked while it lives, which tells it from the remains of a program that was killed.
    draft: NamedTempFile,
}

impl AtomicFile {
    /// Makes `bytes` the content of `path`.
    pub fn write(path: &Path, bytes: &[u8]) -> Result<()> {
        Self::filled(path, bytes)?.commit()
    }

    /// The same, but fails if `path` exists.
    pub fn write_new(path: &Path, bytes: &[u8]) -> Result<()> {
        let Self { draft, place, .. } = Self::filled(path, bytes)?;
        draft.persist_noclobber(place).map(drop).map_err(|refused| write_error("write", path, &refused.error).into())
    }

    /// Starts an empty file, to be filled through [`AtomicFile::file`].
    pub fn create(path: &Path) -> Result<Self> {
        Self::replacing(path, path.canonicalize().unwrap_or_else(|_| path.to_owned()))
    }

    /// Starts a file that will take the place of `place` itself, even if that is a link.
    pub(crate) fn replacing(path: &Path, place: PathBuf) -> Result<Self> {
        let start = || {
            let old = fs::symlink_metadata(&place).ok().filter(|old| !old.is_symlink());
            if old.as_ref().is_some_and(|old| !old.is_file()) {
                return Err(io::Error::other("a folder or a device has that name"));
            }
            // Created by hand, because the usual temporary file is for its owner's eyes only.
            let create = |draft: &Path| File::create_new(draft);
            let draft = tempfile::Builder::new().prefix(&draft_prefix(&place)).make_in(folder_of(&place), create)?;
            // Some network drives have neither locks nor permissions, and the file can do without both.
            let _ = draft.as_file().try_lock();
            if let Some(old) = old.filter(|_| cfg!(unix)) {
                let _ = draft.as_file().set_permissions(old.permissions());
            }
            Ok(draft)
        };
        let draft = start().map_err(|error| write_error("write", path, &error))?;
        Ok(Self { path: path.to_owned(), place, draft })
    }

    fn filled(path: &Path, bytes: &[u8]) -> Result<Self> {
        let new = Self::create(path)?;
        new.file().write_all(bytes).map_err(|error| write_error("write", path, &error))?;
        Ok(new)
    }

    /// The file to write to. Flush any buffer around it before the commit.
    pub fn file(&self) -> &File {
        self.draft.as_file()
    }

    /// Puts the file in its place.
    pub fn commit(self) -> Result<()> {
        let failure = |error| write_error("write", &self.path, &error);
        // A power cut must not cost both the old content and the new.
        if self.place.exists() {
            self.draft.as_file().sync_all().map_err(failure)?;
        }
        self.draft.persist(&self.place).map(drop).map_err(|refused| failure(refused.error).into())
    }

    /// Removes the drafts for `place` that killed programs left behind. It lists the whole folder.
    pub(crate) fn remove_abandoned(place: &Path) {
        let prefix = draft_prefix(place);
        for entry in fs::read_dir(folder_of(place)).into_iter().flatten().flatten() {
            let is_free = |file: File| !matches!(file.try_lock(), Err(TryLockError::WouldBlock));
            let is_abandoned = entry.file_name().to_string_lossy().starts_with(&prefix)
                && entry.file_type().is_ok_and(|kind| kind.is_file())
                && File::open(entry.path()).is_ok_and(is_free);
            if is_abandoned {
                // What cannot be removed does no harm.
                let _ = fs::remove_file(entry.path());
            }
        }
    }
}

/// The folder that holds `path`, which is `.` for a bare name.
pub(crate) fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| *folder != Path::new("")).unwrap_or(Path::new("."))
}

/// Short enough to leave a legal name, however long the file's own is.
fn draft_prefix(place: &Path) -> String {
    let name: String = place.file_name().unwrap_or_default().to_string_lossy().chars().take(50).collect();
    format!(".{name}.packmill-")
}

/// A change on disk that failed. `action` completes "cannot …".
pub(crate) fn write_error(action: &str, path: &Path, error: &io::Error) -> Diagnostic {
    let problem = Diagnostic::io(action, path, error);
    match error.kind() {
        _ if is_held_open(error) && path.is_file() => problem.with_help(
            "close the game, or whichever program has this file open, and run again; if none has, check that the \
             file is not read-only",
        ),
        io::ErrorKind::NotFound => problem.with_help("check that its folder exists"),
        io::ErrorKind::AlreadyExists => problem.with_help("move it away, or choose another name"),
        _ => problem,
    }
}

fn is_held_open(error: &io::Error) -> bool {
    // Windows refuses a rename onto an open file with "access denied" (5), and other changes with a sharing
    // violation (32), a lock violation (33) or "a user-mapped section is open" (1224).
    error.kind() == io::ErrorKind::ResourceBusy
        || (cfg!(windows) && matches!(error.raw_os_error(), Some(5 | 32 | 33 | 1224)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn leaves_the_old_file_until_the_commit() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("n".repeat(if cfg!(windows) { 100 } else { 250 }));
        AtomicFile::write_new(&path, b"old").unwrap();
        AtomicFile::write_new(&path, b"other").unwrap_err();
        AtomicFile::create(&path).unwrap().file().write_all(b"half").unwrap();
        assert_eq!(fs::read(&path).unwrap(), b"old");
        AtomicFile::write(&path, b"new").unwrap();
        assert_eq!(fs::read(&path).unwrap(), b"new");
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
        AtomicFile::write(folder.path(), b"").unwrap_err();
    }

    #[cfg(unix)]
    #[test]
    fn follows_a_link_and_keeps_permissions() {
        use std::os::unix::fs::{PermissionsExt, symlink};
        let folder = tempfile::tempdir().unwrap();
        let [plain, file, link] = ["plain", "file", "link"].map(|name| folder.path().join(name));
        let mode = |path: &Path| path.metadata().unwrap().permissions().mode() & 0o777;
        fs::write(&plain, "").unwrap();
        AtomicFile::write(&file, b"old").unwrap();
        assert_eq!(mode(&file), mode(&plain));
        fs::set_permissions(&file, fs::Permissions::from_mode(0o640)).unwrap();
        symlink(&file, &link).unwrap();
        AtomicFile::write(&link, b"new").unwrap();
        assert_eq!((fs::read(&file).unwrap(), mode(&file), link.is_symlink()), (b"new".to_vec(), 0o640, true));
    }

    #[test]
    fn says_to_close_the_game() {
        let held = NamedTempFile::new().unwrap();
        let problem = write_error("write", held.path(), &io::ErrorKind::ResourceBusy.into());
        assert!(problem.help.unwrap().starts_with("close the game"));
    }
}
