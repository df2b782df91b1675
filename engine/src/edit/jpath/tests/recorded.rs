//! Queries with the results that Newtonsoft.Json gave.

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
    for line in include_str!("../../../../../corpora/cases/jpath.jsonl").lines() {
        let case: Case<'_> = serde_json::from_str(line).unwrap();
        let found = super::run(&case.query, case.doc.get());
        assert_eq!(found.as_ref().ok(), case.pointers.as_ref(), "{}: {}: {found:?}", case.name, case.query);
    }
}
