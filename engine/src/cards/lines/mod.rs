//! Board lines: strict JSON, one board a line, parsed in parallel and delivered in order.

mod chunk;
pub(super) mod decode;
pub(super) mod fault;
mod lift;
mod parser;
pub(super) mod recorded;
mod source;

use std::fmt;
use std::fs::File;
use std::io::{self, Read};
use std::path::Path;
use std::sync::{Mutex, PoisonError};

use rayon::prelude::*;

pub use chunk::{BoardId, Chunk};
pub use recorded::RecordedHooks;

use super::board::{Board, Dictionary, Place};
use super::config::Hook;
use crate::diagnostic::{Diagnostic, Error, Result, display_path};
use parser::{LineParser, check_length, trim};
use source::{Block, Source, whole_lines};

/// Bytes of text in one parallel job.
const PIECE_SIZE: usize = 128 << 10;
/// Jobs for each thread between two deliveries of results.
const PIECES_PER_THREAD: usize = 32;
const BOARDS_PER_CHUNK: usize = 256;
/// A short line can stand for thousands of entities, so a chunk also ends once it has this many.
const ENTITIES_PER_CHUNK: usize = 64 << 10;

impl Board {
    pub(super) fn entity_total(&self) -> usize {
        Place::all().map(|place| self.zone(place.side, place.zone).len()).sum()
    }

    /// Reads one board line. Its `id` is checked and dropped.
    ///
    /// # Errors
    /// If it is not a board; the error names the key at fault.
    pub fn from_json(line: impl AsRef<[u8]>) -> Result<Self> {
        let mut board = Self::new();
        let line = trim(line.as_ref());
        let parsed = check_length(line).and_then(|()| LineParser::default().parse_whole(line, &mut board, None));
        parsed.map(|_| board).map_err(|fault| fault.locate("<board>", 1, line).into())
    }
}

/// A stream of board lines, in UTF-8 or in UTF-16 with a byte order mark. A line may have 16 MiB.
pub struct BoardLines<'a> {
    name: String,
    source: Source<'a>,
    keeps_new_words: bool,
    hooks: RecordedHooks,
}

impl<'a> BoardLines<'a> {
    /// The lines of a file. It is an error if the file changes while they are read.
    ///
    /// # Errors
    /// If the file cannot be opened.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        let source =
            File::open(path).and_then(Source::of_file).map_err(|error| Diagnostic::io("read", path, &error))?;
        Ok(Self { name: display_path(path), source, keeps_new_words: true, hooks: RecordedHooks::default() })
    }

    /// The lines that `reader` gives. Errors call it `name`.
    pub fn from_reader(name: &str, reader: impl Read + 'a) -> Self {
        Self {
            name: name.to_owned(),
            source: Source::of_reader(reader),
            keeps_new_words: true,
            hooks: RecordedHooks::default(),
        }
    }

    /// Reads a card id or deck type that is not a [`Word`](super::Word) yet as none at all.
    ///
    /// Programs that are already compiled give the same answers, reading is faster, and memory stays bounded however
    /// many distinct ids there are.
    #[must_use]
    pub(super) fn known_words_only(self) -> Self {
        Self { keeps_new_words: false, ..self }
    }

    pub(super) fn recorded_hooks(&self) -> RecordedHooks {
        self.hooks.clone()
    }

    /// Streams the boards through the current rayon pool, in bounded memory.
    ///
    /// `work` turns each chunk into a result, on any thread, with a state that `init` made for that thread. `deliver`
    /// gets those results on this thread, in the order of the lines. The states are returned at the end.
    ///
    /// # Errors
    /// The first bad line, after everything before it has been delivered; or the first error of `deliver`.
    pub fn process<S: Send, T: Send, E: From<Error>>(
        mut self,
        init: impl Fn() -> S + Sync,
        work: impl Fn(&mut S, Chunk<'_>) -> T + Sync,
        mut deliver: impl FnMut(T) -> Result<(), E>,
    ) -> Result<Vec<S>, E> {
        let idle = Mutex::new(Vec::new());
        let idle = || idle.lock().unwrap_or_else(PoisonError::into_inner);
        let Self { ref name, keeps_new_words, ref hooks, .. } = self;
        let read_piece = |piece: Piece<'_>| {
            let spare = idle().pop();
            let (mut worker, mut state) = spare.unwrap_or_else(|| (Worker::new(name, keeps_new_words, hooks), init()));
            let mut results = Vec::new();
            let ending = worker.read(piece, |chunk| {
                results.push(work(&mut state, chunk));
                Ok(())
            });
            idle().push((worker, state));
            (results, ending)
        };
        let size = PIECE_SIZE * PIECES_PER_THREAD * rayon::current_num_threads();
        let (mut block, mut next_block) = (Block::default(), Block::default());
        let mut next_line = 1;
        self.source.read(&mut block, size).map_err(|error| unreadable(name, &error))?;
        while !block.text().is_empty() {
            let pieces = split(block.text(), &mut next_line);
            let mut outcomes = Vec::new();
            // A file is read ahead meanwhile. A pipe is not: its writer may be waiting for these answers.
            let read_ahead = rayon::in_place_scope(|scope| {
                scope.spawn(|_| outcomes = pieces.into_par_iter().with_max_len(1).map(&read_piece).collect());
                self.source.is_file().then(|| self.source.read(&mut next_block, size))
            });
            for (results, ending) in outcomes {
                results.into_iter().try_for_each(&mut deliver)?;
                ending?;
            }
            let read = read_ahead.unwrap_or_else(|| self.source.read(&mut next_block, size));
            read.map_err(|error| unreadable(name, &error))?;
            std::mem::swap(&mut block, &mut next_block);
        }
        Ok(idle().drain(..).map(|(_, state)| state).collect())
    }

    /// Parses on this thread, and so holds only one chunk of boards at a time.
    #[cfg(feature = "arrow")]
    pub(super) fn for_each(mut self, mut work: impl FnMut(Chunk<'_>) -> Result<()>) -> Result<()> {
        let mut worker = Worker::new(&self.name, self.keeps_new_words, &self.hooks);
        let mut block = Block::default();
        let mut next_line = 1;
        loop {
            self.source.read(&mut block, PIECE_SIZE).map_err(|error| unreadable(&self.name, &error))?;
            if block.text().is_empty() {
                return Ok(());
            }
            split(block.text(), &mut next_line).into_iter().try_for_each(|piece| worker.read(piece, &mut work))?;
        }
    }

    /// Reads every board into memory.
    ///
    /// # Errors
    /// The first bad line.
    pub fn read_all(self) -> Result<Vec<Board>> {
        let mut boards = Vec::new();
        let keep = |chunk: Vec<Board>| {
            boards.extend(chunk);
            Ok::<_, Error>(())
        };
        self.process(|| (), |(), chunk| chunk.boards.to_vec(), keep)?;
        Ok(boards)
    }
}

