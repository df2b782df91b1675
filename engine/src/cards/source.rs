//! Boards from any kind of file, behind one interface.

use std::path::Path;

use super::batch::Batch;
use super::compile::Reads;
use super::container::Container;
use super::evaluator::Evaluator;
use super::lines::{BoardId, BoardLines, Chunk, RecordedHooks};
use super::program::Program;
use super::results::Results;
#[cfg(feature = "arrow")]
use super::table::BoardTable;
use crate::diagnostic::{Error, Result};

/// A stream of boards: board lines or, with the feature `arrow`, a table.
#[derive(Debug)]
pub struct BoardSource<'a>(Input<'a>);

#[derive(Debug)]
enum Input<'a> {
    Lines(BoardLines<'a>),
    #[cfg(feature = "arrow")]
    Table(Box<BoardTable<'a>>),
}

impl<'a> BoardSource<'a> {
    /// A file of board lines, a Parquet file or an Arrow IPC file, whatever its name.
    ///
    /// # Errors
    /// If the file cannot be opened, or is a table and the feature `arrow` is off.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        match Container::of(path) {
            None => BoardLines::open(path).map(Self::from),
            #[cfg(feature = "arrow")]
            Some(container) => Ok(BoardTable::of_file(path, container).into()),
            #[cfg(not(feature = "arrow"))]
            Some(_) => {
                let message = format!("{} is a table, which this build cannot read", path.display());
                let error = crate::Diagnostic::error(crate::Code::BadTable, message);
                Err(error.with_help("build packmill with the feature `arrow`").into())
            }
        }
    }

    /// Loads only what `program` needs: the columns that it reads, and the card ids that are already known.
    #[must_use]
    pub fn for_program(self, program: &Program) -> Self {
        match self.reading(program.reads()).0 {
            Input::Lines(lines) => lines.known_words_only().into(),
            #[cfg(feature = "arrow")]
            Input::Table(table) => table.known_words_only().into(),
        }
    }

    #[cfg_attr(not(feature = "arrow"), expect(unused_variables))]
    fn reading(self, reads: &Reads) -> Self {
        match self.0 {
            Input::Lines(lines) => lines.into(),
            #[cfg(feature = "arrow")]
            Input::Table(table) => table.reading(reads).into(),
        }
    }

    /// For work that never looks at ids, which a table then need not read.
    fn ignoring_ids(self) -> Self {
        match self.0 {
            Input::Lines(lines) => lines.into(),
            #[cfg(feature = "arrow")]
            Input::Table(table) => table.ignoring_ids().into(),
        }
    }

    /// As [`BoardLines::process`].
    ///
    /// # Errors
    /// The first bad board, after everything before it has been delivered; or the first error of `deliver`.
    pub fn process<S: Send, T: Send, E: From<Error>>(
        self,
        init: impl Fn() -> S + Sync,
        work: impl Fn(&mut S, Chunk<'_>) -> T + Sync,
        deliver: impl FnMut(T) -> Result<(), E>,
    ) -> Result<Vec<S>, E> {
        match self.0 {
            Input::Lines(lines) => lines.process(init, work, deliver),
            #[cfg(feature = "arrow")]
            Input::Table(table) => table.process(init, work, deliver),
        }
    }

    /// Evaluates every board on the current rayon pool. If `ids` is given, each board's id is added to it.
    ///
    /// # Errors
    /// The first bad board.
    pub fn evaluate(self, program: &Program, mut ids: Option<&mut Vec<BoardId>>) -> Result<Results> {
        let mut all = Results::new(program);
        self.evaluate_in_parts(program, ids.is_some(), |part_ids, results| {
            ids.iter_mut().for_each(|ids| ids.append(part_ids));
            all.append(results);
            Ok(())
        })?;
        Ok(all)
    }

    pub(super) fn evaluate_in_parts(
        self,
        program: &Program,
        keeps_ids: bool,
        mut deliver: impl FnMut(&mut Vec<BoardId>, &Results) -> Result<()>,
    ) -> Result<()> {
        let source = if keeps_ids { self } else { self.ignoring_ids() }.for_program(program);
        let deliver = |(mut ids, results): (Vec<BoardId>, Results)| deliver(&mut ids, &results);
        match source.0 {
            Input::Lines(lines) => {
                let evaluate = |evaluator: &mut Evaluator, chunk: Chunk| {
                    (if keeps_ids { chunk.ids.to_vec() } else { Vec::new() }, evaluator.boards(chunk.boards).clone())
                };
                lines.process(|| Evaluator::new(program), evaluate, deliver).map(drop)
            }
            #[cfg(feature = "arrow")]
            Input::Table(table) => table.evaluate(program, deliver),
        }
    }

    /// Adds every board to `batch`.
    ///
    /// # Errors
    /// The first bad board. Those before it have been added.
    pub fn fill(self, batch: &mut Batch) -> Result<()> {
        match self.reading(batch.reads()).ignoring_ids().0 {
            #[cfg(feature = "arrow")]
            Input::Table(table) => table.fill(batch),
            lines => Self(lines).for_each(|chunk| {
                batch.extend(chunk.boards);
                Ok(())
            }),
        }
    }

    /// Counts the hooks that the boards were recorded for. Ask it once they have been read.
    pub fn recorded_hooks(&self) -> RecordedHooks {
        match &self.0 {
            Input::Lines(lines) => lines.recorded_hooks(),
            #[cfg(feature = "arrow")]
            Input::Table(table) => table.recorded_hooks(),
        }
    }

    /// Hands over the boards in order, and holds only one chunk of them at a time.
    #[cfg(feature = "arrow")]
    pub(super) fn stream(self, work: impl FnMut(Chunk<'_>) -> Result<()>) -> Result<()> {
        match self.0 {
            Input::Lines(lines) => lines.for_each(work),
            Input::Table(table) => table.for_each(work),
        }
    }

    /// Hands over the boards in order, on this thread.
    pub(super) fn for_each(self, mut work: impl FnMut(Chunk<'_>) -> Result<()>) -> Result<()> {
        match self.0 {
            Input::Lines(lines) => {
                let copy = |(): &mut (), chunk: Chunk| (chunk.boards.to_vec(), chunk.ids.to_vec());
                lines.process(|| (), copy, |(boards, ids)| work(Chunk { boards: &boards, ids: &ids })).map(drop)
            }
            #[cfg(feature = "arrow")]
            Input::Table(table) => table.for_each(work),
        }
    }
}

impl<'a> From<BoardLines<'a>> for BoardSource<'a> {
    fn from(lines: BoardLines<'a>) -> Self {
        Self(Input::Lines(lines))
    }
}

#[cfg(feature = "arrow")]
impl<'a> From<BoardTable<'a>> for BoardSource<'a> {
    fn from(table: BoardTable<'a>) -> Self {
        Self(Input::Table(Box::new(table)))
    }
}
