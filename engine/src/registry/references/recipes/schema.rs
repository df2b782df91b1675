//! The kinds of value that a recipe's fields take. Any other makes the game's loader throw.

use self::Shape::{Code, Flag, Integer, ItemClass, List, Nullable, Number, Object, Table, Text};
use crate::edit::patch::fields::flag;
use crate::json::Value;
use crate::registry::references::facts::{RecipeKind, RecipeProblem};
use crate::registry::references::fields::{class_named, text};

type Fields = &'static [(&'static str, Shape)];

#[derive(Clone, Copy)]
enum Shape {
    Text,
    Code,
    Flag,
    Integer,
    Number,
    ItemClass,
    Nullable(&'static Shape),
    List(&'static Shape),
    /// An object whose keys are free.
    Table(&'static Shape),
    /// Keys that none of these lists has are ignored.
    Object(&'static [Fields]),
}

const STACK: Fields = &[("type", ItemClass), ("code", Code), ("quantity", Integer), ("stackSize", Integer)];
const INGREDIENT: Fields = &[
    ("name", Text),
    ("isTool", Flag),
    ("toolDurabilityCost", Integer),
    ("allowedVariants", List(&Text)),
    ("skipVariants", List(&Text)),
    ("returnedStack", Object(&[STACK])),
    ("consume", Flag),
    ("durabilityChange", Integer),
];
const LIQUID: Fields = &[("litres", Number)];
const CONSUMED: Fields = &[("consumeQuantity", Nullable(&Integer)), ("consumeLitres", Nullable(&Number))];

const EXPANDING: Fields = &[
    ("enabled", Flag),
    ("name", Text),
    ("requiresTrait", Text),
    ("averageDurability", Flag),
    ("copyAttributesFrom", Text),
    ("mergeAttributesFrom", List(&Text)),
    ("allowedVariants", Table(&List(&Text))),
    ("skipVariants", Table(&List(&Text))),
    ("showInCreatedBy", Flag),
];
const GRID: Fields = &[
    ("ingredientPattern", Text),
    ("ingredients", Table(&Object(&[STACK, INGREDIENT]))),
    ("output", Object(&[STACK, INGREDIENT])),
    ("width", Integer),
    ("height", Integer),
    ("recipeGroup", Integer),
    ("shapeless", Flag),
];
const VOXELS: Fields = &[
    ("ingredient", Object(&[STACK, INGREDIENT])),
    ("ingredients", List(&Object(&[STACK, INGREDIENT]))),
    ("pattern", List(&List(&Text))),
    ("output", Object(&[STACK])),
];
const BARREL: Fields = &[
    ("code", Text),
    ("sealHours", Number),
    ("ingredients", List(&Object(&[STACK, INGREDIENT, LIQUID, CONSUMED]))),
    ("output", Object(&[STACK, LIQUID])),
];
const ALLOY: Fields = &[
    ("enabled", Flag),
    ("ingredients", List(&Object(&[STACK, &[("minRatio", Number), ("maxRatio", Number)]]))),
    ("output", Object(&[STACK])),
];
const COOKING_SLOT: Fields = &[
    ("code", Text),
    ("minQuantity", Integer),
    ("maxQuantity", Integer),
    ("portionSizeLitres", Number),
    ("validStacks", List(&Object(&[STACK, &[("shapeElement", Text), ("cookedStack", Object(&[STACK]))]]))),
];
const COOKING: Fields = &[
    ("enabled", Flag),
    ("code", Text),
    ("ingredients", List(&Object(&[COOKING_SLOT]))),
    ("cooksInto", Object(&[STACK])),
];

pub fn wrong_fields<'t>(recipe: &'t Value<'t>, kind: RecipeKind) -> Vec<(&'t Value<'t>, RecipeProblem)> {
    let shape = Object(match kind {
        RecipeKind::Grid => &[EXPANDING, GRID],
        RecipeKind::Smithing | RecipeKind::Clayforming | RecipeKind::Knapping => &[EXPANDING, VOXELS],
        RecipeKind::Barrel => &[EXPANDING, BARREL],
        RecipeKind::Alloy => &[ALLOY],
        RecipeKind::Cooking => &[COOKING],
    });
    let mut wrong = Vec::new();
    shape.check(recipe, "", &mut wrong);
    wrong
}

impl Shape {
    fn check<'t>(self, value: &'t Value<'t>, field: &'static str, wrong: &mut Vec<(&'t Value<'t>, RecipeProblem)>) {
        match (self, value.as_array(), value.as_object()) {
            (List(shape), Some(elements), _) => elements.iter().for_each(|element| shape.check(element, field, wrong)),
            (Table(shape), _, Some(table)) => table.iter().for_each(|member| shape.check(&member.value, field, wrong)),
            (Object(lists), _, Some(object)) => {
                for member in object.iter() {
                    let mut fields = lists.iter().copied().flatten();
                    if let Some(&(name, shape)) = fields.find(|(name, _)| name.eq_ignore_ascii_case(member.key)) {
                        shape.check(&member.value, name, wrong);
                    }
                }
            }
            _ if self.takes_scalar(value) => {}
            _ => wrong.push((value, RecipeProblem::WrongKind { field, expected: self.description() })),
        }
    }

    fn takes_scalar(self, value: &Value) -> bool {
        let written = text(value).map(str::trim);
        match (self, value) {
            (Flag | Integer | Number | ItemClass, Value::Null) => false,
            (_, Value::Null) => true,
            (Text | Code, _) => !value.is_container(),
            (Flag, _) => flag(value).is_some(),
            (Integer, Value::Float(_)) | (Number, Value::NonFinite(_)) => true,
            (Integer, _) => written.is_some_and(|digits| digits.parse::<i32>().is_ok()),
            // The game's reader of numbers in texts allows commas between thousands.
            (Number, _) => written.is_some_and(|digits| digits.replace(',', "").parse::<f64>().is_ok()),
            (ItemClass, _) => written.and_then(class_named).is_some(),
            (Nullable(shape), _) => written == Some("") || shape.takes_scalar(value),
            (List(_) | Table(_) | Object(_), _) => false,
        }
    }

    fn description(self) -> &'static str {
        match self {
            Text => "a text",
            Code => "a code",
            Flag => "true or false",
            Integer => "a whole number",
            Number => "a number",
            ItemClass => "\"item\" or \"block\"",
            Nullable(shape) => shape.description(),
            List(_) => "a list",
            Table(List(_)) => "an object with a list for each name",
            Table(_) | Object(_) => "an object",
        }
    }
}
