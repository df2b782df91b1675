//! Follows one type's shapes and textures, and keeps those that lead nowhere.

use ahash::AHashMap;

use super::inventory::{Inventory, Lookup};
use super::shapes::Shapes;
use crate::edit::patch::fields::flag;
use crate::json::Value;
use crate::pack::documents::home;
use crate::registry::{Class, Node, split_code};

/// The keys of a block's textures that stand for several faces.
const SPREADS: [(&str, &[&str]); 5] = [
    ("sides", &["north", "east", "south", "west", "up", "down"]),
    ("horizontals", &["north", "east", "south", "west"]),
    ("verticals", &["up", "down"]),
    ("westeast", &["west", "east"]),
    ("northsouth", &["north", "south"]),
];

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Lack {
    Shape,
    Texture,
    /// No texture is given for a `#key`.
    Mapping,
    Name,
}

/// Where the text at fault is.
pub enum Site<'t> {
    Type(&'t Value<'t>),
    /// Under these keys of the shape at this position of the inventory.
    Shape {
        position: usize,
        keys: [&'t str; 2],
        text: &'t str,
    },
}

impl<'t> Site<'t> {
    /// Equal for one place, and in an order that means nothing.
    pub fn identity(&self) -> (usize, Option<&'t str>) {
        match *self {
            Self::Type(value) => (std::ptr::from_ref(value).addr(), None),
            Self::Shape { position, keys, .. } => (position, Some(keys[1])),
        }
    }
}

pub struct Miss<'t> {
    pub lack: Lack,
    pub site: Site<'t>,
    /// The asset's name, or the key.
    pub name: String,
    /// For a key, the position of its shape.
    pub shape: Option<usize>,
    pub variants: Vec<u32>,
}

pub struct Looks<'t, 'c> {
    shapes: &'t Shapes<'c>,
    textures: &'t Inventory<'c>,
    root: Node<'t>,
    /// For each key of the type's textures, the sets of variants that have it.
    given: AHashMap<&'t str, Vec<&'t [u32]>>,
    /// For each key that a shape has asked for, whether each variant has it.
    has_key: AHashMap<&'t str, Vec<bool>>,
    misses: Vec<Miss<'t>>,
}

