//! Narrows the files that a modifier's pattern may match, so that many patterns do not each visit every file.

use std::sync::{Arc, Mutex, PoisonError};

use ahash::AHashMap;
use memchr::memmem::Finder;

use crate::edit::modifier::Pattern;
use crate::pack::plan::{Asset, Assets};

/// It holds while the assets stay as they are.
pub(super) struct Candidates<'p, 'w> {
    assets: &'p Assets<'w>,
    by_prefix: Mutex<AHashMap<String, Arc<Paths<'w>>>>,
}

/// Assets, with their paths end to end for searching.
struct Paths<'w> {
    assets: Vec<Asset<'w>>,
    joined: String,
    ends: Vec<usize>,
}

impl<'p, 'w> Candidates<'p, 'w> {
    pub fn new(assets: &'p Assets<'w>) -> Self {
        Self { assets, by_prefix: Mutex::default() }
    }

    /// Every asset that the pattern matches and perhaps others, in the order of [`Assets::with_prefix`].
    pub fn of(&self, pattern: &Pattern) -> Vec<Asset<'w>> {
        let prefix = pattern.prefix();
        let Some(piece) = pattern.inner_piece() else { return self.assets.with_prefix(prefix) };
        let cache = || self.by_prefix.lock().unwrap_or_else(PoisonError::into_inner);
        let known = cache().get(prefix).cloned();
        let paths = known.unwrap_or_else(|| {
            let paths = Arc::new(Paths::new(self.assets.with_prefix(prefix)));
            cache().insert(prefix.to_owned(), Arc::clone(&paths));
            paths
        });
        paths.holding(piece)
    }
}

impl<'w> Paths<'w> {
    fn new(assets: Vec<Asset<'w>>) -> Self {
        let mut joined = String::new();
        let append = |asset: &Asset| {
            joined.push_str(asset.path);
            joined.len()
        };
        Self { ends: assets.iter().map(append).collect(), assets, joined }
    }

    /// Those whose path holds `piece`, or the start of a `piece` that runs on into the next.
    fn holding(&self, piece: &str) -> Vec<Asset<'w>> {
        let finder = Finder::new(piece);
        let mut found = Vec::new();
        let mut from = 0;
        while let Some(distance) = finder.find(&self.joined.as_bytes()[from..]) {
            let index = self.ends.partition_point(|&end| end <= from + distance);
            found.push(self.assets[index]);
            from = self.ends[index];
        }
        found
    }
}
