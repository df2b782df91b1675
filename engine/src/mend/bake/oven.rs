//! Fills a draft until the game, loading it, sees what the pack gives.

use std::collections::BTreeSet;
use std::path::Path;

use ahash::AHashSet;

use super::draft::{Draft, MOD_ID};
use super::goal::{Goal, Standing};
use super::record::Record;
use super::trial::{self, Difference, Gap, Precedence, Trial};
use super::{correction, findings};
use crate::diagnostic::{Code, Diagnostic, Result};
use crate::pack::category::{asset_path, split_asset};
use crate::pack::jobs::Scratch;
use crate::pack::mods::{self, PATCH_WARS};
use crate::pack::plan::{Plan, Status};
use crate::pack::{Loader, Pack, Phase};

const NO_PATCHES: &[u8] = b"[]\n";
/// It sorts before other names, so what a mod of this name replaces, it replaces under any name.
const EARLIEST_NAME: &str = "!.zip";

/// Adds what the mod cannot express to `problems`.
pub fn bake(pack: &Pack, goals: &[Goal; 2], out: &Path, problems: &mut Vec<Diagnostic>) -> Result<Draft> {
    let record = Record::of(pack, goals);
    let has_patch_wars = goals
        .iter()
        .any(|goal| goal.plan.workspace.mods.iter().any(|found| found.id == PATCH_WARS && found.location.is_some()));
    let last_loader = if has_patch_wars { Loader::PatchWars } else { record.loader };
    let draft = Draft::new(record, dependencies(goals));
    let mut oven = Oven { goals, draft, has_patch_wars, forced: AHashSet::new() };
    oven.lay_out(&Trial::new(pack, EARLIEST_NAME.as_ref())?, last_loader, problems)?;

    let trial = Trial::new(pack, out.file_name().unwrap_or_default())?;
    let loaders: &[_] = if last_loader == Loader::Game { &[Loader::Game] } else { &[Loader::Game, Loader::PatchWars] };
    let views = loop {
        if let Some(views) = oven.correct(&trial, loaders)? {
            break views;
        }
    };
    let mut found = Vec::new();
    for (&loader, views) in loaders.iter().zip(&views).filter(|(loader, _)| has_patch_wars || **loader == Loader::Game)
    {
        for (view, goal) in views.iter().zip(goals) {
            found.extend(view.later_mods.iter().map(|id| findings::loads_later(id)));
            found.extend(view.differences.iter().map(|difference| findings::difference(difference, goal, loader)));
        }
    }
    problems.extend(findings::distinct(found));
    Ok(oven.draft)
}

/// Depending on a mod is what makes the baked one load after it. But a mod that one side may lack would take the baked
/// one with it, and a mod in a cycle would pull it into the cycle.
fn dependencies(goals: &[Goal; 2]) -> BTreeSet<String> {
    let [server, client] = goals.each_ref().map(|goal| goal.plan.workspace);
    let cycles = server.problems.iter().filter(|problem| problem.code == Code::DependencyCycle);
    let in_cycles: AHashSet<_> = cycles.filter_map(|problem| problem.mod_id.as_deref()).collect();
    let dependable = server.mods.iter().filter(|found| {
        let is_imagined = found.id == PATCH_WARS && found.location.is_none();
        found.is_on_both_sides() && client.has_mod(&found.id) && !is_imagined && !in_cycles.contains(&*found.id)
    });
    dependable.map(|found| found.id.clone()).filter(|id| mods::is_valid_id(id)).collect()
}

struct Oven<'o> {
    goals: &'o [Goal<'o>; 2],
    draft: Draft,
    /// The real game runs that loader.
    has_patch_wars: bool,
    /// The assets that were shipped after a trial showed that patches cannot mend them.
    forced: AHashSet<String>,
}

