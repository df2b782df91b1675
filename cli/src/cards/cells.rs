//! The formats of results, and how numbers and users' text are spelled in them.

use std::borrow::Cow;
use std::io::{self, Write};

use packmill::cards::BoardId;
use serde::Serialize;

use crate::console::printable;

#[derive(Clone, Copy, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum RowFormat {
    /// A table for people
    #[default]
    Text,
    /// One JSON value a line
    Json,
    /// Comma-separated values, with a header
    Csv,
}

/// A result as JSON spells it: a whole number has no fraction.
#[derive(Clone, Copy, Serialize)]
#[serde(untagged)]
pub enum Value {
    Truth(bool),
    Whole(i64),
    Number(f64),
}

impl Value {
    pub fn of(number: f64) -> Self {
        const LARGEST_EXACT: f64 = (1_u64 << f64::MANTISSA_DIGITS) as f64;
        if number.fract() == 0.0 && number.abs() <= LARGEST_EXACT {
            Self::Whole(number as i64)
        } else {
            Self::Number(number)
        }
    }
}

/// For people: without the noise that binary fractions leave in the last digits.
pub fn rounded(number: f64) -> String {
    if number != 0.0 && !(1e-4..1e15).contains(&number.abs()) {
        return format!("{number:.3e}");
    }
    format!("{number:.4}").trim_end_matches('0').trim_end_matches('.').to_owned()
}

/// An expression that parsed holds nothing unprintable but white space.
pub fn one_line(expression: &str) -> String {
    Vec::from_iter(expression.split_whitespace()).join(" ")
}

/// Users' text as a CSV cell that can neither drive a terminal nor run as a spreadsheet's formula.
pub fn text_cell(text: &str) -> Cow<'_, str> {
    let shown = match printable(text) {
        // A cell can hold a line break, which does a terminal no harm.
        Cow::Owned(_) => Vec::from_iter(text.split('\n').map(printable)).join("\n").into(),
        unchanged => unchanged,
    };
    if shown.starts_with(['=', '+', '-', '@']) { format!("'{shown}").into() } else { shown }
}

pub fn id_cell(id: &BoardId) -> Cow<'_, str> {
    if let BoardId::Text(text) = id { text_cell(text) } else { id.to_string().into() }
}

/// Writes rows of cells, which are tuples or arrays.
pub fn write_csv(out: impl Write, rows: impl IntoIterator<Item = impl Serialize>) -> io::Result<()> {
    let mut writer = csv::Writer::from_writer(out);
    rows.into_iter().try_for_each(|row| writer.serialize(row))?;
    writer.flush()
}

pub fn write_json_line(out: &mut Vec<u8>, line: &impl Serialize) -> io::Result<()> {
    serde_json::to_writer(&mut *out, line)?;
    out.write_all(b"\n")
}
