//! What has been worked out from files, kept for the other plans of one job and for the next check.
//!
//! Each result is stored under a digest of all that it was made from, so nothing is ever marked as out of date: a
//! file that changes gets a new version, and what was made from the old one is no longer asked for.

use std::any::{Any, TypeId};
use std::collections::hash_map::Entry;
use std::ffi::OsString;
use std::fmt;
use std::hash::{Hash, Hasher};
use std::path::Path;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use ahash::AHashMap;
use rayon::prelude::*;

use super::{Digest, Seen, digest};

/// Clones share their content. The default one keeps nothing.
#[derive(Clone, Default)]
pub struct Memo {
    tables: Option<Arc<Mutex<Tables>>>,
    /// It outlives one job, so it must learn which files were read.
    is_lasting: bool,
}

type Results = AHashMap<Digest, Arc<dyn Any + Send + Sync>>;

#[derive(Default)]
struct Tables {
    results: Results,
    /// The last job's results that this one has not asked for yet.
    earlier: Results,
    /// Each path as it was first found since it last changed. Its text hashes several times faster than its parts.
    seen: AHashMap<OsString, Seen>,
    /// How often each path has changed.
    changes: AHashMap<OsString, u64>,
    is_spoiled: bool,
}

/// A digest of any parts. It is only for this run of the program.
pub fn key(parts: impl Hash) -> Digest {
    struct Bytes(Vec<u8>);

    impl Hasher for Bytes {
        fn write(&mut self, bytes: &[u8]) {
            self.0.extend_from_slice(bytes);
        }

        fn finish(&self) -> u64 {
            digest(&self.0) as u64
        }
    }

    let mut bytes = Bytes(Vec::with_capacity(256));
    parts.hash(&mut bytes);
    digest(&bytes.0)
}

impl Memo {
    /// For one job, during which files are taken to stay as they are.
    pub fn for_one_job() -> Self {
        Self { tables: Some(Arc::default()), is_lasting: false }
    }

    /// For many jobs, each of which must start with [`Memo::refresh`].
    pub fn lasting() -> Self {
        Self { tables: Some(Arc::default()), is_lasting: true }
    }

    pub fn is_off(&self) -> bool {
        self.tables.is_none()
    }

    pub(super) fn is_lasting(&self) -> bool {
        self.is_lasting
    }

    fn lock(&self) -> Option<MutexGuard<'_, Tables>> {
        Some(self.tables.as_ref()?.lock().unwrap_or_else(PoisonError::into_inner))
    }

    pub(super) fn note(&self, seen: Seen) {
        if let Some(mut tables) = self.lock()
            && let Entry::Vacant(slot) = tables.seen.entry(seen.path.clone().into())
        {
            slot.insert(seen);
        }
    }

    /// Gives a new version to each path that has changed, and drops the results that the last job did not use.
    pub fn refresh(&self) {
        let Some(seen) = self.lock().map(|mut tables| Vec::from_iter(tables.seen.drain())) else { return };
        let is_unchanged: Vec<_> = seen.par_iter().map(|(_, seen)| seen.is_unchanged()).collect();
        let Some(mut tables) = self.lock() else { return };
        for ((path, seen), is_unchanged) in seen.into_iter().zip(is_unchanged) {
            if is_unchanged {
                tables.seen.insert(path, seen);
            } else {
                *tables.changes.entry(path).or_default() += 1;
            }
        }
        tables.earlier = std::mem::take(&mut tables.results);
        if std::mem::take(&mut tables.is_spoiled) {
            tables.earlier.clear();
        }
    }

    /// Stands for the content of a file or folder on disk.
    pub(super) fn version(&self, path: &Path) -> Digest {
        let changes = self.lock().and_then(|tables| tables.changes.get(path.as_os_str()).copied());
        key((path.as_os_str(), changes))
    }

    /// Stops all reuse until the next job, after a failure that may pass without any file changing.
    pub fn spoil(&self) {
        if let Some(mut tables) = self.lock() {
            tables.is_spoiled = true;
        }
    }

    pub fn find<T: Any + Send + Sync>(&self, inputs: Digest) -> Option<Arc<T>> {
        let mut tables = self.lock().filter(|tables| !tables.is_spoiled)?;
        let key = key((TypeId::of::<T>(), inputs));
        if let Some(result) = tables.earlier.remove(&key) {
            tables.results.insert(key, result);
        }
        Arc::clone(tables.results.get(&key)?).downcast().ok()
    }

    pub fn insert<T: Any + Send + Sync>(&self, inputs: Digest, result: T) -> Arc<T> {
        let result = Arc::new(result);
        if let Some(mut tables) = self.lock() {
            tables.results.insert(key((TypeId::of::<T>(), inputs)), Arc::clone(&result) as _);
        }
        result
    }

    /// What `make` gives. It must depend on nothing but `inputs`.
    pub fn get<T: Any + Send + Sync>(&self, inputs: Digest, make: impl FnOnce() -> T) -> Arc<T> {
        self.find(inputs).unwrap_or_else(|| self.insert(inputs, make()))
    }

    /// For a search whose results borrow from a plan, and so cannot be kept. Most find nothing, and that can.
    pub fn search<T: Default>(&self, inputs: Digest, is_empty: impl Fn(&T) -> bool, search: impl FnOnce() -> T) -> T {
        struct Nothing;

        if self.find::<Nothing>(inputs).is_some() {
            return T::default();
        }
        let found = search();
        if is_empty(&found) {
            self.insert(inputs, Nothing);
        }
        found
    }
}

// A memo changes no result, so it makes no difference between two packs.

impl PartialEq for Memo {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl Eq for Memo {}

impl fmt::Debug for Memo {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Memo")
    }
}
