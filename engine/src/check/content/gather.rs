//! One job for each type, recipe file, trade list and part of world generation.

use std::collections::BTreeSet;

use ahash::{AHashMap, AHashSet};
use bumpalo::Bump;

use super::gathered::{Gathered, LANDFORMS, STRATA, each, lasting_tree};
use super::{recipes, schematics};
use crate::check::searches::Searches;
use crate::json::{Dialect, Peek, Reader};
use crate::pack::category::{asset_name, asset_path, split_asset};
use crate::pack::documents::{Documents, Reading, home};
use crate::pack::plan::{Asset, FileKey};
use crate::registry::references::{self, Document, RecipeKind, Usage, Wildcards, WorldFile, WorldNames};
use crate::registry::{Registry, split_code};

pub fn everything<'a>(documents: Documents<'a>, registry: &Registry<'a>, searches: &Searches<'a>) -> Gathered<'a> {
    let jobs = Jobs { documents, searches, codes: Wildcards::new(registry) };
    let mut gathered = jobs.types().join(jobs.recipes()).join(jobs.world());
    let (mut trade_files, mut schematics) = (BTreeSet::new(), AHashSet::new());
    let mut found_before = AHashMap::new();
    for link in std::mem::take(&mut gathered.facts.links) {
        let is_found = *found_before.entry((link.usage, link.asset.clone())).or_insert_with(|| {
            let assets = jobs.linked(&link.asset);
            match link.usage {
                Usage::TradeFile => trade_files.extend(assets.iter().map(|asset| asset_name(asset.path))),
                _ => schematics.extend(assets.iter().map(|asset| FileKey::of(asset.file))),
            }
            !assets.is_empty()
        });
        if !is_found {
            gathered.facts.misses.push(link.into_miss());
        }
    }
    let trade_files: Vec<_> = trade_files.iter().filter_map(|name| documents.find(name)).collect();
    gathered =
        gathered.join(each(&trade_files, |&asset, scratch| jobs.usual_file(asset, scratch, references::trade_list)));
    gathered = gathered.join(schematics::gather(documents, registry, searches, &schematics));
    gathered.facts.merge_places();
    gathered
}

struct Jobs<'r, 'a> {
    documents: Documents<'a>,
    searches: &'r Searches<'a>,
    codes: Wildcards<'r, 'a>,
}

fn path_in_domain(asset: Asset<'_>) -> &str {
    split_asset(asset.path).map_or("", |(_, path)| path)
}

impl<'a> Jobs<'_, 'a> {
    fn lasting(&self) -> &'a Bump {
        self.documents.plan.workspace.arena()
    }

    fn types(&self) -> Gathered<'a> {
        let registry = self.codes.registry;
        let indices = Vec::from_iter(0..registry.types.len() as u32);
        each(&indices, |&index, scratch| {
            let search = || references::stacks_of_type(registry, index, scratch, self.lasting()).into();
            self.searches.of_type("stacks", index as usize, search)
        })
    }

    fn recipes(&self) -> Gathered<'a> {
        let with_kind = |asset| Some((asset, RecipeKind::of(path_in_domain(asset))?));
        let files: Vec<_> = self.documents.below("recipes/").into_iter().filter_map(with_kind).collect();
        each(&files, |&(asset, kind), scratch| {
            self.searches.of_file(asset, 0, || self.recipe_file(asset, kind, scratch))
        })
    }

    fn recipe_file(&self, asset: Asset<'a>, kind: RecipeKind, scratch: &Bump) -> Gathered<'a> {
        let name = asset_name(asset.path);
        let patched = match self.documents.read(asset, scratch, Reading::Lenient) {
            Ok(patched) => patched,
            Err(_) if self.is_blank(asset, scratch) => return Gathered::default(),
            Err(problem) => return Gathered { problems: vec![problem.with_target(name)], ..Gathered::default() },
        };
        let mut document = Document::new(&name, patched.root, &self.codes, self.lasting()).with_home(home(asset.file));
        references::recipes(&mut document, kind);
        let comments = recipes::comments(self.documents.plan, asset, kind, patched);
        Gathered { problems: comments.into_iter().collect(), ..document.facts.into() }
    }

    /// The game passes over a recipe file that holds nothing but comments.
    fn is_blank(&self, asset: Asset, scratch: &Bump) -> bool {
        let content = self.documents.plan.workspace.catalog.read(asset.file, scratch);
        content.is_ok_and(|content| {
            matches!(Reader::new(scratch, content.text(scratch), Dialect::Game).peek(), Ok(Peek::End))
        })
    }

    fn world(&self) -> Gathered<'a> {
        let names = WorldNames::read(lasting_tree(self.documents, STRATA), lasting_tree(self.documents, LANDFORMS));
        let with_kind = |asset| Some((asset, WorldFile::of(path_in_domain(asset))?));
        let files: Vec<_> = self.documents.below("worldgen/").into_iter().filter_map(with_kind).collect();
        let others = self.searches.files(&[STRATA, LANDFORMS]);
        each(&files, |&(asset, kind), scratch| {
            let check = |document: &mut Document| references::world_file(document, kind, &names);
            self.searches.of_file(asset, others, || self.usual_file(asset, scratch, check))
        })
    }

    /// One that cannot be read is reported with the other assets of its category.
    fn usual_file(&self, asset: Asset, scratch: &Bump, check: impl Fn(&mut Document)) -> Gathered<'a> {
        let Ok(patched) = self.documents.read(asset, scratch, Reading::Usual) else { return Gathered::default() };
        let name = asset_name(asset.path);
        let mut document = Document::new(&name, patched.root, &self.codes, self.lasting()).with_home(home(asset.file));
        check(&mut document);
        document.facts.into()
    }

    /// The assets that a name stands for. It may end in `*`.
    fn linked(&self, name: &str) -> Vec<Asset<'a>> {
        match name.strip_suffix('*').map(split_code) {
            Some((domain, start)) => self.documents.plan.assets.with_prefix(&asset_path(domain, start)),
            None => self.documents.find(name).into_iter().collect(),
        }
    }
}