/// One side of the game before the draft has any files.
#[derive(Default)]
struct Survey<'o> {
    /// The patch files that a file of the same name hides.
    hidden_by_name: Vec<String>,
    /// Those of later mods, which only the compatibility step can replace.
    hidden_by_placing: Vec<String>,
    /// The new content that must not be shipped whole, for it would lose or would add an asset on this side.
    contested: AHashSet<&'o str>,
}

/// One side of the game with the draft.
struct View {
    differences: Vec<Difference>,
    later_mods: Vec<String>,
    /// If other mods' patches still run: the last mod that has a compatibility folder by its id.
    last_mod: Option<String>,
}

impl<'o> Oven<'o> {
    /// Hides the patch files, and ships each changed asset that is sure to win.
    fn lay_out(&mut self, trial: &Trial, loader: Loader, problems: &mut Vec<Diagnostic>) -> Result<()> {
        let novel: BTreeSet<&str> = self.goals.iter().flat_map(|goal| &goal.novel).copied().collect();
        let surveys = trial.load(&self.draft, loader, self.goals, |game, goal| self.survey(game, goal, &novel))?;
        for survey in &surveys {
            self.draft.assets.extend(survey.hidden_by_name.iter().map(|path| (path.clone(), NO_PATCHES.to_vec())));
        }
        let placed: BTreeSet<_> = surveys.iter().flat_map(|survey| &survey.hidden_by_placing).collect();
        placed.into_iter().for_each(|path| self.draft.place(path, NO_PATCHES.to_vec()));
        let mut scratch = Scratch::default();
        for path in novel {
            let standing = Standing::of(path);
            problems.extend(findings::no_asset(path, standing));
            let is_contested = surveys.iter().any(|survey| survey.contested.contains(path));
            if matches!(standing, Standing::Asset(_) | Standing::UnknownCategory) && !is_contested {
                let whole = self.whole_file(path, &mut scratch);
                self.draft.assets.extend(whole.map(|bytes| (path.to_owned(), bytes)));
            }
        }
        Ok(())
    }

