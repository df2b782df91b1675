//! Runs a program on one board, a slice of boards, forks or a batch.

use std::fmt;
use std::ops::Range;
use std::sync::{Mutex, PoisonError};

use fearless_simd::{Level, Simd, dispatch};
use rayon::prelude::*;

use super::batch::Batch;
use super::board::{Board, Word};
use super::forks::{Forks, Pending};
use super::kernel::{Lanes, Machine, SinglePlan, TileRun};
use super::program::{Goal, Program};
use super::results::{Answer, Results};
use super::sliced::{BOARDS_IN_BLOCK, BlockMachine, Blocks};
use super::tile::{LANES, OpenTile, Tile, Tiles, lanes_in};
use crate::diagnostic::{Code, Diagnostic, Result};

/// Tiles in one parallel job: enough to outweigh its start, few enough that its results stay in cache.
const TILES_PER_JOB: usize = 64;
const BLOCKS_PER_JOB: usize = 4;
/// A tile costs the same however few of its lanes are used, so fewer boards than this are evaluated one by one.
const FEWEST_FOR_TILE: usize = 12;

/// One thread's working memory for a [`Program`]. Once warm it does not allocate.
///
/// Every method gives exactly the same answers, whatever the values and the lengths of the zones.
pub struct Evaluator {
    runner: Runner,
    /// Holds one tile at a time, which so stays in cache between its fill and its use.
    tile: Box<OpenTile>,
    pending: Box<Pending>,
    /// For a fork that has to be evaluated as a board.
    built: Box<Board>,
    /// Made when a batch first has a block.
    block_machine: Option<BlockMachine>,
}

struct Runner {
    program: Program,
    level: Level,
    machine: Machine,
    results: Results,
    /// The working memory and the answers for one board.
    cells: Vec<f64>,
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
            tile: Box::new(OpenTile::new(program.reads())),
            pending: Box::default(),
            built: Box::default(),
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
        self.runner.prefetch(board);
        let rule = self.runner.answer(board).map(|rule| rule as u32);
        Answer { values: &self.runner.values, rule }
    }

    /// Evaluates boards, turning them into columns a few at a time. This is the fastest way to use each board once.
    pub fn boards(&mut self, boards: &[Board]) -> &Results {
        let Self { runner, tile, .. } = self;
        let acting_card = |index: usize| boards[index].acting().map(|(_, entity)| entity.card());
        runner.in_groups(boards.len(), acting_card, |runner, indexes| {
            if indexes.len() < FEWEST_FOR_TILE {
                return runner.run_one_by_one(boards, indexes);
            }
            tile.prefetch(indexes.iter().map(|&index| &boards[index]));
            let lanes: [_; LANES] = std::array::from_fn(|lane| &boards[*indexes.get(lane).unwrap_or(&0)]);
            dispatch!(runner.level, simd => {
                tile.clear();
                tile.push_boards(simd, &lanes[..indexes.len()]);
                tile.finish(simd);
            });
            runner.run_tile(&tile.view(), indexes[0], |lane| indexes[lane]);
            for lane in lanes_in(tile.wide()) {
                runner.interpret(lanes[lane], indexes[lane]);
            }
        });
        &runner.results
    }

    /// Evaluates the children of some forks, in their order. They can be edited further, and evaluated again.
    pub fn forks(&mut self, forks: &Forks) -> &Results {
        let Self { runner, tile, pending, built, .. } = self;
        runner.in_groups(
            forks.child_count(),
            |child| forks.acting_card(child),
            |runner, children| {
                dispatch!(runner.level, simd => {
                    tile.clear();
                    forks.fill(simd, children, tile, pending);
                    tile.finish(simd);
                });
                runner.run_tile(&tile.view(), children[0], |lane| children[lane]);
                for child in lanes_in(tile.wide()).map(|lane| children[lane]) {
                    forks.build(child, built);
                    runner.interpret(built, child);
                }
            },
        );
        &runner.results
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
        let results = Mutex::new(results);
        let count = batch.tiles.tile_count();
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

    /// Evaluates the boards that the batch's blocks and full tiles do not.
    fn finish_batch(&mut self, batch: &Batch) -> &Results {
        if batch.open.len() > 0 {
            self.runner.run_tile(&batch.open.view(), batch.sealed(), |lane| batch.sealed() + lane);
        }
        for (index, board) in &batch.wide {
            self.runner.interpret(board, *index);
        }
        &self.runner.results
    }
}

