//! What `explain` gives.

use serde::Serialize;

use crate::check::JsonText;
use crate::diagnostic::Location;
use crate::edit::library::UsedSetting;
use crate::pack::Phase;

/// Where a file comes from, and what happens to it or to one value in it.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct History {
    /// The file's name, as `domain:path` for an asset.
    pub target: String,
    /// The rules that skip or move a file of that name, or move one to it.
    pub routes: Vec<Route>,
    /// The sources that have it, lowest first. The last one's is used. Empty if a rule leaves none.
    pub suppliers: Vec<Supplier>,
    /// In the order in which they happen.
    pub events: Vec<Event>,
    /// If a pointer was given: the value before any edit, if the file had it.
    pub first: Option<JsonText>,
    /// If a pointer was given: the value after all edits, if it is still there.
    pub last: Option<JsonText>,
}

/// A source that has the file. It serialises as the command line's `"type":"source"` line.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(tag = "type", rename = "source")]
#[non_exhaustive]
pub struct Supplier {
    /// The mod's id, or `game`, `default` or `custom`.
    #[serde(rename = "mod")]
    pub mod_id: String,
    /// The file on disk, or in a zip.
    pub file: String,
    /// A later source's file takes its place.
    pub replaced: bool,
}

/// A routing rule's decision. It serialises as the command line's `"type":"route"` line.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(tag = "type", rename = "route")]
#[non_exhaustive]
pub struct Route {
    /// The rule's key and its section.
    pub rule: String,
    /// Where the rule is written.
    #[serde(flatten)]
    pub location: Location,
    /// The mod whose file it is.
    #[serde(rename = "mod")]
    pub mod_id: String,
    /// The output path that the file would have had.
    pub from: String,
    /// `None` if the file is skipped.
    pub to: Option<String>,
}

/// One change by an edit, or an edit that changes nothing. It serialises as the command line's `"type":"edit"` line.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(tag = "type", rename = "edit")]
#[non_exhaustive]
pub struct Event {
    /// The mod that ships the edit.
    #[serde(rename = "mod")]
    pub mod_id: String,
    /// Where the edit is written.
    #[serde(flatten)]
    pub location: Location,
    /// The edit's place in its file's list, from 0.
    pub index: usize,
    /// When it runs.
    pub phase: Phase,
    /// The operation's name, or `modify` for a modifier.
    pub op: &'static str,
    /// Where the change is, counted as the file stood then. Without a change, the edit's path as it is written.
    pub pointer: String,
    /// What became of the edit.
    pub outcome: EventOutcome,
    /// Why it is skipped, fails or changes nothing; for a shift, where the value was.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
    /// What was at `pointer`, if anything.
    pub before: Option<JsonText>,
    /// What is there now, if anything. Several elements that are inserted at once are given as an array.
    pub after: Option<JsonText>,
    /// The settings of ConfigLib that decide the change, in the edit itself or by editing its patch file.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub settings: Vec<LibrarySetting>,
}

/// A setting that a mod offers through ConfigLib.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct LibrarySetting {
    /// The name by which the mod's patches know it.
    pub code: String,
    /// Its value.
    pub value: JsonText,
    /// The file in `ModConfig` that gave the value. `None` for the default.
    pub file: Option<String>,
}

impl LibrarySetting {
    pub(super) fn all(used: Vec<&UsedSetting>) -> Vec<Self> {
        let own = |used: &UsedSetting| Self {
            code: used.code.to_owned(),
            value: JsonText::of(&used.value),
            file: used.saved_in.map(str::to_owned),
        };
        used.into_iter().map(own).collect()
    }
}

/// What became of an edit.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum EventOutcome {
    /// It ran.
    Applied,
    /// It could not be done, and changed nothing.
    Failed,
    /// It did not run.
    Skipped,
    /// It ran elsewhere in an array, and so gave the value another index.
    Shifted,
}
