//! Finds the files of a folder whose names are nearly a given one, in time that does not grow with the folder.

use std::sync::{Arc, Mutex, PoisonError};

use ahash::AHashMap;
use twox_hash::XxHash3_64;

use crate::pack::catalog::File;

/// The files that are kept for one key.
const FILES_KEPT: usize = 4;
/// Longer names are not typed by hand.
const LONGEST_NAME: usize = 100;

/// The positions of a folder's files, by their [`keys`].
type Index = AHashMap<u64, Vec<usize>>;

/// An index for each folder that has been searched.
#[derive(Default)]
pub(super) struct Names(Mutex<AHashMap<String, Arc<Index>>>);

impl Names {
    /// Those of `files`, the content of `folder`, that may differ from `name` in case and by one slip.
    pub fn near<'f>(&self, folder: &str, files: &'f [File], name: &str) -> Vec<&'f File> {
        let mut folders = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let index = Arc::clone(folders.entry(folder.to_owned()).or_insert_with(|| Arc::new(index(files))));
        drop(folders);
        keys(name).iter().filter_map(|key| index.get(key)).flatten().map(|&position| &files[position]).collect()
    }
}

fn index(files: &[File]) -> Index {
    let mut index = Index::new();
    let keys: Vec<_> = files.iter().map(|file| keys(file.name())).collect();
    // Whole names go in first, so that none is crowded out.
    let whole = keys.iter().enumerate().map(|(position, keys)| (position, &keys[..1]));
    for (position, keys) in whole.chain(keys.iter().map(|keys| &keys[1..]).enumerate()) {
        for &key in keys {
            let positions = index.entry(key).or_default();
            if positions.len() < FILES_KEPT {
                positions.push(position);
            }
        }
    }
    index
}

/// Hashes of the name in small letters, and of it without each byte in turn. Names one slip apart share one.
fn keys(name: &str) -> Vec<u64> {
    let name = name.to_ascii_lowercase();
    let stem = name.strip_suffix(".json").unwrap_or(&name).as_bytes();
    let shortened =
        (0..stem.len().min(LONGEST_NAME)).map(|at| XxHash3_64::oneshot(&[&stem[..at], &stem[at + 1..]].concat()));
    [XxHash3_64::oneshot(stem)].into_iter().chain(shortened).collect()
}
