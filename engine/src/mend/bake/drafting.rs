//! Fills a draft with the difference between what the game makes of the mods and what the pack means.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use super::chain::condition_of;
use super::corrections::{self, Correction, Remedy};
use super::path_kind::{Pair, holder};
use super::plain::Condition;
use super::{formulas, whole_files, worlds};
use crate::diagnostic::{Diagnostic, Result};
use crate::mend::draft::Draft;
use crate::pack::catalog::Role;
use crate::pack::mods::{PATCH_WARS, WrittenKind};
use crate::pack::plan::{Plan, Status};
use crate::pack::planner::{PlanOptions, Planned};
use crate::pack::{Pack, Setting, Side};

/// Each takes a bake of its own.
const MOST_PLANNED_WORLDS: usize = 64;

pub struct Drafted {
    pub draft: Draft,
    /// The world settings that it cannot follow, each with a file that it could not follow it in.
    pub pinned: BTreeMap<String, String>,
    /// The settings of ConfigLib that it cannot follow, with each file in which it cannot.
    pub frozen: BTreeSet<(String, String)>,
    /// What a mod cannot express.
    pub problems: Vec<Diagnostic>,
}

/// The mods of `goal`'s pack as the game loads them, with the draft.
pub fn game_with(draft: &Draft, goal: &Plan, options: PlanOptions) -> Result<[Planned; 2]> {
    let workspace = goal.workspace;
    let mut game = Pack { loader: Some(workspace.real_loader()), ..workspace.pack.without_own_files() };
    game.overlay.is_behind_bake = false;
    // The game has a restated pack's formulas only from the draft.
    game.overlay.added.clear();
    draft.laid_over(&game).plan_both_sides(options)
}

pub fn pairs<'p>(goals: &'p [Planned; 2], games: &'p [Planned; 2]) -> [Pair<'p>; 2] {
    [0, 1].map(|side| Pair { goal: goals[side].plan(), game: games[side].plan() })
}

pub fn draft(pack: &Pack, out: &Path) -> Result<Drafted> {
    let goals = pack.plan_both_sides(every_condition())?;
    let mut drafted = draft_from(&goals, out)?;
    let goal = goals[0].plan();
    if !pack.has_own_files() && goal.workspace.loader == goal.workspace.real_loader() {
        return Ok(drafted);
    }
    // A setting that decides an edit to a patch file changes the plan itself, so each of its values needs a new one.
    let steering: Vec<_> = goals.iter().flat_map(|goal| edits_to_instructions(goal.plan())).collect();
    let known = corrections::known(goal);
    let conditions: Vec<_> = steering.iter().map(|&(condition, _)| condition).collect();
    let mut variables = worlds::variables(goal.workspace.arena(), &conditions);
    variables.retain(|variable| !known.settles(variable.setting));
    let mut pin = |setting: &str| {
        let path = steering.iter().find(|(condition, _)| condition.setting == setting).map_or("", |(_, path)| path);
        drafted.pinned.entry(setting.to_owned()).or_insert_with(|| path.to_owned());
    };
    conditions.iter().map(|condition| condition.setting).filter(|setting| known.settles(setting)).for_each(&mut pin);
    if worlds::count(&variables) > MOST_PLANNED_WORLDS {
        variables.iter().for_each(|variable| pin(variable.setting));
        return Ok(drafted);
    }
    let mut blamed = BTreeSet::new();
    for world in worlds::worlds(&worlds::World::default(), &variables).iter().skip(1) {
        if world.0.iter().any(|(setting, _)| blamed.contains(setting)) {
            continue;
        }
        let mut other = pack.clone();
        other
            .world_config
            .extend(world.0.iter().map(|(name, value)| (name.to_string(), Setting::Json(value.to_string()))));
        let other = draft_from(&other.plan_both_sides(every_condition())?, out)?;
        if other.draft.files != drafted.draft.files
            || other.pinned.keys().any(|name| world.0.iter().any(|(set, _)| set == name))
        {
            blamed.extend(world.0.iter().map(|(setting, _)| *setting));
        }
    }
    for setting in blamed {
        pin(setting);
    }
    Ok(drafted)
}

fn every_condition() -> PlanOptions {
    PlanOptions { ignore_settings: true, ..PlanOptions::default() }
}

/// The conditions of the edits that a patch file or a master config has had when it is read, each with that file.
fn edits_to_instructions<'p>(plan: &Plan<'p>) -> Vec<(Condition<'p>, &'p str)> {
    let seen =
        plan.scripts.iter().map(|script| (script.asset.file, &plan.edits_on(script.asset.file)[..script.edits_seen]));
    let masters = plan.chains.iter().filter(|chain| plan.workspace.catalog.role(chain.file) == Role::Master);
    let chains = seen.chain(masters.map(|chain| (chain.file, &chain.edits[..])));
    chains
        .flat_map(|(file, edits)| edits.iter().filter_map(|&id| Some((condition_of(plan.edit(id))?, &*file.path))))
        .collect()
}