    fn survey(&self, game: &Plan, goal: &Goal, novel: &BTreeSet<&'o str>) -> Survey<'o> {
        let (precedence, mut survey) = (Precedence::of(game), Survey::default());
        for script in &game.scripts {
            let (path, file) = (script.asset.path, script.asset.file);
            if precedence.beats(file) {
                survey.hidden_by_name.push(file.path.clone());
            } else if self.can_place(script.phase) && is_in_mod_domain(game, path) {
                survey.hidden_by_placing.push(path.to_owned());
            }
        }
        let would_win =
            |path: &str| game.assets.get(path).is_none_or(|file| file.path == path && precedence.beats(file));
        let on_this_side = novel.iter().filter(|path| Standing::of(path).is_asset_on(goal.side()));
        survey.contested.extend(on_this_side.filter(|path| !(goal.has(path) && would_win(path))));
        survey
    }

    /// Prepatches run before the compatibility step, and a game without Patch Wars stops on a placed postpatch.
    fn can_place(&self, phase: Phase) -> bool {
        phase == Phase::Normal || (phase == Phase::Post && self.has_patch_wars)
    }

    fn goals_with(&self, path: &str) -> impl Iterator<Item = &'o Goal<'o>> {
        let standing = Standing::of(path);
        let sees = move |goal: &Goal| standing == Standing::UnknownCategory || standing.is_asset_on(goal.side());
        self.goals.iter().filter(move |goal| sees(goal) && goal.has(path))
    }

    fn whole_file(&self, path: &str, scratch: &mut Scratch) -> Option<Vec<u8>> {
        let mut contents = self.goals_with(path).filter_map(|goal| goal.content(path, scratch));
        let first = contents.next()?;
        Some(contents.next().map_or_else(|| first.to_vec(), |second| correction::common_base(&first, &second)))
    }

    /// Writes the mod's own patches, and returns what is then left under each loader. Returns `None` if it had to ship
    /// more files, which makes those patches void. An asset is forced only once, so repeating this comes to an end.
    fn correct(&mut self, trial: &Trial, loaders: &[Loader]) -> Result<Option<Vec<[View; 2]>>> {
        self.draft.corrections.clear();
        let mut left = Vec::new();
        for &loader in loaders {
            let mut views = self.view(trial, loader)?;
            if self.force_unpatchable(&views) {
                return Ok(None);
            }
            // Only Patch Wars runs postpatches, so they can make up for it without disturbing the game's loader.
            let phase = if loader == Loader::Game { Phase::Normal } else { Phase::Post };
            let files = views.iter().zip(self.goals).filter_map(|(view, goal)| self.patch_file(view, goal, phase));
            let files: Vec<_> = files.collect();
            if !files.is_empty() {
                self.draft.corrections.extend(files);
                views = self.view(trial, loader)?;
            }
            left.push(views);
        }
        Ok(Some(left))
    }

    fn view(&self, trial: &Trial, loader: Loader) -> Result<[View; 2]> {
        trial.load(&self.draft, loader, self.goals, |game, goal| {
            let (mods, sources) = (&game.workspace.mods, &game.workspace.catalog.sources);
            let later = sources.iter().skip_while(|source| source.owner != MOD_ID).skip(1);
            let others_patch = game.edits().any(|(id, edit)| {
                matches!(edit.status, Status::Aimed { .. }) && game.owner(game.script(id).asset.file) != MOD_ID
            });
            View {
                differences: trial::differences(game, goal, self.goals),
                later_mods: later.map(|source| source.owner.clone()).collect(),
                last_mod: mods.iter().map(|found| &found.id).rfind(|id| others_patch && mods::is_valid_id(id)).cloned(),
            }
        })
    }

    /// Returns whether it shipped anything.
    fn force_unpatchable(&mut self, views: &[View; 2]) -> bool {
        let (mut scratch, before) = (Scratch::default(), self.forced.len());
        for Difference { path, gap, .. } in views.iter().flat_map(|view| &view.differences) {
            if !matches!(gap, Gap::Unpatchable) || !self.forced.insert(path.clone()) {
                continue;
            }
            let Some(bytes) = self.whole_file(path, &mut scratch) else { continue };
            if self.goals_with(path).all(|goal| is_in_mod_domain(goal.plan, path)) && !is_compatibility_file(path) {
                self.draft.assets.remove(path);
                self.draft.place(path, bytes);
            } else {
                self.draft.assets.insert(path.clone(), bytes);
            }
        }
        self.forced.len() > before
    }

    fn patch_file(&self, view: &View, goal: &Goal, phase: Phase) -> Option<(String, Vec<u8>)> {
        let (side, mut entries) = (goal.side().to_string(), Vec::new());
        for difference in &view.differences {
            if let Gap::Patchable { file, changes } = &difference.gap {
                entries.extend(changes.iter().map(|change| change.entry(file, &side)));
            }
        }
        // Placed files go to the end of the table, those for the last mod last of all.
        let last_mod = view.last_mod.as_ref().filter(|_| self.can_place(phase));
        let parent = last_mod.map(|id| format!("compatibility/{id}/")).unwrap_or_default();
        let path = asset_path(MOD_ID, &format!("{parent}{}/{MOD_ID}-{side}.json", phase.folder()));
        (!entries.is_empty()).then(|| (path, format!("[\n{}\n]\n", entries.join(",\n")).into_bytes()))
    }
}

/// Whether the path's domain is the id of a mod that loads on this side.
fn is_in_mod_domain(plan: &Plan, path: &str) -> bool {
    split_asset(path).is_some_and(|(domain, _)| plan.workspace.has_mod(domain))
}

fn is_compatibility_file(path: &str) -> bool {
    split_asset(path).is_some_and(|(_, rest)| rest.starts_with("compatibility/"))
}
