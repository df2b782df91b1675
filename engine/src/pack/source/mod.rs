//! Where a pack's files come from: folders and zips behind one interface.

mod disk;
mod listing;
mod seen;
mod stamp;
mod zip;

use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use bumpalo::Bump;
use rayon::prelude::*;

pub use disk::Disk;
pub use seen::Seen;
pub use stamp::{Digest, Stamp, digest};

use crate::diagnostic::{Diagnostic, display_path};

/// The largest file that is read, zipped or not.
pub const MAX_FILE_SIZE: u64 = 256 << 20;
/// The most entries in one zip or one folder.
pub const MAX_ENTRIES: usize = 1_000_000;
/// The most folders on the way to a file.
pub const MAX_FOLDER_DEPTH: usize = 64;

/// One origin of files in a pack.
pub struct Source {
    pub kind: SourceKind,
    /// Who ships it: a mod's id, `game`, `default` or `custom`.
    pub owner: String,
    pub store: Store,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SourceKind {
    /// One of the three folders in the game's `assets`.
    Game(&'static str),
    Default,
    Mod {
        theme: bool,
    },
    Custom,
}

impl SourceKind {
    pub fn is_plain_tree(self) -> bool {
        matches!(self, Self::Default | Self::Custom)
    }

    /// Whether its modifier domain is `default` rather than `custom`.
    pub fn is_default(self) -> bool {
        matches!(self, Self::Game(_) | Self::Default)
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Entry {
    pub name: String,
    pub is_folder: bool,
}

/// A tree of files. Paths in it use `/`, and its top is the empty path.
pub struct Store {
    pub root: PathBuf,
    backing: Backing,
    /// A file that packmill made from others of this store: its path and content.
    pub made: Option<(&'static str, Vec<u8>)>,
}

enum Backing {
    Folder(Arc<Disk>),
    Zip(zip::Zip),
}

pub fn join(folder: &str, name: &str) -> String {
    if folder.is_empty() { name.to_owned() } else { [folder, "/", name].concat() }
}

/// As [`Path::join`], with one allocation, and no separator before an empty path.
fn below(root: &Path, path: &str) -> PathBuf {
    let mut joined = PathBuf::with_capacity(root.as_os_str().len() + 1 + path.len());
    joined.push(root);
    if !path.is_empty() {
        joined.push(path);
    }
    joined
}

pub fn has_extension(name: &str, extension: &str) -> bool {
    name.rsplit_once('.').is_some_and(|(_, found)| found.eq_ignore_ascii_case(extension))
}

fn too_large() -> io::Error {
    io::Error::new(io::ErrorKind::FileTooLarge, format!("it is larger than the limit of {} MiB", MAX_FILE_SIZE >> 20))
}

fn too_many_entries() -> io::Error {
    io::Error::other(format!("it has more than the limit of {MAX_ENTRIES} entries"))
}

impl Store {
    pub fn folder(disk: &Arc<Disk>, root: &Path) -> Self {
        Self { root: root.to_owned(), backing: Backing::Folder(Arc::clone(disk)), made: None }
    }

    pub fn zip(disk: &Disk, root: &Path) -> io::Result<Self> {
        Ok(Self { root: root.to_owned(), backing: Backing::Zip(zip::Zip::open(disk.open(root)?)?), made: None })
    }

    fn made_content(&self, path: &str) -> Option<Content<'_>> {
        self.made.as_ref().filter(|(made, _)| *made == path).map(|(_, bytes)| Content { bytes, digest: digest(bytes) })
    }

    /// Names in a zip that were left out because they would lead outside it.
    pub fn refused_names(&self) -> &[String] {
        match &self.backing {
            Backing::Zip(zip) => &zip.refused,
            Backing::Folder(_) => &[],
        }
    }

    fn on_disk(&self, path: &str) -> PathBuf {
        below(&self.root, path)
    }

    /// The name by which a user finds a file.
    pub fn display(&self, path: &str) -> String {
        display_path(&self.on_disk(path))
    }

    pub fn failure(&self, action: &str, path: &str, error: &io::Error) -> Diagnostic {
        let problem = Diagnostic::io(action, &self.on_disk(path), error);
        match (&self.backing, error.kind()) {
            (_, io::ErrorKind::FileTooLarge) => {
                problem.with_help("split the file, or leave it out with a routing rule")
            }
            (_, io::ErrorKind::Unsupported) => {
                problem.with_help("unpack the zip, or zip it again with the usual settings")
            }
            (Backing::Zip(_), _) => problem.with_help("download the zip again"),
            _ => problem,
        }
    }

    /// A folder's entries, sorted by name.
    pub fn list(&self, folder: &str) -> Result<Vec<Entry>, Box<Diagnostic>> {
        let listed = match &self.backing {
            _ if folder.bytes().filter(|&byte| byte == b'/').count() >= MAX_FOLDER_DEPTH => {
                Err(io::Error::other(format!("it lies more than {MAX_FOLDER_DEPTH} folders deep")))
            }
            Backing::Folder(disk) => disk.list(&self.root, folder),
            Backing::Zip(zip) => Ok(zip.list(folder)),
        };
        listed.map_err(|error| self.failure("list", folder, &error).into())
    }

    /// The path of every file below `folder`, in a fixed order, with an error for each folder that cannot be listed.
    /// Version control's and packmill's own folders are left out.
    pub fn walk(&self, folder: &str) -> Vec<Result<String, Box<Diagnostic>>> {
        let entries = match self.list(folder) {
            Ok(entries) => entries,
            Err(error) => return vec![Err(error)],
        };
        let (folders, files): (Vec<_>, Vec<_>) = entries
            .iter()
            .filter(|entry| !matches!(&*entry.name, ".git" | ".packmill"))
            .partition(|entry| entry.is_folder);
        let below: Vec<_> = folders.par_iter().map(|entry| self.walk(&join(folder, &entry.name))).collect();
        files.iter().map(|entry| Ok(join(folder, &entry.name))).chain(below.into_iter().flatten()).collect()
    }

    pub fn read<'a>(&'a self, arena: &'a Bump, path: &str) -> io::Result<Content<'a>> {
        if let Some(content) = self.made_content(path) {
            return Ok(content);
        }
        match &self.backing {
            Backing::Folder(disk) => disk.read(arena, self.on_disk(path)),
            Backing::Zip(zip) => zip.read(arena, path),
        }
    }

    /// The digest that [`Store::read`] would give, if that is known without reading the file.
    pub fn known_digest(&self, path: &str) -> Option<Digest> {
        match &self.backing {
            Backing::Folder(disk) => disk.known_digest(self.on_disk(path)),
            Backing::Zip(zip) => zip.digest(path),
        }
    }
}

#[derive(Clone, Copy)]
pub struct Content<'a> {
    pub bytes: &'a [u8],
    pub digest: Digest,
}

impl<'a> Content<'a> {
    pub fn text(&self, arena: &'a Bump) -> &'a str {
        crate::json::decode_in(arena, self.bytes)
    }
}
