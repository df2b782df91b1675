//! Seeded packs in which few names meet often.

use std::collections::BTreeSet;

use fastrand::Rng;

use super::{PATCH_WARS, Sandbox, add_mod, bake_and_compare, bakes_exactly, empty_pack};

const SEEDS: u64 = 12;
const MODS: [&str; 4] = ["ash", "birch", "cedar", "yew"];
const DOMAINS: [&str; 3] = ["game", "ash", "yew"];
const PATHS: [&str; 6] = ["config/a", "config/Big", "shapes/a", "itemtypes/a", "itemtypes/B", "dialog/a"];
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
const GATES: [&str; 5] = ["", "", "side: 'server'", "side: 'client'", "dependsOn: [{modid: 'birch'}]"];

struct Dice {
    rng: Rng,
    sandbox: Sandbox,
}

impl Dice {
    fn pick(&mut self, choices: &[&'static str]) -> &'static str {
        choices[self.rng.usize(..choices.len())]
    }

    fn document(&mut self) -> String {
        let comment = self.pick(&["", "", "", "// a note\n"]);
        format!("{comment}{{n: {}, '7': 1.0, list: [{}, 2]}}", self.rng.u8(..), self.rng.u8(..))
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

#[test]
fn packs_of_content_mods_and_themes_bake_exactly() {
    for seed in 0..SEEDS {
        bakes_exactly(&pack(seed, &["", "dependencies: {game: ''}", "dependencies: {survival: ''}", "type: 'theme'"]));
    }
}

#[test]
fn in_any_pack_the_differences_are_those_that_are_reported() {
    let kinds = [
        "",
        "type: 'theme'",
        "type: 'code'",
        "type: 'code', side: 'server'",
        "type: 'code', side: 'client'",
        "dependencies: {ash: ''}",
    ];
    for seed in 0..SEEDS {
        let baked = bake_and_compare(&pack(seed, &kinds));
        let reported: BTreeSet<_> = &baked.targets("not-baked") | &baked.targets("bake-differs");
        assert_eq!(baked.differing, reported);
    }
}
