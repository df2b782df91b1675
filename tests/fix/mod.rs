//! `packmill fix`

mod cures;
mod the_mod;
mod update;

use serde_json::{Value, json};

use crate::support::{Run, Sandbox};

const ZIP: &str = "mods/packmill-fixes.zip";
const YAK: &str =
    r#"{ code: "yak", size: 1, sounds: { hurt: "ow" }, tasks: [{ code: "walk" }, { code: "graze", rate: 3 }] }"#;

/// A game with one file, `game:config/yak.json`, and a folder of mods.
struct Pack(Sandbox);

impl Pack {
    fn new() -> Self {
        let pack = Self(Sandbox::new());
        pack.0.write("game/assets/game/config/yak.json", YAK);
        pack
    }

    fn add_mod(&self, id: &str, dependencies: Value, patches: &str) -> &Self {
        let info =
            json!({ "type": "content", "name": id, "modid": id, "version": "1.0.0", "dependencies": dependencies });
        self.0.write(&format!("mods/{id}/modinfo.json"), info.to_string());
        self.patches(id, patches)
    }

    fn with_mod(&self, id: &str, patches: &str) -> &Self {
        self.add_mod(id, json!({}), patches)
    }

    /// `YAK` stands for the field that names the yak's file.
    fn patches(&self, id: &str, patches: &str) -> &Self {
        self.0.write(&patch_file(id), patches.replace("YAK", r#"file: "game:config/yak.json""#));
        self
    }

    fn run(&self, command: &str, more: &[&str]) -> Run {
        self.0.run(&[&[command, "--game", "game", "--mods", "mods"], more].concat())
    }

    /// Each `fix` line as its code, whether it is safe and whether it was applied.
    fn fix(&self, more: &[&str]) -> Vec<(String, bool, bool)> {
        let run = self.run("fix", &[more, &["--format", "json"]].concat());
        assert!(matches!(run.status, Some(0 | 1)), "{run:?}");
        let rows = run.rows().into_iter().filter(|row| row["type"] == "fix");
        rows.map(|row| (row["code"].as_str().unwrap().to_owned(), row["safe"] == true, row["applied"] == true))
            .collect()
    }

    /// The codes of the errors and warnings.
    fn findings(&self, more: &[&str]) -> Vec<String> {
        let rows = self.run("check", &[more, &["--format", "json"]].concat()).rows();
        let problems = rows.iter().filter(|row| row["type"] == "diagnostic" && row["severity"] != "note");
        problems.map(|row| row["code"].as_str().unwrap().to_owned()).collect()
    }

    fn built(&self, path: &str) -> Value {
        self.run("build", &["--all", "--out", "out"]).exits(0);
        self.0.json(&format!("out/assets/{path}"))
    }

    fn yak(&self) -> Value {
        self.built("game/config/yak.json")
    }

    fn zip(&self) -> Option<Vec<u8>> {
        std::fs::read(self.0.path(ZIP)).ok()
    }
}

fn patch_file(id: &str) -> String {
    format!("mods/{id}/assets/{id}/patches/p.json")
}

fn made(code: &str) -> (String, bool, bool) {
    (code.to_owned(), true, true)
}

fn left(code: &str) -> (String, bool, bool) {
    (code.to_owned(), false, false)
}
