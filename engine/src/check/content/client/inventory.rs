//! The shapes or the textures that a client has.

use std::collections::BTreeSet;
use std::sync::{Mutex, OnceLock, PoisonError};

use ahash::{AHashMap, AHashSet};
use rayon::prelude::*;

use crate::diagnostic::nearest;
use crate::pack::category::split_asset;
use crate::pack::plan::{Asset, Plan};
use crate::pack::source::has_extension;
use crate::registry::{full_code, split_code};

/// The most names in one folder that are compared with a wrong one.
const MOST_CANDIDATES: usize = 2000;

pub struct Inventory<'c> {
    pub folder: &'static str,
    pub extension: &'static str,
    /// Sorted by their names as types write them, such as `game:block/basic/cube`.
    pub assets: Vec<(String, Asset<'c>)>,
    positions: AHashMap<String, usize>,
    domains: AHashSet<String>,
    /// The domains that were asked for and have no such file at all.
    skipped: Mutex<BTreeSet<String>>,
    /// The position of each file name that only one asset of its domain has.
    by_file_name: OnceLock<AHashMap<String, Option<usize>>>,
}

pub enum Lookup {
    Found(std::ops::Range<usize>),
    Missing,
    Unknown,
}

/// What a wrong name probably should be.
pub enum Guess<'i> {
    Moved(&'i str),
    Near(&'i str),
}

impl<'c> Inventory<'c> {
    pub fn new(plan: &Plan<'c>, folder: &'static str, extension: &'static str) -> Self {
        let named = |asset: Asset<'c>| {
            let (domain, path) = split_asset(asset.path).filter(|_| has_extension(asset.path, extension))?;
            Some((full_code(&path[folder.len() + 1..path.len() - extension.len() - 1], domain), asset))
        };
        let mut assets: Vec<_> = plan.assets.in_category(folder).into_par_iter().filter_map(named).collect();
        assets.par_sort_by(|a, b| a.0.cmp(&b.0));
        let positions = assets.iter().map(|(name, _)| name.clone()).zip(0..).collect();
        let by_domain = assets.chunk_by(|a, b| split_code(&a.0).0 == split_code(&b.0).0);
        let domains = by_domain.map(|run| split_code(&run[0].0).0.to_owned()).collect();
        Self { folder, extension, assets, positions, domains, skipped: Mutex::default(), by_file_name: OnceLock::new() }
    }

    /// The name that the game looks for. It adds the folder and the extension only where they are not written.
    pub fn name(&self, text: &str, default_domain: &str) -> String {
        let mut name = full_code(text, default_domain);
        let (domain, path) = split_code(&name);
        let bare = path.strip_prefix(self.folder).and_then(|rest| rest.strip_prefix('/')).unwrap_or(path);
        let bare = bare.strip_suffix(self.extension).and_then(|rest| rest.strip_suffix('.')).unwrap_or(bare);
        if bare.len() < path.len() {
            name = format!("{domain}:{bare}");
        }
        name
    }

    /// A final `*` stands for any ending.
    pub fn find(&self, name: &str) -> Lookup {
        let found = self.range(name);
        let (domain, path) = split_code(name);
        if !found.is_empty() {
            Lookup::Found(found)
        } else if self.domains.contains(domain) || self.has(&format!("game:{path}")) {
            Lookup::Missing
        } else {
            self.skip(domain);
            Lookup::Unknown
        }
    }

    pub fn skip(&self, domain: &str) {
        let mut skipped = self.skipped.lock().unwrap_or_else(PoisonError::into_inner);
        if !skipped.contains(domain) {
            skipped.insert(domain.to_owned());
        }
    }

    pub fn skipped(&self) -> BTreeSet<String> {
        self.skipped.lock().unwrap_or_else(PoisonError::into_inner).clone()
    }

    fn range(&self, name: &str) -> std::ops::Range<usize> {
        let Some(prefix) = name.strip_suffix('*') else {
            return self.positions.get(name).map_or(0..0, |&at| at..at + 1);
        };
        let start = self.assets.partition_point(|(name, _)| name.as_str() < prefix);
        start..start + self.assets[start..].partition_point(|(name, _)| name.starts_with(prefix))
    }

    pub fn has(&self, name: &str) -> bool {
        !self.range(name).is_empty()
    }

    pub fn guess(&self, name: &str) -> Option<Guess<'_>> {
        let file_of = |name: &str| {
            let (domain, path) = split_code(name);
            format!("{domain}:{}", path.rsplit('/').next().unwrap_or(path))
        };
        let by_file_name = self.by_file_name.get_or_init(|| {
            let mut positions = AHashMap::with_capacity(self.assets.len());
            for (at, (name, _)) in self.assets.iter().enumerate() {
                positions.entry(file_of(name)).and_modify(|only| *only = None).or_insert(Some(at));
            }
            positions
        });
        let folder = &name[..name.rfind(['/', ':']).map_or(0, |at| at + 1)];
        let siblings = self.assets[self.range(&format!("{folder}*"))].iter().take(MOST_CANDIDATES);
        let near = nearest(&name[folder.len()..], siblings.map(|(name, _)| &name[folder.len()..]));
        let near = near.map(|ending| Guess::Near(&self.assets[self.range(&format!("{folder}{ending}")).start].0));
        near.or_else(|| Some(Guess::Moved(&self.assets[(*by_file_name.get(&file_of(name))?)?].0)))
    }
}
