use fastrand::Rng;
use thread_local::ThreadLocal;

use super::twin::{InMemory, assert_agreement};
use super::*;

const PROPERTY: (&str, &str) = ("game:worldproperties/ore.json", "{code: 'c', variants: [{code: 'tin'}, {code: 'x'}]}");

fn pick<'t>(random: &mut Rng, texts: &[&'t str]) -> &'t str {
    texts[random.usize(..texts.len())]
}

fn several(random: &mut Rng, most: usize, mut one: impl FnMut(&mut Rng) -> String) -> String {
    (0..random.usize(..=most)).map(|_| one(random)).collect::<Vec<_>>().join(", ")
}

fn random_pattern(random: &mut Rng) -> String {
    let usual = ["*", "*-x", "*-y-*", "peg-x*", "*X*", "*-tin*", "peg", "@.*-(x|y)", "@*z|peg-y", "@.*-[xz]-.+"];
    format!("'{}'", if random.u8(..60) == 0 { "@(" } else { pick(random, &usual) })
}

fn random_value(random: &mut Rng, depth: usize) -> String {
    let scalars = ["1", "null", "'t'", "'{a}'", "'{b}/{c}'", "'{c|a}'", "'{{a}}'", "'{x}{b'", "true"];
    match random.u8(..if depth == 0 { 1 } else { 4 }) {
        0 => pick(random, &scalars).to_owned(),
        1 => format!("[{}]", several(random, 2, |random| random_value(random, depth - 1))),
        _ => format!("{{{}}}", random_members(random, depth - 1)),
    }
}

fn random_members(random: &mut Rng, depth: usize) -> String {
    several(random, 4, |random| {
        let key = pick(random, &["p", "p", "q", "Q"]);
        let entry = |random: &mut Rng| format!("{}: {}", random_pattern(random), random_value(random, depth));
        match random.u8(..120) {
            0 => format!("{key}ByType: 1"),
            1..3 => format!("{key}bytype: {{{}}}", several(random, 2, entry)),
            3..5 => format!("{key}ByTypeByType: {{{}}}", several(random, 2, entry)),
            5..60 => format!("{key}ByType: {{{}}}", several(random, 3, entry)),
            _ => format!("{key}: {}", random_value(random, depth)),
        }
    })
}

fn random_type(random: &mut Rng) -> String {
    let groups = several(random, 4, |random| {
        let states = ["'x'", "'y'", "'z'", "'X'", "''", "'b'", "'{b}'", "'$1'", "7"];
        let states = several(random, 3, |random| pick(random, &states).to_owned());
        let rest = ["", "", "", "combine: 'Add'", "loadFromProperties: 'ore'", "combine: 2, onVariant: 'a'"];
        format!("{{code: '{}', states: [{states}], {}}}", pick(random, &["a", "b", "c", "x"]), pick(random, &rest))
    });
    let skipped = several(random, 1, random_pattern);
    let parent = pick(random, &["", "", "inheritFrom: 'config/base',"]);
    format!(
        "{{code: 'peg', {parent} variantgroups: [{groups}], skipVariants: [{skipped}], {}}}",
        random_members(random, 2)
    )
}

#[test]
fn views_agree_with_resolving_every_document() {
    let mut compared = 0;
    for seed in 0..1500 {
        let random = &mut Rng::with_seed(seed);
        let (peg, base) = (random_type(random), format!("{{{}}}", random_members(random, 2)));
        compared += assert_agreement(&[PROPERTY, ("game:itemtypes/peg.json", &peg), ("game:config/base.json", &base)]);
    }
    assert!(compared > 2000, "{compared}");
}

fn with_registry(texts: &[(&str, &str)], test: impl FnOnce(&Registry)) {
    let arenas = ThreadLocal::new();
    test(&Registry::load(&InMemory::new(&arenas, texts)));
}

#[test]
fn a_value_knows_the_file_and_the_table_that_wrote_it() {
    let base = ("game:config/base.json", "{Drops: [{code: 'old'}], o: {list: ['a']}, oByType: {'*-x': {list: ['b']}}}");
    let peg = "{code: 'peg', inheritFrom: 'config/base', variantgroups: [{code: 'a', states: ['x']}], drops: [{code: 'new'}]}";
    with_registry(&[base, ("game:itemtypes/peg.json", peg)], |registry| {
        let arena = bumpalo::Bump::new();
        let root = registry.view(&registry.types[0], &arena).root();
        let places = |names: &[&str]| -> Vec<_> {
            let elements = names.iter().fold(root, |node, name| node.field(name)[0]).elements();
            elements.map(|node| format!("{} {}", node.place().asset, node.place().pointer())).collect()
        };
        assert_eq!(places(&["drops"]), ["game:itemtypes/peg.json /drops/0"]);
        assert_eq!(
            places(&["o", "list"]),
            ["game:config/base.json /o/list/0", "game:config/base.json /oByType/*-x/list/0"]
        );
    });
}

#[test]
fn a_type_over_a_limit_costs_only_itself() {
    let states: Vec<_> = (0..100).map(|state| state.to_string()).collect();
    let groups: Vec<_> = (0..12).map(|group| format!("{{code: 'g{group}', states: [{}]}}", states.join(","))).collect();
    let huge = format!("{{code: 'huge', variantgroups: [{}]}}", groups.join(","));
    let slow = format!(
        r"{{code: 'slow', variantgroups: [{{code: 'a', states: ['{}']}}], skipVariants: ['@slow-((?=a)a*)*\\1b']}}",
        "a".repeat(60)
    );
    let texts = [
        ("game:itemtypes/huge.json", &*huge),
        ("game:itemtypes/slow.json", &*slow),
        ("game:itemtypes/a.json", "{code: 'a', inheritFrom: 'itemtypes/b'}"),
        ("game:itemtypes/b.json", "{code: 'b', inheritFrom: 'itemtypes/a'}"),
        ("game:itemtypes/peg.json", "{code: 'peg'}"),
    ];
    with_registry(&texts, |registry| {
        let statuses: Vec<_> = registry.types.iter().map(|of| of.status).collect();
        assert_eq!(
            statuses,
            [Status::OverLimit, Status::OverLimit, Status::Unloadable, Status::Unloadable, Status::Loaded]
        );
        assert!(registry.contains(Class::Item, "game:peg"));
        assert_eq!(
            registry.why_missing(Class::Item, "game:huge-1").map(|absence| absence.reason),
            Some(Reason::OverLimit)
        );
    });
}

#[test]
fn patterns_find_a_range_of_codes() {
    let peg = "{code: 'peg', variantgroups: [{code: 'a', states: ['z', 'x', 'xy']}]}";
    with_registry(&[("game:itemtypes/peg.json", peg), ("mod:itemtypes/peg.json", peg)], |registry| {
        let matching = |code| registry.matching(Class::Item, code).map(|entry| entry.code).collect::<Vec<_>>();
        assert_eq!(matching("game:peg-x*"), ["game:peg-x", "game:peg-xy"]);
        assert_eq!(matching("*:*-z"), ["game:peg-z", "mod:peg-z"]);
        assert_eq!(matching("mod:@peg-[xz]"), ["mod:peg-x", "mod:peg-z"]);
    });
}

#[test]
fn comments_between_recipes_are_found() {
    let text = "[ // a\n {b: 1 /* inside */}, /* c */ {d: '//'} ]";
    assert_eq!(root_comments(text).into_iter().map(|span| text[span].trim()).collect::<Vec<_>>(), ["// a", "/* c */"]);
}
