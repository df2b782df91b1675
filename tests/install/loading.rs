//! Which mods load, and which of their files the game sees.

use serde_json::{Value, json};

use super::{installation, mark, modinfo, run, yak};
use crate::pack::zip;
use crate::support::{Sandbox, each_case};

/// The codes of the errors and warnings of `check`.
fn codes(sandbox: &Sandbox) -> Vec<String> {
    let rows = run(sandbox, &["check", "--format", "json"]).rows();
    let problems = rows.iter().filter(|row| row["type"] == "diagnostic" && row["severity"] != "note");
    problems.map(|row| row["code"].as_str().unwrap().to_owned()).collect()
}

#[test]
fn recorded_cases() {
    each_case("loading", |case, sandbox| {
        for name in case["zips"].as_array().unwrap().iter().filter_map(Value::as_str) {
            let folder = format!("mods/{name}/");
            let files = case["files"].as_object().unwrap().iter();
            let files: Vec<_> =
                files.filter_map(|(path, text)| Some((path.strip_prefix(&folder)?, text.as_str()?))).collect();
            std::fs::remove_dir_all(sandbox.path(&folder)).unwrap();
            sandbox.write(&format!("mods/{name}.zip"), zip(&files));
        }
        let settings = case["world_config"].as_object().unwrap().iter();
        let settings: Vec<_> =
            settings.map(|(key, text)| format!("--world-config={key}={}", text.as_str().unwrap())).collect();
        let pack: Vec<_> =
            ["--game=game", "--mods=mods"].into_iter().chain(settings.iter().map(String::as_str)).collect();
        if case["errors"] == true {
            sandbox.run(&[&["check"], &pack[..]].concat()).exits(1);
        }
        let Some(expect) = case.get("expect") else { return };
        let built = sandbox.run(&[&["build", "--all", "--out=out", "--format=json"], &pack[..]].concat()).exits(0);
        assert_eq!(built.rows().pop().unwrap()["mods"], expect["mods"]);
        for (path, value) in expect["files"].as_object().unwrap() {
            assert_eq!(sandbox.json(&format!("out/{path}")), *value, "{path}");
        }
    });
}

#[test]
fn warns_of_files_that_the_game_never_sees() {
    for path in ["Assets/c/patches", "assets/patches", "assets/c/patch", "assets/c", "patches", "assets/c/recipe/grid"]
    {
        let sandbox = installation();
        let files = [("modinfo.json", &*modinfo("c", "1.0.0")), (&format!("{path}/p.json"), &mark("c"))];
        sandbox.write("data/Mods/c.zip", zip(&files));
        assert_eq!(codes(&sandbox), ["unseen-files"], "{path}");
    }
}

#[test]
fn a_mod_unpacked_among_others_hides_none_of_them() {
    let sandbox = installation();
    super::add_mod(&sandbox, "data/Mods", "c", "1.0.0");
    assert_eq!(codes(&sandbox), ["unseen-files"]);
    std::fs::rename(sandbox.path("data/Mods"), sandbox.path("downloads")).unwrap();
    assert_eq!(yak(&sandbox, &["downloads"])["marks"], json!(["a", "b"]));
}

#[test]
fn judges_a_zips_names_and_code() {
    for (kind, file, wanted) in [
        ("content", r"assets\c\config\x.json", Some("windows-only-zip")),
        ("content", "bin/c.dll", Some("bad-layout")),
        ("content", "C.CS", Some("bad-layout")),
        ("code", "readme.txt", Some("bad-layout")),
        ("code", "native/c.dll", Some("bad-layout")),
        ("code", "c.dll", None),
        ("code", "src/deep/c.cs", None),
        ("content", "tools/c.cs", None),
    ] {
        let sandbox = installation();
        let info = format!("{{ type: '{kind}', name: 'c' }}");
        sandbox.write("data/Mods/c.zip", zip(&[("modinfo.json", &info), (".ignore", "tools/"), (file, "{}")]));
        assert_eq!(codes(&sandbox), Vec::from_iter(wanted), "{file}");
    }
}

#[test]
fn keeps_apart_zip_names_in_the_old_code_page() {
    let sandbox = installation();
    let (first, second) = ("assets/c/patches/bXr.json", "assets/c/patches/bYr.json");
    let mut bytes = zip(&[("modinfo.json", &modinfo("c", "1.0.0")), (first, &mark("bär")), (second, &mark("bör"))]);
    for (name, letter) in [(b"bXr.json", 0x84), (b"bYr.json", 0x94)] {
        while let Some(at) = bytes.windows(name.len()).position(|window| window == name) {
            bytes[at + 1] = letter;
        }
    }
    sandbox.write("data/Mods/c.zip", bytes);
    assert_eq!(yak(&sandbox, &[])["marks"], json!(["a", "b", "bär", "bör"]));
    assert!(sandbox.path("out/assets/c/patches/bär.json").exists());
}

