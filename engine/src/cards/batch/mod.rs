//! Many boards, stored by column.

mod columns;

use std::fmt;
use std::ops::Range;

use fearless_simd::{Level, dispatch};

pub use columns::{Columns, Values};

use super::board::Board;
use super::compile::Reads;
use super::sliced::{Blocks, TILES_IN_BLOCK};
use super::tile::{FlatBoards, LANES, OpenTile, RowSink, Tiles, lanes_in};
use crate::diagnostic::Result;

/// Boards stored by column, holding only what some programs read.
///
/// Fill it once to evaluate it many times, or [`clear`](Self::clear) and refill it: it keeps its memory. To evaluate a
/// slice of boards once, [`Evaluator::boards`](super::Evaluator::boards) needs no batch.
pub struct Batch {
    reads: Reads,
    level: Level,
    /// Stays empty for hooks and the board value, which go card by card and so need tiles.
    pub(super) blocks: Blocks,
    /// The full tiles after the last block.
    pub(super) tiles: Tiles,
    /// The boards after those. It is never full.
    pub(super) open: Box<OpenTile>,
    /// Whole copies of the boards that do not fit narrow lanes, by index.
    pub(super) wide: Vec<(usize, Board)>,
    /// Working memory for columns, made when it is first needed.
    flat: Option<Box<FlatBoards>>,
}

impl Batch {
    /// An empty batch for programs that read no more than `reads`.
    pub fn new(reads: &Reads) -> Self {
        Self::at_level(reads, Level::new())
    }

    pub(super) fn at_level(reads: &Reads, level: Level) -> Self {
        Self {
            reads: reads.clone(),
            level,
            blocks: Blocks::new(reads),
            tiles: Tiles::new(reads),
            open: Box::new(OpenTile::new(reads)),
            wide: Vec::new(),
            flat: None,
        }
    }

    /// What it keeps of each board.
    pub fn reads(&self) -> &Reads {
        &self.reads
    }

    /// How many boards it holds.
    pub fn len(&self) -> usize {
        self.sealed() + self.open.len()
    }

    /// Whether it holds no boards.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// Removes every board.
    pub fn clear(&mut self) {
        self.blocks.clear();
        self.tiles.clear();
        self.open.clear();
        self.wide.clear();
    }

    /// Adds one board. [`extend`](Self::extend) is faster for many.
    pub fn push(&mut self, board: &Board) {
        self.extend(std::slice::from_ref(board));
    }

    /// Adds boards.
    pub fn extend(&mut self, boards: &[Board]) {
        for rows in self.parts(boards.len()) {
            let part = &boards[rows];
            let lanes: [_; LANES] = std::array::from_fn(|lane| part.get(lane).unwrap_or(&part[0]));
            self.open.prefetch(part.iter());
            dispatch!(self.level, simd => self.open.push_boards(simd, &lanes[..part.len()]));
            self.finish_part(part.len(), || part);
        }
    }

    /// Adds boards that are given by column.
    ///
    /// # Errors
    /// If offsets or columns do not agree in length, or a column has the wrong type. Nothing is added then.
    pub fn append(&mut self, columns: &Columns<'_>) -> Result<()> {
        columns.check()?;
        let reads = self.reads.clone();
        for first in (0..columns.len()).step_by(FlatBoards::MOST_ROWS) {
            let count = FlatBoards::MOST_ROWS.min(columns.len() - first);
            let write_flat = |flat: &mut FlatBoards| {
                columns.write(first..first + count, &reads, flat);
                count
            };
            self.add_columns(count, write_flat, |rows, sink| {
                columns.write(first + rows.start..first + rows.end, &reads, sink);
            });
        }
        Ok(())
    }

    /// Adds up to `count` boards, with no rows in between: `write_flat` writes them all, and says how many to take.
    /// Where one is wide, `write_rows` is asked for it and its neighbours again.
    pub(super) fn add_columns(
        &mut self,
        count: usize,
        write_flat: impl FnOnce(&mut FlatBoards) -> usize,
        mut write_rows: impl FnMut(Range<usize>, &mut RowSink),
    ) {
        let mut flat = self.flat.take().unwrap_or_else(|| Box::new(FlatBoards::new(&self.reads)));
        flat.reset(count);
        let mut sink = RowSink::default();
        for rows in self.parts(write_flat(&mut flat)) {
            self.push_flat(&flat, rows.clone());
            let (sink, write_rows) = (&mut sink, &mut write_rows);
            self.finish_part(rows.len(), move || {
                sink.reset(rows.len());
                write_rows(rows, sink);
                &sink.boards
            });
        }
        self.flat = Some(flat);
    }

    fn push_flat(&mut self, flat: &FlatBoards, rows: Range<usize>) {
        dispatch!(self.level, simd => self.open.push_flat(simd, flat, rows));
    }

    /// How many boards are in blocks and full tiles.
    pub(super) fn sealed(&self) -> usize {
        self.blocks.board_count() + self.tiles.board_count()
    }

    /// Cuts `count` new boards where tiles end.
    fn parts(&self, count: usize) -> impl Iterator<Item = Range<usize>> + use<> {
        let used = self.open.len();
        let parts =
            (0..count + used).step_by(LANES).map(move |at| at.saturating_sub(used)..count.min(at + LANES - used));
        parts.filter(|part| !part.is_empty())
    }

    /// Keeps the wide ones among the open tile's last `count` boards, and seals the tile if it is full.
    fn finish_part<'a>(&mut self, count: usize, boards: impl FnOnce() -> &'a [Board]) {
        let first = self.len() - count;
        let wide = self.open.wide() >> (self.open.len() - count);
        if wide != 0 {
            let boards = boards();
            self.wide.extend(lanes_in(wide).map(|nth| (first + nth, boards[nth].clone())));
        }
        self.finish_tile();
    }

    fn finish_tile(&mut self) {
        dispatch!(self.level, simd => {
            self.open.finish(simd);
            if self.open.len() == LANES {
                self.tiles.push(&self.open.view());
                self.open.clear();
            }
        });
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
