//! Runs every reader on a text, and holds the scan of a schematic against its whole tree. For tests and fuzzing.

use bumpalo::Bump;

use super::{Document, Facts, RecipeKind, Remaps, Schematic, Similar, Wildcards, WorldFile, WorldNames};
use crate::json::{self, Dialect, Value};
use crate::registry::twin::InMemory;
use crate::registry::{Class, Registry};

/// The type files that the text refers to.
pub(super) const TYPES: [(&str, &str); 5] = [
    ("game:itemtypes/a.json", "{code:'peg',variantgroups:[{code:'hue',states:['red','blue','tan']}]}"),
    (
        "game:itemtypes/b.json",
        "{code:'cog',variantgroups:[{code:'hue',states:['red','blue']},{code:'n',states:[1,2]}]}",
    ),
    ("game:itemtypes/c.json", "{code:'cog',variantgroups:[{code:'hue',states:['red','pink']}]}"),
    ("game:blocktypes/d.json", "{code:'rock',variantgroups:[{code:'kind',states:['red','tan']}]}"),
    ("x:itemtypes/e.json", "{code:'peg',variantgroups:[{code:'hue',states:['red','pink']}]}"),
];

/// Reads `text` as each kind of file. Panics if a fact has a place that the tree lacks, or if the two ways differ.
pub fn read_as_everything(text: &str) {
    let arenas = thread_local::ThreadLocal::new();
    let files = [&TYPES[..], &[("x:blocktypes/f.json", text), ("x:entities/f.json", text)]].concat();
    let registry = Registry::load(&InMemory::new(&arenas, &files));
    let arena = arenas.get_or_default();
    assert_schematics_agree(text);
    let Ok(parsed) = json::parse(arena, text, Dialect::Game) else { return };
    let root = &parsed.root;
    let codes = Wildcards::new(&registry);
    let mut document = Document::new("game:f.json", root, &codes, arena);
    for path in ["grid", "smithing", "knapping", "barrel", "alloy", "cooking"].map(|name| format!("recipes/{name}/")) {
        super::recipes(&mut document, RecipeKind::of(&path).expect("the game has this kind"));
    }
    let names = WorldNames::read(Some(root), Some(root));
    for name in ["blockpatches/", "deposits/", "treegen/", "rockstrata.json", "structures.json", "villages.json"] {
        super::world_file(
            &mut document,
            WorldFile::of(&format!("worldgen/{name}")).expect("the game reads it"),
            &names,
        );
    }
    super::trade_list(&mut document);
    let mut facts = document.facts;
    assert_places_exist(&facts, root);
    for index in 0..registry.types.len() as u32 {
        facts.append(super::stacks_of_type(&registry, index, &Bump::new(), arena));
    }
    facts.merge_places();
    let similar = Similar::new(&registry);
    let remaps = Remaps::read(root);
    for unknown in facts.misses.iter().map(|miss| &miss.unknown[0]) {
        similar.find(Class::Item, &unknown.code);
        similar.domains_with(Class::Item, &unknown.code);
        remaps.renamed(Class::Block, &unknown.code);
    }
}

fn assert_places_exist(facts: &Facts, root: &Value) {
    for miss in &facts.misses {
        let found = miss.place.steps.iter().try_fold(root, |parent, step| match *step {
            json::Step::Key(key) => parent.get(key),
            json::Step::Index(index) => parent.as_array()?.get(index),
        });
        assert_eq!(found.map(|value| super::fields::text(value).unwrap_or_default()), Some(&*miss.written));
    }
}

/// Gives the number of unknown codes. The game never writes a key twice or a number in another notation, and the scan
/// does not allow for that.
pub(super) fn assert_schematics_agree(text: &str) -> usize {
    let arena = Bump::new();
    let mut is_known =
        |version: Option<&str>, _, code: &str| (code.len() + version.map_or(0, str::len)).is_multiple_of(3);
    let scanned = Schematic::scan(&arena, text, &mut is_known);
    let Ok(strict) = serde_json::from_str::<serde_json::Map<_, _>>(text) else { return 0 };
    let Ok(parsed) = json::parse(&arena, text, Dialect::Game) else { return 0 };
    let keys: ahash::AHashSet<_> = strict.keys().map(|key| key.to_ascii_lowercase()).collect();
    if parsed.oddities.duplicate_key.is_some() || keys.len() < strict.len() {
        return 0;
    }
    let whole = Schematic::of_tree(&parsed.root, &mut is_known);
    assert_eq!(scanned.ok().as_ref(), Some(&whole), "{text}");
    whole.unknown.len()
}
