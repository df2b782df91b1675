//! The moments at which boards were recorded.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, PoisonError};

use crate::cards::config::Hook;

/// The note of a board that names the hook it was recorded for.
pub const HOOK_NOTE: &str = "_hook";

/// Counts the boards whose `_hook` note names each hook, as they are read. Clones share the counts.
#[derive(Clone, Debug, Default)]
pub struct RecordedHooks(Arc<Mutex<BTreeMap<Hook, usize>>>);

impl RecordedHooks {
    /// Each hook that some board has named so far, with the number of those boards.
    pub fn counts(&self) -> BTreeMap<Hook, usize> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).clone()
    }

    pub(in crate::cards) fn add(&self, hooks: impl IntoIterator<Item = Hook>) {
        let mut counts = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        for hook in hooks {
            *counts.entry(hook).or_default() += 1;
        }
    }
}
