//! A table as a stream of boards, decoded in parallel and delivered in order.

mod cells;
mod decode;
mod entities;
mod fault;
mod parts;
mod survey;
mod worker;

use std::fmt;
use std::path::Path;
use std::sync::{Mutex, PoisonError};

use rayon::prelude::*;

pub use survey::{VERSION, VERSION_KEY, side_zones};

use super::batch::Batch;
use super::compile::Reads;
use super::container::Container;
use super::evaluator::Evaluator;
use super::lines::recorded::HOOKS_KEY;
use super::lines::{BoardId, Chunk, RecordedHooks};
use super::program::Program;
use super::results::Results;
use crate::diagnostic::{Error, Result, display_path};
use parts::{Batches, Origin, Part};
use survey::Wanted;
use worker::{Numbered, Settings, Worker};

/// Rows for each thread between two deliveries of results, unless its one part has more.
const ROWS_PER_THREAD: usize = 32 << 10;

pub struct BoardTable<'a> {
    origin: Origin<'a>,
    settings: Settings,
}

impl<'a> BoardTable<'a> {
    pub fn of_file(path: &Path, container: Container) -> Self {
        Self::new(display_path(path), Origin::File(path.to_owned(), container))
    }

    pub fn of_batches(name: &str, batches: Batches<'a>) -> Self {
        Self::new(name.to_owned(), Origin::Batches(batches))
    }

    fn new(name: String, origin: Origin<'a>) -> Self {
        Self { origin, settings: Settings { name, wanted: Wanted::everything(), keeps_new_words: true } }
    }

    pub fn reading(mut self, reads: &Reads) -> Self {
        self.settings.wanted.limit_to(reads);
        self
    }

    pub fn recorded_hooks(&self) -> RecordedHooks {
        self.origin.footer_note(HOOKS_KEY).as_deref().map(RecordedHooks::from_json).unwrap_or_default()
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
        deliver: impl FnMut(T) -> Result<(), E>,
    ) -> Result<Vec<S>, E> {
        let read = |worker: &mut Worker, state: &mut S, part, results: &mut Vec<T>| {
            worker.read_boards(part, &mut |chunk| {
                results.push(work(state, chunk));
                Ok(())
            })
        };
        self.in_parallel(init, read, deliver)
    }

    /// Delivers the answers, and the ids if they are wanted, some rows at a time.
    pub fn evaluate(self, program: &Program, deliver: impl FnMut((Vec<BoardId>, Results)) -> Result<()>) -> Result<()> {
        let init = || (Batch::new(program.reads()), Evaluator::new(program));
        let read = |worker: &mut Worker, (batch, evaluator): &mut (Batch, Evaluator), part, results: &mut Vec<_>| {
            worker.read_columns(part, batch, &mut |batch, ids| {
                results.push((ids.to_vec(), evaluator.batch(batch)?.clone()));
                batch.clear();
                Ok(())
            })
        };
        self.in_parallel(init, read, deliver).map(drop)
    }

    /// Calls `read` for each part, and delivers in order what it adds to its list.
    fn in_parallel<S: Send, T: Send, E: From<Error>>(
        self,
        init: impl Fn() -> S + Sync,
        read: impl Fn(&mut Worker, &mut S, Numbered, &mut Vec<T>) -> Result<()> + Sync,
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
                let ending = read(&mut worker, &mut state, part, &mut results);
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
        self.in_order(|worker, part| worker.read_boards(part, &mut work))
    }

    pub fn fill(self, batch: &mut Batch) -> Result<()> {
        self.in_order(|worker, part| worker.read_columns(part, batch, &mut |_, _| Ok(())))
    }

    fn in_order(self, mut read: impl FnMut(&mut Worker, Numbered) -> Result<()>) -> Result<()> {
        let Self { origin, mut settings } = self;
        let name = settings.name.clone();
        let mut parts = numbered(origin.into_parts(&name, &mut settings.wanted)?);
        let mut worker = Worker::new(&settings);
        parts.try_for_each(|part| read(&mut worker, part))
    }
}

impl fmt::Debug for BoardTable<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("BoardTable").field("name", &self.settings.name).finish_non_exhaustive()
    }
}

fn numbered(parts: impl Iterator<Item = Result<Part>>) -> impl Iterator<Item = Numbered> {
    let mut next_row = 0_usize;
    parts.fuse().map(move |part| {
        let first = next_row;
        let part = part?;
        next_row = first.saturating_add(part.row_count());
        Ok((first, part))
    })
}

/// The parts to decode at one time. Nothing is read after an error.
fn next_round(parts: &mut impl Iterator<Item = Numbered>) -> Vec<Numbered> {
    let threads = rayon::current_num_threads();
    let mut round = Vec::new();
    let mut rows = 0_usize;
    while (round.len() < threads || rows < threads * ROWS_PER_THREAD)
        && round.last().is_none_or(Result::is_ok)
        && let Some(part) = parts.next()
    {
        rows = rows.saturating_add(part.as_ref().map_or(0, |(_, part)| part.row_count()));
        round.push(part);
    }
    round
}
