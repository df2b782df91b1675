//! The game's asset table: the catalog, plus the second names that the compatibility step gives.

use std::collections::BTreeMap;
use std::ops::Bound;

use ahash::AHashMap;
use rayon::prelude::*;

use crate::diagnostic::{Code, Diagnostic, Location};
use crate::pack::catalog::{Catalog, File, Folder};
use crate::pack::category::{Category, JSON_PATCHES, JSON_PATCHES_LIB, asset_path, split_asset};
use crate::pack::source::SourceKind;
use crate::pack::workspace::Workspace;

/// A file's identity. A compatibility file has two names, but is one document.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct FileKey(usize);

impl FileKey {
    pub fn of(file: &File) -> Self {
        Self(std::ptr::from_ref(file).addr())
    }
}

/// A file under one of its names.
#[derive(Clone, Copy, Debug)]
pub struct Asset<'w> {
    /// An output path.
    pub path: &'w str,
    pub file: &'w File,
}

impl<'w> From<&'w File> for Asset<'w> {
    fn from(file: &'w File) -> Self {
        Self { path: &file.path, file }
    }
}

pub struct Assets<'w> {
    catalog: &'w Catalog,
    /// The file under each placed name, and the number of the name's first placing.
    placed: BTreeMap<&'w str, (&'w File, usize)>,
    real_paths: AHashMap<FileKey, &'w str>,
}

impl<'w> Assets<'w> {
    pub(super) fn new(catalog: &'w Catalog) -> Self {
        Self { catalog, placed: BTreeMap::new(), real_paths: AHashMap::new() }
    }

    pub fn get(&self, path: &str) -> Option<&'w File> {
        self.placed_at(path).or_else(|| self.catalog.file(path))
    }

    /// The file that the compatibility step gave this name.
    pub fn placed_at(&self, path: &str) -> Option<&'w File> {
        self.placed.get(path).map(|&(file, _)| file)
    }

    /// In a fixed order.
    pub fn with_prefix(&self, prefix: &str) -> Vec<Asset<'w>> {
        let unplaced =
            self.catalog.files_with_prefix(prefix).into_iter().filter(|file| !self.placed.contains_key(&*file.path));
        let placed = self
            .placed
            .range::<str, _>((Bound::Included(prefix), Bound::Unbounded))
            .take_while(|(path, _)| path.starts_with(prefix));
        unplaced.map(Asset::from).chain(placed.map(|(path, &(file, _))| Asset { path, file })).collect()
    }

    /// The files that the compatibility step placed, under their real names.
    pub fn placed(&self) -> impl Iterator<Item = Asset<'w>> {
        self.placed.iter().map(|(path, &(file, _))| Asset { path, file })
    }

    /// A file's real name, which for a compatibility file is where it was placed.
    pub fn real_path(&self, file: &'w File) -> &'w str {
        self.real_paths.get(&FileKey::of(file)).copied().unwrap_or(&file.path)
    }

    /// Where a file is written, or `None` if another has taken its name.
    pub fn output_path(&self, file: &'w File) -> Option<&'w str> {
        Some(self.real_path(file)).filter(|path| self.get(path).is_some_and(|holder| std::ptr::eq(holder, file)))
    }

    /// The assets below `assets/*/<folder>`, in table order.
    fn in_every_domain(&self, folder: &str, roots: &[&'w Folder]) -> Vec<Asset<'w>> {
        let listed = roots.iter().flat_map(|root| self.catalog.files_below(root));
        let unplaced = listed.filter(|file| !self.placed.contains_key(&*file.path)).map(Asset::from);
        let is_inside = |path| {
            split_asset(path).and_then(|(_, rest)| rest.strip_prefix(folder)).is_some_and(|rest| rest.starts_with('/'))
        };
        let mut assets: Vec<_> = unplaced.chain(self.placed().filter(|asset| is_inside(asset.path))).collect();
        // A placed file keeps the position of the asset that it replaces, or else goes last.
        assets.par_sort_by_cached_key(|asset| match self.placed.get(asset.path) {
            Some(&(_, number)) => self.catalog.file(asset.path).map(File::table_position).ok_or(number),
            None => Ok(asset.file.table_position()),
        });
        assets
    }

    fn domain_folders(&self, name: &str) -> Vec<&'w Folder> {
        let domains = self.catalog.subfolders("assets").iter();
        domains.filter_map(|domain| self.catalog.subfolder(domain, name)).collect()
    }

    /// The assets of one category in all domains, in table order.
    pub fn in_category(&self, category: &str) -> Vec<Asset<'w>> {
        let roots = self.domain_folders(category);
        roots.par_iter().for_each(|root| self.catalog.preload(root));
        self.in_every_domain(category, &roots)
    }

    /// For each loaded mod `M`, gives every `D:compatibility/M/rest` the name `M:rest` too.
    pub fn place_compatibility_files(&mut self, workspace: &'w Workspace, problems: &mut Vec<Diagnostic>) {
        let (catalog, mut roots) = (self.catalog, AHashMap::<&str, Vec<&Folder>>::new());
        let folders: Vec<_> = self
            .domain_folders("compatibility")
            .par_iter()
            .flat_map_iter(|folder| &catalog.listing(folder).folders)
            .collect();
        folders.par_iter().filter(|folder| workspace.has_mod(folder.name())).for_each(|folder| catalog.preload(folder));
        for folder in folders {
            roots.entry(folder.name()).or_default().push(folder);
        }
        let mut has_nested = false;
        for id in workspace.mods.iter().map(|found| &*found.id) {
            let roots = roots.remove(id).unwrap_or_default();
            if roots.is_empty() && !has_nested {
                continue;
            }
            let folder = format!("compatibility/{id}");
            for Asset { path, file } in self.in_every_domain(&folder, &roots) {
                let rest = split_asset(path).map_or("", |(_, rest)| &rest[folder.len() + 1..]);
                let needs_library =
                    rest.split('/').next() == Some(JSON_PATCHES) && !workspace.has_mod(JSON_PATCHES_LIB);
                match Category::of(rest, workspace.loader).filter(|_| !needs_library) {
                    Some(category) if category.sides & workspace.pack.side.bit() != 0 => {
                        has_nested |= rest.starts_with("compatibility/");
                        self.place(workspace.arena().alloc_str(&asset_path(id, rest)), file);
                    }
                    Some(_) => {}
                    None => problems.push(unknown_category(catalog, file, &folder)),
                }
            }
        }
    }

    fn place(&mut self, path: &'w str, file: &'w File) {
        let number = self.placed.len();
        // The custom tree has the last word.
        if !self.catalog.file(path).is_some_and(|holder| self.catalog.source(holder).kind == SourceKind::Custom) {
            self.placed.entry(path).or_insert((file, number)).0 = file;
        }
        self.real_paths.insert(FileKey::of(file), path);
    }
}

fn unknown_category(catalog: &Catalog, file: &File, folder: &str) -> Diagnostic {
    Diagnostic::warning(
        Code::UnknownCategory,
        "this compatibility file lies in no asset category; packmill skips it, but the game stops on it",
    )
    .with_help(format!("move it into a category's folder, such as {folder}/patches"))
    .in_mod(&catalog.source(file).owner)
    .at(Location::file(catalog.display(&file.supply)))
}
