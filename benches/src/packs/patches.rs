//! Patch entries and modifiers, mixed as they are in a large server's pack.

use fastrand::Rng;
use serde_json::{Value, json};

use super::content::{behavior, several, stack};
use super::text::{decimal, word};
use super::{percent, pick, popular};

/// How many world settings the conditions ask for. The manifest turns on every third.
pub const SETTINGS: usize = 30;

/// An asset that patches aim at.
pub struct Target {
    pub domain: String,
    /// Without `.json`.
    pub path: String,
}

impl Target {
    /// The pointer of an object in it that has `attributes`, and the key of that object's list of stacks.
    fn anchor(&self, rng: &mut Rng) -> (String, &'static str) {
        if self.is_recipe() { (format!("/{}", rng.u8(..2)), "ingredients") } else { (String::new(), "drops") }
    }

    fn is_recipe(&self) -> bool {
        self.path.starts_with("recipes/")
    }
}

pub struct Author<'a> {
    pub targets: &'a [Target],
    pub mods: &'a [String],
    /// Whether two entries in five use JPath.
    pub queries: bool,
}

impl Author<'_> {
    /// A patch file. Like real ones, it stays with one target for a few entries.
    pub fn patch_file(&self, rng: &mut Rng, entries: usize) -> Value {
        let mut target = self.target(rng);
        several(entries, || {
            if percent(rng, 35) {
                target = self.target(rng);
            }
            let mut entry = if self.queries && percent(rng, 40) { query(rng, target) } else { edit(rng, target) };
            entry["file"] = file(rng, target).into();
            self.gate(rng, &mut entry);
            entry
        })
    }

    fn target(&self, rng: &mut Rng) -> &Target {
        let index = if rng.bool() { popular(rng, self.targets.len()) } else { rng.usize(..self.targets.len()) };
        &self.targets[index]
    }

    fn gate(&self, rng: &mut Rng, entry: &mut Value) {
        if percent(rng, 65) {
            entry["side"] = (*pick(rng, &["server", "Server"])).into();
        }
        if percent(rng, 2) {
            entry["enabled"] = false.into();
        }
        if percent(rng, 31) {
            let id = if percent(rng, 20) { pick(rng, self.mods).clone() } else { word(rng) };
            entry["dependsOn"] =
                if percent(rng, 12) { json!([{"modid": id, "invert": true}]) } else { json!([{"modid": id}]) };
        }
        if percent(rng, 6) {
            let when = format!("setting{}", rng.usize(..SETTINGS));
            entry["condition"] = if percent(rng, 4) {
                json!({"when": when, "useValue": true})
            } else {
                json!({"when": when, "isValue": "true"})
            };
        }
    }

    /// A master config's entry for one file or one folder.
    pub fn modifier(&self, rng: &mut Rng) -> Value {
        let target = self.target(rng);
        let pattern = match target.path.rsplit_once('/') {
            Some((folder, _)) if percent(rng, 20) => format!("assets/{}/{folder}/*.json", target.domain),
            _ => format!("assets/{}/{}.json", target.domain, target.path),
        };
        let change = json!({"attributes": {"weight": operator(rng)}});
        let modifier = if target.is_recipe() { json!([change]) } else { change };
        let phase = pick(rng, &["pre", "normal", "normal", "post"]);
        json!({"domain": pick(rng, &["all", "all", "default", "custom"]), "pattern": pattern, "modifier": modifier, "phase": phase})
    }
}

pub fn operator(rng: &mut Rng) -> Value {
    json!({"operation": pick(rng, &["=", "+", "*"]), "value": f64::from(rng.u8(2..8)) / 4.0})
}

/// The `file` of an entry: mostly right, sometimes missing, seldom a wildcard.
fn file(rng: &mut Rng, Target { domain, path }: &Target) -> String {
    match rng.u32(..1000) {
        0..2 => format!("{domain}:{}*", &path[..path.rfind('/').map_or(0, |slash| slash + 1)]),
        2..45 => format!("{domain}:{path}-old.json"),
        45..400 => format!("{domain}:{path}"),
        _ => format!("{domain}:{path}.json"),
    }
}

/// The operation of an entry that uses a plain pointer.
fn edit(rng: &mut Rng, target: &Target) -> Value {
    let (at, list) = target.anchor(rng);
    let (index, key) = (rng.u8(..3), word(rng));
    let (op, path, value) = match rng.u32(..1000) {
        0..130 => ("add", format!("{at}/{list}/-"), stack(rng)),
        130..170 => ("add", format!("{at}/{list}/{index}"), stack(rng)),
        170..385 => ("add", format!("{at}/{list}/{index}/{key}"), behavior(rng)),
        385..530 => ("addmerge", format!("{at}/attributes"), json!({key: several(rng.usize(1..9), || behavior(rng))})),
        530..668 => ("addmerge", format!("{at}/{list}"), several(rng.usize(1..9), || stack(rng))),
        668..830 => ("replace", format!("{at}/{list}/{index}/quantity/avg"), decimal(rng).into()),
        830..880 => ("replace", format!("{at}/attributes/weight"), decimal(rng).into()),
        880..908 => ("replace", format!("{at}/{key}/{index}"), stack(rng)),
        908..972 => ("addeach", format!("{at}/{list}/-"), several(rng.usize(2..12), || stack(rng))),
        972..999 => return json!({"op": "remove", "path": format!("{at}/{list}/{index}")}),
        _ => return json!({"op": "move", "fromPath": format!("{at}/{list}/{index}"), "path": format!("{at}/{key}")}),
    };
    json!({"op": op, "path": path, "value": value})
}

/// The operation of an entry that uses JPath.
fn query(rng: &mut Rng, target: &Target) -> Value {
    let list = if target.is_recipe() { "$[*].ingredients" } else { "$.drops" };
    let (op, path, append, value) = match rng.u32(..100) {
        0..35 => ("replace", format!("{list}[?(@.type == 'item')]"), "/quantity/avg", decimal(rng).into()),
        35..55 => ("add", format!("{list}[?(@.quantity.avg > 8 && @.quantity.var < 3)]"), "/rare", true.into()),
        55..70 => ("addmerge", "$..attributes".to_owned(), "", json!({word(rng): rng.u8(..)})),
        70..85 => ("replace", format!("{list}[?(@.code =~ /^[a-k].*o/)].quantity.var"), "", rng.u8(..4).into()),
        85..95 => ("replace", "$..quantity.var".to_owned(), "", rng.u8(..4).into()),
        _ => return json!({"op": "remove", "path": format!("{list}[?(@.quantity.avg < 2)]"), "patchMultiple": true}),
    };
    json!({"op": op, "path": path, "pathAppend": append, "value": value, "patchMultiple": true})
}
