//! JPath over files, folders, zips and built packs.

use std::ops::ControlFlow;
use std::path::Path;
use std::sync::Arc;

use bumpalo::Bump;
use globset::{Glob, GlobSet, GlobSetBuilder};
use rayon::prelude::*;

use super::Pack;
use super::jobs::{self, Job, Made};
use super::planner::Planned;
use super::report::oddity_warnings;
use super::source::{Disk, Store, has_extension};
use crate::diagnostic::{Code, Diagnostic, Location, Result, Severity, SourceText};
use crate::edit::jpath::{JPath, QueryError};
use crate::json::{self, Dialect, Value};

/// Files searched before their matches are handed over, which bounds the memory that waiting matches take.
const BATCH: usize = 2048;

/// A compiled JPath, with the files that it is limited to.
#[derive(Debug)]
pub struct Query {
    text: String,
    program: JPath,
    include: Option<GlobSet>,
    exclude: Option<GlobSet>,
}

/// What a search found in one file.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Found {
    /// The file's name; in a built pack, its output path.
    pub file: String,
    /// In the query's order, duplicates included.
    pub matches: Vec<Match>,
    /// An error here means that the file could not be searched.
    pub diagnostics: Vec<Diagnostic>,
}

/// One value that a query selects.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Match {
    /// Where it is, as RFC 6901 spells it.
    pub pointer: String,
    /// The value as strict JSON on one line.
    pub value: String,
}

impl Query {
    /// Compiles a JPath, which starts with `$`.
    pub fn new(jpath: &str) -> Result<Self> {
        let program = JPath::compile(jpath).map_err(|error| {
            let span = error.span.clone().unwrap_or(0..jpath.len());
            query_error(error).at(SourceText::new(jpath).locate("query", span))
        })?;
        Ok(Self { text: jpath.to_owned(), program, include: None, exclude: None })
    }

    /// Limits the search to files that match one of `include`, if there are any, and none of `exclude`.
    ///
    /// The globs see a file's path inside its folder or zip, or its output path. `*` also matches `/`.
    pub fn limited_to(self, include: &[String], exclude: &[String]) -> Result<Self> {
        Ok(Self { include: glob_set(include)?, exclude: glob_set(exclude)?, ..self })
    }

    /// Searches files, and every `.json` file of folders and zips. `each` gets them in order, and may stop the search.
    pub fn search(&self, paths: &[impl AsRef<Path>], mut each: impl FnMut(Found) -> ControlFlow<()>) {
        let disk = Arc::new(Disk::default());
        let paths = paths.iter().map(AsRef::as_ref).collect::<Vec<_>>();
        let opened: Vec<_> = paths.par_iter().map(|path| self.open(&disk, path)).collect();
        let files: Vec<_> =
            opened.iter().flat_map(|(store, files)| files.iter().map(move |file| (store, file))).collect();
        in_batches(&files, &mut each, |&(store, file), arena| {
            let found = file.as_ref().map_err(Clone::clone).and_then(|file| self.search_file(store, file, arena));
            found.unwrap_or_else(|problem| failure(*problem))
        });
    }

    /// A lone file is the top of its own store.
    fn open(&self, disk: &Arc<Disk>, path: &Path) -> (Store, Vec<Result<String, Box<Diagnostic>>>) {
        let mut store = Store::folder(disk, path);
        if !path.is_dir() {
            let name = store.display("");
            if !has_extension(&name, "zip") {
                let file = if json::holds_secrets(&name) { Err(secret(&name)) } else { Ok(String::new()) };
                return (store, Vec::from_iter(self.admits(&name).then_some(file)));
            }
            match Store::zip(disk, path) {
                Ok(zip) => store = zip,
                Err(error) => return (store, vec![Err(Box::new(Diagnostic::io("read", path, &error)))]),
            }
        }
        let mut files = store.walk("");
        let is_searched = |file: &str| has_extension(file, "json") && self.admits(file) && !json::holds_secrets(file);
        files.retain(|file| file.as_deref().map_or(true, is_searched));
        (store, files)
    }

