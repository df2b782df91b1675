//! What the pack gives on one side, which the game must come to see too.

use std::borrow::Cow;
use std::collections::BTreeMap;

use ahash::{AHashMap, AHashSet};

use crate::diagnostic::Result;
use crate::json::Style;
use crate::pack::catalog::{File, Rerouted};
use crate::pack::category::{Category, split_asset};
use crate::pack::jobs::{self, Job, Scratch};
use crate::pack::plan::Plan;
use crate::pack::report::{self, Detail};
use crate::pack::{Loader, Phase, Progress, Report, Side};

pub struct Goal<'p> {
    pub plan: &'p Plan<'p>,
    /// Each file that a build writes, by output path.
    built: BTreeMap<&'p str, Vec<u8>>,
    /// The paths whose content comes from an edit, a plain tree or a rule, and so from no mod.
    pub novel: AHashSet<&'p str>,
    /// By the path that the file would have had.
    pub rerouted: AHashMap<&'p str, &'p Rerouted>,
}

impl<'p> Goal<'p> {
    pub fn build(plan: &'p Plan<'p>, progress: &Progress) -> Result<(Self, Report)> {
        let (jobs, workspace) = (jobs::list(plan, false), plan.workspace);
        let results = progress.run(&jobs, |job, scratch| {
            let product = job.run(plan, &scratch.arena, false);
            (product.content.map(|made| made.bytes(Style::Compact, &mut scratch.buffer).to_vec()), product.tally)
        });
        let mut goal = Self {
            plan,
            built: BTreeMap::new(),
            novel: workspace.rerouted.iter().filter_map(|moved| moved.to.as_deref()).collect(),
            rerouted: workspace.rerouted.iter().map(|moved| (&*moved.from, moved)).collect(),
        };
        let mut tallies = Vec::new();
        for (job, (bytes, tally)) in jobs.iter().zip(results) {
            if let Some((path, bytes)) = job.output.zip(bytes) {
                let is_novel = tally.applied > 0 || workspace.catalog.source(job.file).kind.is_plain_tree();
                goal.novel.extend(is_novel.then_some(path));
                goal.built.insert(path, bytes);
            }
            tallies.push(tally);
        }
        goal.novel.retain(|path| holder(plan, path).is_some_and(|file| !workspace.catalog.role(file).is_control()));
        Ok((goal, report::assemble(plan, tallies, Detail::default())?))
    }

    pub fn side(&self) -> Side {
        self.plan.workspace.pack.side
    }

    /// Every path at which the pack may differ from its unpatched mods.
    pub fn touched(&self) -> impl Iterator<Item = &'p str> {
        self.built.keys().chain(&self.novel).chain(self.rerouted.keys()).copied()
    }

    pub fn has(&self, path: &str) -> bool {
        holder(self.plan, path).is_some()
    }

    pub fn content(&self, path: &str, scratch: &mut Scratch) -> Option<Cow<'_, [u8]>> {
        self.built.get(path).map(Cow::from).or_else(|| content(self.plan, path, scratch).map(Cow::from))
    }
}

/// The file whose real name is `path`.
pub fn holder<'p>(plan: &Plan<'p>, path: &str) -> Option<&'p File> {
    plan.assets.get(path).filter(|file| plan.assets.real_path(file) == path)
}

/// What a build of the whole pack writes at `path`.
pub fn content(plan: &Plan, path: &str, scratch: &mut Scratch) -> Option<Vec<u8>> {
    let file = holder(plan, path)?;
    scratch.arena.reset();
    let job = Job {
        file,
        output: Some(path),
        edits: plan.edits_on(file),
        is_due: true,
        merges_language: false,
        obstacle: None,
    };
    let made = job.run(plan, &scratch.arena, false).content?;
    Some(made.bytes(Style::Compact, &mut scratch.buffer).to_vec())
}

/// What the game makes of an output path.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Standing {
    /// An asset on this set of sides.
    Asset(i32),
    PatchFile,
    /// Only a mod's code can load it.
    UnknownCategory,
    OutsideAssets,
}

impl Standing {
    pub fn of(path: &str) -> Self {
        let Some((category, rest)) = split_asset(path).and_then(|(_, rest)| rest.split_once('/')) else {
            return Self::OutsideAssets;
        };
        let real_category = if category == "compatibility" { rest.split('/').nth(1) } else { Some(category) };
        if Phase::ALL.iter().any(|phase| Some(phase.folder()) == real_category) {
            return Self::PatchFile;
        }
        Category::named(category, Loader::Game).map_or(Self::UnknownCategory, |category| Self::Asset(category.sides))
    }

    pub fn is_asset_on(self, side: Side) -> bool {
        matches!(self, Self::Asset(sides) if sides & side.bit() != 0)
    }
}
