//! Installations: finding them, their settings, saves and mods.

mod kinds;
mod loading;
mod saves;

use std::fs;

use rusqlite::Connection;
use serde_json::{Value, json};

use crate::support::{Run, Sandbox};

const YAK: &str = "{ code: 'yak', size: 1, marks: [] }";
/// Copies the world setting `storms` into the yak.
const USE_STORMS: &str =
    "{ file: 'game:entities/yak', path: '/storms', condition: { when: 'temporalStorms', useValue: true } }";

/// A game in `game`, and in `data` the mods `a` and `b`. Each marks the yak with its id.
fn installation() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("game/assets/survival/entities/yak.json", YAK).write("game/assets/version-1.22.0.txt", "");
    sandbox.write("game/assets/game/patches/storms.json", format!("[{USE_STORMS}]"));
    sandbox.write("game/Mods/VSSurvivalMod.dll", "");
    add_mod(&sandbox, "data/Mods/a", "a", "1.0.0");
    add_mod(&sandbox, "data/Mods/b", "b", "1.0.0");
    sandbox
}

fn modinfo(id: &str, version: &str) -> String {
    json!({ "type": "content", "name": id, "version": version }).to_string()
}

fn mark(text: &str) -> String {
    format!("[{{ file: 'game:entities/yak', path: '/marks/-', value: '{text}' }}]")
}

fn add_mod(sandbox: &Sandbox, folder: &str, id: &str, version: &str) {
    sandbox.write(&format!("{folder}/modinfo.json"), modinfo(id, version));
    sandbox.write(&format!("{folder}/assets/{id}/patches/p.json"), mark(id));
}

/// Runs in `folder`, with `game` and `data` as the installation that is found.
fn run_in(sandbox: &Sandbox, folder: &str, args: &[&str]) -> Run {
    let mut command = sandbox.command(args);
    command.env("VINTAGE_STORY", sandbox.path("game")).env("VINTAGE_STORY_DATA", sandbox.path("data"));
    Run::of(command.current_dir(sandbox.path(folder)))
}

fn run(sandbox: &Sandbox, args: &[&str]) -> Run {
    run_in(sandbox, "", args)
}

/// The yak as `build` gives it.
fn yak(sandbox: &Sandbox, args: &[&str]) -> Value {
    run(sandbox, &[&["build", "--all", "--out", "out"], args].concat()).exits(0);
    sandbox.json("out/assets/game/entities/yak.json")
}

fn first_line(run: &Run) -> &str {
    run.stdout.lines().next().unwrap()
}

/// What a save holds for a world of that name with one setting.
fn game_data(name: &str, storms: &str) -> Vec<u8> {
    let text = |text: &str| [&[text.len() as u8], text.as_bytes()].concat();
    let tree = [vec![5], text("temporalStorms"), text(storms), vec![0]].concat();
    [vec![8, 1, 106], text(name), vec![250, 1, tree.len() as u8], tree].concat()
}

/// The save stays open, as a running server has it, until the connection is dropped.
fn write_save(sandbox: &Sandbox, path: &str, name: &str, storms: &str) -> Connection {
    fs::create_dir_all(sandbox.path(path).parent().unwrap()).unwrap();
    let save = Connection::open(sandbox.path(path)).unwrap();
    let schema = "PRAGMA journal_mode = WAL; PRAGMA synchronous = OFF;
                  CREATE TABLE IF NOT EXISTS gamedata (savegameid INTEGER PRIMARY KEY, data BLOB)";
    save.execute_batch(schema).unwrap();
    save.execute("INSERT OR REPLACE INTO gamedata VALUES (1, ?)", [game_data(name, storms)]).unwrap();
    save
}
