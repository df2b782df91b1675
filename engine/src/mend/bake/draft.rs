//! The baked mod, in memory.

use std::collections::{BTreeMap, BTreeSet};
use std::hash::Hasher;

use serde::Serialize;
use twox_hash::XxHash3_64;

use super::record::{self, Record};
use crate::diagnostic::Result;
use crate::pack::category::{asset_path, split_asset};
use crate::pack::output;

pub use crate::pack::mods::BAKED as MOD_ID;
pub const MODINFO: &str = "modinfo.json";

pub struct Draft {
    pub record: Record,
    dependencies: BTreeSet<String>,
    extra_domains: usize,
    /// By path in the zip.
    pub assets: BTreeMap<String, Vec<u8>>,
    /// The mod's own patch files, by path in the zip.
    pub corrections: BTreeMap<String, Vec<u8>>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct ModInfo<'a> {
    r#type: &'a str,
    name: &'a str,
    modid: &'a str,
    version: String,
    description: &'a str,
    side: &'a str,
    dependencies: BTreeMap<&'a str, &'a str>,
}

impl Draft {
    pub fn new(record: Record, dependencies: BTreeSet<String>) -> Self {
        Self { record, dependencies, extra_domains: 0, assets: BTreeMap::new(), corrections: BTreeMap::new() }
    }

    /// Ships a file for the compatibility step to put at `path`, over any mod's own. The domain must be a mod's id.
    pub fn place(&mut self, path: &str, bytes: Vec<u8>) {
        let Some((domain, rest)) = split_asset(path) else { return };
        // Only a wildcard reaches a name with capitals, and in a domain of its own it reaches nothing else.
        let home = if is_lower_case(path) {
            MOD_ID.to_owned()
        } else {
            self.extra_domains += 1;
            format!("{MOD_ID}{}", self.extra_domains)
        };
        self.assets.insert(asset_path(&home, &format!("compatibility/{domain}/{rest}")), bytes);
    }

    /// Lends every file of the zip, with its path, in a fixed order.
    pub fn with_files<T>(&self, job: impl FnOnce(&[(&str, &[u8])]) -> Result<T>) -> Result<T> {
        let record = pretty(&self.record);
        let mut files = vec![(record::FILE_NAME, record.as_slice())];
        files.extend(self.assets.iter().chain(&self.corrections).map(|(path, bytes)| (&**path, &**bytes)));
        files.iter().try_for_each(|(path, _)| output::check_name(path))?;
        let modinfo = pretty(&ModInfo {
            r#type: "content",
            name: "Baked pack",
            modid: MOD_ID,
            version: version(&files),
            description: "The result of every patch of this pack, made by packmill. Bake again when a mod changes.",
            side: "universal",
            dependencies: self.dependencies.iter().map(|id| (&**id, "")).collect(),
        });
        files.insert(0, (MODINFO, &modinfo));
        job(&files)
    }
}

/// Whether the path lies in a domain that the baked mod made up.
pub fn is_own(path: &str) -> bool {
    split_asset(path).is_some_and(|(domain, _)| domain.starts_with(MOD_ID))
}

pub fn is_lower_case(path: &str) -> bool {
    !path.contains(has_lower_case_form)
}

pub fn has_lower_case_form(letter: char) -> bool {
    !letter.to_lowercase().eq([letter])
}

/// It follows the content, so that a client with an earlier bake does not pass for one that has this.
fn version(files: &[(&str, &[u8])]) -> String {
    let mut hasher = XxHash3_64::new();
    for (path, bytes) in files {
        [path.as_bytes(), &(bytes.len() as u64).to_le_bytes(), bytes].into_iter().for_each(|part| hasher.write(part));
    }
    let digest = hasher.finish();
    format!("1.{}.{}", digest as u16, (digest >> 16) as u16)
}

fn pretty(value: &impl Serialize) -> Vec<u8> {
    let mut bytes = serde_json::to_vec_pretty(value).expect("every key is a text");
    bytes.push(b'\n');
    bytes
}
