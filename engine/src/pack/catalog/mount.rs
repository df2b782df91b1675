//! Decides where each source's folders and files stand in the catalog.

use std::sync::Mutex;

use rayon::prelude::*;

use super::routing::{Rerouted, Routing, refuse_collisions};
use super::{Catalog, File, Folder, Seed, Supply, animals, is_litter, split_name, unseen};
use crate::diagnostic::{Diagnostic, Result};
use crate::pack::category::{Category, JSON_PATCHES, JSON_PATCHES_LIB, split_asset};
use crate::pack::source::{Disk, Entry, Source, SourceKind, join};
use crate::pack::{Loader, Pack, Phase};

pub struct Mounted {
    pub catalog: Catalog,
    /// The files that a rule skipped or moved.
    pub rerouted: Vec<Rerouted>,
    /// The first source with a `prepatches` or `postpatches` folder, and that folder.
    pub phase_folder: Option<Supply>,
    pub problems: Vec<Diagnostic>,
}

pub fn mount(
    mut sources: Vec<Source>,
    pack: &Pack,
    loader: Loader,
    game_version: &str,
    disk: &Disk,
) -> Result<Mounted> {
    let mut problems = Vec::new();
    animals::make_room(&mut sources);
    let routing = Routing::load(pack, game_version, &sources, disk, &mut problems)?;
    let has_json_patches = sources.iter().any(|source| source.owner == JSON_PATCHES_LIB);
    let mount_one = |(index, source)| {
        let mut mounter =
            Mounter { index, source, pack, loader, has_json_patches, routing: &routing, mounts: Mounts::default() };
        mounter.run()?;
        refuse_collisions(source, &mounter.mounts.rerouted).map(|()| mounter.mounts)
    };
    let mounts: Vec<Result<Mounts>> = sources.par_iter().enumerate().map(mount_one).collect();
    let mut root = Seed::default();
    let mut rerouted = Vec::new();
    let mut phase_folder = None;
    let mut plain_paths = Vec::new();
    for (index, mounts) in mounts.into_iter().enumerate() {
        let mut mounts = mounts?;
        if sources[index].kind == SourceKind::Default {
            animals::join_lists(&mut mounts.files, &mut sources)?;
        }
        if sources[index].kind.is_plain_tree() {
            plain_paths.extend(mounts.files.iter().map(|file| file.path.clone()));
        }
        for (path, supply) in mounts.folders {
            root.below(&path).parts.push(supply);
        }
        for file in mounts.files {
            root.below(split_name(&file.path).0).files.push(file);
        }
        rerouted.append(&mut mounts.rerouted);
        problems.append(&mut mounts.problems);
        phase_folder = phase_folder.or(mounts.phase_folder);
    }
    problems.extend(routing.idle_scopes(&sources));
    plain_paths.sort_unstable();
    plain_paths.dedup();
    let root = Folder::new(String::new(), root);
    let catalog = Catalog { sources, plain_paths, memo: disk.memo.clone(), root, problems: Mutex::default() };
    Ok(Mounted { catalog, rerouted, phase_folder, problems })
}

#[derive(Default)]
struct Mounts {
    /// Folders that need not be listed yet, with their output paths.
    folders: Vec<(String, Supply)>,
    files: Vec<File>,
    rerouted: Vec<Rerouted>,
    phase_folder: Option<Supply>,
    problems: Vec<Diagnostic>,
}

struct Mounter<'m> {
    index: usize,
    source: &'m Source,
    pack: &'m Pack,
    loader: Loader,
    has_json_patches: bool,
    routing: &'m Routing,
    mounts: Mounts,
}

impl Mounter<'_> {
    fn run(&mut self) -> Result<()> {
        match self.source.kind {
            SourceKind::Game(folder) => self.folder(&join("assets", folder), "assets/game"),
            SourceKind::Mod { .. } => self.domains(),
            SourceKind::Default | SourceKind::Custom => self.source.store.walk("").into_iter().try_for_each(|path| {
                let path = path.map_err(|problem| *problem)?;
                self.file(path.clone(), path)
            }),
        }
    }

    fn domains(&mut self) -> Result<()> {
        for domain in self.list("assets").into_iter().filter(|entry| entry.is_folder) {
            let folder = join("assets", &domain.name);
            let entries = self.list(&folder);
            self.mounts.problems.extend(unseen::in_domain(self.source, &domain.name, &entries));
            self.entries(entries, &folder, &folder.to_lowercase())?;
        }
        Ok(())
    }

    /// A mod need not have assets, nor the game all three folders.
    fn list(&mut self, folder: &str) -> Vec<Entry> {
        let store = &self.source.store;
        store.list(folder).unwrap_or_else(|problem| {
            if store.root.join(folder).is_dir() {
                self.mounts.problems.push(problem.in_mod(&self.source.owner));
            }
            Vec::new()
        })
    }

    fn folder(&mut self, folder: &str, output_folder: &str) -> Result<()> {
        let entries = self.list(folder);
        self.entries(entries, folder, output_folder)
    }

    /// Goes down only as far as the categories, unless a rule reaches further.
    fn entries(&mut self, entries: Vec<Entry>, folder: &str, output_folder: &str) -> Result<()> {
        let is_domain = split_asset(output_folder).is_none();
        // A mod's category folder with capitals is not loaded, even where the rest of its paths are lower-cased.
        let keeps_case = is_domain && matches!(self.source.kind, SourceKind::Mod { .. });
        for entry in entries {
            let path = join(folder, &entry.name);
            let name = if keeps_case { entry.name } else { self.source.output_name(entry.name) };
            let output = join(output_folder, &name);
            if !entry.is_folder {
                if !is_litter(&name) {
                    self.file(path, output)?;
                }
                continue;
            }
            if is_domain && [Phase::Pre, Phase::Post].iter().any(|phase| phase.folder() == name) {
                self.mounts.phase_folder.get_or_insert_with(|| Supply { source: self.index, path: path.clone() });
            }
            if is_domain && name == JSON_PATCHES && !self.has_json_patches {
                self.mounts.problems.push(unseen::without_library(self.source, &path));
                continue;
            }
            if !self.routing.leaves_alone(&output) {
                self.folder(&path, &output)?;
            } else if self.is_visible(&output) {
                self.mounts.folders.push((output, Supply { source: self.index, path }));
            }
        }
        Ok(())
    }

    /// Whether an asset source may supply this path on the side being built.
    fn is_visible(&self, output: &str) -> bool {
        let Some((_, rest)) = split_asset(output) else { return !output.starts_with("assets/") };
        let is_theme = self.source.kind == SourceKind::Mod { theme: true };
        Category::of(rest, self.loader).is_some_and(|category| {
            category.sides & self.pack.side.bit() != 0 && (category.open_to_themes || !is_theme)
        })
    }

    fn file(&mut self, path: String, output: String) -> Result<()> {
        let supply = Supply { source: self.index, path };
        let Some(output) = self.routing.route(&supply, output, &mut self.mounts.rerouted)? else { return Ok(()) };
        let lies_in_category = split_asset(&output).is_none_or(|(_, rest)| rest.contains('/'));
        if self.source.kind.is_plain_tree() || (lies_in_category && self.is_visible(&output)) {
            self.mounts.files.push(File::new(output, supply));
        }
        Ok(())
    }
}
