//! Compiling rules.

use std::ffi::c_char;

use packmill::cards::{Configs, Program};

use crate::error::{Failure, PackmillStatus, Report, Result};
use crate::pointer;

/// Compiled rules. Threads may share one.
pub struct PackmillProgram {
    pub(crate) program: Program,
    warnings: Report,
}

impl From<Program> for PackmillProgram {
    fn from(program: Program) -> Self {
        Self { warnings: Report::of(program.warnings()), program }
    }
}

unsafe fn load(folders: *const *const c_char, count: usize) -> Result<Configs> {
    // SAFETY: the crate's contract.
    Configs::load(unsafe { pointer::texts(folders, count, "folders") }?).map_err(Failure::rules)
}

/// Compiles expressions together, sharing what they have in common. Each gives one output.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn packmill_compile_expressions(
    expressions: *const *const c_char,
    count: usize,
    out: *mut *mut PackmillProgram,
) -> PackmillStatus {
    // SAFETY: the crate's contract.
    unsafe {
        pointer::create(out, || {
            let expressions = pointer::texts(expressions, count, "expressions")?;
            Ok(Program::expressions(expressions).map_err(Failure::rules)?.into())
        })
    }
}

/// Compiles one hook, such as "BeforePlayCardBonus", of the configs in some folders. A later folder's file replaces
/// an earlier one for its card. The one output is the bonus of each board's `PACKMILL_ZONE_SELF` card.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn packmill_compile_hook(
    folders: *const *const c_char,
    count: usize,
    hook: *const c_char,
    out: *mut *mut PackmillProgram,
) -> PackmillStatus {
    // SAFETY: the crate's contract.
    unsafe {
        pointer::create(out, || {
            let hook = pointer::text(hook, "hook")?.parse().map_err(Failure::rules)?;
            Ok(Program::hook(&load(folders, count)?, hook).into())
        })
    }
}

/// Compiles the board value, which is the one output. With no folders it uses the default weights.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn packmill_compile_board_value(
    folders: *const *const c_char,
    count: usize,
    out: *mut *mut PackmillProgram,
) -> PackmillStatus {
    // SAFETY: the crate's contract.
    unsafe { pointer::create(out, || Ok(Program::board_value(&load(folders, count)?).into())) }
}

/// How many values the program gives for each board; 0 for null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn packmill_program_output_count(program: *const PackmillProgram) -> usize {
    // SAFETY: the crate's contract.
    unsafe { program.as_ref() }.map_or(0, |handle| handle.program.output_count())
}

/// Whether an output is a condition, whose values are 1 and 0; false if there is no such output.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn packmill_program_is_condition(program: *const PackmillProgram, output: usize) -> bool {
    // SAFETY: the crate's contract.
    unsafe { program.as_ref() }.is_some_and(|handle| handle.program.is_condition(output))
}

/// What is valid in the program's source but probably a mistake, one a line. Never null. Lives as long as the program.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn packmill_program_warnings(program: *const PackmillProgram) -> *const c_char {
    // SAFETY: the crate's contract.
    unsafe { program.as_ref() }.map_or(c"".as_ptr(), |handle| handle.warnings.text.as_ptr())
}

/// Frees a program. Batches and evaluators made from it stay valid. Null is ignored.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn packmill_program_free(program: *mut PackmillProgram) {
    // SAFETY: the crate's contract.
    unsafe { pointer::free(program) }
}
