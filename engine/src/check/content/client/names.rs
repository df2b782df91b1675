//! Which codes have an English name.

use std::sync::Arc;

use ahash::AHashSet;
use bumpalo::Bump;
use rayon::prelude::*;

use crate::check::searches::Searches;
use crate::json::{self, Dialect};
use crate::pack::catalog::{File, Folder};
use crate::pack::documents::{Documents, Reading};
use crate::pack::plan::Asset;
use crate::pack::source::key;
use crate::registry::{Class, Entry, Node, Pattern, Registry, Type, split_code};

pub struct Names {
    /// For each type, whether each variant has a name.
    is_named: Vec<Vec<bool>>,
    /// The domains whose names are all known.
    pub domains: AHashSet<String>,
}

/// What a language key has before the path of a code.
pub fn key_prefix(class: Class) -> &'static str {
    match class {
        Class::Block => "block-",
        Class::Item => "item-",
        Class::Entity => "item-creature-",
    }
}

/// An entity that a client does not draw needs no name.
pub fn is_shown(of: &Type) -> bool {
    of.variant_count() > 0 && (of.class != Class::Entity || of.header("client").is_some())
}

impl Names {
    pub fn of(documents: Documents, registry: &Registry, searches: &Searches) -> Arc<Self> {
        let plan = documents.plan;
        let domains = plan.workspace.catalog.subfolders("assets").par_iter().map(Folder::name);
        let files: Vec<_> =
            domains.filter_map(|domain| Some((domain, documents.find(&format!("{domain}:lang/en.json"))?))).collect();
        let versions = Vec::from_iter(files.iter().map(|(domain, asset)| (domain, plan.history(asset.file))));
        plan.memo().get(key((searches.codes, versions)), || Self::read(documents, registry, &files))
    }

    /// Each key marks the codes that it names, so no code is tried against every starred key.
    fn read(documents: Documents, registry: &Registry, files: &[(&str, Asset)]) -> Self {
        let of_domain = files.par_iter().map(|&(own_domain, asset)| {
            let mut named = Vec::new();
            let is_whole = for_each_key(documents, asset, |key| {
                let (domain, key) = key.split_once(':').unwrap_or((own_domain, key));
                for class in Class::ALL {
                    if let Some(path) = key.strip_prefix(key_prefix(class)) {
                        add_matches(registry, class, domain, path, &mut named);
                    }
                }
            });
            (is_whole.then(|| own_domain.to_owned()), named)
        });
        let is_named = registry.types.iter().map(|of| vec![false; of.variant_count() as usize]).collect();
        let mut names = Self { is_named, domains: AHashSet::new() };
        for (domain, named) in of_domain.collect::<Vec<_>>() {
            names.domains.extend(domain);
            for entry in named {
                if let Some(variants) = names.is_named.get_mut(entry.type_index as usize) {
                    variants[entry.variant as usize] = true;
                }
            }
        }
        names
    }

    pub fn has(&self, type_index: usize, variant: u32) -> bool {
        self.is_named[type_index][variant as usize]
    }

    /// The variants that have no name where a player would read it.
    ///
    /// Many variants, such as a block's other rotations, are always shown as another one. So those count that the
    /// creative inventory lists, and all of them only if none has a name and `only_listed` is false.
    pub fn missing(&self, type_index: usize, root: Node, registry: &Registry, only_listed: bool) -> Vec<u32> {
        let is_named = &self.is_named[type_index];
        let unnamed: Vec<_> = root.variants.iter().copied().filter(|&variant| !is_named[variant as usize]).collect();
        let Some(root) = root.among(&unnamed) else { return unnamed };
        if root.view.of.class != Class::Block || !(only_listed || is_named.contains(&true)) {
            return unnamed;
        }
        let tabs = root.field("creativeInventory").iter().flat_map(|tabs| tabs.members());
        let mut listed = Vec::new();
        for (text, variants) in tabs.flat_map(|(_, tab)| tab.elements()).flat_map(Node::texts) {
            let pattern = registry.patterns.get(text);
            let tested = variants.iter().map_while(|&variant| {
                Some((variant, pattern.matches(split_code(root.view.of.code_of(variant)).1).ok()?))
            });
            listed.extend(tested.filter_map(|(variant, matches)| matches.then_some(variant)));
        }
        listed.sort_unstable();
        listed.dedup();
        listed
    }
}

/// The game merges the files of every mod. False if one of them cannot be read.
fn for_each_key(documents: Documents, asset: Asset, mut visit: impl FnMut(&str)) -> bool {
    let catalog = &documents.plan.workspace.catalog;
    let mut arena = Bump::new();
    let mut is_whole = true;
    for supply in asset.file.replaced.iter().map(Some).chain([None]) {
        arena.reset();
        let root = match supply {
            Some(supply) => catalog
                .read(&File::new(asset.file.path.clone(), supply.clone()), &arena)
                .ok()
                .and_then(|content| json::parse(&arena, content.text(&arena), Dialect::Game).ok())
                .map(|document| document.root),
            None => documents.read(asset, &arena, Reading::Usual).ok().map(|patched| patched.root.clone()),
        };
        match root.as_ref().and_then(json::Value::as_object) {
            Some(entries) => entries.iter().for_each(|entry| visit(entry.key)),
            None => is_whole = false,
        }
    }
    is_whole
}

fn add_matches<'a>(registry: &Registry<'a>, class: Class, domain: &str, path: &str, named: &mut Vec<Entry<'a>>) {
    let Some((start, rest)) = path.split_once('*') else {
        return named.extend(registry.get(class, &[domain, ":", path].concat()));
    };
    if rest.is_empty() {
        return named.extend(registry.with_prefix(class, &[domain, ":", start].concat()));
    }
    // The game makes a regular expression of such a key.
    let is_plain = !path.contains(['(', '[', '.', '|', '?', '+', '\\']);
    let pattern = Pattern::new(&if is_plain { path.to_owned() } else { format!("@{}", path.replace('*', ".*")) });
    let candidates = registry.with_prefix(class, &[domain, ":", if is_plain { start } else { "" }].concat());
    let tested = candidates.iter().map_while(|entry| Some((entry, pattern.matches(split_code(entry.code).1).ok()?)));
    named.extend(tested.filter_map(|(entry, matches)| matches.then_some(entry)));
}
