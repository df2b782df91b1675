//! Errors say where they are, and every limit refuses.

use bumpalo::Bump;

use super::run;
use crate::edit::jpath::limits::{MAX_LENGTH, MAX_MATCHES, MAX_NESTING, MAX_STEPS};
use crate::edit::jpath::{JPath, select};
use crate::json::{Dialect, MAX_DEPTH, Value, parse};

#[track_caller]
fn fails(query: &str, document: &str, at_fault: &str, message: &str) {
    let error = run(query, document).unwrap_err();
    assert_eq!((&query[error.span.unwrap_or_default()], error.message.as_str()), (at_fault, message));
}

#[test]
fn errors_point_into_the_query() {
    fails("drops", "{}", "d", "expected `$`, found `d`");
    fails("$[\"a\"]", "{}", "\"", "expected an index, found `\"`");
    fails("$[0]code", "{}", "code", "a dot is missing before this key");
    fails("$[?(@.a = 1)]", "{}", "=", "expected an operator such as `==`, or `&&`, `||` or `)`, found `=`");
    fails("$[?(@.a == 1&&@.b)]", "{}", "1&&@.b", "this is not a number");
    fails("$[-1]", "[]", "-1", "an index cannot be negative");
    fails("$[?(@ && @ > 1 )]", "['a']", "@ > 1", "the text \"a\" cannot be compared with a whole number");
}

#[test]
fn oversized_queries_are_refused() {
    fails(&format!("$.{}", "a".repeat(MAX_LENGTH)), "{}", "", "the query is longer than 65536 bytes");
    fails(&format!("${}", ".a".repeat(MAX_STEPS + 1)), "{}", "a", "the path has more than 256 steps");
    fails(&format!("${}", "[?(@".repeat(MAX_NESTING + 1)), "{}", "?(", "tests are nested more than 16 deep");
}

#[test]
fn the_largest_queries_fit_the_stack() {
    let deep = "[".repeat(MAX_DEPTH - 1) + "{a: 1}" + &"]".repeat(MAX_DEPTH - 1);
    let nested = "$..a..[?(".repeat(MAX_NESTING) + "@" + &")]".repeat(MAX_NESTING);
    assert_eq!(run(&nested, &deep).unwrap().len(), 1);
    assert_eq!(run(&format!("${}", "..*".repeat(MAX_STEPS)), "1").unwrap(), [""]);
    assert_eq!(run(&format!("$[?({}@ == 1)]", "@ == 0 || ".repeat(5000)), "[1]").unwrap(), ["/0"]);
}

#[test]
fn runaway_work_is_refused() {
    let (arena, text) = (Bump::new(), "[".repeat(40) + &"]".repeat(40));
    let root = parse(&arena, &text, Dialect::Game).unwrap().root;
    for query in ["$..*..*..*..*..*.a", "$..[?($..[?($..[?(@.a)])])]", "$..[?($..*..* == $..*..*)]"] {
        let error = select::all(&JPath::compile(query).unwrap().0, &root, 50_000).unwrap_err();
        assert_eq!(error.message, "the query takes too much work on this file");
    }
}

#[test]
fn matches_are_limited() {
    let row = vec![Value::Null; 2000];
    let table = vec![Value::Array(&row); MAX_MATCHES / row.len() + 1];
    let error = JPath::compile("$[*][*]").unwrap().select(&Value::Array(&table)).unwrap_err();
    assert_eq!(error.message, "the query has more than 4000000 matches in this file");
}

#[test]
fn runaway_backtracking_is_refused() {
    let error = run(r"$[?(@ =~ /^(a|aa)+\1(?=b)/)]", &format!("['{}']", "a".repeat(60))).unwrap_err();
    assert!(error.message.ends_with("takes too many steps"), "{error:?}");
}

#[test]
fn a_query_can_be_shared_between_threads() {
    let (query, elements) = (JPath::compile("$[?(@ =~ /b/)]").unwrap(), [Value::String("a"), Value::String("b")]);
    let count = || query.select(&Value::Array(&elements)).unwrap().len();
    assert_eq!(std::thread::scope(|scope| (scope.spawn(count).join().unwrap(), count())), (1, 1));
}
