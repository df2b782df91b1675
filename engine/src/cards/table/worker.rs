//! One thread's reading of a table's parts: into boards, or straight into a batch.

use std::ops::Range;

use arrow_array::RecordBatch;

use super::cells::Recent;
use super::decode::Decoder;
use super::entities::Words;
use super::fault::{FirstFault, RowFault};
use super::parts::Part;
use super::survey::Wanted;
use crate::cards::batch::Batch;
use crate::cards::board::{Dictionary, Word};
use crate::cards::lines::{BoardId, Chunk};
use crate::cards::tile::{BoardSink, FlatBoards, RowSink};
use crate::diagnostic::{Code, Diagnostic, Location, Result};

/// Few enough that the boards stay in cache while one column after another is written into them.
const BOARDS_PER_CHUNK: usize = 128;

/// A few times the cards that a run of games shows.
const RECENT_WORDS: usize = 4096;

/// A part, with the index of its first row in the table.
pub type Numbered = Result<(usize, Part)>;

pub struct Settings {
    pub name: String,
    pub wanted: Wanted,
    pub keeps_new_words: bool,
}

/// Decodes rows on one thread.
struct Reader<'a> {
    settings: &'a Settings,
    recent_words: Recent<Word>,
}

impl Reader<'_> {
    fn decode<S: BoardSink>(
        &self,
        batch: &RecordBatch,
        rows: Range<usize>,
        sink: &mut S,
        work: impl FnOnce(&mut Decoder<S>),
    ) -> FirstFault {
        let Settings { wanted, keeps_new_words, .. } = self.settings;
        let known = (!keeps_new_words).then(Dictionary::read);
        let words = Words { known: known.as_deref(), recent: &self.recent_words };
        let mut decoder = Decoder { wanted, words, batch, rows, sink, fault: FirstFault::default() };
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
}

impl Settings {
    /// Calls `read` for each chunk of a part, with the number of rows before it, until one has a bad row.
    fn each_chunk(
        &self,
        part: Numbered,
        size: usize,
        mut read: impl FnMut(&RecordBatch, Range<usize>, usize) -> Result<FirstFault>,
    ) -> Result<()> {
        let (mut done, part) = part?;
        part.read(&self.name, |batch, rows| {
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
    reader: Reader<'a>,
    sink: RowSink,
    ids: Vec<BoardId>,
}

impl<'a> Worker<'a> {
    pub fn new(settings: &'a Settings) -> Self {
        Self {
            reader: Reader { settings, recent_words: Recent::new(RECENT_WORDS) },
            sink: RowSink::default(),
            ids: Vec::new(),
        }
    }

    pub fn read_boards(&mut self, part: Numbered, work: &mut dyn FnMut(Chunk<'_>) -> Result<()>) -> Result<()> {
        let settings = self.reader.settings;
        let read = |table: &RecordBatch, rows: Range<usize>, done| {
            self.number_rows(done, rows.len());
            let fault = self.reader.decode_rows(table, rows.clone(), &mut self.sink, &mut self.ids);
            let good = fault.good_rows(rows.len());
            if good > 0 {
                work(Chunk { boards: &self.sink.boards[..good], ids: &self.ids[..good] })?;
            }
            Ok(fault)
        };
        settings.each_chunk(part, BOARDS_PER_CHUNK, read)
    }

    /// Adds the rows to `batch`, and calls `added` after each chunk, with its ids if they are wanted.
    pub fn read_columns(
        &mut self,
        part: Numbered,
        batch: &mut Batch,
        added: &mut dyn FnMut(&mut Batch, &[BoardId]) -> Result<()>,
    ) -> Result<()> {
        let settings = self.reader.settings;
        let read = |table: &RecordBatch, rows: Range<usize>, done| {
            self.number_rows(done, if settings.wanted.ids { rows.len() } else { 0 });
            let reader = &self.reader;
            let mut fault = FirstFault::default();
            let mut is_written = false;
            let write_flat = |flat: &mut FlatBoards| {
                fault = reader.decode(table, rows.clone(), flat, |decoder| {
                    is_written = decoder.decode_with_references(&mut self.ids).is_some();
                });
                if is_written { fault.good_rows(rows.len()) } else { 0 }
            };
            batch.add_columns(rows.len(), write_flat, |some, sink| {
                reader.decode_rows(table, rows.start + some.start..rows.start + some.end, sink, &mut []);
            });
            if !is_written {
                fault = reader.decode_rows(table, rows.clone(), &mut self.sink, &mut self.ids);
                batch.extend(&self.sink.boards[..fault.good_rows(rows.len())]);
            }
            self.ids.truncate(fault.good_rows(rows.len()));
            if fault.good_rows(rows.len()) > 0 {
                added(batch, &self.ids)?;
            }
            Ok(fault)
        };
        settings.each_chunk(part, FlatBoards::MOST_ROWS, read)
    }

    /// Makes the ids the numbers of `count` rows, which follow `done` others.
    fn number_rows(&mut self, done: usize, count: usize) {
        self.ids.clear();
        self.ids.extend((1..=count).map(|row| BoardId::Number(done as i128 + row as i128)));
    }
}
