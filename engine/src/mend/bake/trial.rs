//! Compares what the game makes of the mods and the finished draft with a build, by the build's own code.

use rayon::prelude::*;

use super::path_kind::{Pair, PathKind, holder};
use crate::json::{self, Dialect, Style};
use crate::pack::catalog::File;
use crate::pack::jobs::{Job, Scratch};
use crate::pack::plan::Plan;

/// An asset that the game does not see as the pack has it.
pub struct Difference<'p> {
    pub path: &'p str,
    /// The pack has no such asset.
    pub is_surplus: bool,
    /// The mod whose file the game reads.
    pub owner: Option<&'p str>,
}

/// `shipped` are the names of the draft's files.
pub fn differences<'p>(pair: Pair<'p>, shipped: impl Iterator<Item = &'p str>) -> Vec<Difference<'p>> {
    let mut paths = pair.touched();
    paths.extend(shipped.filter(|path| PathKind::of(path).is_asset_on(pair.side())));
    paths.sort_unstable();
    paths.dedup();
    let compare = |scratch: &mut Scratch, path| {
        let (wanted, actual) = (holder(pair.goal, path), holder(pair.game, path));
        let is_right = match (wanted, actual) {
            // The same bytes in another domain would give its blocks and items other codes.
            (Some(wanted), Some(actual)) => {
                home(wanted) == home(actual) && have_same_content(pair, wanted, actual, scratch)
            }
            (None, _) if path.contains("/compatibility/") => true,
            (wanted, actual) => wanted.is_none() && actual.is_none(),
        };
        let owner = actual.map(|file| pair.game.owner(file));
        (!is_right).then_some(Difference { path, is_surplus: wanted.is_none(), owner })
    };
    paths.into_par_iter().with_min_len(16).map_init(Scratch::default, compare).flatten_iter().collect()
}

fn home(file: &File) -> Option<&str> {
    file.path.split('/').nth(1)
}

fn have_same_content(pair: Pair, wanted: &File, actual: &File, scratch: &mut Scratch) -> bool {
    let is_unedited = pair.goal.edits_on(wanted).is_empty() && pair.game.edits_on(actual).is_empty();
    if is_unedited && pair.is_same_file(wanted, actual) {
        return true;
    }
    let (wanted, actual) = (content(pair.goal, wanted, scratch), content(pair.game, actual, scratch));
    let arena = &scratch.arena;
    let parse = |bytes| json::parse(arena, json::decode_in(arena, bytes), Dialect::Game).ok().map(|parsed| parsed.root);
    wanted == actual || parse(&wanted).is_some_and(|wanted| Some(wanted) == parse(&actual))
}

/// What a build of the whole pack writes for the file.
fn content(plan: &Plan, file: &File, scratch: &mut Scratch) -> Vec<u8> {
    scratch.arena.reset();
    let output = Some(plan.assets.real_path(file));
    let job = Job { file, output, edits: plan.edits_on(file), is_due: true, merges_language: false, obstacle: None };
    let made = job.run(plan, &scratch.arena, false).content;
    made.map(|made| made.bytes(Style::Compact, &mut scratch.buffer).to_vec()).unwrap_or_default()
}
