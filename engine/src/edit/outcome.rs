//! What became of one edit on one file.

use serde::{Deserialize, Serialize};

use crate::diagnostic::{Code, Severity};

/// A query can fail at a million matches; all are counted, but only this many are described.
const MAX_REMARKS: usize = 100;

/// The part of an edit that a remark underlines.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, strum::EnumCount)]
pub enum Field {
    Entry,
    Op,
    File,
    Path,
    FromPath,
    Value,
    Condition,
    DependsOn,
}

/// A problem with an edit, which the pack turns into a diagnostic by adding the mod and the place.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Remark {
    pub severity: Severity,
    pub code: Code,
    pub field: Field,
    pub message: String,
    pub help: String,
}

impl Remark {
    pub fn error(code: Code, field: Field, message: impl Into<String>, help: impl Into<String>) -> Self {
        Self { severity: Severity::Error, code, field, message: message.into(), help: help.into() }
    }

    pub fn note(code: Code, field: Field, message: impl Into<String>, help: impl Into<String>) -> Self {
        Self { severity: Severity::Note, ..Self::error(code, field, message, help) }
    }

    pub fn warning(code: Code, field: Field, message: impl Into<String>, help: impl Into<String>) -> Self {
        Self { severity: Severity::Warning, ..Self::error(code, field, message, help) }
    }
}

/// How much of one file, or of several, an edit reached.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Coverage {
    /// Values that it came to, whether or not it changed them.
    pub reached: usize,
    pub changed: usize,
    pub files_changed: usize,
    /// Numbers under one of its keys that no edit came to.
    pub missed: Places,
    /// Values that it selected but cannot work on.
    pub unfit: Places,
}

/// A count, with one example.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Places {
    pub count: usize,
    /// A pointer. A job adds the file's name.
    pub first: Option<String>,
}

impl Places {
    pub fn note(&mut self, place: impl FnOnce() -> String) {
        self.count += 1;
        self.first.get_or_insert_with(place);
    }

    fn add(&mut self, other: Self) {
        self.count += other.count;
        self.first = self.first.take().or(other.first);
    }
}

impl Coverage {
    pub fn add(&mut self, other: Self) {
        self.reached += other.reached;
        self.changed += other.changed;
        self.files_changed += other.files_changed;
        self.missed.add(other.missed);
        self.unfit.add(other.unfit);
    }
}

/// Pointers by which a job tells what all of a file's edits together have missed.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Survey {
    pub reached: Vec<String>,
    /// The numbers under its keys, reached or not.
    pub watched: Vec<String>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Outcome {
    /// Operations that succeeded, whether or not they changed anything.
    pub applied: usize,
    pub failed: usize,
    /// Its failure stops the whole build.
    pub is_fatal: bool,
    /// Given by an edit that is judged by what it does to all its files together.
    pub coverage: Option<Box<Coverage>>,
    pub survey: Option<Box<Survey>>,
    pub remarks: Vec<Remark>,
}

impl Outcome {
    pub fn failure(remark: Remark) -> Self {
        Self { failed: 1, remarks: vec![remark], ..Self::default() }
    }

    pub fn fail(&mut self, remark: Remark) {
        self.failed += 1;
        if self.failed <= MAX_REMARKS {
            self.remarks.push(remark);
        }
    }

    /// Keeps the first warning of each code.
    pub fn warn(&mut self, remark: Remark) {
        if self.remarks.iter().all(|earlier| earlier.code != remark.code) {
            self.remarks.push(remark);
        }
    }
}
