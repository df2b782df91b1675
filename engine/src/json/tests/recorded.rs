//! Inputs with the results that Newtonsoft.Json gave.

use std::collections::HashMap;

use base64::prelude::*;
use bumpalo::Bump;
use rayon::prelude::*;
use serde_json::Value;
use serde_json::value::RawValue;

use crate::json::{Dialect, decode, parse};

/// Another crate of the workspace may turn on serde_json's `arbitrary_precision`, under which 1.50 is not 1.5.
fn with_floats_respelled(value: Value) -> Value {
    match value {
        Value::Number(number) if number.is_f64() => number.as_f64().into(),
        Value::Array(elements) => elements.into_iter().map(with_floats_respelled).collect(),
        Value::Object(members) => members.into_iter().map(|(key, value)| (key, with_floats_respelled(value))).collect(),
        other => other,
    }
}

#[test]
fn agrees_with_every_recorded_case() {
    let fails = |line: &&str| {
        let case: HashMap<&str, &RawValue> = serde_json::from_str(line).unwrap();
        let field = |name| case.get(name).map(|raw| serde_json::from_str::<String>(raw.get()).unwrap());
        let bytes = field("text").map_or_else(|| BASE64_STANDARD.decode(field("base64").unwrap()).unwrap(), Vec::from);
        let (arena, text) = (Bump::new(), decode(&bytes));
        let found = parse(&arena, &text, Dialect::Game).ok().map(|document| document.root);
        let expected = case.get("expect").map(|raw| raw.get());
        let strict = |text| parse(&arena, text, Dialect::Cards).unwrap().root;
        // A second opinion, so that a fault on both sides of the first comparison cannot hide.
        let independent = |text: &str| serde_json::from_str(text).ok().map(with_floats_respelled);
        found != expected.map(strict) || found.map(|root| independent(&root.to_string())) != expected.map(independent)
    };
    let failures: Vec<_> = include_str!("../../../../corpora/cases/json.jsonl").par_lines().filter(fails).collect();
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}
