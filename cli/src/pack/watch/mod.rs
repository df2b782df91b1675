//! `--watch`: runs a job again whenever a source changes, and says what is new or mended.

mod changes;

use std::collections::HashMap;
use std::path::PathBuf;
use std::time::{Instant, SystemTime};

use changes::{Paths, Watcher};
use packmill::pack::Manifest;
use packmill::{Code, Diagnostic};

use super::args::PackArgs;
use crate::console::{Console, Failure, Outcome, count, printable};

const MENDED_LISTED: usize = 10;

/// A job that can be run again and again.
pub trait Job {
    type Done;

    fn run(&self, console: &Console, manifest: &Manifest) -> Result<Self::Done, Failure>;
    /// The files that it writes where a source may lie.
    fn outputs(&self) -> Vec<PathBuf> {
        Vec::new()
    }
    fn diagnostics(done: &Self::Done) -> Vec<Diagnostic>;
    /// Prints the result as a single run does.
    fn print(&self, console: &mut Console, done: &Self::Done, start: Instant) -> Result<(), Failure>;
    fn print_closing_line(&self, console: &mut Console, done: &Self::Done, start: Instant) -> Result<(), Failure>;
}

/// Ends only if it cannot watch or cannot print. A run that fails, as on a half-saved file, is reported and waited out.
pub fn watch<J: Job>(job: &J, pack: &PackArgs, console: &mut Console, threads: Option<u16>) -> Outcome {
    let mut manifest = pack.open(console, threads);
    let mut watcher = Watcher::new(paths(job, pack, manifest.as_ref().ok()))?;
    let mut earlier: Option<J::Done> = None;
    loop {
        let start = Instant::now();
        let started_at = SystemTime::now();
        let opened = manifest.as_ref().ok().cloned();
        match manifest.and_then(|manifest| job.run(console, &manifest)) {
            Ok(done) => {
                match earlier.as_ref().filter(|_| !console.reports_as_json()) {
                    Some(earlier) => {
                        print_changes(console, &J::diagnostics(earlier), &J::diagnostics(&done))?;
                        job.print_closing_line(console, &done, start)?;
                    }
                    None => job.print(console, &done, start)?,
                }
                earlier = Some(done);
            }
            Err(Failure::Job(error)) => console.diagnostics(error.diagnostics())?,
            Err(failure) => return Err(failure),
        }
        console.flush_or_stop()?;
        let announce = || console.status("Watching for changes. Press Ctrl+C to stop.\n");
        watcher.wait(|| paths(job, pack, opened.as_ref()), started_at, announce)?;
        manifest = pack.open(console, threads);
    }
}

/// A manifest that cannot be read is all that is worth watching.
fn paths(job: &impl Job, args: &PackArgs, manifest: Option<&Manifest>) -> Paths {
    let named = args.manifest.clone().unwrap_or_else(|| ".".into());
    let file = if named.is_dir() { named.join(Manifest::FILE_NAME) } else { named };
    Paths::new(manifest.into_iter().flat_map(|manifest| manifest.pack.inputs()).chain([file]), job.outputs())
}

/// The diagnostics of `these` that `those` lack. One that has only moved to another line is the same.
fn only_in<'d>(these: &'d [Diagnostic], those: &'d [Diagnostic]) -> Vec<&'d Diagnostic> {
    let identity = |found: &'d Diagnostic| {
        (&found.code, &found.mod_id, found.location.as_ref().map(|at| &at.file), &found.message)
    };
    let mut unmatched = HashMap::<_, usize>::new();
    those.iter().for_each(|found| *unmatched.entry(identity(found)).or_default() += 1);
    let mut is_matched =
        |found| unmatched.get_mut(&identity(found)).filter(|left| **left > 0).map(|left| *left -= 1).is_some();
    these.iter().filter(|found| !is_matched(found)).collect()
}

fn print_changes(console: &mut Console, earlier: &[Diagnostic], now: &[Diagnostic]) -> Result<(), Failure> {
    let (new, mut mended) = (only_in(now, earlier), only_in(earlier, now));
    // A file that cannot be read any more hides its problems.
    let file = |found: &Diagnostic| found.location.as_ref().map(|at| at.file.clone());
    let unread: Vec<_> = now.iter().filter(|found| matches!(found.code, Code::Syntax | Code::Io)).map(file).collect();
    mended.retain(|found| found.severity < packmill::Severity::Note && !unread.contains(&file(found)));
    console.digest(&new.iter().copied().cloned().collect::<Vec<_>>())?;
    for found in mended.iter().take(MENDED_LISTED) {
        console.status(&printable(&format!(
            "mended[{}]: {}: {}",
            found.code,
            found.mod_id.as_deref().unwrap_or("the pack"),
            found.message
        )));
    }
    let problems = new.iter().filter(|found| found.severity < packmill::Severity::Note).count();
    console.status(&format!("{} since the last run, {} mended", count(problems, "new problem"), mended.len()));
    Ok(())
}
