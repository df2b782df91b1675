//! Puts a build's files on disk without ever harming what is there.

mod cache;
mod case;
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
pub use zip::{Member, OutputZip, Queue, check_name, is_zip};

use super::source::Disk;
use super::{Pack, Report};
use crate::diagnostic::{Code, Diagnostic, Result, display_path};

/// packmill's own folder inside an output.
const STATE: &str = ".packmill";

/// Refuses an output that lies inside a source or holds one.
pub fn refuse_overlap(pack: &Pack, out: &Path) -> Result<()> {
    let assets = pack.game.as_ref().map(|game| game.join("assets"));
    refuse_overlap_with([&pack.game, &assets, &pack.default, &pack.custom].into_iter().flatten().chain(&pack.mods), out)
}

/// The same for the links inside the sources, which are known only once a job has listed what it needs.
pub fn refuse_links_into(disk: &Disk, out: &Path) -> Result<()> {
    refuse_overlap_with(disk.links().keys(), out)
}

pub fn refuse_overlap_with<'s>(sources: impl Iterator<Item = &'s PathBuf>, out: &Path) -> Result<()> {
    let resolved = resolve(out);
    for source in sources {
        let relation = match resolve(source) {
            source if resolved.starts_with(&source) => "lies inside",
            source if source.starts_with(&resolved) => "holds",
            _ => continue,
        };
        let message = format!("the output {} {relation} the source {}", display_path(out), display_path(source));
        return Err(Diagnostic::error(Code::OutputOverlap, message).with_help("give --out a folder of its own").into());
    }
    Ok(())
}

/// A tree that does not exist counts as empty, but a slip in its name must not cost anything. `loss` completes "would".
fn refuse_missing_tree(report: &Report, loss: &str) -> Result<()> {
    let Some(missing) = report.diagnostics.iter().find(|found| found.code == Code::MissingTree) else { return Ok(()) };
    let problem = Diagnostic::error(Code::MissingTree, format!("{}; that would {loss}", missing.message));
    Err(problem.with_help("check the spelling of the path; if the tree is meant to be empty, create its folder").into())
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
