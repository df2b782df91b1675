//! A patch file, decoded.

use std::ops::Range;

use crate::diagnostic::Code;
use crate::edit::jpath::{JPath, QueryError};
use crate::edit::pointer::Pointer;
use crate::edit::{Field, FieldSpans, Op};
use crate::json::{Oddities, Value};

/// What decides how a patch file is read and run, besides its text. The default is the game's way.
#[derive(Clone, Copy, Debug, Default, Hash)]
pub struct Reading {
    /// A path may be a JPath, and `pathAppend` and `patchMultiple` are known.
    pub has_queries: bool,
    /// The loader reads the target anew for each patch, so it must stay within the parser's depth.
    pub rereads_target: bool,
    /// A target may start with a comment.
    pub passes_comment: bool,
    /// The game reads `file` with other code in its own domain.
    pub home_is_game: bool,
}

/// A patch file that the loader accepts.
#[derive(Debug, Default)]
pub struct PatchFile<'a> {
    pub patches: Vec<Patch<'a>>,
    /// Fields that the loader does not read, or reads twice.
    pub strays: Vec<Stray<'a>>,
    pub oddities: Oddities,
}

/// Why the loader rejects a whole patch file.
#[derive(Clone, Debug)]
pub struct Rejection {
    pub code: Code,
    pub message: String,
    pub help: String,
    pub span: Range<usize>,
    /// The index of the entry at fault, if the fault lies in one.
    pub entry: Option<usize>,
}

#[derive(Clone, Debug)]
pub struct Stray<'a> {
    pub name: &'a str,
    pub span: Range<usize>,
    /// The names that are read at that place.
    pub known: &'static [&'static str],
    /// The name is known, and replaces an earlier field of that name.
    pub repeated: bool,
}

#[derive(Debug)]
pub struct Patch<'a> {
    /// `null`, a doubled comma or `""` stands in place of the entry.
    pub blank: bool,
    /// The number as written if it names no operation.
    pub op: Result<Op, i32>,
    pub file: Option<&'a str>,
    /// `path` as written.
    pub path_text: Option<&'a str>,
    pub path: Option<Path<'a>>,
    pub from_text: Option<&'a str>,
    pub from: Option<Pointer<'a, 'a>>,
    pub value: Option<Value<'a>>,
    /// A set of [`SERVER`] and [`CLIENT`]; `None` for an explicit null.
    pub sides: Option<i32>,
    pub enabled: bool,
    /// `None` for a blank item.
    pub depends_on: &'a [Option<Dependency<'a>>],
    pub condition: Option<Condition<'a>>,
    pub reading: Reading,
    pub spans: FieldSpans,
}

pub const SERVER: i32 = 1;
pub const CLIENT: i32 = 2;
pub const BOTH_SIDES: i32 = SERVER | CLIENT;

#[derive(Debug)]
pub enum Path<'a> {
    Pointer(Pointer<'a, 'a>),
    Query(Box<Query<'a>>),
}

#[derive(Debug)]
pub struct Query<'a> {
    pub program: Result<JPath, QueryError>,
    pub append: &'a str,
    pub multiple: bool,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Dependency<'a> {
    pub mod_id: Option<&'a str>,
    pub invert: bool,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Condition<'a> {
    pub when: Option<&'a str>,
    pub is_value: Option<&'a str>,
    pub use_value: bool,
}

impl Patch<'_> {
    /// The bytes of a field's value in the patch file, or of the whole entry if it lacks that field.
    pub fn span(&self, field: Field) -> Range<usize> {
        self.spans.get(field)
    }
}
