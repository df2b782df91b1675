//! The game's asset categories, and the names of assets.

use super::Loader;
use crate::edit::patch::{BOTH_SIDES, CLIENT, SERVER};

#[derive(Clone, Copy, Debug)]
pub struct Category {
    pub sides: i32,
    /// Theme mods may not change how the game plays.
    pub open_to_themes: bool,
}

impl Category {
    pub fn named(name: &str, loader: Loader) -> Option<Self> {
        let (sides, open_to_themes) = match name {
            "blocktypes" | "itemtypes" | "entities" | "recipes" | "worldgen" => (SERVER, false),
            "dialog" | "music" | "shaders" | "shaderincludes" => (CLIENT, true),
            "config" | "lang" | "patches" | "shapes" | "sounds" | "textures" => (BOTH_SIDES, true),
            "worldproperties" | "compatibility" => (BOTH_SIDES, false),
            "prepatches" | "postpatches" if loader == Loader::PatchWars => (BOTH_SIDES, false),
            _ => return None,
        };
        Some(Self { sides, open_to_themes })
    }

    /// The category of a path inside a domain, such as `blocktypes/x.json`.
    pub fn of(path: &str, loader: Loader) -> Option<Self> {
        Self::named(path.split('/').next()?, loader)
    }
}

/// Splits `assets/<domain>/<rest>`.
pub fn split_asset(path: &str) -> Option<(&str, &str)> {
    path.strip_prefix("assets/")?.split_once('/')
}

pub fn asset_path(domain: &str, rest: &str) -> String {
    ["assets/", domain, "/", rest].concat()
}

/// An output path as the game's users write it: `domain:path` for an asset.
pub fn asset_name(path: &str) -> String {
    split_asset(path).map_or_else(|| path.to_owned(), |(domain, rest)| [domain, ":", rest].concat())
}

/// Orders names as Windows lists them and the game sorts mods: by upper-cased UTF-16 units.
pub fn sort_units(name: &str) -> impl Iterator<Item = u16> {
    name.encode_utf16().map(|unit| match char::from_u32(unit.into()) {
        Some(letter) if letter.is_ascii() => letter.to_ascii_uppercase() as u16,
        Some(letter) if letter.to_uppercase().len() == 1 => {
            letter.to_uppercase().next().map_or(unit, |upper| upper as u16)
        }
        _ => unit,
    })
}
