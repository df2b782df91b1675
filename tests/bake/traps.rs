//! Packs whose difference from the game takes more than a patch at the end.

use super::{
    BAKED, LIST, PATCH_WARS, UNSET, add_mod, append, bake_and_compare, bakes_exactly, double, members, modinfo,
    patched_pack,
};

#[test]
fn each_side_keeps_its_own_value_and_order_of_keys() {
    let sandbox = patched_pack();
    sandbox.write("game/assets/game/config/y.json", r#"{"a": 1, "7": 2, "b": 3, "8": 4}"#).write(
        "custom/prepatches/y.json",
        r#"[{file: "game:config/y", op: "remove", path: "/7", side: "server"},
            {file: "game:config/y", op: "remove", path: "/8", side: "client"},
            {file: "game:config/y", op: "move", fromPath: "/a", path: "/c", side: "client"}]"#,
    );
    bakes_exactly(&sandbox, UNSET);
}

#[test]
fn a_file_that_no_patch_can_reach_is_shipped_whole() {
    let sandbox = patched_pack();
    sandbox.write("game/assets/game/config/note.json", format!("// a note\n{LIST}"));
    for name in ["Big", "Bigger", "small"] {
        sandbox.write(&format!("mods/a/assets/a/config/{name}.json"), LIST);
    }
    sandbox.write("mods/a/assets/a/patches/all.json", append("a:config/*", 3, ""));
    sandbox.write("custom/patches/note.json", append("game:config/note", 2, ""));
    double(&sandbox, "assets/*/config/*", "{list: [TWICE]}");
    bakes_exactly(&sandbox, UNSET);
    let whole: Vec<_> = members(&sandbox).into_iter().filter(|name| name.contains("/config/")).collect();
    assert_eq!(whole, ["assets/a/config/Big.json", "assets/a/config/Bigger.json", "assets/game/config/note.json"]);
}

#[test]
fn a_file_stays_in_the_domain_that_its_codes_take() {
    let sandbox = patched_pack();
    add_mod(&sandbox, "b", "");
    sandbox.write("mods/b/assets/b/compatibility/a/itemtypes/noted.json", format!("// a note\n{LIST}"));
    sandbox.write("mods/b/assets/b/compatibility/a/itemtypes/replaced.json", LIST);
    sandbox.write("custom/assets/a/itemtypes/replaced.json", "{list: [5]}");
    double(&sandbox, "assets/a/itemtypes/*", "{list: [{operation: '+', value: 1}]}");
    bakes_exactly(&sandbox, UNSET);
    let types: Vec<_> = members(&sandbox).into_iter().filter(|name| name.contains("/itemtypes/")).collect();
    assert_eq!(
        types,
        ["assets/a/compatibility/a/itemtypes/replaced.json", "assets/b/compatibility/a/itemtypes/noted.json"]
    );
}

#[test]
fn an_array_that_the_game_would_spoil_is_replaced() {
    let sandbox = patched_pack();
    sandbox.write(
        "mods/a/assets/a/patches/y.json",
        "[{file: 'game:config/x', op: 'move', fromPath: '/list/1', path: '/list/0'}]",
    );
    bakes_exactly(&sandbox, UNSET);
    let query = ["query", "$[?(@.op == 'replace')].value", BAKED, "--include", "*-server.json", "--format", "json"];
    assert_eq!(sandbox.run(&query).exits(0).rows()[0]["value"].to_string(), "[1,0]");
}

#[test]
fn a_mod_that_needs_an_absent_patch_wars_is_carried() {
    let sandbox = patched_pack();
    add_mod(&sandbox, "b", "dependencies: {patchwars: ''}");
    sandbox
        .write("mods/b/assets/b/itemtypes/own.json", LIST)
        .write("mods/b/assets/b/patches/p.json", append("game:config/x", 2, ""));
    let baked = bake_and_compare(&sandbox, UNSET);
    assert!(baked.differing.is_empty());
    assert_eq!(Vec::from_iter(baked.targets("not-baked")), ["b"]);
}

