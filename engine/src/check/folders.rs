//! Keeps the user's folders, and so their name, out of text that is made to be sent on.

use std::cmp::Reverse;
use std::path::{self, Path};

use crate::diagnostic::display_path;
use crate::pack::workspace::Workspace;

/// Each spelling of a folder and the word that stands for it, the longest first.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Folders(Vec<(String, &'static str)>);

impl Folders {
    pub fn of(workspaces: &[&Workspace]) -> Self {
        let mut folders = Self::default();
        for Workspace { pack, mod_folders, .. } in workspaces {
            for (folder, word) in [(&pack.game, "<game>"), (&pack.default, "<default>"), (&pack.custom, "<custom>")] {
                folders.add(folder.as_deref(), word);
            }
            folders.add(pack.data.as_deref(), "<data>");
            folders.add(pack.world.iter().filter_map(|save| save.parent()), "<saves>");
            folders.add(
                mod_folders.iter().filter_map(|path| if path.is_file() { path.parent() } else { Some(path) }),
                "<mods>",
            );
            folders.add(pack.rules.iter().chain(&pack.modifiers).filter_map(|file| file.parent()), "<pack>");
        }
        folders.add(std::env::home_dir().as_deref(), "<home>");
        folders.0.sort_by_key(|(spelling, _)| Reverse(spelling.len()));
        folders
    }

    fn add<'p>(&mut self, folders: impl IntoIterator<Item = &'p Path>, word: &'static str) {
        for folder in folders {
            let paths = [Some(folder.to_owned()), path::absolute(folder).ok(), folder.canonicalize().ok()];
            // A single name gives nothing away, and may be an ordinary word too.
            for path in paths.into_iter().flatten().filter(|path| path.components().count() > 1) {
                let spellings = [display_path(&path), path.to_string_lossy().into_owned()];
                self.0.extend(spellings.map(|spelling| (spelling.trim_end_matches(['/', '\\']).to_owned(), word)));
            }
        }
    }

    pub fn hide(&self, text: &str) -> String {
        self.0.iter().fold(
            text.to_owned(),
            |text, (spelling, word)| {
                if text.contains(spelling) { text.replace(spelling, word) } else { text }
            },
        )
    }
}