/// Each job writes its own stretch of the results in place.
fn run_blocks_in_parallel(program: &Program, level: Level, blocks: &Blocks, results: &mut Results) {
    let mut columns = Vec::from_iter(results.columns_mut(0));
    let count = blocks.block_count();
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
        Self {
            program: program.clone(),
            level,
            machine: Machine::new(&program.0.graph),
            results: Results::new(program),
            cells: Vec::new(),
            values: vec![0.0; program.output_count()],
        }
    }

    /// Starts results for `count` boards, and calls `run` with the indexes of each tile's worth that needs an answer.
    fn in_groups(
        &mut self,
        count: usize,
        acting_card: impl Fn(usize) -> Option<Word>,
        mut run: impl FnMut(&mut Self, &[usize]),
    ) {
        self.results.reset(count);
        let mut indexes = [0; LANES];
        if !self.program.is_hook() {
            for first in (0..count).step_by(LANES) {
                let indexes = &mut indexes[..LANES.min(count - first)];
                indexes.iter_mut().zip(first..).for_each(|(slot, index)| *slot = index);
                run(self, indexes);
            }
            return;
        }
        let mut chosen = 0;
        for index in 0..count {
            indexes[chosen] = index;
            // Most acting cards have no rules, and their boards need no lane.
            chosen += usize::from(acting_card(index).is_some_and(|card| self.program.has_hook_for(card)));
            if chosen == LANES || (chosen > 0 && index + 1 == count) {
                run(self, &indexes[..chosen]);
                chosen = 0;
            }
        }
    }

    /// Starts loading what [`answer`](Self::answer) reads, if it has a plan by now.
    fn prefetch(&self, board: &Board) {
        if let Goal::Expressions { single, .. } = &self.program.0.goal
            && let Some(plan) = single.get()
        {
            plan.prefetch(board);
        }
    }

    /// Fills `values` for one board, and returns the matching rule.
    fn answer(&mut self, board: &Board) -> Option<usize> {
        let Self { program, level, cells, values, .. } = self;
        if let Goal::Expressions { roots, single, .. } = &program.0.goal {
            let plan = single.get_or_init(|| SinglePlan::new(&program.0.graph, roots));
            if cells.is_empty() {
                cells.clone_from(&plan.blank_cells);
            }
            if dispatch!(*level, simd => plan.evaluate(simd, board, cells, values)).is_some() {
                return None;
            }
        }
        program.interpret(board, values)
    }

    /// Each board arrives from memory while the one before it is evaluated.
    fn run_one_by_one(&mut self, boards: &[Board], indexes: &[usize]) {
        indexes.iter().for_each(|&index| boards[index].prefetch_spans());
        self.prefetch(&boards[indexes[0]]);
        for (nth, &index) in indexes.iter().enumerate() {
            if let Some(&next) = indexes.get(nth + 1) {
                self.prefetch(&boards[next]);
            }
            let rule = self.answer(&boards[index]);
            self.results.set(index, &self.values, rule);
        }
    }

    fn interpret(&mut self, board: &Board, index: usize) {
        let rule = self.program.interpret(board, &mut self.values);
        self.results.set(index, &self.values, rule);
    }

    /// Writes the answers for some of a batch's tiles, which are all full, from index `first` on.
    fn run_tiles(&mut self, tiles: &Tiles, range: Range<usize>, first: usize) {
        for (first, index) in (first..).step_by(LANES).zip(range) {
            self.run_tile(&tiles.tile(index), first, |lane| first + lane);
        }
    }

    /// The answers go to the boards from `first` on, except that a hook's go to `index_of` each lane.
    fn run_tile(&mut self, tile: &Tile, first: usize, index_of: impl Fn(usize) -> usize) {
        self.dispatch_goal(tile, first, &index_of);
    }

    /// Not generic, so that the kernels are compiled once.
    fn dispatch_goal(&mut self, tile: &Tile, first: usize, index_of: &dyn Fn(usize) -> usize) {
        dispatch!(self.level, simd => self.run_goal(simd, tile, first, index_of));
    }

    #[inline(always)]
    fn run_goal<S: Simd>(&mut self, simd: S, tile: &Tile, first: usize, index_of: &dyn Fn(usize) -> usize) {
        let Self { program: Program(compiled), machine, results, .. } = self;
        let graph = &compiled.graph;
        let boards = first..first + tile.len;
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
