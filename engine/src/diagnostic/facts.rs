//! What is known of a problem, for programs to act on. No code reads a message.

use std::fmt;
use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::Code;

/// The typed part of a [`Diagnostic`](super::Diagnostic).
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Facts {
    /// The patch or modifier that it is about.
    pub edit: Option<EditEntry>,
    /// The other mod in a conflict.
    pub other_mod: Option<String>,
    /// What the text at fault should probably say.
    pub correction: Option<Correction>,
    /// The full codes of the blocks, items or entities that it is about.
    pub codes: Vec<String>,
    /// The unknown world setting that it would take for this to happen.
    pub assumed_setting: Option<String>,
    /// The player loses nothing, though the game may log it.
    pub is_harmless: bool,
}

/// One entry of a patch file or of a list of modifiers.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub struct EditEntry {
    /// The file's path in its mod or tree, such as `assets/orchard/patches/food.json`.
    pub file: String,
    /// The entry's place in that file's list, from 0.
    pub index: usize,
    /// The entry's bytes in the file's text.
    pub span: Range<usize>,
}

/// Another text for one part of a patch or an asset.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Correction {
    /// The part that it replaces.
    pub part: Part,
    /// The new text, without quotes.
    pub text: String,
    /// It is the one clear candidate, and no guess.
    pub is_sure: bool,
}

/// What a [`Correction`] replaces.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Part {
    /// A patch's `file`.
    File,
    /// A patch's `path`.
    Path,
    /// A patch's `fromPath`.
    FromPath,
    /// A patch's `op`.
    Op,
    /// The underlined text.
    Value,
}

impl Correction {
    pub(crate) fn sure(part: Part, text: impl Into<String>) -> Self {
        Self { part, text: text.into(), is_sure: true }
    }

    pub(crate) fn guess(part: Part, text: impl Into<String>) -> Self {
        Self { part, text: text.into(), is_sure: false }
    }
}

/// A root cause that many problems may share. It displays as a phrase that can follow "because".
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Cause {
    /// The mod of this id is not in the pack, and that is all that is wrong.
    AbsentMod(String),
    /// The mod of this id is in the pack, but does not load.
    LeftOutMod(String),
    /// A mod needs another, or the game, which is absent or too old.
    UnmetDependency {
        /// The id of what it needs.
        id: String,
        /// The lowest version that will do. Empty for any.
        wanted: String,
        /// The version that is there, if one is.
        found: Option<String>,
    },
    /// This world setting is not set.
    UnsetSetting(String),
    /// The asset of this name cannot be read.
    UnreadableFile(String),
    /// The target is of a category that only the side of this name has.
    OnlyOn(String),
    /// The game's loader throws an exception, and so drops other mods' work too.
    LoaderStops,
    /// The mod of this id changes the same thing.
    Conflict(String),
    /// The asset of this name is missing, or is not as a patch expects.
    ChangedFile(String),
    /// The same kind of slip is made in many places.
    Habit(Code),
    /// Any other, in words.
    Other(String),
}

impl fmt::Display for Cause {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::AbsentMod(id) | Self::UnmetDependency { id, found: None, .. } => {
                write!(f, "the mod `{id}` is not in the pack")
            }
            Self::LeftOutMod(id) => write!(f, "the mod `{id}` is left out"),
            Self::UnmetDependency { id, wanted, .. } => write!(f, "`{id}` is older than {wanted}"),
            Self::UnsetSetting(name) => write!(f, "`{name}` is not set"),
            Self::UnreadableFile(name) => write!(f, "{name} cannot be read"),
            Self::OnlyOn(side) => write!(f, "such files exist only on the {side}"),
            Self::LoaderStops => f.write_str("the game's loader stops"),
            Self::Conflict(id) => write!(f, "`{id}` changes the same thing"),
            Self::ChangedFile(name) => write!(f, "{name} is not as expected"),
            Self::Habit(code) => write!(f, "of {code}"),
            Self::Other(words) => f.write_str(words),
        }
    }
}

impl From<String> for Cause {
    fn from(words: String) -> Self {
        Self::Other(words)
    }
}

impl From<&str> for Cause {
    fn from(words: &str) -> Self {
        Self::Other(words.to_owned())
    }
}
