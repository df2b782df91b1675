//! `registry`, `explain` of a code, and what `check` says of types, shapes, textures and names.

mod client;
mod explain;
mod listing;
mod loading;

use serde_json::Value;

use crate::support::{Run, Sandbox};

const PEG_FILE: &str = "game/assets/survival/itemtypes/peg.json";
const PEG: &str = "{ code: 'peg',
    variantgroups: [{ code: 'hue', states: ['red', 'blue', 'tan'] }],
    skipVariants: ['*-tan'],
    durabilityByType: { '*-red': 5,
        '*': 9 } }";

/// A game with a peg, and an empty mod `a`.
fn peg_pack() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write(PEG_FILE, PEG).write("mods/a/modinfo.json", "{ type: 'content', name: 'a', version: '1.0.0' }");
    sandbox
}

/// Writes an asset of the mod `a`.
fn add(sandbox: &Sandbox, path: &str, text: &str) {
    sandbox.write(&format!("mods/a/assets/a/{path}"), text);
}

/// Each patch is for the peg, and has a line of its own from the second on.
fn patch_peg(sandbox: &Sandbox, patches: &[&str]) {
    let lines: Vec<_> = patches.iter().map(|patch| format!("{{ file: 'game:itemtypes/peg.json', {patch} }}")).collect();
    add(sandbox, "patches/p.json", &format!("[\n{}]", lines.join(",\n")));
}

fn run(sandbox: &Sandbox, args: &[&str]) -> Run {
    sandbox.run(&[args, &["--game", "game", "--mods", "mods"]].concat())
}

fn rows(sandbox: &Sandbox, args: &[&str], kind: &str) -> Vec<Value> {
    let run = run(sandbox, &[args, &["--format", "json"]].concat());
    assert_ne!(run.status, Some(2), "{run:?}");
    run.rows().into_iter().filter(|row| row["type"] == kind).collect()
}

/// Each wanted finding is `SEVERITY CODE MOD FILE:LINE`, then after each `|` a text that it must hold.
#[track_caller]
fn assert_finds(sandbox: &Sandbox, wanted: &[&str]) {
    let mut found = rows(sandbox, &["check"], "diagnostic");
    found.retain(|row| row["code"] != "not-checked");
    let head = |row: &Value| {
        let [severity, code, mod_id, file] =
            ["severity", "code", "mod", "file"].map(|key| row[key].as_str().unwrap_or("-"));
        format!("{severity} {code} {mod_id} {}:{}", file.rsplit(['/', '\\']).next().unwrap(), row["line"])
    };
    let heads: Vec<_> = found.iter().map(head).collect();
    assert_eq!(found.len(), wanted.len(), "{heads:#?}");
    for wanted in wanted {
        let mut parts = wanted.split(" | ");
        let head = parts.next().unwrap();
        let holds = |row: &Value| parts.clone().all(|part| row.to_string().contains(part));
        assert!(found.iter().zip(&heads).any(|(row, its)| its == head && holds(row)), "no {wanted} in {found:#?}");
    }
}
