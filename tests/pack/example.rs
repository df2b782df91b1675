//! The bundled example pack.

use serde_json::json;

use crate::support::{Run, Sandbox, repository};

fn run(sandbox: &Sandbox, command: &str, more: &[&str]) -> Run {
    let example = repository().join("corpora/example");
    sandbox.run(&[&[command, example.to_str().unwrap()], more].concat()).exits(0)
}

#[test]
fn builds_with_rules_phases_queries_and_modifiers() {
    let sandbox = Sandbox::new();
    let run = run(&sandbox, "build", &["--out", "out", "--all", "--strict"]).prints("14 edits applied, 0 failed");
    let counts: Vec<_> = run.stderr.trim_end().lines().map(|line| line.rsplit('/').next().unwrap()).collect();
    assert_eq!(
        counts,
        ["hard.json: entry 0 changes 2 values in 2 files", "master.json: entry 0 changes 1 value in 1 file"]
    );
    let lynx = sandbox.json("out/assets/game/entities/lynx.json");
    assert_eq!(lynx["server"]["behaviors"][0], json!({"code": "health", "maxhealth": 28, "currenthealth": 28}));
    assert_eq!(lynx["server"]["behaviors"][2]["range"], 20);
    assert_eq!(lynx["drops"][1]["quantity"]["avg"], json!(0.25));
    assert_eq!(lynx["drops"][2], json!({"type": "item", "code": "fat", "quantity": {"avg": 6}}));
    assert_eq!(sandbox.json("out/assets/game/entities/hare.json")["forages"], json!(["orchard:fruit-quince"]));
    assert_eq!(sandbox.json("out/assets/game/recipes/cooking/porridge.json")["satiety"], 200);
    assert!(sandbox.path("out/assets/orchard/itemtypes/quince.json").exists());
    for absent in ["assets/orchard/textures", "assets/wildlife/patches/aurochs.json", "master", "postpatches"] {
        assert!(!sandbox.path("out").join(absent).exists(), "{absent}");
    }
}

#[test]
fn verbose_says_what_was_skipped_and_what_queries_found() {
    run(&Sandbox::new(), "build", &["--out", "out", "-v", "--world-config", "harshWinters=no"])
        .reports("Patch 2 in wildlife:patches/lynx.json: Skipped, because the world setting `harshWinters` is \"no\", not \"true\"")
        .reports("Patch 0 in leanyears:postpatches/meat.json: Found 1 paths using supplied JPath ($.drops[?(@.code == 'bushmeat')]): /drops/1");
}

#[test]
fn the_plan_shows_order_chains_and_edges() {
    let sandbox = Sandbox::new();
    run(&sandbox, "plan", &[]).prints("assets/leanyears/prepatches/wildlife.json -> assets/wildlife/patches/lynx.json");
    run(&sandbox, "plan", &["--format", "dot"]).prints("s0 -> s2 [label=\"1\", style=bold];");
    let rows = run(&sandbox, "plan", &["--format", "json"]).rows();
    let lynx = rows.iter().find(|row| row["path"] == "assets/game/entities/lynx.json").unwrap();
    let ops: Vec<_> = lynx["edits"].as_array().unwrap().iter().map(|edit| edit["op"].as_str().unwrap()).collect();
    assert_eq!(ops, ["replace", "add", "replace", "modify", "replace", "copy"]);
    assert_eq!(
        rows.last().unwrap()["mods"],
        json!(["game", "orchard", "patchwars", "creative", "survival", "wildlife", "leanyears"])
    );
}
