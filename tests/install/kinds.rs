//! Each kind of installation, and each kind of path that may stand for one.

use std::fs::{self, File};
use std::time::{Duration, SystemTime};

use serde_json::json;

use super::{add_mod, first_line, installation, mark, modinfo, run, run_in, write_save, yak};
use crate::pack::zip;
use crate::support::{Run, Sandbox};

#[test]
fn a_server_has_its_own_folders_disabled_mods_and_save() {
    let sandbox = installation();
    add_mod(&sandbox, "game/extra/c", "c", "1.0.0");
    add_mod(&sandbox, "data/Mods/b2", "b", "2.0.0");
    sandbox.write("data/Mods/b2/assets/b/patches/p.json", mark("new b"));
    let world = json!({ "SaveFileLocation": sandbox.path("worlds/w.vcdbs"), "DisabledMods": ["a", "b@2.0.0"] });
    let folders = json!(["Mods", "extra", "extra/", "absent", sandbox.path("data/Mods")]);
    sandbox.write("data/serverconfig.json", json!({ "ModPaths": folders, "WorldConfig": world }).to_string());
    write_save(&sandbox, "worlds/w.vcdbs", "Vale", "often");
    write_save(&sandbox, "data/Saves/newer.vcdbs", "Other", "off");

    assert_eq!(yak(&sandbox, &[]), json!({ "code": "yak", "size": 1, "marks": ["b", "c"], "storms": "often" }));
    let checked = run(&sandbox, &["check"]).exits(0);
    assert!(first_line(&checked).starts_with("Read Vintage Story 1.22.0 at "), "{checked:?}");
    assert!(first_line(&checked).ends_with("data, world \"Vale\": 2 mods loaded, 2 disabled"), "{checked:?}");
    let first = run(&sandbox, &["check", "--format", "json"]).rows().remove(0);
    assert_eq!((&first["type"], &first["loaded"]), (&json!("installation"), &json!(["b", "c"])));
    assert_eq!(yak(&sandbox, &["--world-config", "temporalStorms=rare"])["storms"], "rare");
}

#[test]
fn a_player_has_the_clients_list_and_the_newest_save() {
    let sandbox = installation();
    sandbox.write("data/clientsettings.json", r#"{ "stringListSettings": { "disabledMods": ["b@1.0.0"] } }"#);
    sandbox.write("data/serverconfig.json", r#"{ "WorldConfig": { "DisabledMods": ["a"] } }"#);
    write_save(&sandbox, "data/Saves/default.vcdbs", "First Steps", "off");
    write_save(&sandbox, "data/Saves/cave 100%.vcdbs", "Cave", "often");
    let older = File::options().write(true).open(sandbox.path("data/Saves/default.vcdbs")).unwrap();
    older.set_modified(SystemTime::now() - Duration::from_secs(60)).unwrap();

    assert_eq!(yak(&sandbox, &[]), json!({ "code": "yak", "size": 1, "marks": ["a"], "storms": "often" }));
    run(&sandbox, &["check"]).exits(0).prints("world \"Cave\" (newest of 2 saves): 1 mod loaded, 1 disabled");
    for name in ["default", "Default.vcdbs", "first steps", "data/Saves/default.vcdbs"] {
        assert_eq!(yak(&sandbox, &["--world", name])["storms"], "off", "{name}");
    }
    run(&sandbox, &["check", "--world", "defualt"]).exits(2).reports("did you mean `default`?");

    sandbox.write("data/Mods/a/modinfo.json", "{ type: 'content', name: 'a', dependencies: { b: '' } }");
    run(&sandbox, &["check"]).exits(1).prints("single player will not start: the mod needs `b` and that is disabled");
}

#[test]
fn a_copied_folder_means_its_own_mods_and_save() {
    for (mods, save) in [(r"Q:\Gone\Data\Mods", r"Q:\Gone\Data\Saves\w.vcdbs"), ("/gone/Mods", "/gone/Saves/w.vcdbs")] {
        let sandbox = installation();
        // The paths of another Unix machine, kept inside the sandbox.
        let place = |path: &str| path.strip_prefix('/').map_or(path.into(), |path| sandbox.path(path));
        let world = json!({ "SaveFileLocation": place(save), "DisabledMods": null });
        let settings = json!({ "ModPaths": ["Mods", place(mods)], "WorldConfig": world });
        sandbox.write("data/serverconfig.json", settings.to_string());
        write_save(&sandbox, "data/Saves/w.vcdbs", "Vale", "often");
        let built = yak(&sandbox, &["--data", "data"]);
        assert_eq!((&built["marks"], &built["storms"]), (&json!(["a", "b"]), &json!("often")));
    }
}

#[test]
fn without_a_save_the_settings_are_a_new_worlds() {
    let sandbox = installation();
    assert_eq!(yak(&sandbox, &[])["storms"], "sometimes");
    run(&sandbox, &["check"]).exits(0).prints("no save (a new world's settings)");

    let declared = "{ worldConfigAttributes: [{ code: 'herd', dataType: 'IntInput', default: '3' },
        { code: 'horns', dataType: 'bool', default: 'false' }, { code: 'coat', dataType: 'dropdown', default: 'red' }],
        playStyles: [{ code: 'exploration', worldConfig: { horns: 'true', herd: 4 } }] }";
    let copy =
        |key| format!("{{ file: 'game:entities/yak', path: '/{key}', condition: {{ when: '{key}', useValue: 1 }} }}");
    let patches = ["herd", "horns", "coat", "undeclared"].map(copy).join(",");
    sandbox.write("data/Mods/a/worldconfig.json", declared);
    sandbox.write("data/Mods/a/assets/a/patches/p.json", format!("[{patches}]"));
    let asked = json!({ "HERD": "5", "coat": 7, "undeclared": "x" });
    let world = json!({ "PlayStyle": "exploration", "WorldConfiguration": asked });
    sandbox.write("data/serverconfig.json", json!({ "WorldConfig": world }).to_string());
    let wanted =
        json!({ "code": "yak", "size": 1, "marks": ["b"], "storms": "off", "herd": 5, "horns": true, "coat": "red" });
    assert_eq!(yak(&sandbox, &[]), wanted);
}

