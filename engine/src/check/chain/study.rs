//! One file under study, and each author's view of it.

use ahash::{AHashMap, AHashSet};

use crate::check::known_mods::KnownMods;
use crate::diagnostic::{Code, Diagnostic};
use crate::edit::{Action, Field, Remark};
use crate::json::Value;
use crate::pack::catalog::File;
use crate::pack::plan::{EditId, Plan};
use crate::pack::provenance::Trace;
use crate::pack::replay::Replay;
use crate::pack::report;

/// The other parties that one finding points at.
pub const PARTIES_SHOWN: usize = 4;

/// The file under study.
pub struct Subject<'s, 'a> {
    pub known: &'a KnownMods<'a>,
    pub plan: &'a Plan<'a>,
    pub file: &'a File,
    pub edits: &'a [EditId],
    /// The file before any edit.
    pub saved: &'s Replay<'a, 'a, ()>,
    /// The mods that supply or edit it, sorted.
    pub parties: Vec<&'a str>,
}

pub struct Study<'s, 'a> {
    pub subject: Subject<'s, 'a>,
    /// The file as the whole pack leaves it.
    pub pack: Trace<'a>,
    /// To tell what an edit has really changed.
    pub unedited: Value<'a>,
    /// By the parties that each holds.
    pub views: AHashMap<Vec<&'a str>, View<'a>>,
    pub found: Vec<(EditId, Diagnostic)>,
}

pub struct View<'a> {
    pub trace: Trace<'a>,
    pub parties: AHashSet<&'a str>,
    /// It starts from an earlier source's file, which a mod outside the view replaces.
    pub has_other_file: bool,
    /// The position in the chain of the next edit.
    pub next: usize,
    /// Whether the latest edit in it applied.
    pub latest_applied: bool,
}

impl Study<'_, '_> {
    /// Whether the edit at `position` applies in its author's view.
    pub fn works_alone(&mut self, position: usize) -> bool {
        self.subject.view(&mut self.views, position, position + 1).latest_applied
    }
}

impl<'a> Subject<'_, 'a> {
    pub fn action(&self, id: EditId) -> &'a Action<'a> {
        &self.plan.edit(id).action
    }

    /// Whether the author of `id` did not have `other` in view.
    pub fn is_unknown_to(&self, id: EditId, other: &str) -> bool {
        !self.known.had_in_view(id, self.file, other)
    }

    pub fn diagnose(&self, id: EditId, remark: Remark) -> Diagnostic {
        report::diagnose(self.plan, id, Some(self.plan.assets.real_path(self.file)), remark)
    }

    /// The view of the edit at `position`, with its edits before `end` applied.
    pub fn view<'v>(
        &self,
        views: &'v mut AHashMap<Vec<&'a str>, View<'a>>,
        position: usize,
        end: usize,
    ) -> &'v View<'a> {
        let known = self.parties.iter().copied().filter(|party| !self.is_unknown_to(self.edits[position], party));
        let view = views.entry(known.collect()).or_insert_with_key(|parties| self.new_view(parties));
        for &id in self.edits.get(view.next..end).unwrap_or_default() {
            let is_met = |needed| view.parties.contains(needed) || self.parties.binary_search(&needed).is_err();
            if self.known.conditions(id).all(is_met) {
                view.latest_applied = view.trace.apply(id, self.known.author(id), |_, _| {}).applied > 0;
            }
        }
        view.next = view.next.max(end);
        view
    }

    fn new_view(&self, parties: &[&'a str]) -> View<'a> {
        let catalog = &self.plan.workspace.catalog;
        let arena = self.saved.editor.arena;
        let parties: AHashSet<_> = parties.iter().copied().collect();
        let earlier_file = || {
            let supply =
                self.file.replaced.iter().rfind(|supply| parties.contains(&*catalog.sources[supply.source].owner))?;
            let file = File::new(self.file.path.clone(), supply.clone());
            Replay::parse(self.plan, &file, catalog.read(&file, arena).ok()?.text(arena), arena, ()).ok()
        };
        let earlier = if parties.contains(self.plan.owner(self.file)) { None } else { earlier_file() };
        let trace = Trace::new(earlier.as_ref().unwrap_or(self.saved));
        View { trace, parties, has_other_file: earlier.is_some(), next: 0, latest_applied: false }
    }

    pub fn too_late(&self, id: EditId) -> Diagnostic {
        let help = "only Patch Wars lets a patch edit a patch file, and only one that has not run yet: move this to \
                    `prepatches`, or patch the same target afterwards";
        let message = "this edit changes nothing in the game: that patch file has been read by now";
        self.diagnose(id, Remark::warning(Code::LateEdit, Field::File, message, help))
    }
}
