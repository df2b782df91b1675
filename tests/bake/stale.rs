//! Baked mods that no longer fit, as `bake --check` and `check` see them.

use std::fs;

use super::{BAKED, Sandbox, add_mod, example_pack};
use crate::support::Run;

fn check(sandbox: &Sandbox, more: &[&str]) -> Run {
    sandbox.run(&[&["bake", "pack.ini", "--out", BAKED, "--check"], more].concat())
}

fn baked_example() -> Sandbox {
    let sandbox = example_pack();
    sandbox.run(&["bake", "pack.ini", "--out", BAKED]).exits(0);
    check(&sandbox, &[]).exits(0).says("is up to date");
    sandbox
}

#[test]
fn names_the_mods_that_changed() {
    let sandbox = baked_example();
    let before = fs::read(sandbox.path(BAKED)).unwrap();
    fs::remove_dir_all(sandbox.path("mods/leanyears")).unwrap();
    add_mod(&sandbox, "newcomer", "");
    add_mod(&sandbox, "orchard", "version: '9.9.9'");
    check(&sandbox, &[]).exits(1).says("`leanyears` was removed").says("`newcomer` was added").says("to 9.9.9");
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
    check(&sandbox, &[]).exits(1).says("does not exist");
    sandbox.write(BAKED, "half a download");
    check(&sandbox, &[]).exits(1).says("damaged");
    for (file, status, text) in [("other.json", 1, "is not a baked mod"), ("packmill-bake.json", 2, "newer packmill")] {
        sandbox.write(&format!("tree/{file}"), r#"{"record-version": 3}"#);
        sandbox.run(&["build", "--custom", "tree", "--out", BAKED, "--force"]).exits(0);
        check(&sandbox, &[]).exits(status).says(text);
    }
}
