//! Seeded packs in which few names meet often, in seeded worlds.

use std::collections::BTreeSet;

use fastrand::Rng;

use super::{BAKED, Baked, PATCH_WARS, Sandbox, add_mod, differing, empty_pack, flags};

const SEEDS: u64 = 12;
const MODS: [&str; 4] = ["ash", "birch", "cedar", "yew"];
const DOMAINS: [&str; 3] = ["game", "ash", "yew"];
/// The game's file of this name loses its capital, and only on Linux can one output folder hold both spellings.
const CAPITALISED: &str = if cfg!(target_os = "linux") { "itemtypes/B" } else { "itemtypes/b" };
const PATHS: [&str; 6] = ["config/a", "config/b", "shapes/a", "itemtypes/a", CAPITALISED, "dialog/a"];
const PHASES: [&str; 4] = ["prepatches", "patches", "patches", "postpatches"];
const EDITS: [&str; 8] = [
    r#"op: "add", path: "/list/-""#,
    r#"op: "add", path: "/list/0""#,
    r#"op: "add", path: "/n""#,
    r#"op: "remove", path: "/list/0""#,
    r#"op: "remove", path: "/n""#,
    r#"op: "remove", path: "/7""#,
    r#"op: "move", fromPath: "/n", path: "/m""#,
    r#"op: "replace", path: "$.list[*]", patchMultiple: true"#,
];
const GATES: [&str; 9] = [
    "",
    "",
    "side: 'server'",
    "side: 'client'",
    "dependsOn: [{modid: 'birch'}]",
    "condition: {when: 'p', isValue: '1'}",
    "condition: {when: 'p', isValue: '2'}",
    "condition: {when: 'q', isValue: '1'}",
    "condition: {when: 'r', useValue: true}",
];
const SETTINGS: [&str; 3] = ["p", "q", "r"];

struct Dice {
    rng: Rng,
    sandbox: Sandbox,
}

