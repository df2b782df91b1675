//! Loads the mods and a draft as the game would: with no rules, plain trees or modifiers.

use std::ffi::OsStr;
use std::fs::File;
use std::path::{Path, PathBuf};

use rayon::prelude::*;
use tempfile::TempDir;

use super::correction::{self, Change};
use super::draft::{self, Draft, MOD_ID};
use super::goal::{self, Goal, Standing};
use crate::diagnostic::{Diagnostic, Result};
use crate::pack::catalog;
use crate::pack::category::asset_name;
use crate::pack::jobs::{self, Scratch};
use crate::pack::output::{Archive, Effort};
use crate::pack::plan::Plan;
use crate::pack::planner::Planned;
use crate::pack::{Loader, Pack};

pub struct Trial {
    game: Pack,
    zip: PathBuf,
    _folder: TempDir,
}

impl Trial {
    /// `file_name` decides the draft's place among the mods of its wave.
    pub fn new(pack: &Pack, file_name: &OsStr) -> Result<Self> {
        let folder = tempfile::tempdir().map_err(|error| Diagnostic::io("write in", &std::env::temp_dir(), &error))?;
        let zip = folder.path().join(file_name);
        let Pack { game, mut mods, game_version, world_config, .. } = pack.clone();
        mods.push(zip.clone());
        Ok(Self { game: Pack { game, mods, game_version, world_config, ..Pack::default() }, zip, _folder: folder })
    }

    /// Runs `look` on what the game makes of each side.
    pub fn load<T: Send>(
        &self,
        draft: &Draft,
        loader: Loader,
        goals: &[Goal; 2],
        look: impl Fn(&Plan, &Goal) -> T + Sync,
    ) -> Result<[T; 2]> {
        write(draft, &self.zip)?;
        let load = |goal: &Goal| {
            let game = Pack { loader: Some(loader), side: goal.side(), ..self.game.clone() };
            Planned::once(&game).map(|planned| look(planned.plan(), goal))
        };
        let (server, client) = rayon::join(|| load(&goals[0]), || load(&goals[1]));
        Ok([server?, client?])
    }
}

fn write(draft: &Draft, path: &Path) -> Result<()> {
    let file = File::create(path).map_err(|error| Diagnostic::io("create", path, &error))?;
    draft.with_files(|files| Archive::new(&file, path).fill(files, Effort::Store))
}

/// Tells the files that the baked mod replaces from those that replace its own.
pub struct Precedence(Option<usize>);

impl Precedence {
    pub fn of(game: &Plan) -> Self {
        Self(game.workspace.catalog.sources.iter().position(|source| source.owner == MOD_ID))
    }

    pub fn beats(&self, file: &catalog::File) -> bool {
        Some(file.supply.source) <= self.0
    }
}

/// An asset that the game does not see as the pack has it.
pub struct Difference {
    pub path: String,
    pub gap: Gap,
    /// The mod whose file the game reads.
    pub owner: Option<String>,
}

pub enum Gap {
    /// The pack has no such asset.
    Surplus,
    /// `file` is how a patch names it.
    Patchable { file: String, changes: Vec<Change> },
    /// The game lacks it, or cannot patch it into shape.
    Unpatchable,
}

/// An asset that neither load touches comes from the same file in both, and is not opened.
pub fn differences(game: &Plan, goal: &Goal, goals: &[Goal; 2]) -> Vec<Difference> {
    let jobs = jobs::list(game, false);
    let mut paths: Vec<&str> = jobs.iter().filter_map(|job| job.output).collect();
    goals.iter().for_each(|goal| paths.extend(goal.touched()));
    paths.retain(|path| Standing::of(path).is_asset_on(goal.side()) && !draft::is_own(path));
    paths.sort_unstable();
    paths.dedup();
    let compare = |scratch: &mut Scratch, path: &str| {
        let gap = gap(game, goal, path, scratch)?;
        let owner = goal::holder(game, path).map(|file| game.owner(file).to_owned());
        Some(Difference { path: path.to_owned(), gap, owner })
    };
    paths.into_par_iter().with_min_len(16).map_init(Scratch::default, compare).flatten_iter().collect()
}

fn gap(game: &Plan, goal: &Goal, path: &str, scratch: &mut Scratch) -> Option<Gap> {
    let Some(file) = goal::holder(game, path) else { return goal.has(path).then_some(Gap::Unpatchable) };
    let Some(wanted) = goal.content(path, scratch) else { return (!goal.has(path)).then_some(Gap::Surplus) };
    scratch.arena.reset();
    let Ok(saved) = game.workspace.catalog.read(file, &scratch.arena) else { return Some(Gap::Unpatchable) };
    if game.edits_on(file).is_empty() && *saved.bytes == *wanted {
        return None;
    }
    let takes_patches = path.ends_with(".json")
        && correction::parse(&scratch.arena, saved.bytes).is_some_and(|saved| saved.oddities.leading_comment.is_none());
    let actual = goal::content(game, path, scratch).filter(|actual| **actual != *wanted)?;
    let roots = correction::parse(&scratch.arena, &actual).zip(correction::parse(&scratch.arena, &wanted));
    match roots.and_then(|(actual, wanted)| correction::changes(&actual.root, &wanted.root)) {
        Some(changes) if changes.is_empty() => None,
        Some(changes) if takes_patches => {
            Some(address(game, path, file).map_or(Gap::Unpatchable, |file| Gap::Patchable { file, changes }))
        }
        _ => Some(Gap::Unpatchable),
    }
}

/// The game lower-cases a patch's `file`, so a name with capitals needs a wildcard that matches nothing else.
fn address(game: &Plan, path: &str, file: &catalog::File) -> Option<String> {
    if draft::is_lower_case(path) {
        return Some(asset_name(path));
    }
    let prefix = &file.path[..file.path.find(draft::has_lower_case_form)?];
    (game.assets.with_prefix(prefix).len() == 1).then(|| asset_name(prefix) + "*")
}
