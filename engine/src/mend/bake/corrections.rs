//! The baked mod's patches: for each file that the game would get wrong, what puts it right.

use std::collections::BTreeSet;

use bumpalo::Bump;
use rayon::prelude::*;

use super::chain::{self, Chain, Link};
use super::libraries::{self, Probe, Subject};
use super::path_kind::{Pair, holder};
use super::solve::{self, Known, Solution};
use super::worlds::World;
use crate::json::{self, Style};
use crate::pack::catalog::File;
use crate::pack::category::asset_name;
use crate::pack::plan::{Plan, ScriptKind};

/// The game's patches fail on a file that starts with a comment, so they cannot run on a finished one a second time.
const FINISHED: &str = "// Baked by packmill, with all its patches.\n";

pub struct Correction<'p> {
    pub path: &'p str,
    /// The file that the game reads.
    pub file: &'p File,
    pub remedy: Remedy,
    /// The world settings that it cannot follow.
    pub pinned: BTreeSet<String>,
    /// The settings of ConfigLib that it cannot follow.
    pub frozen: BTreeSet<String>,
}

pub enum Remedy {
    /// The entries of a patch file.
    Patches(Vec<String>),
    /// The finished file, for one that no patch can reach.
    Whole(Vec<u8>),
}

pub fn known<'p>(plan: &Plan<'p>) -> Known<'p> {
    let given = plan.settings.iter().map(|(&name, (value, _))| (name, value.clone()));
    Known { given: World(given.collect()), is_complete: plan.workspace.world.is_complete }
}

/// Both plans take every condition as met. A file that cannot be put right is left for the trial to report.
pub fn find<'p>(pair: Pair<'p>) -> Vec<Correction<'p>> {
    let known = known(pair.goal);
    let probes = libraries::probes(pair.goal);
    let correct = |arena: &mut Bump, path| {
        arena.reset();
        correct(pair, path, &known, probes.get(path).map_or(&[], Vec::as_slice), arena)
    };
    pair.touched().into_par_iter().with_max_len(16).map_init(Bump::new, correct).flatten_iter().collect()
}

fn correct<'p>(
    pair: Pair<'p>,
    path: &'p str,
    known: &Known<'p>,
    probes: &[Probe<'p>],
    arena: &Bump,
) -> Option<Correction<'p>> {
    let (wanted, file) = (holder(pair.goal, path)?, holder(pair.game, path)?);
    let links = chain::links(pair.game, file);
    let is_right = pair.is_same_file(wanted, file)
        && links == chain::links(pair.goal, wanted)
        && !links.iter().any(Link::may_go_wrong);
    if is_right || !path.ends_with(".json") {
        return None;
    }
    let game = Chain::of(pair.game, file, arena)?;
    let goal = Chain { has_library_settings: !probes.is_empty(), ..Chain::of(pair.goal, wanted, arena)? };
    let address = address(pair.game, path, file).filter(|_| !game.starts_with_comment);
    let solution = solve::solve(&game, &goal, known);
    if let Some(Solution { patches, pinned }) = solution.filter(|found| address.is_some() || found.patches.is_empty()) {
        let game = Subject { plan: pair.game, file, chain: &game };
        let goal = Subject { plan: pair.goal, file: wanted, chain: &goal };
        let unfollowed = probes.iter().filter(|probe| !probe.is_followed(&game, &goal, &patches, &known.given));
        let frozen: BTreeSet<_> = unfollowed.map(|probe| probe.setting.clone()).collect();
        if patches.is_empty() && pinned.is_empty() && frozen.is_empty() {
            return None;
        }
        let address = address.unwrap_or_default();
        let side = pair.side().to_string();
        let remedy = Remedy::Patches(patches.iter().map(|patch| patch.entry(&address, &side)).collect());
        return Some(Correction {
            path,
            file,
            remedy,
            pinned: pinned.into_iter().map(str::to_owned).collect(),
            frozen,
        });
    }
    let mut bytes = if pair.game.edits_on(file).is_empty() { Vec::new() } else { FINISHED.into() };
    json::write(&goal.run(&[], &known.given), Style::Compact, &mut bytes);
    let pinned = goal.conditions().map(|condition| condition.setting.to_owned()).collect();
    let frozen = probes.iter().map(|probe| probe.setting.clone()).collect();
    Some(Correction { path, file, remedy: Remedy::Whole(bytes), pinned, frozen })
}

/// How a patch names the file, if it can.
fn address(game: &Plan, path: &str, file: &File) -> Option<String> {
    // The game's loader loses edits if a compatibility file is named in two ways, so do as the other patches do.
    let of_game = game.edits_on(file).iter().filter(|&&id| game.script(id).kind == ScriptKind::Game);
    let other = of_game.filter_map(|&id| game.edit(id).patch()?.file).next().filter(|_| file.path != path);
    let name =
        if other.is_some_and(|other| other.to_lowercase().contains("compatibility/")) { &file.path } else { path };
    // It lower-cases `file`, so a name with capitals needs a wildcard that matches nothing else.
    let capital = name.find(|letter: char| !letter.to_lowercase().eq([letter]));
    if capital.is_none() && !other.is_some_and(|other| other.ends_with('*')) {
        return Some(asset_name(name));
    }
    let prefix = &name[..capital.unwrap_or(name.len())];
    (game.assets.with_prefix(prefix).len() == 1).then(|| asset_name(prefix) + "*")
}
