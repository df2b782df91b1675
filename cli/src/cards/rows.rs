//! One row of output for each board. Rows are spelled on the worker threads, and only copied on the main one.

use std::io::{self, Write};

use packmill::cards::{BoardId, BoardSource, Chunk, Column, Evaluator, Program, Results};
use serde::Serialize;
use unicode_width::UnicodeWidthStr;

use super::boards::BoardArgs;
use super::cells::{RowFormat, Value, id_cell, rounded, write_csv, write_json_line};
use crate::console::{Answer, Console, Outcome, printable};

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

    fn write_header(self, out: &mut impl Write, format: RowFormat) -> io::Result<()> {
        let name = self.name();
        match (format, self) {
            (RowFormat::Json, _) => Ok(()),
            (RowFormat::Csv, Self::Bonus) => write_csv(out, [["id", name, "rule"]]),
            (RowFormat::Csv, _) => write_csv(out, [["id", name]]),
            (RowFormat::Text, Self::Bonus) => writeln!(out, "{:ID_WIDTH$} {name:>VALUE_WIDTH$}  rule", "id"),
            (RowFormat::Text, _) => writeln!(out, "{:ID_WIDTH$} {name:>VALUE_WIDTH$}", "id"),
        }
    }
}

pub fn print(console: &mut Console, program: &Program, source: BoardSource, kind: Kind, args: &BoardArgs) -> Outcome {
    let format = args.format;
    kind.write_header(&mut console.out, format)?;
    let spell = |evaluator: &mut Evaluator, chunk: Chunk| {
        let results = evaluator.boards(chunk.boards);
        let mut rows = chunk.ids.iter().enumerate().map(|(index, id)| Row::new(id, results, index));
        let mut text = Vec::with_capacity(48 * chunk.ids.len());
        match (format, kind) {
            (RowFormat::Json, _) => rows.try_for_each(|row| row.write_json(&mut text, kind))?,
            (RowFormat::Text, _) => rows.try_for_each(|row| row.write_text(&mut text, kind))?,
            (RowFormat::Csv, Kind::Bonus) => {
                write_csv(&mut text, rows.map(|row| (id_cell(row.id), row.value, row.rule)))?
            }
            (RowFormat::Csv, _) => write_csv(&mut text, rows.map(|row| (id_cell(row.id), row.value)))?,
        }
        Ok(text)
    };
    let mut is_empty = true;
    let deliver = |text: io::Result<Vec<u8>>| {
        is_empty = false;
        args.print(console, &text?)
    };
    source.for_program(program).process(|| Evaluator::new(program), spell, deliver)?;
    if is_empty {
        console.status("note: the input holds no boards");
    }
    Ok(Answer::Yes)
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

    fn write_json(&self, out: &mut Vec<u8>, kind: Kind) -> io::Result<()> {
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
        write_json_line(out, &line)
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
            (Kind::Bonus, Some(rule)) => writeln!(out, "  {rule:>4}"),
            (Kind::Bonus, None) => writeln!(out, "  {:>4}", "-"),
            _ => writeln!(out),
        }
    }
}
