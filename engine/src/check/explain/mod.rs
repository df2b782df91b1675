//! The history of a file or of one value in it.

mod events;
mod history;

pub use self::history::{Event, EventOutcome, History, LibrarySetting, Route, Supplier};
use crate::diagnostic::{Code, Diagnostic, Result};
use crate::pack::Pack;
use crate::pack::catalog::{File, Rerouted, Supply};
use crate::pack::category::{asset_name, asset_path};
use crate::pack::plan::Plan;
use crate::pack::planner::Planned;
use crate::pack::report;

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
