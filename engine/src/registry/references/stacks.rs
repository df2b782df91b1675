//! The stacks in a type: its known fields, and the attributes and behaviours that the game's own code reads.

use bumpalo::Bump;

use self::Home::{Either, Game, Own};
use super::facts::{ClassField, Facts, Link, Miss, Source, Unknown, Usage, Wanted, keep};
use super::fields::{Document, class_named, elements, field, text};
use crate::registry::{Class, Node, Registry, full_code, write_full_code};

/// The domain of a code that names none.
#[derive(Clone, Copy)]
enum Home {
    /// That of the type's code.
    Own,
    Game,
    /// The game reads the field in both ways, so only a code that fails in both is sure to be wrong.
    Either,
}

/// A way to stacks. Its steps are names in any case, `[]` for each element and `{}` for each member.
type Rule = (&'static [&'static str], Usage, Home);

const COLLECTIBLE_FIELDS: &[Rule] = &[
    (&["combustibleProps", "smeltedStack"], Usage::Smelting, Own),
    (&["grindingProps", "groundStack"], Usage::Grinding, Own),
    (&["grindingProps", "grindedStack"], Usage::Grinding, Own),
    (&["crushingProps", "crushedStack"], Usage::Crushing, Own),
    (&["nutritionProps", "eatenStack"], Usage::Eating, Own),
    (&["creativeInventoryStacks", "[]", "stacks", "[]"], Usage::Creative, Own),
];
const COLLECTIBLE_ATTRIBUTES: &[Rule] = &[
    (&["waterTightContainerProps", "whenFilled", "stack"], Usage::Liquid, Either),
    (&["juiceableProperties", "liquidStack"], Usage::Pressing, Own),
    (&["juiceableProperties", "pressedStack"], Usage::Pressing, Own),
    (&["juiceableProperties", "returnStack"], Usage::Pressing, Own),
    (&["distillationProps", "distilledStack"], Usage::Distilling, Game),
    (&["carburizableProps", "carburizedOutput"], Usage::Firing, Either),
    (&["beehivekiln", "{}"], Usage::Firing, Either),
    (&["panningDrops", "{}", "[]"], Usage::Panning, Game),
    (&["fruittreeProperties", "{}", "fruitStacks", "[]"], Usage::Harvest, Either),
    (&["contentConfig", "[]", "content"], Usage::Fodder, Either),
];
const SPILLED: &[Rule] = &[(&["stack"], Usage::Liquid, Either), (&["stackByFillLevel", "{}"], Usage::Liquid, Either)];
const HARVESTABLE: &[Rule] = &[
    (&["properties", "harvestedStack"], Usage::Harvest, Game),
    (&["properties", "harvestedStacks", "[]"], Usage::Harvest, Game),
];
const CARCASS: &[Rule] = &[(&["drops", "[]"], Usage::Harvest, Game)];
const TRADES: &[Rule] =
    &[(&["selling", "list", "[]"], Usage::Trade, Game), (&["buying", "list", "[]"], Usage::Trade, Game)];

/// `scratch` holds the work, and the facts borrow from `lasting`.
pub fn stacks_of_type<'a>(registry: &Registry<'a>, type_index: u32, scratch: &Bump, lasting: &'a Bump) -> Facts<'a> {
    let of = &registry.types[type_index as usize];
    let root = registry.view(of, scratch).root();
    let mut walk = Walk { registry, type_index, lasting, code: String::new(), facts: Facts::default() };
    if root.variants.is_empty() {
        return walk.facts;
    }
    if of.class != Class::Item {
        walk.follow(root, &[(&["drops", "[]"], Usage::Drop, Own)]);
    }
    match of.class {
        Class::Entity => walk.entity(root),
        _ => walk.collectible(root),
    }
    walk.facts
}

/// Checks a file that a trader's `tradePropsFile` names.
pub fn trade_list(document: &mut Document) {
    let root = document.root;
    for side in ["selling", "buying"].into_iter().filter_map(|side| field(root, side)) {
        elements(side, "list").iter().for_each(|stack| document.stack(stack, Usage::Trade));
    }
}

fn reach<'t>(start: Node<'t>, steps: &[&str]) -> Vec<Node<'t>> {
    let Some((&step, rest)) = steps.split_first() else { return vec![start] };
    match step {
        "[]" => start.elements().flat_map(|element| reach(element, rest)).collect(),
        "{}" => start.members().into_iter().flat_map(|(_, member)| reach(member, rest)).collect(),
        name => start.field(name).iter().flat_map(|&value| reach(value, rest)).collect(),
    }
}

/// The parts of `object` whose field `name` is the text `wanted`, in any case.
fn having<'t>(object: Node<'t>, name: &str, wanted: &str) -> Vec<Node<'t>> {
    let texts = object.field(name).iter().flat_map(|value| value.texts());
    texts.filter(|(text, _)| text.eq_ignore_ascii_case(wanted)).map(|(_, variants)| object.only(variants)).collect()
}

struct Walk<'r, 'a> {
    registry: &'r Registry<'a>,
    type_index: u32,
    lasting: &'a Bump,
    code: String,
    facts: Facts<'a>,
}

