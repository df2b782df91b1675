//! Card configs: a folder of JSON files, one for each card.

mod file;
mod hook;
mod spanned;
pub(super) mod weight;

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;

pub use hook::Hook;

use super::board::Word;
use super::language::Expression;
use crate::diagnostic::{Code, Diagnostic, Error, Location, Result, SourceText, display_path};
use crate::json;
use file::FileReader;

const GLOBAL_VALUES: &str = "GlobalValues";
/// The bot's other special files, which have languages of their own.
const SKIPPED: [&str; 5] = ["Mulligan", "Combo", "Concede", "Presume", "Tactic"];
const LARGEST_FILE: usize = 4 << 20;

#[derive(Debug)]
pub(crate) struct Rule {
    pub condition: Expression,
    pub value: Expression,
    /// Where the condition is.
    pub location: Location,
}

/// The rules of one hook of one card, or of one weight. The first match wins.
#[derive(Debug)]
pub(crate) struct RuleList {
    pub card: Word,
    pub key: String,
    pub rules: Vec<Rule>,
}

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
            let mut layer = Layer::default();
            if let Err(error) = layer.read_folder(folder.as_ref()) {
                layer.problems.push(Diagnostic::io("list the folder", folder.as_ref(), &error));
            }
            configs = configs.overlay(layer.finish());
        }
        configs.checked()
    }

    /// Reads one folder's files from memory, as pairs of a name such as `EX1_604.json` and its content.
    ///
    /// # Errors
    /// As [`load`](Self::load).
    pub fn from_texts(files: impl IntoIterator<Item = (impl AsRef<str>, impl AsRef<[u8]>)>) -> Result<Self> {
        let mut layer = Layer::default();
        for (name, content) in files {
            if let Some(id) = card_id(name.as_ref()) {
                layer.read(name.as_ref(), id, content.as_ref());
            }
        }
        layer.finish().checked()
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

    /// How many rules they hold.
    pub fn rule_count(&self) -> usize {
        self.lists().map(|list| list.rules.len()).sum()
    }

    pub(crate) fn lists(&self) -> impl Iterator<Item = &Arc<RuleList>> {
        self.files.values().flatten()
    }

    fn checked(self) -> Result<Self> {
        Ok(Self { warnings: Error::check(self.warnings)?, ..self })
    }
}

/// One folder while it is read.
#[derive(Default)]
struct Layer {
    files: BTreeMap<String, (String, Vec<Arc<RuleList>>)>,
    problems: Vec<Diagnostic>,
}

impl Layer {
    fn read_folder(&mut self, folder: &Path) -> io::Result<()> {
        let mut paths = fs::read_dir(folder)?.map(|entry| Ok(entry?.path())).collect::<io::Result<Vec<PathBuf>>>()?;
        paths.sort();
        for path in paths {
            let name = display_path(&path);
            // A dangling link is kept, so that it is reported.
            let Some(id) = card_id(&name).filter(|_| path.is_file() || !path.exists()) else { continue };
            let mut content = Vec::new();
            match File::open(&path).and_then(|file| file.take(LARGEST_FILE as u64 + 1).read_to_end(&mut content)) {
                Ok(_) => self.read(&name, id, &content),
                Err(error) => self.problems.push(Diagnostic::io("read", &path, &error)),
            }
        }
        Ok(())
    }

    fn read(&mut self, path: &str, id: &str, content: &[u8]) {
        if content.len() > LARGEST_FILE {
            let error =
                Diagnostic::error(Code::TooLarge, format!("a config may hold {} MiB at most", LARGEST_FILE >> 20));
            let help = "move it out of the folder if it is not a card config";
            return self.problems.push(error.at(Location::file(path)).with_help(help));
        }
        let weight_keys;
        let keys: Vec<&str> = if id.eq_ignore_ascii_case(GLOBAL_VALUES) {
            weight_keys = weight::per_weight(|side, weight| weight.key(side));
            weight_keys.iter().flatten().map(String::as_str).collect()
        } else {
            Hook::ALL.iter().map(|hook| hook.name()).collect()
        };
        let (text, first) = (json::decode(content), self.problems.len());
        let lists = FileReader { path, id, source: SourceText::new(&text), problems: &mut self.problems }.read(&keys);
        self.problems[first..].sort_by_key(|problem| problem.location.as_ref().map(|at| (at.line, at.column)));
        if let Some((other, _)) = self.files.insert(id.to_ascii_uppercase(), (path.to_owned(), lists)) {
            let error = Diagnostic::error(Code::CardId, format!("{other} is for the same card: ids ignore case"));
            self.problems.push(error.at(Location::file(path)).with_help("merge the two files into one"));
        }
    }

    fn finish(self) -> Configs {
        Configs { files: self.files.into_iter().map(|(id, (_, lists))| (id, lists)).collect(), warnings: self.problems }
    }
}

/// The card that a file is for, unless it is not a config.
fn card_id(path: &str) -> Option<&str> {
    let (id, extension) = path.rsplit('/').next()?.rsplit_once('.')?;
    let is_skipped = id.is_empty() || SKIPPED.iter().any(|name| name.eq_ignore_ascii_case(id));
    (extension.eq_ignore_ascii_case("json") && !is_skipped).then_some(id)
}
