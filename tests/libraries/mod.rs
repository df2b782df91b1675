//! ConfigLib, ConfigKit and JsonPatchesLib, and modifiers with `select`.

mod configlib;
mod jsonpatches;
mod select;

use std::fs;

use serde_json::Value;

use crate::support::{Run, Sandbox, each_case};

const PACK: [&str; 6] = ["--game", "game", "--mods", "mods", "--data", "data"];
const LAMP: &str = "game:config/lamp.json";

/// A game with a lamp, an empty mod `a`, and these libraries.
fn lamp_pack(libraries: &[&str]) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write(
        "game/assets/survival/config/lamp.json",
        "{ burn: 10, glow: 1, parts: [{ id: 'wick' }, { id: 'glass' }] }",
    );
    sandbox.write("data/ModConfig/.keep", "");
    for id in libraries.iter().chain(&["a"]) {
        add_mod(&sandbox, id);
    }
    sandbox
}

fn add_mod(sandbox: &Sandbox, id: &str) {
    sandbox.write(&format!("mods/{id}/modinfo.json"), format!("{{ type: 'content', name: '{id}', version: '1.0.0' }}"));
}

fn run(sandbox: &Sandbox, args: &[&str]) -> Run {
    sandbox.run(&[args, &PACK[..]].concat())
}

fn built_lamp(sandbox: &Sandbox) -> Value {
    run(sandbox, &["build", "--out", "out", "--all"]).exits(0);
    sandbox.json("out/assets/game/config/lamp.json")
}

fn rows(sandbox: &Sandbox, args: &[&str], kind: &str) -> Vec<Value> {
    let run = run(sandbox, &[args, &["--format", "json"]].concat());
    assert_ne!(run.status, Some(2), "{run:?}");
    run.rows().into_iter().filter(|row| row["type"] == kind).collect()
}

/// Each wanted finding is `SEVERITY CODE`, then after each `|` a text that it must hold. No other may be found.
#[track_caller]
fn assert_finds(sandbox: &Sandbox, args: &[&str], wanted: &[&str]) {
    let mut found = rows(sandbox, args, "diagnostic");
    found.retain(|row| row["code"] != "not-checked");
    let head = |row: &Value| ["severity", "code"].map(|key| row[key].as_str().unwrap()).join(" ");
    let heads: Vec<_> = wanted.iter().map(|wanted| wanted.split(" | ").next().unwrap()).collect();
    assert_eq!(found.iter().map(head).collect::<Vec<_>>(), heads, "{found:#?}");
    for (row, wanted) in found.iter().zip(wanted) {
        for text in wanted.split(" | ").skip(1) {
            assert!(row.to_string().contains(text), "no {text:?} in {row:#}");
        }
    }
}

#[test]
fn cases() {
    each_case("libraries", |case, sandbox| {
        fs::create_dir_all(sandbox.path("data")).unwrap();
        run(sandbox, &["build", "--out", "out", "--all", "--loader", case["loader"].as_str().unwrap()]).exits(0);
        for (path, wanted) in case["expect"]["files"].as_object().unwrap() {
            // As text, so that the order of keys counts.
            assert_eq!(sandbox.json(&format!("out/{path}")).to_string(), wanted.to_string(), "{path}");
        }
    });
}

#[test]
fn files_without_their_library_are_notes_and_an_unknown_library_is_one_warning() {
    let sandbox = lamp_pack(&["b"]);
    sandbox
        .write("mods/a/assets/a/config/configlib-patches.json", "{}")
        .write("mods/a/assets/a/jsonpatches/j.json", "[]");
    sandbox.write("mods/a/assets/a/config/imm.json", "{}").write("mods/b/assets/b/config/imm.json", "{}");
    let wanted =
        ["warning unknown-library | incomplete | b/config/imm.json", "note library-absent", "note library-absent"];
    assert_finds(&sandbox, &["check"], &wanted);
}
