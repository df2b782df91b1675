//! Running programs.

use std::mem::MaybeUninit;

use packmill::cards::{Board, Column, Evaluator, Results};

use crate::batch::PackmillBatch;
use crate::error::{Failure, PackmillStatus, Result, guard};
use crate::forks::PackmillForks;
use crate::pointer;
use crate::program::PackmillProgram;
use crate::reader::Reader;
use crate::structs::{PackmillBoard, PackmillSizes};
use crate::words::Words;

/// The rule index of a board on which no rule matched.
pub const PACKMILL_NO_RULE: i32 = -1;

/// One thread's working memory for a program.
pub struct PackmillEvaluator {
    evaluator: Evaluator,
    reader: Reader,
    board: Board,
}

/// Makes an evaluator for a program.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn packmill_evaluator_new(
    program: *const PackmillProgram,
    sizes: PackmillSizes,
    out: *mut *mut PackmillEvaluator,
) -> PackmillStatus {
    // SAFETY: the crate's contract.
    unsafe {
        pointer::create(out, || {
            let program = &pointer::shared(program, "program")?.program;
            let reader = Reader::new(program.reads(), sizes)?;
            Ok(PackmillEvaluator { evaluator: Evaluator::new(program), reader, board: Board::new() })
        })
    }
}

/// Evaluates a batch. Output `o` of board `b` goes to `values[o * boards + b]`, with true as 1.
/// `capacity` is how many numbers `values` has room for.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn packmill_evaluate(
    evaluator: *mut PackmillEvaluator,
    batch: *const PackmillBatch,
    values: *mut f64,
    capacity: usize,
) -> PackmillStatus {
    // SAFETY: the crate's contract.
    guard(|| unsafe { evaluate(evaluator, batch, values, capacity) }.map(drop))
}

/// As `packmill_evaluate`, and `rules[b]` gets the index of the rule that matched on board `b`, or
/// `PACKMILL_NO_RULE`. Only a hook has rules. `capacity` is the room in each of the two arrays.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn packmill_score(
    evaluator: *mut PackmillEvaluator,
    batch: *const PackmillBatch,
    values: *mut f64,
    rules: *mut i32,
    capacity: usize,
) -> PackmillStatus {
    guard(|| {
        // SAFETY: the crate's contract.
        let results = unsafe { evaluate(evaluator, batch, values, capacity) }?;
        // SAFETY: the crate's contract.
        let rules = unsafe { pointer::buffer(rules, capacity, results.len(), "rules") }?;
        fill_rules(rules, results);
        Ok(())
    })
}

/// Evaluates the children of some forks. Output `o` of child `c` goes to `values[o * children + c]`. `rules` may be null;
/// else it is filled as by `packmill_score`. The children can be edited further, and evaluated again.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn packmill_evaluate_forks(
    evaluator: *mut PackmillEvaluator,
    forks: *const PackmillForks,
    values: *mut f64,
    rules: *mut i32,
    capacity: usize,
) -> PackmillStatus {
    // SAFETY: the crate's contract.
    guard(|| unsafe {
        let handle = pointer::exclusive(evaluator, "evaluator")?;
        let forks = &pointer::shared(forks, "forks")?.forks;
        let needed = handle.evaluator.program().output_count().saturating_mul(forks.child_count());
        let values = pointer::buffer(values, capacity, needed, "values")?;
        let results = handle.evaluator.forks(forks);
        fill_values(values, results);
        if !rules.is_null() {
            fill_rules(pointer::buffer(rules, capacity, results.len(), "rules")?, results);
        }
        Ok(())
    })
}

/// Evaluates one board with no batch and the least delay. `values` gets one number for each output.
/// `rule` may be null; else it gets the index of the rule that matched, or `PACKMILL_NO_RULE`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn packmill_evaluate_board(
    evaluator: *mut PackmillEvaluator,
    board: *const PackmillBoard,
    values: *mut f64,
    capacity: usize,
    rule: *mut i32,
) -> PackmillStatus {
    guard(|| {
        // SAFETY: the crate's contract.
        unsafe {
            let handle = pointer::exclusive(evaluator, "evaluator")?;
            pointer::check_array(board, 1, handle.reader.board_size, "board")?;
            let values = pointer::buffer(values, capacity, handle.evaluator.program().output_count(), "values")?;
            handle.reader.read(board, 0, &Words::read(), &mut handle.board)?;
            let answer = handle.evaluator.board(&handle.board);
            fill(values, answer.values.iter().copied());
            if !rule.is_null() {
                rule.write(rule_index(answer.rule));
            }
        }
        Ok(())
    })
}

/// Frees an evaluator. Null is ignored.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn packmill_evaluator_free(evaluator: *mut PackmillEvaluator) {
    // SAFETY: the crate's contract.
    unsafe { pointer::free(evaluator) }
}

unsafe fn evaluate<'a>(
    evaluator: *mut PackmillEvaluator,
    batch: *const PackmillBatch,
    values: *mut f64,
    capacity: usize,
) -> Result<&'a Results> {
    // SAFETY: the crate's contract.
    let (handle, batch) =
        unsafe { (pointer::exclusive(evaluator, "evaluator")?, &pointer::shared(batch, "batch")?.batch) };
    let needed = handle.evaluator.program().output_count().saturating_mul(batch.len());
    // SAFETY: the crate's contract.
    let values = unsafe { pointer::buffer(values, capacity, needed, "values") }?;
    let results = handle.evaluator.batch(batch).map_err(Failure::mismatch)?;
    fill_values(values, results);
    Ok(results)
}

fn fill_values(values: &mut [MaybeUninit<f64>], results: &Results) {
    for (output, values) in values.chunks_mut(results.len().max(1)).enumerate() {
        match results.column(output) {
            Column::Conditions(column) => fill(values, column.iter().map(|&holds| f64::from(holds))),
            Column::Numbers(column) => fill(values, column.iter().copied()),
        }
    }
}

fn fill_rules(rules: &mut [MaybeUninit<i32>], results: &Results) {
    fill(rules, (0..).map(|board| rule_index(results.rules().get(board).copied().flatten())));
}

fn fill<T>(buffer: &mut [MaybeUninit<T>], items: impl Iterator<Item = T>) {
    for (place, item) in buffer.iter_mut().zip(items) {
        place.write(item);
    }
}

fn rule_index(rule: Option<u32>) -> i32 {
    rule.map_or(PACKMILL_NO_RULE, u32::cast_signed)
}
