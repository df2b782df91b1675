//! The settings that a definition declares.

use ahash::{AHashMap, AHashSet};
use strum::{EnumString, VariantNames};

use super::definition::{Definition, field, members};
use crate::diagnostic::{Code, Diagnostic};
use crate::edit::library::{ResultKind, UsedSetting, number_of};
use crate::edit::modifier::text_of;
use crate::json::{Member, Value};

/// In the order in which the object form is read.
#[derive(Clone, Copy, Debug, PartialEq, Eq, EnumString, VariantNames)]
#[strum(serialize_all = "lowercase")]
pub(super) enum Kind {
    Boolean,
    Integer,
    Float,
    Number,
    String,
    Other,
    Color,
}

pub(super) struct Setting<'w> {
    pub current: UsedSetting<'w>,
    /// Its key in the saved file. `None` for a constant.
    pub name: Option<&'w str>,
    pub kind: Kind,
    /// As it is written.
    pub default: Value<'w>,
    /// If it has one, its default and its saved value are keys of this.
    pub mapping: Option<Value<'w>>,
}

#[derive(Default)]
pub(super) struct Settings<'w> {
    pub all: Vec<Setting<'w>>,
    by_code: AHashMap<&'w str, usize>,
    /// The library stops on the definition before it comes to the saved file.
    pub is_cut_short: bool,
}

impl Setting<'_> {
    /// `None` for a setting that formulas do not see. The inner `None` is a value that counts as 0.
    pub fn number(&self) -> Option<Option<f32>> {
        let value = &self.current.value;
        Some(match self.kind {
            Kind::Boolean => number_of(value, ResultKind::Boolean),
            _ if matches!(value, Value::Bool(_)) && matches!(self.kind, Kind::Integer | Kind::Float | Kind::Number) => {
                None
            }
            Kind::Integer => number_of(value, ResultKind::Integer).map(f32::trunc),
            Kind::Float | Kind::Number => number_of(value, ResultKind::Float),
            Kind::String | Kind::Other | Kind::Color => return None,
        })
    }
}

/// What is wrong, and the text of the definition to point at.
type Fault<'w> = (String, &'w str);

impl<'w> Settings<'w> {
    pub fn get(&self, code: &str) -> Option<&Setting<'w>> {
        self.by_code.get(code).map(|&at| &self.all[at])
    }

    pub fn codes(&self) -> impl Iterator<Item = &'w str> {
        self.all.iter().map(|setting| setting.current.code)
    }

    fn push(&mut self, setting: Setting<'w>) -> Result<(), Fault<'w>> {
        let code = setting.current.code;
        if self.by_code.contains_key(code) {
            return Err((format!("the code `{code}` is used twice"), code));
        }
        self.by_code.insert(code, self.all.len());
        self.all.push(setting);
        Ok(())
    }

    fn declare(&mut self, code: &'w str, kind: Kind, block: &Value<'w>) -> Result<(), Fault<'w>> {
        let default = field(block, "default").cloned().unwrap_or_default();
        let mapping =
            block.get("mapping").filter(|mapping| mapping.as_object().is_some() && default.as_str().is_some());
        let value = match mapping.zip(default.as_str()) {
            Some((mapping, key)) => {
                mapping.get(key).ok_or_else(|| (format!("the default of `{code}` is not in its `mapping`"), key))?
            }
            None => &default,
        };
        let current = UsedSetting { code, value: value.clone(), saved_in: None };
        let name = Some(field(block, "name").and_then(Value::as_str).unwrap_or(code));
        self.push(Setting { current, name, kind, mapping: mapping.cloned(), default })
    }

    fn read(&mut self, root: &Value<'w>) -> Result<(), Fault<'w>> {
        let listed = field(root, "settings").unwrap_or(&Value::Null);
        for block in listed.as_array().unwrap_or_default() {
            let kind = field(block, "type").and_then(Value::as_str).unwrap_or_default();
            if kind != "separator" {
                let code = block.get("code").and_then(Value::as_str);
                let code = code.ok_or_else(|| ("a setting has no `code`".to_owned(), kind))?;
                self.declare(code, kind.parse().unwrap_or(Kind::Other), block)?;
            }
        }
        for (kind, member) in by_kind(listed) {
            self.declare(member.key, kind, &member.value)?;
        }
        for member in root.get("constants").into_iter().flat_map(members) {
            let current = UsedSetting { code: member.key, value: member.value.clone(), saved_in: None };
            self.push(Setting { current, name: None, kind: Kind::Other, default: Value::Null, mapping: None })?;
        }
        Ok(())
    }
}

/// The settings of the object form.
fn by_kind<'v, 'w>(listed: &'v Value<'w>) -> impl Iterator<Item = (Kind, &'v Member<'w>)> {
    let groups = Kind::VARIANTS.iter().filter_map(|name| name.parse::<Kind>().ok().zip(listed.get(name)));
    groups.flat_map(|(kind, group)| members(group).map(move |member| (kind, member)))
}

/// The library tells equal weights apart by adding a trifle, which is lost on a weight of 1 or more.
fn repeated_weight<'w>(root: &Value<'w>) -> Option<Fault<'w>> {
    let mut seen = AHashSet::new();
    by_kind(field(root, "settings")?).find_map(|(_, member)| {
        let written = field(&member.value, "weight")?;
        let weight = number_of(written, ResultKind::Float)?;
        (weight >= 1.0 && !seen.insert(weight.to_bits()))
            .then(|| (format!("two settings have the weight {weight}"), text_of(written).unwrap_or(member.key)))
    })
}

/// The settings with their defaults, as far as the library gets.
pub(super) fn declared<'w>(definition: &Definition<'_, 'w>, problems: &mut Vec<Diagnostic>) -> Settings<'w> {
    let mut settings = Settings::default();
    let fault = match settings.read(&definition.root) {
        Err(fault) => Some((fault, "ignores this mod's saved settings, and does not know those declared after this")),
        Ok(()) => repeated_weight(&definition.root).map(|fault| (fault, "ignores this mod's saved settings")),
    };
    if let Some(((problem, text), effect)) = fault {
        let problem = Diagnostic::error(Code::BadDefinition, format!("ConfigLib {effect}, because {problem}"));
        problems.push(definition.blame(problem.with_help("correct the setting, or tell the mod's author"), text));
        settings.is_cut_short = true;
    }
    settings
}
