//! ConfigLib's saved settings keep their effect, or the bake says which do not.

use super::settings::yak_pack;
use super::{BAKED, GAME, Sandbox, add_mod, assets, double};

const PACK: [&str; 3] = ["pack.ini", "--data", "data"];

/// `SPEED` is written into the yak, `HORNS` into a patch's value, and `TAME` switches a patch on.
fn configured_pack() -> Sandbox {
    let sandbox = yak_pack(&["path: '/horns', value: 2", "path: '/trust', value: 1, enabled: false"]);
    add_mod(&sandbox, "configlib", "");
    let definition = r#"{"version": 1,
        "settings": {"integer": {"SPEED": {"default": 1}, "HORNS": {"default": 2}}, "boolean": {"TAME": {"default": false}}},
        "patches": {
            "integer": {"game:entities/yak.json": {"speed": "SPEED"}, "a:patches/yak.json": {"0/value": "HORNS"}},
            "boolean": {"a:patches/yak.json": {"1/enabled": "TAME"}}}}"#;
    sandbox.write("mods/a/assets/a/config/configlib-patches.json", definition);
    sandbox.write("data/ModConfig/a.yaml", "version: 1\n");
    sandbox
}

fn change_saved_settings(sandbox: &Sandbox) {
    sandbox.write("data/ModConfig/a.yaml", "version: 1\nSPEED: 3\nHORNS: 4\nTAME: true\n");
}

#[test]
fn a_setting_that_is_changed_after_the_bake_still_works() {
    let sandbox = configured_pack();
    double(&sandbox, "assets/*/entities/*", "{size: TWICE}");
    sandbox.write(
        "custom/postpatches/own.json",
        "[{file: 'game:entities/yak', op: 'move', fromPath: '/trust', path: '/love'}]",
    );
    sandbox.run(&["bake", "pack.ini", "--out", BAKED]).exits(0);
    change_saved_settings(&sandbox);
    let game = assets(&sandbox, &[&GAME[..], &["--data", "data"]].concat(), "server");
    assert_eq!(game, assets(&sandbox, &PACK, "server"));
    assert_eq!(game["game:entities/yak.json"], r#"{"size":2,"speed":3,"tasks":[{"n":1},{"n":2}],"horns":4,"love":1}"#);
    assert!(!sandbox.run(&[&["check"], &PACK[..]].concat()).stdout.contains("stale"));
}

#[test]
fn a_setting_that_a_modifier_works_on_still_works() {
    let sandbox = configured_pack();
    double(&sandbox, "assets/*/entities/*", "{speed: TWICE, horns: TWICE, size: TWICE}");
    assert!(!sandbox.run(&["bake", "pack.ini", "--out", BAKED]).exits(0).stderr.contains("setting"));
    change_saved_settings(&sandbox);
    let mut game = assets(&sandbox, &[&GAME[..], &["--data", "data"]].concat(), "server");
    assert!(game.remove("packmillbaked:config/configlib-patches.json").is_some());
    assert_eq!(game, assets(&sandbox, &PACK, "server"));
    assert_eq!(game["game:entities/yak.json"], r#"{"size":2,"speed":6,"tasks":[{"n":1},{"n":2}],"horns":8,"trust":1}"#);
    assert!(!sandbox.run(&[&["check"], &PACK[..]].concat()).stdout.contains("stale"));
}

#[test]
fn a_setting_that_no_formula_can_follow_must_be_known_and_must_stay() {
    // A formula would double the copy of the speed too.
    for (key, setting) in [("speed", "`a:SPEED`"), ("trust", "`a:TAME`")] {
        let sandbox = configured_pack();
        sandbox.write(
            "custom/patches/own.json",
            "[{file: 'game:entities/yak', op: 'copy', fromPath: '/speed', path: '/pace'}]",
        );
        double(&sandbox, "assets/*/entities/*", &format!("{{{key}: TWICE}}"));
        let refusal = sandbox.run(&["bake", "pack.ini", "--out", BAKED]).exits(2).reports(setting).reports("--data");
        assert_eq!(refusal.stderr.matches("`a:").count(), 1);
        sandbox.run(&[&["bake", "--out", BAKED], &PACK[..]].concat()).exits(0).reports(setting);
        let check = || sandbox.run(&[&["check"], &PACK[..]].concat());
        check().exits(0);
        change_saved_settings(&sandbox);
        check().exits(1).prints("a saved setting for game:entities/yak.json changed");
    }
}
