//! What the jobs that look for broken references find, and the files that they all need.

use ahash::AHashMap;
use bumpalo::Bump;
use rayon::prelude::*;

use crate::check::searches::Found;
use crate::diagnostic::{Diagnostic, Location};
use crate::json::Value;
use crate::pack::documents::{Documents, Reading};
use crate::registry::Place;
use crate::registry::references::{Facts, Remaps};

pub const LANDFORMS: &str = "game:worldgen/landforms.json";
pub const STRATA: &str = "game:worldgen/rockstrata.json";
pub const REMAPS: &str = "game:config/remaps.json";

#[derive(Default)]
pub struct Gathered<'a> {
    pub facts: Facts<'a>,
    /// Problems with whole files, which need no blame.
    pub problems: Vec<Diagnostic>,
    /// The places whose lines are known without a replay.
    pub locations: AHashMap<Place<'a>, Location>,
}

impl<'a> Gathered<'a> {
    pub fn join(mut self, mut other: Self) -> Self {
        self.facts.append(other.facts);
        self.problems.append(&mut other.problems);
        self.locations.extend(other.locations);
        self
    }
}

impl Found for Gathered<'_> {
    fn is_nothing(&self) -> bool {
        self.facts == Facts::default() && self.problems.is_empty()
    }
}

impl<'a> From<Facts<'a>> for Gathered<'a> {
    fn from(facts: Facts<'a>) -> Self {
        Self { facts, ..Self::default() }
    }
}

/// Runs `job` on each item with an empty arena, and joins the results in the items' order.
pub fn each<'a, T: Sync>(items: &[T], job: impl Fn(&T, &Bump) -> Gathered<'a> + Sync) -> Gathered<'a> {
    let run = |scratch: &mut Bump, item: &T| {
        scratch.reset();
        job(item, scratch)
    };
    items.par_iter().map_init(Bump::new, run).reduce(Gathered::default, Gathered::join)
}

/// A patched asset that stays in memory.
pub fn lasting_tree<'a>(documents: Documents<'a>, name: &str) -> Option<&'a Value<'a>> {
    Some(documents.read(documents.find(name)?, documents.plan.workspace.arena(), Reading::Usual).ok()?.root)
}

pub fn remaps(documents: Documents<'_>) -> Remaps<'_> {
    lasting_tree(documents, REMAPS).map(Remaps::read).unwrap_or_default()
}
