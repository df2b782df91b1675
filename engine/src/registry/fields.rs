//! Known fields of a type that hold the wrong kind of value. The game stops reading the type's fields at such a one.

use super::code::Class;
use super::view::Node;
use crate::edit::patch::fields::{flag, named_number};
use crate::json::Value;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Expected {
    WholeNumber,
    Number,
    Flag,
    Text,
    Object,
    List,
    OneOf(&'static [&'static str]),
}

use Expected::{Flag, List, Number, Object, OneOf, Text, WholeNumber};

/// `Liquid` became `Water` in 1.22.
const MATERIALS: [&str; 23] = [
    "Water", "Air", "Soil", "Gravel", "Sand", "Wood", "Leaves", "Stone", "Ore", "Snow", "Ice", "Metal", "Mantle",
    "Plant", "Glass", "Ceramic", "Cloth", "Lava", "Brick", "Fire", "Meta", "Other", "Liquid",
];

const OF_BLOCKS_AND_ITEMS: &[(&str, Expected)] = &[
    ("class", Text),
    ("maxStackSize", WholeNumber),
    ("durability", WholeNumber),
    ("toolTier", WholeNumber),
    ("materialDensity", WholeNumber),
    ("attackPower", Number),
    ("attackRange", Number),
    ("liquidSelectable", Flag),
    ("matterState", OneOf(&["Gas", "Liquid", "Solid", "Plasma", "BoseEinsteinCondensate"])),
    ("shape", Object),
    ("texture", Object),
    ("textures", Object),
    ("creativeInventory", Object),
    ("combustibleProps", Object),
    ("nutritionProps", Object),
    ("grindingProps", Object),
    ("crushingProps", Object),
    ("miningSpeed", Object),
    ("behaviors", List),
    ("transitionableProps", List),
    ("creativeInventoryStacks", List),
];

const OF_BLOCKS: &[(&str, Expected)] = &[
    ("entityClass", Text),
    ("replaceable", WholeNumber),
    ("fertility", WholeNumber),
    ("requiredMiningTier", WholeNumber),
    ("resistance", Number),
    ("climbable", Flag),
    ("rainPermeable", Flag),
    ("shapeInventory", Object),
    ("sounds", Object),
    ("drops", List),
    ("entityBehaviors", List),
];

const OF_ENTITIES: &[(&str, Expected)] =
    &[("class", Text), ("weight", Number), ("canClimb", Flag), ("client", Object), ("server", Object), ("drops", List)];

pub struct WrongField<'t> {
    pub name: &'static str,
    pub expected: Expected,
    /// For the variants for which it is wrong.
    pub node: Node<'t>,
}

/// With `knows_liquid`, the game is older than 1.22 or of no known version.
pub fn wrong_fields(root: Node<'_>, knows_liquid: bool) -> Vec<WrongField<'_>> {
    let materials: &'static [&str] = &MATERIALS;
    let material = [("blockMaterial", OneOf(&materials[..materials.len() - usize::from(!knows_liquid)]))];
    let tables: &[&[_]] = match root.view.of.class {
        Class::Block => &[OF_BLOCKS_AND_ITEMS, OF_BLOCKS, &material],
        Class::Item => &[OF_BLOCKS_AND_ITEMS],
        Class::Entity => &[OF_ENTITIES],
    };
    let mut wrong = Vec::new();
    for &(name, expected) in tables.iter().copied().flatten() {
        // Most fields are right however the variants are split, so they are not split.
        if root.written(name).all(|value| expected.fits(value)) {
            continue;
        }
        for node in root.spellings(name).into_iter().filter(|node| !expected.fits(node.value())) {
            let texts = node.texts();
            let unfit = texts.iter().filter(|(text, _)| !expected.fits(&Value::String(text)));
            let mut variants: Vec<u32> = unfit.flat_map(|(_, variants)| *variants).copied().collect();
            variants.sort_unstable();
            let node = if texts.is_empty() { Some(node) } else { node.among(&variants) };
            wrong.extend(node.map(|node| WrongField { name, expected, node }));
        }
    }
    wrong
}

impl Expected {
    fn fits(self, value: &Value) -> bool {
        match (self, value) {
            // Whether these do harm depends on the field, so they pass.
            (_, Value::Null | Value::String("")) => true,
            (WholeNumber, Value::String(text)) => text.trim().parse::<i32>().is_ok(),
            (Number, Value::String(text)) => text.trim().replace(',', "").parse::<f64>().is_ok(),
            (WholeNumber | Number, _) => value.as_number().is_some(),
            (Flag, _) => flag(value).is_some(),
            (Text, _) => !value.is_container(),
            (Object, _) => value.as_object().is_some(),
            (List, _) => value.as_array().is_some(),
            (OneOf(names), _) => named_number(value, names, 0).is_some(),
        }
    }
}
