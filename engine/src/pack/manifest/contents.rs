//! What a manifest says.

use std::path::PathBuf;

use super::acceptance::Acceptance;
use crate::pack::Pack;

pub(super) const VERSION: u32 = 1;

/// A pack and its build options, read from a file. Its paths are resolved against that file's folder.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Manifest {
    /// The pack.
    pub pack: Pack,
    /// A side was named. Otherwise a check covers both.
    pub has_side: bool,
    /// Where it is built.
    pub out: Option<PathBuf>,
    /// See [`BuildOptions::all`](crate::pack::BuildOptions::all).
    pub all: bool,
    /// See [`BuildOptions::pretty`](crate::pack::BuildOptions::pretty).
    pub pretty: bool,
    /// The number of threads to use.
    pub threads: Option<u16>,
    /// See [`CheckOptions::accepted`](crate::pack::CheckOptions::accepted).
    pub accepted: Vec<Acceptance>,
}
