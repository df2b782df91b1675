//! Patch libraries that packmill does not reproduce.

use crate::diagnostic::{Code, Diagnostic, Location};
use crate::pack::category::split_asset;
use crate::pack::plan::{Asset, Plan};

/// One warning for all the files of Integrated Mod Manager.
pub(super) fn warning(plan: &Plan, config_files: &[Asset]) -> Option<Diagnostic> {
    let is_its = |path| split_asset(path).is_some_and(|(_, rest)| rest.eq_ignore_ascii_case("config/imm.json"));
    let mut files = config_files.iter().filter(|asset| is_its(asset.path)).map(|asset| asset.file);
    let place = |supply| Location::file(plan.workspace.catalog.display(supply));
    let first = files.next()?;
    let message = "the picture is incomplete: this file can change assets through Integrated Mod Manager, a patch \
                   library that packmill does not know";
    let warning = Diagnostic::warning(Code::UnknownLibrary, message)
        .with_help("if that library is installed, the assets that it changes will differ in the game")
        .in_mod(plan.owner(first))
        .at(place(&first.supply));
    Some(files.fold(warning, |warning, file| {
        warning.with_related("so can this one", Some(plan.owner(file)), Some(place(&file.supply)))
    }))
}
