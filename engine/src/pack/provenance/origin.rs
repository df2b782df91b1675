//! The text that wrote a value: in the file itself, or in the patch that put the value there.

use ahash::AHashMap;
use bumpalo::Bump;

use super::likeness::looks_same;
use super::lineage::{Arrival, Lineage, Spot};
use super::spans::Spans;
use super::track::Entry;
use super::{Trace, child, descend};
use crate::diagnostic::{Diagnostic, Location, SourceText};
use crate::edit::{Change, ChangeKind, Field, Op, steps_of};
use crate::json::{Dialect, Step, Value};
use crate::pack::catalog::File;
use crate::pack::category::asset_name;
use crate::pack::plan::{EditId, Plan};
use crate::pack::replay::Replay;
use crate::pack::report;

/// One file's chain, replayed. Make it once and ask it often: an answer costs about the depth of its path.
pub struct Provenance<'a> {
    plan: &'a Plan<'a>,
    file: &'a File,
    source: SourceText<'a>,
    /// `None` if nothing edits the file, or if it cannot be read.
    trace: Option<Trace<'a>>,
    /// Every change in order, as the lineage numbers them.
    log: Vec<(EditId, Entry<'a>)>,
    copies: AHashMap<EditId, Copied<'a>>,
    spans: Spans,
}

/// Where a value is written down.
pub struct Origin<'a> {
    /// `None` for the file's own text.
    pub edit: Option<EditId>,
    pub mod_id: &'a str,
    pub location: Location,
}

/// A place inside what one change put in, or else in the file as it was saved.
#[derive(Clone, Default)]
struct Place<'s> {
    arrival: Option<Arrival>,
    steps: Vec<Step<'s>>,
}

/// The source of a `copy` or a `move`, as it was at the time.
struct Copied<'a> {
    value: Value<'a>,
    place: Place<'a>,
    lineage: Lineage<'a>,
}

impl<'a> Provenance<'a> {
    pub fn of(plan: &'a Plan<'a>, file: &'a File, arena: &'a Bump) -> Self {
        let text = plan.workspace.catalog.read(file, arena).map_or("", |content| content.text(arena));
        let mut provenance = Self {
            plan,
            file,
            source: SourceText::new(text),
            trace: None,
            log: Vec::new(),
            copies: AHashMap::new(),
            spans: Spans::default(),
        };
        let edits = plan.edits_on(file);
        if !edits.is_empty()
            && let Ok(saved) = Replay::parse(plan, file, text, arena, ())
        {
            let mut trace = Trace::new(&saved);
            edits.iter().for_each(|&id| provenance.run(&mut trace, id));
            provenance.trace = Some(trace);
        }
        provenance
    }

    fn run(&mut self, trace: &mut Trace<'a>, id: EditId) {
        let patch = self.patch(id).filter(|patch| patch.op.is_ok_and(Op::has_source));
        let source = patch.and_then(|patch| patch.from).map(|from| steps_of(trace.root(), from));
        let copied = source.as_ref().and_then(|steps| {
            let value = descend(trace.root(), steps)?.clone();
            let place = Place::default().deeper(trace.lineage.top(), steps);
            Some(Copied { value, place, lineage: trace.lineage.spot(steps).to_lineage() })
        });
        let mut moved_from = source.filter(|_| patch.is_some_and(|patch| patch.op == Ok(Op::Move)));
        trace.apply(id, self.plan.owner(self.plan.script(id).asset.file), |_, change| {
            let is_whole = copied.as_ref().and_then(|copied| steps_in(&copied.value, change, 0)) == Some(Vec::new());
            self.log.push((id, Entry { change: change.clone(), moved_from: moved_from.take().filter(|_| is_whole) }));
        });
        self.copies.extend(copied.map(|copied| (id, copied)));
    }

