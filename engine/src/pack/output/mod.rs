//! Puts a build's files on disk without ever harming what is there.

mod cache;
mod claims;
mod commit;
mod folder;
mod names;
mod writes;
mod zip;

use std::path::{Component, Path, PathBuf};

pub use cache::{Cache, Record};
pub use folder::{Delivery, OutputFolder};
pub use names::unportable_names;
#[cfg(test)]
pub use writes::FAULT;
pub use zip::{Archive, Effort, OutputZip, check_name, is_zip};

use super::Pack;
use crate::diagnostic::{Diagnostic, Result, display_path};

/// packmill's own folder inside an output.
const STATE: &str = ".packmill";

/// Refuses an output that lies inside a source or holds one, through links too.
pub fn refuse_overlap(pack: &Pack, out: &Path) -> Result<()> {
    let resolved = resolve(out);
    let game = pack.game.as_ref().map(|game| game.join("assets"));
    let linked_mods = pack.mods.iter().filter_map(|folder| folder.read_dir().ok()).flatten().flatten();
    let linked_mods: Vec<_> = linked_mods
        .filter(|entry| entry.file_type().is_ok_and(|kind| kind.is_symlink()))
        .map(|entry| entry.path())
        .collect();
    for source in
        [&pack.game, &game, &pack.default, &pack.custom].into_iter().flatten().chain(&pack.mods).chain(&linked_mods)
    {
        let relation = match resolve(source) {
            source if resolved.starts_with(&source) => "lies inside",
            source if source.starts_with(&resolved) => "holds",
            _ => continue,
        };
        let message = format!("the output {} {relation} the source {}", display_path(out), display_path(source));
        return Err(Diagnostic::error("output-overlap", message).with_help("give --out a folder of its own").into());
    }
    Ok(())
}

/// Every file and folder that the last build into `out` looked at, for measuring the floor of its I/O.
#[cfg(feature = "internals")]
pub fn inputs_of_last_build(out: &Path) -> Result<Vec<PathBuf>> {
    let cache = OutputFolder::open(out, false)?.load_cache().unwrap_or_default();
    Ok(cache.seen.into_iter().map(|seen| seen.path).collect())
}

/// The absolute path without links, also of something that does not exist yet.
fn resolve(path: &Path) -> PathBuf {
    path.canonicalize().unwrap_or_else(|_| {
        let absolute = std::path::absolute(path).unwrap_or_else(|_| path.to_owned());
        match (absolute.parent(), absolute.components().next_back()) {
            (Some(parent), Some(Component::ParentDir)) => {
                resolve(parent).parent().map_or_else(|| absolute.clone(), Path::to_owned)
            }
            (Some(parent), Some(name)) => {
                let joined = resolve(parent).join(name);
                joined.canonicalize().unwrap_or(joined)
            }
            _ => absolute,
        }
    })
}
