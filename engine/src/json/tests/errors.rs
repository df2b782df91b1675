//! Each mistake is named, and blamed on the right place.

use super::strict;
use crate::diagnostic::SourceText;
use crate::json::{Dialect, MAX_DEPTH};

/// `marked` has the bytes at fault between `«` and `»`. Padding moves the mistake within reach of the fast paths.
#[track_caller]
fn fails(marked: &str, dialect: Dialect, message: &str) {
    let start = marked.find('«').unwrap();
    let end = marked.find('»').unwrap() - '«'.len_utf8();
    for padding in [0, 40] {
        let error = strict(&(marked.replace(['«', '»'], "") + &" ".repeat(padding)), dialect).unwrap_err();
        assert_eq!((error.span.clone(), error.message().as_str()), (start..end, message));
    }
}

#[test]
fn a_missing_comma_is_blamed_where_it_belongs() {
    fails("{a: 1«» // one\n b: 2}", Dialect::Game, "a comma is missing here");
    fails("[{}«»\n{}]", Dialect::Game, "a comma is missing here");
    fails("[1«;» 2]", Dialect::Game, "expected a comma or a closing bracket, found `;`");
    fails("{a: 1,«,» b: 2}", Dialect::Game, "one comma too many");
}

#[test]
fn what_is_never_closed_is_blamed_where_it_opens() {
    fails("{a: «[»1, [2], 3", Dialect::Game, "this `[` is never closed");
    fails("«{»a: 1, b", Dialect::Game, "this `{` is never closed");
    fails("[1, «\"»two]", Dialect::Game, "the text that starts here has no closing quote");
    fails("{\"a\": «\"»one,\n \"b\": 2}", Dialect::Game, "the text that starts here has no closing quote");
    fails("[1 «/*» two]", Dialect::Game, "the comment that starts here is never closed");
}

#[test]
fn bad_tokens_are_quoted() {
    fails("{«a-b»: 1}", Dialect::Game, "the key `a-b` needs quotes");
    fails("{«\"a\"» 1}", Dialect::Game, "a colon is missing after this key");
    fails("{a «/**/ »: 1}", Dialect::Game, "a comment stands between a key and its colon");
    fails("[«True»]", Dialect::Game, "`True` is not a value");
    fails("[«“»a”]", Dialect::Game, "`“` cannot start a text here");
    fails("«`»``json", Dialect::Game, "a backtick cannot start a text here");
    fails("[«1.5f»]", Dialect::Game, "`1.5f` is not a valid number");
    fails("[«12px»]", Dialect::Game, "`12px` is not a valid number");
    fails("['C:«\\U»sers']", Dialect::Game, "`\\U` is not a known escape");
    fails("«\u{FEFF}»[]", Dialect::Game, "expected a value, found the invisible character U+FEFF");
    fails("[] «]»", Dialect::Game, "found `]` after the end of the document");
    fails("«» // nothing", Dialect::Game, "the file holds no JSON value");
}

#[test]
fn depth_is_limited() {
    assert!(strict(&("[".repeat(MAX_DEPTH) + &"]".repeat(MAX_DEPTH)), Dialect::Game).is_ok());
    fails(
        &("[".repeat(MAX_DEPTH) + "«[»" + &"[".repeat(100_000)),
        Dialect::Game,
        "more than 64 brackets are open here",
    );
}

#[test]
fn a_wrong_bracket_shows_the_open_one_too() {
    let text = "{\n a: [1,\n 2}";
    let diagnostic = strict(text, Dialect::Game).unwrap_err().to_diagnostic("f.json", &SourceText::new(text));
    assert!(diagnostic.to_string().starts_with("f.json:3:3: error[syntax]: this `}` does not match"), "{diagnostic}");
    assert_eq!(diagnostic.related[0].location.as_ref().unwrap().to_string(), "f.json:2:5");
}

#[test]
fn the_stricter_dialects_refuse_what_they_would_misread() {
    for value in ["007", "0x1F", "NaN", "-Infinity", "undefined", ".5", "5.", "+1", "TRUE", "word", "{\"a\":,}"] {
        for dialect in [Dialect::Gson, Dialect::Cards] {
            assert!(strict(&format!("[{value}]{:40}", ""), dialect).is_err(), "{value} as {dialect:?}");
        }
    }
    fails("{«a»: 1}", Dialect::Cards, "the key `a` needs quotes");
    fails("[«'»a']", Dialect::Cards, "`'` cannot start a text here");
    fails("[1,«,»2]", Dialect::Cards, "one comma too many");
    fails("[«#» note\n]", Dialect::Game, "expected a value, found `#`");
}
