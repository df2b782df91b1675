//! Two ways to tell that a file has changed: a cheap stamp and a sure digest.

use std::fs::Metadata;
use std::time::{SystemTime, UNIX_EPOCH};

use serde::{Deserialize, Serialize};

const SECOND: i64 = 1_000_000_000;
/// Where stamps have no fraction, time may count in steps of two seconds, as it does on FAT.
const COARSE_TICK: i64 = 2 * SECOND;
/// Elsewhere a step is at most the 16 ms of Windows' clock.
const FINE_TICK: i64 = SECOND / 20;

/// A hash of content, the same in every run and on every platform.
pub type Digest = u128;

pub fn digest(bytes: &[u8]) -> Digest {
    twox_hash::XxHash3_128::oneshot(bytes)
}

/// What the file system says of a file or folder. Times are in nanoseconds since 1970.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Stamp {
    pub size: u64,
    modified: i64,
    /// On Unix the time of the last change of any kind, which no program can set back; elsewhere that of creation.
    changed: i64,
    inode: u64,
}

impl Stamp {
    /// Whether an equal stamp shows that nothing changed. On Windows a program can edit a file and keep its size and
    /// all its times, and FAT does not stamp a folder that gains a file. There, content is compared instead.
    pub const IS_PROOF: bool = cfg!(unix);

    #[cfg(unix)]
    pub fn of(metadata: &Metadata) -> Self {
        use std::os::unix::fs::MetadataExt;
        let time = |seconds: i64, nanoseconds| seconds.saturating_mul(SECOND).saturating_add(nanoseconds);
        Self {
            size: metadata.len(),
            modified: time(metadata.mtime(), metadata.mtime_nsec()),
            changed: time(metadata.ctime(), metadata.ctime_nsec()),
            inode: metadata.ino(),
        }
    }

    #[cfg(not(unix))]
    pub fn of(metadata: &Metadata) -> Self {
        let time = |time: std::io::Result<SystemTime>| time.map_or(i64::MAX, nanoseconds);
        Self { size: metadata.len(), modified: time(metadata.modified()), changed: time(metadata.created()), inode: 0 }
    }

    /// The time of the latest change. A later change in the same tick of the clock can leave the stamp as it is.
    pub fn latest(self) -> i64 {
        if cfg!(unix) { self.changed } else { self.modified.max(self.changed) }
    }

    /// Whether every change after `now` must give another stamp.
    pub(super) fn is_settled_at(self, now: i64) -> bool {
        Self::IS_PROOF && self.latest() < now - if self.modified % SECOND == 0 { COARSE_TICK } else { FINE_TICK }
    }
}

pub(super) fn nanoseconds(time: SystemTime) -> i64 {
    time.duration_since(UNIX_EPOCH).map_or(0, |since| since.as_nanos().try_into().unwrap_or(i64::MAX))
}
