//! What a build remembers of one path, and the test of whether that is still true.

use std::path::PathBuf;
use std::{fs, io};

use serde::{Deserialize, Serialize};

use super::{Digest, Stamp};

/// A path as it was found.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Seen {
    pub path: PathBuf,
    /// `None` if there was nothing.
    pub(super) stamp: Option<Stamp>,
    /// It was read without an error, and any later change must alter its stamp.
    pub(super) settled: bool,
    /// Of its content, if it is a file that was read whole.
    pub(super) digest: Option<Digest>,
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
}
