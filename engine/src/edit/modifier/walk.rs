//! Walks a template over a value, and works out the new numbers.

use super::number;
use crate::diagnostic::Code;
use crate::edit::outcome::Places;
use crate::edit::{Field, Remark};
use crate::json::{self, Step, Value};

/// A number or boolean where the mod wants a string is read as its text.
pub fn text_of<'a>(value: &Value<'a>) -> Option<&'a str> {
    match *value {
        Value::String(text) | Value::Integer(text) | Value::Float(text) => Some(text),
        Value::Bool(flag) => Some(if flag { "true" } else { "false" }),
        _ => None,
    }
}

/// The operation and the operand, if this part of a template is an operator.
pub(super) fn operator_of<'v, 'a>(template: &'v Value<'a>) -> Option<(&'v Value<'a>, &'v Value<'a>)> {
    template.get("operation").zip(template.get("value"))
}

#[derive(Default)]
pub(super) struct Walk<'a> {
    steps: Vec<Step<'a>>,
    pub results: Vec<(Vec<Step<'a>>, f64)>,
    pub changed: usize,
    pub unfit: Places,
}

/// Why a walk ends early.
pub(super) struct Stop {
    pub remark: Remark,
    /// The template is sound, but the file has another kind of value there.
    is_unfit: bool,
}

impl<'a> Walk<'a> {
    /// A match that the template does not fit is left as it is.
    pub fn visit_match(
        &mut self,
        template: &Value<'a>,
        steps: Vec<Step<'a>>,
        target: &Value<'a>,
    ) -> Result<(), Remark> {
        let results = self.results.len();
        let changed = self.changed;
        self.steps = steps;
        match self.visit(template, target) {
            Err(stop) if stop.is_unfit => {
                self.results.truncate(results);
                self.changed = changed;
                self.unfit.note(|| json::spell_pointer(&self.steps));
                Ok(())
            }
            other => other.map_err(|stop| stop.remark),
        }
    }

    pub fn visit(&mut self, modifier: &Value<'a>, target: &Value<'a>) -> Result<(), Stop> {
        if let Some((operation, operand)) = operator_of(modifier) {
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
        let problem = format!("the modifier has {} where the file has {}", modifier.preview(40), target.kind());
        Err(Stop { is_unfit: modifier.is_container(), ..self.fault(problem, help) })
    }

    fn descend(&mut self, step: Step<'a>, modifier: &Value<'a>, target: &Value<'a>) -> Result<(), Stop> {
        self.steps.push(step);
        self.visit(modifier, target)?;
        self.steps.pop();
        Ok(())
    }

    fn calculate(&self, operation: &Value, operand: &Value, target: &Value) -> Result<f64, Stop> {
        let operand = operand.as_number().map(|number| number.to_f64()).ok_or_else(|| {
            self.fault(format!("`value` must be a number, not {}", operand.preview(40)), "write it without quotes")
        })?;
        let current = || {
            number::of(target).ok_or_else(|| {
                let message = format!("the file has {}, which is no number to calculate with", target.preview(40));
                Stop { is_unfit: true, ..self.fault(message, "reach the number inside it, or overwrite it with \"=\"") }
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

    fn fault(&self, problem: String, help: &str) -> Stop {
        let place =
            if self.steps.is_empty() { "the top of the file".to_owned() } else { json::spell_pointer(&self.steps) };
        Stop {
            remark: Remark::error(Code::BadModifier, Field::Value, format!("at {place}, {problem}"), help),
            is_unfit: false,
        }
    }
}
