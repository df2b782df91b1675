//! World properties: lists of states that many types share.

use ahash::AHashMap;
use bumpalo::Bump;

use super::code::{full_code, split_code};
use super::fault::{Fault, FaultKind};
use super::inherit::Origin;
use super::merge::{field, member_named};
use super::place::{Place, Places};
use crate::json::Value;

#[derive(Debug)]
pub struct Property<'a> {
    pub asset: &'a str,
    /// The path of its inner `code`.
    pub name: &'a str,
    /// `None` if the file has no `variants`.
    pub states: Option<Vec<&'a str>>,
    /// How the file spells `variants`.
    pub variants_key: &'a str,
}

#[derive(Debug, Default)]
pub struct Properties<'a> {
    /// By a name such as `game:block/rock`.
    by_name: AHashMap<String, Property<'a>>,
    /// The name of the last file that has states, by its domain and inner code.
    by_inner_code: AHashMap<(&'a str, &'a str), String>,
}

impl<'a> Properties<'a> {
    /// `files` are in the order of the game's asset table.
    pub(super) fn read(arena: &'a Bump, files: &[Origin<'a>], faults: &mut Vec<Fault<'a>>) -> Self {
        let mut properties = Self::default();
        for file in files {
            let (domain, path) = split_code(file.asset);
            let Some(path) = path.strip_prefix("worldproperties/").and_then(|path| path.strip_suffix(".json")) else {
                continue;
            };
            let Some(property) = read_property(arena, file, faults) else { continue };
            let name = format!("{domain}:{path}");
            if property.states.is_some() {
                properties.by_inner_code.insert((domain, property.name), name.clone());
            }
            properties.by_name.insert(name, property);
        }
        properties
    }

    pub fn get(&self, name: &str) -> Option<&Property<'a>> {
        self.by_name.get(name)
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.by_name.keys().map(String::as_str)
    }

    /// The file whose states a multiplying group gets when it asks for `property`.
    pub fn serving<'p>(&'p self, property: &'p Property<'a>) -> &'p Property<'a> {
        let name = self.by_inner_code.get(&(split_code(property.asset).0, property.name));
        name.and_then(|name| self.get(name)).unwrap_or(property)
    }
}

fn read_property<'a>(arena: &'a Bump, file: &Origin<'a>, faults: &mut Vec<Fault<'a>>) -> Option<Property<'a>> {
    let places = Places::new(file.root);
    let mut report = |value: &Value, kind| {
        faults.push(Fault { place: Place { asset: file.asset, steps: places.steps_to(value) }, kind });
    };
    let code_of = |object: &Value<'a>| {
        let text = field(object, "code")?.as_str().filter(|text| !text.is_empty())?;
        Some(&*arena.alloc_str(split_code(&full_code(text, "game")).1))
    };
    if file.root.as_object().is_none() {
        report(file.root, FaultKind::NotAnObject);
        return None;
    }
    let variants = match field(file.root, "variants") {
        None | Some(Value::Null) => None,
        Some(Value::Array(variants)) => Some(*variants),
        Some(other) => {
            report(other, FaultKind::WrongKind { field: "variants", expected: "a list" });
            return None;
        }
    };
    let Some(name) = code_of(file.root) else {
        report(file.root, FaultKind::PropertyWithoutCode);
        return None;
    };
    let states = variants.map(|variants| {
        let state = |(at, variant): (usize, &Value<'a>)| {
            let code = code_of(variant);
            match code {
                None if at + 1 == variants.len() => report(variant, FaultKind::LastVariantWithoutCode),
                None => report(variant, FaultKind::VariantWithoutCode),
                Some(_) => {}
            }
            code
        };
        variants.iter().enumerate().filter_map(state).collect()
    });
    let variants_key = member_named(file.root, "variants").map_or("", |member| member.key);
    Some(Property { asset: file.asset, name, states, variants_key })
}
