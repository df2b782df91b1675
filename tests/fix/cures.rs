//! Each kind of fix, and the cases in which none is made.

use serde_json::json;

use super::{Pack, left, made};

#[test]
fn guards_a_patch_for_an_absent_mod() {
    let pack = Pack::new();
    pack.with_mod("a", r#"[{ file: "herbs:config/sage.json", op: "add", path: "/x", value: 1 }]"#);
    assert_eq!(pack.fix(&[]), [made("missing-target")]);
    assert!(pack.findings(&[]).is_empty());

    pack.with_mod("herbs", "[]").0.write("mods/herbs/assets/herbs/config/sage.json", "{}");
    assert_eq!(pack.built("herbs/config/sage.json"), json!({ "x": 1 }));
}

#[test]
fn follows_a_moved_file_and_corrects_a_domain_and_a_case() {
    let pack = Pack::new();
    pack.with_mod(
        "a",
        r#"[{ file: "game:config/land/yak.json", op: "replace", path: "/size", value: 2 },
            { file: "config/yak.json", op: "replace", path: "/tasks/1/rate", value: 4 },
            { YAK, op: "replace", path: "/Sounds/hurt", value: "oof" }]"#,
    );
    assert_eq!(pack.fix(&[]), [made("missing-target"), made("missing-target"), made("path-not-found")]);
    let yak = pack.yak();
    assert_eq!([&yak["size"], &yak["tasks"][1]["rate"], &yak["sounds"]["hurt"]], [&json!(2), &json!(4), &json!("oof")]);
    assert!(pack.findings(&[]).is_empty());
}

