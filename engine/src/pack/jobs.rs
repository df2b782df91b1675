//! One job a file: read it, parse it, run its whole chain and write it to a buffer.

use ahash::AHashSet;
use bumpalo::Bump;
use rayon::prelude::*;

use super::catalog::{File, Role, is_language_file};
use super::category::asset_name;
use super::plan::{EditId, FileKey, Plan};
use super::replay::Replay;
use super::report::{self, Tally};
use super::source::Digest;
use crate::diagnostic::{Cause, Code, Diagnostic, Location, SourceText};
use crate::edit::{Coverage, Observer, Remark, Survey};
use crate::json::{self, Step, Style, Value};

/// In bytes, as most file systems have it.
const LONGEST_NAME: usize = 255;

pub struct Job<'p> {
    pub file: &'p File,
    /// `None` for a file that is never written: a control file, or one that another has replaced.
    pub output: Option<&'p str>,
    pub edits: &'p [EditId],
    /// It is written even if no edit applies.
    pub is_due: bool,
    /// It is a language file of a whole pack, so it takes in the files that it replaces.
    pub merges_language: bool,
    /// Why no file system can hold its output.
    pub obstacle: Option<&'static str>,
}

/// What a job made of its file.
pub struct Product<'a> {
    pub tally: Tally,
    /// The digest of the file as it was read.
    pub source: Digest,
    /// The file as it was read, if it is JSON that parses.
    pub text: Option<&'a str>,
    /// `None` if nothing is to be written.
    pub content: Option<Made<'a>>,
}

pub enum Made<'a> {
    Tree(Value<'a>),
    /// A file that is no JSON, or that does not parse.
    Bytes(&'a [u8]),
}

impl Made<'_> {
    pub fn bytes<'b>(&'b self, style: Style, buffer: &'b mut Vec<u8>) -> &'b [u8] {
        match self {
            Self::Bytes(bytes) => bytes,
            Self::Tree(root) => {
                buffer.clear();
                json::write(root, style, buffer);
                if buffer.last() != Some(&b'\n') {
                    buffer.push(b'\n');
                }
                buffer
            }
        }
    }
}

/// A worker's memory, reused from job to job.
#[derive(Default)]
pub struct Scratch {
    pub arena: Bump,
    pub buffer: Vec<u8>,
}

/// The jobs of a build, sorted by path. With `all`, every file of the merged pack has one.
pub fn list<'p>(plan: &'p Plan<'p>, all: bool) -> Vec<Job<'p>> {
    let catalog = &plan.workspace.catalog;
    let mut due: Vec<&File> = plan.assets.placed().map(|asset| asset.file).collect();
    if all {
        catalog.preload_all();
        due.extend(catalog.files_with_prefix(""));
    } else {
        due.extend(
            catalog
                .plain_paths
                .iter()
                .filter_map(|path| catalog.file(path))
                .filter(|file| catalog.role(file) != Role::Asset),
        );
    }
    due.extend(&plan.workspace.hidden_documents);
    let mut listed = AHashSet::with_capacity(due.len() + plan.chains.len());
    let files = due.into_iter().map(|file| (file, true)).chain(plan.chains.iter().map(|chain| (chain.file, false)));
    let job = |(file, is_due): (&'p File, bool)| {
        let output = plan.assets.output_path(file).filter(|_| !catalog.role(file).is_control());
        let merges_language = all && output.is_some_and(is_language_file);
        Job { file, output, edits: plan.edits_on(file), is_due, merges_language, obstacle: None }
    };
    let must_parse =
        |file: &File| matches!(catalog.role(file), Role::Document | Role::Master) && file.path.ends_with(".json");
    let jobs = Vec::from_iter(files.filter(|(file, _)| listed.insert(FileKey::of(file)))).into_par_iter().map(job);
    let mut jobs: Vec<_> =
        jobs.filter(|job| job.output.is_some() || !job.edits.is_empty() || must_parse(job.file)).collect();
    jobs.par_sort_by_key(|job| job.output.unwrap_or(&job.file.path));
    for at in 0..jobs.len() {
        jobs[at].obstacle = jobs[at].output.and_then(|path| obstacle(path, &jobs[at + 1..]));
        jobs[at].output = jobs[at].output.filter(|_| jobs[at].obstacle.is_none());
    }
    jobs
}

