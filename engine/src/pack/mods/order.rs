//! The game's load order.

use std::collections::VecDeque;
use std::path::PathBuf;

use ahash::{AHashMap, AHashSet};

use super::version::{rank, satisfies};
use super::{BUILT_IN, Found, Mod, ModKind, PATCH_WARS, Reason, Requirement};
use crate::diagnostic::{Cause, Code, Diagnostic, Location, display_path};
use crate::pack::category::sort_units;
use crate::pack::{Loader, Side};

/// The game that loads the mods.
#[derive(Clone, Copy)]
pub struct Loading<'l> {
    pub loader: Loader,
    pub side: Side,
    /// Empty if unknown.
    pub game_version: &'l str,
    pub is_single_player: bool,
}

/// Leaves in `found.mods` those that load, built-in ones included, in order.
pub fn load_order(found: &mut Found, loading: Loading) {
    found.mods.extend(BUILT_IN.map(|(id, file_name, needs)| built_in(id, file_name, loading.game_version, needs)));
    name_unnamed_code(found);
    complete(&mut found.mods, loading.loader);
    drop_duplicates(found);
    while drop_unsatisfied(found, loading) {
        complete(&mut found.mods, loading.loader);
    }
    let waves = waves(&found.mods);
    found.problems.extend(cycles(&found.mods, &waves));
    let mut ordered: Vec<_> = found.mods.drain(..).zip(waves).collect();
    ordered.sort_by_key(|(one, wave)| (one.has_source_code, wave.unwrap_or(usize::MAX)));
    for (mut one, _) in ordered {
        found.problems.extend(one.warnings.drain(..).map(|warning| warning.in_mod(&one.id)));
        if one.kind == ModKind::Code && one.sides & loading.side.bit() == 0 {
            found.left_out.push(one.left_out(Reason::OtherSide));
        } else {
            found.mods.push(one);
        }
    }
}

/// Adds Patch Wars if its loader runs without it, and sorts by file name.
fn complete(mods: &mut Vec<Mod>, loader: Loader) {
    if loader == Loader::PatchWars && mods.iter().all(|found| found.id != PATCH_WARS) {
        mods.push(built_in(PATCH_WARS, PATCH_WARS, "", &["game", "survival"]));
    }
    mods.sort_by_cached_key(|found| sort_units(&found.file_name).collect::<Vec<_>>());
}

fn built_in(id: &str, file_name: &str, version: &str, dependencies: &[&str]) -> Mod {
    let requirement = |&id: &&str| Requirement { id: id.to_owned(), version: String::new(), location: None };
    let dependencies = dependencies.iter().map(requirement).collect();
    Mod { version: version.to_owned(), dependencies, ..Mod::new(id, file_name) }
}

/// A dependency that nothing else satisfies may be a code file whose id cannot be told, so it is taken to be there.
fn name_unnamed_code(found: &mut Found) {
    let Some(first) = found.unnamed.first() else { return };
    let stem = |path: &PathBuf| path.file_stem().unwrap_or_default().to_string_lossy().to_lowercase();
    let mut known: AHashSet<&str> = found.mods.iter().map(|one| &*one.id).chain([PATCH_WARS]).collect();
    known.extend(found.left_out.iter().map(|one| &*one.id));
    let mut assumed = Vec::new();
    for one in &found.mods {
        for Requirement { id, location, .. } in one.dependencies.iter().filter(|wanted| known.insert(&wanted.id)) {
            let file = found.unnamed.iter().find(|path| stem(path).contains(id)).unwrap_or(first);
            let name = file.file_name().unwrap_or_default().to_string_lossy();
            let message = format!("it needs `{id}`, which may be {name}; packmill acts as if it were");
            let warning = Diagnostic::warning(Code::UnknownDependency, message)
                .with_help(format!("look for `{id}` in the game's mod manager, and add it if it is not there"));
            found.problems.push(one.blame(warning, location.as_ref()));
            assumed.push(Mod { location: Some(Location::file(display_path(file))), ..Mod::new(id, &name) });
        }
    }
    found.mods.append(&mut assumed);
    found.problems.extend(found.unnamed.iter().map(|file| {
        Diagnostic::note(Code::CodeOnlyMod, "packmill runs no code, so it cannot tell this mod's id")
            .at(Location::file(display_path(file)))
            .with_help("patches that depend on it are skipped, unless a mod names it among its dependencies")
    }));
}

fn leave_out(found: &mut Found, is_dropped: Vec<bool>, reason: Reason) {
    let mut is_dropped = is_dropped.into_iter();
    let dropped = found.mods.extract_if(.., |_| is_dropped.next() == Some(true));
    found.left_out.extend(dropped.map(|one| one.left_out(reason)));
}

fn drop_duplicates(found: &mut Found) {
    let mods = &found.mods;
    let standing = |at: usize| (mods[at].is_built_in(), rank(&mods[at].version));
    let mut best: AHashMap<&str, usize> = AHashMap::new();
    for (at, one) in mods.iter().enumerate() {
        let best = best.entry(&one.id).or_insert(at);
        if *best != at && standing(at) > standing(*best) {
            *best = at;
        }
    }
    let is_dropped: Vec<_> = mods.iter().enumerate().map(|(at, one)| best[&*one.id] != at).collect();
    let losers = mods.iter().zip(&is_dropped).filter(|(_, is_dropped)| **is_dropped);
    found.problems.extend(losers.map(|(loser, _)| duplicate(loser, &mods[best[&*loser.id]])));
    leave_out(found, is_dropped, Reason::Duplicate);
}

