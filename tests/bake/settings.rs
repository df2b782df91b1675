//! World settings keep their effect, or the bake is refused.

use super::{BAKED, Sandbox, add_mod, bakes_exactly, differing, double, empty_pack, flags};

/// `patches` are the mod's, each without its `file`.
pub fn yak_pack(patches: &[&str]) -> Sandbox {
    let sandbox = empty_pack();
    add_mod(&sandbox, "a", "");
    sandbox.write("game/assets/survival/entities/yak.json", "{size: 1, speed: 1, tasks: [{n: 1}, {n: 2}]}");
    sandbox.write("mods/a/assets/a/patches/yak.json", on_yak(patches));
    sandbox
}

fn on_yak(patches: &[&str]) -> String {
    format!("[{}]", patches.iter().map(|patch| format!("{{file: 'game:entities/yak', {patch}}},")).collect::<String>())
}

#[test]
fn a_modifier_follows_settings_that_choose_a_value_and_leaves_others_alone() {
    let sandbox = yak_pack(&[
        "path: '/size', value: 5, condition: {when: 'big', isValue: 'true'}",
        "path: '/size', value: 7, condition: {when: 'huge', isValue: 'true'}",
        "path: '/speed', condition: {when: 'speed', useValue: true}",
    ]);
    double(&sandbox, "assets/*/entities/*", "{size: TWICE}");
    bakes_exactly(
        &sandbox,
        &[&[], &["big=TRUE", "speed:=3"], &["big=true", "huge:=true"], &["big=false", "speed=fast"]],
    );
}

#[test]
fn a_setting_that_no_patch_can_follow_is_asked_for_by_name() {
    let sandbox = yak_pack(&[
        "path: '/size', condition: {when: 'size', useValue: true}",
        "path: '/speed', condition: {when: 'speed', useValue: true}",
    ]);
    double(&sandbox, "assets/*/entities/*", "{size: TWICE}");
    let bake = |world: &[&str]| sandbox.run(&[&["bake", "pack.ini", "--out", BAKED], &flags(world)[..]].concat());
    let refusal = bake(&[]).exits(2).reports("--world-config size=VALUE").reports("--world SAVE");
    assert!(!refusal.stderr.contains("speed") && !sandbox.path(BAKED).exists());

    bake(&["size:=30"]).exits(0).reports("worlds in which `size` is 30");
    assert!(differing(&sandbox, &["size:=30", "speed:=9"]).is_empty());
    sandbox.run(&["check", "pack.ini", "--world-config", "size:=30"]).exits(0);
    sandbox.run(&["check", "pack.ini", "--world-config", "size:=15"]).exits(1).prints("changed from 30 to 15");
}

#[test]
fn plain_patches_are_never_refused() {
    let sandbox = yak_pack(&[
        "op: 'remove', path: '/tasks/0', condition: {when: 'a', isValue: '1'}",
        "op: 'remove', path: '/tasks/1', condition: {when: 'b', isValue: '1'}",
        "path: '/tasks/0/n', condition: {when: 'c', useValue: true}",
    ]);
    let own = on_yak(&[
        "path: '/tasks/0', value: {n: 0}, condition: {when: 'd', isValue: '1'}",
        "path: '/tasks/1', value: {n: 9}",
    ]);
    sandbox.write("custom/prepatches/own.json", &own).write("custom/postpatches/own.json", &own);
    bakes_exactly(&sandbox, &[&[], &["a=1", "b=1"], &["b=1", "c=x", "d=1"], &["a=1", "b=1", "c:=4", "d=1"]]);
}

#[test]
fn a_setting_that_decides_an_edit_to_a_patch_file_must_be_given() {
    let sandbox = yak_pack(&["path: '/size', value: 5"]);
    sandbox.write(
        "custom/prepatches/off.json",
        "[{file: 'a:patches/yak', path: '/0/enabled', value: false, condition: {when: 'off', isValue: 'yes'}}]",
    );
    sandbox.run(&["bake", "pack.ini", "--out", BAKED]).exits(2).reports("`off` (in a:patches/yak.json)");
    for world in [["off=yes"], ["off=no"]] {
        sandbox.run(&[&["bake", "pack.ini", "--out", BAKED], &flags(&world)[..]].concat()).exits(0);
        assert!(differing(&sandbox, &world).is_empty());
    }
}

#[test]
fn a_save_settles_every_setting() {
    let sandbox = yak_pack(&["path: '/size', condition: {when: 'size', useValue: true}"]);
    double(&sandbox, "assets/*/entities/*", "{size: TWICE}");
    let save = rusqlite::Connection::open(sandbox.path("world.vcdbs")).unwrap();
    // Field 31, the world's settings, holds an empty tree.
    save.execute_batch("CREATE TABLE gamedata (savegameid, data); INSERT INTO gamedata VALUES (1, x'fa010100')")
        .unwrap();
    sandbox.run(&["bake", "pack.ini", "--world", "world.vcdbs", "--out", BAKED]).exits(0).reports("`size` is unset");
    assert!(differing(&sandbox, &[]).is_empty());
    sandbox.run(&["check", "pack.ini", "--world-config", "size:=15"]).exits(1).prints("changed from unset to 15");
}

#[test]
fn many_settings_on_one_file_are_followed_without_trying_every_world() {
    let patches: Vec<_> =
        (0..24).map(|n| format!("path: '/k{n}', value: 1, condition: {{when: 's{n}', isValue: 'on'}}")).collect();
    let sandbox = yak_pack(&patches.iter().map(String::as_str).collect::<Vec<_>>());
    double(&sandbox, "assets/*/entities/*", "{size: TWICE, k3: TWICE, k20: TWICE}");
    bakes_exactly(&sandbox, &[&["s1=on", "s3=on", "s20=on", "s23=on"]]);
}

#[test]
fn a_prepatch_on_a_list_of_recipes_is_not_refused_either() {
    let sandbox = yak_pack(&[
        "op: 'remove', path: '/0', condition: {when: 'a', isValue: '1'}",
        "path: '/1', value: 7, condition: {when: 'b', isValue: '1'}",
        "op: 'remove', path: '/1', condition: {when: 'c', isValue: '1'}",
    ]);
    sandbox.write("game/assets/survival/entities/yak.json", "[1, 2, 3]");
    sandbox.write("custom/prepatches/own.json", on_yak(&["path: '/1', value: 9"]));
    bakes_exactly(&sandbox, &[&[], &["a=1", "b=1"], &["b=1", "c=1"], &["a=1", "c=1"], &["a=1", "b=1", "c=1"]]);
}
