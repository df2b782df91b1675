//! `misplaced-key`: a key that the game knows, at a level where it never looks for it.

use crate::diagnostic::{Code, Diagnostic};
use crate::json::{Step, Value, spell_pointer};
use crate::registry::{Class, Type, stem};

/// The objects of a block or an item that the game reads keys from.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Level {
    Top,
    Attributes,
    Liquid,
}

/// For each level, keys that the game reads there and at neither of the others.
const KEYS: [(Level, &[&str]); 3] = [
    (
        Level::Top,
        &[
            "behaviors",
            "combustibleProps",
            "creativeInventory",
            "crushingProps",
            "grindingProps",
            "guiTransform",
            "groundTransform",
            "tpHandTransform",
            "fpHandTransform",
            "heldTpIdleAnimation",
            "heldTpUseAnimation",
            "heldTpHitAnimation",
            "materialDensity",
            "nutritionProps",
            "storageFlags",
            "transitionableProps",
        ],
    ),
    (
        Level::Attributes,
        &[
            "backpack",
            "bakingProperties",
            "beeFeed",
            "canChisel",
            "crockable",
            "displaycaseable",
            "fertilizerProps",
            "foodTags",
            "groundStorageTransform",
            "handbook",
            "inFirePitProps",
            "inPieProperties",
            "juiceableProperties",
            "distillationProps",
            "liquidContainerProps",
            "nutritionPropsWhenInMeal",
            "onDisplayTransform",
            "pannable",
            "panningDrops",
            "plantContainable",
            "rackable",
            "reinforcable",
            "shelvable",
            "toolrackTransform",
            "waterTightContainerProps",
        ],
    ),
    (
        Level::Liquid,
        &["allowSpill", "containable", "itemsPerLitre", "nutritionPropsPerLitre", "whenFilled", "whenSpilled"],
    ),
];

impl Level {
    fn place(self) -> &'static str {
        match self {
            Self::Top => "at the top of the file",
            Self::Attributes => "inside `attributes`",
            Self::Liquid => "inside `attributes.waterTightContainerProps`",
        }
    }

    fn inside(self, key: &str) -> Option<Self> {
        match self {
            Self::Top if key.eq_ignore_ascii_case("attributes") => Some(Self::Attributes),
            Self::Attributes if key.eq_ignore_ascii_case("waterTightContainerProps") => Some(Self::Liquid),
            _ => None,
        }
    }
}

/// A known key, where it stands.
struct Sighting<'a> {
    name: &'static str,
    home: Level,
    level: Level,
    steps: Vec<Step<'a>>,
}

/// Each with its steps in the type's own file.
pub fn keys<'a>(of: &Type<'a>) -> Vec<(Vec<Step<'a>>, Diagnostic)> {
    if of.class == Class::Entity {
        return Vec::new();
    }
    let sightings = |root| {
        let mut found = Vec::new();
        look(root, Level::Top, &mut Vec::new(), &mut found);
        found
    };
    let mut strays = sightings(of.origins[0].root);
    strays.retain(|stray| stray.level != stray.home);
    if !strays.is_empty() {
        // Where the key is in its place too, nothing is lost; and a mod's code may read the other.
        let mut in_place = sightings(of.document);
        in_place.retain(|sighting| sighting.level == sighting.home);
        in_place.dedup_by_key(|sighting| sighting.name);
        strays.retain(|stray| in_place.iter().all(|other| other.name != stray.name));
    }
    let describe = |Sighting { name, home, steps, .. }: Sighting<'a>| {
        let asset = of.asset;
        let place = spell_pointer(&steps);
        let message = format!("in {asset}, {place} has no effect: the game reads `{name}` only {}", home.place());
        (
            steps,
            Diagnostic::warning(Code::MisplacedKey, message)
                .with_help("move it there, or check the brackets around it"),
        )
    };
    strays.into_iter().map(describe).collect()
}

fn look<'a>(object: &Value<'a>, level: Level, steps: &mut Vec<Step<'a>>, found: &mut Vec<Sighting<'a>>) {
    for member in object.as_object().into_iter().flat_map(|object| object.iter()) {
        let key = stem(member.key).unwrap_or(member.key);
        steps.push(Step::Key(member.key));
        for (home, names) in KEYS {
            let known = names.iter().find(|name| name.eq_ignore_ascii_case(key));
            found.extend(known.map(|name| Sighting { name, home, level, steps: steps.clone() }));
        }
        match (level.inside(key), member.value.as_object()) {
            (Some(inner), Some(table)) if key != member.key => {
                for case in table.iter() {
                    steps.push(Step::Key(case.key));
                    look(&case.value, inner, steps, found);
                    steps.pop();
                }
            }
            (Some(inner), _) => look(&member.value, inner, steps, found),
            (None, _) => {}
        }
        steps.pop();
    }
}
