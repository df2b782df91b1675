//! Finds the file that a patch with a missing target was written for.
//!
//! A file of the same name is not always the right one. A candidate counts as sure only if it is the one file that
//! is akin to the missing one, and has the place that the patch's path leads to.

use std::sync::OnceLock;

use ahash::AHashMap;
use bumpalo::Bump;
use rayon::prelude::*;

use super::known_mods::KnownMods;
use crate::diagnostic::{Code, Correction, Diagnostic, Part};
use crate::json::{Dialect, Peek, Reader};
use crate::pack::catalog::{File, split_name};
use crate::pack::category::{asset_name, asset_path, split_asset};
use crate::pack::plan::{Asset, EditId, Plan};
use crate::pack::replay::Replay;
use crate::pack::source::key;

/// The files that are tried for one missing target, and those that a hint names.
const TRIED: usize = 8;
const NAMED: usize = 3;
/// A shorter name begins too many others.
const SHORTEST_STEM: usize = 3;
const TYPE_FOLDERS: [&str; 3] = ["blocktypes", "itemtypes", "entities"];

/// How a candidate is akin to the missing file, the closest first.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Kinship {
    /// It has the same path, in the domain of a mod that the patch's author builds on.
    Domain,
    Name,
    /// It defines the code that the missing file was named for.
    Code,
    /// Its name is the missing one's and more.
    LongerName,
}

/// The files among which a moved one may be: a domain's category, or one kind of its recipes.
struct Shelf<'w> {
    /// Sorted by name without `.json`.
    by_stem: Vec<(&'w str, Asset<'w>)>,
    by_code: OnceLock<AHashMap<String, Vec<Asset<'w>>>>,
}

pub fn refine(known: &KnownMods, problems: &mut [(Option<EditId>, Diagnostic)]) {
    let mut open = AHashMap::<_, Vec<_>>::new();
    for (id, problem) in problems {
        let is_settled = problem.facts.correction.as_ref().is_some_and(|correction| correction.is_sure);
        if let (Some(id), Code::MissingTarget, None, false) = (*id, problem.code, &problem.cause, is_settled)
            && let Some((domain, rest)) = problem.target.as_ref().and_then(|target| target.split_once(':'))
            && known.plan.assets.get(&asset_path(domain, rest)).is_none()
        {
            open.entry((asset_path(domain, rest), known.author(id))).or_default().push((id, problem));
        }
    }
    let mut shelves = AHashMap::new();
    for (path, _) in open.keys() {
        shelves.entry(shelf_of(path).to_owned()).or_insert_with_key(|prefix| Shelf::new(known.plan, prefix));
    }
    Vec::from_iter(open).into_par_iter().for_each(|((path, author), mut failures)| {
        if let Some((kinship, candidates)) = candidates(known, &shelves[shelf_of(&path)], &path, author) {
            advise(known, kinship, &candidates, &mut failures);
        }
    });
}

/// The start that a path shares with the others on its shelf.
fn shelf_of(path: &str) -> &str {
    let is_recipe = split_asset(path).is_some_and(|(_, rest)| rest.starts_with("recipes/"));
    let slash = path.match_indices('/').take(if is_recipe { 4 } else { 3 }).last();
    &path[..slash.map_or(0, |(at, _)| at + 1)]
}

fn stem(path: &str) -> &str {
    split_name(path).1.trim_end_matches(".json")
}

impl<'w> Shelf<'w> {
    fn new(plan: &Plan<'w>, prefix: &str) -> Self {
        let assets = plan.assets.with_prefix(prefix).into_iter().filter(|asset| asset.path.ends_with(".json"));
        let mut by_stem: Vec<_> = assets.map(|asset| (stem(asset.path), asset)).collect();
        by_stem.sort_by_key(|&(stem, asset)| (stem, asset.path));
        Self { by_stem, by_code: OnceLock::new() }
    }

    fn starting_with(&self, start: &str) -> impl Iterator<Item = (&'w str, Asset<'w>)> {
        let first = self.by_stem.partition_point(|&(stem, _)| stem < start);
        self.by_stem[first..].iter().copied().take(TRIED).take_while(move |(stem, _)| stem.starts_with(start))
    }

    fn defining(&self, plan: &Plan, code: &str) -> Vec<Asset<'w>> {
        let by_code = self.by_code.get_or_init(|| {
            let (mut by_code, mut arena) = (AHashMap::<_, Vec<_>>::new(), Bump::new());
            for &(_, asset) in &self.by_stem {
                arena.reset();
                let inputs = key(("code", plan.workspace.catalog.version(&asset.file.supply)));
                if let Some(code) = &*plan.memo().get(inputs, || code_of(plan, asset.file, &arena)) {
                    by_code.entry(code.clone()).or_default().push(asset);
                }
            }
            by_code
        });
        by_code.get(code).into_iter().flatten().take(TRIED).copied().collect()
    }
}

/// A type's `code` without its domain. Reading stops there, and it mostly comes first.
fn code_of(plan: &Plan, file: &File, arena: &Bump) -> Option<String> {
    let text = plan.workspace.catalog.read(file, arena).ok()?.text(arena);
    let mut reader = Reader::new(arena, text, Dialect::Game);
    (reader.peek().ok()? == Peek::Object).then(|| reader.enter_object().ok())??;
    loop {
        let (key, _) = reader.next_key().ok()??;
        let (value, _) = reader.value().ok()?;
        if key.eq_ignore_ascii_case("code") {
            return Some(value.as_str()?.rsplit(':').next()?.to_lowercase());
        }
    }
}

