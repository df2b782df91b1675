//! Numbers and words.

use bumpalo::Bump;

use super::error::{Fault, Parsed};
use super::parser::Parser;
use super::scan::{self, byte_at};
use super::{Dialect, Value};

/// Newtonsoft.Json's limit on an integer's characters.
pub(super) const MAX_INTEGER_LENGTH: usize = 380;
/// A number this short with no exponent is finite as a float and within the limit as an integer.
const PLAIN_LENGTH: usize = 300;

fn is_number_byte(byte: u8) -> bool {
    matches!(byte, b'0'..=b'9' | b'a'..=b'f' | b'A'..=b'F' | b'x' | b'X' | b'+' | b'-' | b'.')
}

/// The end of the `-?(0|[1-9][0-9]*)(\.[0-9]+)?` at `start`, and whether it has a fraction.
#[inline(always)]
fn plain_number(bytes: &[u8], start: usize) -> Option<(usize, bool)> {
    let whole = start + usize::from(byte_at(bytes, start) == b'-');
    let point = scan::digits_end(bytes, whole);
    if point == whole || (point > whole + 1 && bytes[whole] == b'0') {
        return None;
    }
    if byte_at(bytes, point) != b'.' {
        return Some((point, false));
    }
    let end = scan::digits_end(bytes, point + 1);
    (end > point + 1).then_some((end, true))
}

impl<'a> Parser<'a> {
    /// Reads a number. Gives it in strict spelling, and its end.
    #[inline(always)]
    pub(super) fn number(&self, start: usize) -> Parsed<(Value<'a>, usize)> {
        let bytes = self.text.as_bytes();
        if let Some((end, has_fraction)) = plain_number(bytes, start)
            && !is_number_byte(byte_at(bytes, end))
            && end - start <= PLAIN_LENGTH
            && &bytes[start..end] != b"-0"
        {
            let spelled = &self.text[start..end];
            return Ok((if has_fraction { Value::Float(spelled) } else { Value::Integer(spelled) }, end));
        }
        self.unusual_number(start)
    }

    #[cold]
    fn unusual_number(&self, start: usize) -> Parsed<(Value<'a>, usize)> {
        if self.dialect == Dialect::Game && self.text[start..].starts_with("-Infinity") {
            return Ok((Value::NonFinite(f64::NEG_INFINITY), start + "-Infinity".len()));
        }
        let end = self.run_end(start, |character| u8::try_from(character).is_ok_and(is_number_byte));
        let run = &self.text[start..end];
        let number = match self.dialect {
            Dialect::Game => game_number(self.arena, run),
            Dialect::Gson | Dialect::Cards => strict_number(run).ok_or(Fault::BadNumber),
        };
        match number {
            Ok(number) => Ok((number, end)),
            Err(fault) => Err(fault.spanning(self.text, start..self.loose_word_end(start))),
        }
    }

    /// Reads whatever is not a container, a number or in double quotes.
    pub(super) fn word(&mut self, at: usize) -> Parsed<(Value<'a>, usize)> {
        let end = self.word_end(at);
        let value = match (&self.text[at..end], self.dialect) {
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
                return self.string_value(at, b'\'');
            }
            _ => return Err(self.not_a_token(at, Fault::UnquotedValue, Fault::ExpectedValue)),
        };
        Ok((value, end))
    }
}

/// A number that strict JSON allows, as it is spelled.
fn strict_number(run: &str) -> Option<Value<'_>> {
    let (end, has_fraction) = plain_number(run.as_bytes(), 0)?;
    match &run[end..] {
        "" if run == "-0" => Some(Value::Integer("0")),
        "" if !has_fraction => Some(Value::Integer(run)),
        "" => Some(Value::Float(run)),
        rest => {
            let exponent = rest.strip_prefix(['e', 'E'])?;
            is_digits(exponent.strip_prefix(['+', '-']).unwrap_or(exponent), 10).then_some(Value::Float(run))
        }
    }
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
    !text.is_empty() && text.chars().all(|character| character.is_digit(radix))
}
