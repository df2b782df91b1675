//! Every look that a job takes at the file system, noted so that the next build can tell whether anything changed.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::fs::{self, File, Metadata};
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};
use std::time::SystemTime;

use ahash::AHashMap;
use bumpalo::Bump;

use super::seen::Known;
use super::stamp::nanoseconds;
use super::{Content, Digest, MAX_FILE_SIZE, Memo, Seen, Stamp, digest, too_large};
use crate::diagnostic::{Code, Diagnostic, Location, display_path};
use crate::folder::{self, Entry};

/// The default one notes nothing, for jobs that keep no state.
#[derive(Default)]
pub struct Disk {
    /// `None` when nobody will ask what was seen.
    notes: Option<Mutex<Vec<Seen>>>,
    links: Mutex<BTreeMap<PathBuf, bool>>,
    started: i64,
    /// By the path's text, which hashes several times faster than its parts.
    earlier: AHashMap<OsString, Seen>,
    pub memo: Memo,
}

impl Disk {
    pub fn sharing(memo: &Memo) -> Arc<Self> {
        Arc::new(Self { started: nanoseconds(SystemTime::now()), memo: memo.clone(), ..Self::default() })
    }

    /// `earlier` is what the last build saw.
    pub fn recording(earlier: Vec<Seen>) -> Self {
        let mut by_path = AHashMap::with_capacity(earlier.len());
        let notes = Vec::with_capacity(earlier.len());
        let useful = earlier.into_iter().filter(|seen| seen.known.is_some());
        by_path.extend(useful.map(|seen| (seen.path.clone().into(), seen)));
        Self {
            notes: Some(Mutex::new(notes)),
            started: nanoseconds(SystemTime::now()),
            earlier: by_path,
            ..Self::default()
        }
    }

    pub fn take_notes(&self) -> Vec<Seen> {
        self.notes
            .as_ref()
            .and_then(|notes| notes.lock().ok())
            .map(|mut notes| std::mem::take(&mut *notes))
            .unwrap_or_default()
    }

    fn takes_notes(&self) -> bool {
        self.notes.is_some() || self.memo.is_lasting()
    }

    fn keep(&self, seen: Seen) {
        if let Some(Ok(mut notes)) = self.notes.as_ref().map(Mutex::lock) {
            notes.push(seen);
        } else if self.memo.is_lasting() {
            self.memo.note(seen);
        }
    }

    fn note(&self, path: PathBuf, found: Result<&Metadata, &io::Error>, known: Option<Known>) {
        let stamp = found.ok().map(Stamp::of);
        let settled = match found {
            Ok(metadata) => Stamp::of(metadata).is_settled_at(self.started),
            Err(error) => error.kind() == io::ErrorKind::NotFound,
        };
        self.keep(Seen { path, stamp, settled, known });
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
        let digest = read.as_ref().ok().filter(|_| self.takes_notes()).map(|(bytes, _)| digest(bytes));
        self.note(path, read.as_ref().map(|(_, metadata)| metadata), digest.map(Known::Digest));
        Ok(Content { bytes: read?.0, digest: digest.unwrap_or_default() })
    }

    /// Where stamps can be trusted, a file that the last build read is not opened again.
    pub(super) fn known_digest(&self, path: PathBuf) -> Option<Digest> {
        let seen = self.earlier.get(path.as_os_str())?;
        if seen.holds() {
            self.keep(seen.clone());
            return seen.known.as_ref()?.digest();
        }
        self.read(&Bump::new(), path).ok().map(|content| content.digest)
    }

    /// Sorted by name. Follows links, and leaves out what is neither file nor folder.
    pub(super) fn list(&self, root: &Path, folder: &str) -> io::Result<Vec<Entry>> {
        let path = folder::below(root, folder);
        // This makes a rebuild after an edit a tenth faster.
        if let Some(seen) = self.earlier.get(path.as_os_str()).filter(|seen| seen.holds())
            && let Some(entries) = seen.known.as_ref().and_then(Known::entries)
        {
            self.keep(seen.clone());
            return Ok(entries);
        }
        let version = self.memo.version(&path);
        if let Some(entries) = self.memo.find(version) {
            return Ok(Vec::clone(&entries));
        }
        // Stamped first, so that a change during the listing shows.
        let before = self.takes_notes().then(|| fs::metadata(&path));
        let mut has_links = false;
        let listed = folder::list(root, folder, |link, is_followed| {
            has_links = true;
            let _ = self.probe(&link);
            if let Ok(mut links) = self.links.lock() {
                links.insert(link, is_followed);
            }
        });
        // What a link leads to can change while its folder stays the same.
        if let Some(before) = before {
            let lasting = listed.as_deref().ok().filter(|_| Stamp::IS_PROOF && !has_links);
            self.note(path, listed.as_ref().and(before.as_ref()), lasting.map(Known::listing));
        }
        if has_links { listed } else { Ok(Arc::unwrap_or_clone(self.memo.insert(version, listed?))) }
    }

    /// The links that listings have met, and whether each was followed.
    pub fn links(&self) -> BTreeMap<PathBuf, bool> {
        self.links.lock().map(|links| links.clone()).unwrap_or_default()
    }

    pub fn broken_links(&self) -> impl Iterator<Item = Diagnostic> {
        self.links().into_iter().filter(|(_, was_followed)| !was_followed).map(|(link, _)| {
            let problem = folder::link_problem(&link);
            Diagnostic::warning(Code::SkippedLink, format!("this link is left out, because it {problem}"))
                .at(Location::file(display_path(&link)))
                .with_help("put the file or folder itself there")
        })
    }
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_remembered_listing_equals_a_fresh_one() {
        let root = tempfile::tempdir().unwrap();
        fs::create_dir(root.path().join("é")).unwrap();
        let mut earlier = Vec::new();
        for new_file in [Some("a.json"), None, Some("b"), None] {
            if let Some(name) = new_file {
                fs::write(root.path().join(name), "").unwrap();
                std::thread::sleep(std::time::Duration::from_millis(70));
            }
            let disk = Disk::recording(earlier);
            assert_eq!(disk.list(root.path(), "").unwrap(), Disk::default().list(root.path(), "").unwrap());
            earlier = disk.take_notes();
            assert_eq!(earlier.len(), 1);
        }
    }
}
