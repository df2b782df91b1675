//! What `check` and `diff` say of references: recipes, stacks, world generation and schematics.

mod again;
mod blame;
mod cases;
mod recipes;
mod stacks;
mod world;

use serde_json::Value;

use crate::support::Sandbox;

const PACK: [&str; 6] = ["--game", "game", "--mods", "mods", "--format", "json"];

/// A game with the items `peg-red`, `peg-blue` and `cog-red`, the blocks `rock-chalk` and `rock-slate`, and a mod `a`.
fn small_pack() -> Sandbox {
    let sandbox = Sandbox::new();
    in_game(
        &sandbox,
        "itemtypes/peg.json",
        "{ code: 'peg', variantgroups: [{ code: 'hue', states: ['red', 'blue'] }] }",
    );
    in_game(&sandbox, "itemtypes/cog.json", "{ code: 'cog', variantgroups: [{ code: 'hue', states: ['red'] }] }");
    in_game(&sandbox, "blocktypes/rock.json", "{ code: 'rock', variantgroups: [{ loadFromProperties: 'rock' }] }");
    in_game(
        &sandbox,
        "worldproperties/rock.json",
        "{ code: 'rock', variants: [{ code: 'chalk' }, { code: 'slate' }] }",
    );
    add_mod(&sandbox, "a");
    sandbox
}

fn add_mod(sandbox: &Sandbox, id: &str) {
    sandbox.write(&format!("mods/{id}/modinfo.json"), format!("{{ type: 'content', name: '{id}', version: '1.0.0' }}"));
}

fn in_game(sandbox: &Sandbox, path: &str, text: &str) {
    sandbox.write(&format!("game/assets/survival/{path}"), text);
}

fn in_mod(sandbox: &Sandbox, id: &str, path: &str, text: &str) {
    sandbox.write(&format!("mods/{id}/assets/{id}/{path}"), text);
}

/// Adds a mod with one patch, on the second line of `p.json`.
fn patch(sandbox: &Sandbox, id: &str, file: &str, rest: &str) {
    add_mod(sandbox, id);
    in_mod(sandbox, id, "patches/p.json", &format!("[\n{{ file: 'game:{file}', {rest} }}]"));
}

/// A grid recipe with its ingredient on the second line and its output on the third.
fn grid(ingredient: &str, output: &str) -> String {
    format!(
        "{{ ingredientPattern: 'A', width: 1, height: 1,\ningredients: {{ A: {{ {ingredient} }} }},\noutput: {{ {output} }} }}"
    )
}

fn diagnostics(sandbox: &Sandbox, args: &[&str]) -> Vec<Value> {
    let run = sandbox.run(&[args, &PACK[..]].concat());
    assert_ne!(run.status, Some(2), "{run:?}");
    run.rows().into_iter().filter(|row| row["type"] == "diagnostic").collect()
}

/// Each wanted finding is `SEVERITY CODE MOD FILE:LINE`, then after each `|` a text that it must hold.
#[track_caller]
fn assert_says(sandbox: &Sandbox, args: &[&str], wanted: &[&str]) {
    let codes = ["unknown-code", "bad-recipe", "missing-asset", "removed-code", "limit", "syntax"];
    let mut found = diagnostics(sandbox, args);
    found.retain(|row| codes.iter().any(|code| row["code"] == *code));
    for wanted in wanted {
        let mut parts = wanted.split(" | ");
        let head = parts.next().unwrap();
        let is_wanted = |row: &Value| {
            let [severity, code, id, file] = ["severity", "code", "mod", "file"].map(|key| row[key].as_str().unwrap());
            let text = row.to_string().replace("\\\"", "\"");
            head == format!("{severity} {code} {id} {}:{}", file.rsplit('/').next().unwrap(), row["line"])
                && parts.clone().all(|part| text.contains(part))
        };
        let at = found.iter().position(is_wanted).unwrap_or_else(|| panic!("no {wanted} in {found:#?}"));
        found.remove(at);
    }
    assert!(found.is_empty(), "not wanted: {found:#?}");
}

#[track_caller]
fn assert_finds(sandbox: &Sandbox, wanted: &[&str]) {
    assert_says(sandbox, &["check"], wanted);
}
