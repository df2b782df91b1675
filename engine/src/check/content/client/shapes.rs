//! What a shape file asks of the types that use it.

use std::cell::RefCell;
use std::sync::{Arc, OnceLock};

use ahash::AHashSet;
use bumpalo::Bump;

use super::inventory::Inventory;
use crate::edit::patch::fields::{flag, spells};
use crate::json::Value;
use crate::pack::documents::{Documents, Reading};
use crate::pack::plan::Asset;

/// A `#key` on an enabled face.
pub struct FaceKey {
    pub key: Box<str>,
    /// What the shape's own `textures` give it.
    pub texture: Option<Box<str>>,
}

#[derive(Default)]
pub struct Shape {
    /// Sorted.
    pub keys: Vec<FaceKey>,
    /// Its own `textures` have `all`.
    pub has_all: bool,
    /// How its `textures` are spelled.
    pub textures_key: Box<str>,
}

/// Reads each shape when it is first used.
pub struct Shapes<'c> {
    pub inventory: Inventory<'c>,
    documents: Documents<'c>,
    read: Vec<OnceLock<Arc<Option<Shape>>>>,
}

impl<'c> Shapes<'c> {
    pub fn new(documents: Documents<'c>) -> Self {
        let inventory = Inventory::new(documents.plan, "shapes", "json");
        Self { read: inventory.assets.iter().map(|_| OnceLock::new()).collect(), inventory, documents }
    }

    /// `None` if it cannot be read, which is reported elsewhere.
    pub fn get(&self, position: usize) -> Option<&Shape> {
        thread_local!(static ARENA: RefCell<Bump> = RefCell::default());
        let plan = self.documents.plan;
        let asset = self.inventory.assets[position].1;
        let read = |arena: &mut Bump| {
            arena.reset();
            Some(Shape::of(self.documents.read(asset, arena, Reading::Usual).ok()?.root))
        };
        let recall = || plan.memo().get(plan.version(asset.file), || ARENA.with_borrow_mut(read));
        Option::as_ref(self.read[position].get_or_init(recall))
    }

    /// Those that no type has asked for, and those that cannot be read.
    pub fn not_parsed(&self) -> impl Iterator<Item = Asset<'c>> {
        let shapes = self.inventory.assets.iter().zip(&self.read);
        shapes.filter(|(_, read)| read.get().is_none_or(|shape| shape.is_none())).map(|((_, asset), _)| *asset)
    }
}

impl Shape {
    fn of(root: &Value) -> Self {
        let mut keys = AHashSet::new();
        gather_keys(root, "elements", &mut keys);
        let mut keys: Vec<_> = keys.into_iter().collect();
        keys.sort_unstable();
        let textures = root.as_object().and_then(|root| root.iter().rfind(|member| spells(member.key, "textures")));
        let texture = |key: &str| textures?.value.get(key)?.as_str();
        Self {
            keys: keys
                .into_iter()
                .map(|key| FaceKey { key: key.into(), texture: texture(key).map(Box::from) })
                .collect(),
            has_all: texture("all").is_some(),
            textures_key: textures.map(|member| member.key.into()).unwrap_or_default(),
        }
    }
}

fn field<'v, 'a>(object: &'v Value<'a>, name: &str) -> Option<&'v Value<'a>> {
    object.as_object()?.iter().rfind(|member| spells(member.key, name)).map(|member| &member.value)
}

fn gather_keys<'a>(parent: &Value<'a>, list: &str, keys: &mut AHashSet<&'a str>) {
    for element in field(parent, list).and_then(Value::as_array).unwrap_or_default() {
        let mut last = "";
        // Such an element is only a pivot for its children.
        let is_a_point = field(element, "from").is_some_and(|from| Some(from) == field(element, "to"));
        let faces = field(element, "faces").and_then(Value::as_object).filter(|_| !is_a_point);
        for face in faces.into_iter().flat_map(|faces| faces.iter()) {
            let key = field(&face.value, "texture").and_then(Value::as_str).and_then(|text| text.strip_prefix('#'));
            if let Some(key) = key.filter(|&key| key != last)
                && field(&face.value, "enabled").and_then(flag) != Some(false)
            {
                keys.insert(key);
                last = key;
            }
        }
        gather_keys(element, "children", keys);
    }
}
