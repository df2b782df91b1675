//! `packmill-bake.json`: what a baked mod was made from.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::goal::Goal;
use crate::pack::{Loader, Pack, Setting};

pub const FILE_NAME: &str = "packmill-bake.json";
pub const VERSION: u32 = 1;

/// It holds no path and no time, so that the same pack gives the same record anywhere.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub struct Record {
    pub record_version: u32,
    pub loader: Loader,
    /// The version of each mod that loads on either side, by id. It is empty if unknown.
    pub mods: BTreeMap<String, String>,
    pub world_config: BTreeMap<String, RecordedSetting>,
}

/// The one field that every version of the record has.
#[derive(Deserialize)]
#[serde(rename_all = "kebab-case")]
pub struct Versioned {
    pub record_version: u32,
}

#[derive(PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum RecordedSetting {
    Text(String),
    Json(String),
}

impl Record {
    pub fn of(pack: &Pack, goals: &[Goal; 2]) -> Self {
        let workspaces = goals.each_ref().map(|goal| goal.plan.workspace);
        let mods = workspaces.iter().flat_map(|workspace| &workspace.mods);
        let uses_patch_wars = workspaces.iter().any(|workspace| workspace.loader == Loader::PatchWars);
        let recorded = |setting: &Setting| match setting {
            Setting::Text(text) => RecordedSetting::Text(text.clone()),
            Setting::Json(text) => RecordedSetting::Json(text.clone()),
        };
        Self {
            record_version: VERSION,
            loader: if uses_patch_wars { Loader::PatchWars } else { Loader::Game },
            mods: mods.map(|found| (found.id.clone(), found.version.clone())).collect(),
            world_config: pack.world_config.iter().map(|(key, setting)| (key.clone(), recorded(setting))).collect(),
        }
    }
}

impl std::fmt::Display for RecordedSetting {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Text(text) => write!(f, "\"{text}\""),
            Self::Json(text) => f.write_str(text),
        }
    }
}
