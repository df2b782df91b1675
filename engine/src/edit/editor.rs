//! A document under edit: every change passes through here, is held to the limits and is shown to the observer.

use std::collections::BTreeSet;

use bumpalo::Bump;

use super::journal::{ChangeKind, Observer, steps_of};
use super::limits::{MAX_EDITED_DEPTH, MAX_GROWTH, MAX_HANDLING, NODE_WEIGHT};
use super::obstacle::{Obstacle, place};
use super::op::{Effect, Op, Operation};
use super::operation::{self, differs_only_slightly};
use super::outcome::{Field, Outcome, Remark};
use super::pointer::{self, Pointer};
use crate::diagnostic::Code;
use crate::json::{MAX_DEPTH, Value};

pub struct Editor<'a, O> {
    pub root: Value<'a>,
    pub arena: &'a Bump,
    pub observer: O,
    /// The game takes a comment before the root for the whole document.
    pub starts_with_comment: bool,
    /// The addresses of the floats that formulas of JsonPatchesLib have made, which it treats unlike others.
    pub(super) calculated: BTreeSet<usize>,
    growth_left: usize,
    handling_left: usize,
    /// Something was put deeper than the parser reads, and may still be there.
    may_be_deep: bool,
}

/// An array whose elements an operation moved.
#[derive(Clone, Copy, Debug)]
pub enum Shift<'p, 'a> {
    Inserted { array: Pointer<'p, 'a>, index: usize, count: usize },
    Removed { array: Pointer<'p, 'a>, index: usize },
}

impl<'p, 'a> Shift<'p, 'a> {
    fn of(path: Pointer<'p, 'a>, effect: &Effect) -> Option<Self> {
        let (_, array) = path.split_last()?;
        match *effect {
            Effect::Inserted { index, count } => Some(Self::Inserted { array, index, count }),
            Effect::Removed { index: Some(index), .. } => Some(Self::Removed { array, index }),
            _ => None,
        }
    }
}

/// In order: the shift at the path, and for a move the one at its source.
pub type Shifts<'p, 'a> = [Option<Shift<'p, 'a>>; 2];

impl<'a, O: Observer<'a>> Editor<'a, O> {
    pub fn new(arena: &'a Bump, root: Value<'a>, observer: O) -> Self {
        Self {
            root,
            arena,
            observer,
            starts_with_comment: false,
            calculated: BTreeSet::new(),
            growth_left: MAX_GROWTH,
            handling_left: MAX_HANDLING,
            may_be_deep: false,
        }
    }

    /// The bytes that edits have added so far.
    pub fn growth(&self) -> usize {
        MAX_GROWTH - self.growth_left
    }

    /// Whether the parser would refuse the document as it now stands.
    pub(super) fn is_too_deep_to_read(&mut self) -> bool {
        self.may_be_deep = self.may_be_deep && self.root.depth() > MAX_DEPTH;
        self.may_be_deep
    }

    /// Runs one operation and counts it. A failure changes nothing.
    pub fn perform<'p>(&mut self, operation: &Operation<'p, 'a>, outcome: &mut Outcome) -> Shifts<'p, 'a> {
        match self.attempt(operation, outcome) {
            Ok(shifts) => {
                outcome.applied += 1;
                shifts
            }
            Err(obstacle) => {
                outcome.fail(obstacle.describe(&self.root, operation));
                [None, None]
            }
        }
    }

    /// Overwrites a value that is known to exist, the root included, with a scalar.
    pub(super) fn overwrite(&mut self, path: Pointer<'_, 'a>, value: Value<'a>) {
        if let Some(old) = pointer::find_mut(&mut self.root, path).map(|old| std::mem::replace(old, value)) {
            self.note(path, &Effect::Set { old: Some(old) });
        }
    }

    /// Sets a key of an object that is known to exist, even a key that looks like an index.
    pub(super) fn set_member(&mut self, path: Pointer<'_, 'a>, value: &Value<'a>) -> Result<(), Remark> {
        let operation = Operation { op: Op::Add, path, from: None, value: Some(value) };
        let (value, weight) =
            self.incoming(&operation).map_err(|obstacle| obstacle.describe(&self.root, &operation))?;
        if let Some((key, parent)) = path.split_last()
            && let Some(object) = pointer::find_mut(&mut self.root, parent).and_then(Value::object_mut)
        {
            let old = object.insert(key, value);
            self.note(path, &Effect::Set { old });
            self.growth_left -= weight;
        }
        Ok(())
    }

    /// Tells the journal of an effect that has just happened at `path`. A merge has told it already.
    fn note(&mut self, path: Pointer<'_, 'a>, effect: &Effect<'a>) {
        let Some(journal) = self.observer.journal() else { return };
        let path = if matches!(effect, Effect::Inserted { .. }) { &path[..path.len() - 1] } else { path };
        journal.place = steps_of(&self.root, path);
        match (effect, pointer::find(&self.root, path)) {
            (Effect::Set { old }, Some(new)) => journal.note(ChangeKind::Set { old: old.clone(), new: new.clone() }),
            (&Effect::Inserted { index, count }, Some(array)) => {
                journal.note_insertion(index, &array.as_array().unwrap_or_default()[index..index + count]);
            }
            (Effect::Removed { old, .. }, _) => journal.note(ChangeKind::Removed(old.clone())),
            _ => {}
        }
    }

    fn remove<'p>(&mut self, path: Pointer<'p, 'a>) -> Result<Option<Shift<'p, 'a>>, Obstacle> {
        let effect = operation::remove(&mut self.root, path)?;
        self.note(path, &effect);
        Ok(Shift::of(path, &effect))
    }

    fn attempt<'p>(
        &mut self,
        operation: &Operation<'p, 'a>,
        outcome: &mut Outcome,
    ) -> Result<Shifts<'p, 'a>, Obstacle> {
        let Operation { op, path, from, .. } = *operation;
        if op == Op::Remove {
            return Ok([self.remove(path)?, None]);
        }
        let (value, weight) = self.incoming(operation)?;
        let float = matches!(value, Value::Float(_)).then(|| value.clone());
        let mut journal = self.observer.journal();
        if let Some(journal) = &mut journal {
            journal.place = steps_of(&self.root, path);
        }
        let effect = match op {
            Op::Replace => operation::replace(&mut self.root, path, value),
            Op::Copy | Op::Move => operation::add(&mut self.root, Op::AddMerge, path, value, journal),
            _ => operation::add(&mut self.root, op, path, value, journal),
        }?;
        self.note(path, &effect);
        self.growth_left -= weight;
        warn_of_surprises(operation, &effect, float.as_ref(), outcome);
        let shift = Shift::of(path, &effect);
        let Some(from) = from.filter(|_| op == Op::Move) else { return Ok([shift, None]) };
        let source = self.follow(from, shift).inspect(|_| outcome.warn(move_shift())).unwrap_or(from);
        // A merge into an ancestor can overwrite the source, which leaves nothing to delete.
        Ok([shift, self.remove(source).ok().flatten()])
    }

    /// The value that an operation puts in, and how much it grows the document.
    fn incoming(&mut self, operation: &Operation<'_, 'a>) -> Result<(Value<'a>, usize), Obstacle> {
        let Operation { op, path, from, value } = *operation;
        let value = if op.has_source() {
            let from = from.ok_or(Obstacle::NoFromPath)?;
            let source = pointer::find(&self.root, from).ok_or(Obstacle::NoSource)?;
            if op == Op::Move && !path.is_empty() && pointer::spell(path).starts_with(&pointer::spell(from)) {
                return Err(Obstacle::MoveIntoItself);
            }
            source
        } else {
            value.ok_or(Obstacle::NoValue)?
        };
        let allowance = if op == Op::Move { self.handling_left } else { self.growth_left.min(self.handling_left) };
        let mut left = allowance;
        let Some(depth) = measure(value, path.len(), &mut left) else {
            // Refusing everything from here on keeps a thousand more copies from each measuring the whole tree.
            (self.growth_left, self.handling_left) = (0, 0);
            return Err(Obstacle::TooLarge);
        };
        self.handling_left -= allowance - left;
        if path.len() + depth > MAX_EDITED_DEPTH {
            return Err(Obstacle::TooDeep);
        }
        self.may_be_deep |= path.len() + depth > MAX_DEPTH;
        Ok((value.clone(), if op == Op::Move { 0 } else { allowance - left }))
    }

    /// Where `source` is after an insertion, if that moved it.
    fn follow(&self, source: Pointer<'_, 'a>, shift: Option<Shift<'_, 'a>>) -> Option<Pointer<'a, 'a>> {
        let Shift::Inserted { array, index, count } = shift? else { return None };
        let position = pointer::index(source.get(array.len())?).filter(|&position| position >= index)?;
        // `01` and `1` name one element, so the arrays are compared rather than their pointers.
        let same_array =
            std::ptr::eq(pointer::find(&self.root, array)?, pointer::find(&self.root, &source[..array.len()])?);
        same_array.then(|| {
            let moved = self.arena.alloc_slice_copy(source);
            moved[array.len()] = self.arena.alloc_str(itoa::Buffer::new().format(position + count));
            &*moved
        })
    }
}

