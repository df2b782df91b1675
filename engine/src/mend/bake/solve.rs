//! Finds plain patches that turn what the game makes of one file into what the pack means, in every world.
//!
//! Plain patches at the end of the pack's chain are repeated as they are, conditions included. For the rest, the two
//! results are compared: first with no setting, then with each value of each setting, and what differs becomes a patch
//! on that condition. The patches are then tried with the settings mixed. A setting that they cannot follow is pinned.
//! Before that is asked of the user, the file is put back as it was saved, and the whole chain is repeated.

use std::collections::BTreeSet;

use super::chain::{Chain, Link};
use super::plain::{Condition, PlainPatch, is_key};
use super::worlds::{self, Sample, Variable, World};
use super::{difference, reset};
use crate::edit::Editor;

/// What is known of the world's settings.
pub struct Known<'a> {
    pub given: World<'a>,
    /// A setting that is not given is unset.
    pub is_complete: bool,
}

impl Known<'_> {
    pub fn settles(&self, setting: &str) -> bool {
        self.is_complete || self.given.0.iter().any(|(name, _)| *name == setting)
    }
}

#[derive(Default)]
pub struct Solution<'a> {
    pub patches: Vec<PlainPatch<'a>>,
    /// The settings that it holds for only at their known values, or while they are unset if none is known.
    pub pinned: BTreeSet<&'a str>,
}

/// `None` if no patches can do it in any world.
pub fn solve<'a>(game: &Chain<'a>, goal: &Chain<'a>, known: &Known<'a>) -> Option<Solution<'a>> {
    let faulty = Chain { has_game_faults: game.links.iter().any(Link::may_go_wrong), ..game.clone() };
    let rebuilt = || {
        let start = Solution { patches: reset::patches(game, &goal.saved)?, pinned: BTreeSet::new() };
        with_rest(start, goal, 0, known)
    };
    // The smallest and least brittle first. A fault of the game's, which `check` reports, is no reason to refuse.
    let ways: [&dyn Fn() -> Option<Solution<'a>>; 4] =
        [&|| piece_by_piece(&faulty, goal, known), &|| by_comparison(&faulty, goal, known), &rebuilt, &|| {
            faulty.has_game_faults.then(|| piece_by_piece(game, goal, known)).flatten()
        }];
    let mut lacking = Vec::new();
    for solution in ways.into_iter().filter_map(|way| way()) {
        if solution.pinned.iter().all(|setting| known.settles(setting)) {
            return Some(solution);
        }
        lacking.push(solution);
    }
    lacking.into_iter().min_by_key(|solution| solution.pinned.len())
}

/// Compares as far as the last edit that the game runs too.
fn piece_by_piece<'a>(game: &Chain<'a>, goal: &Chain<'a>, known: &Known<'a>) -> Option<Solution<'a>> {
    let done = if goal.links.starts_with(&game.links) {
        game.links.len()
    } else {
        goal.links.iter().rposition(|link| game.links.contains(link)).map_or(0, |last| last + 1)
    };
    let head = goal.first(done);
    let is_right = game.saved == head.saved && game.links == head.links && !game.has_game_faults;
    let start = if is_right { Solution::default() } else { by_comparison(game, &head, known)? };
    with_rest(start, goal, done, known)
}

/// Extends a solution for the first `done` edits of `goal` to all of them.
fn with_rest<'a>(
    mut solution: Solution<'a>,
    goal: &Chain<'a>,
    mut done: usize,
    known: &Known<'a>,
) -> Option<Solution<'a>> {
    for run in goal.links[done..].chunk_by(|a, b| a.repeatable().is_some() == b.repeatable().is_some()) {
        let before = goal.first(done);
        done += run.len();
        if run[0].repeatable().is_some() {
            solution.patches.extend(worth_repeating(&before, run));
        } else {
            let mut piece = by_comparison(&before, &goal.first(done), known)?;
            solution.patches.append(&mut piece.patches);
            solution.pinned.append(&mut piece.pinned);
        }
    }
    Some(solution)
}

