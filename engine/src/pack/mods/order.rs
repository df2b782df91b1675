//! The game's load order.

use ahash::{AHashMap, AHashSet};

use super::version::{Version, satisfies};
use super::{Mod, ModKind, PATCH_WARS, Requirement};
use crate::diagnostic::{Code, Diagnostic};
use crate::edit::patch::BOTH_SIDES;
use crate::pack::category::sort_units;
use crate::pack::{Loader, Side};

/// The mods that load, built-in ones included, in order. `game_version` is empty if unknown.
pub fn load_order(
    mut mods: Vec<Mod>,
    loader: Loader,
    side: Side,
    game_version: &str,
    problems: &mut Vec<Diagnostic>,
) -> Vec<Mod> {
    mods.push(built_in("game", "VSEssentials.dll", game_version, &[]));
    mods.push(built_in("creative", "VSCreativeMod.dll", game_version, &["game"]));
    mods.push(built_in("survival", "VSSurvivalMod.dll", game_version, &["game"]));
    complete(&mut mods, loader);
    drop_duplicates(&mut mods, problems);
    drop_unsatisfied(&mut mods, loader, problems);
    let waves = waves(&mods);
    problems.extend(
        mods.iter().zip(&waves).filter(|(_, wave)| wave.is_none()).map(|(found, _)| cycle(found, &mods, &waves)),
    );
    let mut ordered: Vec<_> = mods.into_iter().zip(waves).collect();
    ordered.sort_by_key(|(found, wave)| (found.has_source_code, wave.unwrap_or(usize::MAX)));
    ordered
        .into_iter()
        .map(|(found, _)| found)
        .filter(|found| found.kind != ModKind::Code || found.sides & side.bit() != 0)
        .collect()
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
    Mod {
        id: id.to_owned(),
        version: version.to_owned(),
        dependencies: dependencies.iter().map(requirement).collect(),
        kind: ModKind::Code,
        sides: BOTH_SIDES,
        is_optional: false,
        file_name: file_name.to_owned(),
        has_source_code: false,
        location: None,
        store: None,
    }
}

fn retain_marked(mods: &mut Vec<Mod>, keep: Vec<bool>) {
    let mut keep = keep.into_iter();
    mods.retain(|_| keep.next() == Some(true));
}

fn drop_duplicates(mods: &mut Vec<Mod>, problems: &mut Vec<Diagnostic>) {
    let rank = |at: usize| (mods[at].store.is_none(), Version::parse(&mods[at].version));
    let mut best: AHashMap<&str, usize> = AHashMap::new();
    for (at, found) in mods.iter().enumerate() {
        best.entry(&found.id).and_modify(|best| *best = if rank(at) > rank(*best) { at } else { *best }).or_insert(at);
    }
    let keep: Vec<_> = mods.iter().enumerate().map(|(at, found)| best[&*found.id] == at).collect();
    for (loser, _) in mods.iter().zip(&keep).filter(|(_, kept)| !**kept) {
        let winner = &mods[best[&*loser.id]];
        let message = format!("{} is left out, because {} has the same id", loser.file_name, winner.file_name);
        let warning = Diagnostic::warning(Code::DuplicateMod, message)
            .with_help(format!("take {} out of the mods folder", loser.file_name))
            .with_related(format!("version {} is the one that loads", winner.version), None, winner.location.clone());
        problems.push(loser.blame(warning, None));
    }
    retain_marked(mods, keep);
}

fn drop_unsatisfied(mods: &mut Vec<Mod>, loader: Loader, problems: &mut Vec<Diagnostic>) {
    let installed: AHashSet<String> = mods.iter().map(|found| found.id.clone()).collect();
    loop {
        let versions: AHashMap<&str, &str> = mods.iter().map(|found| (&*found.id, &*found.version)).collect();
        let before = problems.len();
        let keep = mods.iter().map(|found| {
            let before = problems.len();
            for wanted in &found.dependencies {
                let problem = unmet(wanted, versions.get(&*wanted.id).copied(), installed.contains(&wanted.id));
                problems.extend(problem.map(|problem| found.blame(problem, wanted.location.as_ref())));
            }
            problems.len() == before
        });
        let keep = keep.collect();
        if problems.len() == before {
            return;
        }
        retain_marked(mods, keep);
        complete(mods, loader);
    }
}

fn unmet(Requirement { id, version, .. }: &Requirement, present: Option<&str>, installed: bool) -> Option<Diagnostic> {
    let (code, problem, help) = match present {
        Some(present) if satisfies(present, version) => return None,
        Some(present) => (
            Code::OldDependency,
            format!("{version}, but the pack has {present}"),
            format!("update `{id}`, or use an older release of this mod"),
        ),
        None if installed => {
            (Code::MissingDependency, "and that is left out too".to_owned(), format!("mend `{id}` first"))
        }
        None => (
            Code::MissingDependency,
            "and that is not in the pack".to_owned(),
            format!("add `{id}` to the mods folder"),
        ),
    };
    Some(Diagnostic::error(code, format!("the mod is left out: it needs `{id}` {problem}")).with_help(help))
}

/// Each mod's wave, or `None` for one in or behind a cycle.
fn waves(mods: &[Mod]) -> Vec<Option<usize>> {
    let mut dependents: AHashMap<&str, Vec<usize>> = AHashMap::new();
    for (at, found) in mods.iter().enumerate() {
        found.dependencies.iter().for_each(|wanted| dependents.entry(&wanted.id).or_default().push(at));
    }
    let mut waiting_for: Vec<usize> = mods.iter().map(|found| found.dependencies.len()).collect();
    let mut waves = vec![None; mods.len()];
    let mut ready: std::collections::VecDeque<_> =
        (0..mods.len()).filter(|&at| waiting_for[at] == 0).map(|at| (at, 0)).collect();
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

fn cycle(found: &Mod, mods: &[Mod], waves: &[Option<usize>]) -> Diagnostic {
    let is_stuck = |id: &str| mods.iter().zip(waves).any(|(other, wave)| wave.is_none() && other.id == id);
    let wanted = found.dependencies.iter().find(|wanted| is_stuck(&wanted.id));
    let id = wanted.map_or("", |wanted| &wanted.id);
    let warning = Diagnostic::warning(
        Code::DependencyCycle,
        format!("the mod loads last, because `{id}` leads into a cycle of dependencies"),
    )
    .with_help("remove one dependency of the cycle");
    found.blame(warning, wanted.and_then(|wanted| wanted.location.as_ref()))
}
