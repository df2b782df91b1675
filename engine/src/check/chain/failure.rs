//! Says whose doing a failure is: an earlier mod took the path away, or a later one has yet to make it.

use ahash::AHashMap;

use super::culprit::account;
use super::study::{Study, Subject};
use crate::check::known_mods::compatibility_folder;
use crate::check::reach::{Reach, is_far_past};
use crate::diagnostic::{Code, Correction, Diagnostic, Related};
use crate::edit::{Action, Field, Op};
use crate::json::{self, Step};
use crate::pack::plan::EditId;
use crate::pack::provenance::lineage::{EditKind, Spot};
use crate::pack::provenance::{child, descend};

/// Whether a failure of this code could go away if other edits ran, or did not.
pub fn depends_on_document(code: Code) -> bool {
    matches!(code, Code::PathNotFound | Code::WrongKind | Code::NoMatch | Code::ManyMatches)
}

/// What is known of a failure beyond what the failing operation saw.
#[derive(Default)]
pub struct Explanation {
    /// Takes the place of the failure's own code.
    pub code: Option<Code>,
    /// A sentence to add to the message.
    pub reason: Option<String>,
    pub help: String,
    pub related: Vec<Related>,
    pub correction: Option<Correction>,
    pub is_harmless: bool,
}

impl Explanation {
    pub fn advice(help: impl Into<String>) -> Self {
        Self { help: help.into(), ..Self::default() }
    }

    pub fn amend(&self, failure: &mut Diagnostic) {
        failure.code = self.code.unwrap_or(failure.code);
        if let Some(reason) = &self.reason {
            failure.message += &format!(". {reason}");
        }
        failure.help = Some(self.help.clone());
        failure.related.clone_from(&self.related);
        let mut others = self.related.iter().filter_map(|related| related.mod_id.as_ref());
        failure.facts.other_mod = others.find(|&id| Some(id) != failure.mod_id.as_ref()).cloned();
        failure.facts.correction.clone_from(&self.correction);
        failure.facts.is_harmless = self.is_harmless;
    }
}

impl<'a> Study<'_, 'a> {
    /// For an edit that has just failed, but works in its author's view.
    pub(super) fn blame_earlier_edits(&mut self, position: usize) -> Option<Explanation> {
        let subject = &self.subject;
        let id = self.subject.edits[position];
        if !subject.parties.iter().any(|party| subject.is_unknown_to(id, party)) {
            return None;
        }
        let action = subject.action(id);
        let arena = subject.saved.editor.arena;
        let meant = Reach::of(action, subject.view(&mut self.views, position, position).trace.root(), arena);
        let reaches = meant.into_iter().chain(Reach::of(action, self.pack.root(), arena));
        let mut accusations = reaches.map(|reach| (subject.culprits(id, self.pack.lineage.top(), &reach.steps), reach));
        let (culprits, reach) = accusations.find(|(culprits, _)| !culprits.is_empty())?;
        let is_done = action.op_name() == Op::Remove.name()
            && culprits[0].kind == EditKind::Removes
            && reach.picks.is_empty()
            && descend(self.pack.root(), &reach.steps).is_none();
        let other = culprits[0].owner;
        let related = subject.point_at(&culprits);
        let skip = format!("dependsOn: [{{ modid: \"{other}\", invert: true }}]");
        let help = if is_done {
            format!("harmless, as both mods want it gone; {skip} on this patch says so")
        } else {
            format!("skip this patch with {skip}, and write one for what `{other}` leaves; or take one of the mods out")
        };
        let reason = format!("The patch works alone, but {}", account(&culprits));
        self.works_alone(position).then_some(Explanation {
            reason: Some(reason),
            related,
            is_harmless: is_done,
            ..Explanation::advice(help)
        })
    }

    /// Whether an edit that has just failed picks an element so far past an array's end that it is simply out of date.
    /// Later mods may happen to append that many.
    pub(super) fn is_far_off(&self, id: EditId) -> bool {
        let root = self.pack.root();
        let arena = self.subject.saved.editor.arena;
        let reaches = Reach::of(self.subject.action(id), root, arena);
        reaches.iter().any(|reach| {
            let misses = |&(depth, index): &(usize, usize)| {
                reach.array(root, depth).is_some_and(|array| is_far_past(array, index))
            };
            reach.picks.iter().any(misses)
        })
    }

    /// Runs failed edits again after all the others, and sees who made the path of each that works now.
    pub(super) fn blame_load_order(&mut self, failed: &[EditId]) -> Vec<(EditId, Explanation)> {
        let subject = &self.subject;
        // An edit that is run again may make the path of the next: then both wait for the same mod.
        let mut makers = AHashMap::<EditId, Option<(EditId, String)>>::new();
        let mut explanations = Vec::new();
        for &id in failed {
            let reaches = Reach::of(subject.action(id), self.pack.root(), subject.saved.editor.arena);
            let made_later = reaches.iter().find_map(|reach| {
                let mut written = authors(self.pack.root(), self.pack.lineage.top(), &reach.steps);
                written.find_map(|(depth, author)| match makers.get(&author) {
                    Some(maker) => maker.clone(),
                    None => (author > id).then(|| (author, json::spell_pointer(&reach.steps[..=depth]))),
                })
            });
            if made_later.is_some() && self.pack.apply(id, subject.known.author(id), |_, _| {}).applied > 0 {
                explanations.extend(made_later.iter().map(|(maker, place)| (id, subject.too_early(id, *maker, place))));
                makers.insert(id, made_later);
            }
        }
        explanations
    }
}

