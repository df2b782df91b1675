//! The history of a file or of one value in it.

mod events;

use serde::Serialize;

use super::JsonText;
use crate::diagnostic::{Code, Diagnostic, Location, Result};
use crate::edit::library::UsedSetting;
use crate::pack::catalog::{File, Rerouted, Supply};
use crate::pack::category::{asset_name, asset_path};
use crate::pack::plan::Plan;
use crate::pack::planner::Planned;
use crate::pack::report;
use crate::pack::{Pack, Phase};

/// Where a file comes from, and what happens to it or to one value in it.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct History {
    /// The file's name, as `domain:path` for an asset.
    pub target: String,
    /// The rules that skip or move a file of that name, or move one to it.
    pub routes: Vec<Route>,
    /// The sources that have it, lowest first. The last one's is used. Empty if a rule leaves none.
    pub suppliers: Vec<Supplier>,
    /// In the order in which they happen.
    pub events: Vec<Event>,
    /// If a pointer was given: the value before any edit, if the file had it.
    pub first: Option<JsonText>,
    /// If a pointer was given: the value after all edits, if it is still there.
    pub last: Option<JsonText>,
}

/// A source that has the file. It serialises as the command line's `"type":"source"` line.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(tag = "type", rename = "source")]
#[non_exhaustive]
pub struct Supplier {
    /// The mod's id, or `game`, `default` or `custom`.
    #[serde(rename = "mod")]
    pub mod_id: String,
    /// The file on disk, or in a zip.
    pub file: String,
    /// A later source's file takes its place.
    pub replaced: bool,
}

/// A routing rule's decision. It serialises as the command line's `"type":"route"` line.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(tag = "type", rename = "route")]
#[non_exhaustive]
pub struct Route {
    /// The rule's key and its section.
    pub rule: String,
    /// Where the rule is written.
    #[serde(flatten)]
    pub location: Location,
    /// The mod whose file it is.
    #[serde(rename = "mod")]
    pub mod_id: String,
    /// The output path that the file would have had.
    pub from: String,
    /// `None` if the file is skipped.
    pub to: Option<String>,
}

/// One change by an edit, or an edit that changes nothing. It serialises as the command line's `"type":"edit"` line.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(tag = "type", rename = "edit")]
#[non_exhaustive]
pub struct Event {
    /// The mod that ships the edit.
    #[serde(rename = "mod")]
    pub mod_id: String,
    /// Where the edit is written.
    #[serde(flatten)]
    pub location: Location,
    /// The edit's place in its file's list, from 0.
    pub index: usize,
    /// When it runs.
    pub phase: Phase,
    /// The operation's name, or `modify` for a modifier.
    pub op: &'static str,
    /// Where the change is, counted as the file stood then. Without a change, the edit's path as it is written.
    pub pointer: String,
    /// What became of the edit.
    pub outcome: EventOutcome,
    /// Why it is skipped, fails or changes nothing; for a shift, where the value was.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
    /// What was at `pointer`, if anything.
    pub before: Option<JsonText>,
    /// What is there now, if anything. Several elements that are inserted at once are given as an array.
    pub after: Option<JsonText>,
    /// The settings of ConfigLib that decide the change, in the edit itself or by editing its patch file.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub settings: Vec<LibrarySetting>,
}

/// A setting that a mod offers through ConfigLib.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct LibrarySetting {
    /// The name by which the mod's patches know it.
    pub code: String,
    /// Its value.
    pub value: JsonText,
    /// The file in `ModConfig` that gave the value. `None` for the default.
    pub file: Option<String>,
}

impl LibrarySetting {
    fn all(used: Vec<&UsedSetting>) -> Vec<Self> {
        let own = |used: &UsedSetting| Self {
            code: used.code.to_owned(),
            value: JsonText::of(&used.value),
            file: used.saved_in.map(str::to_owned),
        };
        used.into_iter().map(own).collect()
    }
}

/// What became of an edit.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum EventOutcome {
    /// It ran.
    Applied,
    /// It could not be done, and changed nothing.
    Failed,
    /// It did not run.
    Skipped,
    /// It ran elsewhere in an array, and so gave the value another index.
    Shifted,
}

impl Pack {
    /// Tells the history of `asset`, or of the value at `pointer` in it.
    ///
    /// `asset` is `domain:path` or an output path; `game:` and `.json` may be left out. `pointer` counts indexes as
    /// they are after all edits, or if it finds nothing there, as they are before any.
    pub fn explain(&self, asset: &str, pointer: Option<&str>) -> Result<History> {
        let planned = Planned::once(self)?;
        let plan = planned.plan();
        let (path, file) = find(plan, asset)?;
        let is_about =
            |route: &&Rerouted| route.from == path || file.is_some_and(|file| is_supply_of(&route.supply, file));
        let routes = plan.workspace.rerouted.iter().filter(is_about).map(|route| Route::of(plan, route)).collect();
        let Some(file) = file else {
            return Ok(History { target: asset_name(&path), routes, ..History::default() });
        };
        let target = asset_name(plan.assets.real_path(file));
        Ok(History { target, routes, suppliers: suppliers(plan, file), ..events::of(plan, file, pointer)? })
    }
}

fn is_supply_of(supply: &Supply, file: &File) -> bool {
    file.replaced.iter().chain([&file.supply]).any(|own| own.source == supply.source && own.path == supply.path)
}

/// The output path that `written` means, and the file that has it or was moved away from it.
fn find<'w>(plan: &Plan<'w>, written: &str) -> Result<(String, Option<&'w File>)> {
    let written = written.replace('\\', "/");
    let paths = match written.split_once(':') {
        Some((domain, rest)) => vec![asset_path(domain, rest)],
        None if written.starts_with("assets/") || plan.workspace.pack.game.is_none() => vec![written],
        None => vec![asset_path("game", &written), written],
    };
    let extended = |path: &String| if path.ends_with(".json") { path.clone() } else { format!("{path}.json") };
    let spellings = paths.iter().rev().flat_map(|path| [path.clone(), extended(path), extended(path).to_lowercase()]);
    for path in spellings {
        let route = plan.workspace.rerouted.iter().find(|route| route.from == path);
        let file = plan.assets.get(&path).or_else(|| plan.assets.get(route?.to.as_ref()?));
        if file.is_some() || route.is_some() {
            return Ok((path, file));
        }
    }
    let path = extended(&paths[0]);
    let problem = Diagnostic::error(Code::UnknownAsset, format!("the pack has no file {}", asset_name(&path)));
    Err(problem.with_help(report::what_was_meant(plan, &path)).into())
}

fn suppliers(plan: &Plan, file: &File) -> Vec<Supplier> {
    let catalog = &plan.workspace.catalog;
    // A compatibility file takes the place of the file that has its second name.
    let displaced = catalog.file(plan.assets.real_path(file)).filter(|&other| !std::ptr::eq(other, file));
    let supplies = displaced.into_iter().chain([file]).flat_map(|file| file.replaced.iter().chain([&file.supply]));
    let supplier = |supply: &Supply| Supplier {
        mod_id: catalog.sources[supply.source].owner.clone(),
        file: catalog.display(supply),
        replaced: !std::ptr::eq(supply, &file.supply),
    };
    supplies.map(supplier).collect()
}

impl Route {
    fn of(plan: &Plan, Rerouted { supply, from, to, rule, location }: &Rerouted) -> Self {
        let mod_id = plan.workspace.catalog.sources[supply.source].owner.clone();
        Self { rule: rule.clone(), location: location.clone(), mod_id, from: from.clone(), to: to.clone() }
    }
}
