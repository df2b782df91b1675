//! What a bare `check` covers: both sides, unknown settings, unpatched files, and what the game would really do.

use super::{add_mod, assert_finds, patch_file, rows_of_type, run, yak_pack};
use crate::support::Sandbox;

const PATCHES: &str = "mods/a/assets/a/patches/p.json";

fn with_patches(patches: &str) -> Sandbox {
    let sandbox = yak_pack(&[&[]]);
    sandbox.write("game/assets/game/config/hud.json", "{ x: 1 }").write("game/assets/game/dialog/map.json", "{ x: 1 }");
    sandbox.write(PATCHES, patches);
    sandbox
}

#[test]
fn names_the_side_on_which_a_patch_fails() {
    let on = |side| with_patches(&format!("[{{ file: 'game:config/hud', op: 'remove', path: '/y', side: '{side}' }}]"));
    let sides = |sandbox: &Sandbox| {
        rows_of_type(sandbox, &["check"], "diagnostic").iter().map(|row| row["side"].to_string()).collect::<Vec<_>>()
    };
    assert_eq!(sides(&on("client")), ["\"client\""]);
    assert_eq!(sides(&on("server")), ["\"server\""]);
    assert_eq!(sides(&on("universal")), ["null"]);
    run(&on("client"), &["check"]).exits(1).prints("(on the client)").prints("0 edits applied, 0 failed, 1 skipped");
    run(&on("client"), &["check", "--side", "server"]).exits(0);
    run(&on("client"), &["check", "--side", "client"]).exits(1);
}

#[test]
fn a_target_of_the_other_side_is_no_error() {
    let sandbox = with_patches(
        "[{ file: 'game:dialog/map', path: '/y', value: 2 }, { file: 'game:entities/yak', path: '/y', value: 2 }]",
    );
    for args in [&["check"][..], &["check", "--side", "server"], &["check", "--side", "client"]] {
        assert_finds(&sandbox, args, &[]);
    }
    let missing = with_patches("[{ file: 'game:dialog/compass', path: '/y', value: 2 }]");
    assert_finds(&missing, &["check"], &[r#"error missing-target a | "side":"client""#]);
}

#[test]
fn warns_of_patches_that_can_never_show() {
    let wrong_side = with_patches("[{ file: 'game:entities/yak', path: '/y', value: 2, side: 'client' }]");
    assert_finds(&wrong_side, &["check"], &["warning no-effect a | never runs"]);
    let language = with_patches("[{ file: 'game:lang/en', path: '/yak', value: 'Yak' }]");
    language.write("game/assets/game/lang/en.json", "{ 'item-creature-yak': 'Ox' }");
    assert_finds(&language, &["check"], &["warning no-effect a | changes no translation"]);
}

#[test]
fn tries_a_patch_that_waits_for_an_unknown_setting() {
    let sandbox = yak_pack(&[&["replace /wings 2, condition: { when: 'flyingYaks', isValue: 'true' }"]]);
    let wanted = ["warning path-not-found a | would fail if the world setting `flyingYaks`", "note unset-setting a"];
    assert_finds(&sandbox, &["check"], &wanted);
    run(&sandbox, &["check"]).exits(0).prints("0 failed, 1 skipped");
    assert_finds(&sandbox, &["check", "--world-config", "flyingYaks=false"], &[]);
    assert_finds(&sandbox, &["check", "--world-config", "flyingYaks=true"], &["error path-not-found a"]);
}

#[test]
fn reads_the_json_that_no_patch_touches() {
    for name in ["itemtypes/x", "config/x", "dialog/x", "lang/de", "shapes/x", "worldgen/x", "recipes/grid/x"] {
        let sandbox = yak_pack(&[&[]]);
        sandbox.write(&format!("mods/a/assets/a/{name}.json"), "{ code: 'x' size: 1 }");
        assert_finds(&sandbox, &["check"], &[&format!("error syntax a | {name}.json")]);
        assert_finds(&sandbox, &["check", "--all-assets"], &["error syntax a"]);
    }
}

#[test]
fn reads_only_what_the_game_will_and_as_it_will() {
    let sandbox = yak_pack(&[&[], &[]]);
    sandbox.write("mods/a/assets/a/entities/ox.json", "{ code: 'ox', size: 1 ");
    sandbox.write("mods/a/assets/a/compatibility/absent/config/x.json", "{ , }");
    sandbox.write("mods/a/assets/a/sounds/moo.ogg", "no JSON");
    assert_finds(&sandbox, &["check"], &[]);
    sandbox.write("mods/a/assets/game/lang/de.json", "{ a b }").write("mods/b/assets/game/lang/de.json", "{}");
    assert_finds(&sandbox, &["check"], &["error syntax a | de.json"]);
}

#[test]
fn leads_with_what_the_game_would_really_do() {
    let first_error = |sandbox: &Sandbox, args: &[&str]| {
        let rows = rows_of_type(sandbox, &[&["check"], args].concat(), "diagnostic");
        assert_eq!(rows[0]["severity"], "error", "{rows:#?}");
        rows[0]["message"].as_str().unwrap().split(':').next().unwrap().to_owned()
    };
    let (game, patch_wars) = (["--loader", "game"], ["--loader", "patchwars"]);
    for entry in ["{ path: '/x', value: 1 }", "{ file: 'game:entities/yak', value: 1 }", "null"] {
        assert_eq!(first_error(&with_patches(&format!("[{entry}]")), &game), "the game will apply no patch of any mod");
    }
    assert!(first_error(&with_patches("[null]"), &patch_wars).contains("no later patch of this phase"));
    assert!(!first_error(&with_patches("[{ path: '/x', value: 1 }]"), &patch_wars).contains("any mod"));
    let moved = yak_pack(&[&["move /tasks/0 0, fromPath: '/tasks/2'"]]);
    assert_eq!(first_error(&moved, &game), "the game will delete the wrong element");
    let query = yak_pack(&[&["remove $.tasks[0,1] 0, patchMultiple: true"]]);
    assert_eq!(first_error(&query, &patch_wars), "the game will patch the wrong elements");
}

#[test]
fn a_mod_that_needs_an_absent_patch_wars_is_an_error() {
    let sandbox = yak_pack(&[&[]]);
    sandbox.write("mods/a/assets/a/postpatches/p.json", patch_file(&["replace /size 2"]));
    run(&sandbox, &["check"]).exits(1).prints("needs Patch Wars: install that mod");
    add_mod(&sandbox, "patchwars", &[]);
    run(&sandbox, &["check"]).exits(0);
}

#[test]
#[cfg(unix)]
fn a_broken_link_that_no_patch_comes_near_is_found_once() {
    let sandbox = yak_pack(&[&[]]);
    sandbox.write("mods/a/assets/a/itemtypes/deep/peg.json", "{ code: 'peg' }");
    std::os::unix::fs::symlink("nowhere", sandbox.path("mods/a/assets/a/itemtypes/deep/gone.json")).unwrap();
    for args in [&["check"][..], &["check", "--side", "server"]] {
        let rows = run(&sandbox, &[args, &["--format", "json"]].concat()).rows();
        let links = Vec::from_iter(rows.iter().filter(|row| row["code"] == "skipped-link"));
        assert!(links.len() == 1 && links[0]["side"].is_null(), "{links:#?}");
    }
}
