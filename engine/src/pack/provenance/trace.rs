//! A replay that keeps a lineage beside the document.

use super::likeness::same;
use super::lineage::Lineage;
use crate::edit::{Change, ChangeKind, Journal, Outcome};
use crate::json::Value;
use crate::pack::plan::EditId;
use crate::pack::replay::Replay;

pub struct Trace<'a> {
    replay: Replay<'a, 'a, Journal<'a>>,
    pub lineage: Lineage<'a>,
    /// How many changes the lineage has recorded.
    changes: usize,
}

impl<'a> Trace<'a> {
    pub fn new(saved: &Replay<'a, 'a, ()>) -> Self {
        Self { replay: saved.rehearsal(Journal::default()), lineage: Lineage::default(), changes: 0 }
    }

    pub fn root(&self) -> &Value<'a> {
        &self.replay.editor.root
    }

    /// `inspect` sees each change that alters something, with the lineage as it was just before.
    pub fn apply(&mut self, id: EditId, owner: &'a str, mut inspect: impl FnMut(&Lineage<'a>, &Change<'a>)) -> Outcome {
        let outcome = self.replay.apply(id);
        for change in self.replay.editor.observer.changes.drain(..) {
            if !matches!(&change.kind, ChangeKind::Set { old: Some(old), new } if same(old, new)) {
                inspect(&self.lineage, &change);
                self.lineage.record(change, self.changes, id, owner);
                self.changes += 1;
            }
        }
        outcome
    }
}
