//! `--from-game`

use fastrand::Rng;
use serde_json::{Value, json};

use super::{Pack, YAK, made};

const SHIFTED: &str =
    r#"{ code: "yak", size: 1, tasks: [{ code: "flee" }, { code: "walk" }, { code: "graze", rate: 3 }] }"#;
const FASTER: &str = r#"[{ YAK, op: "add", path: "/tasks/1/rate", value: 9 }]"#;

fn updated() -> Pack {
    let pack = Pack::new();
    pack.0.write("old/assets/game/config/yak.json", YAK).write("old/assets/version-1.19.0.txt", "");
    pack.0.write("game/assets/game/config/yak.json", SHIFTED).write("game/assets/version-1.20.0.txt", "");
    pack
}

#[test]
fn finds_and_mends_a_patch_that_silently_reaches_another_element() {
    let pack = updated();
    assert!(pack.with_mod("a", FASTER).findings(&[]).is_empty());
    assert_eq!(pack.findings(&["--from-game", "old"]), ["retargeted"]);
    assert_eq!(pack.fix(&["--from-game", "old"]), [made("retargeted")]);
    assert_eq!(pack.yak()["tasks"][2]["rate"], 9);
    assert!(pack.findings(&["--from-game", "old"]).is_empty());
}

#[test]
fn follows_the_source_of_a_copy() {
    let pack = updated();
    pack.with_mod("a", r#"[{ YAK, op: "copy", fromPath: "/tasks/1/code", path: "/favourite" }]"#);
    assert_eq!(pack.fix(&["--from-game", "old"]), [made("retargeted")]);
    assert_eq!(pack.yak()["favourite"], "graze");
}

#[test]
fn a_later_run_without_the_old_game_keeps_what_was_followed() {
    let pack = updated();
    pack.with_mod("a", FASTER).fix(&["--from-game", "old"]);
    pack.run("fix", &[]).exits(0).reports("--from-game");
    assert_eq!(pack.yak()["tasks"][2]["rate"], 9);
}

#[test]
fn a_stale_zip_is_not_replaced_without_the_old_game() {
    let pack = updated();
    pack.with_mod("a", FASTER).fix(&["--from-game", "old"]);
    let zip = pack.zip();
    pack.patches("a", &FASTER.replace('9', "8")).run("fix", &[]).exits(1).reports("--from-game");
    assert_eq!(pack.zip(), zip);
}

#[test]
fn leaves_alone_a_mod_that_asks_for_the_newer_game() {
    let pack = updated();
    assert_eq!(pack.add_mod("a", json!({ "game": "1.20.0" }), FASTER).fix(&["--from-game", "old"]), []);
}

/// What an update does to one file.
struct Change {
    name: String,
    /// Elements put before those of `list`, and before those of its first element's `parts`.
    shifts: [usize; 2],
    /// How many other objects stand before it, if it is wrapped in an array.
    wrapped: Option<usize>,
}

impl Change {
    fn apply(&self, mut document: Value) -> Value {
        let strangers =
            |count: usize| (0..count).map(|nth| json!({ "code": format!("new{nth}"), "parts": [], "n": 0 }));
        let list = document["list"].as_array_mut().unwrap();
        if let Some(first) = list.iter_mut().find(|element| element["code"] == "e0") {
            first["parts"]
                .as_array_mut()
                .unwrap()
                .splice(0..0, (0..self.shifts[1]).map(|nth| json!(format!("new{nth}"))));
        }
        list.splice(0..0, strangers(self.shifts[0]));
        match self.wrapped {
            Some(before) => strangers(before).chain([document]).collect(),
            None => document,
        }
    }
}

/// Patches that all apply to a list of `length` elements, which they keep count of.
fn random_patches(rng: &mut Rng, file: &str, length: &mut usize, id: &str) -> Vec<Value> {
    let patch = |nth: usize| {
        let fresh = json!({ "code": format!("{id}{nth}"), "parts": ["p", "q"], "n": rng.u8(..) });
        let at = rng.usize(..*length);
        let (op, path, value) = match rng.u8(..7) {
            0 => ("replace", format!("/list/{at}/n"), json!(rng.u8(..))),
            1 => ("add", format!("/list/{at}/{id}{nth}"), json!(true)),
            2 => ("replace", format!("/list/{at}/parts/1"), json!(format!("{id}{nth}"))),
            3 => ("add", format!("/{id}{nth}"), json!([nth])),
            4 if *length > 2 => ("remove", format!("/list/{at}"), Value::Null),
            5 => ("add", format!("/list/{at}"), fresh),
            _ => ("add", "/list/-".to_owned(), fresh),
        };
        *length = *length + usize::from(value.is_object()) - usize::from(op == "remove");
        json!({ "file": file, "op": op, "path": path, "value": value })
    };
    (0..4).map(patch).collect()
}

#[test]
fn the_mended_pack_is_the_old_one_under_the_same_changes() {
    for seed in 0..12 {
        let (mut rng, pack) = (Rng::with_seed(seed), Pack::new());
        let mut patches = [Vec::new(), Vec::new()];
        let mut changes = Vec::new();
        for number in 0..4 {
            let element = |nth| json!({ "code": format!("e{nth}"), "parts": ["p", "q"], "n": number * 10 + nth });
            let document = json!({ "code": format!("thing{number}"), "list": (0..4).map(element).collect::<Vec<_>>() });
            let name =
                [format!("f{number}"), format!("moved/f{number}"), format!("renamed{number}")][rng.usize(..3)].clone();
            let change =
                Change { name, shifts: [rng.usize(..3), rng.usize(..3)], wrapped: rng.bool().then(|| rng.usize(..3)) };
            pack.0.write(&format!("old/assets/game/config/f{number}.json"), document.to_string());
            pack.0.write(&format!("game/assets/game/config/{}.json", change.name), change.apply(document).to_string());
            let mut length = 4;
            for (list, id) in patches.iter_mut().zip(["a", "b"]) {
                list.extend(random_patches(&mut rng, &format!("game:config/f{number}.json"), &mut length, id));
            }
            changes.push(change);
        }
        pack.with_mod("a", &json!(patches[0]).to_string());
        pack.add_mod("b", json!({ "a": "" }), &json!(patches[1]).to_string());
        pack.0.run(&["build", "--game", "old", "--mods", "mods", "--all", "--strict", "--out", "then"]).exits(0);

        let run = pack.run("fix", &["--from-game", "old", "-v"]).exits(0);
        pack.run("build", &["--all", "--strict", "--out", "out"]).exits(0);
        for (number, change) in changes.iter().enumerate() {
            let expected = change.apply(pack.0.json(&format!("then/assets/game/config/f{number}.json")));
            let actual = pack.0.json(&format!("out/assets/game/config/{}.json", change.name));
            assert_eq!(actual, expected, "seed {seed}, file {number}\n{}", run.stdout);
        }
    }
}

/// An update that changes only the yak's file.
fn rearranged(old: &str, new: &str) -> Pack {
    let pack = updated();
    pack.0.write("old/assets/game/config/yak.json", old).write("game/assets/game/config/yak.json", new);
    pack
}

#[test]
fn follows_a_file_whose_name_goes_to_another() {
    const BIGGER: &str = r#"[{ YAK, op: "replace", path: "/size", value: 5 }]"#;
    for (successor, moved_to) in [
        (r#"{ code: "toy", size: 2 }"#.to_owned(), "land/yak"),
        (YAK.replace("yak", "calf"), "bull"),
        (r#"{ code: "ox", size: 7, horns: 2 }"#.to_owned(), "ox"),
    ] {
        let pack = rearranged(YAK, &successor);
        pack.0.write(&format!("game/assets/game/config/{moved_to}.json"), YAK);
        if moved_to == "ox" {
            pack.0.write("old/assets/game/config/ox.json", &successor);
        }
        assert_eq!(pack.with_mod("a", BIGGER).fix(&["--from-game", "old"]), [made("retargeted")], "{moved_to}");
        assert_eq!(pack.built(&format!("game/config/{moved_to}.json"))["size"], 5);
        assert_ne!(pack.yak()["size"], 5);
        assert!(pack.findings(&["--from-game", "old"]).is_empty());
    }
}

#[test]
fn stays_on_a_file_that_is_rewritten_or_copied() {
    for (new, other) in [(SHIFTED, YAK), (&YAK.replace("yak", "bos"), r#"{ code: "calf", size: 1 }"#)] {
        let pack = rearranged(YAK, new);
        pack.0.write("game/assets/game/config/other.json", other);
        pack.with_mod("a", r#"[{ YAK, op: "replace", path: "/size", value: 5 }]"#);
        assert_eq!(pack.fix(&["--from-game", "old"]), []);
    }
}

#[test]
fn follows_a_merge_into_an_object_that_is_wrapped() {
    let coat = json!({ "colour": "red", "layers": ["wool"], "dye": { "fast": true }, "length": 2 });
    let merged = json!({ "colour": "red", "layers": ["wool", "down"], "dye": { "fast": true, "hue": 4 }, "length": 3, "shed": 1 });
    let value = r#"{ colour: null, layers: ["down"], dye: { hue: 4 }, length: 3, shed: 1 }"#;
    let wraps: [fn(&Value) -> Value; 3] = [
        |coat| json!({ "coat": { "summer": coat } }),
        |coat| json!({ "coat": [{ "name": "bare" }, coat] }),
        |coat| json!({ "looks": { "coat": coat } }),
    ];
    for wrap in wraps {
        for (path, value) in [("/body/coat", value.to_owned()), ("/body", format!("{{ coat: {value} }}"))] {
            let yak = |body: Value| json!({ "code": "yak", "body": body });
            let pack = rearranged(&yak(json!({ "coat": coat })).to_string(), &yak(wrap(&coat)).to_string());
            pack.with_mod("a", &format!(r#"[{{ YAK, op: "addmerge", path: "{path}", value: {value} }}]"#));
            assert_eq!(pack.fix(&["--from-game", "old"]), [made("retargeted")], "{path} in {}", wrap(&coat));
            assert_eq!(pack.yak(), yak(wrap(&merged)));
        }
    }
}

#[test]
fn tells_of_a_merge_that_may_mean_several_objects() {
    let pack = rearranged("{ coat: { length: 2 } }", "{ coat: { summer: { length: 1 }, winter: { length: 2 } } }");
    pack.with_mod("a", r#"[{ YAK, op: "addmerge", path: "/coat", value: { length: 3 } }]"#);
    assert_eq!(pack.findings(&["--from-game", "old"]), ["retargeted"]);
    assert_eq!(pack.fix(&["--from-game", "old"]), []);
    pack.patches("a", r#"[{ YAK, op: "addmerge", path: "/coat", value: { summer: { length: 3 } } }]"#);
    assert!(pack.findings(&["--from-game", "old"]).is_empty());
}
