//! A table as a stream of boards, decoded in parallel and delivered in order.

use std::fmt;
use std::ops::Range;
use std::path::Path;
use std::sync::{Mutex, PoisonError};

use arrow_array::RecordBatch;
use rayon::prelude::*;

use super::decode::{Decoder, FirstFault, RowFault};
use super::parts::{Batches, Origin, Part};
use super::survey::Wanted;
use crate::cards::board::{Board, Dictionary, Entity};
use crate::cards::source::Container;
use crate::cards::{BoardId, Chunk, Reads};
use crate::diagnostic::{Code, Diagnostic, Error, Location, Result, display_path};

/// Few enough that the boards stay in cache while one column after another is written into them.
const BOARDS_PER_CHUNK: usize = 128;
/// Rows for each thread between two deliveries of results, unless its one part has more.
const ROWS_PER_THREAD: usize = 32 << 10;

pub struct BoardTable<'a> {
    origin: Origin<'a>,
    settings: Settings,
}

struct Settings {
    name: String,
    wanted: Wanted,
    keeps_new_words: bool,
}

impl<'a> BoardTable<'a> {
    pub(in crate::cards) fn of_file(path: &Path, container: Container) -> Self {
        Self::new(display_path(path), Origin::File(path.to_owned(), container))
    }

    pub(super) fn of_batches(name: &str, batches: Batches<'a>) -> Self {
        Self::new(name.to_owned(), Origin::Batches(batches))
    }

    fn new(name: String, origin: Origin<'a>) -> Self {
        Self { origin, settings: Settings { name, wanted: Wanted::everything(), keeps_new_words: true } }
    }

    pub fn reading(mut self, reads: &Reads) -> Self {
        self.settings.wanted.limit_to(reads);
        self
    }

    pub fn ignoring_ids(mut self) -> Self {
        self.settings.wanted.ids = false;
        self
    }

    pub fn known_words_only(mut self) -> Self {
        self.settings.keeps_new_words = false;
        self
    }

    pub fn process<S: Send, T: Send, E: From<Error>>(
        self,
        init: impl Fn() -> S + Sync,
        work: impl Fn(&mut S, Chunk<'_>) -> T + Sync,
        mut deliver: impl FnMut(T) -> Result<(), E>,
    ) -> Result<Vec<S>, E> {
        let (Self { origin, mut settings }, idle) = (self, Mutex::new(Vec::new()));
        let idle = || idle.lock().unwrap_or_else(PoisonError::into_inner);
        let name = settings.name.clone();
        let mut parts = numbered(origin.into_parts(&name, &mut settings.wanted)?);
        loop {
            let round = next_round(&mut parts);
            if round.is_empty() {
                return Ok(idle().drain(..).map(|(_, state)| state).collect());
            }
            let outcomes = round.into_par_iter().with_max_len(1).map(|part| {
                let spare = idle().pop();
                let (mut worker, mut state) = spare.unwrap_or_else(|| (Worker::new(&settings), init()));
                let mut results = Vec::new();
                let ending = worker.read(part, &mut |chunk| {
                    results.push(work(&mut state, chunk));
                    Ok(())
                });
                idle().push((worker, state));
                (results, ending)
            });
            for (results, ending) in outcomes.collect::<Vec<_>>() {
                results.into_iter().try_for_each(&mut deliver)?;
                ending?;
            }
        }
    }

    /// Decodes on this thread, so that `work` gets the boards in order without their being copied.
    pub fn for_each(self, mut work: impl FnMut(Chunk<'_>) -> Result<()>) -> Result<()> {
        let Self { origin, mut settings } = self;
        let name = settings.name.clone();
        let mut parts = numbered(origin.into_parts(&name, &mut settings.wanted)?);
        let mut worker = Worker::new(&settings);
        parts.try_for_each(|part| worker.read(part, &mut work))
    }
}

impl fmt::Debug for BoardTable<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("BoardTable").field("name", &self.settings.name).finish_non_exhaustive()
    }
}

/// A part, with the index of its first row in the table.
type Numbered = Result<(usize, Part)>;

fn numbered(parts: impl Iterator<Item = Result<Part>>) -> impl Iterator<Item = Numbered> {
    let mut next_row = 0_usize;
    parts.fuse().map(move |part| {
        let (first, part) = (next_row, part?);
        next_row = first.saturating_add(part.row_count());
        Ok((first, part))
    })
}

/// The parts to decode at one time. Nothing is read after an error.
fn next_round(parts: &mut impl Iterator<Item = Numbered>) -> Vec<Numbered> {
    let (threads, mut round, mut rows) = (rayon::current_num_threads(), Vec::new(), 0_usize);
    while (round.len() < threads || rows < threads * ROWS_PER_THREAD)
        && round.last().is_none_or(Result::is_ok)
        && let Some(part) = parts.next()
    {
        rows = rows.saturating_add(part.as_ref().map_or(0, |(_, part)| part.row_count()));
        round.push(part);
    }
    round
}

struct Worker<'a> {
    settings: &'a Settings,
    /// The chunk's boards, then spare ones.
    boards: Vec<Board>,
    ids: Vec<BoardId>,
    entities: Vec<Entity>,
}

impl<'a> Worker<'a> {
    fn new(settings: &'a Settings) -> Self {
        Self { settings, boards: Vec::new(), ids: Vec::new(), entities: Vec::new() }
    }

    fn read(&mut self, part: Numbered, work: &mut dyn FnMut(Chunk<'_>) -> Result<()>) -> Result<()> {
        let ((mut done, part), name) = (part?, &self.settings.name);
        part.read(name, |batch, rows| {
            for first in rows.clone().step_by(BOARDS_PER_CHUNK) {
                let rows = first..rows.end.min(first + BOARDS_PER_CHUNK);
                let fault = self.decode(batch, rows.clone(), done);
                let good = fault.good_rows(rows.len());
                if good > 0 {
                    work(Chunk { boards: &self.boards[..good], ids: &self.ids[..good] })?;
                }
                done += good;
                if let Some(RowFault { message, help, .. }) = fault.0 {
                    let place = Location { line: Some(done + 1), ..Location::file(name) };
                    let error = Diagnostic::error(Code::BadBoard, format!("row {}, {message}", done + 1));
                    return Err(error.with_help(help).at(place).into());
                }
            }
            Ok(())
        })
    }

    /// `done` rows of the table come before these.
    fn decode(&mut self, batch: &RecordBatch, rows: Range<usize>, done: usize) -> FirstFault {
        self.boards.resize_with(self.boards.len().max(rows.len()), Board::new);
        self.ids.clear();
        self.ids.extend((1..=rows.len()).map(|row| BoardId::Number(done as i128 + row as i128)));
        let known_words = (!self.settings.keeps_new_words).then(Dictionary::read);
        let decoder = Decoder {
            wanted: &self.settings.wanted,
            known_words: known_words.as_deref(),
            boards: &mut self.boards[..rows.len()],
            rows,
            ids: &mut self.ids,
            entities: &mut self.entities,
            fault: FirstFault::default(),
        };
        decoder.decode(batch)
    }
}
