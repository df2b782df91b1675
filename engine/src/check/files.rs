//! Files that hide each other, and names that the game cannot reach.

use bumpalo::Bump;
use rayon::prelude::*;

use super::known_mods::{KnownMods, compatibility_folder, is_base};
use crate::diagnostic::{Code, Diagnostic, Location, Severity};
use crate::pack::catalog::{File, Folder, Supply};
use crate::pack::category::{Category, asset_name, split_asset};
use crate::pack::source::SourceKind;
use crate::pack::{Phase, Side};

/// One source's file that another takes the place of.
struct Hidden<'w> {
    /// The name that both have.
    path: &'w str,
    loser: &'w Supply,
    winner: &'w File,
}

/// With `only_on`, just the categories of that side alone are looked at.
pub fn survey(known: &KnownMods, only_on: Option<Side>) -> Vec<Diagnostic> {
    let catalog = &known.plan.workspace.catalog;
    let assets = &known.plan.assets;
    let Some(root) = catalog.folder("assets") else { return Vec::new() };
    let is_wanted = |folder: &&Folder| {
        let category = Category::named(folder.name(), known.plan.workspace.loader);
        only_on.is_none_or(|side| category.is_some_and(|category| category.sides == side.bit()))
    };
    let domains = catalog.listing(root).folders.iter();
    let folders: Vec<_> = domains.flat_map(|domain| &catalog.listing(domain).folders).filter(is_wanted).collect();
    folders.par_iter().for_each(|folder| catalog.preload(folder));
    let files: Vec<_> = folders.into_iter().flat_map(|folder| catalog.files_below(folder)).collect();
    let mut hidden = Vec::new();
    for &file in &files {
        let path = assets.real_path(file);
        if compatibility_folder(file).is_none_or(|id| known.plan.workspace.has_mod(id)) {
            hidden.extend(file.replaced.iter().map(|loser| Hidden { path, loser, winner: file }));
        }
        if let Some(winner) = assets.placed_at(path).filter(|&winner| !std::ptr::eq(winner, file)) {
            hidden.push(Hidden { path, loser: &file.supply, winner });
        }
    }
    let mut found: Vec<_> = hidden.par_iter().filter_map(|hidden| hidden.describe(known)).collect();
    let (twins, mut unreachable): (Vec<_>, Vec<_>) = files
        .iter()
        .filter_map(|file| capitals(known, file))
        .partition(|problem| problem.severity == Severity::Warning);
    unreachable.sort_by(|a, b| a.mod_id.cmp(&b.mod_id));
    found.extend(twins.into_iter().chain(unreachable.chunk_by(|a, b| a.mod_id == b.mod_id).map(first_of)));
    found
}

fn first_of(alike: &[Diagnostic]) -> Diagnostic {
    let mut first = alike[0].clone();
    if alike.len() > 1 {
        first.message += &format!(" (one of {} such files in this mod)", alike.len());
    }
    first
}

fn category(path: &str) -> &str {
    split_asset(path).and_then(|(_, rest)| rest.split('/').next()).unwrap_or_default()
}

fn is_patch_file(path: &str) -> bool {
    Phase::ALL.iter().any(|phase| phase.folder() == category(path))
}

/// Whether a file of this name only says what to do to others, and is no content itself.
pub fn only_directs(path: &str) -> bool {
    is_patch_file(path) || category(path) == "compatibility"
}

/// The first line of a file. Programs that read findings count on a line.
fn top_of(file: String) -> Location {
    Location { line: Some(1), column: Some(1), ..Location::file(file) }
}

