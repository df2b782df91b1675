//! `index-drift`: an index reaches another element in the pack than in its author's view.

use super::culprit::{Culprit, account};
use super::study::{Study, View};
use crate::check::reach::{Reach, is_far_past};
use crate::diagnostic::{Code, Correction, Diagnostic, Severity};
use crate::edit::Remark;
use crate::json::{Step, Value};
use crate::pack::provenance::Trace;
use crate::pack::provenance::child;
use crate::pack::provenance::likeness::{
    Whereabouts, around, counterpart, label, looks_same, name, tell_apart, whereabouts,
};
use crate::pack::provenance::lineage::{EditKind, Spot};

/// One version of an array.
#[derive(Clone, Copy)]
struct Array<'t, 'a> {
    elements: &'t [Value<'a>],
    spot: Spot<'t, 'a>,
}

struct Drift {
    /// The element that was meant, and the one that is reached.
    names: [String; 2],
    /// Where the meant one is in the pack, if it is still there.
    now_at: Option<usize>,
}

impl<'t, 'a> Array<'t, 'a> {
    fn of(trace: &'t Trace<'a>, reach: &Reach, depth: usize) -> Option<Self> {
        Some(Self { elements: reach.array(trace.root(), depth)?, spot: trace.lineage.spot(&reach.steps[..depth]) })
    }
}

impl<'a> Study<'_, 'a> {
    /// Call it before the edit is applied.
    pub(super) fn drift(&mut self, position: usize) -> Option<Diagnostic> {
        let subject = &self.subject;
        let id = self.subject.edits[position];
        let action = (subject.parties.len() > 1).then(|| subject.action(id))?;
        let arena = subject.saved.editor.arena;
        for reach in Reach::of(action, self.pack.root(), arena) {
            for &(depth, index) in &reach.picks {
                let culprits = subject.culprits(id, self.pack.lineage.top(), &reach.steps[..=depth]);
                if culprits.is_empty() {
                    continue;
                }
                let view = subject.view(&mut self.views, position, position);
                let (Some(actual), Some(expected)) =
                    (Array::of(&self.pack, &reach, depth), same_array_in(view, &self.pack, &reach, depth))
                else {
                    continue;
                };
                let mut culprits = &culprits[..];
                let mut corrected = None;
                let remark = match (expected.elements.get(index), actual.elements.get(index)) {
                    (None, Some(reached)) => {
                        culprits = &culprits[..1];
                        stray(&reach, depth, reached, culprits[0].owner, is_far_past(expected.elements, index))
                    }
                    _ => match compare(view, expected, actual, index, depth + 1 < reach.steps.len()) {
                        Some(drift) => {
                            corrected = drift.now_at.map(|index| reach.corrected(depth, index));
                            drift.describe(&reach, depth, culprits, corrected.as_deref())
                        }
                        None => continue,
                    },
                };
                let mut problem = subject.diagnose(id, remark).with_other_mod(culprits[0].owner);
                problem.related = subject.point_at(culprits);
                // Another index on the way may have drifted too.
                let is_sure = reach.picks.last() == Some(&(depth, index)) && !reach.is_query;
                problem.facts.correction = corrected.map(|text| Correction { part: reach.part(), text, is_sure });
                return Some(problem);
            }
        }
        None
    }
}

impl Drift {
    fn describe(&self, reach: &Reach, depth: usize, culprits: &[Culprit], corrected: Option<&str>) -> Remark {
        let [meant, reached] = &self.names;
        let message =
            format!("{} should be {meant} but is {reached}, because {}", reach.element(depth), account(culprits));
        let help = cure(culprits, corrected);
        Remark::warning(Code::IndexDrift, reach.field, message, help)
    }
}

