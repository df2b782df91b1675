//! A cure for a problem, as changes to the text of files.

use std::ops::Range;

/// How far a [`Fix`] can be trusted.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Applicability {
    /// The one clear cure.
    Safe,
    /// A guess, which a person should look at.
    Unsafe,
}

/// New text for some bytes of a file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Replacement {
    /// Bytes of the decoded text. An empty span inserts.
    pub span: Range<usize>,
    pub text: String,
}

/// Changes to the file that a diagnostic points at.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fix {
    pub applicability: Applicability,
    /// What it does, as an order: "write `game:flint`".
    pub message: String,
    pub replacements: Vec<Replacement>,
}