    /// Of the value at `steps` in the finished document, or of the deepest one that they reach.
    pub fn origin(&self, steps: &[Step]) -> Origin<'a> {
        self.find(steps, false)
    }

    /// Charges `problem` to whoever wrote the value at `steps`.
    pub fn blame(&self, steps: &[Step], problem: Diagnostic) -> Diagnostic {
        self.charge(self.origin(steps), problem)
    }

    /// As [`blame`](Self::blame), but underlines the value's key.
    pub fn blame_key(&self, steps: &[Step], problem: Diagnostic) -> Diagnostic {
        self.charge(self.find(steps, true), problem)
    }

    /// The last edit to change the value at `steps` in the finished document, or anything in it.
    pub fn last_editor(&self, steps: &[Step]) -> Option<EditId> {
        self.trace.as_ref()?.lineage.spot(steps).last_editor()
    }

    /// In order, each value that an edit removed or replaced, and where it stood then.
    pub fn discarded(&self) -> impl DoubleEndedIterator<Item = (EditId, &[Step<'a>], &Value<'a>)> {
        self.log.iter().filter_map(|(id, entry)| Some((*id, &entry.change.at[..], discarded(&entry.change)?)))
    }

    fn patch(&self, id: EditId) -> Option<&'a crate::edit::patch::Patch<'a>> {
        match &self.plan.edit(id).action {
            crate::pack::plan::Action::Patch { patch, .. } => Some(patch),
            _ => None,
        }
    }

    fn charge(&self, origin: Origin, mut problem: Diagnostic) -> Diagnostic {
        problem.facts.edit = origin.edit.map(|id| report::entry_of(self.plan, id));
        problem.in_mod(origin.mod_id).at(origin.location).with_target(asset_name(self.plan.assets.real_path(self.file)))
    }

    fn find(&self, steps: &[Step], wants_key: bool) -> Origin<'a> {
        let mut place = match &self.trace {
            Some(trace) => Place::default().deeper(trace.lineage.top(), steps),
            None => Place { arrival: None, steps: steps.to_vec() },
        };
        while let Some(Arrival { change, nth }) = place.arrival {
            let (id, Entry { change, .. }) = &self.log[change];
            let inside = |value: &Value| Some([steps_in(value, change, nth)?, place.steps.clone()].concat());
            let Some(copied) = self.copies.get(id) else {
                return self.in_edit(*id, self.plan.edit(*id).action.value().and_then(inside), wants_key);
            };
            // A copy's own key is written in its path.
            match inside(&copied.value).filter(|steps| !(wants_key && steps.is_empty())) {
                Some(steps) => place = copied.place.clone().deeper(copied.lineage.top(), &steps),
                None => return self.in_edit(*id, None, true),
            }
        }
        let catalog = &self.plan.workspace.catalog;
        let text = self.source.text();
        let span = self.spans.find(text, 0..text.len(), catalog.dialect(self.file), &place.steps);
        let span = span.key.filter(|_| wants_key).unwrap_or(span.value);
        let location = self.source.locate(catalog.display(&self.file.supply), span);
        Origin { edit: None, mod_id: self.plan.owner(self.file), location }
    }

    /// `steps` lead into the edit's value.
    fn in_edit(&self, id: EditId, steps: Option<Vec<Step>>, wants_key: bool) -> Origin<'a> {
        let script = self.plan.script(id);
        let edit = self.plan.edit(id);
        let whole = script.span(edit, Field::Value);
        let span = self.spans.find(script.source.text(), whole, Dialect::Game, &steps.unwrap_or_default());
        let span = if wants_key { span.key.unwrap_or_else(|| script.span(edit, Field::Path)) } else { span.value };
        Origin { edit: Some(id), mod_id: self.plan.owner(script.asset.file), location: self.plan.locate(script, span) }
    }
}

impl<'s> Place<'s> {
    /// Follows `steps` down from this place, whose spot in the lineage is `spot`.
    fn deeper(mut self, mut spot: Spot, steps: &[Step<'s>]) -> Self {
        for &step in steps {
            spot = spot.child(step);
            match (spot.arrival, spot.mark.first_index) {
                (Some(arrival), _) => self = Self { arrival: Some(arrival), steps: Vec::new() },
                (None, Some(index)) => self.steps.push(Step::Index(index as usize)),
                (None, None) => self.steps.push(step),
            }
        }
        self
    }
}

fn discarded<'c, 'a>(change: &'c Change<'a>) -> Option<&'c Value<'a>> {
    match &change.kind {
        ChangeKind::Set { old, .. } => old.as_ref(),
        ChangeKind::Removed(old) => Some(old),
        ChangeKind::Inserted(_) => None,
    }
}

/// Where an edit's `value` holds what `change` put in, or the `nth` of its elements.
///
/// A merge spreads one value over many changes, and the last keys of each change's place lead to its part.
pub(super) fn steps_in<'a>(value: &Value, change: &Change<'a>, nth: usize) -> Option<Vec<Step<'a>>> {
    let (new, at, element) = match &change.kind {
        ChangeKind::Set { new, .. } => (new, &change.at[..], None),
        ChangeKind::Inserted(elements) => (elements.get(nth)?, change.at.split_last()?.1, Some(Step::Index(nth))),
        ChangeKind::Removed(_) => return None,
    };
    if looks_same(value, new) {
        return Some(Vec::new());
    }
    (0..=at.len()).rev().map(|start| &at[start..]).find_map(|keys| {
        let part = element.into_iter().try_fold(descend(value, keys)?, child)?;
        looks_same(part, new).then(|| keys.iter().copied().chain(element).collect())
    })
}
