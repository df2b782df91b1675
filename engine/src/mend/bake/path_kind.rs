//! What the game makes of an output path.

use crate::pack::catalog::File;
use crate::pack::category::{Category, split_asset};
use crate::pack::plan::Plan;
use crate::pack::{Loader, Phase, Side};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum PathKind {
    /// An asset on this set of sides.
    Asset(i32),
    PatchFile(Phase),
    /// Only a mod's code can load it.
    UnknownCategory,
    OutsideAssets,
}

impl PathKind {
    /// A compatibility file stands as it will once it is placed.
    pub fn of(path: &str) -> Self {
        let Some((category, rest)) = split_asset(path).and_then(|(_, rest)| rest.split_once('/')) else {
            return Self::OutsideAssets;
        };
        let category = if category == "compatibility" { rest.split('/').nth(1).unwrap_or_default() } else { category };
        if let Some(phase) = Phase::ALL.into_iter().find(|phase| phase.folder() == category) {
            return Self::PatchFile(phase);
        }
        Category::named(category, Loader::Game).map_or(Self::UnknownCategory, |category| Self::Asset(category.sides))
    }

    pub fn is_asset_on(self, side: Side) -> bool {
        matches!(self, Self::Asset(sides) if sides & side.bit() != 0)
    }
}

/// The file whose real name is `path`.
pub fn holder<'p>(plan: &Plan<'p>, path: &str) -> Option<&'p File> {
    plan.assets.get(path).filter(|file| plan.assets.real_path(file) == path)
}

/// One side as the pack means it, and as the game loads it.
#[derive(Clone, Copy)]
pub struct Pair<'p> {
    pub goal: &'p Plan<'p>,
    pub game: &'p Plan<'p>,
}

impl<'p> Pair<'p> {
    pub fn side(self) -> Side {
        self.goal.workspace.pack.side
    }

    /// Whether both read the same file of the same source.
    pub fn is_same_file(self, goal: &File, game: &File) -> bool {
        self.goal.workspace.catalog.display(&goal.supply) == self.game.workspace.catalog.display(&game.supply)
    }

    /// The real name of every asset of this side that the two may see differently, sorted.
    pub fn touched(self) -> Vec<&'p str> {
        let workspace = self.goal.workspace;
        let mut paths: Vec<&str> = workspace.catalog.plain_paths.iter().map(String::as_str).collect();
        paths.extend(workspace.rerouted.iter().flat_map(|moved| [Some(&*moved.from), moved.to.as_deref()]).flatten());
        for plan in [self.goal, self.game] {
            paths.extend(plan.chains.iter().map(|chain| plan.assets.real_path(chain.file)));
            paths.extend(plan.assets.placed().map(|asset| asset.path));
        }
        paths.retain(|path| PathKind::of(path).is_asset_on(self.side()));
        paths.sort_unstable();
        paths.dedup();
        paths
    }
}
