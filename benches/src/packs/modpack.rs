//! A game and its mods, in the proportions of a large server's pack.

use std::io;
use std::path::Path;

use fastrand::Rng;
use serde_json::{Value, json};

use super::content::{definition, language, recipes, schematic, several, shape};
use super::patches::{Author, SETTINGS, Target};
use super::text::{Style, word};
use super::tree::Tree;
use super::{MODS_MANIFEST, Recipe, Shape, long_tailed, percent, pick, popular};

/// One kind of asset. Pairs are for the game and for all the mods together.
struct Kind {
    folder: &'static str,
    make: fn(&mut Rng, usize) -> Value,
    files: [usize; 2],
    mean_bytes: [usize; 2],
    files_per_folder: usize,
    lenient_percent: u32,
    patched_percent: u32,
}

#[rustfmt::skip]
const KINDS: [Kind; 9] = [
    Kind { folder: "shapes", make: shape, files: [3731, 2823], mean_bytes: [15_300, 18_700], files_per_folder: 7, lenient_percent: 2, patched_percent: 0 },
    Kind { folder: "worldgen/schematics", make: schematic, files: [440, 720], mean_bytes: [13_200, 58_000], files_per_folder: 7, lenient_percent: 0, patched_percent: 0 },
    Kind { folder: "lang", make: language, files: [22, 324], mean_bytes: [666_000, 36_800], files_per_folder: usize::MAX, lenient_percent: 20, patched_percent: 0 },
    Kind { folder: "worldgen", make: definition, files: [37, 30], mean_bytes: [13_000, 8000], files_per_folder: 7, lenient_percent: 86, patched_percent: 26 },
    Kind { folder: "blocktypes", make: definition, files: [405, 576], mean_bytes: [2750, 4560], files_per_folder: 7, lenient_percent: 86, patched_percent: 20 },
    Kind { folder: "itemtypes", make: definition, files: [242, 423], mean_bytes: [2900, 5200], files_per_folder: 7, lenient_percent: 86, patched_percent: 18 },
    Kind { folder: "recipes", make: recipes, files: [364, 1002], mean_bytes: [970, 3200], files_per_folder: 6, lenient_percent: 86, patched_percent: 9 },
    Kind { folder: "entities", make: definition, files: [65, 31], mean_bytes: [10_000, 7800], files_per_folder: 7, lenient_percent: 86, patched_percent: 43 },
    Kind { folder: "config", make: definition, files: [125, 260], mean_bytes: [2300, 2600], files_per_folder: 6, lenient_percent: 60, patched_percent: 5 },
];

const MODS: usize = 71;
const PATCH_FILES: usize = 1320;
const COMPATIBILITY_FILES: usize = 508;
const MEAN_ENTRIES: usize = 6;
const MODIFIERS: usize = 500;

pub fn generate(recipe: &Recipe, rng: &mut Rng, root: &Path) -> io::Result<String> {
    let advanced = recipe.shape == Shape::Advanced;
    let ids: Vec<String> = (0..recipe.count(MODS)).map(|index| format!("{}{index}", word(rng))).collect();
    let mut targets = Vec::new();
    let mut game = Tree::game(root)?;
    for kind in &KINDS {
        let batch = Batch { kind, files: recipe.count(kind.files[0]), mean_bytes: kind.mean_bytes[0] };
        batch.write(rng, &mut game, "survival", &mut targets)?;
    }
    game.add_json("assets/survival/config/general.json", &definition(rng, 2000))?;
    targets.push(Target { domain: "game".to_owned(), path: "config/general".to_owned() });

    // The mods' assets are chosen before any patch, so that a patch can aim at a mod that loads later.
    let shares: Vec<_> = KINDS.iter().map(|kind| deal(rng, recipe.count(kind.files[1]), ids.len())).collect();
    let mut mods = Vec::new();
    for (index, id) in ids.iter().enumerate() {
        let mut needs = vec!["game"];
        needs.extend(percent(rng, 30).then_some("survival"));
        needs.extend((index > 0 && percent(rng, 20)).then(|| ids[popular(rng, index)].as_str()));
        let mut tree = Tree::content_mod(recipe, root, id, &needs)?;
        for (kind, share) in KINDS.iter().zip(&shares) {
            Batch { kind, files: share[index], mean_bytes: kind.mean_bytes[1] }.write(
                rng,
                &mut tree,
                id,
                &mut targets,
            )?;
        }
        mods.push(tree);
    }
    rng.shuffle(&mut targets);

    let author = Author { targets: &targets, mods: &ids, queries: advanced };
    let patch_files = deal(rng, recipe.count(PATCH_FILES), ids.len());
    let compatibility_files = deal(rng, recipe.count(COMPATIBILITY_FILES), ids.len());
    for (index, (id, mut tree)) in ids.iter().zip(mods).enumerate() {
        write_patches(rng, &author, &mut tree, &format!("assets/{id}"), patch_files[index])?;
        write_compatibility(rng, &author, &mut tree, id, compatibility_files[index])?;
        tree.finish()?;
    }

    let mut manifest = MODS_MANIFEST.to_owned();
    if advanced {
        Tree::content_mod(recipe, root, "patchwars", &["game", "survival"])?.finish()?;
        write_master(rng, &author, root, recipe.count(MODIFIERS))?;
        manifest.push_str("custom = custom\n");
    }
    manifest.push_str("\n[world-config]\n");
    manifest.extend((0..SETTINGS).step_by(3).map(|setting| format!("setting{setting} = true\n")));
    Ok(manifest)
}

