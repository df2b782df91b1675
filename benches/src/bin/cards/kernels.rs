//! Evaluation alone, with every engine's boards already in its own form.

use std::hint::black_box;

use packmill::cards::{Batch, Board, Evaluator, Program};

use crate::timing::{Fallible, Timer, seconds};
use crate::{interpreter, plain, workload};

const SEARCH_BATCH: usize = 256;
/// The large batch is made, and given to the rivals, in blocks of this many boards: far more than a cache holds.
const BLOCK: usize = 1 << 16;

/// Some boards and expressions, as the two rivals hold them. Both are spared storing their answers.
struct Rivals {
    expressions: Vec<interpreter::Expression>,
    interpreted: Vec<interpreter::Board>,
    plain: Vec<plain::Board>,
}

impl Rivals {
    fn new(count: usize, boards: &[Board]) -> Self {
        Self {
            expressions: workload::texts(count).map(interpreter::Expression::new).collect(),
            interpreted: boards.iter().map(interpreter::Board::new).collect(),
            plain: boards.iter().map(plain::Board::new).collect(),
        }
    }

    fn run_plain(&self, mut answered: impl FnMut(&[f64])) {
        let mut out = vec![0.0; self.expressions.len()];
        for board in &self.plain {
            board.evaluate(&mut out);
            answered(&out);
        }
    }

    fn run_interpreter(&self, mut answered: impl FnMut(f64)) {
        for board in &self.interpreted {
            self.expressions.iter().for_each(|expression| answered(expression.evaluate(board)));
        }
    }

    fn time_plain(&self) -> f64 {
        seconds(|| self.run_plain(|out| _ = black_box(out)))
    }

    fn time_interpreter(&self) -> f64 {
        seconds(|| self.run_interpreter(|answer| _ = black_box(answer)))
    }

    fn answers(&self) -> Vec<f64> {
        let (mut plain, mut interpreted) = (Vec::new(), Vec::new());
        self.run_plain(|out| plain.extend_from_slice(out));
        self.run_interpreter(|answer| interpreted.push(answer));
        assert!(plain == interpreted, "the rivals' answers differ");
        plain
    }
}

pub fn large_batch(timer: &Timer, boards: impl Iterator<Item = Board>) -> Fallible {
    let work = "columns in memory, 20 expressions";
    if !timer.wants(work) {
        return Ok(());
    }
    let program = Program::expressions(workload::texts(20))?;
    let (mut batch, mut boards, mut expected) = (Batch::new(program.reads()), boards.peekable(), Vec::new());
    let (mut plain, mut interpreter) = (vec![0.0; timer.runs], vec![0.0; timer.runs]);
    while boards.peek().is_some() {
        let block = Vec::from_iter(boards.by_ref().take(BLOCK));
        batch.extend(&block);
        let rivals = Rivals::new(20, &block);
        for run in 0..timer.runs {
            plain[run] += rivals.time_plain();
            interpreter[run] += rivals.time_interpreter();
        }
        expected.extend(rivals.answers());
    }
    let mut evaluator = Evaluator::new(&program);
    assert!(workload::by_board(&program, evaluator.batch(&batch)?) == expected, "{work}: the answers differ");
    let ours = (0..timer.runs).map(|_| seconds(|| _ = black_box(evaluator.batch(&batch)))).collect();
    timer.report(work, batch.len(), &[("packmill", ours), ("plain Rust", plain), ("an interpreter", interpreter)]);
    Ok(())
}

/// The ways to evaluate a pool of boards that stays in cache.
pub fn pool(timer: &Timer, count: usize, pool: &[Board]) -> Fallible {
    let names = ["columns in cache", "batches of 256 from structs", "one board"];
    let [columns, batches, single] = names.map(|name| format!("{name}, {count} expressions"));
    if ![&columns, &batches, &single].iter().any(|work| timer.wants(work)) {
        return Ok(());
    }
    let (program, rivals) = (Program::expressions(workload::texts(count))?, Rivals::new(count, pool));
    let expected = rivals.answers();
    let compare = |work: &str, answers: Vec<f64>, run: &mut dyn FnMut()| {
        assert!(answers == expected, "{work}: the answers differ");
        let mut ours = || seconds(&mut *run);
        let (mut plain, mut interpreter) = (|| rivals.time_plain(), || rivals.time_interpreter());
        let engines: &mut [crate::timing::Engine] =
            &mut [("packmill", &mut ours), ("plain Rust", &mut plain), ("an interpreter", &mut interpreter)];
        timer.compare(work, pool.len(), engines);
    };
    let (mut evaluator, mut batch) = (Evaluator::new(&program), Batch::new(program.reads()));
    batch.extend(pool);
    let answers = workload::by_board(&program, evaluator.batch(&batch)?);
    compare(&columns, answers, &mut || _ = black_box(evaluator.batch(&batch)));
    let answers = workload::by_board(&program, evaluator.boards(pool));
    compare(&batches, answers, &mut || {
        pool.chunks(SEARCH_BATCH).for_each(|some| _ = black_box(evaluator.boards(some)))
    });
    let answers = pool.iter().flat_map(|board| evaluator.board(board).values.to_vec()).collect();
    compare(&single, answers, &mut || pool.iter().for_each(|board| _ = black_box(evaluator.board(board))));
    Ok(())
}