impl<'t, 'c> Looks<'t, 'c> {
    pub fn misses(root: Node<'t>, shapes: &'t Shapes<'c>, textures: &'t Inventory<'c>) -> Vec<Miss<'t>> {
        let mut looks =
            Self { shapes, textures, root, given: AHashMap::new(), has_key: AHashMap::new(), misses: Vec::new() };
        let (holders, shape_fields): (_, &[_]) = match root.view.of.class {
            Class::Block => (vec![root], &["shape", "shapeInventory", "lod0Shape", "lod2Shape"]),
            Class::Item => (vec![root], &["shape"]),
            Class::Entity => (root.spellings("client"), &["shape"]),
        };
        for holder in &holders {
            for texture in holder.field("texture").iter().filter(|texture| texture.is_object()) {
                looks.add_texture("all", *texture);
            }
            let lists = ["textures", "texturesInventory"].into_iter().flat_map(|name| holder.spellings(name));
            for (key, texture) in lists.flat_map(Node::members) {
                looks.add_texture(key, texture);
            }
        }
        for holder in &holders {
            for shape in shape_fields.iter().flat_map(|name| holder.field(name)) {
                looks.follow_shape(*shape);
            }
        }
        looks.misses
    }

    fn add_texture(&mut self, key: &'t str, texture: Node<'t>) {
        let is_block = self.root.view.of.class == Class::Block;
        let faces = SPREADS.iter().find(|(name, _)| is_block && *name == key).map_or(&[][..], |(_, faces)| faces);
        for key in faces.iter().copied().chain([key]) {
            self.given.entry(key).or_default().push(texture.variants);
        }
        if self.textures.assets.is_empty() {
            return self.textures.skip(self.root.view.of.domain());
        }
        self.follow_texture(texture);
    }

    fn follow_texture(&mut self, texture: Node<'t>) {
        let overlays = texture.field("overlays").iter().flat_map(|list| list.elements());
        for base in texture.field("base").iter().copied().chain(overlays) {
            for (text, variants) in base.texts() {
                if let Some(name) = self.missing_texture(text, self.root.view.of.domain()) {
                    self.miss(Lack::Texture, Site::Type(base.value()), name, variants.to_vec());
                }
            }
        }
        for list in ["blendedOverlays", "alternates", "tiles"].into_iter().flat_map(|name| texture.field(name)) {
            list.elements().for_each(|inner| self.follow_texture(inner));
        }
    }

    fn missing_texture(&self, text: &str, domain: &str) -> Option<String> {
        // A rotation or an overlay may follow the path.
        let path = text.split('@').next()?.split("++").next()?;
        if ["", "inherit", "unknown"].contains(&split_code(path).1) {
            return None;
        }
        let name = self.textures.name(path, domain);
        matches!(self.textures.find(&name), Lookup::Missing).then_some(name)
    }

    fn follow_shape(&mut self, shape: Node<'t>) {
        let voxelized = shape.field("voxelizeTexture").iter().filter(|node| flag(node.value()) == Some(true));
        let not_json: Vec<_> = voxelized.chain(shape.field("format")).copied().collect();
        let Some(shape) = shape.without(&not_json) else { return };
        for base in shape.field("base") {
            for (text, variants) in base.texts().into_iter().filter(|(text, _)| !text.is_empty()) {
                let name = self.shapes.inventory.name(text, self.root.view.of.domain());
                match self.shapes.inventory.find(&name) {
                    Lookup::Found(found) => found.for_each(|position| self.map_keys(position, base.only(variants))),
                    Lookup::Missing => self.miss(Lack::Shape, Site::Type(base.value()), name, variants.to_vec()),
                    Lookup::Unknown => {}
                }
            }
        }
        for list in ["alternates", "overlays"].into_iter().flat_map(|name| shape.field(name)) {
            list.elements().for_each(|inner| self.follow_shape(inner));
        }
    }

    /// Looks for each key of a shape in the type's textures, then in the shape's own, then under `all`.
    fn map_keys(&mut self, position: usize, base: Node<'t>) {
        let without_all = self.lacking("all", base.variants);
        // A block's `all` also takes the place of the shape's own textures.
        let is_block = self.root.view.of.class == Class::Block;
        if without_all.is_empty() && (is_block || self.textures.assets.is_empty()) {
            return;
        }
        let Some(shape) = self.shapes.get(position) else { return };
        let home = home(self.shapes.inventory.assets[position].1.file);
        for face in &shape.keys {
            match &face.texture {
                Some(_) if self.textures.assets.is_empty() => {}
                Some(texture) => {
                    let variants = self.lacking(&face.key, if is_block { &without_all } else { base.variants });
                    if !variants.is_empty()
                        && let Some(name) = self.missing_texture(texture, home)
                    {
                        let site = Site::Shape { position, keys: [&shape.textures_key, &face.key], text: texture };
                        self.miss(Lack::Texture, site, name, variants);
                    }
                }
                None if shape.has_all => {}
                None => {
                    let variants = self.lacking(&face.key, &without_all);
                    if !variants.is_empty() {
                        let site = Site::Type(base.value());
                        let name = format!("#{}", face.key);
                        self.misses.push(Miss { lack: Lack::Mapping, site, name, shape: Some(position), variants });
                    }
                }
            }
        }
    }

    /// Those of `variants` whose own textures lack `key`.
    fn lacking(&mut self, key: &'t str, variants: &[u32]) -> Vec<u32> {
        let Some(sets) = self.given.get(key) else { return variants.to_vec() };
        let has_key = self.has_key.entry(key).or_insert_with(|| {
            let mut has_key = vec![false; self.root.view.of.variant_count() as usize];
            sets.iter().copied().flatten().for_each(|&variant| has_key[variant as usize] = true);
            has_key
        });
        variants.iter().copied().filter(|&variant| !has_key[variant as usize]).collect()
    }

    fn miss(&mut self, lack: Lack, site: Site<'t>, name: String, variants: Vec<u32>) {
        self.misses.push(Miss { lack, site, name, shape: None, variants });
    }
}
