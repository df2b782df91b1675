//! Dialects, oddities, the pull reader and paths.

use bumpalo::Bump;

use super::strict;
use crate::json::{Dialect, MAX_DEPTH, Peek, Reader, Step, Value, is_date_like, locate, parse, spell_pointer};

#[test]
fn gson_takes_hash_comments_and_free_keys() {
    let text = "# top\n{a.b-c/**/: [1,,1e400,], 'd': 'it\\'s', *: -0,} # end";
    assert_eq!(strict(text, Dialect::Gson).unwrap(), r#"{"a.b-c":[1,null,1e400],"d":"it's","*":0}"#);
}

#[test]
fn cards_take_comments_trailing_commas_and_raw_line_breaks() {
    let text = "{\u{A0}\"a\" /* c */: [\"x\r\n\ty\",], } // end";
    assert_eq!(strict(text, Dialect::Cards).unwrap(), r#"{"a":["x\r\n\ty"]}"#);
}

#[test]
fn notes_the_first_of_each_oddity() {
    let text = " /* a */ // b\n{x: 1, 'x': {y: 1, y: 2}, d: [\"/Date(0)/\", '2024-02-29T00:00:00Z', undefined,,]}";
    let oddities = parse(&Bump::new(), text, Dialect::Game).unwrap().oddities;
    let spans = [oddities.leading_comment, oddities.duplicate_key, oddities.date, oddities.hole];
    assert_eq!(spans.map(|span| &text[span.unwrap()]), ["/* a */", "'x'", "\"/Date(0)/\"", "undefined"]);
    assert_eq!(parse(&Bump::new(), "{a: 1} // end", Dialect::Game).unwrap().oddities, Default::default());
}

#[test]
fn only_possible_dates_are_dates() {
    for date in ["2024-02-29T23:59:59", "2024-01-01T00:00:00.500Z", "2024-01-01T24:00:00+02:00", "/Date(-5+0100)/"] {
        assert!(is_date_like(date), "{date}");
    }
    for text in ["2023-02-29T00:00:00", "2024-01-01", "2024-01-01T25:00:00", "2024-01-01T00:00:00 pm", "/Date()/", ""] {
        assert!(!is_date_like(text), "{text}");
    }
}

#[test]
fn a_large_object_keeps_first_places_and_last_values() {
    let members: String = (0..30_000).map(|at| format!("\"key-{}\": {at},", at % 20_000)).collect();
    let (arena, text) = (Bump::new(), format!("{{{members}}}"));
    let root = parse(&arena, &text, Dialect::Game).unwrap().root;
    let found = root.as_object().unwrap().iter().map(|member| (member.key.to_owned(), member.value.to_string()));
    assert!(found.eq((0..20_000).map(|at| (format!("key-{at}"), (at + 20_000 * i32::from(at < 10_000)).to_string()))));
}

#[test]
fn the_reader_reports_spans_repeats_and_comments() {
    let (arena, text) = (Bump::new(), "[{a: 1.50, 'a': /* c */ [2], b:,}]");
    let mut reader = Reader::new(&arena, text, Dialect::Game);
    assert_eq!(reader.peek(), Ok(Peek::Array));
    reader.enter_array().unwrap();
    assert_eq!(reader.next_element(), Ok(true));
    reader.enter_object().unwrap();
    let mut members = Vec::new();
    while let Some((key, key_span)) = reader.next_key().unwrap() {
        let (kind, commented) = (reader.peek().unwrap(), reader.passed_comment());
        members.push((key, &text[key_span], kind, commented, &text[reader.value().unwrap().1]));
    }
    let expected = [
        ("a", "a", Peek::Scalar, false, "1.50"),
        ("a", "'a'", Peek::Array, true, "[2]"),
        ("b", "b", Peek::Scalar, false, ""),
    ];
    assert_eq!(members, expected);
    assert_eq!((reader.next_element(), reader.peek()), (Ok(false), Ok(Peek::End)));
    assert_eq!(reader.finish().unwrap().hole, Some(31..32));
}

#[test]
fn the_reader_counts_depth_from_the_root() {
    let (arena, text) = (Bump::new(), "[".repeat(MAX_DEPTH + 1) + &"]".repeat(MAX_DEPTH + 1));
    let mut reader = Reader::new(&arena, &text, Dialect::Game);
    reader.enter_array().unwrap();
    reader.next_element().unwrap();
    assert_eq!(reader.value().unwrap_err().span.start, MAX_DEPTH);
}

#[test]
fn locates_the_value_that_the_tree_holds() {
    let text = "{a: [0, {b: 1}], a: [,{b: 'two'}], c: [1]}";
    let find = |steps| locate(text, Dialect::Game, steps).map(|span| &text[span]);
    assert_eq!(find(&[Step::Key("a"), Step::Index(1), Step::Key("b")]), Some("'two'"));
    assert_eq!(find(&[]), Some(text));
    assert_eq!(find(&[Step::Key("c"), Step::Index(1)]), None);
    assert_eq!(find(&[Step::Key("c"), Step::Key("0")]), None);
}

#[test]
fn spells_pointers() {
    assert_eq!(spell_pointer(&[Step::Key("a/~b"), Step::Index(10), Step::Key("")]), "/a~1~0b/10/");
    assert_eq!(spell_pointer(&[]), "");
}

#[test]
fn a_made_float_stays_a_float() {
    let arena = Bump::new();
    let written = [1.0, -0.0, 1e21, f64::NAN].map(|float| Value::float(&arena, float).to_string());
    assert_eq!(written, ["1.0", "-0.0", "1e+21", "\"NaN\""]);
}
