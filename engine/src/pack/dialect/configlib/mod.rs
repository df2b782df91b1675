//! ConfigLib and its fork ConfigKit: a mod declares settings, and formulas carry them into assets.

mod definition;
mod lower;
mod saved;
mod settings;
mod yaml;

use ahash::AHashSet;
use rayon::prelude::*;

use self::definition::Definition;
use crate::diagnostic::{Code, Diagnostic, Location};
use crate::pack::Phase;
use crate::pack::category::split_asset;
use crate::pack::plan::{Asset, Plan, Script, ScriptKind};

use super::reread;

const DEFINITION: &str = "/configlib-patches.json";

pub(super) fn add<'w>(plan: &mut Plan<'w>, config_files: &[Asset<'w>]) {
    let workspace = plan.workspace;
    let mut domains = AHashSet::new();
    let is_first_of_domain = |asset: &&Asset<'w>| {
        asset.path.ends_with(DEFINITION) && split_asset(asset.path).is_some_and(|(domain, _)| domains.insert(domain))
    };
    let definitions: Vec<_> = config_files.iter().filter(is_first_of_domain).copied().collect();
    let is_original = workspace.has_mod("configlib");
    if !is_original && (!workspace.has_mod("configkit") || workspace.has_mod("autoconfiglib")) {
        let notes: Vec<_> = definitions.iter().map(|asset| unused(plan, asset)).collect();
        return plan.problems.extend(notes);
    }
    // All are read before any is applied.
    let scripts: Vec<_> = definitions.into_par_iter().map(|asset| read(plan, asset, is_original)).collect();
    for (script, mut problems) in scripts {
        plan.problems.append(&mut problems);
        plan.add(script);
    }
}

fn unused(plan: &Plan, asset: &Asset) -> Diagnostic {
    Diagnostic::note(Code::LibraryAbsent, "this file does nothing, because ConfigLib is not in the pack")
        .with_help("to use the settings that it offers, add the mod `configlib` or `configkit`")
        .in_mod(plan.owner(asset.file))
        .at(Location::file(plan.workspace.catalog.display(&asset.file.supply)))
}

fn read<'w>(plan: &Plan<'w>, asset: Asset<'w>, is_original: bool) -> (Script<'w>, Vec<Diagnostic>) {
    let (mut script, _) = reread::script(plan, asset, ScriptKind::ConfigLib, Phase::Pre);
    let mut problems = Vec::new();
    if script.rejection.is_none() {
        match Definition::parse(plan, &script) {
            Ok(definition) => {
                let mut settings = settings::declared(&definition, &mut problems);
                saved::load(&definition, &mut settings, &mut problems);
                script.edits = lower::edits(&definition, &settings, is_original, &mut problems);
                plan.workspace.budget.spend_entries(script.edits.len());
            }
            Err(rejection) => script.rejection = Some(Box::new(reread::rejected(plan, &script, *rejection))),
        }
    }
    (script, problems)
}
