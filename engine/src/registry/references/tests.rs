//! The fast paths against plain ones: recipes against a copy for each combination, and schematics against their trees.

use std::collections::{BTreeMap, BTreeSet};

use fastrand::Rng;
use regex::Regex;

use super::twin::{TYPES, assert_schematics_agree, read_as_everything};
use super::{Document, Likeness, RecipeKind, Remaps, Similar, Wildcards, recipes};
use crate::json::{self, Dialect};
use crate::registry::twin::InMemory;
use crate::registry::{Class, Registry, full_code, split_code};

fn with_registry(test: impl for<'a> FnOnce(&Registry<'a>, &'a bumpalo::Bump)) {
    let arenas = thread_local::ThreadLocal::new();
    test(&Registry::load(&InMemory::new(&arenas, &TYPES)), arenas.get_or_default());
}

#[derive(Clone)]
struct Ingredient {
    code: String,
    name: Option<&'static str>,
    allowed: Option<Vec<&'static str>>,
    skipped: Vec<&'static str>,
}

fn pick(random: &mut Rng, choices: &[&'static str]) -> &'static str {
    choices[random.usize(..choices.len())]
}

fn random_ingredient(random: &mut Rng) -> Ingredient {
    let codes = [
        "peg-*",
        "cog-*",
        "cog-*-1",
        "*-red",
        "x:peg-*",
        "*:peg-*",
        "peg-{a}",
        "cog-{a}-{b}",
        "cog-{b}-*",
        "peg-red",
        "no",
        "no-{b}",
    ];
    let hues =
        |random: &mut Rng| ["red", "blue", "tan", "pink"].into_iter().filter(|_| random.bool()).collect::<Vec<_>>();
    Ingredient {
        code: full_code(pick(random, &codes), "game"),
        name: (random.u8(..4) > 0).then(|| pick(random, &["a", "b"])),
        allowed: (random.u8(..4) == 0).then(|| hues(random)),
        skipped: if random.u8(..4) == 0 { hues(random) } else { Vec::new() },
    }
}

/// The values of each name, by a search of every code.
fn plain_values(registry: &Registry, ingredients: &[Ingredient]) -> BTreeMap<String, BTreeSet<String>> {
    let mut names = BTreeMap::<_, BTreeSet<_>>::new();
    for ingredient in ingredients {
        let (domain, path) = split_code(&ingredient.code);
        let codes = registry.entries(Class::Item).iter().map(|entry| split_code(entry.code));
        let paths = codes.filter(|(other, _)| domain == "*" || domain == *other).map(|(_, path)| path);
        if path.contains('{') {
            let groups = path.replace('*', ".*").replace('{', "(?<").replace('}', ">[a-z0-9-]+)");
            let expression = Regex::new(&format!("^{groups}$")).unwrap();
            for found in paths.filter_map(|path| expression.captures(path)) {
                for name in expression.capture_names().flatten() {
                    names.entry(name.to_owned()).or_default().insert(found[name].to_owned());
                }
            }
        } else if let (Some(name), Some((start, end))) = (ingredient.name, path.split_once('*')) {
            let is_admitted = |value: &&str| {
                ingredient.allowed.as_ref().is_none_or(|allowed| allowed.contains(value))
                    && !ingredient.skipped.contains(value)
            };
            let values = paths.filter_map(|path| path.strip_prefix(start)?.strip_suffix(end));
            names.insert(name.to_owned(), values.filter(is_admitted).map(str::to_owned).collect());
        }
    }
    names
}

/// The pointer and code of each reference that fails in some copy of a barrel recipe.
fn plain_misses(registry: &Registry, ingredients: &[Ingredient], output: &str) -> BTreeSet<(String, String)> {
    let mut copies = vec![(ingredients.to_vec(), output.to_owned())];
    for (name, values) in plain_values(registry, ingredients) {
        let placeholder = format!("{{{name}}}");
        let copy = |(copied, output): &(Vec<Ingredient>, String), value: &String| {
            let mut copied = copied.clone();
            for (ingredient, original) in copied.iter_mut().zip(ingredients) {
                let (domain, path) = split_code(&ingredient.code);
                let is_named = original.name == Some(&name) && !original.code.contains('{');
                ingredient.code =
                    format!("{domain}:{}", path.replace(if is_named { "*" } else { &placeholder }, value));
            }
            (copied, output.replace(&placeholder, value))
        };
        copies = copies.iter().flat_map(|one| values.iter().map(|value| copy(one, value))).collect();
    }
    let mut looked_up = BTreeSet::new();
    for (ingredients, output) in copies {
        let exact = ingredients.into_iter().enumerate().filter(|(_, one)| !one.code.contains(['*', '{']));
        looked_up.extend(exact.map(|(index, one)| (format!("/ingredients/{index}/code"), one.code)));
        looked_up.insert(("/output/code".to_owned(), output));
    }
    looked_up.into_iter().filter(|(_, code)| !registry.contains(Class::Item, code)).collect()
}

#[test]
fn recipes_miss_what_their_copies_miss() {
    with_registry(|registry, lasting| {
        let arena = bumpalo::Bump::new();
        let codes = Wildcards::new(registry);
        let mut random = Rng::with_seed(14);
        let mut misses = 0;
        for _ in 0..250 {
            let ingredients: Vec<_> = (0..random.usize(1..4)).map(|_| random_ingredient(&mut random)).collect();
            let output = pick(
                &mut random,
                &["game:cog-{a}", "game:cog-{a}-{b}", "x:peg-{b}", "game:cog-{a}-{a}", "game:peg-red"],
            );
            let stack = |one: &Ingredient| serde_json::json!({"type": "item", "code": one.code, "name": one.name, "allowedVariants": one.allowed, "skipVariants": one.skipped});
            let stacks: Vec<_> = ingredients.iter().map(stack).collect();
            let text =
                serde_json::json!({"code": "r", "ingredients": stacks, "output": {"type": "item", "code": output}})
                    .to_string();
            let parsed = json::parse(&arena, &text, Dialect::Game).unwrap();
            let mut document = Document::new("game:r.json", &parsed.root, &codes, lasting);
            recipes(&mut document, RecipeKind::Barrel);
            let found = document.facts.misses.iter();
            let found: BTreeSet<_> = found
                .flat_map(|miss| miss.unknown.iter().map(|one| (miss.place.pointer(), one.code.clone())))
                .collect();
            assert_eq!(found, plain_misses(registry, &ingredients, output), "{text}");
            misses += found.len();
        }
        assert!(misses > 300, "{misses}");
    });
}

#[test]
fn wildcards_match_what_globs_match() {
    with_registry(|registry, _| {
        let codes = Wildcards::new(registry);
        let mut random = Rng::with_seed(3);
        for _ in 0..2000 {
            let path: String =
                (0..random.usize(1..5)).map(|_| pick(&mut random, &["*", "*", "cog", "-", "red", "e", "1"])).collect();
            let code = format!("{}:{path}", pick(&mut random, &["game", "x", "*"]));
            assert_eq!(
                codes.exists(Class::Item, &code),
                registry.matching(Class::Item, &code).next().is_some(),
                "{code}"
            );
        }
    });
}

#[test]
fn a_scanned_schematic_equals_its_tree() {
    let mut random = Rng::with_seed(5);
    let mut unknown = 0;
    for _ in 0..500 {
        let gap = pick(&mut random, &[",", ", ", ",\r\n\t"]);
        let mut ids =
            |high: u64| Vec::from_iter((0..random.usize(..9)).map(|_| (random.u64(..6) + high).to_string())).join(gap);
        let lists = [("BlockIds", ids(0)), ("DecorIds", ids(5 << 24)), ("Indices", ids(0))];
        let mut members = Vec::from_iter(lists.map(|(name, ids)| format!("\"{name}\": [ {ids} ]")));
        for table in ["BlockCodes", "itemcodes"] {
            let codes = Vec::from_iter(
                (0..random.usize(..6)).map(|id| format!("\"{id}\":\"{}\"", "c".repeat(random.usize(1..9)))),
            );
            members.push(format!("\"{table}\":{{{}}}", codes.join(gap)));
        }
        members.extend([r#""GameVersion":"1.19""#, r#""Entities":["a]\"BlockIds\":[1"]"#].map(str::to_owned));
        random.shuffle(&mut members);
        members.truncate(random.usize(5..9));
        unknown += assert_schematics_agree(&format!("{{{}}}", members.join(gap)));
    }
    assert!(unknown > 500, "{unknown}");
}

#[test]
fn no_mix_of_known_fields_and_odd_values_panics() {
    fn value(random: &mut Rng, depth: u32) -> String {
        const KEYS: &str = "code code code type name ingredients ingredient output pattern ingredientPattern width allowedVariants \
            attributes inblock placeblock childDeposits blockCodes structures schematics variants blockcode drops A returnedStack";
        const SCALARS: [&str; 16] = [
            "null",
            "7",
            "-1e99",
            "''",
            "'item'",
            "'A'",
            "'é*ß'",
            "'*'",
            "':'",
            "'}{'",
            "'peg-{a}'",
            "'{a}{a}*'",
            "'rock-*'",
            "'*:*-*'",
            "'{rocktype}'",
            "'a'",
        ];
        let count = random.usize(..6);
        let keys: Vec<_> = KEYS.split_whitespace().collect();
        match random.u32(..depth.min(4) + 1) {
            0 => pick(random, &SCALARS).to_owned(),
            1 => format!("[{}]", Vec::from_iter((0..count / 2).map(|_| value(random, depth - 1))).join(",")),
            _ => {
                let members = (0..count).map(|_| format!("{}:{}", pick(random, &keys), value(random, depth - 1)));
                format!("{{{}}}", Vec::from_iter(members).join(","))
            }
        }
    }
    let mut random = Rng::with_seed(8);
    (0..600).for_each(|_| read_as_everything(&value(&mut random, 5)));
}

#[test]
fn finds_the_code_that_was_meant() {
    with_registry(|registry, _| {
        let similar = Similar::new(registry);
        assert_eq!(similar.find(Class::Item, "game:peg-bleu"), Some(Likeness::Slip("game:peg-blue")));
        assert_eq!(similar.find(Class::Block, "game:rokc-tan"), Some(Likeness::Slip("game:rock-tan")));
        assert_eq!(
            similar.find(Class::Item, "game:peg"),
            Some(Likeness::Longer { example: "game:peg-blue", count: 3 })
        );
        assert_eq!(
            similar.find(Class::Item, "game:cog-2"),
            Some(Likeness::Longer { example: "game:cog-blue-2", count: 2 })
        );
        assert_eq!(similar.find(Class::Item, "game:peg-red-old"), Some(Likeness::Shorter("game:peg-red")));
        assert_eq!(similar.find(Class::Item, "game:anvil"), None);
        assert_eq!(similar.domains_with(Class::Item, "y:peg-pink"), ["x"]);
    });
}

#[test]
fn remaps_run_in_order_and_once_a_list() {
    let arena = bumpalo::Bump::new();
    let text = "{'game:v1.1': ['/bir remapq b a force', '/bir remapq z b'], 'game:v1.2': ['/bir remapq c b', '/iir remapq x:i x:j']}";
    let remaps = Remaps::read(&json::parse(&arena, text, Dialect::Game).unwrap().root);
    assert_eq!(remaps.in_schematic(Class::Block, "any:a", |_| true).as_deref(), Some("game:c"));
    assert_eq!(remaps.in_schematic(Class::Block, "game:a", |list| list == 1), None);
    assert_eq!(remaps.renamed(Class::Block, "any:a"), None);
    assert_eq!(remaps.renamed(Class::Item, "x:j").as_deref(), Some("x:i"));
}
