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
            for path in paths.into_iter().flatten().filter(|path| path.file_name().is_some()) {
                let spellings = [display_path(&path), path.to_string_lossy().into_owned()];
                self.0.extend(spellings.map(|spelling| (spelling.trim_end_matches(['/', '\\']).to_owned(), word)));
            }
        }
    }

    pub fn hide(&self, text: &str) -> String {
        self.0.iter().fold(text.to_owned(), |text, (spelling, word)| replace_folder(text, spelling, word))
    }
}

fn replace_folder(text: String, folder: &str, word: &str) -> String {
    if !text.contains(folder) {
        return text;
    }
    if folder.contains(['/', '\\']) {
        return text.replace(folder, word);
    }
    // A single name may be an ordinary word too, such as `mods`, so it counts only where it begins a path.
    let start = format!("{folder}/");
    let pieces = text.split_inclusive([' ', '(', '`', '"']);
    pieces.map(|piece| piece.strip_prefix(&start).map_or(piece.to_owned(), |rest| format!("{word}/{rest}"))).collect()
}
