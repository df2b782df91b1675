//! Numbers and words.

use bumpalo::Bump;

use super::cursor::{IS_NUMBER_BYTE, fill};
use super::error::{Fault, Parsed};
use super::limits::MAX_INTEGER_LENGTH;
use super::parser::Parser;
use super::{Dialect, Value};

/// A number this short with no exponent is finite as a float, and within the limit as an integer.
const SURELY_IN_RANGE: usize = 300;

impl<'a> Parser<'a> {
    /// Reads a number, which the tree keeps in strict spelling.
    pub(super) fn number(&self, slot: &mut Value<'a>, start: usize) -> Parsed<usize> {
        if self.dialect == Dialect::Game && self.text[start..].starts_with("-Infinity") {
            fill(slot, Value::NonFinite(f64::NEG_INFINITY));
            return Ok(start + "-Infinity".len());
        }
        let length = self.text[start..].bytes().take_while(|&byte| IS_NUMBER_BYTE[usize::from(byte)]).count();
        let run = &self.text[start..start + length];
        let number = match (strict_number(run), self.dialect) {
            (Some(number), Dialect::Gson | Dialect::Cards) => Ok(number),
            (None, Dialect::Gson | Dialect::Cards) => Err(Fault::BadNumber),
            (Some(number), Dialect::Game) if length <= SURELY_IN_RANGE && !run.contains(['e', 'E']) => Ok(number),
            (_, Dialect::Game) => game_number(self.arena, run),
        };
        fill(slot, number.map_err(|fault| fault.spanning(self.text, start..self.loose_word_end(start)))?);
        Ok(start + length)
    }

    /// Reads whatever is not a container, a number or in double quotes.
    pub(super) fn word(&mut self, slot: &mut Value<'a>, at: usize) -> Parsed<usize> {
        let end = self.word_end(at);
        *slot = match (&self.text[at..end], self.dialect) {
            ("true", _) => Value::Bool(true),
            ("false", _) => Value::Bool(false),
            ("null", _) => Value::Null,
            ("NaN", Dialect::Game) => Value::NonFinite(f64::NAN),
            ("Infinity", Dialect::Game) => Value::NonFinite(f64::INFINITY),
            ("undefined", Dialect::Game) => {
                self.oddities.hole.get_or_insert(at..end);
                Value::Null
            }
            ("", Dialect::Game | Dialect::Gson) if self.text[at..].starts_with('\'') => {
                return self.string_value(slot, at, b'\'');
            }
            _ => return Err(self.not_a_token(at, Fault::UnquotedValue, Fault::ExpectedValue)),
        };
        Ok(end)
    }
}

/// A number that strict JSON allows, as it is spelled.
fn strict_number(run: &str) -> Option<Value<'_>> {
    let (mantissa, exponent) = split_at_any(run.strip_prefix('-').unwrap_or(run), b"eE");
    let (whole, fraction) = split_at_any(mantissa, b".");
    let is_strict = is_digits(whole, 10)
        && (whole == "0" || !whole.starts_with('0'))
        && fraction.is_none_or(|digits| is_digits(digits, 10))
        && exponent.is_none_or(|signed| is_digits(signed.strip_prefix(['+', '-']).unwrap_or(signed), 10));
    is_strict.then_some(match (fraction, exponent) {
        (None, None) => Value::Integer(if whole == "0" { whole } else { run }),
        _ => Value::Float(run),
    })
}

fn split_at_any<'t>(text: &'t str, separators: &[u8]) -> (&'t str, Option<&'t str>) {
    let found = text.bytes().position(|byte| separators.contains(&byte));
    found.map_or((text, None), |at| (&text[..at], Some(&text[at + 1..])))
}

fn game_number<'a>(arena: &'a Bump, run: &'a str) -> Result<Value<'a>, Fault> {
    let unsigned = run.strip_prefix('-').unwrap_or(run);
    match run.as_bytes() {
        [b'0', b'x' | b'X', ..] => twos_complement(arena, &run[2..], 16),
        [b'0', next, ..] if !matches!(next, b'.' | b'e' | b'E') => twos_complement(arena, run, 8),
        _ if is_digits(unsigned, 10) => match unsigned.trim_start_matches('0') {
            "" => Ok(Value::Integer("0")),
            _ if run.len() > MAX_INTEGER_LENGTH => Err(Fault::LongInteger),
            digits if digits.len() == unsigned.len() => Ok(Value::Integer(run)),
            digits => Ok(Value::Integer(arena.alloc_str(&format!("-{digits}")))),
        },
        _ => {
            let float: f64 = run.parse().map_err(|_| Fault::BadNumber)?;
            Ok(strict_number(run).filter(|_| float.is_finite()).unwrap_or_else(|| Value::float(arena, float)))
        }
    }
}

fn twos_complement<'a>(arena: &'a Bump, digits: &str, radix: u32) -> Result<Value<'a>, Fault> {
    let bits = u64::from_str_radix(digits, radix).ok().filter(|_| is_digits(digits, radix)).ok_or(Fault::BadNumber)?;
    Ok(Value::Integer(arena.alloc_str(itoa::Buffer::new().format(bits.cast_signed()))))
}

fn is_digits(text: &str, radix: u32) -> bool {
    !text.is_empty() && text.bytes().all(|byte| char::from(byte).is_digit(radix))
}
