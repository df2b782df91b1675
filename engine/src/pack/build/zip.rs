//! A build into a zip.

use std::path::Path;
use std::sync::atomic::{AtomicUsize, Ordering};

use super::options::BuildOptions;
use crate::diagnostic::Result;
use crate::pack::output::{Member, OutputZip, Queue, check_name, refuse_links_into};
use crate::pack::planner::Planned;
use crate::pack::report::{self, Detail};
use crate::pack::{Pack, Report, jobs};

impl Pack {
    pub(super) fn build_zip(&self, out: &Path, options: &BuildOptions) -> Result<Report> {
        let zip = OutputZip::open(out, options.force)?;
        let planned = Planned::once(self)?;
        let plan = planned.plan();
        let jobs = jobs::list(plan, options.all);
        refuse_links_into(&plan.workspace.disk, out)?;
        let queue = Queue::new(zip.archive());
        let turns = AtomicUsize::new(0);
        // A worker takes the first job not yet started, not the one that it is offered, so that few results wait.
        let mut results = options.progress.run(&jobs, |_, scratch| {
            let turn = turns.fetch_add(1, Ordering::Relaxed);
            let product = jobs[turn].run(plan, &scratch.arena, options.verbose);
            let bytes = product.content.as_ref().map(|made| made.bytes(options.style(), &mut scratch.buffer));
            let file = jobs[turn].output.zip(bytes);
            queue.hand_in(turn, file.map(|(name, bytes)| Member::pack(name, bytes)));
            (turn, file.map(|(name, _)| name), product.tally)
        });
        results.sort_unstable_by_key(|&(turn, ..)| turn);
        let names: Vec<_> = results.iter().filter_map(|&(_, name, _)| name).collect();
        names.iter().try_for_each(|name| check_name(name))?;
        let tallies = results.into_iter().map(|(.., tally)| tally);
        let mut report = report::assemble(plan, tallies, Detail { skips: options.verbose })?;
        queue.finish()?;
        zip.commit(&names, &mut report)?;
        Ok(report)
    }
}
