//! `--watch`: runs a job again whenever a source changes, and says what is new or mended.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver};
use std::time::{Duration, Instant};

use notify::{EventKind, RecommendedWatcher, RecursiveMode, Watcher};
use packmill::pack::Manifest;
use packmill::{Code, Diagnostic};

use super::args::PackArgs;
use crate::Outcome;
use crate::console::{Console, Failure, count, printable};

/// An editor saves in several steps, and a mod manager copies many files: a run waits for this much silence.
const QUIET_TIME: Duration = Duration::from_millis(120);
/// A program that never stops writing must not keep the job from running.
const LONGEST_WAIT: Duration = Duration::from_secs(5);
const MENDED_LISTED: usize = 10;

/// A job that can be run again and again.
pub trait Job {
    type Done;

    fn run(&self, console: &Console, manifest: &Manifest) -> Result<Self::Done, Failure>;
    fn diagnostics(done: &Self::Done) -> Vec<Diagnostic>;
    /// Prints the result as a single run does.
    fn print(&self, console: &mut Console, done: &Self::Done, start: Instant) -> Result<(), Failure>;
    fn print_closing_line(&self, console: &mut Console, done: &Self::Done, start: Instant) -> Result<(), Failure>;
}

/// Ends only if it cannot watch or cannot print. A run that fails, as on a half-saved file, is reported and waited out.
pub fn watch<J: Job>(job: &J, pack: &PackArgs, console: &mut Console, threads: Option<u16>) -> Outcome {
    let mut manifest = pack.open(console, threads);
    let mut sentry = Sentry::new(sources(pack, manifest.as_ref().ok()))?;
    let mut earlier: Option<J::Done> = None;
    loop {
        let start = Instant::now();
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
        console.status("Watching for changes. Press Ctrl+C to stop.\n");
        let was_replaced = sentry.wait();
        manifest = pack.open(console, threads);
        let sources =
            manifest.as_ref().map_or_else(|_| sentry.sources.clone(), |manifest| sources(pack, Some(manifest)));
        if was_replaced || sources != sentry.sources {
            sentry = Sentry::new(sources)?;
        }
    }
}

fn sources(args: &PackArgs, manifest: Option<&Manifest>) -> Vec<PathBuf> {
    let named = args.manifest.clone().unwrap_or_else(|| ".".into());
    let mut paths = vec![if named.is_dir() { named.join(Manifest::FILE_NAME) } else { named }];
    if let Some(Manifest { pack, .. }) = manifest {
        paths.extend(pack.game.iter().map(|game| game.join("assets")));
        paths.extend(
            [&pack.default, &pack.custom, &pack.rules]
                .into_iter()
                .flatten()
                .chain(&pack.mods)
                .chain(&pack.modifiers)
                .cloned(),
        );
    }
    let mods = manifest
        .iter()
        .flat_map(|manifest| &manifest.pack.mods)
        .flat_map(|folder| folder.read_dir())
        .flatten()
        .flatten();
    paths.extend(mods.map(|entry| entry.path()).filter(|path| path.is_symlink()));
    paths.iter().filter_map(|path| real_path(&std::path::absolute(path).ok()?)).collect()
}

/// As events name it. For a path that does not exist yet, its first missing part.
fn real_path(path: &Path) -> Option<PathBuf> {
    path.canonicalize().ok().or_else(|| match path.parent()?.canonicalize() {
        Ok(folder) => Some(folder.join(path.file_name()?)),
        Err(_) => real_path(path.parent()?),
    })
}

struct Sentry {
    sources: Vec<PathBuf>,
    /// For each change, whether a source itself was replaced, which ends the watch on it.
    changes: Receiver<bool>,
    _watcher: RecommendedWatcher,
}

impl Sentry {
    fn new(sources: Vec<PathBuf>) -> Result<Self, Failure> {
        let ((sender, changes), roots) = (mpsc::channel(), sources.clone());
        let watcher = notify::recommended_watcher(move |event: notify::Result<notify::Event>| {
            let change = match event {
                Ok(event) if matches!(event.kind, EventKind::Access(_)) => None,
                Ok(event) if !event.need_rescan() => {
                    let below = |path| {
                        roots.iter().filter(move |root| Path::starts_with(path, root)).map(move |root| root == path)
                    };
                    event.paths.iter().flat_map(|path| below(path)).max()
                }
                _ => Some(true),
            };
            change.into_iter().for_each(|was_replaced| _ = sender.send(was_replaced));
        });
        let watching = watcher.and_then(|mut watcher| {
            // Editors save by replacing a file, which only its folder shows.
            sources
                .iter()
                .filter_map(|source| source.parent())
                .try_for_each(|folder| watcher.watch(folder, RecursiveMode::NonRecursive))?;
            sources
                .iter()
                .filter(|source| source.is_dir())
                .try_for_each(|folder| watcher.watch(folder, RecursiveMode::Recursive))?;
            Ok(watcher)
        });
        let help = "check the sources' permissions; on Linux, raise fs.inotify.max_user_watches";
        let _watcher =
            watching.map_err(|error| Failure::new(Code::Io, format!("cannot watch the sources: {error}"), help))?;
        Ok(Self { sources, changes, _watcher })
    }

    /// Returns once something has changed and all is quiet again, and says whether a source itself was replaced.
    fn wait(&self) -> bool {
        let mut was_replaced = self.changes.recv().unwrap_or(true);
        let start = Instant::now();
        while start.elapsed() < LONGEST_WAIT
            && let Ok(change) = self.changes.recv_timeout(QUIET_TIME)
        {
            was_replaced |= change;
        }
        was_replaced
    }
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
    mended.retain(|found| found.severity < packmill::Severity::Note);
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
