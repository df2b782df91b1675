//! Waits for a change to a job's inputs.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver};
use std::time::{Duration, SystemTime};

use notify_debouncer_full::notify::event::ModifyKind;
use notify_debouncer_full::notify::{self, EventKind, EventKindMask, RecommendedWatcher, RecursiveMode};
use notify_debouncer_full::{Config, DebounceEventResult, DebouncedEvent, Debouncer, NoCache, new_debouncer_opt};
use packmill::Code;

use crate::console::Failure;

/// An editor saves in several steps: a change counts once it is this old.
const SETTLING_TIME: Duration = Duration::from_millis(120);

/// All paths are spelled as events name them.
#[derive(Default, PartialEq, Eq)]
pub struct Paths {
    /// For a folder, its entries count too.
    inputs: BTreeSet<PathBuf>,
    /// What the job itself writes, which must not start it again.
    outputs: Vec<PathBuf>,
}

impl Paths {
    pub fn new(inputs: impl IntoIterator<Item = PathBuf>, outputs: Vec<PathBuf>) -> Self {
        let absolute = |path: PathBuf| std::path::absolute(path).ok();
        // A link counts twice: it may be pointed elsewhere, and its target may change.
        let spellings = |path: PathBuf| [path.is_symlink().then(|| in_real_folder(&path)).flatten(), real_path(&path)];
        // Where the platform can tell, a log that the job's messages go to is an output too.
        let logs = ["/dev/stdout", "/dev/stderr"].into_iter().filter_map(|name| Path::new(name).canonicalize().ok());
        Self {
            inputs: inputs.into_iter().filter_map(absolute).flat_map(spellings).flatten().collect(),
            outputs: outputs.into_iter().filter_map(|path| real_path(&absolute(path)?)).chain(logs).collect(),
        }
    }

    fn is_input(&self, path: &Path) -> bool {
        let is_draft = path.file_name().is_some_and(|name| name.to_string_lossy().contains(".packmill-"));
        let is_listed = || path.parent().is_some_and(|folder| self.inputs.contains(folder));
        !is_draft && !self.outputs.iter().any(|output| output == path) && (self.inputs.contains(path) || is_listed())
    }

    /// Whether a change to it can only be a change to one asset, which adds no input and takes none away.
    fn is_asset(&self, path: &Path) -> bool {
        path.symlink_metadata().is_ok_and(|found| found.is_file())
            && path.ancestors().any(|folder| folder.ends_with("assets") && self.inputs.contains(folder))
    }

    /// A watch for each folder would be too many, so only the outermost are watched, with all that is below them.
    fn watches(&self) -> BTreeMap<&Path, RecursiveMode> {
        let mut watches = BTreeMap::new();
        let mut tree = None;
        for input in &self.inputs {
            if tree.is_some_and(|tree| input.starts_with(tree)) {
                continue;
            }
            // Editors save by replacing a file, which only its folder shows.
            watches.extend(input.parent().map(|folder| (folder, RecursiveMode::NonRecursive)));
            if input.is_dir() {
                watches.insert(input, RecursiveMode::Recursive);
                tree = Some(input);
            }
        }
        watches
    }
}

/// For a path that does not exist yet, its first missing part.
fn real_path(path: &Path) -> Option<PathBuf> {
    path.canonicalize().ok().or_else(|| in_real_folder(path)).or_else(|| real_path(path.parent()?))
}

fn in_real_folder(path: &Path) -> Option<PathBuf> {
    Some(path.parent()?.canonicalize().ok()?.join(path.file_name()?))
}

pub struct Watcher {
    paths: Paths,
    events: Receiver<DebounceEventResult>,
    /// A watched folder may have been replaced, which ends the watch on it.
    is_outdated: bool,
    /// Finding the inputs takes longer than a check after one edit, so it is done only when they may differ.
    may_have_other_inputs: bool,
    _debouncer: Debouncer<RecommendedWatcher, NoCache>,
}

