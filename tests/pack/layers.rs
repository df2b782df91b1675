//! Modifiers, the pack's own patches and routing rules over a pack.

use serde_json::json;

use super::{STICK, build, modinfo, set_size, stick_pack};
use crate::support::Sandbox;

const TREES: [&str; 7] = ["build", "--default", "default", "--custom", "custom", "--out", "out"];

fn entry(phase: &str, key: &str, operation: &str, value: u32) -> String {
    format!(
        "{{ domain: 'all', phase: '{phase}', pattern: '*.json', modifier: {{ {key}: {{ operation: '{operation}', value: {value} }} }} }}"
    )
}

fn cow_trees() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("default/Cow.json", "{\"health\": 10}").write("default/master/tempo/normal.json", "[]");
    sandbox.write("default/master/difficulty/easy.json", "[]");
    sandbox.write("default/master/difficulty/hard.json", format!("[{}]", entry("normal", "health", "*", 2)));
    sandbox.write("custom/master/master.json", "{ difficulty: 'easy', tempo: 'normal' }");
    sandbox
}

#[test]
fn a_modifier_runs_after_the_patches_and_before_the_postpatches() {
    let sandbox = stick_pack(&set_size(5));
    sandbox.write("list.json", format!("[{}, {}]", entry("post", "size", "+", 1), entry("normal", "size", "*", 3)));
    sandbox.write(
        "custom/postpatches/p.json",
        "[{ file: 'game:itemtypes/stick', op: 'copy', fromPath: '/size', path: '/seen' }]",
    );
    build(&sandbox, &["--modifiers", "list.json", "--custom", "custom", "--loader", "game"]).exits(0);
    let stick = sandbox.json(STICK);
    assert_eq!((&stick["seen"], &stick["size"]), (&json!(15), &json!(16)));
}

#[test]
fn a_prepatch_edits_the_master_config_and_a_query_any_document() {
    let sandbox = cow_trees();
    sandbox.write("custom/prepatches/p.json", "[{ file: 'master/master.json', path: '/difficulty', value: 'hard' }]");
    sandbox.write("custom/postpatches/p.json", "[{ file: 'Cow', path: '$.health', pathAppend: 'y', value: true }]");
    sandbox.run(&TREES).exits(0);
    assert_eq!(sandbox.json("out/Cow.json"), json!({"health": 20, "healthy": true}));
    sandbox.run(&[&TREES[..], &["--difficulty", "easy"]].concat()).exits(0);
    assert_eq!(sandbox.json("out/Cow.json")["health"], 10);
}

#[test]
fn slips_in_the_master_config_name_the_near_miss() {
    let sandbox = cow_trees();
    sandbox.run(&[&TREES[..], &["--difficulty", "hrad"]].concat()).exits(2).reports("did you mean \"hard\"?");
    sandbox.write("custom/master/master.json", "{\n dificulty: 'easy', tempo: 'normal' }");
    sandbox.run(&TREES).exits(2).reports("master.json:2:2").reports("is `dificulty` meant to be `difficulty`?");
    sandbox.write(
        "custom/master/master.json",
        format!("{{ difficulty: 'easy', tempo: 'normal', custom: [{}] }}", entry("pre", "helth", "=", 1)),
    );
    sandbox.run(&TREES).exits(0).reports("entry 0 changes nothing").reports("is `helth` meant to be `health`?");
}

#[test]
fn a_failing_modifier_leaves_the_output_as_it_was() {
    let sandbox = cow_trees();
    sandbox.run(&TREES).exits(0);
    sandbox.write("default/Pig.json", "{\"health\": []}");
    sandbox
        .run(&[&TREES[..], &["--difficulty", "hard"]].concat())
        .exits(2)
        .reports("entry 0 on Pig.json: at /health")
        .reports("hard.json:1");
    assert_eq!(sandbox.json("out/Cow.json")["health"], 10);
    assert!(!sandbox.path("out/Pig.json").exists());
}

#[test]
fn rules_choose_a_folder_by_game_version_and_see_the_sources() {
    let sandbox = stick_pack(&set_size(2));
    sandbox.write("mods/a/assets/a/patches-new/p.json", set_size(3));
    sandbox.write(
        "rules.ini",
        "[assets/a/patches]\nSkipIf=NewerThan:1.20\n\
         [assets/a/patches-new]\nRemapIf=Conjunction,NewerThan:1.20,TargetExists:assets/game/itemtypes/stick.json\nRemapTarget=assets/a/patches\n",
    );
    for (version, size) in [("1.19.8", 2), ("1.20.0", 3)] {
        build(&sandbox, &["--rules", "rules.ini", "--game-version", version]).exits(0);
        assert_eq!(sandbox.json(STICK)["size"], size);
    }
    build(&sandbox, &["--rules", "rules.ini"]).exits(2).reports("rules.ini:2").reports("--game-version");
}

