//! Baking, and zips as outputs.

mod libraries;
mod random;
mod settings;
mod stale;
mod traps;
mod zip;

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

use serde_json::Value;

use crate::support::{Sandbox, repository};

/// What the game is given: it knows no rules and no custom tree.
const GAME: [&str; 4] = ["--game", "game", "--mods", "mods"];
const BAKED: &str = "mods/baked.zip";
const LIST: &str = r#"{"list": [0]}"#;
/// One world, in which nothing is set.
const UNSET: &[&[&str]] = &[&[]];
const PATCH_WARS: &str = r#"type: "code", dependencies: {game: "", survival: ""}"#;

/// A game with no assets yet, and a custom tree with no files yet.
fn empty_pack() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("game/assets/version-1.21.0.txt", "");
    ["mods", "custom"].iter().for_each(|folder| fs::create_dir(sandbox.path(folder)).unwrap());
    sandbox.write("pack.ini", "[pack]\ngame = game\nmods = mods\ncustom = custom\n");
    sandbox
}

fn example_pack() -> Sandbox {
    let sandbox = Sandbox::new();
    for (name, bytes) in files(&repository().join("corpora/example")) {
        sandbox.write(&name.replace("packmill.ini", "pack.ini"), bytes);
    }
    sandbox
}

/// `fields` go into its `modinfo.json`, and override the usual ones.
fn add_mod(sandbox: &Sandbox, id: &str, fields: &str) {
    let info = format!(r#"{{type: "content", name: "{id}", modid: "{id}", version: "1.0.0", {fields}}}"#);
    sandbox.write(&format!("mods/{id}/modinfo.json"), info);
}

fn files(folder: &Path) -> BTreeMap<String, Vec<u8>> {
    let mut found = BTreeMap::new();
    for entry in fs::read_dir(folder).into_iter().flatten().map(Result::unwrap) {
        let name = entry.file_name().into_string().unwrap();
        if entry.path().is_dir() {
            found.extend(files(&entry.path()).into_iter().map(|(path, bytes)| (format!("{name}/{path}"), bytes)));
        } else {
            found.insert(name, fs::read(entry.path()).unwrap());
        }
    }
    found
}

/// Every asset of a whole build but patch files, by name.
fn assets(sandbox: &Sandbox, pack: &[&str], side: &str) -> BTreeMap<String, String> {
    sandbox.run(&[&["build", "--all", "--side", side, "--out", "out"], pack].concat()).exits(0);
    let spell = |bytes: Vec<u8>| match serde_json::from_slice::<Value>(&bytes) {
        Ok(value) => value.to_string(),
        Err(_) => String::from_utf8(bytes).unwrap(),
    };
    let assets = files(&sandbox.path("out/assets"))
        .into_iter()
        .filter(|(path, _)| !path.contains("patches/") && !path.contains("compatibility/"));
    assets.map(|(path, bytes)| (path.replacen('/', ":", 1), spell(bytes))).collect()
}

#[derive(Debug)]
struct Baked {
    diagnostics: Vec<Value>,
    /// The assets that the game does not see as the pack has them, on either side.
    differing: BTreeSet<String>,
}

impl Baked {
    fn targets(&self, code: &str) -> BTreeSet<String> {
        let found = self.diagnostics.iter().filter(|row| row["code"] == code);
        found.map(|row| row["target"].as_str().or(row["mod"].as_str()).unwrap().to_owned()).collect()
    }
}

/// Bakes the pack of `pack.ini` into its mods, and compares the game with a build in each of the worlds.
#[track_caller]
fn bake_and_compare(sandbox: &Sandbox, worlds: &[&[&str]]) -> Baked {
    let diagnostics = sandbox.run(&["bake", "pack.ini", "--out", BAKED, "--format", "json"]).exits(0).rows();
    Baked { diagnostics, differing: worlds.iter().flat_map(|world| differing(sandbox, world)).collect() }
}

/// `world` holds settings, as `--world-config` takes them.
fn differing(sandbox: &Sandbox, world: &[&str]) -> BTreeSet<String> {
    let loader = if sandbox.path("mods/patchwars").exists() { "patchwars" } else { "game" };
    let mut differing = BTreeSet::new();
    for side in ["server", "client"] {
        let wanted = assets(sandbox, &[&["pack.ini"], &flags(world)[..]].concat(), side);
        let actual = assets(sandbox, &[&GAME[..], &["--loader", loader], &flags(world)].concat(), side);
        // A build writes a plain tree's files on both sides, but the client loads no item types.
        let names = wanted.keys().chain(actual.keys()).filter(|name| side == "server" || !name.contains(":itemtypes/"));
        differing.extend(names.filter(|&name| wanted.get(name) != actual.get(name)).cloned());
    }
    differing
}

fn flags<'s>(world: &[&'s str]) -> Vec<&'s str> {
    world.iter().flat_map(|setting| ["--world-config", setting]).collect()
}

