use serde_json::json;

use super::{LAMP, add_mod, assert_finds, built_lamp, lamp_pack, rows, run};
use crate::support::Sandbox;

const DEFINITION: &str = "mods/a/assets/a/config/configlib-patches.json";
const SAVED: &str = "data/ModConfig/a.yaml";
const SETTINGS: &str = "settings: [{ code: 'OIL', name: 'oil', type: 'integer', default: 3 },
    { code: 'PACE', type: 'float', default: 'slow', mapping: { slow: 2, fast: 0.5 } }]";
const CHECK: [&str; 3] = ["check", "--side", "server"];

fn pack_with(patches: &str) -> Sandbox {
    let sandbox = lamp_pack(&["configlib"]);
    sandbox.write(DEFINITION, format!("{{ version: 1, {SETTINGS}, patches: {{ {patches} }} }}"));
    sandbox
}

fn oil_pack() -> Sandbox {
    pack_with(&format!("integer: {{ '{LAMP}': {{ burn: 'value * OIL', glow: 'PACE * 10' }} }}"))
}

#[test]
fn a_rebuild_follows_the_saved_file_as_it_comes_changes_and_goes() {
    let sandbox = oil_pack();
    assert_eq!(built_lamp(&sandbox)["burn"], 30);
    for oil in [5, 6] {
        sandbox.write(SAVED, format!("version: 1\noil: {oil}"));
        assert_eq!(built_lamp(&sandbox)["burn"], 10 * oil);
    }
    std::fs::remove_file(sandbox.path(SAVED)).unwrap();
    assert_eq!(built_lamp(&sandbox)["burn"], 30);
}

#[test]
fn reads_a_saved_file_as_editors_write_it() {
    let (sandbox, text) = (oil_pack(), "\u{FEFF}# é\r\nversion: 1\r\noil: \"5\"  # more\r\n");
    for bytes in [text.as_bytes().to_vec(), text.encode_utf16().flat_map(u16::to_le_bytes).collect()] {
        assert_eq!(built_lamp(sandbox.write(SAVED, bytes))["burn"], 50);
    }
}

#[test]
fn tells_of_each_saved_value_that_is_ignored() {
    let deep = format!("version: 1\noil: {}{}", "[".repeat(100), "]".repeat(100));
    for (saved, burn, glow, finding) in [
        ("version: 2\noil: 5", 30, 20, "warning ignored-setting | it has version 2"),
        ("oil: 5", 30, 20, "warning ignored-setting | no `version`"),
        ("version: 1\noil: 8.5\nPACE: fast", 30, 20, "error ignored-setting | \"line\":2 | every later setting"),
        ("version: 1\noil: 5\nPACE: quick", 50, 20, "warning ignored-setting | \"line\":3 | slow, fast"),
        ("version: 1\nOIL: 5\nPACE: fast", 30, 5, "warning ignored-setting | did you mean `oil`"),
        ("version: 1\noil:", 0, 20, "warning ignored-setting | take for 0"),
        ("version: 1\noil: 5\n  PACE: fast", 30, 20, "error ignored-setting | \"line\":3"),
        ("version: 1\noil:5\nPACE: fast", 30, 20, "error ignored-setting | \"line\":2 | space after its colon"),
        ("version:\u{A0}1\noil: 5", 30, 20, "error ignored-setting | \"line\":1 | space after its colon"),
        ("", 30, 20, "error ignored-setting | name: value"),
        (&deep, 30, 20, "error ignored-setting | 64 levels"),
    ] {
        let sandbox = oil_pack();
        let lamp = built_lamp(sandbox.write(SAVED, saved));
        assert_eq!((&lamp["burn"], &lamp["glow"]), (&json!(burn), &json!(glow)), "{saved}");
        assert_finds(&sandbox, &CHECK, &[finding]);
    }
}

#[test]
fn tells_of_a_saved_text_that_is_not_utf8() {
    let sandbox = lamp_pack(&["configlib"]);
    sandbox.write(DEFINITION, "{ version: 1, settings: [{ code: 'motto', type: 'string', default: 'none' }] }");
    sandbox.write(SAVED, b"version: 1\nmotto: caf\xE9");
    assert_finds(&sandbox, &CHECK, &["warning ignored-setting | \"line\":2 | not UTF-8"]);
}

#[test]
fn never_quotes_a_saved_file_or_reads_one_outside_mod_config() {
    let sandbox = lamp_pack(&["configlib"]);
    let definition = |file: &str| {
        let settings = "settings: [{ code: 'token', type: 'string', default: 'none' }]";
        format!("{{ file: '{file}', {settings}, patches: {{ string: {{ '{LAMP}': {{ glow: 'token' }} }} }} }}")
    };
    sandbox.write("data/other.json", "{ token: 'hunter2' }").write(DEFINITION, definition("../other.json"));
    assert_eq!(built_lamp(&sandbox)["glow"], "none");
    sandbox.write("data/ModConfig/bot.json", "{ token: hunter2 }").write(DEFINITION, definition("bot.json"));
    let said = run(&sandbox, &["check"]).prints("ignored-setting");
    assert!(!(said.stdout + &said.stderr).contains("hunter2"));
}

