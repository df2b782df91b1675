//! Invented assets, each of about the size asked for.

use fastrand::Rng;
use serde_json::{Value, json};

use super::text::{decimal, word};

pub fn several(count: usize, make: impl FnMut() -> Value) -> Value {
    std::iter::repeat_with(make).take(count).collect()
}

pub fn stack(rng: &mut Rng) -> Value {
    let kind = if rng.bool() { "item" } else { "block" };
    json!({"type": kind, "code": word(rng), "quantity": {"avg": decimal(rng), "var": rng.u8(..4)}})
}

pub fn behavior(rng: &mut Rng) -> Value {
    json!({"name": word(rng), "properties": {"range": rng.u8(..32), "chance": decimal(rng)}})
}

/// A block, item, entity or setting: what most patches aim at.
pub fn definition(rng: &mut Rng, bytes: usize) -> Value {
    let textures: Value = (0..bytes.saturating_sub(700) / 65)
        .map(|index| {
            (
                format!("*-{}-{index}", word(rng)),
                json!({"base": format!("block/{}/{}", word(rng), word(rng)), "glow": rng.u8(..)}),
            )
        })
        .collect();
    json!({
        "code": word(rng),
        "maxstacksize": 1 << rng.u8(..7),
        "attributes": {"weight": decimal(rng), "handbook": {"groupBy": [word(rng)]}},
        "behaviors": several(rng.usize(2..4), || behavior(rng)),
        "drops": several(rng.usize(3..5), || stack(rng)),
        "texturesByType": textures,
    })
}

/// A list of at least two recipes.
pub fn recipes(rng: &mut Rng, bytes: usize) -> Value {
    several((bytes / 480).max(2), || {
        json!({
            "name": word(rng),
            "attributes": {"weight": decimal(rng)},
            "ingredients": several(3, || stack(rng)),
            "output": stack(rng),
        })
    })
}

pub fn shape(rng: &mut Rng, bytes: usize) -> Value {
    let elements = several(bytes / 640 + 1, || {
        let faces: Value = ["north", "east", "south", "west", "up", "down"]
            .into_iter()
            .map(|side| (side, json!({"texture": format!("#{}", word(rng)), "uv": several(4, || decimal(rng).into())})))
            .collect();
        let mut corner = || several(3, || decimal(rng).into());
        json!({"from": corner(), "to": corner(), "rotationOrigin": corner(), "name": word(rng), "faces": faces})
    });
    json!({"textureWidth": 16, "textureHeight": 16, "elements": elements})
}

/// A building: long runs of integers.
pub fn schematic(rng: &mut Rng, bytes: usize) -> Value {
    let mut run = |limit: u32| several(bytes / 15, || rng.u32(..limit).into());
    json!({"SizeX": 32, "SizeY": 16, "SizeZ": 32, "Indices": run(30_000_000), "BlockIds": run(9000)})
}

/// A language file: one flat object, with some text outside ASCII.
pub fn language(rng: &mut Rng, bytes: usize) -> Value {
    let accent = *super::pick(rng, &["", "", "é", "ßö", "жук", "石"]);
    (0..bytes / 75 + 1)
        .map(|index| {
            let words: Vec<String> = (0..rng.usize(1..11)).map(|_| word(rng)).collect();
            (format!("block-{}-{index}", word(rng)), words.join(" ") + accent)
        })
        .collect()
}
