//! Outputs that must not be written.

use std::path::{Component, Path, PathBuf};

use crate::diagnostic::{Code, Diagnostic, Result, display_path};
use crate::pack::source::Disk;
use crate::pack::{Pack, Report};

/// Refuses an output that lies inside a source or holds one.
pub fn refuse_overlap(pack: &Pack, out: &Path) -> Result<()> {
    let assets = pack.game.as_ref().map(|game| game.join("assets"));
    let mods = pack.mod_folders();
    refuse_overlap_with([&pack.game, &assets, &pack.default, &pack.custom].into_iter().flatten().chain(&mods), out)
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
pub(super) fn refuse_missing_tree(report: &Report, loss: &str) -> Result<()> {
    let Some(missing) = report.diagnostics.iter().find(|found| found.code == Code::MissingTree) else { return Ok(()) };
    let problem = Diagnostic::error(Code::MissingTree, format!("{}; that would {loss}", missing.message));
    Err(problem.with_help("check the spelling of the path; if the tree is meant to be empty, create its folder").into())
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