#[test]
fn a_trees_own_rules_route_that_tree_alone() {
    let sandbox = Sandbox::new();
    sandbox.write("default/deep/a.txt", "default").write("custom/deep/b.txt", "custom").write("custom/.keep", "");
    sandbox.write("custom/Crysknife.ini", "[deep]\nRemapIf=IsTruthy:${MOVE}\nRemapTarget=moved\n[dep]\nSkipIf=Always");
    sandbox
        .run(&[&TREES[..], &["-D", "MOVE=1"]].concat())
        .exits(0)
        .prints("3 files written")
        .reports("no source has `dep`");
    assert_eq!([sandbox.read("out/deep/a.txt"), sandbox.read("out/moved/b.txt")], ["default", "custom"]);
}

#[test]
fn rules_cannot_leave_the_output_or_merge_two_files_unseen() {
    let sandbox = Sandbox::new();
    sandbox.write("custom/x/a.txt", "x").write("custom/y/a.txt", "y");
    for target in ["../outside", "/tmp", "C:\\Windows"] {
        sandbox.write("custom/Crysknife.ini", format!("[x]\nRemapIf=Always\nRemapTarget={target}"));
        sandbox.run(&TREES).exits(2).reports("Crysknife.ini:3");
    }
    sandbox.write("custom/Crysknife.ini", "[x]\nRemapIf=Always\nRemapTarget=.packmill");
    sandbox.run(&TREES).exits(2).reports("cannot be written inside the output");
    sandbox.write("custom/Crysknife.ini", "[Global]\nFlattenIf=Always");
    sandbox.run(&TREES).exits(2).reports("Crysknife.ini:2").reports("x/a.txt").reports("y/a.txt");
    assert!(!sandbox.path("out").exists() && !sandbox.path("outside").exists());
}

#[test]
fn the_loader_follows_what_the_mods_use() {
    let query = "[{ file: 'game:itemtypes/stick.json', op: 'replace', path: '$.size', value: 4 }]";
    let loader = |sandbox: &Sandbox, warns: bool| {
        let rows = build(sandbox, &["--format", "json"]).exits(0).rows();
        assert_eq!(rows.iter().any(|row| row["code"] == "needs-patchwars"), warns);
        rows.last().unwrap()["loader"].clone()
    };
    assert_eq!(loader(&stick_pack(&set_size(2)), false), "game");
    assert_eq!(loader(&stick_pack(query), true), "patchwars");
    assert_eq!(loader(stick_pack("[]").write("mods/a/assets/a/postpatches/p.json", "[]"), true), "patchwars");
    assert_eq!(
        loader(stick_pack("[]").write("mods/b/modinfo.json", "{type:1,name:'b',dependencies:{patchwars:''}}"), true),
        "patchwars"
    );
    assert_eq!(loader(stick_pack(query).write("mods/p/modinfo.json", modinfo("patchwars")), false), "patchwars");
}

#[test]
fn patterns_see_only_the_joined_list_of_animals() {
    let sandbox = Sandbox::new();
    sandbox.write("default/animal.json", "'replaced'").write("default/animal/minecraft/animal.json", "[{ n: 1 }]");
    let list = |value| {
        format!(
            "[{{ domain: 'all', pattern: 'animal.json', modifier: [{{ n: {{ operation: '*', value: {value} }} }}] }}]"
        )
    };
    let build = || sandbox.run(&[&TREES[..], &["--modifiers", "list.json"]].concat()).exits(0);
    sandbox.write("list.json", list(1));
    build().reports("entry 0 changes nothing");
    sandbox.write("list.json", list(2));
    build();
    assert_eq!(sandbox.json("out/animal.json"), json!([{"n": 2}]));
}

#[test]
fn the_custom_tree_beats_a_compatibility_file() {
    let sandbox = stick_pack("[]");
    sandbox.write("mods/a/assets/a/compatibility/game/itemtypes/stick.json", "{ size: 2 }");
    sandbox.write("custom/assets/game/itemtypes/stick.json", "# mine\n{ size: 3 }");
    build(&sandbox, &["--custom", "custom"]).exits(0);
    assert_eq!(sandbox.json(STICK)["size"], 3);
}

#[test]
fn a_baked_mod_does_not_make_modifiers_run_twice() {
    let sandbox = stick_pack(&set_size(2));
    sandbox.write("list.json", format!("[{}]", entry("normal", "size", "*", 3)));
    sandbox
        .run(&[&["bake", "--out", "mods/baked.zip", "--modifiers", "list.json"], &super::PACK[..]].concat())
        .exits(0);
    build(&sandbox, &["--modifiers", "list.json"]).exits(0).reports("the baked mod is left out");
    assert_eq!(sandbox.json(STICK)["size"], 6);
}

#[test]
fn patch_wars_is_loaded_even_if_the_packs_copy_is_not() {
    let sandbox =
        stick_pack("[{ file: 'game:itemtypes/stick', path: '/size', value: 2, dependsOn: [{ modid: 'patchwars' }] }]");
    sandbox.write("mods/p/modinfo.json", "{ type: 1, name: 'patchwars', dependencies: { absent: '' } }");
    build(&sandbox, &["--loader", "patchwars"]).exits(0).prints("1 edit applied");
}
