//! A patch that the game's own loader can run.

use std::fmt::Write;

use crate::edit::{Editor, Op, Operation, Outcome, pointer};
use crate::json::{MAX_DEPTH, Step, Value};

/// A patch file's array and an entry's object stand around each value.
const MAX_VALUE_DEPTH: usize = MAX_DEPTH - 2;

#[derive(Clone, Debug, PartialEq)]
pub struct PlainPatch<'a> {
    pub op: Op,
    pub path: Vec<&'a str>,
    pub from: Option<Vec<&'a str>>,
    pub value: Option<Value<'a>>,
    pub condition: Option<Condition<'a>>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Condition<'a> {
    pub setting: &'a str,
    /// `None` for `useValue`: any value will do, and it stands in for the patch's own.
    pub wanted: Option<&'a str>,
}

impl<'a> PlainPatch<'a> {
    pub fn new(op: Op, path: Vec<&'a str>, value: Option<Value<'a>>) -> Self {
        Self { op, path, from: None, value, condition: None }
    }

    /// Runs it whatever its condition. `setting` stands in for its value.
    pub fn apply(&self, editor: &mut Editor<'a, ()>, setting: Option<&Value<'a>>) -> Outcome {
        let value = setting.or(self.value.as_ref());
        let mut outcome = Outcome::default();
        editor.perform(&Operation { op: self.op, path: &self.path, from: self.from.as_deref(), value }, &mut outcome);
        outcome
    }

    /// Whether a patch file can hold it, and the game is sure to run it as packmill does.
    pub fn can_be_written(&self) -> bool {
        !self.moves_an_element() && self.value.as_ref().is_none_or(|value| value.depth() <= MAX_VALUE_DEPTH)
    }

    /// The game deletes the wrong element if the insertion shifts the source.
    pub fn moves_an_element(&self) -> bool {
        self.op == Op::Move && self.from.as_ref().and_then(|from| from.last()).is_some_and(|last| !is_key(last))
    }

    /// As an entry of a patch file.
    pub fn entry(&self, file: &str, side: &str) -> String {
        let text = |text| Value::String(text);
        let mut entry = format!(r#"{{"side":"{side}","file":{},"op":"{}""#, text(file), self.op.name());
        let mut add = |field: &str, value: &Value| _ = write!(entry, r#","{field}":{value}"#);
        if let Some(from) = &self.from {
            add("fromPath", &Value::String(&spell(from)));
        }
        add("path", &Value::String(&spell(&self.path)));
        if let Some(value) = &self.value {
            add("value", value);
        }
        if let Some(Condition { setting, wanted }) = self.condition {
            let test =
                wanted.map_or(r#""useValue":true"#.to_owned(), |wanted| format!(r#""isValue":{}"#, text(wanted)));
            entry += &format!(r#","condition":{{"when":{},{test}}}"#, text(setting));
        }
        entry + "}"
    }
}

/// Whether `add` takes this piece for an object's key, and not for a place in an array.
pub fn is_key(piece: &str) -> bool {
    piece != "-" && pointer::int_like(piece).is_none()
}

fn spell(path: &[&str]) -> String {
    pointer::spell_steps(&path.iter().map(|&piece| Step::Key(piece)).collect::<Vec<_>>())
}
