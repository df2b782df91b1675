//! Every look that a job takes at the file system, noted so that the next build can tell whether anything changed.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::fs::{self, File, Metadata};
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::time::SystemTime;

use ahash::AHashMap;
use bumpalo::Bump;

use super::listing::{Kind, read_folder};
use super::seen::{Memory, Seen, pack_entries, unpack_entries};
use super::stamp::nanoseconds;
use super::{Content, Digest, Entry, MAX_ENTRIES, MAX_FILE_SIZE, Stamp, below, digest, too_large, too_many_entries};
use crate::diagnostic::{Code, Diagnostic, Location, display_path};

pub struct Disk {
    /// `None` when nobody will ask what was seen.
    notes: Option<Mutex<Vec<Seen>>>,
    links: Mutex<BTreeMap<PathBuf, bool>>,
    started: i64,
    /// By the path's text, which hashes several times faster than its parts.
    earlier: AHashMap<OsString, Seen>,
}

impl Disk {
    /// For jobs that keep no state.
    pub fn forgetful() -> Self {
        Self { notes: None, ..Self::noting(Vec::new()) }
    }

    /// `earlier` is what the last build saw.
    pub fn noting(earlier: Vec<Seen>) -> Self {
        let mut by_path = AHashMap::with_capacity(earlier.len());
        let notes = Vec::with_capacity(earlier.len());
        let useful = earlier.into_iter().filter(|seen| !matches!(seen.memory, Memory::Nothing));
        by_path.extend(useful.map(|seen| (seen.path.clone().into(), seen)));
        Self {
            notes: Some(Mutex::new(notes)),
            links: Mutex::default(),
            started: nanoseconds(SystemTime::now()),
            earlier: by_path,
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

    fn note(&self, path: PathBuf, found: Result<&Metadata, &io::Error>, memory: Memory) {
        let stamp = found.ok().map(Stamp::of);
        let settled = match found {
            Ok(metadata) => Stamp::of(metadata).is_settled_at(self.started),
            Err(error) => error.kind() == io::ErrorKind::NotFound,
        };
        self.keep(Seen { path, stamp, settled, memory });
    }

    pub fn probe(&self, path: &Path) -> io::Result<Metadata> {
        let found = fs::metadata(path);
        self.note(path.to_owned(), found.as_ref(), Memory::Nothing);
        found
    }

    pub(super) fn open(&self, path: &Path) -> io::Result<File> {
        let opened = open_file(path);
        self.note(path.to_owned(), opened.as_ref().map(|(_, metadata)| metadata), Memory::Nothing);
        Ok(opened?.0)
    }

    pub fn read<'a>(&self, arena: &'a Bump, path: PathBuf) -> io::Result<Content<'a>> {
        let read =
            open_file(&path).and_then(|(file, metadata)| Ok((read_file(arena, file, metadata.len())?, metadata)));
        let digest = read.as_ref().ok().filter(|_| self.notes.is_some()).map(|(bytes, _)| digest(bytes));
        self.note(path, read.as_ref().map(|(_, metadata)| metadata), digest.map_or(Memory::Nothing, Memory::Content));
        Ok(Content { bytes: read?.0, digest: digest.unwrap_or_default() })
    }

    fn recall(&self, path: &Path) -> Option<&Memory> {
        let seen = self.earlier.get(path.as_os_str()).filter(|seen| seen.holds())?;
        self.keep(seen.clone());
        Some(&seen.memory)
    }

    pub(super) fn known_digest(&self, path: PathBuf) -> Option<Digest> {
        match self.recall(&path)? {
            Memory::Content(digest) => Some(*digest),
            _ => None,
        }
    }

    /// Sorted by name. Follows links, and leaves out what is neither file nor folder.
    pub(super) fn list(&self, root: &Path, folder: &str) -> io::Result<Vec<Entry>> {
        let path = below(root, folder);
        if let Some(Memory::Listing(packed)) = self.recall(&path) {
            return Ok(unpack_entries(packed));
        }
        let (mut entries, mut is_plain) = (Vec::new(), true);
        let listed = read_folder(&path, |name, kind| {
            is_plain &= kind != Kind::Other;
            let is_folder = match kind {
                Kind::File => false,
                Kind::Folder => true,
                Kind::Other => match self.follow(root, folder, path.join(name))? {
                    Some(is_folder) => is_folder,
                    None => return Ok(()),
                },
            };
            entries.push(Entry { name: name.to_string_lossy().into_owned(), is_folder });
            if entries.len() > MAX_ENTRIES { Err(too_many_entries()) } else { Ok(()) }
        });
        entries.sort_unstable_by(|a, b| a.name.cmp(&b.name));
        let memory = if is_plain && listed.is_ok() && self.notes.is_some() {
            Memory::Listing(pack_entries(&entries))
        } else {
            Memory::Nothing
        };
        self.note(path, listed.as_ref(), memory);
        listed.map(|_| entries)
    }

    /// Whether an entry leads to a folder or to a file, or `None` if it is left out.
    fn follow(&self, root: &Path, folder: &str, entry: PathBuf) -> io::Result<Option<bool>> {
        let is_folder = match self.probe(&entry) {
            Ok(target) if target.is_file() => Some(false),
            Ok(target) if target.is_dir() && may_follow(root, folder, &entry)? => Some(true),
            _ => None,
        };
        if let (true, Ok(mut links)) = (entry.is_symlink(), self.links.lock()) {
            links.insert(entry, is_folder.is_some());
        }
        Ok(is_folder)
    }

    /// The links that listings have met, and whether each was followed.
    pub fn links(&self) -> BTreeMap<PathBuf, bool> {
        self.links.lock().map(|links| links.clone()).unwrap_or_default()
    }

    pub fn broken_links(&self) -> impl Iterator<Item = Diagnostic> {
        self.links().into_iter().filter(|(_, was_followed)| !was_followed).map(|(link, _)| {
            let problem =
                if link.exists() { "leads back up, or lies in another linked folder" } else { "leads nowhere" };
            Diagnostic::warning(Code::SkippedLink, format!("this link is left out, because it {problem}"))
                .at(Location::file(display_path(&link)))
                .with_help("put the file or folder itself there")
        })
    }
}

/// A linked folder is followed unless it leads back up or lies in another linked folder: so no walk can loop.
fn may_follow(root: &Path, folder: &str, link: &Path) -> io::Result<bool> {
    let parent = root.join(folder).canonicalize()?;
    let unlinked = folder.split('/').fold(root.canonicalize()?, |path, name| path.join(name));
    Ok(!link.is_symlink() || (parent == unlinked && !parent.starts_with(link.canonicalize()?)))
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
