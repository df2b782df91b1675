//! The threads that jobs run on, with the GIL released.

use std::num::NonZeroU16;
use std::sync::{Arc, Mutex, PoisonError};

use pyo3::exceptions::PyRuntimeError;
use pyo3::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};

/// `None` means one for each core.
pub type Threads = Option<NonZeroU16>;

struct Pool {
    process: u32,
    threads: Threads,
    pool: Arc<ThreadPool>,
}

/// The pool that was used last. Rayon's global one would hang in a forked child, which inherits none of its threads.
static LAST: Mutex<Option<Pool>> = Mutex::new(None);

pub fn run<T: Send>(py: Python, threads: Threads, job: impl FnOnce() -> packmill::Result<T> + Send) -> PyResult<T> {
    let pool = pool(threads)?;
    py.detach(|| pool.install(job)).map_err(crate::raise)
}

fn pool(threads: Threads) -> PyResult<Arc<ThreadPool>> {
    let mut last = LAST.lock().unwrap_or_else(PoisonError::into_inner);
    let process = std::process::id();
    // Dropping the parent's pool would take locks that its threads may have held.
    std::mem::forget(last.take_if(|last| last.process != process));
    if let Some(last) = last.as_ref().filter(|last| last.threads == threads) {
        return Ok(Arc::clone(&last.pool));
    }
    let builder = ThreadPoolBuilder::new().num_threads(threads.map_or(0, |count| count.get().into()));
    let pool = builder.stack_size(8 << 20).build();
    let pool = pool.map_err(|error| PyRuntimeError::new_err(format!("cannot start threads: {error}")))?;
    Ok(Arc::clone(&last.insert(Pool { process, threads, pool: Arc::new(pool) }).pool))
}