impl<'a> Walk<'_, 'a> {
    fn collectible(&mut self, root: Node) {
        self.follow(root, COLLECTIBLE_FIELDS);
        for transition in reach(root, &["transitionableProps", "[]"]) {
            if let Some(transition) = transition.without(&having(transition, "type", "None")) {
                self.follow(transition, &[(&["transitionedStack"], Usage::Transition, Own)]);
            }
        }
        for behavior in reach(root, &["behaviors", "[]"]) {
            for harvestable in having(behavior, "name", "Harvestable") {
                self.follow(harvestable, HARVESTABLE);
            }
        }
        for randomizer in having(root, "class", "ItemStackRandomizer") {
            self.follow(randomizer, &[(&["attributes", "stacks", "[]"], Usage::RandomLoot, Game)]);
        }
        for &attributes in root.field("attributes") {
            self.attributes(attributes);
        }
    }

    fn attributes(&mut self, attributes: Node) {
        self.follow(attributes, COLLECTIBLE_ATTRIBUTES);
        for spilled in reach(attributes, &["waterTightContainerProps", "whenSpilled"]) {
            if let Some(placed) = spilled.without(&having(spilled, "action", "DropContents")) {
                self.follow(placed, SPILLED);
            }
        }
        for &baking in attributes.field("bakingProperties") {
            for (name, usage) in [("resultCode", Usage::BakesInto), ("initialCode", Usage::BakedFrom)] {
                for &code in baking.field(name) {
                    self.look_up(code, usage, Wanted::BlockOrItem, Game);
                }
            }
        }
    }

    fn entity(&mut self, root: Node) {
        for behavior in reach(root, &["server", "behaviors", "[]"]) {
            for harvestable in having(behavior, "code", "harvestable") {
                self.follow(harvestable, CARCASS);
            }
        }
        for harvestable in reach(root, &["behaviorConfigs", "harvestable"]) {
            self.follow(harvestable, CARCASS);
        }
        for &attributes in root.field("attributes") {
            let files: Vec<_> =
                attributes.field("tradePropsFile").iter().filter(|file| !file.is_null()).copied().collect();
            files.iter().for_each(|&file| self.trade_file(file));
            for &inline in attributes.without(&files).map_or(&[][..], |rest| rest.field("tradeProps")) {
                self.follow(inline, TRADES);
            }
        }
    }

    fn trade_file(&mut self, file: Node) {
        for (name, _) in file.texts() {
            let name = full_code(name, file.view.of.domain());
            self.facts.links.push(Link {
                place: keep(&file.place(), self.lasting),
                written: text(file.value()).unwrap_or_default().to_owned(),
                usage: Usage::TradeFile,
                asset: if name.ends_with(".json") { name } else { name + ".json" },
            });
        }
    }

    fn follow(&mut self, start: Node, rules: &[Rule]) {
        for &(steps, usage, home) in rules {
            for stack in reach(start, steps) {
                self.stack(stack, usage, home);
            }
        }
    }

    fn stack(&mut self, stack: Node, usage: Usage, home: Home) {
        let types = stack.field("type");
        for &written in types {
            for (name, variants) in written.texts() {
                let Some(class) = class_named(name) else { continue };
                for &code in stack.only(variants).field("code") {
                    let lasting = self.lasting;
                    if let Some(miss) = self.look_up(code, usage, Wanted::Code(class), home) {
                        miss.class_field = ClassField::Written(keep(&written.place(), lasting));
                    }
                }
            }
        }
        for &code in stack.without(types).map_or(&[][..], |rest| rest.field("code")) {
            if let Some(miss) = self.look_up(code, usage, Wanted::Code(Class::Block), home) {
                miss.class_field = ClassField::Absent;
            }
        }
    }

    fn look_up(&mut self, code: Node, usage: Usage, wanted: Wanted, home: Home) -> Option<&mut Miss<'a>> {
        let written = code.value().as_str()?;
        // The game fills or matches these while it is played.
        match usage {
            Usage::Panning if written.contains("{rocktype}") => return None,
            Usage::Fodder if written.contains('*') => return None,
            _ => {}
        }
        let own = code.view.of.domain();
        let domains: &[&str] = match home {
            Own => &[own],
            Game => &["game"],
            Either => &["game", own],
        };
        let texts = code.texts();
        let mut unknown = Vec::new();
        for &(text, variants) in &texts {
            if !domains.iter().any(|domain| self.exists(wanted, text, domain)) {
                let variant = variants.first().filter(|_| text != written);
                let source = variant.map(|&variant| Source { type_index: self.type_index, variant });
                unknown.push(Unknown { code: self.code.clone(), source });
            }
        }
        if unknown.is_empty() {
            return None;
        }
        self.facts.misses.push(Miss {
            place: keep(&code.place(), self.lasting),
            written: written.to_owned(),
            usage,
            wanted,
            class_field: ClassField::Fixed,
            is_partial: unknown.len() < texts.len(),
            unknown,
        });
        self.facts.misses.last_mut()
    }

    /// Leaves the full code in `self.code`.
    fn exists(&mut self, wanted: Wanted, text: &str, domain: &str) -> bool {
        write_full_code(text, domain, &mut self.code);
        wanted.classes().iter().any(|&class| self.registry.contains(class, &self.code))
    }
}

impl Wanted {
    /// The classes whose codes will do.
    pub fn classes(self) -> &'static [Class] {
        match self {
            Self::Code(Class::Block) => &[Class::Block],
            Self::Code(Class::Item) => &[Class::Item],
            Self::Code(Class::Entity) => &[Class::Entity],
            Self::BlockOrItem => &[Class::Item, Class::Block],
            Self::Landform | Self::Asset => &[],
        }
    }
}
