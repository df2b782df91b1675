//! All sources laid over each other as one tree of output paths.
//!
//! A folder is listed when something first looks into it, by whichever thread gets there: a real build needs only a
//! quarter of a pack's folders.

mod animals;
mod garbled;
mod language;
mod mount;
mod routing;
mod unseen;

use std::collections::BTreeMap;
use std::sync::{Mutex, OnceLock};

use bumpalo::Bump;
use rayon::prelude::*;

pub use language::is_language_file;
pub use mount::{Mounted, mount};
pub use routing::Rerouted;

use super::Phase;
use super::category::push_sort_key;
use super::mods::WrittenKind;
use super::source::{Content, Digest, Memo, Source, SourceKind, has_extension, join};
use crate::diagnostic::Diagnostic;
use crate::json::Dialect;

pub struct Catalog {
    /// Lowest first.
    pub sources: Vec<Source>,
    /// The output path of every file that a plain tree supplies, sorted.
    pub plain_paths: Vec<String>,
    pub memo: Memo,
    root: Folder,
    /// What is found only on the way, such as a folder that cannot be listed.
    problems: Mutex<Vec<Diagnostic>>,
}

#[derive(Debug)]
pub struct File {
    /// The output path.
    pub path: String,
    /// The last source to have this path.
    pub supply: Supply,
    /// The earlier ones, lowest first.
    pub replaced: Vec<Supply>,
    /// If `supply` is a fix mod's corrected copy: the file that it stands for, which is not among the replaced.
    corrected: Option<Box<Supply>>,
}

/// A file or folder in one source.
#[derive(Clone, Debug)]
pub struct Supply {
    /// An index into [`Catalog::sources`].
    pub source: usize,
    pub path: String,
}

/// How a build treats a file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Role {
    /// It comes from the game or a mod, and is written only if something changes it.
    Asset,
    /// A plain tree's `.json` file: it must parse, and is always written.
    Document,
    /// Any other file of a plain tree, which is copied.
    Attachment,
    /// Part of the master config.
    Master,
    /// One of the pack's own patch files.
    OwnPatches,
}

impl Role {
    pub fn is_control(self) -> bool {
        matches!(self, Self::Master | Self::OwnPatches)
    }
}

pub struct Folder {
    /// The output path.
    pub path: String,
    seed: Mutex<Seed>,
    listing: OnceLock<Listing>,
}

/// What is known of a folder before it is listed.
#[derive(Default)]
struct Seed {
    /// Folders of sources whose whole content belongs here.
    parts: Vec<Supply>,
    folders: BTreeMap<String, Seed>,
    files: Vec<File>,
}

/// Both lists are sorted by path.
pub struct Listing {
    pub folders: Vec<Folder>,
    pub files: Vec<File>,
}

impl Seed {
    fn below(&mut self, folder: &str) -> &mut Self {
        folder
            .split('/')
            .filter(|name| !name.is_empty())
            .fold(self, |seed, name| seed.folders.entry(name.to_owned()).or_default())
    }
}

impl Folder {
    fn new(path: String, seed: Seed) -> Self {
        Self { path, seed: Mutex::new(seed), listing: OnceLock::new() }
    }

    pub fn name(&self) -> &str {
        split_name(&self.path).1
    }
}

impl File {
    pub fn new(path: String, supply: Supply) -> Self {
        Self { path, supply, replaced: Vec::new(), corrected: None }
    }

    /// The file as its mod ships it.
    pub fn original(&self) -> &Supply {
        self.corrected.as_deref().unwrap_or(&self.supply)
    }

    pub fn name(&self) -> &str {
        split_name(&self.path).1
    }

    /// Sorts as the game's asset table does: by first source, then with subfolders before files.
    pub fn table_position(&self) -> (usize, Vec<u8>) {
        let (folder, name) = split_name(&self.path);
        let mut key = Vec::with_capacity(self.path.len() + 16);
        for part in folder.split('/') {
            key.push(0);
            push_sort_key(part, &mut key);
            key.push(0);
        }
        key.push(1);
        push_sort_key(name, &mut key);
        (self.replaced.first().unwrap_or(self.original()).source, key)
    }
}

/// A path's folder and its last name.
pub fn split_name(path: &str) -> (&str, &str) {
    memchr::memrchr(b'/', path.as_bytes()).map_or(("", path), |slash| (&path[..slash], &path[slash + 1..]))
}

/// Files that the game never takes for assets.
fn is_litter(name: &str) -> bool {
    name.starts_with('.') || name.eq_ignore_ascii_case("thumbs.db") || has_extension(name, "psd")
}

impl Catalog {
    pub fn source(&self, file: &File) -> &Source {
        &self.sources[file.supply.source]
    }

    /// The name by which a user finds the file that is read.
    pub fn display(&self, supply: &Supply) -> String {
        self.sources[supply.source].store.display(&supply.path)
    }

    /// Stands for a file as it was saved, in the memo.
    pub fn version(&self, supply: &Supply) -> Digest {
        self.sources[supply.source].store.version(&supply.path)
    }

