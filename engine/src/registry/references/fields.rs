//! Reads a tree as the game fills its objects from one, and notes the references in it that fail.

use bumpalo::Bump;

use super::facts::{ClassField, Facts, Link, Miss, Unknown, Usage, Wanted, keep};
use super::wildcards::Wildcards;
use crate::json::Value;
use crate::registry::{Class, Place, Places, full_code, split_code};

/// A file with no variants: recipes, a trade list or a part of world generation.
pub struct Document<'t, 'a> {
    pub(super) root: &'t Value<'t>,
    pub(super) codes: &'t Wildcards<'t, 'a>,
    asset: &'t str,
    home: &'t str,
    places: Places<'t, 't>,
    lasting: &'a Bump,
    pub facts: Facts<'a>,
}

/// The name is in any case, and the last spelling counts. Null is the same as no field.
pub(super) fn field<'t>(object: &'t Value<'t>, name: &str) -> Option<&'t Value<'t>> {
    let member = object.as_object()?.iter().rev().find(|member| member.key.eq_ignore_ascii_case(name))?;
    Some(&member.value).filter(|value| !matches!(value, Value::Null))
}

pub(super) fn elements<'t>(object: &'t Value<'t>, name: &str) -> &'t [Value<'t>] {
    field(object, name).and_then(Value::as_array).unwrap_or_default()
}

/// What a field of the type text holds.
pub(super) fn text<'t>(value: &Value<'t>) -> Option<&'t str> {
    match *value {
        Value::String(text) | Value::Integer(text) | Value::Float(text) => Some(text),
        Value::Bool(flag) => Some(if flag { "true" } else { "false" }),
        _ => None,
    }
}

pub(super) fn text_field<'t>(object: &'t Value<'t>, name: &str) -> Option<&'t str> {
    field(object, name).and_then(text)
}

/// `None` if there is no such list, which differs from an empty one.
pub(super) fn text_list<'t>(object: &'t Value<'t>, name: &str) -> Option<impl Iterator<Item = &'t str>> {
    Some(field(object, name)?.as_array()?.iter().filter_map(text))
}

/// What the `type` of a stack means. The game also takes the numbers of the two classes.
pub(super) fn class_named(name: &str) -> Option<Class> {
    match name.trim() {
        name if name.eq_ignore_ascii_case("item") || name == "1" => Some(Class::Item),
        name if name.eq_ignore_ascii_case("block") || name == "0" => Some(Class::Block),
        _ => None,
    }
}

pub(super) fn class_of(stack: &Value) -> Option<Class> {
    text_field(stack, "type").map_or(Some(Class::Block), class_named)
}

impl<'t, 'a> Document<'t, 'a> {
    /// The facts will borrow from `lasting`, and not from the tree.
    pub fn new(asset: &'t str, root: &'t Value<'t>, codes: &'t Wildcards<'t, 'a>, lasting: &'a Bump) -> Self {
        Self {
            root,
            codes,
            asset,
            home: split_code(asset).0,
            places: Places::new(root),
            lasting,
            facts: Facts::default(),
        }
    }

    /// For a compatibility file, whose codes are not in the domain of its name.
    pub fn with_home(self, home: &'t str) -> Self {
        Self { home, ..self }
    }

    pub(super) fn domain(&self) -> &'t str {
        self.home
    }

    pub(super) fn place(&self, value: &Value) -> Place<'a> {
        keep(&Place { asset: self.asset, steps: self.places.steps_to(value) }, self.lasting)
    }

    /// Notes that the text `at` names the `unknown` things, if there are any.
    pub(super) fn miss(
        &mut self,
        at: &Value,
        usage: Usage,
        wanted: Wanted,
        unknown: Vec<Unknown>,
    ) -> Option<&mut Miss<'a>> {
        if unknown.is_empty() {
            return None;
        }
        let miss = self.describe(at, usage, wanted, unknown);
        self.facts.misses.push(miss);
        self.facts.misses.last_mut()
    }

    fn describe(&self, at: &Value, usage: Usage, wanted: Wanted, unknown: Vec<Unknown>) -> Miss<'a> {
        let written = text(at).unwrap_or_default().to_owned();
        Miss {
            place: self.place(at),
            written,
            usage,
            wanted,
            class_field: ClassField::Fixed,
            unknown,
            is_partial: false,
        }
    }

    /// What to report of a stack whose code becomes the `unknown` ones, if there are any.
    pub(super) fn miss_of_stack(&self, stack: &Value, usage: Usage, unknown: Vec<Unknown>) -> Option<Miss<'a>> {
        if unknown.is_empty() {
            return None;
        }
        let class_field = field(stack, "type").map_or(ClassField::Absent, |at| ClassField::Written(self.place(at)));
        Some(Miss {
            class_field,
            ..self.describe(field(stack, "code")?, usage, Wanted::Code(class_of(stack)?), unknown)
        })
    }

    /// Looks a stack up exactly: `*` and braces are ordinary characters.
    pub(super) fn stack(&mut self, stack: &Value, usage: Usage) {
        let (Some(written), Some(class)) = (text_field(stack, "code"), class_of(stack)) else { return };
        let code = full_code(written, self.domain());
        if !self.codes.registry.contains(class, &code) {
            let miss = self.miss_of_stack(stack, usage, vec![Unknown { code, source: None }]);
            self.facts.misses.extend(miss);
        }
    }

    pub(super) fn link(&mut self, at: &Value, usage: Usage, asset: String) {
        let written = text(at).unwrap_or_default().to_owned();
        self.facts.links.push(Link { place: self.place(at), written, usage, asset });
    }
}
