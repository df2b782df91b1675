//! Calls the exported functions as C does.
#![allow(clippy::undocumented_unsafe_blocks, reason = "every pointer here is null or points at a live local")]

mod answers;
mod faults;
mod forks;
mod generated;

use std::ffi::{CStr, CString};
use std::ptr;

use crate::batch::*;
use crate::error::{PackmillStatus, packmill_last_error};
use crate::evaluator::*;
use crate::program::*;
use crate::structs::*;

const SIZES: PackmillSizes = PackmillSizes {
    board: size_of::<PackmillBoard>() as u32,
    side: size_of::<PackmillSide>() as u32,
    entity: size_of::<PackmillEntity>() as u32,
};

fn last_error() -> String {
    unsafe { CStr::from_ptr(packmill_last_error()) }.to_str().unwrap().to_owned()
}

#[track_caller]
fn ok(status: PackmillStatus) {
    assert!(status == PackmillStatus::Ok, "{}", last_error());
}

fn board_of(lists: &[PackmillList]) -> PackmillBoard {
    let list_count = lists.len() as u32;
    PackmillBoard { bonus: 0.0, turn: 1, list_count, lists: lists.as_ptr(), my: ptr::null(), opp: ptr::null() }
}

/// A program with its batch and evaluator.
struct Handles {
    program: *mut PackmillProgram,
    batch: *mut PackmillBatch,
    evaluator: *mut PackmillEvaluator,
}

impl Handles {
    fn new(expressions: &[impl AsRef<str>], sizes: PackmillSizes) -> Self {
        let texts: Vec<_> = expressions.iter().map(|text| CString::new(text.as_ref()).unwrap()).collect();
        let texts: Vec<_> = texts.iter().map(|text| text.as_ptr()).collect();
        let mut program = ptr::null_mut();
        ok(unsafe { packmill_compile_expressions(texts.as_ptr(), texts.len(), &mut program) });
        Self::of(program, sizes)
    }

    fn of(program: *mut PackmillProgram, sizes: PackmillSizes) -> Self {
        let (mut batch, mut evaluator) = (ptr::null_mut(), ptr::null_mut());
        ok(unsafe { packmill_batch_new(&program, 1, sizes, &mut batch) });
        ok(unsafe { packmill_evaluator_new(program, sizes, &mut evaluator) });
        Self { program, batch, evaluator }
    }

    fn add(&self, boards: &[PackmillBoard]) -> PackmillStatus {
        unsafe { packmill_batch_add(self.batch, boards.as_ptr(), boards.len()) }
    }

    fn values(&self) -> Vec<f64> {
        let mut values =
            vec![0.0; unsafe { packmill_program_output_count(self.program) * packmill_batch_count(self.batch) }];
        ok(unsafe { packmill_evaluate(self.evaluator, self.batch, values.as_mut_ptr(), values.len()) });
        values
    }
}

impl Drop for Handles {
    fn drop(&mut self) {
        unsafe {
            packmill_program_free(self.program);
            packmill_batch_free(self.batch);
            packmill_evaluator_free(self.evaluator);
        }
    }
}
