//! Queries with the results that Newtonsoft.Json gave.

use rayon::prelude::*;
use serde::Deserialize;
use serde_json::value::RawValue;

#[derive(Deserialize)]
struct Case<'a> {
    name: String,
    #[serde(borrow)]
    doc: &'a RawValue,
    query: String,
    pointers: Option<Vec<String>>,
}

#[test]
fn agrees_with_every_recorded_case() {
    let failure = |line: &str| {
        let case: Case<'_> = serde_json::from_str(line).unwrap();
        let found = super::run(&case.query, case.doc.get());
        let report = || format!("{}: {} gives {found:?}, not {:?}", case.name, case.query, case.pointers);
        (found.as_ref().ok() != case.pointers.as_ref()).then(report)
    };
    let cases = include_str!("../../../../../corpora/cases/jpath.jsonl");
    let failures: Vec<_> = cases.par_lines().filter_map(failure).collect();
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}
