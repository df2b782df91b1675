//! Runs a program on one board, a slice of boards or a batch.

use std::fmt;
use std::ops::Range;
use std::sync::{Mutex, PoisonError};

use fearless_simd::{Level, Simd, dispatch};
use rayon::prelude::*;

use super::batch::Batch;
use super::batch::tile::{LANES, Tile, Tiles, lanes_in};
use super::board::Board;
use super::kernel::{Lanes, Machine, SinglePlan, TileRun};
use super::program::{Goal, Program};
use super::results::{Answer, Results};
use super::sliced::{BOARDS_IN_BLOCK, BlockMachine, Blocks};
use crate::diagnostic::{Code, Diagnostic, Result};

/// Tiles in one parallel job: enough to outweigh its start, few enough that its results stay in cache.
const TILES_PER_JOB: usize = 64;
const BLOCKS_PER_JOB: usize = 4;

/// One thread's working memory for a [`Program`]. Once warm it does not allocate.
///
/// Every method gives exactly the same answers, whatever the values and the lengths of the zones.
pub struct Evaluator {
    runner: Runner,
    /// Holds one tile at a time, which so stays in cache between its fill and its use.
    tile: Tiles,
    cells: Vec<f64>,
    /// Made when a batch first has a block.
    block_machine: Option<BlockMachine>,
}

struct Runner {
    program: Program,
    level: Level,
    machine: Machine,
    results: Results,
    values: Vec<f64>,
}

impl Evaluator {
    /// An evaluator that uses the best SIMD instructions of this processor.
    pub fn new(program: &Program) -> Self {
        Self::at_level(program, Level::new())
    }

    pub(super) fn at_level(program: &Program, level: Level) -> Self {
        Self {
            runner: Runner::new(program, level),
            tile: Tiles::new(program.reads()),
            cells: Vec::new(),
            block_machine: None,
        }
    }

    /// The program that it runs.
    pub fn program(&self) -> &Program {
        &self.runner.program
    }

    /// The results that it gave last.
    pub fn results(&self) -> &Results {
        &self.runner.results
    }

    /// Evaluates one board, with the least delay.
    pub fn board(&mut self, board: &Board) -> Answer<'_> {
        let Runner { program, level, values, .. } = &mut self.runner;
        if let Goal::Expressions { roots, single, .. } = &program.0.goal {
            let plan = single.get_or_init(|| SinglePlan::new(&program.0.graph, roots));
            if self.cells.is_empty() {
                self.cells.clone_from(&plan.blank_cells);
            }
            if dispatch!(*level, simd => plan.evaluate(simd, board, &mut self.cells, values)).is_some() {
                return Answer { values, rule: None };
            }
        }
        let rule = program.interpret(board, values).map(|rule| rule as u32);
        Answer { values, rule }
    }

    /// Evaluates boards, turning them into columns a few at a time. This is the fastest way to use each board once.
    pub fn boards(&mut self, boards: &[Board]) -> &Results {
        self.runner.results.reset(boards.len());
        self.run_boards(boards, 0);
        &self.runner.results
    }

    /// Evaluates a batch on this thread.
    ///
    /// # Errors
    /// If the batch does not keep all that the program reads.
    pub fn batch(&mut self, batch: &Batch) -> Result<&Results> {
        self.begin_batch(batch)?;
        let Runner { program, level, results, .. } = &mut self.runner;
        for index in 0..batch.blocks.block_count() {
            let machine = self.block_machine.get_or_insert_with(|| BlockMachine::new(program, *level));
            machine.run(&batch.blocks, index, results.columns_mut(index * BOARDS_IN_BLOCK));
        }
        self.runner.run_tiles(&batch.tiles, 0..batch.tiles.tile_count(), batch.blocks.board_count());
        Ok(self.finish_batch(batch))
    }

    /// Evaluates a large batch on the current rayon pool. Unlike the other methods, it allocates on each call.
    ///
    /// # Errors
    /// As [`batch`](Self::batch).
    pub fn batch_in_parallel(&mut self, batch: &Batch) -> Result<&Results> {
        self.begin_batch(batch)?;
        let Runner { program, level, results, .. } = &mut self.runner;
        // Only expressions have a block machine, and rayon would make one even for no jobs.
        if batch.blocks.block_count() > 0 {
            run_blocks_in_parallel(program, *level, &batch.blocks, results);
        }
        let (results, count) = (Mutex::new(results), batch.tiles.tile_count());
        (0..count).into_par_iter().step_by(TILES_PER_JOB).for_each_init(
            || Runner::new(program, *level),
            |runner, first| {
                let tiles = first..count.min(first + TILES_PER_JOB);
                runner.results.reset(tiles.len() * LANES);
                runner.run_tiles(&batch.tiles, tiles, 0);
                let first_board = batch.blocks.board_count() + first * LANES;
                results.lock().unwrap_or_else(PoisonError::into_inner).set_part(first_board, &runner.results);
            },
        );
        Ok(self.finish_batch(batch))
    }

    fn begin_batch(&mut self, batch: &Batch) -> Result<()> {
        if !batch.reads().covers(self.program().reads()) {
            let error = Diagnostic::error(Code::BatchMismatch, "the batch does not keep all that this program reads");
            return Err(error.with_help("make the batch from this program's reads, or a union that has them").into());
        }
        self.runner.results.reset(batch.len());
        Ok(())
    }

    /// Evaluates the boards that the batch's tiles do not.
    fn finish_batch(&mut self, batch: &Batch) -> &Results {
        batch.wide.iter().for_each(|(index, board)| self.runner.interpret(board, *index));
        self.run_boards(batch.waiting(), batch.sealed());
        &self.runner.results
    }

    /// Writes the answers for `boards` from index `first` on.
    fn run_boards(&mut self, boards: &[Board], first: usize) {
        let Some(any) = boards.first() else { return };
        let (mut chosen, mut indexes, mut count) = ([any; LANES], [0; LANES], 0);
        for (index, board) in (first..).zip(boards) {
            // Most acting cards have no rules, and their boards need no lane.
            let has_work =
                if let Goal::Hook(cards) = &self.runner.program.0.goal { cards.acting(board).is_some() } else { true };
            (chosen[count], indexes[count]) = (board, index);
            count += usize::from(has_work);
            if count == LANES || (count > 0 && index + 1 == first + boards.len()) {
                self.tile.clear();
                let wide = self.tile.push(self.runner.level, &chosen[..count]);
                self.runner.run_tile(self.tile.tile(0), indexes[0], |lane| indexes[lane]);
                lanes_in(wide).for_each(|lane| self.runner.interpret(chosen[lane], indexes[lane]));
                count = 0;
            }
        }
    }
}