impl Dice {
    fn pick(&mut self, choices: &[&'static str]) -> &'static str {
        choices[self.rng.usize(..choices.len())]
    }

    fn document(&mut self) -> String {
        format!("{{n: {}, '7': 1.0, list: [{}, 2]}}", self.rng.u8(..), self.rng.u8(..))
    }

    fn patch_file(&mut self) -> String {
        let entries = (0..self.rng.u8(3..9)).map(|_| {
            let path = if self.rng.u8(..3) == 0 { self.pick(&["config/*", "itemtypes/*"]) } else { self.pick(&PATHS) };
            let (domain, edit, gate) = (self.pick(&DOMAINS), self.pick(&EDITS), self.pick(&GATES));
            format!("{{file: '{domain}:{path}', {edit}, value: {}, {gate}}},", self.rng.u8(..))
        });
        format!("[{}]", entries.collect::<String>())
    }

    fn fill_mod(&mut self, id: &str) {
        for _ in 0..8 {
            let domain = self.pick(&DOMAINS);
            let folder = if self.rng.u8(..4) == 0 { format!("{id}/compatibility/{domain}") } else { domain.to_owned() };
            let (path, text) = match self.rng.bool() {
                true => (self.pick(&PATHS).to_owned(), self.document()),
                false => (format!("{}/p{}", self.pick(&PHASES), self.rng.u8(..4)), self.patch_file()),
            };
            self.sandbox.write(&format!("mods/{id}/assets/{folder}/{path}.json"), text);
        }
    }

    fn fill_custom_tree(&mut self) {
        let (phase, patches, document) = (self.pick(&PHASES), self.patch_file(), self.document());
        let (domain, path) = (self.pick(&DOMAINS), self.pick(&PATHS[..3]));
        self.sandbox.write(&format!("custom/{phase}/own.json"), patches);
        self.sandbox.write(&format!("custom/assets/{domain}/{path}.json"), document);
        let entry = format!(
            "{{domain: 'all', pattern: 'assets/{domain}/*/a.json', modifier: {{n: {{operation: '+', value: 0.5}}}}}}"
        );
        self.sandbox.write("modifiers.json", format!("[{entry}]"));
        self.sandbox.write("pack.ini", self.sandbox.read("pack.ini") + "modifiers = modifiers.json\n");
    }
}

/// Each mod's `modinfo.json` gets one of `kinds`. A plain code mod has C# sources.
fn pack(seed: u64, kinds: &[&'static str]) -> Sandbox {
    println!("seed {seed}");
    let mut dice = Dice { rng: Rng::with_seed(seed), sandbox: empty_pack() };
    for path in PATHS {
        let document = dice.document();
        dice.sandbox.write(&format!("game/assets/survival/{path}.json"), document);
    }
    for id in MODS {
        let kind = dice.pick(kinds);
        add_mod(&dice.sandbox, id, kind);
        if kind == "type: 'code'" {
            dice.sandbox.write(&format!("mods/{id}/src/Mod.cs"), "");
        }
        dice.fill_mod(id);
    }
    if dice.rng.bool() {
        add_mod(&dice.sandbox, "patchwars", PATCH_WARS);
    }
    dice.fill_custom_tree();
    dice.sandbox
}

/// Bakes, giving the settings that a refusal names; then compares in worlds that agree only in those.
fn bake_in_random_worlds(sandbox: &Sandbox, seed: u64) -> Baked {
    let mut rng = Rng::with_seed(seed);
    let mut setting = |name: &str| format!("{name}{}{}", if rng.bool() { ":=" } else { "=" }, rng.u8(1..4));
    let bake = |given: &[String]| {
        let given: Vec<_> = given.iter().map(String::as_str).collect();
        sandbox.run(&[&["bake", "pack.ini", "--out", BAKED, "--format", "json"], &flags(&given)[..]].concat())
    };
    let mut given: Vec<String> = Vec::new();
    let mut run = bake(&given);
    while run.status == Some(2) {
        let named = SETTINGS.into_iter().filter(|name| run.stdout.contains(&format!("--world-config {name}=")));
        let count = given.len();
        given.extend(named.map(&mut setting));
        assert!(given.len() > count && given.len() <= SETTINGS.len(), "{run:?}");
        run = bake(&given);
    }
    println!("given {given:?}");
    let open: Vec<_> = SETTINGS.into_iter().filter(|name| !given.iter().any(|one| one.starts_with(name))).collect();
    let mut baked = Baked { diagnostics: run.exits(0).rows(), differing: BTreeSet::new() };
    // The first world has no open setting, the second has all, and the third all but one.
    for skipped in [open.len(), 0, 1].into_iter().take(open.len() + 1) {
        let world: Vec<_> = given.iter().cloned().chain(open.iter().skip(skipped).map(|name| setting(name))).collect();
        baked.differing.extend(differing(sandbox, &world.iter().map(String::as_str).collect::<Vec<_>>()));
    }
    baked
}

#[test]
fn the_game_with_the_baked_mod_equals_a_build_in_any_world_that_the_bake_was_not_given() {
    let kinds = ["", "dependencies: {game: ''}", "dependencies: {survival: ''}", "type: 'theme'"];
    for seed in 0..SEEDS {
        let baked = bake_in_random_worlds(&pack(seed, &kinds), seed);
        assert!(baked.differing.is_empty() && baked.targets("bake-differs").is_empty(), "{baked:#?}");
    }
}

#[test]
fn with_mods_of_any_kind_every_difference_is_reported() {
    let kinds = [
        "",
        "type: 'theme'",
        "type: 'code'",
        "type: 'code', side: 'server'",
        "type: 'code', side: 'client'",
        "dependencies: {ash: ''}",
    ];
    for seed in 0..SEEDS {
        let baked = bake_in_random_worlds(&pack(seed, &kinds), seed);
        let reported = &baked.targets("not-baked") | &baked.targets("bake-differs");
        assert!(baked.differing.is_subset(&reported), "{baked:#?}");
    }
}
