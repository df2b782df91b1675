//! A tree of files, wherever it is kept.

use std::collections::BTreeMap;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use bumpalo::Bump;
use globset::GlobSet;

use super::zip::{OddNames, Zip};
use super::{Content, Digest, Disk, digest, key, sorted};
use crate::diagnostic::{Diagnostic, display_path};
use crate::folder::{self, Entry, join};

/// The most folders on the way to a file.
const MAX_FOLDER_DEPTH: usize = 64;

/// A tree of files. Paths in it use `/`, and its top is the empty path.
pub struct Store {
    /// Its folder or zip; or only a name, if it is in memory.
    pub root: PathBuf,
    backing: Backing,
    /// Paths that listings leave out.
    hidden: Option<GlobSet>,
}

enum Backing {
    Folder(Arc<Disk>),
    Zip(Zip),
    Memory(Files),
}

/// Paths and contents, sorted by path.
type Files = Arc<[(String, Vec<u8>)]>;

/// A mod that is not on disk yet. It loads as a zip of that name would.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct MemoryMod {
    file_name: String,
    files: Files,
}

impl MemoryMod {
    /// `file_name` decides its place among the mods of its wave.
    pub fn new(file_name: impl Into<String>, files: impl IntoIterator<Item = (String, Vec<u8>)>) -> Self {
        Self { file_name: file_name.into(), files: sort(files) }
    }

    pub fn store(&self) -> Store {
        Store::new(self.file_name.as_ref(), Backing::Memory(Arc::clone(&self.files)))
    }
}

fn sort(files: impl IntoIterator<Item = (String, Vec<u8>)>) -> Files {
    BTreeMap::from_iter(files).into_iter().collect()
}

fn find<'f>(files: &'f Files, path: &str) -> io::Result<Content<'f>> {
    let at = files.binary_search_by(|(name, _)| name.as_str().cmp(path)).map_err(|_| io::ErrorKind::NotFound)?;
    let bytes = &files[at].1;
    Ok(Content { bytes, digest: digest(bytes) })
}

impl Store {
    fn new(root: &Path, backing: Backing) -> Self {
        Self { root: root.to_owned(), backing, hidden: None }
    }

    pub fn folder(disk: &Arc<Disk>, root: &Path) -> Self {
        Self::new(root, Backing::Folder(Arc::clone(disk)))
    }

    pub fn zip(disk: &Disk, root: &Path) -> io::Result<Self> {
        Ok(Self::new(root, Backing::Zip(Zip::open(disk.open(root)?, root)?)))
    }

    pub fn memory(name: &Path, files: impl IntoIterator<Item = (String, Vec<u8>)>) -> Self {
        Self::new(name, Backing::Memory(sort(files)))
    }

    pub fn is_folder(&self) -> bool {
        matches!(self.backing, Backing::Folder(_))
    }

    /// From now on, listings leave out the files and folders whose paths match.
    pub fn hide(&mut self, paths: GlobSet) {
        self.hidden = Some(paths);
    }

    /// `None` if it is no zip.
    pub fn odd_names(&self) -> Option<&OddNames> {
        match &self.backing {
            Backing::Zip(zip) => Some(&zip.odd_names),
            _ => None,
        }
    }

    fn on_disk(&self, path: &str) -> PathBuf {
        folder::below(&self.root, path)
    }

    /// The name by which a user finds a file.
    pub fn display(&self, path: &str) -> String {
        display_path(&self.on_disk(path))
    }

    pub fn failure(&self, action: &str, path: &str, error: &io::Error) -> Diagnostic {
        let problem = Diagnostic::io(action, &self.on_disk(path), error);
        let help = match (&self.backing, error.kind()) {
            (_, io::ErrorKind::FileTooLarge) => "split the file, or leave it out with a routing rule",
            (_, io::ErrorKind::Unsupported) => "unpack the zip, or zip it again with the usual settings",
            (Backing::Zip(_), io::ErrorKind::ResourceBusy) => "run packmill again",
            (Backing::Zip(_), io::ErrorKind::InvalidData) => "download the zip again",
            _ => return problem,
        };
        problem.with_help(help)
    }

    /// A folder's entries, sorted by name.
    pub fn list(&self, folder: &str) -> Result<Vec<Entry>, Box<Diagnostic>> {
        let listed = match &self.backing {
            _ if folder.bytes().filter(|&byte| byte == b'/').count() >= MAX_FOLDER_DEPTH => {
                Err(io::Error::other(format!("it lies more than {MAX_FOLDER_DEPTH} folders deep")))
            }
            Backing::Folder(disk) => disk.list(&self.root, folder),
            Backing::Zip(zip) => Ok(zip.list(folder)),
            Backing::Memory(files) => Ok(sorted::list(files.len(), |at| &files[at].0, folder)),
        };
        let mut entries = listed.map_err(|error| self.failure("list", folder, &error))?;
        if let Some(hidden) = &self.hidden {
            entries.retain(|entry| !hidden.is_match(join(folder, &entry.name)));
        }
        Ok(entries)
    }

