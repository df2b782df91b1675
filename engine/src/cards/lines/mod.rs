//! Board lines: strict JSON, one board a line, parsed in parallel and delivered in order.

pub(super) mod decode;
pub(super) mod fault;
mod lift;
mod parser;
mod source;

use std::fmt;
use std::fs::File;
use std::io::Read;
use std::path::Path;
use std::sync::{Mutex, PoisonError};

use rayon::prelude::*;
use serde::Serialize;

use super::board::{Board, Dictionary};
use crate::diagnostic::{Diagnostic, Error, Result, display_path};
use parser::{LineParser, check_length, trim};
use source::{Source, whole_lines};

/// Bytes of text in one parallel job.
const PIECE_SIZE: usize = 128 << 10;
/// Jobs for each thread between two deliveries of results.
const PIECES_PER_THREAD: usize = 32;
const BOARDS_PER_CHUNK: usize = 256;

/// A board line's `id`, or else its line number.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(untagged)]
#[non_exhaustive]
pub enum BoardId {
    /// An integer id, or a line number from 1.
    Number(i128),
    /// A string id.
    Text(Box<str>),
}

impl fmt::Display for BoardId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Number(number) => number.fmt(f),
            Self::Text(text) => text.fmt(f),
        }
    }
}

/// Consecutive boards of a file.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Chunk<'a> {
    /// The boards.
    pub boards: &'a [Board],
    /// The id of each.
    pub ids: &'a [BoardId],
}

impl Board {
    /// Reads one board line. Its `id` is checked and dropped.
    ///
    /// # Errors
    /// If it is not a board; the error names the key at fault.
    pub fn from_json(line: impl AsRef<[u8]>) -> Result<Self> {
        let (mut board, line) = (Self::new(), trim(line.as_ref()));
        let parsed = check_length(line).and_then(|()| LineParser::default().parse_whole(line, &mut board, None));
        parsed.map(|_| board).map_err(|fault| fault.locate("<board>", 1, line).into())
    }
}

/// A stream of board lines, in UTF-8 or in UTF-16 with a byte order mark. A line may have 16 MiB.
pub struct BoardLines<'a> {
    name: String,
    source: Source<'a>,
    keeps_new_words: bool,
}

impl<'a> BoardLines<'a> {
    /// The lines of a file. A large one is memory-mapped, so it must not be changed while it is read.
    ///
    /// # Errors
    /// If the file cannot be opened.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        let source =
            File::open(path).and_then(Source::of_file).map_err(|error| Diagnostic::io("read", path, &error))?;
        Ok(Self { name: display_path(path), source, keeps_new_words: true })
    }

    /// The lines that `reader` gives. Errors call it `name`.
    pub fn from_reader(name: &str, reader: impl Read + 'a) -> Self {
        Self { name: name.to_owned(), source: Source::of_reader(reader), keeps_new_words: true }
    }

    /// Reads a card id or deck type that is not a [`Word`](super::Word) yet as none at all.
    ///
    /// Programs that are already compiled give the same answers, reading is faster, and memory stays bounded however
    /// many distinct ids there are.
    #[must_use]
    pub fn known_words_only(self) -> Self {
        Self { keeps_new_words: false, ..self }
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
        let (idle, mut next_line) = (Mutex::new(Vec::new()), 1);
        let idle = || idle.lock().unwrap_or_else(PoisonError::into_inner);
        let (name, keeps_new_words) = (self.name.as_str(), self.keeps_new_words);
        loop {
            let block = self.source.next_block(PIECE_SIZE * PIECES_PER_THREAD * rayon::current_num_threads());
            let block = block.map_err(|error| Error::from(Diagnostic::io("read", Path::new(name), &error)))?;
            if block.is_empty() {
                return Ok(idle().drain(..).map(|(_, state)| state).collect());
            }
            let outcomes = split(block, &mut next_line).into_par_iter().with_max_len(1).map(|piece| {
                let spare = idle().pop();
                let (mut worker, mut state) = spare.unwrap_or_else(|| (Worker::new(name, keeps_new_words), init()));
                let mut results = Vec::new();
                let ending = worker.read(piece, |chunk| results.push(work(&mut state, chunk)));
                idle().push((worker, state));
                (results, ending)
            });
            for (results, ending) in outcomes.collect::<Vec<_>>() {
                results.into_iter().try_for_each(&mut deliver)?;
                ending?;
            }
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
}

impl<'a> Worker<'a> {
    fn new(name: &'a str, keeps_new_words: bool) -> Self {
        Self { name, keeps_new_words, parser: LineParser::default(), boards: Vec::new(), ids: Vec::new() }
    }

    fn read(&mut self, piece: Piece, mut work: impl FnMut(Chunk<'_>)) -> Result<()> {
        let mut start = 0;
        let ends = memchr::memchr_iter(b'\n', piece.text).chain([piece.text.len()]);
        let lines = ends.map(|end| &piece.text[std::mem::replace(&mut start, end + 1)..end]);
        let mut lines = (piece.first_line..).zip(lines).peekable();
        while lines.peek().is_some() {
            let ending = self.read_chunk(lines.by_ref().take(BOARDS_PER_CHUNK));
            if !self.ids.is_empty() {
                work(Chunk { boards: &self.boards[..self.ids.len()], ids: &self.ids });
            }
            ending?;
        }
        Ok(())
    }

    fn read_chunk<'t>(&mut self, lines: impl Iterator<Item = (usize, &'t [u8])>) -> Result<()> {
        let known_words = (!self.keeps_new_words).then(Dictionary::read);
        self.ids.clear();
        for (number, line) in lines {
            check_length(line).map_err(|fault| fault.locate(self.name, number, &[]))?;
            let line = trim(line);
            if line.is_empty() {
                continue;
            }
            if self.boards.len() == self.ids.len() {
                self.boards.push(Board::new());
            }
            let id = self.parser.parse(line, &mut self.boards[self.ids.len()], known_words.as_deref());
            let id = id.map_err(|fault| fault.locate(self.name, number, line))?;
            self.ids.push(id.unwrap_or(BoardId::Number(number as i128)));
        }
        Ok(())
    }
}