/// Shares `total` things among `hands`, unevenly.
fn deal(rng: &mut Rng, total: usize, hands: usize) -> Vec<usize> {
    let mut shares = vec![0; hands];
    for _ in 0..total {
        let draw = rng.f64();
        shares[(draw * (draw + 0.1) / 1.1 * draw * hands as f64) as usize] += 1;
    }
    shares
}

/// The assets of one kind in one domain.
struct Batch<'a> {
    kind: &'a Kind,
    files: usize,
    mean_bytes: usize,
}

impl Batch<'_> {
    fn write(&self, rng: &mut Rng, tree: &mut Tree, folder: &str, targets: &mut Vec<Target>) -> io::Result<()> {
        let kind = self.kind;
        let domain = if folder == "survival" { "game" } else { folder };
        for path in paths(rng, kind.folder, self.files, kind.files_per_folder) {
            let bytes = long_tailed(rng, self.mean_bytes);
            let text = Style::random(rng, kind.lenient_percent).print(&(kind.make)(rng, bytes));
            tree.add(&format!("assets/{folder}/{path}.json"), &text)?;
            if percent(rng, kind.patched_percent) {
                targets.push(Target { domain: domain.to_owned(), path });
            }
        }
        Ok(())
    }
}

/// Distinct file names without an extension, in a random tree of folders below `top`.
fn paths(rng: &mut Rng, top: &str, files: usize, files_per_folder: usize) -> Vec<String> {
    let mut folders = vec![top.to_owned()];
    for index in 0..files / files_per_folder {
        let parent = &folders[popular(rng, folders.len())];
        folders.push(format!("{parent}/{}{index}", word(rng)));
    }
    (0..files).map(|index| format!("{}/{}-{index}", pick(rng, &folders), word(rng))).collect()
}

fn write_patches(rng: &mut Rng, author: &Author, tree: &mut Tree, parent: &str, files: usize) -> io::Result<()> {
    let early_or_late = if author.queries { files / 5 } else { 0 };
    let phases =
        [("prepatches", early_or_late), ("patches", files - 2 * early_or_late), ("postpatches", early_or_late)];
    for (phase, files) in phases {
        for path in paths(rng, phase, files, 6) {
            let entries = long_tailed(rng, MEAN_ENTRIES) + rng.usize(1..3);
            let text = Style::random(rng, 25).airy().print(&author.patch_file(rng, entries));
            tree.add(&format!("{parent}/{path}.json"), &text)?;
        }
    }
    Ok(())
}

/// Patches and recipes for other mods, most of which are not in the pack.
fn write_compatibility(rng: &mut Rng, author: &Author, tree: &mut Tree, id: &str, files: usize) -> io::Result<()> {
    for (group, start) in (0..files).step_by(8).enumerate() {
        let other = if percent(rng, 45) { pick(rng, author.mods).clone() } else { word(rng) };
        let parent = format!("assets/{id}/compatibility/{other}");
        let files = (files - start).min(8);
        for index in 0..files {
            let name = format!("{id}-{group}-{index}.json");
            let (path, value) = if index % 4 == 3 {
                (format!("{parent}/recipes/{name}"), recipes(rng, 3000))
            } else {
                let entries = long_tailed(rng, MEAN_ENTRIES) + rng.usize(1..3);
                (format!("{parent}/patches/{name}"), author.patch_file(rng, entries))
            };
            tree.add(&path, &Style::random(rng, 25).airy().print(&value))?;
        }
    }
    Ok(())
}

fn write_master(rng: &mut Rng, author: &Author, root: &Path, modifiers: usize) -> io::Result<()> {
    let mut tree = Tree::Folder(root.join("custom"));
    let custom = several(modifiers, || author.modifier(rng));
    tree.add_json("master/master.json", &json!({"difficulty": "normal", "tempo": "normal", "custom": custom}))?;
    tree.add("master/difficulty/normal.json", "[]")?;
    tree.add("master/tempo/normal.json", "[]")?;
    tree.add_json("postpatches/server.json", &author.patch_file(rng, modifiers / 10 + 1))
}