/// Leaves out those that are sure to fail, which would only fill the game's log.
fn worth_repeating<'a>(before: &Chain<'a>, run: &[Link<'a>]) -> Vec<PlainPatch<'a>> {
    let world = World::default();
    let is_fixed =
        !before.has_library_settings && before.links.iter().chain(run).all(|link| link.condition().is_none());
    let mut editor = Editor::new(before.arena, before.run(&[], &world), ());
    let useful = run.iter().filter(|link| !is_fixed || link.apply(&mut editor, &world).applied > 0);
    useful.filter_map(Link::repeatable).cloned().collect()
}

fn by_comparison<'a>(game: &Chain<'a>, goal: &Chain<'a>, known: &Known<'a>) -> Option<Solution<'a>> {
    let conditions: Vec<_> = goal.conditions().chain(game.conditions()).collect();
    let mut variables = worlds::variables(goal.arena, &conditions);
    let mut pinned = read_by_filters(game, goal);
    loop {
        variables.retain(|variable| !pinned.contains(variable.setting));
        let base = World(known.given.0.iter().filter(|(setting, _)| pinned.contains(setting)).cloned().collect());
        let blamed = match (Comparison { game, goal, base, variables: &variables }).patches() {
            Ok(patches) => return Some(Solution { patches, pinned }),
            Err(blamed) if blamed.is_empty() => return None,
            Err(blamed) => blamed,
        };
        // Pinning a known setting may be enough, and asks nothing of the user.
        let settled = blamed.iter().find(|setting| known.settles(setting));
        pinned.extend(settled.map_or(&blamed[..], std::slice::from_ref));
    }
}

/// The copied settings that a query's filter may test. No few values could stand for all that it tells apart.
fn read_by_filters<'a>(game: &Chain<'a>, goal: &Chain<'a>) -> BTreeSet<&'a str> {
    let links = || goal.links.iter().chain(&game.links);
    let filters: Vec<_> = links().filter_map(|link| Some(link.query()?.split_once('?')?.1)).collect();
    let may_be_read = |link: &&Link| match link {
        Link::Plain(PlainPatch { path, .. }) => {
            filters.iter().any(|filter| path.last().is_some_and(|last| !is_key(last) || filter.contains(last)))
        }
        _ => !filters.is_empty(),
    };
    let conditions = links().filter(may_be_read).filter_map(Link::condition);
    conditions.filter(|condition| condition.wanted.is_none()).map(|condition| condition.setting).collect()
}

struct Comparison<'c, 'a> {
    game: &'c Chain<'a>,
    goal: &'c Chain<'a>,
    /// The pinned settings.
    base: World<'a>,
    variables: &'c [Variable<'a>],
}

impl<'a> Comparison<'_, 'a> {
    /// The error holds the settings of a world that the patches get wrong.
    fn patches(&self) -> Result<Vec<PlainPatch<'a>>, Vec<&'a str>> {
        let mut patches = self.missing(&[], &self.base).ok_or(Vec::new())?;
        for Variable { setting, values } in self.variables {
            for sample in values {
                let missing = self.missing(&patches, &self.base.with(setting, &sample.value));
                for patch in missing.ok_or(vec![*setting])? {
                    patches.push(conditional(patch, setting, sample).ok_or(vec![*setting])?);
                }
            }
        }
        let is_wrong = |world: &World<'a>| self.game.run(&patches, world) != self.goal.run(&[], world);
        let Some(mut wrong) = worlds::worlds(&self.base, self.variables).into_iter().find(is_wrong) else {
            return Ok(patches);
        };
        for at in (self.base.0.len()..wrong.0.len()).rev() {
            let mut simpler = wrong.clone();
            simpler.0.remove(at);
            if is_wrong(&simpler) {
                wrong = simpler;
            }
        }
        Err(wrong.0[self.base.0.len()..].iter().map(|(setting, _)| *setting).collect())
    }

    fn missing(&self, patches: &[PlainPatch<'a>], world: &World<'a>) -> Option<Vec<PlainPatch<'a>>> {
        difference::patches(self.goal.arena, &self.game.run(patches, world), &self.goal.run(&[], world))
    }
}

/// `None` if the patch is to run for every value of the setting, but must write something else than that value.
fn conditional<'a>(mut patch: PlainPatch<'a>, setting: &'a str, sample: &Sample<'a>) -> Option<PlainPatch<'a>> {
    if sample.wanted.is_none() && patch.value.take().is_some_and(|value| value != sample.value) {
        return None;
    }
    Some(PlainPatch { condition: Some(Condition { setting, wanted: sample.wanted }), ..patch })
}
