//! The recorded cases, the rebuilt bug reports and the bundled example.

use std::fs;

use serde_json::Value;

use super::{PACK, diagnostics};
use crate::support::{Sandbox, each_case, repository};

fn errors_and_warnings(case: &Value, sandbox: &Sandbox) -> Vec<Value> {
    fs::create_dir_all(sandbox.path("mods")).unwrap();
    let settings = case["world_config"].as_object().into_iter().flatten();
    let settings: Vec<_> = settings.map(|(key, value)| format!("--world-config={key}:={value}")).collect();
    let args: Vec<_> = std::iter::once("check").chain(settings.iter().map(String::as_str)).collect();
    diagnostics(sandbox, &args).into_iter().filter(|row| row["severity"] != "note").collect()
}

#[test]
fn names_every_code_that_the_game_could_not_resolve() {
    each_case("references", |case, sandbox| {
        let found = errors_and_warnings(case, sandbox);
        let logged = case["logged"].as_array().unwrap();
        let has_error = found.iter().any(|row| row["severity"] == "error");
        assert!(if logged.is_empty() { !has_error } else { !found.is_empty() }, "{found:#?}");
        assert!(has_error || !logged.contains(&"abort".into()), "{found:#?}");
        let named: Vec<_> = found.iter().filter_map(|row| row["codes"].as_array()).flatten().collect();
        assert!(case["unresolved"].as_array().unwrap().iter().all(|code| named.contains(&code)), "{found:#?}");
    });
}

#[test]
fn finds_each_reported_bug_and_is_quiet_once_it_is_mended() {
    each_case("content", |case, sandbox| {
        let found = errors_and_warnings(case, sandbox);
        for wanted in case["finds"].as_array().unwrap() {
            let mentions = wanted["mentions"].as_array().unwrap();
            let is_wanted = |row: &Value| {
                (&row["code"], &row["mod"]) == (&wanted["code"], &wanted["mod"])
                    && mentions.iter().all(|text| row.to_string().contains(text.as_str().unwrap()))
            };
            assert!(found.iter().any(is_wanted), "no {wanted} in {found:#?}");
        }
        for (name, text) in case["mended"].as_object().unwrap() {
            sandbox.write(name, text.as_str().unwrap());
        }
        assert_eq!(errors_and_warnings(case, sandbox), [] as [Value; 0]);
    });
}

#[test]
fn the_example_is_sound_until_its_broken_mod_is_added() {
    let example = repository().join("corpora/example");
    let [pack, mods, broken] = ["", "mods", "broken-content"].map(|name| example.join(name).display().to_string());
    let sandbox = Sandbox::new();
    sandbox.run(&["check", &pack]).exits(0);
    let rows =
        sandbox.run(&[&["check", &pack, "--mods", &mods, "--mods", &broken], &PACK[4..]].concat()).exits(1).rows();
    let mut codes: Vec<_> =
        rows.iter().filter(|row| row["code"] == "unknown-code").map(|row| row["codes"][0].as_str().unwrap()).collect();
    codes.sort_unstable();
    assert_eq!(codes, ["game:hide-medium", "game:hide-small", "tannery:fat", "tannery:satchel-medium"]);
}