    /// The path of every file below `folder`, in a fixed order, with an error for each folder that cannot be listed.
    /// Version control's and packmill's own folders are left out.
    pub fn walk(&self, folder: &str) -> Vec<Result<String, Box<Diagnostic>>> {
        folder::walk(folder, &|folder| {
            let mut entries = self.list(folder)?;
            entries.retain(|entry| !matches!(&*entry.name, ".git" | ".packmill"));
            Ok(entries)
        })
    }

    /// The files of a zip that have one of `extensions`. Far quicker than a walk, and empty for other stores.
    pub fn zipped_files(&self, extensions: &[&str]) -> Vec<&str> {
        let Backing::Zip(zip) = &self.backing else { return Vec::new() };
        let is_wanted = |path: &&str| extensions.iter().any(|extension| super::has_extension(path, extension));
        let is_shown = |path: &&str| self.hidden.as_ref().is_none_or(|hidden| !hidden.is_match(path));
        zip.paths().filter(is_wanted).filter(is_shown).collect()
    }

    pub fn read<'a>(&self, arena: &'a Bump, path: &str) -> io::Result<Content<'a>> {
        match &self.backing {
            Backing::Folder(disk) => disk.read(arena, self.on_disk(path)),
            Backing::Zip(zip) => zip.read(arena, path),
            Backing::Memory(files) => find(files, path)
                .map(|found| Content { bytes: arena.alloc_slice_copy(found.bytes), digest: found.digest }),
        }
    }

    /// Stands for a file's name and content in a [`Memo`](super::Memo), and reads nothing.
    pub fn version(&self, path: &str) -> Digest {
        match &self.backing {
            Backing::Folder(disk) => disk.memo.version(&self.on_disk(path)),
            Backing::Zip(zip) => key((self.root.as_os_str(), path, zip.checksum(path))),
            Backing::Memory(_) => key((self.root.as_os_str(), path, self.known_digest(path))),
        }
    }

    /// The digest that [`Store::read`] would give, if that is cheap to know.
    pub fn known_digest(&self, path: &str) -> Option<Digest> {
        match &self.backing {
            Backing::Folder(disk) => disk.known_digest(self.on_disk(path)),
            Backing::Zip(zip) => zip.digest(path),
            Backing::Memory(files) => find(files, path).ok().map(|content| content.digest),
        }
    }
}

#[cfg(test)]
mod tests {
    use std::io::Write;

    use super::*;

    #[test]
    fn a_zip_and_memory_list_as_a_folder_does() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..20 {
            let mut name = |ending: &str| format!("{}{ending}", random.choice(["a", "a-b", "a.b", "a0", "é"]).unwrap());
            let paths = (0..30).map(|depth| (0..depth % 3).map(|_| name("/")).collect::<String>() + &name(".json"));
            let files: BTreeMap<_, _> = paths.map(|path| (path.clone(), path.into_bytes())).collect();
            let root = tempfile::tempdir().unwrap();
            for (path, bytes) in &files {
                let path = root.path().join("tree").join(path);
                std::fs::create_dir_all(path.parent().unwrap()).and_then(|()| std::fs::write(path, bytes)).unwrap();
            }
            let folder = Store::folder(&Arc::new(Disk::default()), &root.path().join("tree"));
            for other in [zipped(root.path(), &files), Store::memory("m".as_ref(), files.clone())] {
                assert_eq!(other.walk(""), folder.walk(""));
                assert!(files.iter().all(|(path, bytes)| other.read(&Bump::new(), path).unwrap().bytes == bytes));
            }
        }
    }

    #[test]
    fn a_zip_that_is_cut_short_while_open_says_so() {
        let root = tempfile::tempdir().unwrap();
        let store = zipped(root.path(), &BTreeMap::from([("a".to_owned(), vec![1; 20_000])]));
        std::fs::write(&store.root, "PK").unwrap();
        let error = store.read(&Bump::new(), "a").err().unwrap();
        assert_eq!(error.to_string(), "the zip changed while packmill was reading it");
    }

    fn zipped(folder: &Path, files: &BTreeMap<String, Vec<u8>>) -> Store {
        let mut bytes = Vec::new();
        let mut archive = rawzip::ZipArchiveWriter::new(&mut bytes);
        for (path, content) in files {
            let (mut entry, config) = archive.new_file(path.as_str()).start().unwrap();
            let mut writer = config.wrap(&mut entry);
            writer.write_all(content).unwrap();
            let (_, descriptor) = writer.finish().unwrap();
            entry.finish(descriptor).unwrap();
        }
        archive.finish().unwrap();
        // Some zips have a program in front of them.
        std::fs::write(folder.join("a.zip"), [b"MZ", &bytes[..]].concat()).unwrap();
        Store::zip(&Disk::default(), &folder.join("a.zip")).unwrap()
    }
}
