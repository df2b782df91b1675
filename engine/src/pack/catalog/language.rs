//! Language files hide nothing: the game reads those of every origin, and merges them key by key.

use bumpalo::Bump;

use super::{Catalog, File};
use crate::json::{self, Dialect, Value};
use crate::pack::category::split_asset;
use crate::pack::source::{Digest, digest};

pub fn is_language_file(path: &str) -> bool {
    split_asset(path).is_some_and(|(_, rest)| rest.starts_with("lang/")) && path.ends_with(".json")
}

impl Catalog {
    /// Lays `top`, which is `file` as it was built, over the other language files of the output path `path`. As in the
    /// game, one that cannot be read adds nothing. Also gives a digest of those others.
    ///
    /// `None` if there is nothing to merge.
    pub fn merge_language<'a>(
        &'a self,
        path: &str,
        file: &File,
        top: Option<&Value<'a>>,
        arena: &'a Bump,
    ) -> Option<(Value<'a>, Digest)> {
        let holder = self.file(path)?;
        // The compatibility step may have put another file in its place.
        let displaced = Some(&holder.supply).filter(|_| !std::ptr::eq(holder, file));
        let mut layers = Vec::new();
        let mut digests = Vec::new();
        for supply in holder.replaced.iter().chain(displaced) {
            let Ok(content) = self.sources[supply.source].store.read(arena, &supply.path) else { continue };
            digests.extend(content.digest.to_le_bytes());
            layers.extend(json::parse(arena, content.text(arena), Dialect::Game).map(|document| document.root));
        }
        layers.retain(|layer| layer.as_object().is_some());
        let mut merged = layers.first()?.clone();
        let keys = merged.object_mut()?;
        for member in layers[1..].iter().chain(top).filter_map(Value::as_object).flat_map(|layer| layer.iter()) {
            keys.insert(member.key, member.value.clone());
        }
        Some((merged, digest(&digests)))
    }
}
