//! Numbers as modifiers read and write them.

use bumpalo::Bump;

use crate::json::Value;

/// Below this, every whole number has at most 15 digits and is written as an integer.
const WHOLE_LIMIT: f64 = 1e15;

/// A number, or a string that holds a decimal one.
pub fn of(value: &Value) -> Option<f64> {
    let Some(text) = value.as_str().map(str::trim) else { return value.as_number().map(|number| number.to_f64()) };
    // `parse` also takes words such as "inf".
    text.parse().ok().filter(|_| text.bytes().all(|byte| byte.is_ascii_digit() || b"+-.eE".contains(&byte)))
}

fn is_whole(number: f64) -> bool {
    number.fract() == 0.0 && number.abs() < WHOLE_LIMIT
}

/// Rounds to 15 digits: the mod cuts fractions off, so `100 * 1.15` must be 115 and not 114.99999999999999.
pub fn round(number: f64) -> f64 {
    if is_whole(number) { number } else { format!("{number:.14e}").parse().unwrap_or(number) }
}

pub fn to_value(arena: &Bump, number: f64) -> Value<'_> {
    if is_whole(number) {
        Value::Integer(arena.alloc_str(itoa::Buffer::new().format(number as i64)))
    } else {
        Value::float(arena, number)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn writes_whole_results_as_integers() {
        let arena = Bump::new();
        let written = [100.0 * 1.15, 0.1 + 0.2, -0.0].map(|number| to_value(&arena, round(number)).to_string());
        assert_eq!(written, ["115", "0.3", "0"]);
    }

    #[test]
    fn reads_only_decimal_strings() {
        let read = [" +.5e1 ", "5.", "inf", "NaN", "1f", ""].map(|text| of(&Value::String(text)));
        assert_eq!(read, [Some(5.0), Some(5.0), None, None, None, None]);
    }
}
