//! One thread's reading of a table's parts: into boards, or straight into a batch.

use std::ops::Range;

use arrow_array::RecordBatch;

use super::decode::{Decoder, references};
use super::fault::{FirstFault, RowFault};
use super::parts::Part;
use super::survey::Wanted;
use crate::cards::batch::Batch;
use crate::cards::board::Dictionary;
use crate::cards::lines::{BoardId, Chunk};
use crate::cards::tile::{BoardSink, FlatBoards, RowSink};
use crate::diagnostic::{Code, Diagnostic, Location, Result};

/// Few enough that the boards stay in cache while one column after another is written into them.
const BOARDS_PER_CHUNK: usize = 128;

/// A part, with the index of its first row in the table.
pub type Numbered = Result<(usize, Part)>;

pub struct Settings {
    pub name: String,
    pub wanted: Wanted,
    pub keeps_new_words: bool,
}

impl Settings {
    fn decode<S: BoardSink>(
        &self,
        batch: &RecordBatch,
        rows: Range<usize>,
        sink: &mut S,
        work: impl FnOnce(&mut Decoder<S>),
    ) -> FirstFault {
        let known_words = (!self.keeps_new_words).then(Dictionary::read);
        let (wanted, known_words) = (&self.wanted, known_words.as_deref());
        let mut decoder = Decoder { wanted, known_words, batch, rows, sink, fault: FirstFault::default() };
        work(&mut decoder);
        decoder.fault
    }

    fn decode_rows(
        &self,
        batch: &RecordBatch,
        rows: Range<usize>,
        sink: &mut RowSink,
        ids: &mut [BoardId],
    ) -> FirstFault {
        sink.reset(rows.len());
        self.decode(batch, rows, sink, |decoder| {
            decoder.decode(ids);
            decoder.resolve_references();
        })
    }

    /// Calls `read` for each chunk of a part, with the number of rows before it, until one has a bad row.
    fn each_chunk(
        &self,
        part: Numbered,
        size: impl Fn(&RecordBatch) -> usize,
        mut read: impl FnMut(&RecordBatch, Range<usize>, usize) -> Result<FirstFault>,
    ) -> Result<()> {
        let (mut done, part) = part?;
        part.read(&self.name, |batch, rows| {
            let size = size(batch);
            for first in rows.clone().step_by(size) {
                let rows = first..rows.end.min(first + size);
                let fault = read(batch, rows.clone(), done)?;
                done += fault.good_rows(rows.len());
                if let Some(RowFault { message, help, .. }) = fault.0 {
                    let place = Location { line: Some(done + 1), ..Location::file(&self.name) };
                    let error = Diagnostic::error(Code::BadBoard, format!("row {}, {message}", done + 1));
                    return Err(error.with_help(help).at(place).into());
                }
            }
            Ok(())
        })
    }
}

pub struct Worker<'a> {
    settings: &'a Settings,
    sink: RowSink,
    ids: Vec<BoardId>,
}

impl<'a> Worker<'a> {
    pub fn new(settings: &'a Settings) -> Self {
        Self { settings, sink: RowSink::default(), ids: Vec::new() }
    }

    pub fn read_boards(&mut self, part: Numbered, work: &mut dyn FnMut(Chunk<'_>) -> Result<()>) -> Result<()> {
        let settings = self.settings;
        let read = |table: &RecordBatch, rows: Range<usize>, done| {
            self.number_rows(done, rows.len());
            let fault = settings.decode_rows(table, rows.clone(), &mut self.sink, &mut self.ids);
            let good = fault.good_rows(rows.len());
            if good > 0 {
                work(Chunk { boards: &self.sink.boards[..good], ids: &self.ids[..good] })?;
            }
            Ok(fault)
        };
        settings.each_chunk(part, |_| BOARDS_PER_CHUNK, read)
    }

    /// Adds the rows to `batch`, and calls `added` after each chunk, with its ids if they are wanted.
    pub fn read_columns(
        &mut self,
        part: Numbered,
        batch: &mut Batch,
        added: &mut dyn FnMut(&mut Batch, &[BoardId]) -> Result<()>,
    ) -> Result<()> {
        let settings = self.settings;
        // A reference copies an entity from any zone, which takes a whole board.
        let needs_rows = |table: &RecordBatch| references(&settings.wanted, table).next().is_some();
        let read = |table: &RecordBatch, rows: Range<usize>, done| {
            self.number_rows(done, if settings.wanted.ids { rows.len() } else { 0 });
            let mut fault = FirstFault::default();
            if needs_rows(table) {
                fault = settings.decode_rows(table, rows.clone(), &mut self.sink, &mut self.ids);
                batch.extend(&self.sink.boards[..fault.good_rows(rows.len())]);
            } else {
                let write_flat = |flat: &mut FlatBoards| {
                    fault = settings.decode(table, rows.clone(), flat, |decoder| decoder.decode(&mut self.ids));
                    fault.good_rows(rows.len())
                };
                batch.add_columns(rows.len(), write_flat, |some, sink| {
                    settings.decode_rows(table, rows.start + some.start..rows.start + some.end, sink, &mut []);
                });
            }
            self.ids.truncate(fault.good_rows(rows.len()));
            if fault.good_rows(rows.len()) > 0 {
                added(batch, &self.ids)?;
            }
            Ok(fault)
        };
        settings.each_chunk(
            part,
            |table| if needs_rows(table) { BOARDS_PER_CHUNK } else { FlatBoards::MOST_ROWS },
            read,
        )
    }

    /// Makes the ids the numbers of `count` rows, which follow `done` others.
    fn number_rows(&mut self, done: usize, count: usize) {
        self.ids.clear();
        self.ids.extend((1..=count).map(|row| BoardId::Number(done as i128 + row as i128)));
    }
}
