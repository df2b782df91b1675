//! The files to measure on, held in memory.

use std::path::PathBuf;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use packmill::internals::json::decode;
use walkdir::WalkDir;

pub struct File {
    pub path: PathBuf,
    /// UTF-8 with no byte order mark, since most peers refuse anything else.
    pub bytes: Vec<u8>,
}

/// Every `.json` file below `folder`, in a fixed order.
pub fn load(folder: &str) -> Result<Vec<File>> {
    let mut files = Vec::new();
    for entry in WalkDir::new(folder).sort_by_file_name() {
        let path = entry?.into_path();
        if path.is_file() && path.extension().is_some_and(|extension| extension == "json") {
            let raw = std::fs::read(&path).with_context(|| format!("cannot read {}", path.display()))?;
            files.push(File { bytes: decode(&raw).into_owned().into_bytes(), path });
        }
    }
    ensure!(!files.is_empty(), "{folder} holds no .json files");
    Ok(files)
}

/// The seconds that `work` takes on all files. Each is first copied, off the clock, as reading it would: so every
/// engine finds it in the cache, and one that parses in place may do so.
pub fn time(files: &[&File], mut work: impl FnMut(&mut [u8])) -> f64 {
    let mut buffer = Vec::new();
    let time_one = |file: &&File| {
        buffer.clone_from(&file.bytes);
        let start = Instant::now();
        work(&mut buffer);
        start.elapsed()
    };
    files.iter().map(time_one).sum::<Duration>().as_secs_f64()
}
