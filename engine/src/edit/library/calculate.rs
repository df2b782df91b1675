//! Puts a formula's result in place of each match.

use bumpalo::Bump;

use super::entry::{ResultKind, abort};
use super::formula::{Formula, FormulaError};
use super::operations::Run;
use crate::diagnostic::Code;
use crate::edit::{Field, Observer, Op, Outcome, Remark};
use crate::json::{Value, spell_pointer};

/// A number is true if its magnitude is above this.
pub const CONFIG_TRUTH: f32 = 1e-10;
const JSON_PATCHES_TRUTH: f32 = 2.8e-45;

/// A scalar as ConfigLib hands it to a formula.
pub fn number_of(value: &Value, kind: ResultKind) -> Option<f32> {
    match (value, kind) {
        (&Value::Bool(flag), _) => Some(f32::from(flag)),
        (Value::String(text), ResultKind::Boolean) => text.trim().to_lowercase().parse::<bool>().ok().map(f32::from),
        (_, ResultKind::Boolean) => None,
        (Value::String(text), _) => text.trim().parse().ok(),
        _ => value.as_number().map(|number| number.to_f64() as f32),
    }
}

/// The shortest decimal that identifies the number.
pub fn float_value(arena: &Bump, number: f32) -> Value<'_> {
    if number.is_finite() {
        Value::Float(arena.alloc_str(zmij::Buffer::new().format_finite(number)))
    } else {
        Value::NonFinite(number.into())
    }
}

fn warn_if_not_finite(result: f32, outcome: &mut Outcome) {
    if !result.is_finite() {
        let help = "look for a division by zero, or a setting that is 0";
        outcome.warn(Remark::warning(Code::BadFormula, Field::Value, format!("the formula gives {result}"), help));
    }
}

pub(super) fn for_config<'a>(
    run: &mut Run<'_, 'a, impl Observer<'a>>,
    formula: &Formula,
    kind: ResultKind,
    runs_twice: bool,
) -> Result<(), Remark> {
    run.refuse_root()?;
    let entry = run.entry;
    let arena = run.editor.arena;
    let calculate = |old: f32| {
        let result = formula.evaluate(old, CONFIG_TRUTH);
        let result = result
            .map_err(|error| entry.exception(Code::BadFormula, Field::Value, &error.message(), error.help([])))?;
        Ok::<_, Remark>(match kind {
            ResultKind::Boolean => f32::from(result.abs() > CONFIG_TRUTH),
            ResultKind::Float => result,
            ResultKind::Integer => result.trunc(),
        })
    };
    for found in run.select() {
        if found.scalar.is_none() && kind != ResultKind::Boolean {
            let problem = format!("{} is an object or an array, not a number", spell_pointer(&found.steps));
            return Err(entry.exception(
                Code::WrongKind,
                Field::Path,
                &problem,
                "lead the path on to the number inside",
            ));
        }
        let result = calculate(found.scalar.and_then(|old| number_of(&old, kind)).unwrap_or(0.0))?;
        warn_if_not_finite(result, &mut run.outcome);
        if runs_twice
            && let Ok(again) = calculate(result)
            && again.total_cmp(&result).is_ne()
        {
            let place = spell_pointer(&found.steps);
            let message =
                format!("ConfigLib runs this entry twice on a client, so {place} becomes {again} there, not {result}");
            let help = "write the formula without `value`, or use ConfigKit in place of ConfigLib";
            run.outcome.warn(Remark::warning(Code::AppliedTwice, Field::Value, message, help));
        }
        let value = match kind {
            ResultKind::Boolean => Value::Bool(result != 0.0),
            ResultKind::Float => float_value(arena, result),
            ResultKind::Integer => Value::Integer(arena.alloc_str(itoa::Buffer::new().format(result as i32))),
        };
        run.perform(Op::Replace, &found.steps, None, Some(&value));
    }
    Ok(())
}

pub(super) fn expression<'a>(
    run: &mut Run<'_, 'a, impl Observer<'a>>,
    formula: &Result<Formula, FormulaError>,
) -> Result<(), Remark> {
    let matches = run.select();
    for found in &matches {
        let Some(old) = found.scalar.as_ref().filter(|old| old.as_str().is_none()) else { continue };
        let Some(number) = number_of(old, ResultKind::Float) else { continue };
        let result =
            formula.as_ref().map_err(Clone::clone).and_then(|formula| formula.evaluate(number, JSON_PATCHES_TRUTH));
        let result = result.map_err(|error| abort(Field::Value, &error.message(), error.help([])))?;
        warn_if_not_finite(result, &mut run.outcome);
        if matches!(old, Value::Float(text) if !run.editor.calculated.contains(&text.as_ptr().addr())) {
            let problem = format!("`expression` meets {old}, and cannot take a fraction that was read from a file");
            run.outcome.warn(abort(Field::Path, &problem, "use `replace` with the number that you want"));
        }
        let value = match old {
            Value::Bool(_) => Value::Bool(result.abs() > JSON_PATCHES_TRUTH),
            _ => float_value(run.editor.arena, result),
        };
        if let Value::Float(text) = value {
            run.editor.calculated.insert(text.as_ptr().addr());
        }
        run.perform(Op::Replace, &found.steps, None, Some(&value));
    }
    if !matches.is_empty() {
        run.warn_if_idle(0, "`expression` takes only numbers and booleans", "lead the path on to a number");
    }
    Ok(())
}
