//! Every look that a job takes at the file system, noted so that the next build can tell whether anything changed.

use std::fs::{self, File, Metadata};
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::time::SystemTime;

use ahash::AHashMap;
use bumpalo::Bump;
use serde::{Deserialize, Serialize};

use super::stamp::nanoseconds;
use super::{Content, Digest, Entry, MAX_ENTRIES, MAX_FILE_SIZE, Stamp, digest, too_large, too_many_entries};

/// A path as it was found.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Seen {
    pub path: PathBuf,
    /// `None` if there was nothing.
    stamp: Option<Stamp>,
    /// It was read without an error, and is old enough for any later change to alter its stamp.
    settled: bool,
    digest: Option<Digest>,
}

impl Seen {
    /// Whether the path is surely still as it was.
    pub fn holds(&self) -> bool {
        self.settled
            && match fs::metadata(&self.path) {
                Ok(metadata) => self.stamp == Some(Stamp::of(&metadata)),
                Err(error) => self.stamp.is_none() && error.kind() == io::ErrorKind::NotFound,
            }
    }
}

pub struct Disk {
    /// `None` when nobody will ask what was seen.
    notes: Option<Mutex<Vec<Seen>>>,
    started: i64,
    earlier: AHashMap<PathBuf, Seen>,
}

impl Disk {
    /// For jobs that keep no state.
    pub fn forgetful() -> Self {
        Self { notes: None, ..Self::noting(Vec::new()) }
    }

    /// `earlier` is what the last build saw.
    pub fn noting(earlier: Vec<Seen>) -> Self {
        let earlier = earlier.into_iter().filter(|seen| seen.digest.is_some());
        Self {
            notes: Some(Mutex::default()),
            started: nanoseconds(SystemTime::now()),
            earlier: earlier.map(|seen| (seen.path.clone(), seen)).collect(),
        }
    }

    pub fn take_notes(&self) -> Vec<Seen> {
        self.notes
            .as_ref()
            .and_then(|notes| notes.lock().ok())
            .map(|mut notes| std::mem::take(&mut *notes))
            .unwrap_or_default()
    }

    fn keep(&self, seen: Seen) {
        if let Some(Ok(mut notes)) = self.notes.as_ref().map(Mutex::lock) {
            notes.push(seen);
        }
    }

    fn note(&self, path: PathBuf, found: Result<&Metadata, &io::Error>, digest: Option<Digest>) {
        let stamp = found.ok().map(Stamp::of);
        let settled = match found {
            Ok(metadata) => Stamp::of(metadata).is_settled_at(self.started),
            Err(error) => error.kind() == io::ErrorKind::NotFound,
        };
        self.keep(Seen { path, stamp, settled, digest });
    }

    pub fn probe(&self, path: &Path) -> io::Result<Metadata> {
        let found = fs::metadata(path);
        self.note(path.to_owned(), found.as_ref(), None);
        found
    }

    pub(super) fn open(&self, path: &Path) -> io::Result<File> {
        let opened = open_file(path);
        self.note(path.to_owned(), opened.as_ref().map(|(_, metadata)| metadata), None);
        Ok(opened?.0)
    }

    pub fn read<'a>(&self, arena: &'a Bump, path: PathBuf) -> io::Result<Content<'a>> {
        let read =
            open_file(&path).and_then(|(file, metadata)| Ok((read_file(arena, file, metadata.len())?, metadata)));
        let digest = read.as_ref().ok().filter(|_| self.notes.is_some()).map(|(bytes, _)| digest(bytes));
        self.note(path, read.as_ref().map(|(_, metadata)| metadata), digest);
        Ok(Content { bytes: read?.0, digest: digest.unwrap_or_default() })
    }

    pub(super) fn known_digest(&self, path: PathBuf) -> Option<Digest> {
        let seen = self.earlier.get(&path).filter(|seen| seen.holds())?;
        self.keep(seen.clone());
        seen.digest
    }

    /// Follows links, and leaves out what is neither file nor folder.
    pub(super) fn list(&self, root: &Path, folder: &str) -> io::Result<Vec<Entry>> {
        let path = if folder.is_empty() { root.to_owned() } else { root.join(folder) };
        if self.notes.is_some() {
            self.probe(&path)?;
        }
        let listed = self.entries(root, folder, &path);
        if let Err(error) = &listed {
            self.note(path, Err(error), None);
        }
        listed
    }

    fn entries(&self, root: &Path, folder: &str, path: &Path) -> io::Result<Vec<Entry>> {
        let mut entries = Vec::new();
        for entry in fs::read_dir(path)? {
            let entry = entry?;
            let mut kind = entry.file_type()?;
            if kind.is_symlink() {
                match self.probe(&entry.path()) {
                    Ok(target) if target.is_file() || may_follow(root, folder, &entry.path())? => {
                        kind = target.file_type()
                    }
                    _ => continue,
                }
            }
            if kind.is_dir() || kind.is_file() {
                let name = entry.file_name().into_string().unwrap_or_else(|name| name.to_string_lossy().into_owned());
                entries.push(Entry { name, is_folder: kind.is_dir() });
            }
            if entries.len() > MAX_ENTRIES {
                return Err(too_many_entries());
            }
        }
        Ok(entries)
    }
}

/// A linked folder is followed unless it leads back up or lies in another linked folder: so no walk can loop.
fn may_follow(root: &Path, folder: &str, link: &Path) -> io::Result<bool> {
    let parent = root.join(folder).canonicalize()?;
    let unlinked = folder.split('/').fold(root.canonicalize()?, |path, name| path.join(name));
    Ok(parent == unlinked && !parent.starts_with(link.canonicalize()?))
}

fn open_file(path: &Path) -> io::Result<(File, Metadata)> {
    let file = File::open(path)?;
    let metadata = file.metadata()?;
    Ok((file, metadata))
}

fn read_file(arena: &Bump, mut file: File, size: u64) -> io::Result<&[u8]> {
    if size > MAX_FILE_SIZE {
        return Err(too_large());
    }
    if size > 0 {
        let bytes = arena.alloc_slice_fill_copy(size as usize, 0);
        return file.read_exact(bytes).map(|()| &*bytes);
    }
    // A pipe, such as standard input, has no size.
    let mut bytes = Vec::new();
    if file.take(MAX_FILE_SIZE + 1).read_to_end(&mut bytes)? as u64 > MAX_FILE_SIZE {
        return Err(too_large());
    }
    Ok(arena.alloc_slice_copy(&bytes))
}
