//! Why a query fails.

use std::ops::Range;

/// Why a query cannot be compiled, or cannot be run on some document.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct QueryError {
    pub message: String,
    pub help: &'static str,
    /// The bytes of the query that are at fault.
    pub span: Option<Range<usize>>,
}

/// The error is boxed so that results stay in registers.
pub(super) type Checked<T> = Result<T, Box<QueryError>>;

impl QueryError {
    #[cold]
    pub(super) fn new(message: impl Into<String>, help: &'static str, span: Option<Range<usize>>) -> Box<Self> {
        Box::new(Self { message: message.into(), help, span })
    }
}
