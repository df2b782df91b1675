//! What a build remembers of one path, and the test of whether that is still true.

use std::path::PathBuf;
use std::{fs, io};

use serde::{Deserialize, Serialize};

use super::{Digest, Entry, Stamp, digest};

/// A path as it was found.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Seen {
    pub path: PathBuf,
    /// `None` if there was nothing.
    pub(super) stamp: Option<Stamp>,
    /// It was read without an error, and any later change must alter its stamp.
    pub(super) settled: bool,
    pub(super) known: Option<Known>,
}

/// What need not be read again while a path holds.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) enum Known {
    /// Of a file that was read whole.
    Digest(Digest),
    /// The names in a folder without links. Each ends in `/` for a folder, or else in NUL.
    Listing(String),
}

impl Known {
    pub(super) fn listing(entries: &[Entry]) -> Self {
        Self::Listing(
            entries.iter().flat_map(|entry| [&*entry.name, if entry.is_folder { "/" } else { "\0" }]).collect(),
        )
    }

    pub(super) fn entries(&self) -> Option<Vec<Entry>> {
        let Self::Listing(names) = self else { return None };
        let entry = |name: &str| Entry { name: name[..name.len() - 1].to_owned(), is_folder: name.ends_with('/') };
        Some(names.split_inclusive(['/', '\0']).map(entry).collect())
    }

    pub(super) fn digest(&self) -> Option<Digest> {
        if let Self::Digest(digest) = self { Some(*digest) } else { None }
    }
}

impl Seen {
    pub fn latest_change(&self) -> Option<i64> {
        self.stamp.map(Stamp::latest)
    }

    /// Whether the path is surely still as it was.
    pub fn holds(&self) -> bool {
        self.settled
            && match fs::metadata(&self.path) {
                Ok(metadata) => self.stamp == Some(Stamp::of(&metadata)),
                Err(error) => self.stamp.is_none() && error.kind() == io::ErrorKind::NotFound,
            }
    }

    /// As [`Seen::holds`], but it reads a file again if its stamp alone proves nothing.
    pub(super) fn is_unchanged(&self) -> bool {
        let has_stamp = || fs::metadata(&self.path).is_ok_and(|metadata| self.stamp == Some(Stamp::of(&metadata)));
        let has_content = |known| has_stamp() && fs::read(&self.path).is_ok_and(|bytes| digest(&bytes) == known);
        if self.settled { self.holds() } else { self.known.as_ref().and_then(Known::digest).is_some_and(has_content) }
    }
}
