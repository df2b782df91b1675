//! Cases with the original programs' results.

use std::collections::BTreeMap;
use std::fs;

use serde_json::Value;

use super::{build, zip};
use crate::support::{Sandbox, each_case};

/// Compares with key order. Without a tolerance, also with the kind of each number.
fn assert_same(got: &Value, wanted: &Value, tolerance: Option<f64>) {
    match (got, wanted) {
        (Value::Object(got), Value::Object(wanted)) => {
            assert!(got.keys().eq(wanted.keys()), "{got:?} is not {wanted:?}");
            got.values().zip(wanted.values()).for_each(|(got, wanted)| assert_same(got, wanted, tolerance));
        }
        (Value::Array(got), Value::Array(wanted)) if got.len() == wanted.len() => {
            got.iter().zip(wanted).for_each(|(got, wanted)| assert_same(got, wanted, tolerance));
        }
        (Value::Number(a), Value::Number(b)) if tolerance.is_some() || (a.is_f64() && b.is_f64()) => {
            let (a, b) = (a.as_f64().unwrap(), b.as_f64().unwrap());
            assert!((a - b).abs() <= tolerance.unwrap_or(0.0) * b.abs().max(1e-3), "{a} is not {b}");
        }
        _ => assert_eq!(got, wanted),
    }
}

fn check_patches(case: &Value, sandbox: &Sandbox) {
    ["game/assets", "mods"].iter().for_each(|folder| fs::create_dir_all(sandbox.path(folder)).unwrap());
    let settings = case["world_config"].as_object().unwrap().iter();
    let settings: Vec<_> =
        settings.map(|(key, value)| format!("--world-config={key}={}", value.as_str().unwrap())).collect();
    let mut flags = vec![
        "--all",
        "--format=json",
        "--loader",
        case["loader"].as_str().unwrap(),
        "--side",
        case["side"].as_str().unwrap(),
    ];
    flags.extend(settings.iter().map(String::as_str));
    let rows = build(sandbox, &flags).exits(0).rows();
    let (summary, expected) = (rows.last().unwrap(), &case["expect"]);
    assert_eq!((&summary["applied"], &summary["failed"]), (&expected["applied"], &expected["failed"]));
    for (path, wanted) in expected["files"].as_object().unwrap() {
        assert_same(&sandbox.json(&format!("out/{path}")), wanted, None);
    }
    if let Some(deviation) = case["deviation"].as_str() {
        let codes = match deviation {
            "abort" => vec!["malformed-patch", "missing-field", "unknown-category"],
            other => vec![other],
        };
        assert!(
            rows.iter().any(|row| codes.iter().any(|code| row["code"] == *code)),
            "nothing tells of {deviation}: {rows:?}"
        );
    }
}

#[test]
fn patches() {
    each_case("patches", check_patches);
}

#[test]
fn patches_with_every_mod_zipped() {
    each_case("patches", |case, sandbox| {
        let mut mods = BTreeMap::<_, Vec<_>>::new();
        for (path, text) in case["files"].as_object().unwrap() {
            if let Some((folder, inner)) = path.strip_prefix("mods/").and_then(|rest| rest.split_once('/')) {
                mods.entry(folder).or_default().push((inner, text.as_str().unwrap()));
            }
        }
        for (folder, files) in mods {
            fs::remove_dir_all(sandbox.path(&format!("mods/{folder}"))).unwrap();
            sandbox.write(&format!("mods/{folder}.zip"), zip(&files));
        }
        check_patches(case, sandbox);
    });
}

#[test]
fn modifiers() {
    each_case("modifiers", |case, sandbox| {
        let run =
            sandbox.run(&["build", "--default", "default", "--custom", "custom", "--out", "out", "--format", "json"]);
        if case["error"] == true {
            let rows = run.exits(2).rows();
            assert!(rows[0]["line"].is_number() && rows[0]["help"].is_string(), "{rows:?}");
            return assert!(!sandbox.path("out").exists());
        }
        let wanted = case["expect"]["files"].as_object().unwrap();
        let attachments = case["files"]
            .as_object()
            .unwrap()
            .keys()
            .filter(|path| !path.ends_with(".json") && !path.contains("/master/"));
        assert_eq!(run.exits(0).rows().last().unwrap()["written"], wanted.len() + attachments.count());
        wanted.iter().for_each(|(path, wanted)| assert_same(&sandbox.json(&format!("out/{path}")), wanted, Some(1e-6)));
    });
}
