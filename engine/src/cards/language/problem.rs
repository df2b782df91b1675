//! A problem within an expression.

use std::ops::Range;

use crate::diagnostic::{Code, Diagnostic};

/// An error or warning, and the bytes of the expression that it is about.
#[derive(Debug)]
pub struct Problem {
    pub diagnostic: Box<Diagnostic>,
    pub span: Range<usize>,
}

impl Problem {
    pub(crate) fn new(diagnostic: Diagnostic, span: Range<usize>) -> Self {
        Self { diagnostic: Box::new(diagnostic), span }
    }

    pub(crate) fn syntax(message: impl Into<String>, help: impl Into<String>, span: Range<usize>) -> Self {
        Self::new(Diagnostic::error(Code::BadExpression, message).with_help(help), span)
    }
}
