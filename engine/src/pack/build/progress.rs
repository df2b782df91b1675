//! Runs jobs in parallel, and counts them for a progress bar.

use std::cell::RefCell;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use rayon::prelude::*;
use thread_local::ThreadLocal;

use crate::pack::jobs::{Job, Scratch};

/// How far a job has come.
#[derive(Clone, Debug, Default)]
pub struct Progress(Arc<[AtomicUsize; 2]>);

impl Progress {
    /// The files that are done, and their total. Both are 0 while the job plans.
    pub fn files(&self) -> (usize, usize) {
        (self.0[0].load(Ordering::Relaxed), self.0[1].load(Ordering::Relaxed))
    }

    /// Runs `work` on every job in parallel, lending it a worker's memory, and returns the results in order.
    pub(crate) fn run<'j, T: Send>(
        &self,
        jobs: &'j [Job<'j>],
        work: impl Fn(&'j Job<'j>, &mut Scratch) -> T + Sync,
    ) -> Vec<T> {
        let ([done, total], scratches) = (&*self.0, ThreadLocal::<RefCell<Scratch>>::new());
        done.store(0, Ordering::Relaxed);
        total.store(jobs.len(), Ordering::Relaxed);
        let run_one = |job| {
            let mut scratch = scratches.get_or_default().borrow_mut();
            scratch.arena.reset();
            let result = work(job, &mut scratch);
            done.fetch_add(1, Ordering::Relaxed);
            result
        };
        jobs.par_iter().with_max_len(16).map(run_one).collect()
    }
}