/// Takes a value's weight from `allowance` and returns its depth, or `None` as soon as the allowance is spent.
fn measure(value: &Value, level: usize, allowance: &mut usize) -> Option<usize> {
    let text = match value {
        Value::String(text) | Value::Integer(text) | Value::Float(text) => text.len(),
        _ => 0,
    };
    *allowance = allowance.checked_sub(NODE_WEIGHT + level + text)?;
    if let Some(elements) = value.as_array() {
        return elements
            .iter()
            .try_fold(1, |depth, element| Some(depth.max(1 + measure(element, level + 1, allowance)?)));
    }
    value.as_object().map_or(Some(0), |object| {
        object.iter().try_fold(1, |depth, member| {
            *allowance = allowance.checked_sub(member.key.len())?;
            Some(depth.max(1 + measure(&member.value, level + 1, allowance)?))
        })
    })
}

fn warn_of_surprises(operation: &Operation, effect: &Effect, float: Option<&Value>, outcome: &mut Outcome) {
    let tiny_float = match (effect, float) {
        (Effect::Set { old: Some(old) }, Some(new)) => differs_only_slightly(old, new),
        (Effect::Merged { tiny_float }, _) => *tiny_float,
        _ => false,
    };
    if tiny_float {
        outcome.warn(Remark::warning(
            Code::TinyFloat,
            Field::Value,
            "the new number is so close to the old one that the game would keep the old; packmill writes it",
            "`remove` the key first and then `add` it, if the difference matters",
        ));
    }
    if matches!(effect, Effect::Ignored) {
        let loss = if operation.op == Op::Move { ", and the moved value is lost" } else { "" };
        outcome.warn(Remark::warning(
            Code::MergeIgnored,
            Field::Path,
            format!("{} is an object, so merging anything else into it changes nothing{loss}", place(operation.path)),
            "give an object to merge, or use `replace` to put something else there",
        ));
    }
}

fn move_shift() -> Remark {
    Remark::warning(
        Code::MoveShift,
        Field::FromPath,
        "the insertion shifts the source, so the game would delete its neighbour; packmill deletes the source",
        "use `copy`, then `remove` the source at its new index",
    )
}
