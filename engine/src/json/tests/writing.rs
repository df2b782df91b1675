//! Layout, previews and deep trees.

use bumpalo::Bump;

use crate::json::{Dialect, Style, Value, parse, write};

fn pretty(value: &Value<'_>) -> String {
    let mut out = Vec::new();
    write(value, Style::Pretty, &mut out);
    String::from_utf8(out).unwrap()
}

#[test]
fn pretty_keeps_only_short_scalar_arrays_on_one_line() {
    let (arena, long) = (Bump::new(), "x".repeat(100));
    let text = format!("{{a: [1, 'b', null], c: [{{}}, []], d: ['{long}']}}");
    let expected = format!(
        "{{\n\t\"a\": [1, \"b\", null],\n\t\"c\": [\n\t\t{{}},\n\t\t[]\n\t],\n\t\"d\": [\n\t\t\"{long}\"\n\t]\n}}"
    );
    assert_eq!(pretty(&parse(&arena, &text, Dialect::Game).unwrap().root), expected);
}

#[test]
fn escapes_a_character_at_any_place_in_a_text_of_any_length() {
    for length in 0..40 {
        for (at, character) in (0..=length).flat_map(|at| ['"', '\\', '\u{1F}', 'é', 'z'].map(|found| (at, found))) {
            let mut text: String = ('A'..='Z').cycle().take(length).collect();
            text.insert(at, character);
            assert_eq!(Value::String(&text).to_string(), serde_json::to_string(&text).unwrap());
        }
    }
}

#[test]
fn a_preview_is_the_start_of_the_compact_text() {
    let arena = Bump::new();
    let root = parse(&arena, "{'😀😀😀😀😀😀': ['😀😀😀😀😀😀😀😀', 1, {}], b: true}", Dialect::Game).unwrap().root;
    let whole: Vec<char> = root.to_string().chars().collect();
    for limit in 1..whole.len() {
        assert_eq!(root.preview(limit), whole[..limit - 1].iter().chain(&['…']).collect::<String>());
    }
    assert_eq!(root.preview(whole.len()), root.to_string());
}

#[test]
fn writes_the_deepest_edited_tree() {
    let deep = (0..256).fold(Value::Null, |inner, _| Value::EditedArray(Box::new(vec![inner].into())));
    assert_eq!(deep.depth(), 256);
    assert_eq!(deep.to_string(), "[".repeat(256) + "null" + &"]".repeat(256));
    assert!(pretty(&deep).contains(&format!("\n{}[null]\n", "\t".repeat(255))));
}