#[test]
fn tells_of_each_entry_that_is_lost() {
    for (entries, burn, finding) in [
        ("burn: '1', glow: 'value > 2'", 10, "error bad-formula | all of this mod's entries"),
        ("burn: '1', glow: '(value) ? 1 : 2'", 10, "error bad-formula | all of this mod's entries"),
        ("burn: '1', glow: 'OLI'", 1, "error bad-formula | did you mean `OIL`"),
        ("burn: '1', glow: 2", 1, "error wrong-kind | needs a text"),
        ("burn: '1', parts: '2'", 1, "error wrong-kind | not a number"),
        ("burn: '1', 'glow/x': '2'", 1, "error wrong-kind | /glow is a number"),
        ("burn: '1', '/': '2'", 1, "error root-path"),
        ("burn: '1', glwo: '2'", 1, "warning path-not-found | did you mean `glow`"),
    ] {
        let sandbox = pack_with(&format!("integer: {{ '{LAMP}': {{ {entries} }} }}"));
        assert_eq!(built_lamp(&sandbox)["burn"], burn, "{entries}");
        assert_finds(&sandbox, &CHECK, &[finding]);
    }
}

#[test]
fn tells_of_a_target_once_and_lets_an_optional_mod_be_absent() {
    for (target, findings) in [
        ("config/lmap.json", &["error missing-target | game:config/lamp.json"][..]),
        ("@game:config/*.txt", &["warning no-match"]),
        ("@@(", &["error bad-regex"]),
        ("ghost:config/lamp.json", &[]),
        ("game:dialog/lamp.json", &[]),
    ] {
        assert_finds(&pack_with(&format!("integer: {{ '{target}': {{ burn: '1', glow: '1' }} }}")), &CHECK, findings);
    }
    let sandbox = pack_with("integer: { '@game:config/*': { burn: '1', none: '1' } }");
    sandbox.write("game/assets/survival/config/other.json", "{}");
    assert_finds(&sandbox, &CHECK, &["warning path-not-found | any of the 2 files"]);
}

#[test]
fn a_faulty_definition_loses_the_saved_values() {
    for settings in [
        "[{ code: 'OIL', type: 'integer', default: 3 }, { code: 'OIL' }]",
        "{ integer: { OIL: { default: 3, weight: 2 }, WAX: { default: 1, weight: 2 } } }",
    ] {
        let sandbox = lamp_pack(&["configlib"]);
        let patches = format!("{{ integer: {{ '{LAMP}': {{ burn: 'OIL' }} }} }}");
        sandbox.write(DEFINITION, format!("junk {{ Settings: {settings}, PATCHES: {patches} }}"));
        assert_eq!(built_lamp(sandbox.write(SAVED, "version: 0\nOIL: 9"))["burn"], 3);
        assert!(rows(&sandbox, &CHECK, "diagnostic").iter().any(|row| row["code"] == "bad-definition"));
    }
}

#[test]
fn only_configlib_itself_runs_twice_on_a_client() {
    let (sandbox, check) = (oil_pack(), ["check", "--side", "client"]);
    assert_finds(&sandbox, &check, &["warning applied-twice | becomes 90 there, not 30"]);
    std::fs::remove_dir_all(sandbox.path("mods/configlib")).unwrap();
    add_mod(&sandbox, "configkit");
    assert_finds(&sandbox, &check, &[]);
    add_mod(&sandbox, "autoconfiglib");
    assert_eq!(built_lamp(&sandbox)["burn"], 10);
}

#[test]
fn another_mod_can_discard_a_setting_and_a_target_loses_its_leading_comment() {
    let sandbox = oil_pack();
    add_mod(&sandbox, "b");
    sandbox.write(
        "mods/b/assets/b/patches/p.json",
        format!("[{{ file: '{LAMP}', op: 'replace', path: '/burn', value: 7 }}]"),
    );
    assert_finds(&sandbox, &CHECK, &["warning overwritten | configlib-patches.json"]);
    sandbox.write("game/assets/survival/config/lamp.json", "// a lamp\n{ burn: 10, glow: 1 }");
    assert_eq!(built_lamp(&sandbox)["burn"], 7);
}

#[test]
fn explain_names_the_setting_even_through_a_patch_file() {
    let sandbox = pack_with(&format!(
        "integer: {{ '{LAMP}': {{ burn: 'OIL' }}, 'a:patches/p.json': {{ '0/value/0/n': 'OIL', '0/value/1/n': 'PACE' }} }}"
    ));
    let patch = format!("[{{ file: '{LAMP}', op: 'addeach', path: '/parts/-', value: [{{ n: 0 }}, {{ n: 0 }}] }}]");
    sandbox.write("mods/a/assets/a/patches/p.json", patch).write(SAVED, "version: 1\noil: 5");
    run(&sandbox, &["explain", LAMP, "/burn"]).prints("by the setting OIL = 5, saved in data/ModConfig/a.yaml");
    let events = rows(&sandbox, &["explain", LAMP, "/parts/3/n"], "edit");
    assert_eq!(events[0]["settings"], json!([{ "code": "PACE", "value": 2, "file": null }]));
}
