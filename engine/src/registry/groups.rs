//! Turns `variantgroups` into the axes whose product is a type's variants.

use bumpalo::Bump;

use super::code::full_code;
use super::fault::{FaultKind, Found, Limit};
use super::merge::field;
use super::properties::Properties;
use crate::edit::patch::fields::named_number;
use crate::json::Value;

const ADD: i32 = 0;
const MULTIPLY: i32 = 1;
const SELECTIVE_MULTIPLY: i32 = 2;

/// One part of a variant: `wood` is `oak`.
#[derive(Clone, Copy, Debug)]
pub struct State<'a> {
    pub name: &'a str,
    pub state: &'a str,
    /// The state as it is listed, or the name of the property that lists it.
    pub source: &'a Value<'a>,
    pub property: Option<InProperty<'a>>,
}

/// Where a property file lists a state.
#[derive(Clone, Copy, Debug)]
pub struct InProperty<'a> {
    pub asset: &'a str,
    pub variants_key: &'a str,
    pub index: usize,
}

/// What a variant takes from one axis: one state, or several if a selective group refined it.
pub type Choice<'a> = &'a [State<'a>];

#[derive(Debug, Default)]
pub struct Axes<'a> {
    /// Variants that stand alone, before the product.
    pub extras: Vec<Choice<'a>>,
    pub axes: Vec<(&'a str, Vec<Choice<'a>>)>,
}

pub struct Group<'a> {
    source: &'a Value<'a>,
    code: Option<&'a str>,
    states: Option<&'a [Value<'a>]>,
    property: Option<&'a Value<'a>>,
    properties: &'a [Value<'a>],
    on_variant: Option<&'a str>,
    combine: i32,
}

/// A scalar as the game turns it into text. `None` for null and containers.
fn text_of<'a>(arena: &'a Bump, value: &Value<'a>) -> Option<&'a str> {
    match *value {
        Value::String(text) | Value::Integer(text) => Some(text),
        Value::Bool(flag) => Some(if flag { "True" } else { "False" }),
        _ => value.as_number().map(|number| &*arena.alloc_str(&number.to_f64().to_string())),
    }
}

/// The elements of a field that must be a list or null, and whose elements must be null or pass `fits`.
pub fn list<'a>(
    value: Option<&'a Value<'a>>,
    field: &'static str,
    expected: &'static str,
    fits: impl Fn(&Value) -> bool,
) -> Result<Option<&'a [Value<'a>]>, Found<'a>> {
    let wrong = match value {
        None | Some(Value::Null) => return Ok(None),
        Some(Value::Array(elements)) => match elements.iter().find(|&one| !fits(one) && !matches!(one, Value::Null)) {
            Some(wrong) => wrong,
            None => return Ok(Some(elements)),
        },
        Some(wrong) => wrong,
    };
    Err((wrong, FaultKind::WrongKind { field, expected }))
}

impl<'a> Group<'a> {
    pub fn read(arena: &'a Bump, source: &'a Value<'a>) -> Result<Self, Found<'a>> {
        let wrong = |value, field, expected| Err((value, FaultKind::WrongKind { field, expected }));
        if source.as_object().is_none() {
            return wrong(source, "variantgroups", "a list of objects");
        }
        for name in ["code", "onVariant", "loadFromProperties"] {
            if let Some(value) = field(source, name).filter(|value| value.is_container()) {
                return wrong(value, name, "a text");
            }
        }
        let combine = match field(source, "combine") {
            None => MULTIPLY,
            Some(value) => match named_number(value, &["Add", "Multiply", "SelectiveMultiply"], ADD) {
                Some(combine) => combine,
                None => return wrong(value, "combine", "`Add`, `Multiply` or `SelectiveMultiply`"),
            },
        };
        let texts = |name| list(field(source, name), name, "a list of texts", |element| !element.is_container());
        Ok(Self {
            source,
            code: field(source, "code").and_then(|code| text_of(arena, code)),
            states: texts("states")?,
            property: field(source, "loadFromProperties")
                .filter(|name| name.as_str().is_some_and(|name| !name.is_empty())),
            properties: texts("loadFromPropertiesCombine")?.unwrap_or_default(),
            on_variant: field(source, "onVariant").and_then(|name| text_of(arena, name)),
            combine,
        })
    }

    fn listed_states(&self, arena: &'a Bump, name: &'a str) -> Result<Vec<State<'a>>, Found<'a>> {
        let state = |source: &'a Value<'a>| match text_of(arena, source) {
            Some(state) => Ok(State { name, state, source, property: None }),
            None => Err((source, FaultKind::NullState)),
        };
        self.states.unwrap_or_default().iter().map(state).collect()
    }
}

impl<'a> Axes<'a> {
    /// An error loses the type. What is only skipped goes to `skipped`.
    pub fn build(
        arena: &'a Bump,
        groups: &[Group<'a>],
        properties: &Properties<'a>,
        skipped: &mut Vec<Found<'a>>,
    ) -> Result<Self, Found<'a>> {
        if let Some(group) = groups.get(Limit::Groups.most()) {
            return Err((group.source, FaultKind::OverLimit(Limit::Groups)));
        }
        let mut axes = Self::default();
        for group in groups {
            axes.add_properties(arena, group, group.property.map_or(&[], std::slice::from_ref), properties, skipped)?;
            axes.add_properties(arena, group, group.properties, properties, skipped)?;
            match (group.states, group.code, group.combine) {
                (Some(_), None, _) => skipped.push((group.source, FaultKind::GroupWithoutCode)),
                (Some(_), Some(name), ADD) => axes.extras.extend(choices(arena, group.listed_states(arena, name)?)),
                (Some(_), Some(name), MULTIPLY) => {
                    let mut listed = choices(arena, group.listed_states(arena, name)?).collect();
                    for refiner in groups {
                        if refiner.combine == SELECTIVE_MULTIPLY && refiner.on_variant == Some(name) {
                            listed = refine(arena, listed, refiner)?;
                        }
                    }
                    axes.axis(name).splice(..0, listed);
                }
                _ => {}
            }
        }
        Ok(axes)
    }

