//! One row of output for each board. Rows are spelled on the worker threads, and only copied on the main one.

use std::borrow::Cow;
use std::io::{self, Write};

use packmill::cards::{BoardId, BoardSource, Chunk, Column, Evaluator, Program, Results};
use serde::Serialize;
use unicode_width::UnicodeWidthStr;

use super::RowFormat;
use crate::Outcome;
use crate::console::{Answer, Console, Failure, printable};

/// Rows stream, so the table cannot wait to see its widest id.
const ID_WIDTH: usize = 16;
const VALUE_WIDTH: usize = 10;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Result,
    Bonus,
    Value,
}

impl Kind {
    /// The name of the answers' column.
    pub fn name(self) -> &'static str {
        match self {
            Self::Result => "result",
            Self::Bonus => "bonus",
            Self::Value => "value",
        }
    }

    fn header(self, format: RowFormat) -> String {
        let (name, rule) = (self.name(), if self == Self::Bonus { "rule" } else { "" });
        match format {
            RowFormat::Json => String::new(),
            RowFormat::Csv => format!("{}\n", format!("id,{name},{rule}").trim_end_matches(',')),
            RowFormat::Text => format!("{}\n", format!("{:ID_WIDTH$} {name:>VALUE_WIDTH$}  {rule}", "id").trim_end()),
        }
    }
}

/// A file is read to its end even if nobody reads the rows, since it may hold a fault; a stream may have no end.
pub fn print(
    console: &mut Console,
    program: &Program,
    source: BoardSource,
    is_stream: bool,
    kind: Kind,
    format: RowFormat,
) -> Outcome {
    console.out.write_all(kind.header(format).as_bytes())?;
    let spell = |evaluator: &mut Evaluator, chunk: Chunk| {
        let (results, mut text) = (evaluator.boards(chunk.boards), Vec::with_capacity(48 * chunk.ids.len()));
        for (index, id) in chunk.ids.iter().enumerate() {
            Row::new(id, results, index).write(&mut text, kind, format)?;
        }
        Ok(text)
    };
    let mut is_empty = true;
    let deliver = |text: io::Result<Vec<u8>>| {
        is_empty = false;
        console.out.write_all(&text?)?;
        // A program that feeds one board at a time waits for each answer.
        if is_stream { console.flush_or_stop() } else { console.out.flush() }.map_err(Failure::from)
    };
    source.for_program(program).process(|| Evaluator::new(program), spell, deliver)?;
    if is_empty {
        console.status("note: the input holds no boards");
    }
    Ok(Answer::Yes)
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

/// Users' text as a CSV cell that a spreadsheet will not run as a formula.
pub fn inert(text: &str) -> Cow<'_, str> {
    if text.starts_with(['=', '+', '-', '@', '\t', '\r']) { format!("'{text}").into() } else { text.into() }
}

struct Row<'a> {
    id: &'a BoardId,
    value: Value,
    rule: Option<u32>,
}

impl<'a> Row<'a> {
    fn new(id: &'a BoardId, results: &Results, index: usize) -> Self {
        let value = match results.column(0) {
            Column::Conditions(truths) => Value::Truth(truths[index]),
            Column::Numbers(numbers) => Value::of(numbers[index]),
        };
        Self { id, value, rule: results.rules().get(index).copied().flatten() }
    }

    fn write(&self, out: &mut Vec<u8>, kind: Kind, format: RowFormat) -> io::Result<()> {
        match format {
            RowFormat::Json => self.write_json(out, kind)?,
            RowFormat::Csv => self.write_csv(out, kind)?,
            RowFormat::Text => self.write_text(out, kind)?,
        }
        out.write_all(b"\n")
    }

    fn write_json(&self, out: &mut Vec<u8>, kind: Kind) -> serde_json::Result<()> {
        #[derive(Serialize)]
        #[serde(untagged)]
        enum Line<'a> {
            Result(Value),
            Bonus { id: &'a BoardId, bonus: Value, rule: Option<u32> },
            Value { id: &'a BoardId, value: Value },
        }
        let Self { id, value, rule } = *self;
        let line = match kind {
            Kind::Result => Line::Result(value),
            Kind::Bonus => Line::Bonus { id, bonus: value, rule },
            Kind::Value => Line::Value { id, value },
        };
        serde_json::to_writer(out, &line)
    }

    fn write_csv(&self, out: &mut Vec<u8>, kind: Kind) -> io::Result<()> {
        match self.id {
            BoardId::Text(text) if text.contains([',', '"', '\n', '\r']) => {
                write!(out, "\"{}\",", inert(text).replace('"', "\"\""))?
            }
            BoardId::Text(text) => write!(out, "{},", inert(text))?,
            id => write!(out, "{id},")?,
        }
        serde_json::to_writer(&mut *out, &self.value)?;
        match (kind, self.rule) {
            (Kind::Bonus, Some(rule)) => write!(out, ",{rule}"),
            (Kind::Bonus, None) => write!(out, ","),
            _ => Ok(()),
        }
    }

    fn write_text(&self, out: &mut Vec<u8>, kind: Kind) -> io::Result<()> {
        let id = printable(&self.id.to_string()).into_owned();
        let value = match self.value {
            Value::Truth(truth) => truth.to_string(),
            Value::Whole(whole) => whole.to_string(),
            Value::Number(number) => rounded(number),
        };
        write!(out, "{id}{:1$} {value:>VALUE_WIDTH$}", "", ID_WIDTH.saturating_sub(id.width()))?;
        match (kind, self.rule) {
            (Kind::Bonus, Some(rule)) => write!(out, "  {rule:>4}"),
            (Kind::Bonus, None) => write!(out, "  {:>4}", "-"),
            _ => Ok(()),
        }
    }
}
