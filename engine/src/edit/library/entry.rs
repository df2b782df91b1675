//! One entry of either library, ready to run.

use super::formula::{Formula, FormulaError};
use super::path::{Library, Path};
use crate::diagnostic::Code;
use crate::edit::patch::Dependency;
use crate::edit::{Field, FieldSpans, Op, Remark};
use crate::json::Value;

#[derive(Debug)]
pub struct Entry<'a> {
    /// The operation, or under ConfigLib the kind of patch.
    pub op_name: &'static str,
    /// Its target as it is written.
    pub file: &'a str,
    pub path: Path<'a>,
    pub task: Task<'a>,
    pub depends_on: &'a [Option<Dependency<'a>>],
    /// The settings that its value comes from.
    pub settings: Vec<UsedSetting<'a>>,
    pub spans: FieldSpans,
}

#[derive(Debug)]
pub enum Task<'a> {
    /// For an entry that never runs.
    Nothing,
    /// ConfigLib puts this in place of every match.
    Set(Value<'a>),
    /// ConfigLib puts a formula's result there. On a client it `runs_twice`.
    Calculate { formula: Formula, kind: ResultKind, runs_twice: bool },
    /// One of the game's operations, as JsonPatchesLib does it.
    Operate { op: Op, value: Option<Value<'a>>, from: Option<Path<'a>> },
    /// JsonPatchesLib's own operation.
    Expression(Result<Formula, FormulaError>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ResultKind {
    Boolean,
    Float,
    Integer,
}

#[derive(Clone, Debug, PartialEq)]
pub struct UsedSetting<'a> {
    pub code: &'a str,
    pub value: Value<'a>,
    /// The file in `ModConfig` that gave the value. `None` for the default.
    pub saved_in: Option<&'a str>,
}

impl<'a> Entry<'a> {
    pub fn new(op_name: &'static str, file: &'a str, path: Path<'a>, spans: FieldSpans) -> Self {
        Self { op_name, file, path, task: Task::Nothing, depends_on: &[], settings: Vec::new(), spans }
    }

    /// Whether its target is a pattern. Its path then need not match in every file.
    pub fn has_pattern(&self) -> bool {
        self.file.starts_with('@')
    }

    pub fn calculates(&self) -> bool {
        matches!(&self.task, Task::Calculate { formula, .. } | Task::Expression(Ok(formula)) if formula.uses_value())
    }

    /// Whether the last piece of its path is a place to put something, which need not exist.
    pub fn inserts(&self) -> bool {
        matches!(self.task, Task::Operate { op: Op::Add | Op::AddEach | Op::Copy | Op::Move, .. })
    }

    /// The source of a copy or a move.
    pub fn source(&self) -> Option<&Path<'a>> {
        match &self.task {
            Task::Operate { op, from, .. } if op.has_source() => from.as_ref(),
            _ => None,
        }
    }

    /// For a problem on which the library throws an exception.
    pub(super) fn exception(&self, code: Code, field: Field, problem: &str, help: impl Into<String>) -> Remark {
        match self.path.library {
            Library::Config => Remark::error(code, field, format!("{problem}; ConfigLib gives up this entry"), help),
            Library::JsonPatches => abort(field, problem, help),
        }
    }
}

/// JsonPatchesLib saves its work only at the end, so one exception loses all of it.
pub fn abort(field: Field, problem: &str, help: impl Into<String>) -> Remark {
    let message = format!("JsonPatchesLib will lose every edit of every mod, because {problem}");
    Remark::error(Code::LibraryAbort, field, message, help)
}
