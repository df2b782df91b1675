//! The pool that all work runs on.

use std::sync::atomic::{AtomicBool, Ordering};

use packmill::Code;

use crate::console::Failure;

/// The main thread joins the pool, so that a short job never waits for a worker to wake.
pub fn start(count: Option<u16>) -> Result<(), Failure> {
    // A watch reads its manifest again for each run, but the pool can be set up only once.
    static IS_STARTED: AtomicBool = AtomicBool::new(false);
    if IS_STARTED.swap(true, Ordering::Relaxed) {
        return Ok(());
    }
    let pool = rayon::ThreadPoolBuilder::new().num_threads(count.map_or(0, usize::from)).use_current_thread();
    pool.stack_size(8 << 20).build_global().map_err(|error| {
        Failure::new(Code::Threads, format!("cannot start threads: {error}"), "ask for fewer with --threads")
    })
}
