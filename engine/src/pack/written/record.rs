//! `packmill-bake.json` and `packmill-fix.json`: what a written mod rests on.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

use serde::{Deserialize, Serialize};

use crate::pack::mods::WrittenKind;
use crate::pack::{Loader, Setting};

/// It holds no path of the machine and no time, so that the same pack gives the same record anywhere.
#[derive(Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case", default)]
pub struct Record {
    record_version: u32,
    /// `None` if packmill chose it.
    pub loader: Option<Loader>,
    /// The version of each mod that loads on either side, empty if unknown. It serves only to say what changed.
    pub mods: BTreeMap<String, String>,
    /// The mods that must load, at this version unless it is empty; or, with `None`, must not.
    pub needs: BTreeMap<String, Option<String>>,
    /// The world settings that must stay as they are. `None` is unset.
    pub world_config: BTreeMap<String, Option<RecordedSetting>>,
    /// A digest of the plain trees, the modifiers and the rules.
    pub own_files: Option<String>,
    /// By output path: a digest of the file that the mods give and of their edits to it, or of there being none.
    pub assets: BTreeMap<String, String>,
    /// The same for all the files that a modifier's pattern matches.
    pub patterns: BTreeMap<String, String>,
    /// The same, but with the libraries' saved settings, for the files whose patches hold only for those.
    pub saved_settings: BTreeMap<String, String>,
    /// The absent assets whose patches now wait for a mod that is named as their domain is.
    #[serde(skip_serializing_if = "BTreeSet::is_empty")]
    pub guarded: BTreeSet<String>,
    /// The repairs were made with an older game at hand.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub from_game: bool,
    /// The `[accept]` lines of the findings that are mended, so that a later `fix` keeps them whatever its options.
    #[serde(skip_serializing_if = "BTreeSet::is_empty")]
    pub mended: BTreeSet<String>,
    /// The same for findings that look as if `fix` could mend them, though it could not.
    #[serde(skip_serializing_if = "BTreeSet::is_empty")]
    pub given_up: BTreeSet<String>,
}

/// What a record's bytes turn out to be.
pub enum Stored {
    Current(Box<Record>),
    /// Of a mod that an earlier packmill made in another way.
    Older,
    Newer,
    Damaged,
}

#[derive(Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum RecordedSetting {
    Text(String),
    Json(String),
}

fn version(kind: WrittenKind) -> u32 {
    match kind {
        WrittenKind::Bake => 2,
        WrittenKind::Fix => 1,
    }
}

impl Record {
    pub fn new(kind: WrittenKind, loader: Option<Loader>) -> Self {
        Self { record_version: version(kind), loader, ..Self::default() }
    }

    pub fn read(kind: WrittenKind, bytes: &[u8]) -> Stored {
        /// The one field that every version has.
        #[derive(Deserialize)]
        #[serde(rename_all = "kebab-case")]
        struct Versioned {
            record_version: u32,
        }
        match serde_json::from_slice::<Versioned>(bytes) {
            Ok(found) if found.record_version > version(kind) => Stored::Newer,
            Ok(found) if found.record_version < version(kind) => Stored::Older,
            _ => serde_json::from_slice(bytes).map_or(Stored::Damaged, Stored::Current),
        }
    }

    /// Makes the mod rest on the asset at this output path, or on there being none.
    pub fn rest_on(&mut self, path: &str) {
        self.assets.insert(path.to_owned(), String::new());
    }

    /// How its world settings differ now, in words. `now` gives `None` for a setting that nothing is known of.
    pub fn setting_changes(&self, now: impl Fn(&str) -> Option<Option<RecordedSetting>>) -> Vec<String> {
        let spell =
            |setting: &Option<RecordedSetting>| setting.as_ref().map_or("unset".to_owned(), ToString::to_string);
        let change = |(name, old): (&String, _)| {
            let new = now(name).filter(|new| new != old)?;
            Some(format!("the world setting `{name}` changed from {} to {}", spell(old), spell(&new)))
        };
        self.world_config.iter().filter_map(change).collect()
    }

    /// How the mods of a later record differ, in words.
    pub fn mod_changes(&self, new: &BTreeMap<String, String>) -> Vec<String> {
        let added = new.keys().filter(|id| !self.mods.contains_key(*id)).map(|id| format!("the mod `{id}` was added"));
        let changed = self.mods.iter().filter_map(|(id, old)| match new.get(id) {
            Some(new) => (old != new).then(|| format!("the mod `{id}` changed from {old} to {new}")),
            None => Some(format!("the mod `{id}` was removed")),
        });
        changed.chain(added).collect()
    }
}

impl RecordedSetting {
    pub fn of(setting: &Setting) -> Self {
        match setting {
            Setting::Text(text) => Self::Text(text.clone()),
            Setting::Json(text) => Self::Json(text.clone()),
        }
    }
}

impl fmt::Display for RecordedSetting {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Text(text) => write!(f, "\"{text}\""),
            Self::Json(text) => f.write_str(text),
        }
    }
}