#[test]
fn follows_indexes_that_another_mod_shifts() {
    let pack = Pack::new();
    pack.with_mod("a", r#"[{ YAK, op: "add", path: "/tasks/0", value: { code: "shed" } }]"#);
    pack.with_mod(
        "b",
        r#"[{ YAK, op: "remove", path: "/tasks/0" }, { YAK, op: "add", path: "/tasks/0/rate", value: 9 }]"#,
    );
    assert!(pack.fix(&[]).iter().all(|fix| *fix == made("index-drift")));
    assert_eq!(pack.yak()["tasks"], json!([{ "code": "shed" }, { "code": "graze", "rate": 9 }]));
    assert!(pack.findings(&[]).is_empty());
}

#[test]
fn mends_a_shifted_index_behind_many_that_cannot_be_mended() {
    let pack = Pack::new();
    pack.with_mod("a", r#"[{ YAK, op: "add", path: "/tasks/0", value: { code: "shed" } }]"#);
    pack.add_mod("b", json!({ "a": "" }), r#"[{ YAK, op: "replace", path: "/tasks/2/rate", value: 0 }]"#);
    for rate in 10..20 {
        let patch = format!(r#"[{{ YAK, op: "add", path: "/tasks/1/rate", value: {rate} }}]"#);
        pack.with_mod(&format!("c{rate}"), &patch);
    }
    pack.with_mod("z", r#"[{ YAK, op: "add", path: "/tasks/1/speed", value: 7 }]"#);
    let fixes = pack.fix(&[]);
    let drifts = fixes.iter().filter(|(code, ..)| code == "index-drift");
    assert_eq!(Vec::from_iter(drifts.map(|fix| fix.2)), [&[false; 10][..], &[true]].concat());
    assert_eq!(pack.yak()["tasks"][2], json!({ "code": "graze", "rate": 0, "speed": 7 }));
}

#[test]
fn the_text_of_fix() {
    let pack = Pack::new();
    pack.with_mod("a", r#"[{ YAK, op: "add", path: "/tasks/0", value: { code: "shed" } }]"#);
    pack.with_mod("b", r#"[{ YAK, op: "replace", path: "/tasks/1/rate", value: 9 }]"#);
    pack.with_mod("c", r#"[{ YAK, op: "replace", path: "/soundz/hurt", value: "oof" }]"#);
    pack.with_mod("d", r#"[{ file: "goats:config/goat.json", op: "add", path: "/size", value: 2 }]"#);
    let run = pack.run("fix", &[]);
    let (text, _time) = run.stdout.rsplit_once(" (").unwrap();
    insta::assert_snapshot!("fix", text.replace(std::path::MAIN_SEPARATOR, "/"));
}

#[test]
fn merges_where_an_add_wipes_another_mods_work() {
    let pack = Pack::new();
    pack.with_mod("a", r#"[{ YAK, op: "add", path: "/tags", value: { shy: true } }]"#);
    pack.with_mod("b", r#"[{ YAK, path: "/tags", value: { woolly: true } }]"#);
    assert_eq!(pack.fix(&[]), [made("overwritten")]);
    assert_eq!(pack.yak()["tags"], json!({ "shy": true, "woolly": true }));
}

#[test]
fn rewrites_what_the_game_would_corrupt_or_stop_on() {
    let pack = Pack::new();
    pack.with_mod(
        "a",
        r#"[null, { YAK, op: "add", value: 1 }, { YAK, op: "move", fromPath: "/tasks/1", path: "/tasks/0" }]"#,
    );
    let meant = pack.yak();
    assert_eq!(pack.fix(&[]), [made("malformed-patch"), made("missing-field"), made("move-shift")]);
    assert_eq!(pack.yak(), meant);
    assert!(pack.findings(&[]).is_empty());
}

#[test]
fn spells_out_a_query_that_patch_wars_gets_wrong() {
    let pack = Pack::new();
    pack.with_mod("patchwars", "[]");
    pack.with_mod("a", r#"[{ YAK, op: "remove", path: "$.tasks[*]", patchMultiple: true }]"#);
    assert_eq!(pack.fix(&[]), [made("index-shift")]);
    assert_eq!(pack.yak()["tasks"], json!([]));
    assert!(pack.findings(&[]).is_empty());
}

#[test]
fn corrects_a_reference_by_a_patch_and_copies_no_asset() {
    let pack = Pack::new();
    pack.0.write("game/assets/survival/itemtypes/flint.json", r#"{ code: "flint" }"#);
    let recipe = r#"{ ingredientPattern: "F", width: 1, height: 1, ingredients: { F: { type: "item", code: "flint" } },
        output: { type: "item", code: "game:flint", quantity: 2 } }"#;
    pack.with_mod("a", "[]").0.write("mods/a/assets/a/recipes/grid/split.json", recipe);
    assert_eq!(pack.fix(&[]), [made("unknown-code")]);
    assert_eq!(pack.built("a/recipes/grid/split.json")["ingredients"]["F"]["code"], "game:flint");
    assert!(!pack.zip().unwrap().windows(10).any(|bytes| bytes == b"split.json"));
}

#[test]
fn leaves_a_correction_that_would_reach_the_other_targets_of_its_patch() {
    let pack = Pack::new();
    pack.0.write("game/assets/survival/itemtypes/flint.json", r#"{ code: "flint" }"#);
    pack.0.write("mods/a/assets/a/blocktypes/ore.json", r#"{ code: "ore" }"#);
    pack.0.write("mods/a/assets/a/blocktypes/old.json", r#"{ code: "old", enabled: false }"#);
    let patches = r#"[
        { file: "a:blocktypes/*", op: "add", path: "/drops", value: [{ type: "item", code: "flint" }] },
        { YAK, op: "replace", path: "/Size", value: 2 },
    ]"#;
    pack.with_mod("a", patches);
    pack.run("fix", &["--verbose"]).prints("but it also changes a:blocktypes/old.json");
    assert_eq!(pack.yak()["size"], 2);
    assert_eq!(pack.built("a/blocktypes/ore.json")["drops"][0]["code"], "flint");
}

#[test]
fn leaves_to_a_person_which_mod_wins() {
    let pack = Pack::new();
    pack.with_mod("a", r#"[{ YAK, op: "replace", path: "/size", value: 2 }]"#);
    pack.with_mod("b", r#"[{ YAK, op: "replace", path: "/size", value: 3 }]"#);
    assert_eq!(pack.fix(&["--unsafe"]), [left("overwritten")]);
    assert_eq!(pack.zip(), None);
}

#[test]
fn makes_a_guess_only_when_asked() {
    let pack = Pack::new();
    pack.with_mod("a", r#"[{ file: "game:config/yakk.json", op: "replace", path: "/size", value: 2 }]"#);
    assert_eq!(pack.fix(&[]), [left("missing-target")]);
    assert_eq!(pack.fix(&["--unsafe"]), [("missing-target".to_owned(), false, true)]);
    assert_eq!(pack.yak()["size"], 2);
}

#[test]
fn drops_a_fix_that_brings_a_new_finding_and_keeps_the_others() {
    let pack = Pack::new();
    pack.with_mod("a", r#"[{ file: "config/yak.json", op: "remove", path: "/sounds" }, { file: "x:config/y.json", op: "remove", path: "/z" }]"#);
    pack.with_mod("b", r#"[{ YAK, op: "replace", path: "/sounds/hurt", value: "oof" }]"#);
    assert_eq!(pack.fix(&[]), [left("missing-target"), made("missing-target")]);
    assert_eq!(pack.yak()["sounds"]["hurt"], "oof");
}
