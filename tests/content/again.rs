//! A check that keeps a cache against one that starts afresh.

use std::time::Duration;
use std::{fs, thread};

use packmill::pack::{CheckCache, CheckOptions, Pack};

use crate::pack::zip;
use crate::support::Sandbox;

const ZIP: &str = "mods/z.zip";

/// Each file, with the texts that it may have. The first ones fit together, and an empty one stands for no file.
#[rustfmt::skip]
const FILES: &[(&str, &[&str])] = &[
    ("game/assets/survival/blocktypes/rock.json", &[
        "{ code: 'rock', variantgroups: [{ code: 'rock', loadFromProperties: 'rock' }], shape: { base: 'cube' } }",
        "{ code: 'rock', variantgroups: [{ code: 'rock', loadFromProperties: 'rock' }], drops: [{ code: 'dust' }] }",
    ]),
    ("game/assets/survival/worldproperties/rock.json", &[
        "{ code: 'rock', variants: [{ code: 'chalk' }, { code: 'slate' }] }",
        "{ code: 'rock', variants: [{ code: 'chalk' }, { code: 'shale' }] }",
    ]),
    ("game/assets/survival/itemtypes/peg.json", &[
        "{ code: 'peg', maxStackSize: 1, tags: ['a', 'b'] }",
        "{ code: 'peg', maxStackSize: 'x', tags: ['a', 'b'] }",
        "{ code: 'peg', inheritFrom: 'config/base', tags: [] }",
    ]),
    ("game/assets/survival/config/base.json", &[
        "{ grindingProps: { groundStack: { type: 'item', code: 'peg' } } }",
        "{ grindingProps: { groundStack: { type: 'item', code: 'pig' } } }",
        "",
    ]),
    ("game/assets/survival/config/remaps.json", &["{ 'game:v1.19.0a': ['/bir remapq rock-chalk chalk force'] }", "{}"]),
    ("game/assets/survival/worldgen/rockstrata.json", &[
        "{ variants: [{ blockcode: 'rock-chalk' }] }",
        "{ variants: [{ blockcode: 'rock-slate' }] }",
    ]),
    ("game/assets/survival/shapes/cube.json", &[
        "{ textures: { a: 'wood' }, elements: [{ faces: { up: { texture: '#a' } } }] }",
        "{ textures: { a: 'wood' }, elements: [{ faces: { up: { texture: '#b' } } }] }",
    ]),
    ("game/assets/survival/textures/wood.png", &["png", ""]),
    ("game/assets/survival/lang/en.json", &["{ 'item-peg': 'Peg', 'block-rock-*': 'Rock' }", "{ 'item-pig': 'Peg' }"]),
    ("mods/a/modinfo.json", &[
        "{ type: 'content', name: 'a' }",
        "{ type: 'content', name: 'a', dependencies: { b: '' } }",
        "{ type: 'content', name: 'c' }",
    ]),
    ("mods/b/modinfo.json", &["{ type: 'content', name: 'b' }", "{ type: 'content', name: 'b', dependencies: { a: '' } }"]),
    ("mods/a/assets/a/blocktypes/ore.json", &["{ code: 'ore-chalk' }", "{ code: 'ore-slate' }", "{ code: "]),
    ("mods/a/assets/a/shapes/own.json", &["{}", "{,", ""]),
    ("mods/a/assets/game/lang/en.json", &["", "{ 'item-peg': 'Peg' }", "{ 'item-peg' }"]),
    ("mods/a/assets/game/itemtypes/peg.json", &["", "{ code: 'peg', tags: ['c'] }"]),
    ("mods/a/assets/a/worldgen/blockpatches/p.json", &["[{ blockCodes: ['ore-{rocktype}'] }]", "[{ blockCodes: ['x'] }]"]),
    ("mods/a/assets/a/worldgen/schematics/hut.json", &[
        "{ GameVersion: '1.18.0', BlockCodes: { 1: 'game:chalk' }, ItemCodes: {}, BlockIds: [1] }",
        "{ GameVersion: '1.18.0', BlockCodes: { 1: 'game:chalk' }, ItemCodes: {}, BlockIds: [09] }",
    ]),
    ("mods/a/assets/a/recipes/grid/r.json", &[
        "{ ingredientPattern: 'A', width: 1, height: 1, ingredients: { A: { type: 'block', code: 'game:rock-slate' } },
           output: { type: 'item', code: 'game:peg' } }",
        "{ ingredientPattern: 'B', width: 1, height: 1, ingredients: {}, output: { type: 'item', code: 'game:peg' } }",
    ]),
    ("mods/a/assets/a/patches/p.json", &[
        "[{ file: 'game:itemtypes/peg', op: 'remove', path: '/tags/0' }]",
        "\n[{ file: 'game:itemtypes/peg', op: 'remove', path: '/tags/0' }]",
        "[{ file: 'game:itemtypes/peg', op: 'replace', path: '/tags', value: [] }]",
        "[{ file: 'game:itemtypes/pin', op: 'add', path: '/a', value: 1, condition: { when: 'x', isValue: 'true' } }]",
        "[{ file: 'a:recipes/grid/r', op: 'replace', path: '/output/code', value: 'pig' }]",
        "[{ file: 'game:shapes/cube', op: 'replace', path: '/textures/a', value: 'gone', side: 'client' }]",
        "",
    ]),
    ("mods/b/assets/b/patches/p.json", &[
        "[{ file: 'game:itemtypes/peg', op: 'replace', path: '/tags/1', value: 'd' }]",
        "[{ file: 'game:itemtypes/peg', op: 'replace', path: '/code', value: 'pin' }]",
        "[{ file: 'game:itemtypes/peg', op: 'add', path: '/attributes', value: { maxStackSize: 2 } }]",
        "[{ file: 'game:blocktypes/rock', op: 'add', path: '/skipVariants', value: ['rock-slate'] }]",
        "[{ file: ",
    ]),
    (ZIP, &[
        "[{ file: 'game:itemtypes/peg', op: 'add', path: '/tags/-', value: 'z' }]",
        "[{ file: 'game:itemtypes/peg', op: 'add', path: '/togs/-', value: 'z' }]",
        "",
    ]),
];

