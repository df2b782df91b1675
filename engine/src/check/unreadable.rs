//! JSON that the game will read, and cannot.

use bumpalo::Bump;
use rayon::prelude::*;

use super::known_mods::is_base;
use crate::diagnostic::{Cause, Diagnostic, Severity};
use crate::json::{self, Dialect, Peek, Reader};
use crate::pack::Side;
use crate::pack::catalog::{File, Role};
use crate::pack::category::{Category, asset_name, split_asset};
use crate::pack::plan::{Asset, Plan};
use crate::pack::replay::Replay;
use crate::pack::source::key;

/// The planner reads patches, and the registry and its references read types and recipes by their own rules.
/// Shapes are read along with the types that use them.
const CATEGORIES: [&str; 8] =
    ["config", "dialog", "lang", "music", "sounds", "textures", "worldgen", "worldproperties"];
/// Most of a pack's bytes. The game's own are taken to be as it shipped them.
const BULK: [&str; 3] = ["lang/", "shapes/", "worldgen/schematics/"];

/// With `only_on`, just the categories of that side alone are read.
pub fn find(plan: &Plan, only_on: Option<Side>) -> Vec<Diagnostic> {
    let is_wanted = |name: &&str| {
        let category = Category::named(name, plan.workspace.loader);
        category.is_some_and(|category| only_on.is_none_or(|side| category.sides == side.bit()))
    };
    let assets = CATEGORIES.into_iter().filter(is_wanted).flat_map(|name| plan.assets.in_category(name));
    among(plan, assets)
}

pub fn among<'a>(plan: &Plan, assets: impl IntoIterator<Item = Asset<'a>>) -> Vec<Diagnostic> {
    let assets: Vec<_> = assets.into_iter().filter(|asset| asset.path.ends_with(".json")).collect();
    let of_asset = assets.par_iter().map_init(Bump::new, |arena, asset| {
        let rest = split_asset(asset.path).map_or("", |(_, rest)| rest);
        let is_trusted = is_base(plan.owner(asset.file)) && BULK.iter().any(|folder| rest.starts_with(folder));
        // The game reads every mod's language file of one name. A job has read each file that is edited.
        let hidden = asset.file.replaced.iter().filter(|supply| {
            rest.starts_with("lang/") && !is_base(&plan.workspace.catalog.sources[supply.source].owner)
        });
        let hidden: Vec<_> = hidden.map(|supply| File::new(asset.file.path.clone(), supply.clone())).collect();
        let own = Some(asset.file).filter(|file| !is_trusted && plan.edits_on(file).is_empty());
        let files = hidden.iter().chain(own).filter(|file| plan.workspace.catalog.role(file) == Role::Asset);
        let problem = |file: &File| {
            let inputs = key(("unreadable", plan.workspace.catalog.version(&file.supply)));
            plan.memo().search(inputs, Option::is_none, || problem_of(plan, file, asset.path, arena))
        };
        files.filter_map(problem).collect::<Vec<_>>()
    });
    of_asset.flatten_iter().collect()
}

fn problem_of(plan: &Plan, file: &File, path: &str, arena: &mut Bump) -> Option<Diagnostic> {
    arena.reset();
    let text = match plan.workspace.catalog.read(file, arena) {
        Ok(content) => content.text(arena),
        Err(problem) => return Some(*problem),
    };
    if path.contains("/schematics/") && json::is_plainly_sound(arena, text) {
        return None;
    }
    let mut problem = *Replay::parse(plan, file, text, arena, ()).err()?;
    let name = asset_name(path);
    problem.message = format!("the game cannot read {name}: {}", problem.message);
    // Authors switch a file off by turning all of it into a comment.
    if !text.trim().is_empty() && Reader::new(arena, text, Dialect::Game).peek().is_ok_and(|next| next == Peek::End) {
        problem.severity = Severity::Warning;
        problem = problem.harmless();
    }
    Some(problem.with_cause(Cause::UnreadableFile(name)))
}
