//! `overwritten`: the edits of other mods that an edit destroys.

use ahash::AHashSet;

use super::study::{PARTIES_SHOWN, Study, Subject};
use crate::check::known_mods::is_base;
use crate::check::listed;
use crate::diagnostic::{Code, Correction, Diagnostic, Part, Severity};
use crate::edit::{Change, ChangeKind, Field, Op, Remark, modifier};
use crate::json::{Step, Value, spell_pointer};
use crate::pack::plan::EditId;
use crate::pack::provenance::likeness::{Members, counterpart, same};
use crate::pack::provenance::lineage::{Lineage, Spot};
use crate::pack::provenance::{QUOTED, child};

/// Another mod's edit that no longer shows.
pub struct Loss {
    victim: EditId,
    /// What that edit did, following its mod's name.
    lost: String,
    overwrite: Overwrite,
}

/// What the destroying edit did.
#[derive(Clone)]
enum Overwrite {
    Removes(String),
    Restores(String),
    /// It puts a whole array or object in the place of another.
    Replaces(String),
    Sets {
        place: String,
        value: String,
    },
}

/// Gathers what one edit destroys.
pub struct Damage<'d, 'a> {
    subject: &'d Subject<'d, 'a>,
    id: EditId,
    losses: Vec<Loss>,
    victims: AHashSet<EditId>,
    type_change: Option<Diagnostic>,
}

/// One place in three versions of a file.
#[derive(Clone, Copy)]
struct Versions<'v, 'a> {
    /// Before any edit.
    saved: Option<&'v Value<'a>>,
    old: &'v Value<'a>,
    new: Option<&'v Value<'a>>,
}

impl<'d, 'a> Damage<'d, 'a> {
    pub fn new(subject: &'d Subject<'d, 'a>, id: EditId) -> Self {
        Self { subject, id, losses: Vec::new(), victims: AHashSet::new(), type_change: None }
    }

    pub fn finish(self) -> (Vec<Loss>, Option<Diagnostic>) {
        (self.losses, self.type_change)
    }

    /// `saved` is the file before any edit.
    pub fn assess(&mut self, lineage: &Lineage<'a>, Change { at, kind }: &Change<'a>, saved: &mut Value<'a>) {
        let action = &self.subject.plan.edit(self.id).action;
        let (old, new) = match kind {
            _ if action.calculates(at) => return,
            ChangeKind::Set { old: Some(old), new } => (old, Some(new)),
            ChangeKind::Removed(old) if !action.moves() => (old, None),
            ChangeKind::Set { old: None, .. } => return self.restored_key(lineage, at),
            _ => return,
        };
        let spot = lineage.spot(at);
        if let Some(new) = new.filter(|_| self.type_change.is_none()) {
            self.type_change = self.subject.changed_type(self.id, spot, at, old, new);
        }
        if spot.inside.is_none() && !self.is_others(spot.mark.author) {
            return;
        }
        let place = spell_pointer(at);
        let saved = saved_at(saved, lineage, at);
        let overwrite = match new {
            None => Overwrite::Removes(place),
            Some(new) if new.is_container() && old.is_container() => Overwrite::Replaces(place),
            Some(new) => Overwrite::Sets { place, value: new.preview(QUOTED) },
        };
        self.walk(spot, &mut at.clone(), Versions { saved, old, new }, &overwrite);
    }

    fn is_others(&self, author: Option<EditId>) -> bool {
        let known = self.subject.known;
        author.is_some_and(|edit| known.author(edit) != known.author(self.id) && !is_base(known.author(edit)))
    }

    fn lose(&mut self, victim: Option<EditId>, overwrite: &Overwrite, lost: impl FnOnce() -> String) {
        if let Some(victim) = victim.filter(|_| self.is_others(victim))
            && self.victims.insert(victim)
        {
            self.losses.push(Loss { victim, lost: lost(), overwrite: overwrite.clone() });
        }
    }