#[test]
fn the_compatibility_step_does_not_undo_the_result() {
    let sandbox = patched_pack();
    add_mod(&sandbox, "b", "");
    for path in ["config/y", "recipes/y"] {
        sandbox.write(&format!("mods/a/assets/a/{path}.json"), "{}");
        sandbox.write(&format!("mods/b/assets/b/compatibility/a/{path}.json"), LIST);
        sandbox.write(
            &format!("mods/b/assets/b/compatibility/a/patches/{path}.json"),
            append(&format!("a:{path}"), 2, ""),
        );
    }
    sandbox.write("custom/postpatches/own.json", append("a:*", 3, ""));
    bakes_exactly(&sandbox, UNSET);
}

#[test]
fn mods_that_load_later_are_made_up_for() {
    let sandbox = patched_pack();
    add_mod(&sandbox, "patchwars", PATCH_WARS);
    add_mod(&sandbox, "theme", "type: 'theme'");
    add_mod(&sandbox, "source", "type: 'code'");
    add_mod(&sandbox, "egg", "dependencies: {hen: ''}");
    add_mod(&sandbox, "hen", "dependencies: {egg: ''}");
    sandbox.write("mods/source/src/Mod.cs", "").write("mods/theme/assets/game/config/x.json", r#"{"list": [9]}"#);
    sandbox.write("mods/theme/assets/game/textures/t.png", "theme").write("custom/assets/game/textures/t.png", "ours");
    let scripts = ["theme/assets/theme/patches", "egg/assets/nomod/patches", "hen/assets/hen/compatibility/a/patches"];
    let phases = ["source/assets/source/prepatches", "source/assets/source/postpatches"];
    for (number, folder) in (2..).zip(scripts.iter().chain(&phases)) {
        sandbox.write(&format!("mods/{folder}/p.json"), append("game:config/x", number, ""));
    }
    double(&sandbox, "assets/game/config/*", "{list: [TWICE]}");
    bakes_exactly(&sandbox, UNSET);
}

#[test]
fn a_mod_that_is_disabled_or_that_a_side_may_lack_is_no_dependency() {
    let sandbox = patched_pack();
    for (id, side) in [("eye", "client"), ("brain", "server")] {
        add_mod(&sandbox, id, &format!("type: 'code', side: '{side}'"));
        sandbox.write(&format!("mods/{id}/assets/{id}/config/own.json"), LIST);
        sandbox.write(&format!("mods/{id}/assets/{id}/patches/x.json"), append("game:config/x", 2, ""));
        sandbox.write(&format!("mods/a/assets/a/patches/{id}.json"), append(&format!("{id}:config/own"), 3, ""));
    }
    add_mod(&sandbox, "optional", "requiredOnClient: false");
    add_mod(&sandbox, "No_Valid_Id", "");
    add_mod(&sandbox, "off", "dependencies: {survival: ''}");
    sandbox.write("mods/off/assets/off/patches/x.json", append("game:config/x", 4, ""));
    double(&sandbox, "assets/*/config/*", "{list: [TWICE]}");
    bakes_exactly(&sandbox, UNSET);
    assert_eq!(modinfo(&sandbox)["dependencies"].to_string(), r#"{"a":"","game":"","off":""}"#);
    sandbox.run(&["bake", "pack.ini", "--disable", "off", "--out", BAKED]).exits(0);
    assert_eq!(modinfo(&sandbox)["dependencies"].to_string(), r#"{"a":"","game":"","survival":""}"#);
}

#[test]
fn reports_what_no_mod_can_do() {
    let sandbox = patched_pack();
    add_mod(&sandbox, "theme", "type: 'theme'");
    sandbox
        .write("mods/theme/assets/nomod/textures/t.png", "theme")
        .write("custom/assets/nomod/textures/t.png", "ours");
    sandbox.write("custom/notes.txt", "").write("rules.ini", "[assets/game/config]\nSkipIf=Always\n");
    sandbox.write("pack.ini", sandbox.read("pack.ini") + "rules = rules.ini\n");
    let baked = bake_and_compare(&sandbox, UNSET);
    assert_eq!(Vec::from_iter(&baked.differing), ["game:config/x.json", "nomod:textures/t.png"]);
    assert_eq!(Vec::from_iter(baked.targets("not-baked")), ["game:config/x.json", "notes.txt"]);
    assert_eq!(Vec::from_iter(baked.targets("bake-differs")), ["nomod:textures/t.png"]);
    sandbox.run(&["bake", "pack.ini", "--out", BAKED, "--strict"]).exits(1);
}