fn draft_from(goals: &[Planned; 2], out: &Path) -> Result<Drafted> {
    let goal = goals[0].plan();
    let mut draft = Draft::new(WrittenKind::Bake, out, goals.each_ref().map(|goal| goal.plan().workspace));
    formulas::ship(&mut draft, goal);
    let mut problems = Vec::new();
    let mut games = game_with(&draft, goal, every_condition())?;
    for pair in pairs(goals, &games) {
        whole_files::add(&mut draft, pair, &mut problems)?;
    }
    if !draft.files.is_empty() {
        games = game_with(&draft, goal, every_condition())?;
    }
    let sides = pairs(goals, &games).map(|pair| (pair, corrections::find(pair)));
    let all = || sides.iter().flat_map(|(_, corrections)| corrections);
    let is_whole = |correction: &&Correction| matches!(correction.remedy, Remedy::Whole(_));
    let finished: BTreeSet<&str> = all().filter(is_whole).map(|correction| correction.path).collect();
    // The server goes last, so that its version of a whole file wins.
    for (pair, corrections) in sides.iter().rev() {
        add_corrections(&mut draft, *pair, corrections, &finished);
        rest_on_own_edits(&mut draft, pair.goal);
    }
    let pins = all().flat_map(|one| one.pinned.iter().map(|setting| (setting.clone(), one.path.to_owned())));
    let frozen = all().flat_map(|one| one.frozen.iter().map(|setting| (setting.clone(), one.path.to_owned())));
    Ok(Drafted { draft, pinned: pins.rev().collect(), frozen: frozen.collect(), problems })
}

fn add_corrections(draft: &mut Draft, pair: Pair, corrections: &[Correction], finished: &BTreeSet<&str>) {
    let game = pair.game;
    let mut entries = Vec::new();
    let mut targets = Vec::new();
    for Correction { path, file, remedy, .. } in corrections {
        draft.record.rest_on(path);
        draft.load_after(game.owner(file));
        game.edits_on(file).iter().for_each(|&id| draft.load_after(game.owner(game.script(id).asset.file)));
        match remedy {
            Remedy::Whole(bytes) => {
                whole_files::ship(draft, pair, &holder(pair.goal, path).unwrap_or(file).path, bytes)
            }
            Remedy::Patches(_) if finished.contains(path) => {}
            Remedy::Patches(patches) => {
                entries.extend(patches.iter().map(String::as_str));
                targets.push(*file);
            }
        }
    }
    if !entries.is_empty() {
        let name = format!("{}-{}", WrittenKind::Bake.mod_id(), pair.side());
        let text = format!("[\n{}\n]\n", entries.join(",\n"));
        draft.files.insert(draft.last_patch_file(game, &targets, &name), text.into_bytes());
        draft.is_for_clients |= pair.side() == Side::Client;
    }
}

/// Notes all that the pack's own edits could reach, so that a check without them can tell when they would reach more.
fn rest_on_own_edits(draft: &mut Draft, goal: &Plan) {
    let record = &mut draft.record;
    let workspace = goal.workspace;
    let own = goal.scripts.iter().filter(|script| workspace.catalog.source(script.asset.file).kind.is_plain_tree());
    for (script, edit) in own.flat_map(|script| script.edits.iter().map(move |edit| (script, edit))) {
        if let Some(modifier) = edit.modifier() {
            record.patterns.insert(modifier.pattern.to_owned(), String::new());
        }
        let Some(patch) = edit.patch() else { continue };
        for id in patch.depends_on.iter().flatten().filter_map(|item| item.mod_id) {
            let need = record.needs.entry(id.to_owned()).or_default();
            if workspace.has_mod(id) {
                *need = Some(String::new());
            }
        }
        match (patch.file, &edit.status) {
            (Some(file), Status::Aimed { .. }) if file.ends_with('*') => {
                record
                    .patterns
                    .insert(wildcard_as_pattern(file, script.asset.file.path.starts_with("assets/")), String::new());
            }
            (_, Status::Aimed { files, missing }) => {
                let paths = files.iter().map(|file| goal.assets.real_path(file)).chain(missing.iter().copied());
                paths.for_each(|path| record.rest_on(path));
            }
            _ => {}
        }
    }
    record.needs.remove(PATCH_WARS);
}

/// A modifier's pattern that matches at least what the `file` of a patch does.
fn wildcard_as_pattern(file: &str, has_home_domain: bool) -> String {
    let path = match file.split_once(':') {
        Some((domain, rest)) => format!("assets/{domain}/{rest}").to_lowercase(),
        None if has_home_domain => format!("assets/*/{}", file.to_lowercase()),
        None => file.to_owned(),
    };
    path.replace(|letter: char| letter.is_ascii_punctuation() && !"/*-_\\".contains(letter), ".")
}
