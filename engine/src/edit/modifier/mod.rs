//! Hungry Animals' modifiers: arithmetic on every value that a template reaches.

mod number;
mod pattern;

use std::ops::Range;

pub use pattern::Pattern;

use super::{Coverage, Editor, Field, Observer, Outcome, Remark, pointer};
use crate::diagnostic::{Code, nearest};
use crate::json::{self, Step, Value};

/// The mod keeps its numbers in 32-bit floats.
const LARGEST_FOR_THE_MOD: f64 = 3.4e38;

/// One entry of a list of modifiers.
pub struct Modifier<'a> {
    pub domain: &'a str,
    pub pattern: &'a str,
    pub template: Option<Value<'a>>,
    pub pattern_span: Range<usize>,
    pub template_span: Range<usize>,
}

/// A number or boolean where the mod wants a string is read as its text.
pub fn text_of<'a>(value: &Value<'a>) -> Option<&'a str> {
    match *value {
        Value::String(text) | Value::Integer(text) | Value::Float(text) => Some(text),
        Value::Bool(flag) => Some(if flag { "true" } else { "false" }),
        _ => None,
    }
}

/// Walks `modifier` over the document. It counts as applied once if it reaches any value; a failure changes nothing.
pub fn apply<'a>(editor: &mut Editor<'a, impl Observer<'a>>, modifier: &Value<'a>) -> Outcome {
    let mut walk = Walk { steps: Vec::new(), results: Vec::new(), changed: 0 };
    if let Err(remark) = walk.visit(modifier, &editor.root) {
        return Outcome { is_fatal: true, ..Outcome::failure(remark) };
    }
    let (reached, changed) = (walk.results.len(), walk.changed);
    let coverage = Coverage { reached, changed, files_changed: usize::from(changed > 0), ..Coverage::default() };
    let mut outcome = Outcome { applied: usize::from(reached > 0), coverage: Some(coverage), ..Outcome::default() };
    for (steps, result) in walk.results {
        if result.abs() > LARGEST_FOR_THE_MOD {
            let message =
                format!("{} becomes {result:e}, more than the mod's numbers hold", json::spell_pointer(&steps));
            outcome.warn(Remark::warning(Code::FloatOverflow, Field::Value, message, "use a smaller `value`"));
        }
        let path = pointer::parse(editor.arena, editor.arena.alloc_str(&pointer::spell_steps(&steps)));
        editor.overwrite(path, number::to_value(editor.arena, result));
    }
    outcome
}

/// Whether `modifier` sets the value at `steps` outright, rather than calculate with it.
pub fn assigns(modifier: &Value, steps: &[Step]) -> bool {
    let operator = steps.iter().try_fold(modifier, |template, step| match step {
        Step::Key(key) => template.get(key),
        Step::Index(_) => template.as_array()?.first(),
    });
    operator.and_then(|operator| operator.get("operation")?.as_str()) == Some("=")
}

/// The first key of `modifier` that `target` lacks but nearly has, and the key that it has.
pub fn near_miss<'a>(modifier: &Value<'a>, target: &Value<'a>) -> Option<(&'a str, &'a str)> {
    if let (Some([template, ..]), Some(elements)) = (modifier.as_array(), target.as_array()) {
        return elements.iter().find_map(|element| near_miss(template, element));
    }
    let object = target.as_object()?;
    modifier.as_object()?.iter().find_map(|member| match object.get(member.key) {
        Some(inner) => near_miss(&member.value, inner),
        None => Some((member.key, nearest(member.key, object.iter().map(|member| member.key))?)),
    })
}

struct Walk<'a> {
    steps: Vec<Step<'a>>,
    results: Vec<(Vec<Step<'a>>, f64)>,
    changed: usize,
}

impl<'a> Walk<'a> {
    fn visit(&mut self, modifier: &Value<'a>, target: &Value<'a>) -> Result<(), Remark> {
        if let (Some(operation), Some(operand)) = (modifier.get("operation"), modifier.get("value")) {
            let result = self.calculate(operation, operand, target)?;
            self.changed += usize::from(target.as_number().is_none_or(|old| old.to_f64() != result));
            self.results.push((self.steps.clone(), result));
            return Ok(());
        }
        if let (Some(template), Some(object)) = (modifier.as_object(), target.as_object()) {
            return template.iter().try_for_each(|member| match object.get(member.key) {
                Some(inner) => self.descend(Step::Key(member.key), &member.value, inner),
                None => Ok(()),
            });
        }
        if let (Some([template, ..]), Some(elements)) = (modifier.as_array(), target.as_array()) {
            return elements
                .iter()
                .enumerate()
                .try_for_each(|(at, inner)| self.descend(Step::Index(at), template, inner));
        }
        let help = match (target.as_array(), target.as_object()) {
            (Some(_), _) => "put the modifier for each element between [ ]",
            (_, Some(_)) => "name a key of that object, as in { \"value\": { \"operation\": \"*\", \"value\": 2 } }",
            _ => "write an operator there, with both its keys: { \"operation\": \"*\", \"value\": 2 }",
        };
        Err(self.fault(format!("the modifier has {} where the file has {}", modifier.preview(40), target.kind()), help))
    }

    fn descend(&mut self, step: Step<'a>, modifier: &Value<'a>, target: &Value<'a>) -> Result<(), Remark> {
        self.steps.push(step);
        self.visit(modifier, target)?;
        self.steps.pop();
        Ok(())
    }

    fn calculate(&self, operation: &Value, operand: &Value, target: &Value) -> Result<f64, Remark> {
        let operand = operand.as_number().map(|number| number.to_f64()).ok_or_else(|| {
            self.fault(format!("`value` must be a number, not {}", operand.preview(40)), "write it without quotes")
        })?;
        let current = || {
            number::of(target).ok_or_else(|| {
                let message = format!("the file has {}, which is no number to calculate with", target.preview(40));
                self.fault(message, "reach the number inside it, or overwrite it with \"=\"")
            })
        };
        let result = match text_of(operation) {
            Some("=") => operand,
            Some("+") => current()? + operand,
            Some("*") => current()? * operand,
            _ => {
                let help = "use \"=\", \"+\" or \"*\"; subtract with a negative value and divide with a fraction";
                return Err(self.fault(format!("{} is no operation", operation.preview(40)), help));
            }
        };
        Some(number::round(result))
            .filter(|result| result.is_finite())
            .ok_or_else(|| self.fault("the result is too large for a number".to_owned(), "use a smaller `value`"))
    }

    fn fault(&self, problem: String, help: &str) -> Remark {
        let place =
            if self.steps.is_empty() { "the top of the file".to_owned() } else { json::spell_pointer(&self.steps) };
        Remark::error(Code::BadModifier, Field::Value, format!("at {place}, {problem}"), help)
    }
}
