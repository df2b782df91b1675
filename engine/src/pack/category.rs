//! The game's asset categories, and the names of assets.

use super::Loader;
use crate::edit::patch::{BOTH_SIDES, CLIENT, SERVER};

#[derive(Clone, Copy, Debug)]
pub struct Category {
    pub sides: i32,
    /// Theme mods may not change how the game plays.
    pub open_to_themes: bool,
}

/// A category that exists only while the mod [`JSON_PATCHES_LIB`] is loaded.
pub const JSON_PATCHES: &str = "jsonpatches";
pub const JSON_PATCHES_LIB: &str = "jsonpatcheslib";

/// Each category's name, its sides, and whether it is open to themes.
const CATEGORIES: [(&str, i32, bool); 20] = [
    ("blocktypes", SERVER, false),
    ("itemtypes", SERVER, false),
    ("entities", SERVER, false),
    ("recipes", SERVER, false),
    ("worldgen", SERVER, false),
    ("dialog", CLIENT, true),
    ("music", CLIENT, true),
    ("shaders", CLIENT, true),
    ("shaderincludes", CLIENT, true),
    ("config", BOTH_SIDES, true),
    ("lang", BOTH_SIDES, true),
    ("patches", BOTH_SIDES, true),
    ("shapes", BOTH_SIDES, true),
    ("sounds", BOTH_SIDES, true),
    ("textures", BOTH_SIDES, true),
    ("worldproperties", BOTH_SIDES, false),
    ("compatibility", BOTH_SIDES, false),
    ("prepatches", BOTH_SIDES, false),
    ("postpatches", BOTH_SIDES, false),
    (JSON_PATCHES, BOTH_SIDES, false),
];

impl Category {
    /// Under either loader.
    pub fn names<'n>() -> impl Iterator<Item = &'n str> {
        CATEGORIES.iter().map(|(name, ..)| *name)
    }

    pub fn named(name: &str, loader: Loader) -> Option<Self> {
        let &(_, sides, open_to_themes) = CATEGORIES.iter().find(|(known, ..)| *known == name)?;
        let exists = loader.has_phases() || !matches!(name, "prepatches" | "postpatches");
        exists.then_some(Self { sides, open_to_themes })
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

/// Appends bytes that sort as [`sort_units`] do.
pub fn push_sort_key(name: &str, key: &mut Vec<u8>) {
    if name.is_ascii() {
        return key.extend(name.bytes().map(|byte| byte.to_ascii_uppercase()));
    }
    for unit in sort_units(name) {
        match unit.to_be_bytes() {
            [0, ascii @ ..0x80] => key.push(ascii),
            [high, low] => key.extend([0x80, high, low]),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sort_keys_order_as_the_units_do() {
        let (letters, mut random) =
            (['a', 'B', '_', '\u{7F}', 'é', 'ÿ', 'Ā', 'ı', '\u{FF21}', '😀'], fastrand::Rng::with_seed(1));
        for _ in 0..5000 {
            let [a, b] =
                [(); 2].map(|()| (0..random.usize(..4)).filter_map(|_| random.choice(letters)).collect::<String>());
            let mut keys = [Vec::new(), Vec::new()];
            push_sort_key(&a, &mut keys[0]);
            push_sort_key(&b, &mut keys[1]);
            assert_eq!(keys[0].cmp(&keys[1]), sort_units(&a).cmp(sort_units(&b)), "{a} and {b}");
        }
    }
}
