//! Writes a tree as strict JSON.

use std::fmt;

use super::scan::{self, BLOCK};
use super::{Object, Value};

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

/// Stops soon after `out` holds `limit` bytes, so what lies beyond them is not to be trusted.
#[inline(always)]
fn compact(value: &Value<'_>, out: &mut Vec<u8>, limit: usize) {
    match value {
        Value::String(text) => string(clipped(text, limit), out),
        _ if value.is_container() => compact_container(value, out, limit),
        _ => scalar(value, out),
    }
}

fn compact_container(value: &Value<'_>, out: &mut Vec<u8>, limit: usize) {
    if let Some(object) = value.as_object() {
        out.push(b'{');
        for member in object.iter() {
            string(clipped(member.key, limit), out);
            out.push(b':');
            compact(&member.value, out, limit);
            out.push(b',');
            if out.len() > limit {
                break;
            }
        }
        close(b"}", out);
    } else {
        out.push(b'[');
        for element in value.as_array().unwrap_or_default() {
            compact(element, out, limit);
            out.push(b',');
            if out.len() > limit {
                break;
            }
        }
        close(b"]", out);
    }
}

#[inline(always)]
fn clipped(text: &str, limit: usize) -> &[u8] {
    &text.as_bytes()[..text.len().min(limit)]
}

/// Replaces the comma after the last entry, if there is one.
#[inline(always)]
fn close(closer: &[u8], out: &mut Vec<u8>) {
    out.pop_if(|last| *last == b',');
    out.extend_from_slice(closer);
}

#[inline(always)]
fn pretty(value: &Value<'_>, out: &mut Vec<u8>, depth: usize) {
    if !value.is_container() {
        scalar(value, out);
    } else if let Some(object) = value.as_object() {
        pretty_object(object, out, depth);
    } else {
        pretty_array(value.as_array().unwrap_or_default(), out, depth);
    }
}

#[inline(never)]
fn pretty_array(elements: &[Value<'_>], out: &mut Vec<u8>, depth: usize) {
    out.push(b'[');
    if fits_one_line(elements) {
        for element in elements {
            scalar(element, out);
            out.extend_from_slice(b", ");
        }
        out.pop_if(|last| *last == b' ');
        return close(b"]", out);
    }
    for element in elements {
        new_line(out, depth + 1);
        pretty(element, out, depth + 1);
        out.push(b',');
    }
    out.pop();
    new_line(out, depth);
    out.push(b']');
}

#[inline(never)]
fn pretty_object(object: Object<'_, '_>, out: &mut Vec<u8>, depth: usize) {
    out.push(b'{');
    for member in object.iter() {
        new_line(out, depth + 1);
        string(member.key.as_bytes(), out);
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
            Value::Integer(text) | Value::Float(text) | Value::String(text) => text.len(),
            _ if element.is_container() => return None,
            _ => "false".len(),
        };
        Some(width + length + ", ".len()).filter(|&width| width <= ONE_LINE_WIDTH)
    });
    width.is_some()
}

#[inline(always)]
fn new_line(out: &mut Vec<u8>, depth: usize) {
    const LINE_START: [u8; 32] = {
        let mut bytes = [b'\t'; 32];
        bytes[0] = b'\n';
        bytes
    };
    let end = out.len() + 1 + depth;
    // A copy of fixed size, cut back, is much faster than one of the right size.
    out.extend_from_slice(&LINE_START);
    out.resize(end, b'\t');
}

#[inline(always)]
fn scalar(value: &Value<'_>, out: &mut Vec<u8>) {
    match *value {
        Value::Integer(text) | Value::Float(text) => append(text.as_bytes(), out, |_| false),
        Value::String(text) => string(text.as_bytes(), out),
        Value::Bool(true) => out.extend_from_slice(b"true"),
        Value::Bool(false) => out.extend_from_slice(b"false"),
        Value::NonFinite(float) => non_finite(float, out),
        _ => out.extend_from_slice(b"null"),
    }
}

#[cold]
fn non_finite(float: f64, out: &mut Vec<u8>) {
    let name = match float {
        f64::INFINITY => "Infinity",
        f64::NEG_INFINITY => "-Infinity",
        _ => "NaN",
    };
    string(name.as_bytes(), out);
}

#[inline(always)]
fn string(text: &[u8], out: &mut Vec<u8>) {
    out.push(b'"');
    append(text, out, scan::any_to_escape);
    out.push(b'"');
}

/// Appends a text, with escapes if `has_escapes` says so of its bytes. Most texts are too short to be worth a call.
// Unoptimised, inlining this would make the deepest trees overflow the stack.
#[cfg_attr(not(debug_assertions), inline(always))]
fn append(text: &[u8], out: &mut Vec<u8>, has_escapes: impl Fn(&[u8]) -> bool) {
    match text.len() {
        1 => append_ends::<1>(text, out, has_escapes),
        2..=4 => append_ends::<2>(text, out, has_escapes),
        5..=8 => append_ends::<4>(text, out, has_escapes),
        9..=16 => append_ends::<8>(text, out, has_escapes),
        _ if has_escapes(text) => append_escaped(text, out),
        _ => out.extend_from_slice(text),
    }
}

/// Appends a text of `N` to `2 * N` bytes as its first and last `N`, which may overlap.
#[inline(always)]
fn append_ends<const N: usize>(text: &[u8], out: &mut Vec<u8>, has_escapes: impl Fn(&[u8]) -> bool) {
    let head = &text[..N];
    let tail = &text[text.len() - N..];
    let mut block = [b' '; BLOCK];
    block[..N].copy_from_slice(head);
    block[N..2 * N].copy_from_slice(tail);
    if has_escapes(&block) {
        return append_escaped(text, out);
    }
    let tail_start = out.len() + text.len() - N;
    out.extend_from_slice(head);
    out.truncate(tail_start);
    out.extend_from_slice(tail);
}

#[cold]
fn append_escaped(text: &[u8], out: &mut Vec<u8>) {
    let mut at = 0;
    loop {
        let stop = scan::first_to_escape(text, at);
        out.extend_from_slice(&text[at..stop]);
        let Some(&byte) = text.get(stop) else { break };
        escape(byte, out);
        at = stop + 1;
    }
}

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
