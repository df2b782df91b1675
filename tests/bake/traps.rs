//! Packs for which shipping the built files would not be enough.

use super::{BAKED, PATCH_WARS, Sandbox, add_mod, bake_and_compare, bakes_exactly, empty_pack};

const LIST: &str = r#"{"list": [0]}"#;

/// A patch file whose effect shows if it runs twice. `more` adds fields.
fn append(file: &str, number: u8, more: &str) -> String {
    format!(r#"[{{file: "{file}", op: "add", path: "/list/-", value: {number}, {more}}}]"#)
}

/// The mod `a` appends to `game:config/x.json`.
fn patched_pack() -> Sandbox {
    let sandbox = empty_pack();
    add_mod(&sandbox, "a", "");
    sandbox.write("game/assets/game/config/x.json", LIST);
    sandbox.write("mods/a/assets/a/patches/x.json", append("game:config/x", 1, ""));
    sandbox
}

#[test]
fn each_side_keeps_its_own_value_and_order_of_keys() {
    let sandbox = patched_pack();
    sandbox.write("game/assets/game/config/y.json", r#"{"a": 1, "7": 2, "b": 3, "8": 4}"#).write(
        "mods/a/assets/a/patches/y.json",
        r#"[{file: "game:config/y", op: "remove", path: "/7", side: "server"},
            {file: "game:config/y", op: "remove", path: "/8", side: "client"},
            {file: "game:config/y", op: "move", fromPath: "/a", path: "/c", side: "client"}]"#,
    );
    bakes_exactly(&sandbox);
}

#[test]
fn the_sides_may_differ_in_files_that_the_game_cannot_patch() {
    let sandbox = patched_pack();
    sandbox.write("game/assets/game/config/note.json", format!("// a note\n{LIST}"));
    sandbox.write("custom/patches/note.json", append("game:config/note", 2, "side: 'client'"));
    for name in ["Big", "Bigger", "small"] {
        sandbox.write(&format!("mods/a/assets/a/config/{name}.json"), LIST);
    }
    sandbox.write("mods/a/assets/a/patches/all.json", append("a:config/*", 3, "side: 'server'"));
    bakes_exactly(&sandbox);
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
    bakes_exactly(&sandbox);
}

#[test]
fn mods_that_load_later_are_reported_and_made_up_for() {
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
    assert_eq!(Vec::from_iter(bakes_exactly(&sandbox).targets("loads-later")), ["egg", "hen", "source", "theme"]);
}

#[test]
fn a_mod_for_one_side_keeps_its_files_there_and_is_no_dependency() {
    let sandbox = patched_pack();
    for (id, side) in [("eye", "client"), ("brain", "server")] {
        add_mod(&sandbox, id, &format!("type: 'code', side: '{side}'"));
        sandbox.write(&format!("mods/{id}/assets/{id}/config/own.json"), LIST);
        sandbox.write(&format!("mods/{id}/assets/{id}/patches/x.json"), append("game:config/x", 2, ""));
        sandbox.write(&format!("mods/a/assets/a/patches/{id}.json"), append(&format!("{id}:config/own"), 3, ""));
    }
    add_mod(&sandbox, "optional", "requiredOnClient: false");
    add_mod(&sandbox, "No_Valid_Id", "");
    bakes_exactly(&sandbox);
    let rows = sandbox.run(&["query", "$.dependencies", BAKED, "--format", "json"]).exits(0).rows();
    assert_eq!(rows[0]["value"].to_string(), r#"{"a":"","creative":"","game":"","survival":""}"#);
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
    let baked = bake_and_compare(&sandbox);
    assert_eq!(Vec::from_iter(&baked.differing), ["game:config/x.json", "nomod:textures/t.png"]);
    assert_eq!(Vec::from_iter(baked.targets("not-baked")), ["game:config/x.json", "notes.txt"]);
    assert_eq!(Vec::from_iter(baked.targets("bake-differs")), ["nomod:textures/t.png"]);
    sandbox.run(&["bake", "pack.ini", "--out", BAKED, "--strict"]).exits(1);
}