/// The depth and the author of each value on the way that an edit put there.
fn authors<'v>(root: &'v json::Value, top: Spot<'v, '_>, steps: &'v [Step]) -> impl Iterator<Item = (usize, EditId)> {
    let marks = steps.iter().scan((root, top), |(value, spot), &step| {
        (*value, *spot) = (child(value, step)?, spot.child(step));
        Some(spot.mark)
    });
    marks.enumerate().filter_map(|(depth, mark)| Some((depth, mark.author?)))
}

impl Subject<'_, '_> {
    fn too_early(&self, id: EditId, maker: EditId, place: &str) -> Explanation {
        let script = self.plan.script(id);
        let later = self.plan.script(maker);
        let other = self.known.author(maker);
        let is_own = other == self.known.author(id);
        let is_ordinary = |script: &crate::pack::plan::Script| compatibility_folder(script.asset.file).is_none();
        let help = if script.kind != later.kind && matches!(self.action(id), Action::Library(_)) {
            "the library runs before that patch, whatever the load order; aim this entry at the patch's own file"
                .to_owned()
        } else if is_own {
            "put this patch after that one; a mod's patch files run in the order of their names, subfolders first"
                .to_owned()
        } else if later.phase > script.phase {
            format!("move this patch to `{}`, and make sure that it loads after `{other}`", later.phase.folder())
        } else if self.known.is_the_packs_own(maker) {
            "move the pack's own patch to `prepatches`, so that it runs first".to_owned()
        } else if is_ordinary(later) {
            format!(
                "add `{other}` to `dependencies` in modinfo.json, so that it loads first; if it is optional, move this \
                 patch to compatibility/{other}/patches, which runs later"
            )
        } else {
            "that is a compatibility patch, and those run last; move this one to `postpatches`, which needs Patch Wars"
                .to_owned()
        };
        let related = Related {
            message: format!("makes {place}, but runs later"),
            mod_id: Some(other.to_owned()),
            location: Some(self.plan.locate_edit(maker, Field::Path)),
        };
        let who = if is_own { "another patch of this mod".to_owned() } else { format!("`{other}`") };
        let reason = format!("The patch runs too early: {who} makes {place} only later");
        Explanation {
            code: (!is_own).then_some(Code::LoadOrder),
            reason: Some(reason),
            related: vec![related],
            ..Explanation::advice(help)
        }
    }
}
