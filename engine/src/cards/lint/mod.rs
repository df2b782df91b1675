//! Every error and likely mistake in a profile: its card configs, and the bot's special files.

mod cards;
mod conditions;
mod defs;
mod logic;
mod meaning;
mod numbers;
mod order;
mod rules;
#[cfg(test)]
mod tests;

use std::collections::BTreeSet;
use std::path::Path;

pub use defs::CardDefs;

use super::config::{ConfigFile, Folder, Scope};
use crate::diagnostic::{Code, Diagnostic, Location, Result, display_path};

/// What [`lint`] found.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct LintReport {
    /// File by file, in the order of the lines.
    pub diagnostics: Vec<Diagnostic>,
    /// How many files were read.
    pub files: usize,
    /// How many rules they hold.
    pub rules: usize,
}

/// Checks every `*.json` directly in each folder. With `defs` it also checks what they say of cards.
///
/// # Errors
/// If a folder cannot be listed, or holds no such file.
pub fn lint(folders: impl IntoIterator<Item = impl AsRef<Path>>, defs: Option<&CardDefs>) -> Result<LintReport> {
    let mut files = Vec::new();
    for path in folders {
        let folder = Folder::read(path.as_ref(), Scope::WholeProfile)?;
        if folder.files.is_empty() {
            return Err(no_configs(path.as_ref()).into());
        }
        files.extend(folder.files);
    }
    Ok(check(&files, defs))
}

fn check(files: &[ConfigFile], defs: Option<&CardDefs>) -> LintReport {
    let configured = BTreeSet::from_iter(files.iter().map(|file| file.id.to_ascii_uppercase()));
    let check_file = |file: &ConfigFile| {
        let mut found = file.problems.clone();
        found.extend(rules::mistakes(file));
        found.extend(defs.into_iter().flat_map(|defs| cards::mistakes(file, defs, &configured)));
        found.sort_by_key(|problem| problem.location.as_ref().map(|at| (at.line, at.column)));
        found
    };
    LintReport {
        diagnostics: files.iter().flat_map(check_file).collect(),
        files: files.len(),
        rules: files.iter().flat_map(|file| &file.lists).map(|list| list.rules.len()).sum(),
    }
}

fn no_configs(folder: &Path) -> Diagnostic {
    Diagnostic::error(Code::NoConfigs, "there is nothing to check: this folder holds no .json file")
        .at(Location::file(display_path(folder)))
        .with_help("only the files directly in a folder are read: give each profile's own folder")
}
