//! What goes wrong as the game loads its type files.

mod duplicates;
mod faults;
mod fields;

use super::authors::blame_all;
use crate::check::known_mods::is_base;
use crate::check::searches::Searches;
use crate::diagnostic::{Code, Diagnostic, Severity};
use crate::pack::documents::Documents;
use crate::registry::Registry;

pub fn findings<'a>(documents: Documents<'a>, registry: &Registry<'a>, searches: &Searches) -> Vec<Diagnostic> {
    let mut pending = faults::matching(registry, |_| true);
    pending.extend(fields::all(documents, registry, searches));
    let mut found = blame_all(documents, pending);
    // The game is played with whatever its own files lack.
    for finding in found.iter_mut().filter(|finding| finding.mod_id.as_deref().is_some_and(is_base)) {
        if matches!(finding.code, Code::BadType | Code::BadField) {
            finding.severity = Severity::Warning;
        }
    }
    found.extend(duplicates::all(documents, registry));
    found
}

/// The faults that keep whole types out of the registry, or out of the game.
pub fn caveats<'a>(documents: Documents<'a>, registry: &Registry<'a>) -> Vec<Diagnostic> {
    blame_all(documents, faults::matching(registry, |kind| kind.aborts() || kind.is_limit() || kind.loses_file()))
}