    /// Searches every JSON file of a pack as it would be built, without writing anything.
    pub fn search_pack(&self, pack: &Pack, mut each: impl FnMut(Found) -> ControlFlow<()>) -> Result<()> {
        let planned = Planned::once(pack)?;
        let plan = planned.plan();
        let mut jobs = jobs::list(plan, true);
        jobs.retain(|job| {
            job.output.is_some_and(|path| path.ends_with(".json") && self.admits(path) && !json::holds_secrets(path))
        });
        in_batches(&jobs, &mut each, |job: &Job, arena| {
            let product = job.run(plan, arena, false);
            let file = job.output.unwrap_or_default().to_owned();
            match (&product.content, product.tally.problems.into_iter().next_back()) {
                (Some(Made::Tree(root)), _) if !product.tally.is_fatal => self.select(file, root),
                (_, Some((_, problem))) => failure(Diagnostic { severity: Severity::Error, ..problem }),
                (_, None) => Found { file, ..Found::default() },
            }
        });
        plan.check_growth()
    }

    fn admits(&self, path: &str) -> bool {
        self.include.as_ref().is_none_or(|globs| globs.is_match(path))
            && !self.exclude.as_ref().is_some_and(|globs| globs.is_match(path))
    }

    fn search_file(&self, store: &Store, path: &str, arena: &Bump) -> Result<Found, Box<Diagnostic>> {
        let file = store.display(path);
        let source =
            SourceText::new(store.read(arena, path).map_err(|error| store.failure("read", path, &error))?.text(arena));
        let document =
            json::parse(arena, source.text(), Dialect::Game).map_err(|error| error.to_diagnostic(&file, &source))?;
        let mut found = self.select(file, &document.root);
        if !found.matches.is_empty() {
            found.diagnostics.extend(oddity_warnings(&document.oddities, &source, || store.display(path)));
        }
        Ok(found)
    }

    fn select(&self, file: String, root: &Value) -> Found {
        match self.program.select(root) {
            Ok(matches) => {
                let describe = |at| Match {
                    pointer: json::spell_pointer(&matches.steps(at)),
                    value: matches.value(at).to_string(),
                };
                Found { file, matches: (0..matches.len()).map(describe).collect(), diagnostics: Vec::new() }
            }
            Err(error) => {
                let problem = query_error(error).at(Location::file(file));
                failure(Diagnostic { message: format!("{} fails here: {}", self.text, problem.message), ..problem })
            }
        }
    }
}

fn in_batches<T: Sync>(
    items: &[T],
    each: &mut impl FnMut(Found) -> ControlFlow<()>,
    search: impl Fn(&T, &Bump) -> Found + Sync,
) {
    let arenas = thread_local::ThreadLocal::<std::cell::RefCell<Bump>>::new();
    let search_one = |item| {
        let mut arena = arenas.get_or_default().borrow_mut();
        arena.reset();
        Some(search(item, &arena)).filter(|found| !found.matches.is_empty() || !found.diagnostics.is_empty())
    };
    let mut batches =
        items.chunks(BATCH).map(|batch| batch.par_iter().with_max_len(8).filter_map(search_one).collect::<Vec<_>>());
    let _ = batches.try_for_each(|batch| batch.into_iter().try_for_each(&mut *each));
}

fn secret(file: &str) -> Box<Diagnostic> {
    let problem =
        Diagnostic::error(Code::BadInput, "the game's settings hold passwords, so packmill never prints them");
    Box::new(problem.at(Location::file(file)).with_help("open the file in an editor"))
}

fn failure(problem: Diagnostic) -> Found {
    let file = problem.location.as_ref().map(|location| location.file.clone()).unwrap_or_default();
    Found { file, matches: Vec::new(), diagnostics: vec![problem] }
}

fn query_error(error: QueryError) -> Diagnostic {
    Diagnostic::error(Code::BadQuery, error.message).with_help(error.help)
}

fn glob_set(globs: &[String]) -> Result<Option<GlobSet>> {
    let mut set = GlobSetBuilder::new();
    let added = globs.iter().try_for_each(|glob| Glob::new(&glob.replace('\\', "/")).map(|glob| _ = set.add(glob)));
    let set = added.and_then(|()| set.build()).map_err(|error| {
        Diagnostic::error(Code::BadGlob, error.to_string()).with_help("a glob may hold *, ?, [a-z] and {one,other}")
    })?;
    Ok((!globs.is_empty()).then_some(set))
}
