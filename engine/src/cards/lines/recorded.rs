//! The moments at which boards were recorded.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, PoisonError};

use crate::cards::config::Hook;

/// The note of a board that names the hook it was recorded for.
pub const HOOK_NOTE: &str = "_hook";
/// The key of the counts in the footer of a table, which keeps no notes.
#[cfg(feature = "arrow")]
pub const HOOKS_KEY: &str = "packmill.hooks";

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

#[cfg(feature = "arrow")]
impl RecordedHooks {
    pub(in crate::cards) fn to_json(&self) -> String {
        let counts = self.counts().into_iter().map(|(hook, count)| (hook.name().to_owned(), count.into()));
        serde_json::Value::Object(counts.collect()).to_string()
    }

    /// The counts are only a note, so what cannot be read is left out.
    pub(in crate::cards) fn from_json(text: &str) -> Self {
        let counts: BTreeMap<String, u32> = serde_json::from_str(text).unwrap_or_default();
        let counts = counts.iter().filter_map(|(name, &count)| Some((Hook::from_name(name)?, count as usize)));
        Self(Arc::new(Mutex::new(counts.collect())))
    }
}
