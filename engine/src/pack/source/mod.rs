//! Where a pack's files come from: folders, zips and memory behind one interface.

mod disk;
mod memo;
mod seen;
mod sorted;
mod stamp;
mod store;
mod zip;

use std::io;

use bumpalo::Bump;

pub use crate::folder::{Entry, join};
pub use disk::Disk;
pub use memo::{Memo, key};
pub use seen::Seen;
pub use stamp::{Digest, Stamp, digest};
pub use store::{MemoryMod, Store};

/// The largest file that is read, zipped or not.
pub const MAX_FILE_SIZE: u64 = 256 << 20;

/// One origin of files in a pack.
pub struct Source {
    pub kind: SourceKind,
    /// Who ships it: a mod's id, `game`, `default` or `custom`.
    pub owner: String,
    pub store: Store,
    /// The game lower-cases its own paths, and from 1.22 those of mods too.
    pub is_lower_cased: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum SourceKind {
    /// One of the three folders in the game's `assets`.
    Game(&'static str),
    Default,
    Mod {
        theme: bool,
    },
    Custom,
}

impl Source {
    pub fn new(kind: SourceKind, owner: &str, store: Store) -> Self {
        Self { kind, owner: owner.to_owned(), store, is_lower_cased: matches!(kind, SourceKind::Game(_)) }
    }

    /// What a file's or folder's name becomes in an output path.
    pub fn output_name(&self, name: String) -> String {
        let needs_lowering = self.is_lower_cased && name.bytes().any(|b| b.is_ascii_uppercase() || !b.is_ascii());
        if needs_lowering { name.to_lowercase() } else { name }
    }
}

impl SourceKind {
    pub fn is_plain_tree(self) -> bool {
        matches!(self, Self::Default | Self::Custom)
    }

    /// Whether its modifier domain is `default` rather than `custom`.
    pub fn is_default(self) -> bool {
        matches!(self, Self::Game(_) | Self::Default)
    }
}

#[derive(Clone, Copy)]
pub struct Content<'a> {
    pub bytes: &'a [u8],
    pub digest: Digest,
}

impl<'a> Content<'a> {
    pub fn text(&self, arena: &'a Bump) -> &'a str {
        crate::json::decode_in(arena, self.bytes)
    }
}

pub fn has_extension(name: &str, extension: &str) -> bool {
    name.rsplit_once('.').is_some_and(|(_, found)| found.eq_ignore_ascii_case(extension))
}

fn too_large() -> io::Error {
    io::Error::new(io::ErrorKind::FileTooLarge, format!("it is larger than the limit of {} MiB", MAX_FILE_SIZE >> 20))
}