impl Watcher {
    pub fn new(paths: Paths) -> Result<Self, Failure> {
        let (sender, events) = mpsc::channel();
        // Each file that the job itself opens would otherwise be an event.
        let only_changes = notify::Config::default().with_event_kinds(EventKindMask::CORE);
        let config = Config::default().with_timeout(SETTLING_TIME).with_notify_config(only_changes);
        let started = new_debouncer_opt(config, sender, NoCache).and_then(|mut debouncer| {
            let mut watches = paths.watches().into_iter();
            // What has just gone shows as a change to the folder that held it.
            watches.try_for_each(|(path, mode)| {
                debouncer.watch(path, mode).or_else(|error| if path.exists() { Err(error) } else { Ok(()) })
            })?;
            Ok(debouncer)
        });
        let help = "check the sources' permissions; on Linux, raise fs.inotify.max_user_watches";
        let failure = |error| Failure::new(Code::Io, format!("cannot watch the sources: {error}"), help);
        Ok(Self {
            _debouncer: started.map_err(failure)?,
            paths,
            events,
            is_outdated: false,
            may_have_other_inputs: true,
        })
    }

    /// Watches `paths` from now on, and returns once an input has changed since `start`. It calls `on_idle` when
    /// it can miss no more changes.
    pub fn wait(
        &mut self,
        paths: impl FnOnce() -> Paths,
        start: SystemTime,
        on_idle: impl FnOnce(),
    ) -> Result<(), Failure> {
        let paths = (std::mem::take(&mut self.may_have_other_inputs) || self.is_outdated).then(paths);
        let mut has_changed = self.take_waiting();
        if let Some(paths) = paths.filter(|paths| self.is_outdated || *paths != self.paths) {
            let mut old = std::mem::replace(self, Self::new(paths)?);
            // The old watcher's last events are still settling, and it never saw the new inputs.
            std::thread::sleep(2 * SETTLING_TIME);
            has_changed |= old.take_waiting() || self.has_changed_since(start);
            self.is_outdated = old.is_outdated && has_changed;
        }
        on_idle();
        while !has_changed && let Ok(events) = self.events.recv() {
            has_changed = self.take(events);
        }
        Ok(())
    }

    fn take_waiting(&mut self) -> bool {
        let waiting: Vec<_> = self.events.try_iter().collect();
        waiting.into_iter().fold(false, |has_changed, events| self.take(events) | has_changed)
    }

    fn has_changed_since(&self, start: SystemTime) -> bool {
        let holds_output = |input: &Path| self.paths.outputs.iter().any(|output| output.parent() == Some(input));
        let inputs = self.paths.inputs.iter().filter(|input| !holds_output(input) && self.paths.is_input(input));
        let mut times = inputs.filter_map(|input| input.metadata().ok()?.modified().ok());
        times.any(|time| (start..SystemTime::now()).contains(&time))
    }

    /// Whether the events concern an input.
    fn take(&mut self, events: DebounceEventResult) -> bool {
        let Some(events) = events.ok().filter(|events| !events.iter().any(|event| event.need_rescan())) else {
            self.is_outdated = true;
            return true;
        };
        let changed: Vec<&PathBuf> =
            events.iter().flat_map(changed_paths).filter(|path| self.paths.is_input(path)).collect();
        self.may_have_other_inputs |= !changed.iter().all(|path| self.paths.is_asset(path));
        self.is_outdated |= changed.iter().any(|path| path.is_dir() || !path.exists());
        !changed.is_empty()
    }
}

fn changed_paths(event: &DebouncedEvent) -> &[PathBuf] {
    match event.kind {
        // Windows reports a folder as modified whenever anything is written into it.
        EventKind::Modify(ModifyKind::Any) if event.paths.iter().all(|path| path.is_dir()) => &[],
        _ => &event.paths,
    }
}
