//! `check`, `explain`, `diff` and the report.

mod annotations;
mod check;
mod codes;
mod collisions;
mod diff;
mod explain;
mod hints;
mod open;
mod sides;
mod verdicts;

use serde_json::Value;

use crate::support::{Run, Sandbox};

const PACK: [&str; 4] = ["--game", "game", "--mods", "mods"];
const YAK_FILE: &str = "game/assets/survival/entities/yak.json";
const YAK: &str = "{ code: 'yak', size: 1, sounds: { hurt: 'ow', idle: 'moo' }, tags: ['big', 'furry'],
    tasks: [{ code: 'walk', rate: 1 }, { code: 'sleep', rate: 2 }, { code: 'graze', rate: 3, foods: ['hay', 'moss'] }] }";

/// A game with a yak, and the mods `a`, `b`, `c`… that patch it, in that order.
fn yak_pack(mods: &[&[&str]]) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write(YAK_FILE, YAK).write("mods/.keep", "");
    for (id, patches) in ('a'..).map(String::from).zip(mods) {
        add_mod(&sandbox, &id, &[]);
        sandbox.write(&format!("mods/{id}/assets/{id}/patches/p.json"), patch_file(patches));
    }
    sandbox
}

fn add_mod(sandbox: &Sandbox, id: &str, dependencies: &[&str]) {
    let dependencies = dependencies.iter().map(|id| format!("{id}: ''")).collect::<Vec<_>>().join(", ");
    let info = format!("{{ type: 'content', name: '{id}', version: '1.0.0', dependencies: {{ {dependencies} }} }}");
    sandbox.write(&format!("mods/{id}/modinfo.json"), info);
}

/// Each patch is `OP PATH REST`, where the rest is its value and any more fields. The first is on line 2.
fn patch_file(patches: &[&str]) -> String {
    let entry = |patch: &&str| {
        let (op, rest) = patch.split_once(' ').unwrap();
        let (path, rest) = rest.split_once(' ').unwrap_or((rest, "null"));
        format!("{{ file: 'game:entities/yak.json', op: '{op}', path: \"{path}\", value: {rest} }},\n")
    };
    format!("[\n{}]", patches.iter().map(entry).collect::<String>())
}

fn run(sandbox: &Sandbox, args: &[&str]) -> Run {
    sandbox.run(&[args, &PACK[..]].concat())
}

fn rows_of_type(sandbox: &Sandbox, args: &[&str], kind: &str) -> Vec<Value> {
    let run = run(sandbox, &[args, &["--format", "json"]].concat());
    assert_ne!(run.status, Some(2), "{run:?}");
    run.rows().into_iter().filter(|row| row["type"] == kind).collect()
}

/// Each wanted finding is `SEVERITY CODE MOD`, then after each `|` a text that it must hold. No other may be found.
#[track_caller]
fn assert_finds(sandbox: &Sandbox, args: &[&str], wanted: &[&str]) {
    let mut found = rows_of_type(sandbox, args, "diagnostic");
    found.retain(|row| row["code"] != "needs-patchwars");
    let head = |row: &Value| ["severity", "code", "mod"].map(|key| row[key].as_str().unwrap_or("-")).join(" ");
    let heads: Vec<_> = wanted.iter().map(|wanted| wanted.split(" | ").next().unwrap()).collect();
    assert_eq!(found.iter().map(head).collect::<Vec<_>>(), heads, "{found:#?}");
    for (row, wanted) in found.iter().zip(wanted) {
        wanted.split(" | ").skip(1).for_each(|text| assert!(row.to_string().contains(text), "no {text:?} in {row:#}"));
    }
}
