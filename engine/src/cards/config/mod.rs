//! Card configs: a folder of JSON files, one for each card.

mod file;
mod folder;
mod hook;
mod rule;
mod spanned;
pub(super) mod weight;
mod written;

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

pub(super) use folder::{Folder, Scope};
pub use hook::Hook;
pub(super) use rule::RuleList;
pub(super) use written::{ConfigFile, FileKind, Written, WrittenList};

use crate::diagnostic::{Diagnostic, Error, Result};

/// A checked set of card configs. Compile it with [`Program::hook`](super::Program::hook) or
/// [`Program::board_value`](super::Program::board_value).
#[derive(Clone, Debug, Default)]
pub struct Configs {
    /// By card id in upper case.
    files: BTreeMap<String, Vec<Arc<RuleList>>>,
    warnings: Vec<Diagnostic>,
}

impl Configs {
    /// Reads the `*.json` files directly in each folder. A later folder's file replaces an earlier one for its card.
    ///
    /// # Errors
    /// Every error in every file, with the warnings.
    pub fn load(folders: impl IntoIterator<Item = impl AsRef<Path>>) -> Result<Self> {
        let mut configs = Self::default();
        for folder in folders {
            match Folder::read(folder.as_ref(), Scope::Scored) {
                Ok(folder) => configs.add(folder),
                Err(error) => configs.warnings.extend_from_slice(error.diagnostics()),
            }
        }
        configs.checked()
    }

    /// Reads one folder's files from memory, as pairs of a name such as `EX1_604.json` and its content.
    ///
    /// # Errors
    /// As [`load`](Self::load).
    pub fn from_texts(files: impl IntoIterator<Item = (impl AsRef<str>, impl AsRef<[u8]>)>) -> Result<Self> {
        let mut configs = Self::default();
        configs.add(Folder::of_texts(files, Scope::Scored));
        configs.checked()
    }

    /// These configs, with those of `later` replacing them file by file.
    #[must_use]
    pub fn overlay(mut self, later: Self) -> Self {
        self.files.extend(later.files);
        self.warnings.extend(later.warnings);
        self
    }

    /// What is valid but probably a mistake.
    pub fn warnings(&self) -> &[Diagnostic] {
        &self.warnings
    }

    /// How many files are in force.
    pub fn file_count(&self) -> usize {
        self.files.len()
    }

    pub(crate) fn lists(&self) -> impl Iterator<Item = &Arc<RuleList>> {
        self.files.values().flatten()
    }

    fn add(&mut self, folder: Folder) {
        for mut file in folder.files {
            self.warnings.append(&mut file.problems);
            self.files.insert(file.id.to_ascii_uppercase(), file.into_rule_lists());
        }
    }

    fn checked(self) -> Result<Self> {
        Ok(Self { warnings: Error::check(self.warnings)?, ..self })
    }
}