/// `later` are the jobs whose paths sort after `path`.
fn obstacle(path: &str, later: &[Job]) -> Option<&'static str> {
    if path.len() > LONGEST_NAME && path.split('/').any(|name| name.len() > LONGEST_NAME) {
        return Some("a name in it is too long");
    }
    let endings =
        later.iter().map_while(|job| Some((job.output.unwrap_or(&job.file.path).strip_prefix(path)?, job.output)));
    let mut inside =
        endings.filter(|(_, output)| output.is_some()).map(|(ending, _)| ending).take_while(|ending| *ending < "0");
    inside.any(|ending| ending.starts_with('/')).then_some("other files need a folder of that name")
}

/// Keeps the pointers that a query matched, if asked to.
struct MatchLog(Option<Vec<String>>);

impl<'a> Observer<'a> for MatchLog {
    const ALLOWS_BULK_REMOVAL: bool = true;

    fn matched(&mut self, matches: &[Vec<Step<'a>>]) {
        self.0.iter_mut().for_each(|log| log.extend(matches.iter().map(|steps| json::spell_pointer(steps))));
    }
}

/// Counts the values that edits watched but none of them reached, and names the file in each example.
fn settle(covered: Vec<(usize, Coverage, Option<Box<Survey>>)>, path: &str) -> Vec<(usize, Coverage)> {
    let surveys = covered.iter().filter_map(|(.., survey)| survey.as_ref());
    let reached: AHashSet<_> = surveys.flat_map(|survey| &survey.reached).collect();
    let settled = covered.iter().map(|(position, coverage, survey)| {
        let mut coverage = coverage.clone();
        for pointer in survey.iter().flat_map(|survey| &survey.watched).filter(|pointer| !reached.contains(pointer)) {
            coverage.missed.note(|| pointer.clone());
        }
        for first in [&mut coverage.missed.first, &mut coverage.unfit.first].into_iter().flatten() {
            *first = format!("{first} in {}", asset_name(path));
        }
        (*position, coverage)
    });
    settled.filter(|(_, coverage)| *coverage != Coverage::default()).collect()
}

impl Job<'_> {
    /// `verbose` adds a note for each query that matched.
    pub fn run<'a>(&self, plan: &'a Plan<'a>, arena: &'a Bump, verbose: bool) -> Product<'a> {
        let mut product = Product { tally: Tally::default(), source: 0, text: None, content: None };
        match plan.workspace.catalog.read(self.file, arena) {
            Ok(content) => {
                product.source = content.digest;
                product.content = Some(Made::Bytes(content.bytes));
                if self.output.unwrap_or(&self.file.path).ends_with(".json") {
                    let text = content.text(arena);
                    match Replay::parse(plan, self.file, text, arena, MatchLog(verbose.then(Vec::new))) {
                        Ok(replay) => {
                            product.text = Some(text);
                            product.content = Some(Made::Tree(self.edit(plan, replay, text, &mut product.tally)))
                        }
                        Err(problem) => self.fail(plan, *problem, &mut product.tally),
                    }
                }
            }
            Err(problem) => self.fail(plan, *problem, &mut product.tally),
        }
        if self.merges_language {
            self.merge_language(plan, arena, &mut product);
        }
        if let Some(obstacle) = self.obstacle {
            let catalog = &plan.workspace.catalog;
            let path = plan.assets.real_path(self.file);
            let problem = Diagnostic::error(Code::UnwritableName, format!("{path} cannot be written: {obstacle}"))
                .at(Location::file(catalog.display(&self.file.supply)))
                .with_help("rename the file, or skip it with a routing rule");
            product.tally.is_fatal |= catalog.role(self.file) != Role::Asset;
            product.tally.problems.push((None, problem.in_mod(plan.owner(self.file))));
        }
        product.content.take_if(|_| self.output.is_none() || !(self.is_due || product.tally.applied > 0));
        product
    }

    fn merge_language<'a>(&self, plan: &'a Plan<'a>, arena: &'a Bump, product: &mut Product<'a>) {
        let top = if let Some(Made::Tree(root)) = &product.content { Some(root) } else { None };
        let path = self.output.unwrap_or_default();
        if let Some((merged, others)) = plan.workspace.catalog.merge_language(path, self.file, top, arena) {
            product.content = Some(Made::Tree(merged));
            product.source ^= others;
        }
    }

    /// The digest that a run would give in [`Product::source`], if that is cheap to know.
    pub fn known_source(&self, plan: &Plan) -> Option<Digest> {
        let catalog = &plan.workspace.catalog;
        let has_layers =
            |path| catalog.file(path).is_some_and(|last| !last.replaced.is_empty() || last.path != self.file.path);
        if self.merges_language && self.output.is_some_and(has_layers) {
            return None;
        }
        catalog.source(self.file).store.known_digest(&self.file.supply.path)
    }

    /// The tally of an earlier run of the same edits on the same source, with today's file names and lines.
    pub fn recall(&self, plan: &Plan, lasting: &Tally) -> Tally {
        let problems = lasting.remarks.iter().map(|(position, remark)| self.problem(plan, *position, remark));
        Tally {
            problems: problems.collect(),
            coverage: self.coverage(&lasting.reached),
            reached: lasting.reached.clone(),
            remarks: Vec::new(),
            ..*lasting
        }
    }

    fn coverage(&self, by_position: &[(usize, Coverage)]) -> Vec<(EditId, Coverage)> {
        by_position.iter().map(|(position, coverage)| (self.edits[*position], coverage.clone())).collect()
    }

    fn problem(&self, plan: &Plan, position: usize, remark: &Remark) -> (Option<EditId>, Diagnostic) {
        let id = self.edits[position];
        (Some(id), report::diagnose(plan, id, Some(plan.assets.real_path(self.file)), remark.clone()))
    }

    fn edit<'a>(
        &self,
        plan: &'a Plan<'a>,
        mut replay: Replay<'_, 'a, MatchLog>,
        text: &str,
        tally: &mut Tally,
    ) -> Value<'a> {
        let catalog = &plan.workspace.catalog;
        let path = plan.assets.real_path(self.file);
        let is_hidden = self.output.is_none() && catalog.role(self.file) == Role::Document;
        let mut covered = Vec::new();
        for (position, &id) in self.edits.iter().enumerate() {
            let outcome = replay.apply(id);
            if let Some(pointers) = replay.editor.observer.0.as_mut().filter(|pointers| !pointers.is_empty()) {
                tally.problems.push((Some(id), report::query_note(plan, id, path, &std::mem::take(pointers))));
            }
            for remark in outcome.remarks {
                tally.problems.push(self.problem(plan, position, &remark));
                tally.remarks.push((position, remark));
            }
            if outcome.is_fatal {
                tally.is_fatal = true;
                break;
            }
            if is_hidden {
                continue;
            }
            covered.extend(outcome.coverage.map(|coverage| (position, *coverage, outcome.survey)));
            tally.applied += outcome.applied;
            tally.failed += outcome.failed;
        }
        tally.reached = settle(covered, path);
        tally.coverage = self.coverage(&tally.reached);
        if self.output.is_some()
            && (self.is_due || tally.applied > 0)
            && catalog.dialect(self.file) == json::Dialect::Game
        {
            let mut oddities = replay.oddities;
            oddities.date.take_if(|_| tally.applied == 0);
            let source = SourceText::new(text);
            let warnings = report::oddity_warnings(&oddities, &source, || catalog.display(&self.file.supply));
            tally.problems.extend(warnings.map(|warning| (None, warning.in_mod(plan.owner(self.file)))));
        }
        replay.editor.root
    }

    /// The file cannot be read or parsed.
    fn fail(&self, plan: &Plan, problem: Diagnostic, tally: &mut Tally) {
        let path = plan.assets.real_path(self.file);
        if !matches!(plan.workspace.catalog.role(self.file), Role::Asset | Role::OwnPatches) {
            tally.is_fatal = true;
            return tally.problems.push((None, problem));
        }
        for &id in self.edits {
            let help = problem.help.clone().unwrap_or_default();
            let remark = plan.edit(id).action.on_unreadable_target(format!("in that file, {help}"));
            let failure =
                report::diagnose(plan, id, Some(path), remark).with_cause(Cause::UnreadableFile(asset_name(path)));
            tally.problems.push((
                Some(id),
                failure.with_related(&problem.message, problem.mod_id.as_deref(), problem.location.clone()),
            ));
        }
        tally.failed += self.edits.len();
        let is_script = || plan.scripts.iter().any(|script| std::ptr::eq(script.asset.file, self.file));
        if self.edits.is_empty() && !is_script() {
            tally.problems.push((None, report::copied_as_it_is(problem)));
        }
    }
}
