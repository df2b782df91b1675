//! What edits did to a document, one change at a time.

use super::pointer::{self, Pointer};
use crate::json::{Step, Value};

/// Watches a document change. `()` watches nothing and costs nothing.
pub trait Observer<'a> {
    /// It need not be shown each element that a query removes.
    const ALLOWS_BULK_REMOVAL: bool = false;

    /// A query has matched these places, and none of them is edited yet.
    fn matched(&mut self, _matches: &[Vec<Step<'a>>]) {}

    /// Where to note each change, if it wants them.
    fn journal(&mut self) -> Option<&mut Journal<'a>> {
        None
    }
}

impl Observer<'_> for () {}

/// One change. Its indexes count as they did just before it.
#[derive(Clone, Debug)]
pub struct Change<'a> {
    pub at: Vec<Step<'a>>,
    pub kind: ChangeKind<'a>,
}

#[derive(Clone, Debug)]
pub enum ChangeKind<'a> {
    /// `old` is `None` for a new key.
    Set {
        old: Option<Value<'a>>,
        new: Value<'a>,
    },
    /// The elements, the first of which is now at `at`. There is at least one.
    Inserted(Vec<Value<'a>>),
    Removed(Value<'a>),
}

/// An observer that keeps every change. A move is its changes at the destination, then the removal of its source.
#[derive(Debug, Default)]
pub struct Journal<'a> {
    pub changes: Vec<Change<'a>>,
    /// Where the running operation is at work.
    pub(super) place: Vec<Step<'a>>,
}

impl<'a> Observer<'a> for Journal<'a> {
    fn journal(&mut self) -> Option<&mut Self> {
        Some(self)
    }
}

impl<'a> Journal<'a> {
    pub(super) fn note(&mut self, kind: ChangeKind<'a>) {
        self.changes.push(Change { at: self.place.clone(), kind });
    }

    /// Notes elements that went into the array at the current place.
    pub(super) fn note_insertion(&mut self, index: usize, elements: &[Value<'a>]) {
        if !elements.is_empty() {
            let at = [&self.place[..], &[Step::Index(index)]].concat();
            self.changes.push(Change { at, kind: ChangeKind::Inserted(elements.to_vec()) });
        }
    }
}

/// The steps that a pointer takes in `root`. A piece is an index only where it meets an array.
pub fn steps_of<'a>(root: &Value, path: Pointer<'_, 'a>) -> Vec<Step<'a>> {
    let mut here = Some(root);
    let step = |&piece: &&'a str| {
        let index = here.and_then(Value::as_array).and_then(|_| pointer::index(piece));
        here = here.and_then(|parent| pointer::child(parent, piece));
        index.map_or(Step::Key(piece), Step::Index)
    };
    path.iter().map(step).collect()
}