#[track_caller]
fn bakes_exactly(sandbox: &Sandbox, worlds: &[&[&str]]) -> Baked {
    let baked = bake_and_compare(sandbox, worlds);
    let is_silent = baked.targets("bake-differs").is_empty() && baked.targets("not-baked").is_empty();
    assert!(baked.differing.is_empty() && is_silent, "{baked:#?}");
    baked
}

/// The names in the baked zip, but for the two that every one has.
fn members(sandbox: &Sandbox) -> Vec<String> {
    let zip = rawzip::ZipArchive::from_slice(fs::read(sandbox.path(BAKED)).unwrap()).unwrap();
    let names = zip.entries().map(|entry| String::from_utf8(entry.unwrap().file_path().as_ref().to_vec()).unwrap());
    names.filter(|name| name.starts_with("assets/")).collect()
}

fn modinfo(sandbox: &Sandbox) -> Value {
    let query = ["query", "$", BAKED, "--include", "*modinfo.json", "--format", "json"];
    sandbox.run(&query).exits(0).rows()[0]["value"].take()
}

/// A patch file whose effect shows if it runs twice. `more` adds fields.
fn append(file: &str, number: u8, more: &str) -> String {
    format!(r#"[{{file: "{file}", op: "add", path: "/list/-", value: {number}, {more}}}]"#)
}

/// The mod `a` appends to `game:config/x.json`.
fn patched_pack() -> Sandbox {
    let sandbox = empty_pack();
    add_mod(&sandbox, "a", "");
    sandbox.write("game/assets/game/config/x.json", LIST);
    sandbox.write("mods/a/assets/a/patches/x.json", append("game:config/x", 1, ""));
    sandbox
}

/// Gives the pack one modifier. `template` holds `TWICE` for each value to double.
fn double(sandbox: &Sandbox, pattern: &str, template: &str) {
    let modifier = template.replace("TWICE", "{operation: '*', value: 2}");
    sandbox.write("modifiers.json", format!("[{{domain: 'all', pattern: '{pattern}', modifier: {modifier}}}]"));
    sandbox.write("pack.ini", "[pack]\ngame = game\nmods = mods\ncustom = custom\nmodifiers = modifiers.json\n");
}

#[test]
fn the_example_differs_only_by_the_file_that_its_rule_removes() {
    let sandbox = example_pack();
    let baked = bake_and_compare(&sandbox, &[&["harshWinters=true"], &["harshWinters=false"]]);
    assert_eq!(Vec::from_iter(&baked.differing), ["orchard:textures/quince.txt"]);
    assert_eq!(baked.targets("not-baked"), baked.differing);

    let rows = sandbox.run(&[&["build", "--out", "out", "--format", "json"], &GAME[..]].concat()).exits(0).rows();
    let summary = rows.last().unwrap();
    assert_eq!(summary["mods"].as_array().unwrap().last().unwrap(), "packmillbaked");
    assert_eq!(summary["failed"], 0);
}

#[test]
fn the_same_pack_gives_the_same_bytes_and_a_baked_mod_is_not_baked_in() {
    let (first, second) = (example_pack(), example_pack());
    first.run(&["bake", "pack.ini", "--out", BAKED, "--threads", "1"]).exits(0);
    first.run(&["bake", "pack.ini", "--out", BAKED]).exits(0).prints("0 files written");
    first.run(&["bake", "pack.ini", "--out", "again.zip"]).exits(0).reports("other-baked-mod");
    second.run(&["bake", "pack.ini", "--out", "game/Mods/z.ZIP", "--threads", "5", "--side", "client"]).exits(0);
    let bytes = fs::read(first.path(BAKED)).unwrap();
    assert_eq!(bytes, fs::read(first.path("again.zip")).unwrap());
    assert_eq!(bytes, fs::read(second.path("game/Mods/z.ZIP")).unwrap());
}

#[test]
fn refuses_an_output_that_the_game_would_not_load_or_that_lies_in_a_source() {
    let sandbox = example_pack();
    sandbox.run(&["bake", "pack.ini", "--out", "baked"]).exits(2).reports("ends in .zip");
    for out in ["mods/orchard/baked.zip", "custom/baked.zip", "game/assets/baked.zip"] {
        sandbox.run(&["bake", "pack.ini", "--out", out]).exits(2).reports("output-overlap");
    }
}

#[test]
fn a_pack_that_the_game_loads_unaided_bakes_to_an_empty_mod() {
    let sandbox = patched_pack();
    sandbox
        .write("mods/a/assets/a/patches/y.json", append("game:config/x", 2, "condition: {when: 'n', useValue: true}"));
    bakes_exactly(&sandbox, &[&[], &["n=5"]]);
    assert_eq!(members(&sandbox), [""; 0]);

    add_mod(&sandbox, "patchwars", PATCH_WARS);
    sandbox.write(
        "mods/a/assets/a/postpatches/z.json",
        "[{file: 'game:config/x', op: 'replace', path: '$.list[0]', value: 3}]",
    );
    bakes_exactly(&sandbox, UNSET);
    assert_eq!(members(&sandbox), [""; 0]);
}

#[test]
fn clients_need_the_zip_only_if_it_changes_what_they_load() {
    let sandbox = patched_pack();
    sandbox.write("game/assets/survival/entities/yak.json", "{size: 1}");
    double(&sandbox, "assets/*/entities/*", "{size: TWICE}");
    assert!(bakes_exactly(&sandbox, UNSET).targets("no-effect").is_empty());
    assert_eq!(members(&sandbox), ["assets/packmillbaked/patches/packmillbaked-server.json"]);
    assert_eq!(modinfo(&sandbox)["requiredOnClient"], false);

    double(&sandbox, "assets/*/config/*", "{list: [TWICE]}");
    bakes_exactly(&sandbox, UNSET);
    assert_eq!(modinfo(&sandbox)["requiredOnClient"], true);

    double(&sandbox, "assets/*/entities/*", "{siez: TWICE}");
    sandbox.run(&["bake", "pack.ini", "--out", BAKED]).exits(0).reports("no-effect");
}

#[test]
fn an_input_that_cannot_be_read_leaves_the_old_zip_alone() {
    let sandbox = patched_pack();
    sandbox.write("custom/patches/own.json", append("game:config/x", 2, ""));
    bakes_exactly(&sandbox, UNSET);
    let before = fs::read(sandbox.path(BAKED)).unwrap();
    sandbox.run(&["bake", "pack.ini", "--custom", "costum", "--out", BAKED]).exits(2).reports("costum does not exist");
    sandbox.write("mods/b.zip", "half a download").write("custom/patches/own.json", "[]");
    sandbox.run(&["bake", "pack.ini", "--out", BAKED]).exits(2).reports("bad-zip");
    assert_eq!(fs::read(sandbox.path(BAKED)).unwrap(), before);
}
