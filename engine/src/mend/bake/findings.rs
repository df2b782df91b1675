//! What baking tells its user.

use std::path::Path;

use ahash::AHashSet;

use super::goal::{Goal, Standing};
use super::trial::{Difference, Gap};
use crate::diagnostic::{Code, Diagnostic, Location, display_path};
use crate::pack::category::{asset_name, asset_path};
use crate::pack::{Loader, Report};

/// The first of each set of diagnostics that say the same.
pub fn distinct(diagnostics: impl IntoIterator<Item = Diagnostic>) -> Vec<Diagnostic> {
    let mut seen = AHashSet::new();
    diagnostics.into_iter().filter(|found| seen.insert((found.to_string(), found.mod_id.clone()))).collect()
}

/// Adds the other side's problems, but not that it lacks the assets which only the first side has.
pub fn of_both_sides(mut report: Report, other: Report) -> Report {
    let is_off_side = |target: &str| {
        let standing = target.split_once(':').map(|(domain, rest)| Standing::of(&asset_path(domain, rest)));
        standing
            .is_some_and(|standing| matches!(standing, Standing::Asset(_)) && !standing.is_asset_on(other.summary.side))
    };
    report
        .diagnostics
        .extend(other.diagnostics.into_iter().filter(|found| !found.target.as_deref().is_some_and(is_off_side)));
    report
}

pub fn other_baked_mod(path: &Path) -> Diagnostic {
    Diagnostic::warning(Code::OtherBakedMod, "this is a baked mod too, and the game loads only one of them")
        .at(Location::file(display_path(path)))
        .with_help("take it out of the mods folder, or bake over it")
}

pub fn loads_later(id: &str) -> Diagnostic {
    Diagnostic::note(
        Code::LoadsLater,
        format!("the game reads `{id}` after the baked mod, which makes up for its files"),
    )
    .in_mod(id)
    .with_cause("the baked mod cannot load after every mod")
}

/// For a file of the pack that is nothing to the game.
pub fn no_asset(path: &str, standing: Standing) -> Option<Diagnostic> {
    let (cause, fate, help) = match standing {
        Standing::Asset(_) | Standing::PatchFile => return None,
        Standing::OutsideAssets => {
            ("a mod can hold only assets", "is left out", "get it with `packmill build`, and copy it to its place")
        }
        Standing::UnknownCategory => (
            "the game knows no such asset category",
            "is shipped, but may never be loaded",
            "check the folder's name, unless a mod's code adds that category",
        ),
    };
    let name = asset_name(path);
    let warning = Diagnostic::warning(Code::NotBaked, format!("{name} {fate}: {cause}"));
    Some(warning.with_target(name).with_cause(cause).with_help(help))
}

/// For what is still wrong with the finished mod.
pub fn difference(Difference { path, gap, owner }: &Difference, goal: &Goal, loader: Loader) -> Diagnostic {
    let (name, side) = (asset_name(path), goal.side());
    let mut problem = match (gap, goal.rerouted.get(&**path)) {
        (Gap::Surplus, Some(moved)) => {
            let cause = "a mod cannot remove a file";
            Diagnostic::warning(Code::NotBaked, format!("the game still sees {name}, despite {}: {cause}", moved.rule))
                .at(moved.location.clone())
                .with_cause(cause)
                .with_help("delete it from its mod, or patch it to `enabled: false` if it is a block, item or recipe")
        }
        (Gap::Surplus, None) => {
            Diagnostic::warning(Code::NotBaked, format!("the {side} sees {name}, which the pack does not have there"))
                .with_cause("a mod cannot remove a file")
                .with_help("nothing needs doing, unless that side must not have the file")
        }
        (Gap::Patchable { .. } | Gap::Unpatchable, _) => {
            let under = if loader == Loader::Game { "without" } else { "with" };
            let message = format!("{under} Patch Wars, no mod can give the {side} {name} as the pack has it");
            Diagnostic::error(Code::BakeDiffers, message).with_help(
                "if a mod that loads later ships or patches it, make the change in that mod; \
                 otherwise give it a lower-case path, or the same edits on both sides",
            )
        }
    };
    problem.mod_id.clone_from(owner);
    problem.with_target(name)
}
