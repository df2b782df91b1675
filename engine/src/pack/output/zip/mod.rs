//! A zip as the output: written beside its place under another name, and renamed into place whole.

mod archive;
mod queue;

use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, Read, Seek};
use std::path::{Path, PathBuf};

pub use archive::{Archive, Member};
pub use queue::Queue;

use super::folder::in_the_way;
use super::names::{is_contained, unportable_names};
use super::refusals::refuse_missing_tree;
use super::writes;
use crate::atomic::{AtomicFile, folder_of};
use crate::diagnostic::{Code, Diagnostic, Result, display_path};
use crate::pack::Report;

pub fn is_zip(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("zip"))
}

/// Refuses a name that a program which unpacks the zip could take for a place outside it.
pub fn check_name(path: &str) -> Result<()> {
    if is_contained(path) && !path.contains(['\\', ':']) {
        return Ok(());
    }
    let problem = Diagnostic::error(Code::UnsafePath, format!("{path} cannot be written inside a zip"));
    Err(problem.with_help("rename the file, or skip it with a routing rule").into())
}

pub struct OutputZip {
    path: PathBuf,
    force: bool,
    staged: AtomicFile,
    /// Declared after `staged`, which must be gone before its folder can go.
    _folder: MadeFolder,
}

/// Removes the folders that were made for an output that never came.
struct MadeFolder {
    folder: PathBuf,
    existing: PathBuf,
}

impl Drop for MadeFolder {
    fn drop(&mut self) {
        writes::prune(&self.folder, &self.existing);
    }
}

impl OutputZip {
    pub fn open(path: &Path, force: bool) -> Result<Self> {
        must_keep(path, force)?;
        let folder = folder_of(path);
        let existing = folder.ancestors().find(|folder| folder.exists()).unwrap_or(Path::new(""));
        let made = MadeFolder { folder: folder.to_owned(), existing: existing.to_owned() };
        writes::create_folder(folder)?;
        AtomicFile::remove_abandoned(path);
        let staged = AtomicFile::replacing(path, path.to_owned())?;
        Ok(Self { path: path.to_owned(), force, staged, _folder: made })
    }

    pub fn archive(&self) -> Archive<'_> {
        Archive::new(self.staged.file(), &self.path)
    }

    /// Puts the finished archive, which holds `names`, in place. Adds the counts and its warnings to `report`.
    pub fn commit(self, names: &[&str], report: &mut Report) -> Result<()> {
        report.diagnostics.extend(unportable_names(names.iter().copied()));
        if have_same_bytes(self.staged.file(), &self.path).unwrap_or(false) {
            report.summary.unchanged = names.len();
            return Ok(());
        }
        if self.path.exists() {
            refuse_missing_tree(report, &format!("replace {}", display_path(&self.path)))?;
        }
        let kept = must_keep(&self.path, self.force)?.then(|| free_name(&self.path));
        if let Some(kept) = &kept {
            writes::rename(&self.path, kept)?;
            let (old, new) = (display_path(&self.path), display_path(kept));
            let message = format!("{old} was not as packmill wrote it; that version is now {new}");
            let warning = Diagnostic::warning(Code::OutputChanged, message);
            report.diagnostics.push(warning.with_help("delete it if you do not need it"));
        }
        if let Err(refused) = self.staged.commit() {
            kept.iter().try_for_each(|kept| writes::rename(kept, &self.path))?;
            return Err(refused);
        }
        report.summary.written = names.len();
        Ok(())
    }
}

/// Whether a file that is not packmill's stands at `path`. Without `force` that is an error.
fn must_keep(path: &Path, force: bool) -> Result<bool> {
    match fs::symlink_metadata(path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(false),
        Err(error) => Err(Diagnostic::io("read", path, &error).into()),
        Ok(found) if found.is_dir() => Err(in_the_way(path, "is a folder, where the zip belongs").into()),
        Ok(found) if found.is_file() && archive::is_sealed(path) => Ok(false),
        Ok(_) if force => Ok(true),
        Ok(_) => {
            let help = format!("choose another name, or add --force to keep it as {}", display_path(&free_name(path)));
            Err(in_the_way(path, "is in the way and is not as packmill wrote it").with_help(help).into())
        }
    }
}

/// It does not end in `.zip`, so the game will not load it.
fn free_name(path: &Path) -> PathBuf {
    let name = |number: u32| path.with_added_extension(format!("kept{number}"));
    (1..u32::MAX).map(name).find(|kept| fs::symlink_metadata(kept).is_err()).unwrap_or_else(|| name(0))
}

fn have_same_bytes(mut staged: &File, other: &Path) -> io::Result<bool> {
    if staged.metadata()?.len() != fs::metadata(other)?.len() {
        return Ok(false);
    }
    staged.rewind()?;
    let mut ours = BufReader::with_capacity(1 << 16, staged);
    let mut theirs = File::open(other)?;
    let mut buffer = vec![0; ours.capacity()];
    loop {
        let chunk = ours.fill_buf()?;
        let length = chunk.len();
        theirs.read_exact(&mut buffer[..length])?;
        if length == 0 || *chunk != buffer[..length] {
            return Ok(length == 0);
        }
        ours.consume(length);
    }
}
