//! Statuses, each thread's last error, and the guard that keeps panics on this side.

use std::cell::RefCell;
use std::ffi::{CString, c_char};
use std::panic::{self, AssertUnwindSafe};

use packmill::{Code, Diagnostic, Severity};

/// How a call ended. Later versions may add failures, so compare with `PACKMILL_STATUS_OK`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(C)]
pub enum PackmillStatus {
    /// It worked.
    Ok = 0,
    /// A null pointer, a text that is not UTF-8, a buffer that is too small, a bad edit, or a batch for other programs.
    BadArgument = 1,
    /// An expression, a hook's name or a config is wrong or unreadable.
    BadRules = 2,
    /// A board holds a null pointer or a value that is out of range.
    BadBoard = 3,
    /// A bug in packmill. Free the batch, forks and evaluator that the call was given.
    Internal = 4,
}

#[derive(Debug)]
pub struct Failure {
    status: PackmillStatus,
    error: packmill::Error,
}

pub type Result<T = ()> = std::result::Result<T, Failure>;

impl Failure {
    fn new(status: PackmillStatus, code: Code, message: String, help: &str) -> Self {
        Self { status, error: Diagnostic::new(Severity::Error, code, message).with_help(help).into() }
    }

    #[cold]
    pub fn argument(message: String, help: &str) -> Self {
        Self::new(PackmillStatus::BadArgument, Code::BadArgument, message, help)
    }

    #[cold]
    pub fn board(message: String, help: &str) -> Self {
        Self::new(PackmillStatus::BadBoard, Code::BadBoard, message, help)
    }

    pub fn rules(error: packmill::Error) -> Self {
        Self { status: PackmillStatus::BadRules, error }
    }

    pub fn mismatch(error: packmill::Error) -> Self {
        Self { status: PackmillStatus::BadArgument, error }
    }
}

/// Diagnostics in the two forms that C can read.
#[derive(Default)]
pub struct Report {
    pub text: CString,
    pub json: CString,
}

impl Report {
    pub fn of(diagnostics: &[Diagnostic]) -> Self {
        let lines = |line: fn(&Diagnostic) -> String| {
            let text = diagnostics.iter().map(line).collect::<Vec<_>>().join("\n");
            CString::new(text.replace('\0', "\u{fffd}")).unwrap_or_default()
        };
        Self {
            text: lines(Diagnostic::to_string),
            json: lines(|found| serde_json::to_string(found).unwrap_or_default()),
        }
    }
}

thread_local! {
    static LAST_ERROR: RefCell<Report> = RefCell::default();
}

/// Runs the body of an exported function, and turns its failure or panic into a status and the last error.
pub fn guard(body: impl FnOnce() -> Result) -> PackmillStatus {
    let outcome = panic::catch_unwind(AssertUnwindSafe(body)).unwrap_or_else(|payload| {
        let reason = payload.downcast_ref::<String>().map(String::as_str).or(payload.downcast_ref::<&str>().copied());
        let message = format!("packmill panicked: {}", reason.unwrap_or("no reason given"));
        Err(Failure::new(
            PackmillStatus::Internal,
            Code::Internal,
            message,
            "this is a bug in packmill; please report it",
        ))
    });
    let Err(Failure { status, error }) = outcome else { return PackmillStatus::Ok };
    // A thread that is ending has lost its storage, and gets the status alone.
    let _ = LAST_ERROR.try_with(|last| last.replace(Report::of(error.diagnostics())));
    status
}

fn last_error(form: fn(&Report) -> &CString) -> *const c_char {
    LAST_ERROR.try_with(|last| form(&last.borrow()).as_ptr()).unwrap_or(c"".as_ptr())
}

/// Why this thread's latest failed call failed: one problem a line, each with its place and a next step.
/// Never null. Valid until the next failure on this thread.
#[unsafe(no_mangle)]
pub extern "C" fn packmill_last_error() -> *const c_char {
    last_error(|report| &report.text)
}

/// The same as `packmill_last_error`, as the JSON lines that `packmill --format json` prints for diagnostics.
#[unsafe(no_mangle)]
pub extern "C" fn packmill_last_error_json() -> *const c_char {
    last_error(|report| &report.json)
}
