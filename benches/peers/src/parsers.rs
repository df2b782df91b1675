//! Each parser at its best: bytes to a tree, with every buffer that can be reused.

use std::hint::black_box;

use bumpalo::Bump;
use jsonc_parser::JsonValue;
use packmill::internals::json::{self, Dialect};
use serde_json::Value;
use simd_json::{Buffers, Node, StaticNode, Tape};

/// What happens to a parsed tree.
#[derive(Clone, Copy, PartialEq)]
pub enum Use {
    Discard,
    /// It is converted to a form in which all engines' trees can be compared.
    Compare,
}

impl Use {
    fn apply<T>(self, tree: T, convert: impl FnOnce(T) -> Value) -> Value {
        let tree = black_box(tree);
        if self == Self::Compare { convert(tree) } else { Value::Null }
    }
}

/// Gives `None` if it refuses the bytes.
pub type Parser = Box<dyn FnMut(&mut [u8], Use) -> Option<Value>>;

/// Parsers round a float's last digit differently, so numbers are compared at single precision.
fn number(number: f64) -> Value {
    (number as f32).into()
}

fn comparable(tree: Value) -> Value {
    match tree {
        Value::Number(exact) => exact.as_f64().map_or(Value::Null, number),
        Value::Array(elements) => elements.into_iter().map(comparable).collect(),
        Value::Object(members) => members.into_iter().map(|(key, value)| (key, comparable(value))).collect(),
        other => other,
    }
}

fn comparable_text(strict: String) -> Value {
    serde_json::from_str(&strict).map_or(Value::String(strict), comparable)
}

pub fn packmill() -> Parser {
    let mut arena = Bump::new();
    Box::new(move |bytes, usage| {
        arena.reset();
        let document = json::parse(&arena, json::decode_in(&arena, bytes), Dialect::Game).ok()?;
        Some(usage.apply(document.root, |root| comparable_text(root.to_string())))
    })
}

pub fn serde_json() -> Parser {
    Box::new(|bytes, usage| Some(usage.apply(serde_json::from_slice(bytes).ok()?, comparable)))
}

pub fn sonic_rs() -> Parser {
    Box::new(|bytes, usage| {
        let tree: sonic_rs::Value = sonic_rs::from_slice(bytes).ok()?;
        Some(usage.apply(tree, |tree| comparable_text(tree.to_string())))
    })
}

pub fn jsonc_parser() -> Parser {
    fn convert(tree: JsonValue<'_>) -> Value {
        match tree {
            JsonValue::Null => Value::Null,
            JsonValue::Boolean(flag) => flag.into(),
            JsonValue::Number(text) => text.parse().map_or(Value::Null, number),
            JsonValue::String(text) => text.into(),
            JsonValue::Array(elements) => elements.into_iter().map(convert).collect(),
            JsonValue::Object(members) => members.into_iter().map(|(key, value)| (key, convert(value))).collect(),
        }
    }
    Box::new(|bytes, usage| {
        let text = simdutf8::basic::from_utf8(bytes).ok()?;
        Some(usage.apply(jsonc_parser::parse_to_value(text, &Default::default()).ok()??, convert))
    })
}

/// simd-json's tape, then a tree in an arena: a tape alone can be neither edited nor indexed in constant time.
pub fn simd_json() -> Parser {
    let (mut arena, mut buffers, mut spare) = (Bump::new(), Buffers::default(), None);
    Box::new(move |bytes, usage| {
        arena.reset();
        let mut tape = spare.take().map_or_else(Tape::null, Tape::reset);
        let parsed = simd_json::fill_tape(bytes, &mut buffers, &mut tape).ok();
        let tree = parsed.map(|()| usage.apply(ArenaTree::build(&arena, &mut tape.0.iter()), ArenaTree::convert));
        spare = Some(tape.reset::<'static>());
        tree
    })
}

#[derive(Clone, Copy)]
enum ArenaTree<'a> {
    Static(StaticNode),
    String(&'a str),
    Array(&'a [Self]),
    Object(&'a [(&'a str, Self)]),
}

impl<'a> ArenaTree<'a> {
    #[inline(always)]
    fn build(arena: &'a Bump, tape: &mut std::slice::Iter<'_, Node<'a>>) -> Self {
        match *tape.next().expect("a tape holds whole values") {
            Node::Static(scalar) => Self::Static(scalar),
            Node::String(text) => Self::String(text),
            Node::Array { len, .. } => Self::Array(Self::elements(arena, tape, len)),
            Node::Object { len, .. } => Self::Object(Self::members(arena, tape, len)),
        }
    }

    fn elements(arena: &'a Bump, tape: &mut std::slice::Iter<'_, Node<'a>>, count: usize) -> &'a [Self] {
        arena.alloc_slice_fill_with(count, |_| Self::build(arena, tape))
    }

    fn members(arena: &'a Bump, tape: &mut std::slice::Iter<'_, Node<'a>>, count: usize) -> &'a [(&'a str, Self)] {
        arena.alloc_slice_fill_with(count, |_| match tape.next() {
            Some(&Node::String(key)) => (key, Self::build(arena, tape)),
            _ => unreachable!("a member starts with its key"),
        })
    }

    fn convert(self) -> Value {
        match self {
            Self::Static(scalar) => comparable_text(scalar.to_string()),
            Self::String(text) => text.into(),
            Self::Array(elements) => elements.iter().map(|element| element.convert()).collect(),
            Self::Object(members) => members.iter().map(|&(key, value)| (key, value.convert())).collect(),
        }
    }
}
