//! What baking tells its user.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use ahash::AHashSet;

use super::path_kind::PathKind;
use super::trial::Difference;
use crate::diagnostic::{Code, Diagnostic, Result};
use crate::mend::draft::is_same_file;
use crate::pack::Report;
use crate::pack::category::{asset_name, asset_path};
use crate::pack::mods::{Mod, ModKind, WrittenKind};
use crate::pack::plan::Plan;
use crate::pack::workspace::Workspace;
use crate::pack::written::Record;

/// The first of each set of diagnostics that say the same.
pub fn distinct(diagnostics: impl IntoIterator<Item = Diagnostic>) -> Vec<Diagnostic> {
    let mut seen = AHashSet::new();
    diagnostics.into_iter().filter(|found| seen.insert((found.to_string(), found.mod_id.clone()))).collect()
}

/// Adds the other side's problems, but not that it lacks the assets which only the first side has.
pub fn of_both_sides(mut report: Report, other: Report) -> Report {
    let is_off_side = |target: &str| {
        let kind = target.split_once(':').map(|(domain, rest)| PathKind::of(&asset_path(domain, rest)));
        kind.is_some_and(|kind| matches!(kind, PathKind::Asset(_)) && !kind.is_asset_on(other.summary.side))
    };
    let is_idle_on = |side: &Report, found: &Diagnostic| {
        side.diagnostics.iter().any(|other| other.code == Code::NoEffect && other.facts.edit == found.facts.edit)
    };
    // A modifier has no effect only if it has none on either side, and the bake itself makes up for Patch Wars.
    report.diagnostics.retain(|found| found.code != Code::NoEffect || is_idle_on(&other, found));
    let is_news =
        |found: &Diagnostic| found.code != Code::NoEffect && !found.target.as_deref().is_some_and(is_off_side);
    report.diagnostics.extend(other.diagnostics.iter().filter(|found| is_news(found)).cloned());
    report.diagnostics.retain(|found| found.code != Code::NeedsPatchwars);
    report
}

pub fn other_baked_mods(workspace: &Workspace, out: &Path) -> Vec<Diagnostic> {
    let baked = workspace.written.iter().filter(|written| written.kind == WrittenKind::Bake);
    let others = baked.filter(|written| !is_same_file(&written.path, out));
    let warning =
        Diagnostic::warning(Code::OtherBakedMod, "this is a baked mod too, and the game loads only one of them")
            .with_help("take it out of the mods folder, or bake over it");
    others.map(|written| warning.clone().at(written.location.clone())).collect()
}

/// For a bake that is repeated without the options that it was first made with.
pub fn dropped_own_files(workspace: &Workspace, out: &Path) -> Option<Diagnostic> {
    let (written, record) = workspace.written_mod(WrittenKind::Bake)?;
    let is_dropped = record.own_files.is_some() && !workspace.pack.has_own_files() && is_same_file(&written.path, out);
    let message = "the earlier zip held your own modifiers or files, and this one holds none";
    let help = "to keep them, bake again with --modifiers or --custom, as you did before";
    is_dropped.then(|| Diagnostic::warning(Code::OwnFilesDropped, message).with_help(help).at(written.location.clone()))
}

/// `pinned` holds each setting that the patches cannot follow, with a file in which they cannot.
pub fn refuse_unknown_settings(pinned: &BTreeMap<String, String>, workspace: &Workspace) -> Result<()> {
    let world = &workspace.world;
    let unknown: Vec<_> =
        pinned.iter().filter(|(name, _)| !world.is_complete && !world.settings.contains_key(*name)).collect();
    let Some(&(_, first_path)) = unknown.first() else { return Ok(()) };
    let list: Vec<_> = unknown.iter().map(|(name, path)| format!("`{name}` (in {})", asset_name(path))).collect();
    let flags: Vec<_> = unknown.iter().map(|(name, _)| format!("--world-config {name}=VALUE")).collect();
    let noun = if unknown.len() == 1 { "setting" } else { "settings" };
    let message = format!(
        "the pack's result depends on the world {noun} {} in a way that no plain patch can follow",
        list.join(", ")
    );
    let help =
        format!("give the world's save with --world SAVE, which settles every setting; or give {}", flags.join(" "));
    Err(Diagnostic::error(Code::BakeNeedsSettings, message).with_target(asset_name(first_path)).with_help(help).into())
}

