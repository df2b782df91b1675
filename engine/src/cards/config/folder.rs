//! Reads the files of one folder.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::Read;
use std::path::Path;

use super::file;
use super::written::{ConfigFile, FileKind};
use crate::diagnostic::{Code, Diagnostic, Location, Result, display_path};

const LARGEST_FILE: usize = 4 << 20;

/// Which files are read.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Scope {
    Scored,
    WholeProfile,
}

#[derive(Default)]
pub(crate) struct Folder {
    pub files: Vec<ConfigFile>,
    /// The path for each id in upper case.
    paths: BTreeMap<String, String>,
}

impl Folder {
    pub fn read(path: &Path, scope: Scope) -> Result<Self> {
        let mut folder = Self::default();
        let names = crate::folder::names(path).map_err(|error| Diagnostic::io("list the folder", path, &error))?;
        for path in names.iter().map(|name| path.join(name)) {
            let name = display_path(&path);
            // A dangling link is kept, so that it is reported.
            let Some(id) = id_of(&name, scope).filter(|_| path.is_file() || !path.exists()) else { continue };
            let mut content = Vec::new();
            match File::open(&path).and_then(|file| file.take(LARGEST_FILE as u64 + 1).read_to_end(&mut content)) {
                Ok(_) => folder.add(&name, id, &content),
                Err(error) => {
                    let problems = vec![Diagnostic::io("read", &path, &error)];
                    folder.files.push(ConfigFile { problems, ..ConfigFile::named(&name, id) });
                }
            }
        }
        Ok(folder)
    }

    pub fn of_texts(files: impl IntoIterator<Item = (impl AsRef<str>, impl AsRef<[u8]>)>, scope: Scope) -> Self {
        let mut folder = Self::default();
        for (name, content) in files {
            if let Some(id) = id_of(name.as_ref(), scope) {
                folder.add(name.as_ref(), id, content.as_ref());
            }
        }
        folder
    }

    fn add(&mut self, path: &str, id: &str, content: &[u8]) {
        let error =
            |code, message: String, help| Diagnostic::error(code, message).at(Location::file(path)).with_help(help);
        let mut file = ConfigFile::named(path, id);
        if content.len() > LARGEST_FILE {
            let message = format!("a config may hold {} MiB at most", LARGEST_FILE >> 20);
            file.problems.push(error(Code::TooLarge, message, "move it out of the folder if it is not a card config"));
        } else {
            file::read(&mut file, content);
        }
        if let Some(other) = self.paths.insert(id.to_ascii_uppercase(), path.to_owned()) {
            let message = format!("{other} is for the same card: ids ignore case");
            file.problems.push(error(Code::CardId, message, "merge the two files into one"));
        }
        self.files.push(file);
    }
}

/// A file's name without `.json`, if it is one to read.
fn id_of(path: &str, scope: Scope) -> Option<&str> {
    let (id, extension) = path.rsplit('/').next()?.rsplit_once('.')?;
    let is_wanted = !id.is_empty() && (scope == Scope::WholeProfile || FileKind::of(id).is_scored());
    (extension.eq_ignore_ascii_case("json") && is_wanted).then_some(id)
}
