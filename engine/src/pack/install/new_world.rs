//! The settings that a new world would get: declared defaults, then its play style, then the server's wishes.

use std::collections::BTreeMap;

use bumpalo::Bump;

use super::data::{DataFolder, field};
use crate::diagnostic::{Diagnostic, Severity, SourceText};
use crate::edit::modifier::text_of;
use crate::edit::patch::fields;
use crate::json::{self, Dialect, Value};
use crate::pack::Setting;
use crate::pack::mods::Mod;

/// The game's own settings, which are in its code: name, type, default, and then a column for each play style.
const GAME_SETTINGS: &str = include_str!("world-settings.tsv");
const DEFAULT_PLAY_STYLE: &str = "surviveandbuild";

#[derive(Default)]
struct Declarations<'a> {
    /// By the name in lower case.
    settings: BTreeMap<String, Declared<'a>>,
    /// What the chosen play style sets.
    style: Vec<(&'a str, Value<'a>)>,
}

struct Declared<'a> {
    name: &'a str,
    data_type: String,
    default: &'a str,
}

pub(super) fn settings(data: &DataFolder, mods: &[Mod], problems: &mut Vec<Diagnostic>) -> BTreeMap<String, Setting> {
    let arena = Bump::new();
    let style = data.play_style.as_deref().unwrap_or(DEFAULT_PLAY_STYLE);
    let mut declarations = Declarations::default();
    for found in mods {
        if found.is_built_in() && found.id == "survival" {
            declarations.add_games(style);
        } else if let Err(mut problem) = declarations.add_mods(found, style, &arena) {
            problem.severity = Severity::Warning;
            problem.message = format!("the mod's world settings are unknown: {}", problem.message);
            problems.push(problem.in_mod(&found.id));
        }
    }
    let parse = |text| Some(json::parse(&arena, text, Dialect::Game).ok()?.root);
    let asked = data.new_world.iter().filter_map(|(name, value)| Some((name.as_str(), parse(value)?)));
    let Declarations { settings: declared, style } = declarations;
    let mut settings: BTreeMap<_, _> =
        declared.values().map(|one| (one.name.to_owned(), one.typed(&Value::String(one.default)))).collect();
    for (name, value) in style.into_iter().chain(asked) {
        if let Some(one) = declared.get(&name.to_lowercase()) {
            settings.insert(one.name.to_owned(), one.typed(&value));
        }
    }
    settings
}

impl<'a> Declarations<'a> {
    fn declare(&mut self, name: &'a str, data_type: &str, default: &'a str) {
        self.settings.insert(name.to_lowercase(), Declared { name, data_type: data_type.to_lowercase(), default });
    }

    fn add_games(&mut self, style: &str) {
        let mut rows = GAME_SETTINGS.lines().map(|line| line.split('\t').collect::<Vec<_>>());
        let column = rows.next().and_then(|titles| (3..titles.len()).find(|&at| titles[at] == style));
        for row in rows {
            self.declare(row[0], row[1], row[2]);
            let value = column.and_then(|column| row.get(column)).filter(|value| !value.is_empty());
            self.style.extend(value.map(|value| (row[0], Value::String(value))));
        }
    }

    fn add_mods(&mut self, found: &'a Mod, style: &str, arena: &'a Bump) -> Result<(), Box<Diagnostic>> {
        let (Some(store), Some(file)) = (&found.store, &found.world_config_file) else { return Ok(()) };
        let text = store.read(arena, file).map_err(|error| store.failure("read", file, &error))?.text(arena);
        let document = json::parse(arena, text, Dialect::Game)
            .map_err(|error| error.to_diagnostic(&store.display(file), &SourceText::new(text)))?;
        let list = |key| field(&document.root, &[key]).and_then(Value::as_array).unwrap_or_default();
        let text = |entry: &Value<'a>, key| field(entry, &[key]).and_then(text_of);
        for entry in list("worldConfigAttributes") {
            if let Some(name) = text(entry, "code") {
                self.declare(name, text(entry, "dataType").unwrap_or("string"), text(entry, "default").unwrap_or(""));
            }
        }
        for entry in list("playStyles").iter().filter(|entry| text(entry, "code") == Some(style)) {
            let members =
                field(entry, &["worldConfig"]).and_then(Value::as_object).into_iter().flat_map(|all| all.iter());
            self.style.extend(members.map(|member| (member.key, member.value.clone())));
        }
        Ok(())
    }
}

impl Declared<'_> {
    /// A value that does not fit the type gives the default.
    fn typed(&self, value: &Value) -> Setting {
        let number = |value: &Value| text_of(value)?.trim().parse().ok().filter(|number: &f64| number.is_finite());
        let default = Value::String(self.default);
        let given_number = || number(value).or_else(|| number(&default)).unwrap_or(0.0);
        Setting::Json(match &*self.data_type {
            "bool" => fields::flag(value).or_else(|| fields::flag(&default)).unwrap_or(false).to_string(),
            "intinput" | "intrange" => (given_number() as i32).to_string(),
            "doubleinput" | "doublerange" => given_number().to_string(),
            _ => return Setting::Text(value.as_str().unwrap_or(self.default).to_owned()),
        })
    }
}