/// A warning for each of ConfigLib's settings that the patches cannot follow; an error if its saved value is unknown.
pub fn frozen_library_settings(frozen: &BTreeSet<(String, String)>, workspace: &Workspace) -> Result<Vec<Diagnostic>> {
    let mut firsts: Vec<_> = frozen.iter().collect();
    firsts.dedup_by_key(|(setting, _)| setting);
    let describe = |(setting, path): &(String, String)| {
        let name = asset_name(path);
        let problem = format!(
            "the pack's result in {name} depends on the ConfigLib setting `{setting}` in a way that no plain patch can follow"
        );
        let finding = match workspace.mod_config {
            Some(_) => Diagnostic::warning(
                Code::BakedForSettings,
                format!("{problem}, so the baked mod is for its present value"),
            )
            .with_help("bake again if you change that setting"),
            None => Diagnostic::error(Code::BakeNeedsSettings, problem)
                .with_help("give the game's data folder with --data FOLDER: its ModConfig holds the saved value"),
        };
        finding.with_target(name)
    };
    crate::Error::check(firsts.into_iter().map(describe).collect())
}

pub fn pinned_settings(record: &Record) -> Option<Diagnostic> {
    let spell = |(name, value): (&String, &Option<_>)| match value {
        Some(value) => format!("`{name}` is {value}"),
        None => format!("`{name}` is unset"),
    };
    let settings: Vec<_> = record.world_config.iter().map(spell).collect();
    let message = format!("the baked mod is for worlds in which {}", settings.join(", "));
    let note = Diagnostic::note(Code::BakedForSettings, message).with_help("bake again if you change one of these");
    (!settings.is_empty()).then_some(note)
}

/// For a mod that depends on an absent Patch Wars.
pub fn left_out(found: &Mod) -> Diagnostic {
    let mut message = format!(
        "the game leaves `{}` out, for lack of Patch Wars; the baked mod carries copies of its files",
        found.id
    );
    if found.kind == ModKind::Code {
        message += ", but cannot run its code";
    }
    let mut warning = Diagnostic::warning(Code::NotBaked, message).with_help("add Patch Wars to the mods folder");
    warning.location.clone_from(&found.location);
    warning.in_mod(&found.id)
}

/// For a file of the pack that is nothing to the game.
pub fn no_asset(path: &str, kind: PathKind) -> Option<Diagnostic> {
    let (cause, outcome, help) = match kind {
        PathKind::Asset(_) | PathKind::PatchFile(_) => return None,
        PathKind::OutsideAssets => {
            ("a mod can hold only assets", "is left out", "get it with `packmill build`, and copy it to its place")
        }
        PathKind::UnknownCategory => (
            "the game knows no such asset category",
            "is shipped, but may never be loaded",
            "check the folder's name, unless a mod's code adds that category",
        ),
    };
    let name = asset_name(path);
    let warning = Diagnostic::warning(Code::NotBaked, format!("{name} {outcome}: {cause}"));
    Some(warning.with_target(name).with_cause(cause).with_help(help))
}

/// For what is still wrong with the finished mod.
pub fn difference(&Difference { path, is_surplus, owner }: &Difference, goal: &Plan) -> Diagnostic {
    let name = asset_name(path);
    let side = goal.workspace.pack.side;
    let cause = "a mod cannot remove a file";
    let mut problem = match goal.workspace.rerouted.iter().find(|moved| moved.from == path) {
        _ if !is_surplus => Diagnostic::error(
            Code::BakeDiffers,
            format!("no mod can give the {side} {name} as the pack has it"),
        )
        .with_help(
            "if a mod that loads later ships it, make the change in that mod; otherwise give it a lower-case path \
                 and no comment at its start, or the same edits on both sides",
        ),
        Some(moved) => {
            Diagnostic::warning(Code::NotBaked, format!("the game still sees {name}, despite {}: {cause}", moved.rule))
                .at(moved.location.clone())
                .with_cause(cause)
                .with_help("delete it from its mod, or patch it to `enabled: false` if it is a block, item or recipe")
        }
        None => {
            Diagnostic::warning(Code::NotBaked, format!("the {side} sees {name}, which the pack does not have there"))
                .with_cause(cause)
                .with_help("nothing needs doing, unless that side must not have the file")
        }
    };
    problem.mod_id = owner.map(str::to_owned);
    problem.with_target(name)
}