    fn add_properties(
        &mut self,
        arena: &'a Bump,
        group: &Group<'a>,
        names: &'a [Value<'a>],
        properties: &Properties<'a>,
        skipped: &mut Vec<Found<'a>>,
    ) -> Result<(), Found<'a>> {
        if names.len() > 1 && group.code.is_none() {
            skipped.push((group.source, FaultKind::GroupWithoutCode));
            return Ok(());
        }
        for source in names {
            let wanted = full_code(source.as_str().unwrap_or_default(), "game");
            let Some(mut property) = properties.get(&wanted) else {
                skipped.push((source, FaultKind::MissingProperty { property: wanted }));
                break;
            };
            let name = group.code.unwrap_or(property.name);
            let target = match group.combine {
                ADD => &mut self.extras,
                MULTIPLY => {
                    property = properties.serving(property);
                    self.axis(name)
                }
                _ => continue,
            };
            let Some(states) = &property.states else {
                return Err((source, FaultKind::PropertyWithoutVariants { property: wanted }));
            };
            if target.len() + states.len() > Limit::Combinations.most() {
                return Err((source, FaultKind::OverLimit(Limit::Combinations)));
            }
            let listed_at =
                |index| Some(InProperty { asset: property.asset, variants_key: property.variants_key, index });
            let states =
                (0..).zip(states).map(|(index, state)| State { name, state, source, property: listed_at(index) });
            target.extend(choices(arena, states.collect()));
        }
        Ok(())
    }

    fn axis(&mut self, name: &'a str) -> &mut Vec<Choice<'a>> {
        let at = self.axes.iter().position(|axis| axis.0 == name).unwrap_or(self.axes.len());
        if at == self.axes.len() {
            self.axes.push((name, Vec::new()));
        }
        &mut self.axes[at].1
    }
}

fn choices<'a>(arena: &'a Bump, states: Vec<State<'a>>) -> impl Iterator<Item = Choice<'a>> {
    arena.alloc_slice_copy(&states).chunks(1)
}

/// Replaces each choice that is spelled as the selective group's code by one for each of that group's states.
fn refine<'a>(arena: &'a Bump, listed: Vec<Choice<'a>>, refiner: &Group<'a>) -> Result<Vec<Choice<'a>>, Found<'a>> {
    let Some(name) = refiner.code else { return Ok(listed) };
    let mut refined = Vec::with_capacity(listed.len());
    for choice in listed {
        let parts: Vec<_> = choice.iter().map(|part| part.state).filter(|state| !state.is_empty()).collect();
        if parts.join("-") != name {
            refined.push(choice);
            continue;
        }
        let states = refiner.listed_states(arena, name)?;
        if let Some(empty) = states.iter().rev().skip(1).find(|state| state.state.is_empty()) {
            return Err((empty.source, FaultKind::EndlessRefining));
        } else if refiner.states.is_none() {
            return Err((refiner.source, FaultKind::WrongKind { field: "states", expected: "a list of texts" }));
        } else if choice.len() > 1 && states.len() > 1 {
            return Err((refiner.source, FaultKind::RefinedTwice));
        } else if refined.len() + states.len() > Limit::Combinations.most() {
            return Err((refiner.source, FaultKind::OverLimit(Limit::Combinations)));
        }
        refined.extend(states.iter().rev().map(|&state| &*arena.alloc_slice_copy(&[choice, &[state]].concat())));
    }
    Ok(refined)
}
