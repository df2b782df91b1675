//! A plain tree of small settings files, one for each animal and topic, tuned by a master config.

use std::io;
use std::path::Path;

use fastrand::Rng;
use serde_json::{Value, json};

use super::content::{several, stack};
use super::patches::operator;
use super::text::{decimal, word};
use super::tree::Tree;
use super::{Recipe, TREES_MANIFEST};

const TOPICS: [&str; 8] = ["attributes", "breeding", "diet", "grazing", "loot", "produce", "taming", "tasks"];
const PRESETS: [&str; 6] =
    ["difficulty/easy", "difficulty/normal", "difficulty/hard", "tempo/fast", "tempo/normal", "tempo/slow"];

pub fn generate(recipe: &Recipe, rng: &mut Rng, root: &Path) -> io::Result<String> {
    let mut default = Tree::Folder(root.join("default"));
    let animals: Vec<String> = (0..recipe.count(65)).map(|index| format!("{}{index}", word(rng))).collect();
    let (farm, wild) = animals.split_at(animals.len() / 8);
    for (family, animals) in [("minecraft", farm), ("animania", wild)] {
        default.add_json(&format!("animal/{family}/animal.json"), &animals.into())?;
        for (animal, topic) in animals.iter().flat_map(|animal| TOPICS.map(|topic| (animal, topic))) {
            default.add_json(&format!("{topic}/{family}/{animal}.json"), &settings(rng))?;
        }
    }
    for preset in PRESETS {
        let entries = TOPICS[..4].iter().map(|topic| entry(rng, topic)).collect();
        default.add_json(&format!("master/{preset}.json"), &entries)?;
    }
    default.add_json("master/master.json", &json!({"difficulty": "normal", "tempo": "normal"}))?;
    let master = json!({"difficulty": "easy", "tempo": "fast", "custom": [entry(rng, "produce")]});
    Tree::Folder(root.join("custom")).add_json("master/master.json", &master)?;
    Ok(TREES_MANIFEST.to_owned())
}

fn settings(rng: &mut Rng) -> Value {
    let items = several(rng.usize(1..8), || stack(rng));
    json!({"delay": rng.u32(100..24_000), "appetite": decimal(rng), "speed": {"value": decimal(rng)}, "items": items})
}

fn entry(rng: &mut Rng, topic: &str) -> Value {
    let modifier = json!({"delay": operator(rng), "items": [{"quantity": {"avg": operator(rng)}}]});
    json!({"domain": "default", "pattern": format!("{topic}/*.json"), "modifier": modifier})
}