    fn restored_key(&mut self, lineage: &Lineage<'a>, at: &[Step]) {
        if let Some((Step::Key(key), parent)) = at.split_last()
            && let Some(remover) = lineage.spot(parent).remover_of(key)
        {
            let place = spell_pointer(at);
            self.lose(Some(remover), &Overwrite::Restores(place.clone()), || format!("removes {place}"));
        }
    }

    /// Finds the edits that show in `old` but not in `new`.
    fn walk(&mut self, spot: Spot<'_, 'a>, at: &mut Vec<Step<'a>>, versions: Versions<'_, 'a>, overwrite: &Overwrite) {
        let (Versions { saved, old, new }, author) = (versions, spot.mark.author);
        if spot.inside.is_none()
            && (!self.is_others(author) || [saved, new].into_iter().flatten().any(|kept| reads_the_same(old, kept)))
        {
            return;
        }
        let has_counterpart = [saved, new].into_iter().flatten().any(|other| other.kind() == old.kind());
        if !(old.is_container() && has_counterpart) {
            let place = || spell_pointer(at);
            self.lose(author, overwrite, || format!("puts {} at {}", old.preview(QUOTED), place()));
        }
        let mut visit = |damage: &mut Self, step, versions| {
            at.push(step);
            damage.walk(spot.child(step), at, versions, overwrite);
            at.pop();
        };
        if let Some(object) = old.as_object() {
            let (saved, new) = (Members::of(saved), Members::of(new));
            for member in object.iter() {
                let versions = Versions { saved: saved.get(member.key), old: &member.value, new: new.get(member.key) };
                visit(self, Step::Key(member.key), versions);
            }
        }
        for (index, old) in old.as_array().unwrap_or_default().iter().enumerate() {
            let inner = spot.child(Step::Index(index));
            if inner.inside.is_some() || self.is_others(inner.mark.author) {
                let saved = inner.mark.first_index.and_then(|first| {
                    let in_place = || child(saved?, Step::Index(first as usize));
                    author
                        .and_then(|_| element_like(old, index, saved))
                        .or_else(|| in_place().filter(|_| author.is_none()))
                });
                let new = element_like(old, index, new);
                visit(self, Step::Index(index), Versions { saved, old, new });
            }
        }
        self.undone_removals(spot, at, versions, overwrite);
    }

    fn undone_removals(&mut self, spot: Spot<'_, 'a>, at: &[Step], versions: Versions<'_, 'a>, overwrite: &Overwrite) {
        let (Some(inside), Some(new)) = (spot.inside, versions.new) else { return };
        for member in new.as_object().into_iter().flat_map(|object| object.iter()) {
            let place = || spell_pointer(&[at, &[Step::Key(member.key)]].concat());
            self.lose(spot.remover_of(member.key), overwrite, || format!("removes {}", place()));
        }
        for (element, remover) in &inside.removed_elements {
            let is_in = |array| element_like(element, 0, Some(array)).is_some();
            if self.is_others(Some(*remover)) && is_in(new) && !is_in(versions.old) {
                self.lose(Some(*remover), overwrite, || {
                    format!("removes {} from {}", element.preview(QUOTED), spell_pointer(at))
                });
            }
        }
    }
}

/// What `saved` has in the place that is now `at`. It is opened on the way only so that large objects get an index.
fn saved_at<'v, 'a>(mut saved: &'v mut Value<'a>, lineage: &Lineage<'a>, at: &[Step]) -> Option<&'v Value<'a>> {
    let mut spot = lineage.top();
    for &step in at {
        spot = spot.child(step);
        saved = match step {
            Step::Index(_) => saved.array_mut()?.get_mut(spot.mark.first_index? as usize)?,
            Step::Key(key) => saved.object_mut()?.get_mut(key)?,
        };
    }
    Some(saved)
}

fn reads_the_same(a: &Value, b: &Value) -> bool {
    same(a, b) || modifier::text_of(a).is_some_and(|text| modifier::text_of(b) == Some(text))
}

fn element_like<'v, 'a>(element: &Value, index: usize, array: Option<&'v Value<'a>>) -> Option<&'v Value<'a>> {
    let elements = array?.as_array()?;
    counterpart(element, index, elements).map(|at| &elements[at])
}

