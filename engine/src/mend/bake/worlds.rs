//! The worlds that a file's conditions can tell apart.

use std::borrow::Cow;

use bumpalo::Bump;

use super::plain::Condition;
use crate::json::{self, Dialect, Value};
use crate::pack::source::digest;

/// Up to this many worlds are all tried. Beyond it, each pair of values is, and this many mixtures.
const MOST_WORLDS: usize = 1024;

/// The settings that are set, with their values.
#[derive(Clone, Default)]
pub struct World<'a>(pub Vec<(&'a str, Value<'a>)>);

impl<'a> World<'a> {
    /// `None` if a patch with this condition is skipped; otherwise the setting that stands in for its value, if any.
    pub fn admits(&self, condition: Option<Condition>) -> Option<Option<&Value<'a>>> {
        let Some(Condition { setting, wanted }) = condition else { return Some(None) };
        let (_, value) = self.0.iter().find(|(name, _)| *name == setting)?;
        let Some(wanted) = wanted else { return Some(Some(value)) };
        let actual = value.as_str().map_or_else(|| Cow::from(value.to_string()), Cow::from);
        same_text(&actual, wanted).then_some(None)
    }

    pub fn with(&self, setting: &'a str, value: &Value<'a>) -> Self {
        Self([&self.0[..], &[(setting, value.clone())]].concat())
    }
}

fn same_text(a: &str, b: &str) -> bool {
    a == b || a.to_lowercase() == b.to_lowercase()
}

/// A setting, and one value of each kind that the conditions on it treat differently. It may also be unset.
#[derive(Clone)]
pub struct Variable<'a> {
    pub setting: &'a str,
    pub values: Vec<Sample<'a>>,
}

#[derive(Clone)]
pub struct Sample<'a> {
    pub value: Value<'a>,
    /// The `isValue` that it meets. `None` for a value that stands for all others, and that no file holds.
    pub wanted: Option<&'a str>,
}

/// In the order in which the conditions first name them.
pub fn variables<'a>(arena: &'a Bump, conditions: &[Condition<'a>]) -> Vec<Variable<'a>> {
    let mut variables: Vec<Variable> = Vec::new();
    for &Condition { setting, .. } in conditions {
        if variables.iter().all(|known| known.setting != setting) {
            let tests = conditions.iter().filter(|other| other.setting == setting).map(|other| other.wanted);
            variables.push(Variable { setting, values: samples(arena, variables.len(), &tests.collect::<Vec<_>>()) });
        }
    }
    variables
}

fn samples<'a>(arena: &'a Bump, number: usize, tests: &[Option<&'a str>]) -> Vec<Sample<'a>> {
    let is_copied = tests.contains(&None);
    let mut samples = Vec::new();
    if is_copied {
        let digits = &*arena.alloc_str(&format!("{}.25", 7919 + 2 * number));
        samples.extend([Value::String(digits), Value::Float(digits)].map(|value| Sample { value, wanted: None }));
    }
    for &wanted in tests.iter().flatten() {
        if samples.iter().all(|known| known.wanted.is_none_or(|known| !same_text(known, wanted))) {
            // A copied value keeps its type, so `true` and "true" are two worlds.
            let typed = json::parse(arena, wanted, Dialect::Game).ok().map(|document| document.root);
            let typed =
                typed.filter(|value| is_copied && (value.as_number().is_some() || matches!(value, Value::Bool(_))));
            let values = [Value::String(wanted)].into_iter().chain(typed);
            samples.extend(values.map(|value| Sample { value, wanted: Some(wanted) }));
        }
    }
    samples
}

/// How many worlds the variables make.
pub fn count(variables: &[Variable]) -> usize {
    variables.iter().fold(1, |count: usize, variable| count.saturating_mul(variable.values.len() + 1))
}

/// The worlds to try: `base`, with the variables set in each way.
pub fn worlds<'a>(base: &World<'a>, variables: &[Variable<'a>]) -> Vec<World<'a>> {
    let world = |mut number: u128| {
        let mut world = base.clone();
        for Variable { setting, values } in variables {
            let choices = values.len() as u128 + 1;
            let chosen = ((number % choices) as usize).checked_sub(1);
            world.0.extend(chosen.map(|at| (*setting, values[at].value.clone())));
            number = if count(variables) <= MOST_WORLDS { number / choices } else { digest(&number.to_le_bytes()) };
        }
        world
    };
    if count(variables) <= MOST_WORLDS {
        return (0..count(variables) as u128).map(world).collect();
    }
    let singles: Vec<_> =
        variables.iter().flat_map(|one| one.values.iter().map(|sample| (one.setting, &sample.value))).collect();
    let mut worlds = vec![base.clone()];
    for (at, &(setting, value)) in singles.iter().enumerate() {
        let single = base.with(setting, value);
        let others = singles[..at].iter().filter(|(other, _)| *other != setting);
        worlds.extend(others.map(|(other, value)| single.with(other, value)));
        worlds.push(single);
    }
    worlds.extend((0..MOST_WORLDS as u128).map(world));
    worlds
}
