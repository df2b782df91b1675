//! Each fast path against a plain one, on seeded random input.

use bumpalo::Bump;
use fastrand::Rng;

use super::generate::{damaged, document, pick};
use crate::json::scan::FORCE_PORTABLE;
use crate::json::{Dialect, Member, Peek, Reader, Style, SyntaxError, Value, parse, write};

const DIALECTS: [Dialect; 3] = [Dialect::Game, Dialect::Gson, Dialect::Cards];

/// Sound and damaged documents.
fn texts() -> impl Iterator<Item = String> {
    (0..600).flat_map(|seed| {
        let mut rng = Rng::with_seed(seed);
        let sound = document(&mut rng);
        [damaged(&mut rng, &sound, None), sound]
    })
}

fn written(value: &Value<'_>, style: Style) -> String {
    let mut out = Vec::new();
    write(value, style, &mut out);
    String::from_utf8(out).unwrap()
}

#[track_caller]
fn assert_same_without_vectors(text: &str, dialect: Dialect) {
    let [fast, plain] = [false, true].map(|portable| {
        FORCE_PORTABLE.set(portable);
        let arena = Bump::new();
        parse(&arena, text, dialect).map(|found| (format!("{found:?}"), written(&found.root, Style::Pretty)))
    });
    FORCE_PORTABLE.set(false);
    assert_eq!(fast, plain, "{text:?} as {dialect:?}");
}

#[test]
fn vectors_change_no_tree_oddity_or_error() {
    for text in texts() {
        DIALECTS.into_iter().for_each(|dialect| assert_same_without_vectors(&text, dialect));
    }
}

#[test]
fn vectors_change_no_number_or_key() {
    let mut rng = Rng::with_seed(1);
    let pieces = ["0", "0", "7", "12", "1234567", "-", ".", ".", "e", "x", "\"", "é"];
    for _ in 0..5000 {
        let token: String = (0..rng.usize(1..6)).map(|_| pick(&mut rng, &pieces)).collect();
        for text in [format!("[{token}]{:24}", ""), format!("{{{token}:1}}{:24}", "")] {
            assert_same_without_vectors(&text, DIALECTS[rng.usize(..3)]);
        }
    }
}

#[test]
fn vectors_change_no_long_string() {
    let mut rng = Rng::with_seed(1);
    let pieces = ["seven b", "x", "é", "\\", "\\\"", "\"", ":", "2024-05-01T12:00:00", "/Date(1)/"];
    for _ in 0..3000 {
        let token: String = (0..rng.usize(..8)).map(|_| pick(&mut rng, &pieces)).collect();
        let padding = " ".repeat(rng.usize(..24));
        for text in [format!("[\"{token}\"]{padding}"), format!("{{\"{token}\":1, \"{token}\" :2}}{padding}")] {
            assert_same_without_vectors(&text, DIALECTS[rng.usize(..3)]);
        }
    }
}

#[test]
fn what_is_written_is_strict_and_reads_back_the_same() {
    for seed in 0..600 {
        let (arena, text) = (Bump::new(), document(&mut Rng::with_seed(seed)));
        let root = parse(&arena, &text, Dialect::Game).unwrap().root;
        for style in [Style::Compact, Style::Pretty] {
            let once = written(&root, style);
            serde_json::from_str::<serde::de::IgnoredAny>(&once).unwrap();
            let again = parse(&arena, &once, Dialect::Game).unwrap().root;
            assert_eq!(again.to_string(), root.to_string());
            assert!(again == root || format!("{root:?}").contains("NonFinite"), "{text:?}");
        }
    }
}

/// Builds a tree with the pull reader, settling repeated keys by the plainest means.
fn pull<'a>(reader: &mut Reader<'a>) -> Result<Value<'a>, SyntaxError> {
    let mut tree = match reader.peek()? {
        Peek::Array => Value::Array(&[]),
        Peek::Object => Value::Object(&[]),
        _ => return Ok(reader.value()?.0),
    };
    if let Some(elements) = tree.array_mut() {
        reader.enter_array()?;
        while reader.next_element()? {
            elements.insert(elements.len(), &[pull(reader)?]);
        }
    } else if let Some(object) = tree.object_mut() {
        reader.enter_object()?;
        while let Some((key, _)) = reader.next_key()? {
            object.insert(key, pull(reader)?);
        }
    }
    Ok(tree)
}

#[test]
fn the_reader_agrees_with_the_parser() {
    for (text, dialect) in texts().zip([Dialect::Game, Dialect::Game, Dialect::Gson].into_iter().cycle()) {
        let arena = Bump::new();
        let mut reader = Reader::new(&arena, &text, dialect);
        let pulled = pull(&mut reader).and_then(|tree| reader.finish().map(|_| tree));
        assert_eq!(pulled, parse(&arena, &text, dialect).map(|found| found.root), "{text:?}");
    }
}

#[test]
fn an_edited_object_behaves_like_a_vector() {
    let names: Vec<String> = (0..120).map(|number| number.to_string()).chain(["\0".into(), String::new()]).collect();
    for seed in 0..40 {
        let mut rng = Rng::with_seed(seed);
        let parsed: Vec<_> = names[..rng.usize(..80)].iter().map(|key| Member { key, value: Value::Null }).collect();
        let (mut tree, mut plain) = (Value::Object(&parsed), parsed.clone());
        for _ in 0..300 {
            let (key, value) = (names[rng.usize(..names.len())].as_str(), Value::String(&names[rng.usize(..100)]));
            let (object, at) = (tree.object_mut().unwrap(), plain.iter().position(|member| member.key == key));
            match (rng.u8(..3), at) {
                (0, _) => assert_eq!(object.remove(key), at.map(|at| plain.remove(at).value)),
                (1, _) => assert_eq!(object.get_mut(key), at.map(|at| &mut plain[at].value)),
                (_, Some(at)) => {
                    assert_eq!(object.insert(key, value.clone()), Some(std::mem::replace(&mut plain[at].value, value)));
                }
                (_, None) => {
                    assert_eq!(object.insert(key, value.clone()), None);
                    plain.push(Member { key, value });
                }
            }
            assert_eq!((object.view().len(), &tree), (plain.len(), &Value::Object(&plain)));
        }
        assert_eq!(written(&tree, Style::Pretty), written(&Value::Object(&plain), Style::Pretty));
    }
}