impl fmt::Debug for BoardLines<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("BoardLines").field("name", &self.name).finish_non_exhaustive()
    }
}

fn unreadable(name: &str, error: &io::Error) -> Error {
    Diagnostic::io("read", Path::new(name), error).into()
}

struct Piece<'a> {
    text: &'a [u8],
    first_line: usize,
}

fn split<'a>(mut block: &'a [u8], next_line: &mut usize) -> Vec<Piece<'a>> {
    let texts =
        std::iter::from_fn(|| block.split_off(..whole_lines(block, PIECE_SIZE).len()).filter(|text| !text.is_empty()));
    let texts = Vec::from_iter(texts);
    let counts: Vec<usize> = texts.par_iter().map(|text| memchr::memchr_iter(b'\n', text).count()).collect();
    let piece = |(text, count)| Piece { text, first_line: std::mem::replace(next_line, *next_line + count) };
    texts.into_iter().zip(counts).map(piece).collect()
}

struct Worker<'a> {
    name: &'a str,
    keeps_new_words: bool,
    parser: LineParser,
    /// The chunk's boards, then spare ones.
    boards: Vec<Board>,
    ids: Vec<BoardId>,
    /// The hooks that the chunk's boards note.
    noted: Vec<Hook>,
    hooks: &'a RecordedHooks,
}

impl<'a> Worker<'a> {
    fn new(name: &'a str, keeps_new_words: bool, hooks: &'a RecordedHooks) -> Self {
        Self {
            name,
            keeps_new_words,
            parser: LineParser::default(),
            boards: Vec::new(),
            ids: Vec::new(),
            noted: Vec::new(),
            hooks,
        }
    }

    fn read(&mut self, piece: Piece, mut work: impl FnMut(Chunk<'_>) -> Result<()>) -> Result<()> {
        let mut start = 0;
        let ends = memchr::memchr_iter(b'\n', piece.text).chain([piece.text.len()]);
        let lines = ends.map(|end| &piece.text[std::mem::replace(&mut start, end + 1)..end]);
        let mut lines = (piece.first_line..).zip(lines).peekable();
        while lines.peek().is_some() {
            let ending = self.read_chunk(lines.by_ref().take(BOARDS_PER_CHUNK));
            self.hooks.add(self.noted.drain(..));
            if !self.ids.is_empty() {
                work(Chunk { boards: &self.boards[..self.ids.len()], ids: &self.ids })?;
            }
            ending?;
        }
        Ok(())
    }

    fn read_chunk<'t>(&mut self, lines: impl Iterator<Item = (usize, &'t [u8])>) -> Result<()> {
        let known_words = (!self.keeps_new_words).then(Dictionary::read);
        self.ids.clear();
        let mut entities = 0;
        for (number, line) in lines {
            check_length(line).map_err(|fault| fault.locate(self.name, number, &[]))?;
            let line = trim(line);
            if line.is_empty() {
                continue;
            }
            if self.boards.len() == self.ids.len() {
                self.boards.push(Board::new());
            }
            let board = &mut self.boards[self.ids.len()];
            let labels = self.parser.parse(line, board, known_words.as_deref());
            let labels = labels.map_err(|fault| fault.locate(self.name, number, line))?;
            self.ids.push(labels.id.unwrap_or(BoardId::Number(number as i128)));
            self.noted.extend(labels.hook);
            entities += board.entity_total();
            if entities >= ENTITIES_PER_CHUNK {
                break;
            }
        }
        Ok(())
    }
}
