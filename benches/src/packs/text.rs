//! Invented words, and JSON spelled the ways that mod authors spell it.

use std::fmt::Write;

use fastrand::Rng;
use serde_json::Value;

use super::{percent, pick};

/// A pronounceable word of lower-case letters.
pub fn word(rng: &mut Rng) -> String {
    const SYLLABLES: [&str; 16] =
        ["bar", "cle", "dun", "fen", "gro", "hal", "is", "kor", "lum", "mo", "nar", "ob", "pil", "rye", "sto", "wick"];
    (0..rng.usize(2..4)).map(|_| *pick(rng, &SYLLABLES)).collect()
}

/// A number from 0 to 16 with up to two decimals.
pub fn decimal(rng: &mut Rng) -> f64 {
    f64::from(rng.u32(..1600)) / 100.0
}

#[derive(Clone, Copy)]
pub struct Style {
    /// Bare keys, trailing commas and comments.
    lenient: bool,
    /// Every member on a line of its own, indented with spaces.
    airy: bool,
    bom: bool,
    newline: &'static str,
}

impl Style {
    pub const STRICT: Style = Style { lenient: false, airy: false, bom: false, newline: "\n" };

    pub fn random(rng: &mut Rng, lenient_percent: u32) -> Style {
        let newline = if percent(rng, 30) { "\r\n" } else { "\n" };
        Style { lenient: percent(rng, lenient_percent), airy: false, bom: percent(rng, 5), newline }
    }

    pub fn airy(self) -> Style {
        Style { airy: true, ..self }
    }

    pub fn print(self, value: &Value) -> String {
        let mut out = String::from(if self.bom { "\u{feff}" } else { "" });
        self.value(value, 0, &mut out);
        out
    }

    fn value(self, value: &Value, depth: usize, out: &mut String) {
        match value {
            Value::Array(items) => {
                self.container(['[', ']'], items.iter().map(|item| (None, item)).collect(), depth, out)
            }
            Value::Object(map) => {
                // Sorted here, since the map's own order depends on the features of serde_json in the build.
                let mut members: Vec<_> = map.iter().map(|(key, value)| (Some(key.as_str()), value)).collect();
                members.sort_by_key(|&(key, _)| key);
                self.container(['{', '}'], members, depth, out);
            }
            scalar => write!(out, "{scalar}").expect("a string takes any text"),
        }
    }

    fn container(self, [open, close]: [char; 2], members: Vec<(Option<&str>, &Value)>, depth: usize, out: &mut String) {
        let nested = members.iter().any(|(_, value)| value.is_object() || value.is_array());
        let spread = self.airy || depth == 0 || (depth < 4 && nested) || (depth == 1 && open == '{');
        out.push(open);
        for (index, (key, value)) in members.iter().enumerate() {
            self.gap(spread, depth + 1, out);
            if let Some(key) = key {
                let bare = self.lenient && key.bytes().all(|byte| byte.is_ascii_alphabetic());
                let quote = if bare { "" } else { "\"" };
                out.extend([quote, key, quote, ": "]);
            }
            self.value(value, depth + 1, out);
            if index + 1 < members.len() || (self.lenient && spread) {
                out.push(',');
            }
            if self.lenient && spread && index % 11 == 5 {
                out.push_str(" // tuned by hand");
            }
        }
        self.gap(spread, depth, out);
        out.push(close);
    }

    fn gap(self, spread: bool, depth: usize, out: &mut String) {
        if spread {
            out.push_str(self.newline);
            out.extend(std::iter::repeat_n(if self.airy { "   " } else { "\t" }, depth));
        } else {
            out.push(' ');
        }
    }
}
