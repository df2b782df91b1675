//! Tells which edit before an update is which after it.

use std::hash::Hash;

use ahash::AHashMap;

use crate::pack::plan::{Action, EditId, Plan};

pub struct Pairing<'w> {
    pub before: &'w Plan<'w>,
    pub after: &'w Plan<'w>,
    earlier: AHashMap<EditId, EditId>,
    later: AHashMap<EditId, EditId>,
}

impl<'w> Pairing<'w> {
    /// Edits of one mod pair up if their text is the same, and then if they at least do the same at the same place.
    pub fn new(before: &'w Plan<'w>, after: &'w Plan<'w>) -> Self {
        let mut pairing = Self { before, after, earlier: AHashMap::new(), later: AHashMap::new() };
        pairing.pair_by(|plan, id| (plan.script(id).asset.path, plan.edit(id).digest));
        pairing.pair_by(|plan, id| {
            let edit = plan.edit(id);
            let ends = match &edit.action {
                Action::Patch { patch, .. } => (patch.file, patch.from_text),
                Action::Library(entry) => (Some(entry.file), entry.source().map(|from| from.text)),
                Action::Modifier(_) => (None, None),
            };
            (edit.op_name(), edit.path_text(), ends)
        });
        pairing
    }

    fn pair_by<K: Hash + Eq>(&mut self, key: impl Fn(&'w Plan<'w>, EditId) -> K) {
        let key = |plan: &'w Plan<'w>, id| (plan.owner(plan.script(id).asset.file), key(plan, id));
        let mut waiting = AHashMap::<_, std::collections::VecDeque<_>>::new();
        for (id, _) in self.before.edits().filter(|(id, _)| !self.later.contains_key(id)) {
            waiting.entry(key(self.before, id)).or_default().push_back(id);
        }
        for (id, _) in self.after.edits() {
            if !self.earlier.contains_key(&id)
                && let Some(earlier) = waiting.get_mut(&key(self.after, id)).and_then(|ids| ids.pop_front())
            {
                self.earlier.insert(id, earlier);
                self.later.insert(earlier, id);
            }
        }
    }

    pub fn earlier(&self, id: EditId) -> Option<EditId> {
        self.earlier.get(&id).copied()
    }

    pub fn later(&self, id: EditId) -> Option<EditId> {
        self.later.get(&id).copied()
    }
}