/// An index that reaches nothing in its author's view, but something in the pack.
fn stray(reach: &Reach, depth: usize, reached: &Value, other: &str, is_far_off: bool) -> Remark {
    let element = reach.element(depth);
    let message = format!("{element} does not exist without `{other}`, and here reaches {}", name(reached));
    let declare = format!("if that is the element you mean, say so with dependsOn: [{{ modid: \"{other}\" }}]");
    if is_far_off {
        let help = format!("the index is probably for another version of the file, so correct it; {declare}");
        return Remark::warning(Code::IndexDrift, reach.field, message, help);
    }
    Remark { severity: Severity::Note, ..Remark::warning(Code::IndexDrift, reach.field, message, declare) }
}

/// `goes_inside` tells whether the path leads on into the element.
fn compare<'t, 'a>(
    view: &View,
    expected: Array<'t, 'a>,
    actual: Array<'t, 'a>,
    index: usize,
    goes_inside: bool,
) -> Option<Drift> {
    let (meant, reached) = (expected.elements.get(index)?, actual.elements.get(index)?);
    let mark_at = |array: Array, index| array.spot.child(Step::Index(index)).mark;
    let (mark, mark_reached) = (mark_at(expected, index), mark_at(actual, index));
    let is_traceable = !view.has_other_file || mark.author.is_some();
    if (is_traceable && mark == mark_reached) || looks_same(meant, reached) {
        return None;
    }
    // An id outlives a rewrite of the element, but says nothing once the whole array has been rewritten.
    let keeps_ids = is_traceable && (expected.spot.mark.author == actual.spot.mark.author);
    let traced = around(index, actual.elements.len()).find(|&at| keeps_ids && mark_at(actual, at).id == mark.id);
    let is_namesake = |other| label(meant).is_some() && label(other) == label(meant);
    let is_intact = |&at: &usize| mark_at(actual, at) == mark || is_namesake(&actual.elements[at]);
    let now_at = match (traced.filter(is_intact), whereabouts(expected.elements, index, actual.elements)) {
        (Some(at), _) | (None, Whereabouts::At(at)) => Some(Some(at).filter(|&at| at != index)?),
        // Replacing an element that another mod has replaced is an overwrite.
        (None, Whereabouts::Gone) if goes_inside || traced != Some(index) => None,
        (None, _) if keeps_ids && traced != Some(index) && !is_namesake(reached) => None,
        (None, _) => return None,
    };
    Some(Drift { names: tell_apart(meant, reached), now_at })
}

/// The view's version of the array at `depth`. A query may find an outer element at another index there.
fn same_array_in<'v, 'a>(view: &'v View<'a>, pack: &Trace<'a>, reach: &Reach, depth: usize) -> Option<Array<'v, 'a>> {
    let mut value = view.trace.root();
    let mut spot = view.trace.lineage.top();
    for (outer, &step) in reach.steps[..depth].iter().enumerate() {
        let step = match step {
            Step::Index(index) if !reach.picks.contains(&(outer, index)) => {
                let theirs = Array::of(pack, reach, outer)?;
                let elements = value.as_array()?;
                let mark = theirs.spot.child(step).mark;
                let is_traced = |&at: &usize| !view.has_other_file && spot.child(Step::Index(at)).mark == mark;
                let traced = around(index, elements.len()).find(is_traced);
                Step::Index(traced.or_else(|| counterpart(theirs.elements.get(index)?, index, elements))?)
            }
            _ => step,
        };
        (value, spot) = (child(value, step)?, spot.child(step));
    }
    Some(Array { elements: value.as_array()?, spot })
}

fn cure(culprits: &[Culprit], corrected: Option<&str>) -> String {
    let other = culprits[0].owner;
    let Some(path) = corrected else {
        return format!(
            "with `{other}` the element that was meant is gone; skip this patch then, with \
             dependsOn: [{{ modid: \"{other}\", invert: true }}]"
        );
    };
    let alternative = match culprits {
        [only] if only.kind == EditKind::Inserts => format!(", or have `{other}` append with `/-`"),
        _ => String::new(),
    };
    format!(
        "in this pack the path must be {path}: use that when `{other}` is loaded (`dependsOn` picks between two \
         patches){alternative}"
    )
}
