//! The loose conversions by which the game fills typed fields, in patch files and in `modinfo.json`.

use crate::edit::pointer::int_like;
use crate::json::{Number, Value};

pub const SIDE_NAMES: [&str; 3] = ["server", "client", "universal"];

/// Whether `text` is `word` in any case. `word` must be all ASCII letters, which makes this quicker than the general test.
#[inline]
pub fn spells(text: &str, word: &str) -> bool {
    text.len() == word.len() && text.bytes().zip(word.bytes()).all(|(a, b)| (a ^ b) & !0x20 == 0)
}

/// `null`, a hole or `""`: what the game reads as no object at all.
pub fn is_blank(value: &Value) -> bool {
    matches!(value, Value::Null | Value::String(""))
}

pub fn flag(value: &Value) -> Option<bool> {
    match *value {
        Value::Bool(flag) => Some(flag),
        Value::String(text) => {
            ["false", "true"].iter().position(|word| text.trim().eq_ignore_ascii_case(word)).map(|at| at == 1)
        }
        _ => value.as_number().map(|number| number.to_f64() != 0.0),
    }
}

/// The number of one of `names`, which count from `first`. A comma list gives the bits of all its names.
pub fn named_number(value: &Value, names: &[&str], first: i32) -> Option<i32> {
    let number = |name: &str| (first..).zip(names).find(|(_, known)| spells(name, known)).map(|(at, _)| at);
    match (value.as_str(), value.as_number()) {
        (Some(text), _) => {
            let listed = || text.split(',').try_fold(0, |bits, name| Some(bits | number(name.trim())?));
            number(text).or_else(listed).or_else(|| int_like(text))
        }
        (_, Some(Number::Integer(number))) => number.try_into().ok(),
        _ => None,
    }
}

pub fn sides(value: &Value) -> Option<i32> {
    named_number(value, &SIDE_NAMES, super::entry::SERVER)
}

/// A scalar as text, with a number or boolean as it is `spelled` in the file. The inner `None` is null.
pub fn text<'a>(value: &Value<'a>, spelled: &'a str) -> Option<Option<&'a str>> {
    match *value {
        Value::Null => Some(None),
        Value::String(text) => Some(Some(text)),
        Value::Bool(_) | Value::Integer(_) | Value::Float(_) | Value::NonFinite(_) => Some(Some(spelled)),
        _ => None,
    }
}