fn save(sandbox: &Sandbox, name: &str, text: &str) {
    match name {
        _ if text.is_empty() => _ = fs::remove_file(sandbox.path(name)),
        ZIP => {
            let files = [("modinfo.json", "{ type: 'content', name: 'z' }"), ("assets/z/patches/p.json", text)];
            sandbox.write(name, zip(&files));
        }
        _ => _ = sandbox.write(name, text),
    }
}

/// A pack, and a cache that has seen every one of its states.
struct Watched {
    sandbox: Sandbox,
    pack: Pack,
    options: CheckOptions,
}

impl Watched {
    fn new() -> Self {
        let (sandbox, mut pack, mut options) = (Sandbox::new(), Pack::default(), CheckOptions::default());
        FILES.iter().for_each(|(name, texts)| save(&sandbox, name, texts[0]));
        (pack.game, pack.mods) = (Some(sandbox.path("game")), vec![sandbox.path("mods")]);
        options.cache = Some(CheckCache::default());
        Self { sandbox, pack, options }
    }

    /// Gives the codes of the findings.
    fn check(&self, step: &str) -> Vec<&'static str> {
        let afresh = self.pack.check(&CheckOptions::default()).unwrap();
        assert_eq!(self.pack.check(&self.options).unwrap(), afresh, "after {step}");
        afresh.findings.iter().map(|finding| finding.diagnostic.code.as_str()).collect()
    }
}

#[test]
fn a_cache_sees_each_single_edit_and_its_undoing() {
    let watched = Watched::new();
    watched.check("the start");
    for (name, texts) in FILES {
        for text in texts[1..].iter().chain([&texts[0]]) {
            save(&watched.sandbox, name, text);
            watched.check(&format!("{name}: {text}"));
        }
    }
}

#[test]
fn a_cache_changes_no_finding_after_random_edits() {
    let (watched, mut random, mut codes) = (Watched::new(), fastrand::Rng::with_seed(1), Vec::new());
    for round in 0..100 {
        let (name, texts) = random.choice(FILES).unwrap();
        save(&watched.sandbox, name, if random.u8(..3) == 0 { texts[0] } else { random.choice(*texts).unwrap() });
        // A cache trusts the stamps of files that have had time to settle, and reads the others.
        if round % 4 == 0 {
            thread::sleep(Duration::from_millis(70));
        }
        codes.extend(watched.check(&format!("round {round}")));
    }
    codes.sort_unstable();
    codes.dedup();
    assert!(codes.len() >= 8, "only {codes:?} were found");
}
