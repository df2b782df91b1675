//! `explain`

use serde_json::Value;

use super::{YAK, rows_of_type, run, yak_pack};
use crate::support::Sandbox;

/// Each event as `MOD OUTCOME POINTER BEFORE AFTER`.
fn story(sandbox: &Sandbox, args: &[&str]) -> Vec<String> {
    let word = |value: &Value| value.as_str().map_or_else(|| value.to_string(), str::to_owned);
    let line = |row: &Value| ["mod", "outcome", "pointer", "before", "after"].map(|key| word(&row[key])).join(" ");
    rows_of_type(sandbox, &[&["explain", "game:entities/yak.json"], args].concat(), "edit").iter().map(line).collect()
}

#[test]
fn follows_a_value_as_indexes_shift() {
    let sandbox = yak_pack(&[
        &["replace /tasks/2/rate 30", "replace /tasks/0/rate 5"],
        &["add /tasks/0 { code: 'shed' }"],
        &["addmerge /tasks/3/rate 40", "replace /tasks/2/rate 6"],
    ]);
    let wanted = ["a applied /tasks/2/rate 3 30", "b shifted /tasks/3/rate null null", "c applied /tasks/3/rate 30 40"];
    assert_eq!(story(&sandbox, &["/tasks/3/rate"]), wanted);
    assert_eq!(story(&sandbox, &["tasks/0/code"]), ["b applied /tasks/0/code null shed"]);
    assert_eq!(story(&sandbox, &[]).len(), 5);
    run(&sandbox, &["explain", "entities/yak", "/tasks/3/rate"])
        .exits(0)
        .prints("At first: 3")
        .prints("In the end: 40")
        .prints("p.json:2");
}

#[test]
fn follows_a_value_through_a_move_a_replaced_array_and_to_its_removal() {
    let moved = yak_pack(&[&["replace /size 2", "move /bulk null, fromPath: '/size'"]]);
    assert_eq!(story(&moved, &["/bulk"]), ["a applied /size 1 2", "a applied /bulk null 2"]);
    let replaced = yak_pack(&[&["replace /tasks/2/rate 30", "replace /tasks [{ code: 'graze', rate: 7 }]"]]);
    assert_eq!(story(&replaced, &["/tasks/0/rate"]), ["a applied /tasks/2/rate 3 30", "a applied /tasks/0/rate 30 7"]);
    let removed = yak_pack(&[&["remove /tags/0", "remove /tags/0"]]);
    assert_eq!(story(&removed, &["/tags/1"]), ["a shifted /tags/0 null null", "a applied /tags/0 furry null"]);
}

#[test]
fn gives_the_reason_for_each_edit_that_does_nothing() {
    let sandbox = yak_pack(&[&[
        "replace /size 2, condition: { when: 'bigYaks', isValue: 'true' }",
        "add /size/- 1",
        "replace /code 'ox', enabled: false",
    ]]);
    assert_eq!(story(&sandbox, &["/size"]), ["a skipped /size null null", "a failed /size/- null null"]);
    run(&sandbox, &["explain", "entities/yak"])
        .exits(0)
        .prints("the world setting `bigYaks` is not set")
        .prints("it is disabled");
}

#[test]
fn tells_of_sources_rules_and_modifiers() {
    let sandbox = yak_pack(&[&[]]);
    sandbox.write("mods/a/assets/game/entities/yak.json", YAK).write("mods/a/assets/a/entities/ox.json", "{}");
    sandbox.write(
        "list.json",
        "[{ domain: 'all', pattern: '*yak*', modifier: { size: { operation: '*', value: 2.5 } } }]",
    );
    sandbox.write("rules.ini", "[assets/a/entities]\nSkipIf=Always");
    assert_eq!(story(&sandbox, &["--modifiers", "list.json"]), ["custom applied /size 1 2.5"]);
    run(&sandbox, &["explain", "entities/yak"]).prints("comes from a: mods/a").prints("replaces that of game");
    run(&sandbox, &["explain", "a:entities/ox.json", "--rules", "rules.ini"])
        .exits(0)
        .prints("rules.ini:2")
        .prints("skips");
}

#[test]
fn takes_a_manifest_in_the_pointers_place_and_mends_slips() {
    let sandbox = yak_pack(&[&["replace /size 2"]]);
    sandbox.write("pack.ini", "game = game\nmods = mods");
    sandbox.run(&["explain", "entities/yak", "pack.ini"]).exits(0).prints("1 -> 2");
    sandbox.run(&["explain", "entities/yak", "/size", "pack.ini"]).exits(0).prints("1 -> 2");
    run(&sandbox, &["explain", "entities/yakk"]).exits(2).reports("did you mean game:entities/yak.json?");
    run(&sandbox, &["explain", "entities/yak", "/sise"]).exits(2).reports("did you mean `size`?");
}

#[test]
fn a_place_that_never_held_a_value_has_no_history() {
    let sandbox = yak_pack(&[&["add /tasks/0 { code: 'shed' }"]]);
    run(&sandbox, &["explain", "entities/yak", "/tasks/99"])
        .exits(2)
        .reports("has no element `99`")
        .reports("leave it out");
}
