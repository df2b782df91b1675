//! How large a query may be, and how much work it may do.

use std::cell::Cell;

use super::error::{Checked, QueryError};

/// The longest query or regular expression, in bytes.
pub(super) const MAX_LENGTH: usize = 1 << 16;
/// The most steps in a path, counting those that lead to the test it is in. With `MAX_NESTING`, it bounds the stack.
pub(super) const MAX_STEPS: usize = 256;
/// The most tests inside one another.
pub(super) const MAX_NESTING: usize = 16;
/// The most matches in one document.
pub(super) const MAX_MATCHES: usize = 4_000_000;
/// The most work on one document, in units of about one visit to a value.
pub(super) const MAX_WORK: usize = 50_000_000;

/// The work that a run may still do.
pub(super) struct Budget(pub Cell<usize>);

impl Budget {
    #[inline]
    pub fn spend(&self, work: usize) -> Checked<()> {
        let help = "use fewer `..` steps, or start them further down, as in `$.drops..code`";
        let too_much = || QueryError::new("the query takes too much work on this file", help, None);
        self.0.set(self.0.get().checked_sub(work).ok_or_else(too_much)?);
        Ok(())
    }
}
