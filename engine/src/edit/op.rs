//! What an operation is, and what it can do at its path.

use strum::{FromRepr, IntoStaticStr, VariantNames};

use super::pointer::Pointer;
use crate::json::Value;

/// In the order of their numbers, which patch files may use in place of names.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, FromRepr, IntoStaticStr, VariantNames)]
#[strum(serialize_all = "lowercase")]
pub enum Op {
    Add,
    AddEach,
    Remove,
    Replace,
    Copy,
    Move,
    AddMerge,
}

impl Op {
    pub fn name(self) -> &'static str {
        self.into()
    }

    pub fn has_source(self) -> bool {
        matches!(self, Self::Copy | Self::Move)
    }
}

/// One operation at one place. A patch with a query makes one for each match.
#[derive(Clone, Copy, Debug)]
pub struct Operation<'p, 'a> {
    pub op: Op,
    pub path: Pointer<'p, 'a>,
    pub from: Option<Pointer<'p, 'a>>,
    pub value: Option<&'p Value<'a>>,
}

/// What happened at an operation's `path`.
#[derive(Clone, Debug, PartialEq)]
pub enum Effect<'a> {
    /// A key or an element now holds the value. `old` is `None` for a new key.
    Set { old: Option<Value<'a>> },
    /// Elements went into the array that is the path's parent.
    Inserted { index: usize, count: usize },
    /// The value was merged into the object there, or its elements appended to the array there.
    Merged { tiny_float: bool },
    /// The game ignores merging anything but an object into an object.
    Ignored,
    /// `index` is set for an array's element.
    Removed { old: Value<'a>, index: Option<usize> },
}
