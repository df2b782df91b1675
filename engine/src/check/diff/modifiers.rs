//! What a modifier that comes with an update says of itself.

use super::pairing::Pairing;
use crate::check::run::Run;
use crate::diagnostic::{Diagnostic, Severity};

/// Its count and its warnings. Its errors are among the newly failing edits.
pub fn remarks(pairing: &Pairing, new: &Run) -> Vec<Diagnostic> {
    let is_new_modifier = |id| pairing.after.edit(id).modifier().is_some() && pairing.earlier(id).is_none();
    let own =
        new.problems.iter().filter(|(id, found)| found.severity != Severity::Error && id.is_some_and(is_new_modifier));
    own.map(|(_, found)| found.clone()).collect()
}
