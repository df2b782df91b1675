//! Finds the files that a patch names.

use crate::pack::catalog::File;
use crate::pack::category::{asset_path, split_asset};
use crate::pack::plan::{Asset, Plan};

/// The domain of a `file` that names none. A compatibility file keeps its own; the pack's own patches have none.
pub(super) fn home_domain(file: &File) -> Option<&str> {
    split_asset(&file.path).map(|(domain, _)| domain)
}

impl<'w> Plan<'w> {
    /// The files that `written`, the `file` of a patch in `script`, names; and the output paths that no source has.
    pub fn targets(&self, script: Asset, written: &str) -> (&'w [&'w File], &'w [&'w str]) {
        let arena = self.workspace.arena();
        let catalog = &self.workspace.catalog;
        let lowered = written.to_lowercase();
        let asset = lowered.split_once(':').or(home_domain(script.file).map(|home| (home, &*lowered)));
        let path = match asset {
            // The escape keeps a slash in the domain from reaching into another domain's folders.
            Some((domain, rest)) if domain.contains('/') => asset_path(&domain.replace('/', "%2F"), rest),
            Some((domain, rest)) => asset_path(domain, rest),
            None => written.replace('\\', "/"),
        };
        let (mut files, mut missing) = (Vec::new(), Vec::new());
        let mut look_up = |path: &str| {
            let extended = (!path.ends_with(".json")).then(|| format!("{path}.json"));
            let path = extended.as_deref().unwrap_or(path);
            match self.assets.get(path) {
                Some(file) => files.push(file),
                None => missing.push(&*arena.alloc_str(path)),
            }
        };
        match path.trim_end_matches('*') {
            prefix if prefix.len() < path.len() => {
                // A plain wildcard passes over what is no JSON, and over control files unless it names their folder.
                let is_meant = |found: &&Asset| {
                    asset.is_some()
                        || (found.path.ends_with(".json")
                            && (prefix.contains('/') || !catalog.role(found.file).is_control()))
                };
                self.assets.with_prefix(prefix).iter().filter(is_meant).for_each(|found| look_up(found.path));
            }
            _ => look_up(&path),
        }
        (arena.alloc_slice_copy(&files), arena.alloc_slice_copy(&missing))
    }
}
