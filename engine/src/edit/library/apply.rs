//! Applies one entry to one document.

use super::calculate;
use super::entry::{Entry, Task};
use super::operations::{self, Run};
use super::path::Library;
use crate::diagnostic::Code;
use crate::edit::{Coverage, Editor, Field, Observer, Op, Outcome, Remark};

pub fn apply<'a>(editor: &mut Editor<'a, impl Observer<'a>>, entry: &Entry<'a>) -> Outcome {
    match entry.path.library {
        // It writes the file anew, without comments.
        Library::Config => editor.starts_with_comment = false,
        Library::JsonPatches if editor.starts_with_comment => {
            let message = "the file starts with a comment, so JsonPatchesLib finds nothing in it";
            let help = "move that comment inside the file's first bracket";
            return Outcome::failure(Remark::error(Code::LeadingComment, Field::File, message, help));
        }
        Library::JsonPatches => {}
    }
    let mut run = Run { editor, entry, outcome: Outcome::default(), reached: 0 };
    let result = match &entry.task {
        Task::Nothing => Ok(()),
        Task::Set(value) => operations::operate(&mut run, Op::Replace, Some(value), None),
        Task::Calculate { formula, kind, runs_twice } => calculate::for_config(&mut run, formula, *kind, *runs_twice),
        Task::Operate { op, value, from } => operations::operate(&mut run, *op, value.as_ref(), from.as_ref()),
        Task::Expression(formula) => calculate::expression(&mut run, formula),
    };
    let Run { mut outcome, reached, .. } = run;
    if let Err(remark) = result {
        outcome.fail(remark);
    }
    if entry.has_pattern() {
        outcome.coverage = Some(Box::new(Coverage { reached: reached + outcome.failed, ..Coverage::default() }));
    }
    outcome
}
