//! A build into a folder, which runs only the jobs whose inputs changed.

use std::path::Path;
use std::sync::Arc;

use ahash::AHashMap;

use super::options::BuildOptions;
use crate::diagnostic::{Code, Diagnostic, Result};
use crate::pack::Pack;
use crate::pack::jobs::{self, Job, Scratch};
use crate::pack::output::{self, Cache, Delivery, OutputFolder, Record};
use crate::pack::plan::Plan;
use crate::pack::planner::{PlanOptions, Planned};
use crate::pack::report::{self, Detail, Report, Tally};
use crate::pack::source::{Digest, Disk, digest};

impl Pack {
    pub(super) fn build_folder(&self, out: &Path, options: &BuildOptions) -> Result<Report> {
        let mut folder = OutputFolder::open(out, options.force)?;
        let settings = digest(
            format!("{self:?} {:?} {} {}", std::env::current_dir().ok(), options.all, options.pretty).as_bytes(),
        );
        let mut cache = folder.load_cache();
        if !options.verbose
            && let Some(report) = cache.as_mut().and_then(|cache| cache.report_if_fresh(settings, &folder))
        {
            return Ok(report);
        }
        let Cache { seen, records, .. } = cache.unwrap_or_default();
        let disk = Arc::new(Disk::recording(seen));
        let mut saved = Ok(());
        let report = rayon::scope(|scope| {
            let report = Planned::open(self, &disk, PlanOptions::default()).and_then(|planned| {
                let plan = planned.plan();
                let earlier = records.iter().map(|record| (&*record.path, record)).collect();
                let (report, cache) = Builder { plan, options, folder: &folder, earlier }.run(settings, &disk)?;
                // Freeing the plan and the last build's cache takes about as long.
                let saved = &mut saved;
                let folder = &folder;
                scope.spawn(move |_| *saved = folder.save_cache(&cache));
                Ok(report)
            });
            drop((records, disk));
            report
        });
        saved.and(report)
    }
}

struct Builder<'b> {
    plan: &'b Plan<'b>,
    options: &'b BuildOptions,
    folder: &'b OutputFolder,
    /// The last build's records, by output path.
    earlier: AHashMap<&'b str, &'b Record>,
}

struct Built<'b> {
    tally: Tally,
    record: Option<Record>,
    delivery: Option<Delivery<'b>>,
    /// Why the job was run again, if an earlier build had run.
    reason: Option<&'static str>,
}

impl Builder<'_> {
    /// `settings` and what `disk` has seen go into the cache.
    fn run(&self, settings: Digest, disk: &Disk) -> Result<(Report, Cache)> {
        let jobs = jobs::list(self.plan, self.options.all);
        let verbose = self.options.verbose;
        self.folder.refuse_case_collisions(jobs.iter().filter_map(|job| job.output))?;
        output::refuse_links_into(disk, &self.folder.root)?;
        let results = self.options.progress.run(&jobs, |job, scratch| self.build(job, scratch));
        let mut tallies = Vec::new();
        let mut records = Vec::new();
        let mut deliveries = Vec::new();
        let mut notes = Vec::new();
        for (job, result) in jobs.iter().zip(results) {
            let Built { tally, record, delivery, reason } = result?;
            if let (Some(reason), Some(path), true) = (reason, job.output, verbose) {
                notes.push(Diagnostic::note(Code::Redone, format!("Redid {path}, because {reason}")).with_target(path));
            }
            tallies.push(tally);
            records.extend(record);
            deliveries.extend(delivery);
        }
        let (report, (mut unportable, claims)) = rayon::join(
            || report::assemble(self.plan, tallies, Detail { skips: verbose }),
            || (output::unportable_names(deliveries.iter().map(|delivery| delivery.path)), self.folder.claims()),
        );
        let mut report = report?;
        report.diagnostics.append(&mut unportable);
        // What the commit adds is true of this build alone, and a later one may not be verbose.
        let lasting = report.diagnostics.len();
        self.folder.commit(claims?, &mut deliveries, &mut report)?;
        let lasting = report.diagnostics[..lasting]
            .iter()
            .filter(|found| !matches!(found.code, Code::Skipped | Code::QueryMatches));
        let cache = Cache::new(settings, disk.take_notes(), records, &deliveries, &report.summary, lasting);
        report.diagnostics.append(&mut notes);
        Ok((report, cache))
    }

    fn build<'j>(&self, job: &Job<'j>, scratch: &mut Scratch) -> Result<Built<'j>> {
        let Some(path) = job.output else {
            let tally = job.run(self.plan, &scratch.arena, self.options.verbose).tally;
            return Ok(Built { tally, record: None, delivery: None, reason: None });
        };
        let earlier = self.earlier.get(path).copied();
        let chain = self.chain_digest(job);
        let present = self.folder.inspect(path, earlier.and_then(|record| record.output))?;
        let staleness = |source: Option<Digest>| match earlier {
            None => Some("it is new"),
            Some(record) if Some(record.source) != source => Some("its source changed"),
            Some(record) if record.chain != chain => Some("its edits changed"),
            Some(record) if record.output.is_some_and(|output| Some(output.digest) != present.digest()) => {
                Some("its output was changed or removed")
            }
            Some(_) => None,
        };
        if let Some(record) =
            earlier.filter(|record| record.chain == chain && !(self.options.verbose && self.has_query(job)))
            && let Some(tally) = &record.tally
            && staleness(job.known_source(self.plan)).is_none()
        {
            let delivery = record.output.and_then(|output| Delivery::unchanged(path, output.digest, present));
            return Ok(Built {
                tally: job.recall(self.plan, tally),
                record: Some(record.clone()),
                delivery,
                reason: None,
            });
        }
        let product = job.run(self.plan, &scratch.arena, self.options.verbose);
        let bytes = product.content.as_ref().map(|made| made.bytes(self.options.style(), &mut scratch.buffer));
        let delivery = bytes.map(|bytes| self.folder.stage(path, bytes, present)).transpose()?;
        let tally = product.tally.lasting();
        let record = Record { path: path.to_owned(), source: product.source, chain, tally, output: None };
        let reason = staleness(Some(product.source)).filter(|_| !self.earlier.is_empty());
        Ok(Built { tally: product.tally, record: Some(record), delivery, reason })
    }

    /// Covers all that a job's result depends on besides its source file.
    fn chain_digest(&self, job: &Job) -> Digest {
        let role = self.plan.workspace.catalog.role(job.file);
        let manner = Digest::from(u32::from_le_bytes([job.is_due.into(), self.options.pretty.into(), role as u8, 0]));
        let parts = job.edits.iter().map(|&id| self.plan.edit(id).digest).chain([manner]);
        digest(parts.map(Digest::to_le_bytes).collect::<Vec<_>>().as_flattened())
    }

    fn has_query(&self, job: &Job) -> bool {
        job.edits.iter().any(|&id| self.plan.edit(id).action.has_query())
    }
}
