//! Findings that a pack's author knows of.

use std::hash::Hasher;

use twox_hash::XxHash3_64;

use crate::diagnostic::Diagnostic;
use crate::pack::{Acceptance, Phase};

/// Stands for the mod in a finding that is about none.
const NO_MOD: &str = "-";

impl Acceptance {
    pub(crate) fn covers(&self, finding: &Diagnostic) -> bool {
        let lines = || [Self::of(finding), Self::for_any_target(finding), Self::of(finding).widened()];
        finding.code == self.code.as_str() && lines().contains(self)
    }

    /// The line for one finding. Lines, wording, the pack's place on disk and a zip's name have no part in it.
    pub(crate) fn of(finding: &Diagnostic) -> Self {
        Self::new(finding, finding.target.as_deref())
    }

    /// The line for one patch's findings in every file that it reaches.
    pub(super) fn for_any_target(finding: &Diagnostic) -> Self {
        Self::new(finding, Some("*"))
    }

    /// Stored lines rest on this fingerprint, so nothing in it may ever change.
    fn new(finding: &Diagnostic, target: Option<&str>) -> Self {
        let location = finding.location.as_ref();
        let underlined = location.and_then(|at| at.excerpt.as_ref()).map(|excerpt| &excerpt.text[excerpt.span.clone()]);
        let mut others: Vec<_> = finding.related.iter().map(|related| related.mod_id.as_deref()).collect();
        others.sort_unstable();
        others.dedup();
        let own = [location.map(|at| name_in_mod(&at.file)), underlined, target];
        let parts = finding.absent_mod().map_or_else(|| [&own[..], &others].concat(), |id| vec![Some(id)]);
        let mut hasher = XxHash3_64::new();
        for part in parts {
            hasher.write(part.unwrap_or_default().as_bytes());
            hasher.write(&[0]);
        }
        let mod_id = finding.mod_id.as_deref().unwrap_or(NO_MOD).to_owned();
        Self { code: finding.code.to_string(), mod_id, fingerprint: Some(hasher.finish() as u32) }
    }

    /// The line that covers all of this one's code in its mod.
    pub(super) fn widened(&self) -> Self {
        Self { fingerprint: None, ..self.clone() }
    }

    pub(super) fn mod_id(&self) -> &str {
        &self.mod_id
    }
}

/// A file's path from its mod's or tree's top on, or failing that its last name.
pub(super) fn name_in_mod(file: &str) -> &str {
    let from = |folder: &str| file.rfind(&format!("/{folder}/")).map(|slash| slash + 1);
    let start = ["assets", "master"].into_iter().chain(Phase::ALL.map(Phase::folder)).find_map(from);
    &file[start.or_else(|| Some(file.rfind('/')? + 1)).unwrap_or(0)..]
}
