//! Compares two nodes, with .NET's conversions.

use std::cmp::Ordering;

use super::error::{Checked, QueryError};
use super::syntax::{Literal, Operator};
use crate::json::Value;

/// The most characters of a document's text that a message quotes.
const MAX_QUOTED: usize = 40;

/// A node, as far as a comparison can see it.
#[derive(Clone, Copy, Debug)]
pub(super) enum Scalar<'s> {
    Null,
    Bool(bool),
    /// Of any size, in strict spelling.
    Integer(&'s str),
    Float(f64),
    Text(&'s str),
    /// An object, an array or a member.
    Structure,
}

impl<'s> From<&'s Literal> for Scalar<'s> {
    fn from(literal: &'s Literal) -> Self {
        match literal {
            Literal::Null => Self::Null,
            Literal::Bool(flag) => Self::Bool(*flag),
            Literal::Integer(digits) => Self::Integer(digits),
            Literal::Float(float) => Self::Float(*float),
            Literal::Text(text, _) => Self::Text(text),
        }
    }
}

impl<'s> Scalar<'s> {
    pub fn of(value: &Value<'s>) -> Self {
        match *value {
            Value::Null => Self::Null,
            Value::Bool(flag) => Self::Bool(flag),
            Value::Integer(digits) => Self::Integer(digits),
            Value::String(text) => Self::Text(text),
            _ => value.as_number().map_or(Self::Structure, |number| Self::Float(number.to_f64())),
        }
    }

    /// The bytes that comparing it may have to read.
    pub fn length(self) -> usize {
        match self {
            Self::Integer(text) | Self::Text(text) => text.len(),
            _ => 0,
        }
    }

    fn to_integer(self, buffer: &'s mut itoa::Buffer) -> Checked<&'s str> {
        match self {
            Self::Integer(digits) => Ok(digits),
            Self::Text(text) => {
                let integer: i64 = trim_number(text).parse().map_err(|_| unconvertible(text, "a whole number"))?;
                Ok(buffer.format(integer))
            }
            _ => Ok(if self.to_bool()? { "1" } else { "0" }),
        }
    }

    fn to_float(self) -> Checked<f64> {
        match self {
            Self::Float(float) => Ok(float),
            Self::Integer(text) | Self::Text(text) => parse_float(text).ok_or_else(|| unconvertible(text, "a number")),
            _ => Ok(f64::from(self.to_bool()?)),
        }
    }

    fn to_bool(self) -> Checked<bool> {
        match self {
            Self::Bool(flag) => Ok(flag),
            Self::Integer(digits) => Ok(digits != "0"),
            Self::Float(float) => Ok(float != 0.0),
            Self::Text(text) => {
                let word = text.trim_matches(|character: char| character.is_whitespace() || character == '\0');
                word.to_ascii_lowercase().parse().map_err(|_| unconvertible(text, "true or false"))
            }
            Self::Null | Self::Structure => Ok(false),
        }
    }
}

/// Whether a comparison holds. `=~` on two texts is the caller's job; on anything else it is false.
pub(super) fn holds(left: Scalar<'_>, operator: Operator, right: Scalar<'_>) -> Checked<bool> {
    if matches!(left, Scalar::Structure) || matches!(right, Scalar::Structure) {
        return Ok(operator == Operator::NotEqual);
    }
    match operator {
        Operator::Equal => equal(left, right),
        Operator::NotEqual | Operator::StrictlyNotEqual => equal(left, right).map(|equal| !equal),
        Operator::Less => order(left, right).map(Ordering::is_lt),
        Operator::LessOrEqual => order(left, right).map(Ordering::is_le),
        Operator::Greater => order(left, right).map(Ordering::is_gt),
        Operator::GreaterOrEqual => order(left, right).map(Ordering::is_ge),
        Operator::Matches => Ok(false),
    }
}

fn equal(left: Scalar<'_>, right: Scalar<'_>) -> Checked<bool> {
    use Scalar::*;
    match (left, right) {
        (Text(a), Text(b)) => Ok(a == b),
        (Null, Null) | (Bool(_), Bool(_)) | (Integer(_) | Float(_), Integer(_) | Float(_)) => {
            order(left, right).map(Ordering::is_eq)
        }
        _ => Ok(false),
    }
}

fn order(left: Scalar<'_>, right: Scalar<'_>) -> Checked<Ordering> {
    use Scalar::*;
    Ok(match (left, right) {
        (Null, _) | (_, Null) => matches!(right, Null).cmp(&matches!(left, Null)),
        (Text(a), Text(b)) => a.encode_utf16().cmp(b.encode_utf16()),
        (Bool(_), _) | (Text(_), Bool(_)) => left.to_bool()?.cmp(&right.to_bool()?),
        (Float(_), _) | (_, Float(_)) => order_floats(left.to_float()?, right.to_float()?),
        _ => order_integers(left.to_integer(&mut itoa::Buffer::new())?, right.to_integer(&mut itoa::Buffer::new())?),
    })
}

fn order_integers(a: &str, b: &str) -> Ordering {
    let by_magnitude = (a.len(), a).cmp(&(b.len(), b));
    match (a.starts_with('-'), b.starts_with('-')) {
        (false, false) => by_magnitude,
        (true, true) => by_magnitude.reverse(),
        (a_is_negative, b_is_negative) => b_is_negative.cmp(&a_is_negative),
    }
}

/// Floats within rounding error are equal, and NaN is the lowest.
fn order_floats(a: f64, b: f64) -> Ordering {
    if (a - b).abs() < (a.abs() + b.abs() + 10.0) * f64::EPSILON {
        return Ordering::Equal;
    }
    a.partial_cmp(&b).unwrap_or_else(|| b.is_nan().cmp(&a.is_nan()))
}

fn trim_number(text: &str) -> &str {
    text.trim_end_matches('\0').trim_matches(|character| matches!(character, ' ' | '\t'..='\r'))
}

fn parse_float(text: &str) -> Option<f64> {
    let text = trim_number(text);
    let unsigned = text.strip_prefix(['+', '-']).unwrap_or(text);
    let (whole, rest) = text.split_at(text.find(['.', 'e', 'E']).unwrap_or(text.len()));
    if unsigned.starts_with(|first: char| first.is_ascii_digit()) && whole.contains(',') {
        return (whole.replace(',', "") + rest).parse().ok();
    }
    text.parse().ok().filter(|_| !unsigned.eq_ignore_ascii_case("inf"))
}

#[cold]
fn unconvertible(text: &str, kind: &str) -> Box<QueryError> {
    let message = format!("the text {} cannot be compared with {kind}", Value::String(text).preview(MAX_QUOTED));
    QueryError::new(message, "narrow the path, or put a test before this one with `&&` that rules the text out", None)
}