#[test]
fn obeys_and_mentions_an_ignore_file() {
    for pattern in ["assets/a/patches/p.json", "\u{feff}/assets/a/patches/\r\n", "# why\n*/p.json", r"assets\a"] {
        let sandbox = installation();
        sandbox.write("data/Mods/a/.ignore", pattern);
        assert_eq!(
            (yak(&sandbox, &[])["marks"].clone(), codes(&sandbox)),
            (json!(["b"]), vec!["ignored-patch".into()])
        );
    }
}

#[test]
fn a_lone_code_file_satisfies_a_dependency() {
    let attribute = r#"[assembly: ModInfo("Core Lib", "core", Version = "1.0.0")]"#;
    for (file, text, wanted, problem) in [
        ("Core.cs", attribute, "1.0.0", None),
        ("Core.cs", attribute, "2.0.0", Some("old-dependency")),
        ("VSCore.dll", "MZ", "2.0.0", Some("unknown-dependency")),
    ] {
        let sandbox = installation();
        let info = format!("{{ type: 'content', name: 'b', dependencies: {{ core: '{wanted}' }} }}");
        sandbox.write(&format!("data/Mods/{file}"), text).write("data/Mods/b/modinfo.json", info);
        assert_eq!(codes(&sandbox), Vec::from_iter(problem));
        let marks = if problem == Some("old-dependency") { json!(["a"]) } else { json!(["a", "b"]) };
        assert_eq!(yak(&sandbox, &[])["marks"], marks);
    }
}

#[test]
fn warns_of_a_version_that_the_game_misreads() {
    let sandbox = installation();
    sandbox
        .write("data/Mods/a/modinfo.json", "{ type: 1, name: 'a', version: '1.2.0b', dependencies: { b: '>=2.0' } }");
    run(&sandbox, &["check", "-v"])
        .exits(0)
        .prints("`1.2.0b` for a pre-release of 1.2.0")
        .prints("`>=2.0` for a pre-release of 0.0.0");
}

#[test]
fn a_mods_paths_are_lower_cased_from_1_22() {
    for (version, written) in [("1.21.5", "Big/Axe.json"), ("1.22.0-rc.1", "big/axe.json")] {
        let sandbox = installation();
        sandbox.write("data/Mods/a/assets/a/config/Big/Axe.json", "{}");
        let found = run(&sandbox, &["query", "$", "--include=*/config/*", "--format=json", "--game-version", version]);
        assert_eq!(found.rows()[0]["file"], format!("assets/a/config/{written}"));
    }
}

#[test]
fn a_whole_build_merges_language_files() {
    let sandbox = installation();
    let merged = |sandbox: &Sandbox| {
        yak(sandbox, &[]);
        sandbox.json("out/assets/game/lang/en.json")
    };
    sandbox.write("data/Mods/b/assets/game/lang/en.json", "{ yak: 'Big yak', calf: 'Calf' }");
    assert_eq!(merged(&sandbox), json!({ "yak": "Big yak", "calf": "Calf" }));
    sandbox.write("game/assets/game/lang/en.json", "{ yak: 'Yak', hare: 'Hare' }");
    sandbox.write("data/Mods/a/assets/game/lang/en.json", "{ broken");
    assert_eq!(merged(&sandbox), json!({ "yak": "Big yak", "hare": "Hare", "calf": "Calf" }));
    sandbox.write("game/assets/game/lang/en.json", "{ hare: 'Rabbit' }");
    assert_eq!(merged(&sandbox)["hare"], "Rabbit");
}

#[test]
fn warns_of_a_patched_text_that_is_not_utf_8() {
    let sandbox = installation();
    let ansi = |text: &str| text.chars().map(|letter| letter as u8).collect::<Vec<_>>();
    sandbox.write("data/Mods/a/assets/a/patches/p.json", ansi(&format!("{} // für", mark("bear"))));
    assert!(codes(&sandbox).is_empty());
    sandbox.write("data/Mods/a/assets/a/patches/p.json", ansi(&mark("Bär")));
    assert_eq!(codes(&sandbox), ["bad-encoding"]);
}
