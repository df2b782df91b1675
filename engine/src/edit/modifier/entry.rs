//! One entry of a list of modifiers, and how it is applied.

use std::collections::BTreeSet;
use std::ops::Range;

use ahash::AHashSet;

use super::number;
use super::survey::{self, WatchedKey};
use super::walk::{Walk, operator_of};
use crate::diagnostic::Code;
use crate::edit::jpath::JPath;
use crate::edit::{Coverage, Editor, Field, Observer, Outcome, Remark, pointer};
use crate::json::{self, Step, Value};

/// The mod keeps its numbers in 32-bit floats.
const LARGEST_FOR_THE_MOD: f64 = 3.4e38;

#[derive(Default)]
pub struct Modifier<'a> {
    pub domain: &'a str,
    pub pattern: &'a str,
    pub template: Option<Value<'a>>,
    /// The template is walked over what these match. With none, over the whole document.
    pub select: Vec<JPath>,
    /// `Some` if its author is to be told what it changed, and which numbers under these keys it passed by.
    pub watched: Option<Vec<WatchedKey>>,
    /// The pointers of values that it leaves alone, because a baked mod has ConfigLib change them.
    pub spared: Option<&'a BTreeSet<String>>,
    pub pattern_span: Range<usize>,
    pub template_span: Range<usize>,
}

impl<'a> Modifier<'a> {
    /// It counts as applied once if it reaches any value. A failure changes nothing.
    pub fn apply(&self, editor: &mut Editor<'a, impl Observer<'a>>) -> Outcome {
        let walk = match self.walk(&editor.root) {
            Ok(walk) => walk,
            Err(remark) => return Outcome { is_fatal: true, ..Outcome::failure(remark) },
        };
        let Walk { mut results, changed, unfit, .. } = walk;
        if let Some(spared) = self.spared {
            results.retain(|(steps, _)| !spared.contains(&json::spell_pointer(steps)));
        }
        let reached = results.len();
        let files_changed = usize::from(changed > 0);
        let places = results.iter().map(|(steps, _)| &steps[..]);
        let mut outcome = Outcome {
            applied: usize::from(reached > 0),
            coverage: Some(Box::new(Coverage { reached, changed, files_changed, unfit, ..Coverage::default() })),
            survey: self.watched.as_ref().map(|keys| Box::new(survey::survey(&editor.root, keys, places))),
            ..Outcome::default()
        };
        for (steps, result) in results {
            if result.abs() > LARGEST_FOR_THE_MOD {
                let message =
                    format!("{} becomes {result:e}, more than the mod's numbers hold", json::spell_pointer(&steps));
                outcome.warn(Remark::warning(Code::FloatOverflow, Field::Value, message, "use a smaller `value`"));
            }
            editor.overwrite(&pointer::of_steps(editor.arena, &steps), number::to_value(editor.arena, result));
        }
        outcome
    }

    fn walk(&self, root: &Value<'a>) -> Result<Walk<'a>, Remark> {
        let mut walk = Walk::default();
        let Some(template) = &self.template else { return Ok(walk) };
        if self.select.is_empty() {
            return walk.visit(template, root).map(|()| walk).map_err(|stop| stop.remark);
        }
        let mut seen = AHashSet::new();
        for query in &self.select {
            let matches = query.select(root).map_err(|error| {
                Remark::error(Code::BadQuery, Field::Path, format!("`select` fails: {}", error.message), error.help)
            })?;
            for nth in (0..matches.len()).filter(|&nth| seen.insert(std::ptr::from_ref(matches.value(nth)))) {
                walk.visit_match(template, matches.steps(nth), matches.value(nth))?;
            }
        }
        Ok(walk)
    }

    /// The operation and the operand that it applies to the value at `steps`, which it is known to reach.
    pub fn operator_at(&self, steps: &[Step]) -> Option<(&Value<'a>, &Value<'a>)> {
        let starts = if self.select.is_empty() { 0..=0 } else { 0..=steps.len() };
        starts.into_iter().find_map(|start| {
            operator_of(steps[start..].iter().try_fold(self.template.as_ref()?, |template, step| match step {
                Step::Key(key) => template.get(key),
                Step::Index(_) => template.as_array()?.first(),
            })?)
        })
    }

    /// Whether it sets the value at `steps` outright, rather than calculate with it.
    pub fn assigns(&self, steps: &[Step]) -> bool {
        self.operator_at(steps).is_some_and(|(operation, _)| operation.as_str() == Some("="))
    }
}