impl Study<'_, '_> {
    /// `wipe` is the finding for an `add` that discards keys. It gives way to one that names the edits that are lost.
    pub(super) fn report_losses(&mut self, position: usize, losses: &[Loss], wipe: Option<Diagnostic>) {
        let id = self.subject.edits[position];
        let is_surprise =
            |study: &Self, loss: &Loss| study.subject.is_unknown_to(id, study.subject.known.author(loss.victim));
        // A patch that has nothing to act on without the other mod was written for that mod.
        let stands_alone = losses.iter().any(|loss| is_surprise(self, loss)) && self.works_alone(position);
        let (surprises, meant): (Vec<_>, Vec<_>) =
            losses.iter().partition(|loss| stands_alone && is_surprise(self, loss));
        if let Some(wipe) = wipe.as_ref().filter(|_| surprises.is_empty()) {
            return self.found.push((id, wipe.clone()));
        }
        for (losses, severity) in [(surprises, Severity::Warning), (meant, Severity::Note)] {
            if !losses.is_empty() {
                let mut problem = self.subject.overwritten(id, &losses, severity);
                problem.facts.correction =
                    wipe.as_ref().and_then(|wipe| wipe.facts.correction.clone()).or(problem.facts.correction);
                self.found.push((id, problem));
            }
        }
    }
}

impl Subject<'_, '_> {
    fn overwritten(&self, id: EditId, losses: &[&Loss], severity: Severity) -> Diagnostic {
        let first = losses[0];
        let others = listed(losses.iter().map(|loss| self.known.author(loss.victim)));
        let other = self.known.author(first.victim);
        let doing = match &first.overwrite {
            Overwrite::Removes(place) => format!("removing {place}"),
            Overwrite::Restores(place) => format!("adding {place} again"),
            Overwrite::Replaces(place) => format!("replacing all of {place}"),
            Overwrite::Sets { place, value } => format!("setting {place} to {value}"),
        };
        let message = match losses {
            [only] => format!("{doing} discards the edit of {others}, which {}", only.lost),
            _ => format!("{doing} discards {} edits of {others}", losses.len()),
        };
        let help = match severity {
            Severity::Note if self.is_unknown_to(id, other) => {
                format!(
                    "the patch has nothing to act on without `{other}`; say so with dependsOn: [{{ modid: \"{other}\" }}]"
                )
            }
            Severity::Note => format!("nothing to mend if that is meant: this edit is written with {others} in mind"),
            _ => self.cure(id, first),
        };
        let mut problem =
            self.diagnose(id, Remark { severity, ..Remark::warning(Code::Overwritten, Field::Path, message, help) });
        problem = problem.with_other_mod(other);
        if matches!(first.overwrite, Overwrite::Replaces(_)) {
            problem = problem.with_correction(Correction::guess(Part::Op, Op::AddMerge.name()));
        }
        // Each mod is named before any is named twice.
        let mut named = AHashSet::new();
        let mut losses = losses.to_vec();
        losses.sort_by_cached_key(|loss| !named.insert(self.known.author(loss.victim)));
        for Loss { victim, lost, .. } in losses.into_iter().take(PARTIES_SHOWN.max(named.len())) {
            problem = problem.with_related(
                lost,
                Some(self.known.author(*victim)),
                Some(self.plan.locate_edit(*victim, Field::Path)),
            );
        }
        problem
    }

    fn cure(&self, id: EditId, loss: &Loss) -> String {
        let other = self.known.author(loss.victim);
        let yield_to = format!("dependsOn: [{{ modid: \"{other}\", invert: true }}]");
        match &loss.overwrite {
            Overwrite::Replaces(place) => format!(
                "use `addmerge` in place of `{}`, with only what is new as its value: that keeps what {place} holds",
                self.plan.edit(id).op_name()
            ),
            Overwrite::Sets { .. } => {
                format!("only one value can stand, and the later mod's does; to keep that of `{other}`, add {yield_to}")
            }
            Overwrite::Removes(_) | Overwrite::Restores(_) => {
                format!("to let `{other}` have its way, add {yield_to} to this patch")
            }
        }
    }
}
