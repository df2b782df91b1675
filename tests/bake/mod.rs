//! Baking, and zips as outputs.

mod random;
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
    let assets = files(&sandbox.path("out/assets")).into_iter().filter(|(path, _)| !path.contains("patches/"));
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

/// Bakes the pack of `pack.ini` into its mods, and loads those under each loader that a real game could have.
fn bake_and_compare(sandbox: &Sandbox) -> Baked {
    let wanted = ["server", "client"].map(|side| (side, assets(sandbox, &["pack.ini"], side)));
    let diagnostics = sandbox.run(&["bake", "pack.ini", "--out", BAKED, "--format", "json"]).exits(0).rows();
    let loaders = if sandbox.path("mods/patchwars").exists() { &["game", "patchwars"][..] } else { &["game"] };
    let mut differing = BTreeSet::new();
    for ((side, wanted), loader) in wanted.iter().flat_map(|side| loaders.iter().map(move |loader| (side, loader))) {
        let actual = assets(sandbox, &[&GAME[..], &["--loader", loader]].concat(), side);
        let names = wanted.keys().chain(actual.keys()).filter(|name| !name.starts_with("packmillbaked"));
        differing.extend(names.filter(|&name| wanted.get(name) != actual.get(name)).cloned());
    }
    Baked { diagnostics, differing }
}

#[track_caller]
fn bakes_exactly(sandbox: &Sandbox) -> Baked {
    let baked = bake_and_compare(sandbox);
    let is_silent = baked.targets("bake-differs").is_empty() && baked.targets("not-baked").is_empty();
    assert!(baked.differing.is_empty() && is_silent, "{baked:#?}");
    baked
}

#[test]
fn the_example_differs_only_by_the_file_that_its_rule_removes() {
    let sandbox = example_pack();
    let baked = bake_and_compare(&sandbox);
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
    first.run(&["bake", "pack.ini", "--out", BAKED]).exits(0).says("0 files written");
    first.run(&["bake", "pack.ini", "--out", "again.zip"]).exits(0).says("other-baked-mod");
    second.run(&["bake", "pack.ini", "--out", "game/Mods/z.ZIP", "--threads", "5", "--side", "client"]).exits(0);
    let bytes = fs::read(first.path(BAKED)).unwrap();
    assert_eq!(bytes, fs::read(first.path("again.zip")).unwrap());
    assert_eq!(bytes, fs::read(second.path("game/Mods/z.ZIP")).unwrap());
}

#[test]
fn refuses_an_output_that_the_game_would_not_load_or_that_lies_in_a_source() {
    let sandbox = example_pack();
    sandbox.run(&["bake", "pack.ini", "--out", "baked"]).exits(2).says("ends in .zip");
    for out in ["mods/orchard/baked.zip", "custom/baked.zip", "game/assets/baked.zip"] {
        sandbox.run(&["bake", "pack.ini", "--out", out]).exits(2).says("output-overlap");
    }
}
