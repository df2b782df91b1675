//! An output folder, locked for one build. Files are staged inside packmill's own folder and moved into place whole.

use std::fs::{self, File, TryLockError};
use std::io;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::names::{STATE, case_collisions, is_contained};
use super::{case, writes};
use crate::diagnostic::{Code, Diagnostic, Error, Result, Severity, display_path};
use crate::pack::source::{Digest, Stamp, digest};

pub struct OutputFolder {
    pub root: PathBuf,
    pub(super) state: PathBuf,
    pub(super) stage: PathBuf,
    pub(super) force: bool,
    /// It held nothing but packmill's state, so nothing can be in an output's way.
    pub(super) was_empty: bool,
    /// Its file system takes names that differ only in case for one.
    pub(super) ignores_case: bool,
    /// If this build made the state folder: the nearest folder that existed before.
    pub(super) made_below: Option<PathBuf>,
    /// When the cache was saved, by the output's own clock. A file stamped in that tick may have changed since.
    pub(super) cache_time: i64,
    lock: Option<File>,
}

/// A file in the output, as it was last seen.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Written {
    pub digest: Digest,
    pub(super) stamp: Stamp,
}

/// What stands at an output's path.
#[derive(Clone, Copy, Debug)]
pub enum Present {
    Nothing,
    File(Written),
    /// A folder or a link.
    Other,
}

impl Present {
    pub fn digest(self) -> Option<Digest> {
        match self {
            Self::File(file) => Some(file.digest),
            _ => None,
        }
    }
}

/// A file that is due in the output.
pub struct Delivery<'p> {
    pub path: &'p str,
    pub(super) file: Written,
    /// `None` if the output already has it. Otherwise it is staged, and this stands in its place.
    pub(super) replaces: Option<Present>,
}

impl<'p> Delivery<'p> {
    /// `None` unless what is present has this digest.
    pub fn unchanged(path: &'p str, digest: Digest, present: Present) -> Option<Self> {
        match present {
            Present::File(file) if file.digest == digest => Some(Self { path, file, replaces: None }),
            _ => None,
        }
    }
}

impl OutputFolder {
    pub fn open(root: &Path, force: bool) -> Result<Self> {
        let state = root.join(STATE);
        let made_below = match fs::symlink_metadata(&state) {
            Ok(metadata) if metadata.is_dir() => None,
            Ok(_) => return Err(in_the_way(&state, "is not packmill's own folder").into()),
            Err(_) => Some(root.ancestors().find(|folder| folder.exists()).unwrap_or(Path::new("")).to_owned()),
        };
        writes::create_folder(&state)?;
        let lock = Some(lock(root, &state.join("lock"))?);
        let was_empty = fs::read_dir(root)
            .is_ok_and(|mut entries| entries.all(|entry| entry.is_ok_and(|entry| entry.file_name() == STATE)));
        let ignores_case = case::is_ignored_at(&state.join("lock"));
        let stage = state.join("stage");
        let folder = Self {
            root: root.to_owned(),
            state,
            stage,
            force,
            was_empty,
            ignores_case,
            made_below,
            cache_time: i64::MIN,
            lock,
        };
        writes::remove_tree(&folder.stage)?;
        Ok(folder)
    }

    /// Refuses paths that this folder would take for one file.
    pub fn refuse_case_collisions<'p>(&self, paths: impl Iterator<Item = &'p str>) -> Result<()> {
        let mut collisions = if self.ignores_case { case_collisions(paths) } else { Vec::new() };
        for collision in &mut collisions {
            collision.severity = Severity::Error;
        }
        Error::check(collisions).map(drop)
    }

    pub(super) fn cache_file(&self) -> PathBuf {
        self.state.join("cache")
    }

    /// `earlier` is what the last build left there, which spares reading the file if its stamp is the same.
    pub fn inspect(&self, path: &str, earlier: Option<Written>) -> Result<Present> {
        if !is_contained(path) {
            let problem = Diagnostic::error(Code::UnsafePath, format!("{path} cannot be written inside the output"));
            return Err(problem.with_help("rename the file, or skip it with a routing rule").into());
        }
        if self.was_empty {
            return Ok(Present::Nothing);
        }
        let path = self.root.join(path);
        let present = fs::symlink_metadata(&path).and_then(|metadata| {
            let stamp = Stamp::of(&metadata);
            Ok(match earlier {
                _ if !metadata.is_file() => Present::Other,
                Some(earlier) if Stamp::IS_PROOF && earlier.stamp == stamp && stamp.latest() < self.cache_time => {
                    Present::File(earlier)
                }
                _ => Present::File(Written { digest: digest(&fs::read(&path)?), stamp }),
            })
        });
        present.or_else(|error| match error.kind() {
            io::ErrorKind::NotFound | io::ErrorKind::NotADirectory => Ok(Present::Nothing),
            _ => Err(Diagnostic::io("read", &path, &error).into()),
        })
    }

    /// Makes a file ready for [`OutputFolder::commit`], unless the output has it already.
    pub fn stage<'p>(&self, path: &'p str, bytes: &[u8], present: Present) -> Result<Delivery<'p>> {
        let digest = digest(bytes);
        if let Some(unchanged) = Delivery::unchanged(path, digest, present) {
            return Ok(unchanged);
        }
        let stamp = writes::create(&self.stage.join(path), bytes)?;
        Ok(Delivery { path, file: Written { digest, stamp }, replaces: Some(present) })
    }
}

/// A build that fails leaves no trace: not its staged files, and not a folder that it made.
impl Drop for OutputFolder {
    fn drop(&mut self) {
        let _ = writes::remove_tree(&self.stage);
        if let Some(existing) = self.made_below.as_ref().filter(|_| !self.state.join("outputs").exists()) {
            self.lock = None;
            if writes::remove_tree(&self.state).is_ok() {
                writes::prune(&self.root, existing);
            }
        }
    }
}

fn lock(root: &Path, path: &Path) -> Result<File> {
    // Windows locks only a file that is open for reading or writing.
    let opened = File::options().read(true).write(true).create(true).truncate(false).open(path);
    let file = opened.map_err(|error| Diagnostic::io("create", path, &error))?;
    match file.try_lock() {
        Err(TryLockError::WouldBlock) => {
            let problem =
                Diagnostic::error(Code::OutputLocked, format!("another build is writing to {}", display_path(root)));
            Err(problem.with_help("wait for it to end, or build into another folder").into())
        }
        // Some network drives have no locks, and building there is still better than not building.
        Err(TryLockError::Error(error)) if has_no_locks(&error) => Ok(file),
        Err(TryLockError::Error(error)) => Err(Diagnostic::io("lock", path, &error).into()),
        Ok(()) => Ok(file),
    }
}

fn has_no_locks(error: &io::Error) -> bool {
    // Windows' "incorrect function" and "not supported"; elsewhere ENOLCK, and macOS's ENOTSUP.
    let codes: &[i32] = cfg_select! {
        windows => &[1, 50],
        target_os = "linux" => &[37],
        _ => &[77, 45],
    };
    error.kind() == io::ErrorKind::Unsupported || error.raw_os_error().is_some_and(|code| codes.contains(&code))
}

pub(super) fn in_the_way(path: &Path, problem: &str) -> Diagnostic {
    Diagnostic::error(Code::OutputConflict, format!("{} {problem}", display_path(path)))
        .with_help("move it away, or build into another folder")
}
