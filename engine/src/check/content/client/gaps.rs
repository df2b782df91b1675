//! Joins what a type's variants fail to find into one gap for each place.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use ahash::AHashSet;
use bumpalo::Bump;

use super::inventory::Inventory;
use super::looks::{Lack, Looks, Miss, Site};
use super::names::{Names, is_shown};
use super::shapes::Shapes;
use crate::check::content::domains::Domains;
use crate::json::Step;
use crate::pack::documents::Documents;
use crate::registry::{Class, Node, Place, Registry, Type};

/// Classes of the game that draw and name a thing just as its file says.
const PLAIN_CLASSES: [&str; 4] = ["Block", "Item", "Entity", "EntityAgent"];
/// The most states of one gap whose authors are looked up.
const STATES_TRACED: usize = 50;

/// All that a client has.
pub struct Assets<'c> {
    pub documents: Documents<'c>,
    pub domains: Domains<'c>,
    pub shapes: Shapes<'c>,
    pub textures: Inventory<'c>,
    pub names: Arc<Names>,
}

/// All that one place in a file fails to find.
#[derive(Default)]
pub struct Gap<'a> {
    /// The text at that place.
    pub written: String,
    /// Of assets, or of `#keys`.
    pub names: BTreeSet<String>,
    /// The positions of the shapes that have those keys.
    pub shapes: BTreeSet<usize>,
    pub codes: Vec<(Class, &'a str)>,
    /// For one of the codes, no class or other program could supply what is missing.
    pub is_sure: bool,
    /// The states that only its codes have, and where they are listed.
    pub states: Vec<(&'a str, Place<'a>)>,
}

pub type Gaps<'a> = BTreeMap<(Place<'a>, Lack), Gap<'a>>;

impl Gap<'_> {
    pub fn join(&mut self, other: Self) {
        self.written = other.written;
        self.names.extend(other.names);
        self.shapes.extend(other.shapes);
        self.codes.extend(other.codes);
        self.is_sure |= other.is_sure;
        self.states.extend(other.states);
    }
}

impl<'a> Assets<'a> {
    pub fn gaps(&self, type_index: usize, registry: &Registry<'a>, arena: &mut Bump) -> Gaps<'a> {
        arena.reset();
        let of = &registry.types[type_index];
        let root = registry.view(of, arena).root();
        let mut misses = Looks::misses(root, &self.shapes, &self.textures);
        let has_class = variants_with_own_class(root);
        // A mod's program often names things, and keeps blocks that no player sees.
        let has_program = self.domains.code_mod(of.domain()).is_some();
        if self.names.domains.contains(of.domain()) && is_shown(of) {
            let mut variants = self.names.missing(type_index, root, registry, has_program);
            variants.retain(|&variant| !has_class[variant as usize]);
            if !variants.is_empty() {
                let site = Site::Type(of.header("code").unwrap_or(of.document));
                misses.push(Miss { lack: Lack::Name, site, name: String::new(), shape: None, variants });
            }
        }
        // A class fills in placeholders of its own.
        misses.retain(|miss| !miss.name.contains('{') || miss.variants.iter().any(|&at| !has_class[at as usize]));
        misses.sort_by_key(|miss| (miss.site.identity(), miss.lack));
        let mut gaps = Gaps::new();
        for misses in misses.chunk_by(|a, b| (a.site.identity(), a.lack) == (b.site.identity(), b.lack)) {
            let mut variants: Vec<_> = misses.iter().flat_map(|miss| &miss.variants).copied().collect();
            variants.sort_unstable();
            variants.dedup();
            let (place, written) = self.locate(of, &misses[0].site);
            gaps.entry((place, misses[0].lack)).or_default().join(Gap {
                written: written.to_owned(),
                names: misses.iter().map(|miss| miss.name.clone()).collect(),
                shapes: misses.iter().filter_map(|miss| miss.shape).collect(),
                codes: variants.iter().map(|&variant| (of.class, of.code_of(variant))).collect(),
                is_sure: variants.iter().any(|&variant| !has_class[variant as usize])
                    && !(has_program && misses[0].lack == Lack::Name),
                states: self.telling_states(type_index, of, misses[0].lack, &variants),
            });
        }
        gaps
    }

    fn locate<'t>(&self, of: &Type<'a>, site: &Site<'t>) -> (Place<'a>, &'t str) {
        match *site {
            Site::Type(value) => (of.place(value), value.as_str().unwrap_or_default()),
            Site::Shape { position, keys, text } => {
                let arena = self.documents.plan.workspace.arena();
                let asset = self.documents.name(self.shapes.inventory.assets[position].1);
                (Place { asset, steps: keys.iter().map(|key| Step::Key(arena.alloc_str(key))).collect() }, text)
            }
        }
    }

    /// The states that a mod may have added without all that they need.
    fn telling_states(&self, index: usize, of: &Type<'a>, lack: Lack, failing: &[u32]) -> Vec<(&'a str, Place<'a>)> {
        let is_fine = |variant: &u32| match lack {
            Lack::Name => self.names.has(index, *variant),
            _ => failing.binary_search(variant).is_err(),
        };
        let fine = (0..of.variant_count()).filter(is_fine).flat_map(|variant| of.parts(variant));
        let mut seen: AHashSet<_> = fine.map(std::ptr::from_ref).collect();
        if seen.is_empty() {
            return Vec::new();
        }
        let parts = failing.iter().flat_map(|&variant| of.parts(variant));
        let own = parts.filter(|&part| seen.insert(std::ptr::from_ref(part)));
        own.take(STATES_TRACED).map(|part| (part.state, of.place_of_state(part))).collect()
    }
}

/// For each variant, whether a class may supply what its file lacks.
fn variants_with_own_class(root: Node) -> Vec<bool> {
    let mut has_class = vec![false; root.view.of.variant_count() as usize];
    let classes = root.field("class").iter().flat_map(|class| class.texts());
    for (_, variants) in classes.filter(|(class, _)| !PLAIN_CLASSES.contains(class)) {
        variants.iter().for_each(|&variant| has_class[variant as usize] = true);
    }
    has_class
}