fn candidates<'w>(
    known: &KnownMods<'w>,
    shelf: &Shelf<'w>,
    path: &str,
    author: &str,
) -> Option<(Kinship, Vec<Asset<'w>>)> {
    let plan = known.plan;
    let name = stem(path);
    let (_, rest) = split_asset(path)?;
    let is_type = TYPE_FOLDERS.iter().any(|folder| rest.starts_with(folder));
    let defining = || if is_type { shelf.defining(plan, name) } else { Vec::new() };
    let of_kinship = |kinship| -> Vec<Asset<'w>> {
        let alike = || shelf.starting_with(name);
        match kinship {
            Kinship::Domain => {
                let files = known.bases_of(author).filter_map(|domain| plan.assets.get(&asset_path(domain, rest)));
                files.map(|file| Asset { path: plan.assets.real_path(file), file }).collect()
            }
            Kinship::Name => {
                let mut found: Vec<_> = alike().filter(|&(stem, _)| stem == name).map(|(_, asset)| asset).collect();
                // An old type may live on under another name, while a new one takes its file's.
                if !found.is_empty() {
                    found.extend(defining().into_iter().filter(|asset| stem(asset.path) != name));
                }
                found
            }
            Kinship::Code => defining(),
            Kinship::LongerName if name.len() >= SHORTEST_STEM => alike().map(|(_, asset)| asset).collect(),
            _ => Vec::new(),
        }
    };
    let kinships = [Kinship::Domain, Kinship::Name, Kinship::Code, Kinship::LongerName];
    kinships.into_iter().map(|kinship| (kinship, of_kinship(kinship))).find(|(_, found)| !found.is_empty())
}

/// How the patches that miss one file would do on another.
struct Trial {
    /// For each patch, whether it applies there.
    applies: Vec<bool>,
    /// For each, whether its mod has the same patch for that file already.
    is_done: Vec<bool>,
}

fn try_on(known: &KnownMods, file: &File, ids: &[EditId]) -> Option<Trial> {
    let plan = known.plan;
    let arena = Bump::new();
    let text = plan.workspace.catalog.read(file, &arena).ok()?.text(&arena);
    let mut replay = Replay::parse(plan, file, text, &arena, ()).ok()?.rehearsal(());
    let mut chain = plan.edits_on(file).iter().copied().peekable();
    let mut applies = Vec::new();
    for &id in ids {
        while let Some(earlier) = chain.next_if(|&other| other < id) {
            replay.apply(earlier);
        }
        applies.push(replay.apply(id).applied > 0);
    }
    let gist = |id| {
        let edit = plan.edit(id);
        let value = edit.patch().and_then(|patch| patch.value.as_ref()).map(ToString::to_string);
        (edit.op_name(), edit.path_text(), value)
    };
    let own = plan.edits_on(file).iter().filter(|&&other| known.author(other) == known.author(ids[0]));
    let done: ahash::AHashSet<_> = own.map(|&other| gist(other)).collect();
    Some(Trial { applies, is_done: ids.iter().map(|&id| done.contains(&gist(id))).collect() })
}

/// `failures` are one mod's patches for one missing file, in order.
fn advise(known: &KnownMods, kinship: Kinship, candidates: &[Asset], failures: &mut [(EditId, &mut Diagnostic)]) {
    let ids: Vec<_> = failures.iter().map(|&(id, _)| id).collect();
    let trials: Vec<_> = candidates
        .iter()
        .filter_map(|asset| Some((asset_name(asset.path), try_on(known, asset.file, &ids)?)))
        .collect();
    for (nth, (_, problem)) in failures.iter_mut().enumerate() {
        if let Some((name, _)) = trials.iter().find(|(_, trial)| trial.is_done[nth]) {
            problem.help =
                Some(format!("harmless: it is for another version, and this mod has the same patch for {name}"));
            problem.facts.correction = None;
            problem.facts.is_harmless = true;
            continue;
        }
        let fitting: Vec<_> = trials.iter().filter(|(_, trial)| trial.applies[nth]).collect();
        let names = |trials: &[&(String, Trial)]| {
            trials.iter().take(NAMED).map(|(name, _)| name.as_str()).collect::<Vec<_>>().join(" or ")
        };
        // A slip in the spelling is likelier than a longer name.
        let has_guess = problem.facts.correction.is_some();
        let help = match (&fitting[..], kinship) {
            (_, Kinship::LongerName) if has_guess || fitting.is_empty() => continue,
            ([], _) => {
                problem.facts.correction = None;
                let namesakes = names(&trials.iter().collect::<Vec<_>>());
                format!("the patch does not fit {namesakes} either, so it is probably for another version")
            }
            ([(name, trial)], _) => {
                let is_sure = kinship != Kinship::LongerName && trials.len() == 1 && !trial.applies.contains(&false);
                problem.facts.correction = Some(Correction { part: Part::File, text: name.clone(), is_sure });
                match kinship {
                    Kinship::Code => format!("did you mean {name}? That file now defines the code"),
                    _ => format!("did you mean {name}?"),
                }
            }
            (several, _) => {
                problem.facts.correction = None;
                format!("it may mean {}: look at which of them it is for", names(several))
            }
        };
        problem.help = Some(help);
    }
}
