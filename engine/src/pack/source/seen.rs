//! What a build remembers of one path, and the test of whether that is still true.

use std::path::PathBuf;
use std::{fs, io};

use serde::{Deserialize, Serialize};

use super::{Digest, Disk, Entry, Stamp};

/// A path as it was found.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Seen {
    pub path: PathBuf,
    /// `None` if there was nothing.
    pub(super) stamp: Option<Stamp>,
    /// It was read without an error, and is old enough for any later change to alter its stamp.
    pub(super) settled: bool,
    pub(super) memory: Memory,
}

/// What need not be read again while the path holds.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) enum Memory {
    Nothing,
    Content(Digest),
    /// The entries of a folder without links, as [`pack_entries`] writes them.
    Listing(String),
}

/// Windows leaves a folder's stamp as it is when a file is added on a FAT or exFAT drive.
const TRUSTS_FOLDER_STAMPS: bool = cfg!(unix);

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
            && (TRUSTS_FOLDER_STAMPS || self.lists_the_same())
    }

    fn lists_the_same(&self) -> bool {
        let Memory::Listing(packed) = &self.memory else { return true };
        Disk::forgetful().list(&self.path, "").is_ok_and(|entries| pack_entries(&entries) == *packed)
    }
}

/// No name holds either ending: `/` for a folder, and NUL for a file.
pub(super) fn pack_entries(entries: &[Entry]) -> String {
    entries.iter().flat_map(|entry| [&*entry.name, if entry.is_folder { "/" } else { "\0" }]).collect()
}

pub(super) fn unpack_entries(packed: &str) -> Vec<Entry> {
    let (mut start, bytes) = (0, packed.as_bytes());
    let entry = |end| {
        let name = packed[std::mem::replace(&mut start, end + 1)..end].to_owned();
        Entry { name, is_folder: bytes[end] == b'/' }
    };
    memchr::memchr2_iter(b'/', 0, bytes).map(entry).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_listing_tells_of_a_new_file_without_a_stamp() {
        let folder = tempfile::tempdir().unwrap();
        fs::create_dir(folder.path().join("é")).unwrap();
        fs::write(folder.path().join("a.json"), "").unwrap();
        let disk = Disk::noting(Vec::new());
        let entries = disk.list(folder.path(), "").unwrap();
        assert_eq!((entries.len(), unpack_entries(&pack_entries(&entries))), (2, entries));

        let seen = disk.take_notes().remove(0);
        assert!(seen.lists_the_same());
        fs::write(folder.path().join("b.json"), "").unwrap();
        assert!(!seen.lists_the_same());
    }
}
