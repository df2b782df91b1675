//! Packs that are extreme in one respect each, to show up anything quadratic.

use std::io;
use std::path::Path;

use fastrand::Rng;
use serde_json::{Value, json};

use super::content::{definition, several, stack};
use super::patches::operator;
use super::text::decimal;
use super::tree::Tree;
use super::{MODS_MANIFEST, Recipe, TREES_MANIFEST};

const ENTRIES_PER_FILE: usize = 1000;
const FILES_PER_FOLDER: usize = 5;

/// Every edit applies: a list and an object grow, and lose some of what they gained.
pub fn long_chain(recipe: &Recipe, rng: &mut Rng, root: &Path) -> io::Result<String> {
    Tree::game(root)?.add_json("assets/survival/config/busy.json", &definition(rng, 2000))?;
    let entry = |index: usize| {
        let (op, path, value) = match index % 8 {
            0 | 1 => ("add", "/drops/-".to_owned(), stack(rng)),
            2 => ("add", format!("/attributes/key{index}"), index.into()),
            3 => ("addmerge", "/attributes".to_owned(), json!({format!("key{index}"): index})),
            4 => ("replace", format!("/drops/{}/quantity/avg", rng.usize(..=index / 8)), decimal(rng).into()),
            5 => ("add", format!("/drops/{}", rng.usize(..=index / 8)), stack(rng)),
            6 => ("remove", format!("/drops/{}", rng.usize(..=index / 8)), Value::Null),
            _ => ("remove", format!("/attributes/key{}", index - 5), Value::Null),
        };
        json!({"file": "game:config/busy", "op": op, "path": path, "value": value})
    };
    write_mod(recipe, root, (0..recipe.count(100_000)).map(entry).collect())
}

pub fn wide_object(recipe: &Recipe, rng: &mut Rng, root: &Path) -> io::Result<String> {
    let keys = recipe.count(1_000_000);
    let mut order: Vec<usize> = (0..keys).collect();
    let members: Vec<String> = order.iter().map(|key| format!("\t\"key{key}\": {}", decimal(rng))).collect();
    Tree::game(root)?.add("assets/survival/config/wide.json", &format!("{{\n{}\n}}", members.join(",\n")))?;
    rng.shuffle(&mut order);
    let entry = |(index, key): (usize, &usize)| {
        let (op, name) = [("replace", "key"), ("add", "new"), ("addmerge", "key"), ("remove", "key")][index % 4];
        json!({"file": "game:config/wide", "op": op, "path": format!("/{name}{key}"), "value": index})
    };
    write_mod(recipe, root, order.iter().take(recipe.count(10_000)).enumerate().map(entry).collect())
}

/// Each wildcard covers one small folder, so the work to be done grows in step with the scale.
pub fn wildcards(recipe: &Recipe, rng: &mut Rng, root: &Path) -> io::Result<String> {
    let folders = write_folders(recipe, rng, &mut Tree::game(root)?, "assets/survival/itemtypes")?;
    let entry = |index: usize| {
        let file = format!("game:itemtypes/group{}/*", rng.usize(..folders));
        json!({"file": file, "op": "add", "path": format!("/attributes/key{index}"), "value": index})
    };
    write_mod(recipe, root, (0..recipe.count(10_000)).map(entry).collect())
}

/// Patterns name a file, a folder, or a folder wherever it is.
pub fn modifiers(recipe: &Recipe, rng: &mut Rng, root: &Path) -> io::Result<String> {
    let mut default = Tree::Folder(root.join("default"));
    let folders = write_folders(recipe, rng, &mut default, "items")?;
    default.add("master/difficulty/normal.json", "[]")?;
    default.add("master/tempo/normal.json", "[]")?;
    let custom = several(recipe.count(10_000), || {
        let folder = rng.usize(..folders);
        let pattern = match rng.u8(..10) {
            0..4 => format!("items/group{folder}/item0.json"),
            4..9 => format!("items/group{folder}/*.json"),
            _ => format!("*/group{folder}/*"),
        };
        json!({"domain": "default", "pattern": pattern, "modifier": {"drops": [{"quantity": {"avg": operator(rng)}}]}})
    });
    let master = json!({"difficulty": "normal", "tempo": "normal", "custom": custom});
    Tree::Folder(root.join("custom")).add_json("master/master.json", &master)?;
    Ok(TREES_MANIFEST.to_owned())
}

/// Fills the folders `group0`, `group1`... below `parent` with small files, and says how many folders there are.
fn write_folders(recipe: &Recipe, rng: &mut Rng, tree: &mut Tree, parent: &str) -> io::Result<usize> {
    let folders = recipe.count(10_000 / FILES_PER_FOLDER);
    for folder in 0..folders {
        for file in 0..FILES_PER_FOLDER {
            tree.add_json(&format!("{parent}/group{folder}/item{file}.json"), &definition(rng, 0))?;
        }
    }
    Ok(folders)
}

fn write_mod(recipe: &Recipe, root: &Path, entries: Vec<Value>) -> io::Result<String> {
    let mut tree = Tree::content_mod(recipe, root, "growth", &["game"])?;
    for (index, chunk) in entries.chunks(ENTRIES_PER_FILE).enumerate() {
        tree.add_json(&format!("assets/growth/patches/part{index:06}.json"), &chunk.into())?;
    }
    tree.finish()?;
    Ok(MODS_MANIFEST.to_owned())
}
