//! Writes a tree as strict JSON.

use std::fmt;

use super::{Object, Value, scan};

/// An array of scalars goes on one line if they take about this many bytes at most.
const ONE_LINE_WIDTH: usize = 100;

/// How written JSON is laid out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Style {
    /// No white space.
    Compact,
    /// An entry a line, indented with tabs; a short array of scalars stays on one line.
    Pretty,
}

/// Appends `value` to `out`, with no final line break.
pub fn write(value: &Value<'_>, style: Style, out: &mut Vec<u8>) {
    match style {
        Style::Compact => compact(value, out, usize::MAX),
        Style::Pretty => pretty(value, out, 0),
    }
}

impl Value<'_> {
    /// Compact JSON of at most `max_chars` characters, ending in "…" if it was cut. Only that much is written.
    pub fn preview(&self, max_chars: usize) -> String {
        let mut out = Vec::new();
        compact(self, &mut out, max_chars.saturating_add(1).saturating_mul(char::MAX.len_utf8()));
        let text = String::from_utf8_lossy(&out);
        if text.chars().nth(max_chars).is_none() {
            return text.into_owned();
        }
        text.chars().take(max_chars.saturating_sub(1)).chain(['…']).collect()
    }
}

impl fmt::Display for Value<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut out = Vec::new();
        write(self, Style::Compact, &mut out);
        f.write_str(&String::from_utf8_lossy(&out))
    }
}

/// Only the first `limit` bytes of `out` are sure to be right: what lies beyond is cut short.
fn compact(value: &Value<'_>, out: &mut Vec<u8>, limit: usize) {
    let clipped = |text: &str, out: &mut Vec<u8>| string(&text[..text.ceil_char_boundary(limit)], out);
    if let Some(elements) = value.as_array() {
        out.push(b'[');
        for (index, element) in elements.iter().enumerate() {
            if out.len() > limit {
                break;
            }
            out.extend((index > 0).then_some(b','));
            compact(element, out, limit);
        }
        out.push(b']');
    } else if let Some(object) = value.as_object() {
        out.push(b'{');
        for (index, member) in object.iter().enumerate() {
            if out.len() > limit {
                break;
            }
            out.extend((index > 0).then_some(b','));
            clipped(member.key, out);
            out.push(b':');
            compact(&member.value, out, limit);
        }
        out.push(b'}');
    } else if let Some(text) = value.as_str() {
        clipped(text, out);
    } else {
        scalar(value, out);
    }
}

#[inline(always)]
fn pretty(value: &Value<'_>, out: &mut Vec<u8>, depth: usize) {
    if let Some(elements) = value.as_array() {
        pretty_array(elements, out, depth);
    } else if let Some(object) = value.as_object() {
        pretty_object(object, out, depth);
    } else {
        scalar(value, out);
    }
}

fn pretty_array(elements: &[Value<'_>], out: &mut Vec<u8>, depth: usize) {
    out.push(b'[');
    if fits_one_line(elements) {
        for (index, element) in elements.iter().enumerate() {
            if index > 0 {
                out.extend_from_slice(b", ");
            }
            scalar(element, out);
        }
    } else {
        for element in elements {
            new_line(out, depth + 1);
            pretty(element, out, depth + 1);
            out.push(b',');
        }
        out.pop();
        new_line(out, depth);
    }
    out.push(b']');
}

fn pretty_object(object: Object<'_, '_>, out: &mut Vec<u8>, depth: usize) {
    out.push(b'{');
    for member in object.iter() {
        new_line(out, depth + 1);
        string(member.key, out);
        out.extend_from_slice(b": ");
        pretty(&member.value, out, depth + 1);
        out.push(b',');
    }
    if !object.is_empty() {
        out.pop();
        new_line(out, depth);
    }
    out.push(b'}');
}

fn fits_one_line(elements: &[Value<'_>]) -> bool {
    let width = elements.iter().try_fold(0, |width, element| {
        let length = match element {
            Value::Integer(text) | Value::Float(text) => text.len(),
            Value::String(text) => text.len() + 2,
            Value::Null | Value::Bool(_) | Value::NonFinite(_) => "false".len(),
            _ => return None,
        };
        Some(width + length + ", ".len()).filter(|&width| width <= ONE_LINE_WIDTH)
    });
    width.is_some()
}

#[inline(always)]
fn new_line(out: &mut Vec<u8>, depth: usize) {
    out.push(b'\n');
    out.resize(out.len() + depth, b'\t');
}

#[inline(always)]
fn scalar(value: &Value<'_>, out: &mut Vec<u8>) {
    let spelled = match *value {
        Value::String(text) => return string(text, out),
        Value::Integer(text) | Value::Float(text) => text,
        Value::Bool(true) => "true",
        Value::Bool(false) => "false",
        Value::NonFinite(f64::INFINITY) => "\"Infinity\"",
        Value::NonFinite(f64::NEG_INFINITY) => "\"-Infinity\"",
        Value::NonFinite(_) => "\"NaN\"",
        _ => "null",
    };
    out.extend_from_slice(spelled.as_bytes());
}

fn string(text: &str, out: &mut Vec<u8>) {
    let bytes = text.as_bytes();
    out.push(b'"');
    let mut at = 0;
    loop {
        let stop = scan::first_to_escape(bytes, at);
        out.extend_from_slice(&bytes[at..stop]);
        let Some(&byte) = bytes.get(stop) else { break };
        escape(byte, out);
        at = stop + 1;
    }
    out.push(b'"');
}

#[cold]
fn escape(byte: u8, out: &mut Vec<u8>) {
    let hex = |nibble: u8| b"0123456789abcdef"[usize::from(nibble)];
    match byte {
        b'"' | b'\\' => out.extend([b'\\', byte]),
        b'\n' => out.extend(b"\\n"),
        b'\r' => out.extend(b"\\r"),
        b'\t' => out.extend(b"\\t"),
        _ => out.extend([b'\\', b'u', b'0', b'0', hex(byte >> 4), hex(byte & 15)]),
    }
}
