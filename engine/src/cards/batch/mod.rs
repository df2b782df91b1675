//! Many boards, stored by column.

mod columns;
pub(super) mod tile;
mod transpose;

use std::fmt;

use fearless_simd::Level;

pub use columns::{Columns, Values};

use super::board::Board;
use super::compile::Reads;
use super::sliced::{Blocks, TILES_IN_BLOCK};
use crate::diagnostic::Result;
use tile::{LANES, Tiles, lanes_in};

/// Boards stored by column, holding only what some programs read.
///
/// Fill it once to evaluate it many times, or [`clear`](Self::clear) and refill it: it keeps its memory. To evaluate a
/// slice of boards once, [`Evaluator::boards`](super::Evaluator::boards) needs no batch.
pub struct Batch {
    reads: Reads,
    level: Level,
    /// Stays empty for hooks and the board value, which go card by card and so need tiles.
    pub(super) blocks: Blocks,
    /// The boards after the last block.
    pub(super) tiles: Tiles,
    /// Whole copies of the boards that do not fit narrow lanes, by index.
    pub(super) wide: Vec<(usize, Board)>,
    /// The boards after the last tile, then spare ones.
    staged: Vec<Board>,
    waiting: usize,
}

impl Batch {
    /// An empty batch for programs that read no more than `reads`.
    pub fn new(reads: &Reads) -> Self {
        let (blocks, tiles) = (Blocks::new(reads), Tiles::new(reads));
        Self {
            reads: reads.clone(),
            level: Level::new(),
            blocks,
            tiles,
            wide: Vec::new(),
            staged: Vec::new(),
            waiting: 0,
        }
    }

    /// What it keeps of each board.
    pub fn reads(&self) -> &Reads {
        &self.reads
    }

    /// How many boards it holds.
    pub fn len(&self) -> usize {
        self.sealed() + self.waiting
    }

    /// Whether it holds no boards.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// Removes every board.
    pub fn clear(&mut self) {
        self.blocks.clear();
        self.tiles.clear();
        self.wide.clear();
        self.waiting = 0;
    }

    /// Adds one board. [`extend`](Self::extend) is faster for many.
    pub fn push(&mut self, board: &Board) {
        self.stage(1)[0].clone_from(board);
        self.seal_if_full();
    }

    /// Adds boards.
    pub fn extend(&mut self, boards: &[Board]) {
        let (head, rest) = boards.split_at(boards.len().min((LANES - self.waiting) % LANES));
        head.iter().for_each(|board| self.push(board));
        let (tiles, tail) = rest.as_chunks();
        tiles.iter().for_each(|boards| self.seal(boards));
        tail.iter().for_each(|board| self.push(board));
    }

    /// Adds boards that are given by column.
    ///
    /// # Errors
    /// If offsets or columns do not agree in length, or a column has the wrong type. Nothing is added then.
    pub fn append(&mut self, columns: &Columns<'_>) -> Result<()> {
        columns.check()?;
        let mut done = 0;
        while done < columns.len() {
            let count = (columns.len() - done).min(LANES - self.waiting);
            columns.write(done, self.stage(count));
            self.seal_if_full();
            done += count;
        }
        Ok(())
    }

    /// How many boards are in blocks and tiles.
    pub(super) fn sealed(&self) -> usize {
        self.blocks.board_count() + self.tiles.board_count()
    }

    /// The boards that are not in a tile yet.
    pub(super) fn waiting(&self) -> &[Board] {
        &self.staged[..self.waiting]
    }

    fn stage(&mut self, count: usize) -> &mut [Board] {
        let range = self.waiting..self.waiting + count;
        self.waiting = range.end;
        self.staged.resize_with(self.staged.len().max(range.end), Board::new);
        &mut self.staged[range]
    }

    fn seal_if_full(&mut self) {
        let staged = std::mem::take(&mut self.staged);
        if let Some(boards) = staged[..self.waiting].first_chunk() {
            self.seal(boards);
            self.waiting = 0;
        }
        self.staged = staged;
    }

    fn seal(&mut self, boards: &[Board; LANES]) {
        let first = self.sealed();
        let wide = self.tiles.push(self.level, &boards.each_ref());
        self.wide.extend(lanes_in(wide).map(|lane| (first + lane, boards[lane].clone())));
        if self.tiles.tile_count() == TILES_IN_BLOCK && self.reads.is_for_expressions() {
            self.blocks.push(self.level, &self.tiles);
            self.tiles.clear();
        }
    }
}

impl fmt::Debug for Batch {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Batch").field("len", &self.len()).field("reads", &self.reads).finish_non_exhaustive()
    }
}