impl Hidden<'_> {
    fn describe(&self, known: &KnownMods) -> Option<Diagnostic> {
        let catalog = &known.plan.workspace.catalog;
        let loser = &*catalog.sources[self.loser.source].owner;
        let winner = catalog.source(self.winner);
        let is_patches = is_patch_file(self.path);
        // The game reads the language files of every source, whatever their names.
        let is_routine = is_base(loser) || loser == winner.owner || category(self.path) == "lang";
        if (is_routine && !is_patches) || self.is_identical(known) {
            return None;
        }
        let names_loser = split_asset(&self.winner.path).is_some_and(|(domain, _)| domain == loser);
        let is_for_loser = compatibility_folder(self.winner) == Some(loser);
        let is_meant = winner.kind.is_plain_tree()
            || (names_loser && !is_base(loser))
            || (is_for_loser && !is_patches)
            || (known.builds_on(&winner.owner, loser) && loser != winner.owner);
        let places = [self.loser, &self.winner.supply].map(|supply| top_of(catalog.display(supply)));
        let mut problem = if is_patches {
            shadowed(self.path, [loser, &winner.owner], places)
        } else {
            replaced(self.path, [loser, &winner.owner], places)
        };
        if is_meant
            || !(is_patches || self.path.ends_with(".json"))
            || winner.kind == (SourceKind::Mod { theme: true }) && !is_patches
        {
            problem.severity = Severity::Note;
        }
        Some(problem.with_target(asset_name(self.path)))
    }

    fn is_identical(&self, known: &KnownMods) -> bool {
        let sources = &known.plan.workspace.catalog.sources;
        let arena = Bump::new();
        let [loser, winner] = [self.loser, &self.winner.supply]
            .map(|supply| sources[supply.source].store.read(&arena, &supply.path).ok().map(|content| content.bytes));
        loser.is_some() && loser == winner
    }
}

fn shadowed(path: &str, [loser, winner]: [&str; 2], [lost, kept]: [Location; 2]) -> Diagnostic {
    let message = format!("no patch of this file runs: a file of `{winner}` has the same name, {}", asset_name(path));
    let help = if is_base(loser) {
        format!("unless `{winner}` means to switch the game's patches off, it must rename its file")
    } else {
        let name = crate::pack::catalog::split_name(path).1;
        format!("give one of them a name of its own, such as {loser}-{name}")
    };
    Diagnostic::warning(Code::ShadowedPatchFile, message)
        .with_help(help)
        .in_mod(loser)
        .with_other_mod(winner)
        .at(lost)
        .with_related("this file takes its place", Some(winner), Some(kept))
}

fn replaced(path: &str, [loser, winner]: [&str; 2], [lost, kept]: [Location; 2]) -> Diagnostic {
    let message = format!("this file replaces all of {}, and so discards the version of `{loser}`", asset_name(path));
    let help = if path.ends_with(".json") {
        "ship a patch with only your changes in place of the whole file, so that both mods' changes count"
    } else {
        "only one can stand, and the later mod's does; to choose, put the one that you want in the pack's custom tree"
    };
    Diagnostic::warning(Code::Overwritten, message)
        .with_help(help)
        .in_mod(winner)
        .with_other_mod(loser)
        .at(kept)
        .with_related("this file is never read", Some(loser), Some(lost))
}

/// A patch file runs under any name, and a language's name may have capitals.
fn capitals(known: &KnownMods, file: &File) -> Option<Diagnostic> {
    let plan = known.plan;
    let catalog = &known.plan.workspace.catalog;
    let is_suspect =
        file.path.contains(char::is_uppercase) && matches!(catalog.source(file).kind, SourceKind::Mod { .. });
    let path = is_suspect.then(|| plan.assets.real_path(file))?;
    if !path.ends_with(".json") || only_directs(path) || category(path) == "lang" {
        return None;
    }
    let name = asset_name(path);
    let lowered = path.to_lowercase();
    let problem = match plan.assets.get(&lowered) {
        Some(other) => Diagnostic::warning(
            Code::CapitalsInPath,
            format!(
                "{name} has capitals, so it does not replace the file of `{}` but stands beside it",
                plan.owner(other)
            ),
        ),
        None => Diagnostic::note(Code::CapitalsInPath, format!("{name} has capitals, so no patch can name it")),
    };
    let help = format!("rename it to {}", asset_name(&lowered));
    Some(problem.with_help(help).in_mod(plan.owner(file)).at(top_of(catalog.display(&file.supply))).with_target(name))
}