fn duplicate(loser: &Mod, winner: &Mod) -> Diagnostic {
    let (lost, kept) = (&loser.file_name, &winner.file_name);
    let unversioned = [loser, winner].into_iter().find(|one| one.version.is_empty() && !one.is_built_in());
    let problem = match unversioned {
        Some(Mod { file_name, .. }) => Diagnostic::error(
            Code::DuplicateMod,
            format!("the game will not start: {lost} and {kept} have the same id, and {file_name} has no version"),
        )
        .with_related("packmill loads this one", None, winner.location.clone()),
        None => Diagnostic::warning(Code::DuplicateMod, format!("{lost} is left out, because {kept} has the same id"))
            .with_related(format!("version {} is the one that loads", winner.version), None, winner.location.clone()),
    };
    loser.blame(problem.with_help(format!("take {lost} out of the mods folder")), None)
}

/// Returns whether any mod was dropped, which may leave others unsatisfied.
fn drop_unsatisfied(found: &mut Found, loading: Loading) -> bool {
    let versions: AHashMap<&str, &str> = found.mods.iter().map(|one| (&*one.id, &*one.version)).collect();
    let reasons: AHashMap<&str, Reason> = found.left_out.iter().map(|one| (&*one.id, one.reason)).collect();
    let mut is_dropped = Vec::new();
    for one in &found.mods {
        let before = found.problems.len();
        for wanted in &one.dependencies {
            let present = versions.get(&*wanted.id).copied();
            if !present.is_some_and(|present| satisfies(present, &wanted.version)) {
                let problem = unmet(wanted, present, reasons.get(&*wanted.id).copied(), loading.is_single_player);
                found.problems.push(one.blame(problem, wanted.location.as_ref()));
            }
        }
        is_dropped.push(found.problems.len() > before);
    }
    let has_dropped = is_dropped.contains(&true);
    leave_out(found, is_dropped, Reason::Dependency);
    has_dropped
}

fn unmet(wanted: &Requirement, present: Option<&str>, reason: Option<Reason>, is_single_player: bool) -> Diagnostic {
    let Requirement { id, version, .. } = wanted;
    let (problem, help) = match (present, reason) {
        (Some(present), _) => (
            format!("{version}, but the pack has {present}"),
            format!("update `{id}`, or use an older release of this mod"),
        ),
        (None, Some(Reason::Disabled)) => {
            ("and that is disabled".to_owned(), format!("enable `{id}`, or disable this mod too"))
        }
        (None, Some(_)) => ("and that is left out too".to_owned(), format!("mend `{id}` first")),
        (None, None) => ("and that is not in the pack".to_owned(), format!("add `{id}` to the mods folder")),
    };
    let code = if present.is_some() { Code::OldDependency } else { Code::MissingDependency };
    let effect = if is_single_player { "single player will not start: the mod" } else { "the mod is left out: it" };
    let cause = Cause::UnmetDependency { id: id.clone(), wanted: version.clone(), found: present.map(str::to_owned) };
    Diagnostic::error(code, format!("{effect} needs `{id}` {problem}")).with_help(help).with_cause(cause)
}

/// Each mod's wave, or `None` for one in or behind a cycle.
fn waves(mods: &[Mod]) -> Vec<Option<usize>> {
    let mut dependents: AHashMap<&str, Vec<usize>> = AHashMap::new();
    for (at, found) in mods.iter().enumerate() {
        for wanted in &found.dependencies {
            dependents.entry(&wanted.id).or_default().push(at);
        }
    }
    let mut waiting_for: Vec<usize> = mods.iter().map(|found| found.dependencies.len()).collect();
    let mut waves = vec![None; mods.len()];
    let mut ready: VecDeque<_> = (0..mods.len()).filter(|&at| waiting_for[at] == 0).map(|at| (at, 0)).collect();
    while let Some((at, wave)) = ready.pop_front() {
        waves[at] = Some(wave);
        for &dependent in dependents.get(&*mods[at].id).into_iter().flatten() {
            waiting_for[dependent] -= 1;
            if waiting_for[dependent] == 0 {
                ready.push_back((dependent, wave + 1));
            }
        }
    }
    waves
}

fn cycles(mods: &[Mod], waves: &[Option<usize>]) -> Vec<Diagnostic> {
    let stuck = || mods.iter().zip(waves).filter(|(_, wave)| wave.is_none()).map(|(found, _)| found);
    let stuck_ids: AHashSet<&str> = stuck().map(|found| &*found.id).collect();
    let warn = |found: &Mod| {
        let wanted = found.dependencies.iter().find(|wanted| stuck_ids.contains(&*wanted.id))?;
        let message = format!("the mod loads last, because `{}` leads into a cycle of dependencies", wanted.id);
        let warning =
            Diagnostic::warning(Code::DependencyCycle, message).with_help("remove one dependency of the cycle");
        Some(found.blame(warning, wanted.location.as_ref()))
    };
    stuck().filter_map(warn).collect()
}
