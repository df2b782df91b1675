//! Names the mods that changed a path behind its author's back.

use super::study::{PARTIES_SHOWN, Subject};
use crate::check::listed;
use crate::diagnostic::{Location, Related};
use crate::edit::Field;
use crate::json::{self, Step};
use crate::pack::plan::EditId;
use crate::pack::provenance::lineage::{EditKind, Spot};

#[derive(Clone)]
pub struct Culprit<'a> {
    pub owner: &'a str,
    pub kind: EditKind,
    /// `None` if it replaces the whole file.
    edit: Option<EditId>,
    /// The pointer to what it acts on.
    place: String,
}

impl Culprit<'_> {
    /// Follows the mod's name.
    fn doing(&self) -> String {
        match (self.kind, self.edit) {
            (_, None) => "replaces the whole file".to_owned(),
            (EditKind::Inserts, _) => format!("inserts at {}", self.place),
            (EditKind::Removes, _) => format!("removes {}", self.place),
            (EditKind::Rearranges, _) => format!("removes and inserts elements from {} on", self.place),
            (EditKind::Replaces, _) => format!("replaces {}", self.place),
        }
    }
}

/// "`a` inserts at /list/2", or for several mods "`a` and `b` change it first".
pub fn account(culprits: &[Culprit]) -> String {
    match culprits {
        [first, rest @ ..] if rest.iter().all(|other| other.owner == first.owner) => {
            format!("`{}` {}", first.owner, first.doing())
        }
        _ => format!("{} change it first", listed(culprits.iter().map(|culprit| culprit.owner))),
    }
}

impl<'a> Subject<'_, 'a> {
    /// The strangers to `id` who changed what `steps` lead to or through, the deepest first.
    pub(super) fn culprits(&self, id: EditId, top: Spot<'_, 'a>, steps: &[Step]) -> Vec<Culprit<'a>> {
        let mut found = Vec::new();
        let mut spot = top;
        let owner = self.plan.owner(self.file);
        if self.is_unknown_to(id, owner) {
            found.push(Culprit { owner, kind: EditKind::Replaces, edit: None, place: String::new() });
        }
        for (depth, &step) in steps.iter().enumerate() {
            let inner = spot.child(step);
            let writer = inner.mark.author.filter(|&edit| Some(edit) != spot.mark.author);
            let is_writer = |edit| writer.is_some_and(|writer| self.known.author(writer) == self.known.author(edit));
            let mut changes: Vec<_> = match step {
                Step::Key(key) => {
                    spot.remover_of(key).map(|edit| (edit, EditKind::Removes, step)).into_iter().collect()
                }
                Step::Index(index) => {
                    let in_front = spot.shifts().iter().rev().filter(|shift| shift.index <= index);
                    in_front.map(|shift| (shift.by, shift.kind, Step::Index(shift.index))).collect()
                }
            };
            changes.sort_by_key(|&(edit, ..)| is_writer(edit));
            if !changes.last().is_some_and(|&(edit, ..)| is_writer(edit)) {
                changes.extend(writer.map(|edit| (edit, EditKind::Replaces, step)));
            }
            found.extend(changes.into_iter().filter_map(|(edit, kind, step)| {
                let owner = Some(self.known.author(edit)).filter(|owner| self.is_unknown_to(id, owner))?;
                let place = json::spell_pointer(&[&steps[..depth], &[step]].concat());
                Some(Culprit { owner, kind, edit: Some(edit), place })
            }));
            spot = inner;
        }
        found.reverse();
        found
    }

    pub(super) fn point_at(&self, culprits: &[Culprit]) -> Vec<Related> {
        let related = |culprit: &Culprit| Related {
            message: culprit.doing(),
            mod_id: Some(culprit.owner.to_owned()),
            location: Some(match culprit.edit {
                Some(edit) => self.plan.locate_edit(edit, Field::Path),
                None => Location::file(self.plan.workspace.catalog.display(&self.file.supply)),
            }),
        };
        culprits.iter().take(PARTIES_SHOWN).map(related).collect()
    }
}