#[test]
fn finds_the_data_folder_in_its_usual_place() {
    let sandbox = installation();
    let place = match std::env::consts::OS {
        "windows" => "VintagestoryData",
        "macos" => "Library/Application Support/VintagestoryData",
        _ => ".config/VintagestoryData",
    };
    add_mod(&sandbox, &format!("{place}/Mods/c"), "c", "1.0.0");
    let mut command = sandbox.command(&["check"]);
    command.env("VINTAGE_STORY", "game").env_remove("VINTAGE_STORY_DATA");
    Run::of(&mut command).exits(0).prints("VintagestoryData, no save (a new world's settings): 1 mod loaded");
}

#[test]
fn a_path_may_be_a_data_folder_a_mods_folder_or_one_mod() {
    let sandbox = installation();
    sandbox.write("data/serverconfig.json", r#"{ "WorldConfig": { "DisabledMods": ["b"] } }"#);
    sandbox.write("c.zip", zip(&[("modinfo.json", &modinfo("c", "1.0.0")), ("assets/c/patches/p.json", &mark("c"))]));
    sandbox.write("pack/packmill.ini", "data = ../data\nmods = ../c.zip\nmods = ../data/Mods\ndisable = a");
    for (path, marks) in [
        ("data", json!(["a"])),
        ("data/serverconfig.json", json!(["a"])),
        ("data/Mods", json!(["a", "b"])),
        ("data/Mods/b", json!(["b"])),
        ("c.zip", json!(["c"])),
        ("pack", json!(["c"])),
    ] {
        assert_eq!(yak(&sandbox, &[path])["marks"], marks, "{path}");
    }
    run(&sandbox, &["check", "absent.zip"]).exits(2).reports("absent.zip");
}

#[test]
fn inside_a_mod_it_is_that_mod_and_what_it_needs() {
    let sandbox = installation();
    add_mod(&sandbox, "work", "c", "1.0.0");
    sandbox.write("work/modinfo.json", "{ type: 'content', name: 'c', dependencies: { b: '' } }");
    add_mod(&sandbox, "work/release", "c", "1.0.0");
    for folder in ["work", "work/assets/c"] {
        let summary = run_in(&sandbox, folder, &["check", "--format", "json"]).exits(0).rows().pop().unwrap();
        assert_eq!(summary["mods"], json!(["b", "game", "creative", "survival", "c"]));
    }
}

#[test]
fn disables_a_mod_but_refuses_a_slip() {
    let sandbox = installation();
    add_mod(&sandbox, "data/Mods/wolves", "wolves", "1.0.0");
    assert_eq!(yak(&sandbox, &["--disable", "a", "--disable", "wolves@1.0.0"])["marks"], json!(["b"]));
    run(&sandbox, &["check", "--disable", "wolfes"]).exits(2).reports("did you mean `wolves`?");
}

#[test]
fn nothing_to_check_is_no_all_clear() {
    Sandbox::new().run(&["check"]).exits(2).reports("no-data").reports("no-game");
    let sandbox = installation();
    run(&sandbox, &["check", "--disable", "a", "--disable", "b"]).exits(2).reports("is disabled");
    fs::remove_dir_all(sandbox.path("data/Mods")).unwrap();
    fs::create_dir_all(sandbox.path("data/Mods/photos")).unwrap();
    for args in [&["check"][..], &["check", "data"], &["check", "data/Mods"], &["check", "--mods", "data/Mods"]] {
        run(&sandbox, args).exits(2).reports("nothing to check").reports("data/Mods");
    }
}

#[test]
fn a_damaged_settings_file_is_named_and_never_quoted() {
    for file in ["data/clientsettings.json", "data/serverconfig.json"] {
        for text in [r#"{ "Password": "hunter2" "x": 1 }"#, "{ Password: hunter2 }", r#"{ "Password": "hunter2", "#] {
            let sandbox = installation();
            sandbox.write(file, text).write("copy.txt", text);
            let checked =
                run(&sandbox, &["check", "-v", "--report", "r.html"]).exits(0).prints(file).prints("2 mods loaded");
            assert!(!sandbox.read("r.html").contains("hunter2"));
            let others = [
                &["check", "--format", "json"][..],
                &["check", "copy.txt"],
                &["query", "$..*", "data"],
                &["query", "$..*", file],
                &["build", "--custom", "data", "--out", "out"],
            ];
            for run in others.map(|args| run(&sandbox, args)).into_iter().chain([checked]) {
                assert!(!format!("{run:?}").contains("hunter2"), "{run:?}");
            }
        }
    }
}

#[test]
fn naming_only_the_game_inside_a_data_folder_is_no_pass() {
    let sandbox = installation();
    sandbox.write("data/serverconfig.json", "{}");
    run_in(&sandbox, "data", &["check", "--game", "../game"]).exits(2).reports("add --data");
    run_in(&sandbox, "data", &["bake", "--game", "../game", "--out", "../baked.zip"]).reports("add --data");
    let mut command = sandbox.command(&["check"]);
    Run::of(command.current_dir(sandbox.path("data"))).exits(2).reports("with --game and add --data");
}

#[test]
fn a_mod_inside_a_data_folder_finds_there_what_it_needs() {
    let sandbox = installation();
    add_mod(&sandbox, "server/Mods/c", "c", "1.0.0");
    sandbox.write("server/serverconfig.json", "{}");
    sandbox.write("server/Mods/d/modinfo.json", "{ type: 'content', name: 'd', dependencies: { c: '' } }");
    run_in(&sandbox, "server/Mods/d", &["check"]).exits(0).prints("2 mods loaded");
}

#[test]
fn init_in_a_data_folder_or_a_mod_keeps_to_what_is_there() {
    let sandbox = installation();
    for (folder, loaded) in [("data", "2 mods loaded"), ("data/Mods/a", "1 mod loaded")] {
        run_in(&sandbox, folder, &["init"]).exits(0);
        run_in(&sandbox, folder, &["check"]).exits(0).prints(loaded);
    }
}

#[test]
fn no_zip_is_made_with_a_mod_that_the_settings_beside_it_disable() {
    let sandbox = installation();
    sandbox.write("data/Mods/a/assets/a/patches/p.json", mark("a").replace("game:", ""));
    sandbox.write("data/serverconfig.json", r#"{ "WorldConfig": { "DisabledMods": ["b"] } }"#);
    run(&sandbox, &["fix", "data/Mods"]).exits(2).reports("disable `b`").reports("add --data");
    run(&sandbox, &["bake", "data/Mods", "--out", "data/Mods/baked.zip"]).exits(2).reports("disable `b`");
    run(&sandbox, &["fix", "data"]).exits(0).prints("Wrote 1 fix");

    sandbox.write("data/serverconfig.json", r#"{ "WorldConfig": { "DisabledMods": ["b", "packmillfixes"] } }"#);
    run(&sandbox, &["fix", "data"]).reports("the fix mod is disabled");
}
