//! What was last copied to each target, which tells packmill's own files from a user's.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{self, BufRead, BufReader};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use twox_hash::XxHash3_128;

use super::files::{failed, unusable};
use crate::{AtomicFile, Result};

const VERSION: u32 = 1;

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Record {
    version: u32,
    /// The digest of each target, by its path from the root.
    pub files: BTreeMap<String, String>,
}

impl Record {
    /// An engine without a record has an empty one.
    pub fn read(engine: &Path) -> Result<Self> {
        let path = path_in(engine);
        let bytes = match fs::read(&path) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => {
                return Ok(Self { version: VERSION, files: BTreeMap::new() });
            }
            read => read.map_err(failed("read", &path))?,
        };
        serde_json::from_slice(&bytes).ok().filter(|record: &Self| record.version == VERSION).ok_or_else(|| {
            let message = "this record of copied files is damaged, or was written by a newer packmill";
            unusable(&path, message, "update packmill, or delete it; nothing was written")
        })
    }

    pub fn write(&self, engine: &Path) -> Result<()> {
        let path = path_in(engine);
        fs::create_dir_all(path.parent().unwrap_or(engine)).map_err(failed("write", &path))?;
        AtomicFile::write(&path, &serde_json::to_vec_pretty(self).expect("the keys are texts"))
    }
}

fn path_in(engine: &Path) -> PathBuf {
    engine.join(".packmill").join("routed.json")
}

pub fn digest(path: &Path) -> Result<String> {
    let read = || -> io::Result<u128> {
        let mut file = BufReader::with_capacity(1 << 16, File::open(path)?);
        let mut hasher = XxHash3_128::new();
        while let bytes @ [_, ..] = file.fill_buf()? {
            hasher.write(bytes);
            let length = bytes.len();
            file.consume(length);
        }
        Ok(hasher.finish_128())
    };
    read().map(|digest| format!("{digest:032x}")).map_err(failed("read", path))
}