    pub fn read<'a>(&self, file: &File, arena: &'a Bump) -> Result<Content<'a>, Box<Diagnostic>> {
        let source = self.source(file);
        let path = &file.supply.path;
        source.store.read(arena, path).map_err(|error| {
            self.memo.spoil();
            Box::new(source.store.failure("read", path, &error).in_mod(&source.owner))
        })
    }

    /// The game reads assets and patches; Hungry Animals' parser reads the rest.
    pub fn dialect(&self, file: &File) -> Dialect {
        let is_games = matches!(self.role(file), Role::Asset | Role::OwnPatches) || file.path.starts_with("assets/");
        if is_games { Dialect::Game } else { Dialect::Gson }
    }

    pub fn role(&self, file: &File) -> Role {
        let kind = self.source(file).kind;
        if !kind.is_plain_tree() {
            return Role::Asset;
        }
        match file.path.split_once('/').map(|(top, _)| top) {
            Some("master") => Role::Master,
            Some(top) if kind == SourceKind::Custom && Phase::ALL.iter().any(|phase| phase.folder() == top) => {
                Role::OwnPatches
            }
            _ if file.path.ends_with(".json") => Role::Document,
            _ => Role::Attachment,
        }
    }

    pub fn listing<'c>(&'c self, folder: &'c Folder) -> &'c Listing {
        folder.listing.get_or_init(|| self.list(folder))
    }

    fn list(&self, folder: &Folder) -> Listing {
        let Seed { parts, mut folders, mut files } =
            folder.seed.lock().map(|mut seed| std::mem::take(&mut *seed)).unwrap_or_default();
        for part in parts {
            let source = &self.sources[part.source];
            let entries = source.store.list(&part.path).unwrap_or_else(|problem| {
                self.report(problem.in_mod(&source.owner));
                Vec::new()
            });
            for entry in entries.into_iter().filter(|entry| entry.is_folder || !is_litter(&entry.name)) {
                let supply = Supply { source: part.source, path: join(&part.path, &entry.name) };
                let name = source.output_name(entry.name);
                if entry.is_folder {
                    folders.entry(name).or_default().parts.push(supply);
                } else {
                    files.push(File::new(join(&folder.path, &name), supply));
                }
            }
        }
        files.sort_by(|a, b| a.path.cmp(&b.path).then(a.supply.source.cmp(&b.supply.source)));
        files.dedup_by(|later, kept| {
            let same = later.path == kept.path;
            if same {
                let earlier = std::mem::replace(&mut kept.supply, later.supply.clone());
                if self.sources[later.supply.source].owner == WrittenKind::Fix.mod_id() {
                    kept.corrected = Some(Box::new(earlier));
                } else {
                    kept.replaced.push(kept.corrected.take().map_or(earlier, |original| *original));
                }
            }
            same
        });
        let folders = folders.into_iter().map(|(name, seed)| Folder::new(join(&folder.path, &name), seed)).collect();
        Listing { folders, files }
    }

    pub fn folder(&self, path: &str) -> Option<&Folder> {
        let mut names = path.split('/').filter(|_| !path.is_empty());
        names.try_fold(&self.root, |parent, name| self.subfolder(parent, name))
    }

    pub fn subfolder<'c>(&'c self, parent: &'c Folder, name: &str) -> Option<&'c Folder> {
        let folders = &self.listing(parent).folders;
        let start = parent.path.len() + usize::from(!parent.path.is_empty());
        folders.binary_search_by(|folder| folder.path[start..].cmp(name)).ok().map(|at| &folders[at])
    }

    pub fn subfolders(&self, path: &str) -> &[Folder] {
        self.folder(path).map_or(&[], |folder| &self.listing(folder).folders)
    }

    pub fn files_in(&self, path: &str) -> &[File] {
        self.folder(path).map_or(&[], |folder| &self.listing(folder).files)
    }

    pub fn file(&self, path: &str) -> Option<&File> {
        let files = self.files_in(split_name(path).0);
        files.binary_search_by(|file| file.path.as_str().cmp(path)).ok().map(|at| &files[at])
    }

    /// Every file whose path starts with `prefix`, in a fixed order.
    pub fn files_with_prefix(&self, prefix: &str) -> Vec<&File> {
        let mut found = Vec::new();
        if let Some(folder) = self.folder(split_name(prefix).0) {
            self.gather(folder, prefix, &mut found);
        }
        found
    }

    pub fn files_below<'c>(&'c self, folder: &'c Folder) -> Vec<&'c File> {
        let mut found = Vec::new();
        self.gather(folder, "", &mut found);
        found
    }

    fn gather<'c>(&'c self, folder: &'c Folder, prefix: &str, found: &mut Vec<&'c File>) {
        let Listing { folders, files } = self.listing(folder);
        found.extend(with_prefix(files, prefix, |file| &file.path));
        for folder in with_prefix(folders, prefix, |folder| &folder.path) {
            self.gather(folder, "", found);
        }
    }

    /// Lists a folder and all below it on every thread, ahead of a search that will need them.
    pub fn preload(&self, folder: &Folder) {
        self.listing(folder).folders.par_iter().for_each(|folder| self.preload(folder));
    }

    pub fn preload_all(&self) {
        self.preload(&self.root);
    }

    fn report(&self, problem: Diagnostic) {
        if let Ok(mut problems) = self.problems.lock() {
            problems.push(problem);
        }
    }

    pub fn problems(&self) -> Vec<Diagnostic> {
        let mut problems = self.problems.lock().map(|problems| problems.clone()).unwrap_or_default();
        problems.sort_by_cached_key(ToString::to_string);
        problems.dedup();
        problems
    }
}

fn with_prefix<'s, T>(sorted: &'s [T], prefix: &str, path: impl Fn(&T) -> &str) -> &'s [T] {
    if prefix.is_empty() {
        return sorted;
    }
    let rest = &sorted[sorted.partition_point(|item| path(item) < prefix)..];
    &rest[..rest.partition_point(|item| path(item).starts_with(prefix))]
}
