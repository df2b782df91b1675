//! Baked mods that no longer fit, as `bake --check` and `check` see them.

use std::fs;

use super::{BAKED, GAME, LIST, Sandbox, UNSET, add_mod, append, bakes_exactly, double, example_pack, patched_pack};
use crate::support::{Run, repository};

fn check(sandbox: &Sandbox, more: &[&str]) -> Run {
    sandbox.run(&[&["bake", "pack.ini", "--out", BAKED, "--check"], more].concat())
}

fn baked_example() -> Sandbox {
    let sandbox = example_pack();
    sandbox.run(&["bake", "pack.ini", "--out", BAKED]).exits(0);
    check(&sandbox, &[]).exits(0).prints("is up to date");
    sandbox
}

#[test]
fn names_the_mods_that_changed() {
    let sandbox = baked_example();
    let before = fs::read(sandbox.path(BAKED)).unwrap();
    fs::remove_dir_all(sandbox.path("mods/leanyears")).unwrap();
    add_mod(&sandbox, "newcomer", "");
    add_mod(&sandbox, "orchard", "version: '9.9.9'");
    check(&sandbox, &[])
        .exits(1)
        .reports("`leanyears` was removed")
        .reports("`newcomer` was added")
        .reports("to 9.9.9");
    assert_eq!(fs::read(sandbox.path(BAKED)).unwrap(), before);
}

#[test]
fn notices_an_edit_that_no_version_shows_but_not_one_without_effect() {
    let (sandbox, hare) = (baked_example(), "game/assets/survival/entities/hare.json");
    sandbox.write(hare, sandbox.read(hare) + "\n// nothing\n");
    check(&sandbox, &[]).exits(0);
    sandbox.write("custom/patches/new.json", r#"[{file: "game:entities/hare", path: "/new", value: 1}]"#);
    let rows = check(&sandbox, &["--format", "json"]).exits(1).rows();
    assert!(rows[0]["message"].as_str().unwrap().ends_with("packmillbaked-server.json changed"));
    assert_eq!(rows[1]["type"], "summary");
}

#[test]
fn a_missing_damaged_or_other_zip_is_stale_and_a_newer_one_is_refused() {
    let sandbox = example_pack();
    check(&sandbox, &[]).exits(1).reports("does not exist");
    sandbox.write(BAKED, "half a download");
    check(&sandbox, &[]).exits(1).reports("damaged");
    for (file, status, text) in [("other.json", 1, "is not a baked mod"), ("packmill-bake.json", 2, "newer packmill")] {
        sandbox.write(&format!("tree/{file}"), r#"{"record-version": 3}"#);
        sandbox.run(&["build", "--custom", "tree", "--out", BAKED, "--force"]).exits(0);
        check(&sandbox, &[]).exits(status).reports(text);
    }
}

/// The messages of the `stale` errors that `check` gives.
fn stale(sandbox: &Sandbox, pack: &[&str]) -> String {
    let rows = sandbox.run(&[&["check", "--format", "json"], pack].concat()).rows();
    assert_eq!(rows.last().unwrap()["type"], "summary");
    let errors = rows.iter().filter(|row| row["code"] == "stale" && row["severity"] == "error");
    errors.map(|row| row["message"].as_str().unwrap()).collect()
}

#[test]
fn check_tells_when_the_baked_mod_no_longer_fits_even_without_the_packs_own_files() {
    let changes = [
        ("mods/a/assets/a/patches/x.json", "[]", "game:config/x.json or a patch on it changed"),
        ("game/assets/game/config/x.json", "{list: [7]}", "game:config/x.json or a patch on it changed"),
        ("mods/a/assets/a/config/new.json", LIST, "the files that match `assets/*/config/*` changed"),
        ("mods/a/assets/a/postpatches/x.json", &append("game:config/x", 4, ""), "game:config/x.json"),
        ("mods/a/modinfo.json", "{type: 'content', name: 'other'}", "it needs `a`"),
        ("mods/a/assets/a/shapes/unrelated.json", LIST, ""),
        ("mods/new/modinfo.json", "{type: 'content', name: 'new'}", ""),
    ];
    for (file, text, expected) in changes {
        let sandbox = patched_pack();
        double(&sandbox, "assets/*/config/*", "{list: [TWICE]}");
        sandbox.run(&["bake", "pack.ini", "--out", BAKED]).exits(0);
        sandbox.write(file, text);
        for pack in [&GAME[..], &["pack.ini"]] {
            let message = stale(&sandbox, pack);
            assert!(message.contains(expected) && message.is_empty() == expected.is_empty(), "{file}: {message}");
        }
        double(&sandbox, "assets/*/config/*", "{list: [{operation: '+', value: 1}]}");
        assert!(stale(&sandbox, &["pack.ini"]).contains("own files"));
    }
}

#[test]
fn check_and_diff_see_the_pack_behind_a_baked_mod_which_makes_up_for_patch_wars() {
    let sandbox = patched_pack();
    let check = || sandbox.run(&[&["check"], &GAME[..]].concat());
    sandbox.write("mods/a/assets/a/postpatches/x.json", append("game:config/x", 2, ""));
    check().prints("needs-patchwars");
    bakes_exactly(&sandbox, UNSET);
    assert!(!check().exits(0).prints("2 edits").stdout.contains("needs-patchwars"));
    let rows = sandbox.run(&[&["query", "$.list", "--format", "json"], &GAME[..]].concat()).exits(0).rows();
    assert_eq!(rows[0]["value"].to_string(), "[0,1,2]");

    sandbox.write("next/assets/game/config/x.json", "{}");
    let rows = sandbox.run(&[&["diff", "--to-game", "next", "--format", "json"], &GAME[..]].concat()).exits(1).rows();
    let failing: Vec<_> = rows.iter().filter(|row| row["code"] == "newly-failing").map(|row| &row["mod"]).collect();
    assert_eq!(failing, ["a", "a"]);
}

#[test]
fn a_zip_with_the_first_version_of_the_record_and_the_seal_is_stale_and_is_replaced() {
    let sandbox = patched_pack();
    sandbox.write(BAKED, fs::read(repository().join("tests/bake/samples/baked-record-1.zip")).unwrap());
    check(&sandbox, &[]).exits(1).reports("an older packmill");
    sandbox
        .run(&[&["check"], &GAME[..]].concat())
        .exits(1)
        .prints("stale")
        .prints("no longer fits the pack: bake it again");
    bakes_exactly(&sandbox, UNSET);
    assert_eq!(stale(&sandbox, &GAME), "");
}

#[test]
fn a_zip_with_the_second_version_of_the_record_is_still_current() {
    let sandbox = patched_pack();
    sandbox.write(BAKED, fs::read(repository().join("tests/bake/samples/baked-record-2.zip")).unwrap());
    double(&sandbox, "assets/*/config/*", "{list: [TWICE]}");
    assert_eq!(stale(&sandbox, &["pack.ini"]), "");
}

#[test]
fn says_when_a_bake_is_repeated_without_the_packs_own_files() {
    let sandbox = baked_example();
    let bare = [&["bake", "--out", BAKED], &GAME[..]].concat();
    sandbox.run(&[&bare[..], &["--check"]].concat()).exits(1).reports("none are given now");
    sandbox.run(&bare).exits(0).reports("own-files-dropped");
}