/// Each job writes its own stretch of the results in place.
fn run_blocks_in_parallel(program: &Program, level: Level, blocks: &Blocks, results: &mut Results) {
    let (mut columns, count) = (Vec::from_iter(results.columns_mut(0)), blocks.block_count());
    let jobs = (0..count).step_by(BLOCKS_PER_JOB).map(|first| {
        let indexes = first..count.min(first + BLOCKS_PER_JOB);
        (Vec::from_iter(columns.iter_mut().map(|column| column.split_off(indexes.len() * BOARDS_IN_BLOCK))), indexes)
    });
    Vec::from_iter(jobs).into_par_iter().for_each_init(
        || BlockMachine::new(program, level),
        |machine, (mut columns, indexes)| {
            for index in indexes {
                machine.run(blocks, index, columns.iter_mut().map(|column| column.split_off(BOARDS_IN_BLOCK)));
            }
        },
    );
}

impl Runner {
    fn new(program: &Program, level: Level) -> Self {
        let (machine, values) = (Machine::new(&program.0.graph), vec![0.0; program.output_count()]);
        Self { program: program.clone(), level, machine, results: Results::new(program), values }
    }

    fn interpret(&mut self, board: &Board, index: usize) {
        let rule = self.program.interpret(board, &mut self.values);
        self.results.set(index, &self.values, rule);
    }

    /// Writes the answers for some of a batch's tiles, which are all full, from index `first` on.
    fn run_tiles(&mut self, tiles: &Tiles, range: Range<usize>, first: usize) {
        for (first, index) in (first..).step_by(LANES).zip(range) {
            self.run_tile(tiles.tile(index), first, |lane| first + lane);
        }
    }

    /// The answers go to the boards from `first` on, except that a hook's go to `index_of` each lane.
    fn run_tile(&mut self, tile: Tile, first: usize, index_of: impl Fn(usize) -> usize) {
        dispatch!(self.level, simd => self.run_goal(simd, tile, first, &index_of));
    }

    #[inline(always)]
    fn run_goal<S: Simd>(&mut self, simd: S, tile: Tile, first: usize, index_of: &dyn Fn(usize) -> usize) {
        let Self { program: Program(compiled), machine, results, .. } = self;
        let (graph, boards) = (&compiled.graph, first..first + tile.boards().len());
        machine.begin_tile();
        let mut run = TileRun { simd, machine, graph, lists: &compiled.compiled_lists, tile };
        match &compiled.goal {
            Goal::Expressions { roots, .. } => {
                run.machine.run_all(simd, graph, &compiled.schedule, tile);
                for (output, root) in roots.iter().enumerate() {
                    results.set_lanes(output, boards.clone(), run.machine.lanes(graph, root.node));
                }
            }
            Goal::Hook(cards) => run.hook(cards, |lane, rule, bonus| results.set(index_of(lane), &[bonus], Some(rule))),
            Goal::Value { valuation, features } => {
                results.set_lanes(0, boards, Lanes::Floats(&run.value(valuation, features)))
            }
        }
    }
}

impl fmt::Debug for Evaluator {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Evaluator").field("program", self.program()).finish_non_exhaustive()
    }
}
