//! The cards commands.

mod boards;
mod choices;
mod lint;
mod score;
#[cfg(feature = "arrow")]
mod tables;

use serde_json::Value;

use crate::support::{Run, Sandbox, each_case, repository};

/// A path under `corpora/cards`.
fn example(name: &str) -> String {
    repository().join("corpora/cards").join(name).to_str().unwrap().to_owned()
}

fn eval(expression: &str, boards: impl AsRef<[u8]>) -> Run {
    Sandbox::new().run_with_input(&["eval", expression, "--format", "json"], boards.as_ref())
}

fn is_close(found: &Value, expected: &Value) -> bool {
    match found.as_f64().zip(expected.as_f64()) {
        Some((found, expected)) => (found - expected).abs() <= 1e-9 * expected.abs().max(1.0),
        None => found == expected,
    }
}

#[test]
fn recorded_cases() {
    each_case("cards", |case, sandbox| {
        let lines: String = case["boards"].as_array().unwrap().iter().map(|board| format!("{board}\n")).collect();
        sandbox.write("boards.jsonl", lines).write("cards/readme.txt", "");
        for (name, text) in case["cards"].as_object().into_iter().flatten() {
            sandbox.write(&format!("cards/{name}"), text.as_str().unwrap());
        }
        let (command, key) = match (case["expr"].as_str(), case["hook"].as_str()) {
            (Some(expression), _) => (vec!["eval", expression], None),
            (None, Some(hook)) => (vec!["score", "--cards", "cards", "--hook", hook], Some("bonus")),
            (None, None) => (vec!["score", "--cards", "cards"], Some("value")),
        };
        let run = sandbox.run(&[&command[..], &["--boards", "boards.jsonl", "--format", "json"]].concat());
        if case["error"] == true {
            assert_eq!(run.exits(2).reports("error[").stdout, "");
            return;
        }
        let (rows, expected) = (run.exits(0).rows(), case["expect"].as_array().unwrap());
        assert_eq!(rows.len(), expected.len());
        for (index, (row, expected)) in rows.iter().zip(expected).enumerate() {
            assert!(is_close(key.map_or(row, |key| &row[key]), expected), "{row} is not {expected}");
            assert_eq!(row["rule"], case["rules"][index]);
        }
    });
}

#[test]
fn an_expression_may_begin_with_a_minus() {
    assert_eq!(eval("-my_hand(count())", "{}\n{\"my\":{\"hand\":2}}").exits(0).stdout, "0\n-2\n");
}
