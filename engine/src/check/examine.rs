//! Gathers every family of findings, on both sides of the game.
//!
//! The client has few files and patches of its own, so it runs only the chains that differ from the server's.

use std::ops::Range;
use std::path::PathBuf;
use std::sync::Arc;

use ahash::AHashSet;

use super::follow::Update;
use super::known_mods::KnownMods;
use super::run::{self, Run};
use super::{Acceptance, assumed, content, files, lint, stale, unreadable};
use crate::diagnostic::{Code, Diagnostic, Result, Severity};
use crate::pack::category::{asset_name, asset_path};
use crate::pack::jobs::Job;
use crate::pack::plan::Plan;
use crate::pack::planner::{PlanOptions, Planned};
use crate::pack::source::{Disk, Memo};
use crate::pack::{Pack, Progress, Side, Summary};

/// How a pack is checked.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct CheckOptions {
    /// Also look for repeated keys in the files that no edit touches, and read JSON that the game does not.
    pub all_assets: bool,
    /// Leave out the client. A pack whose side is the client is checked on that side alone.
    pub server_only: bool,
    /// Keep only the findings in this mod's files.
    pub only_mod: Option<String>,
    /// The game under which the pack last worked, to find the patches that no longer reach what they did.
    pub from_game: Option<PathBuf>,
    /// Known findings, which are counted and left out.
    pub accepted: Vec<Acceptance>,
    /// Keep a clone to watch the check from another thread.
    pub progress: Progress,
    /// Give each check the same one, and it redoes only what has changed since the last.
    pub cache: Option<CheckCache>,
    /// Run only the edits of the pack's own side, which is several times quicker.
    pub(crate) patches_only: bool,
}

/// What checks have made of files, kept in memory. Clones share it. It never changes what a check finds.
#[derive(Clone, Debug)]
pub struct CheckCache(Memo);

impl Default for CheckCache {
    fn default() -> Self {
        Self(Memo::lasting())
    }
}

/// A problem with its side, if the other side has the same file and no such problem, or if it is the client's alone.
type Sided = (Diagnostic, Option<Side>);

/// All that is found, before any of it is accepted, joined or sorted.
pub struct Examination {
    pub found: Vec<Sided>,
    pub summary: Summary,
    /// The plan of the pack's own side.
    pub planned: Planned,
    /// `None` if one side alone is checked.
    pub client: Option<Planned>,
}

/// The same for one problem on both sides.
#[derive(PartialEq, Eq, Hash)]
struct Identity {
    code: Code,
    mod_id: Option<String>,
    place: Option<(String, Option<Range<usize>>)>,
    target: Option<String>,
}

impl Identity {
    fn of(problem: &Diagnostic) -> Self {
        let place = problem.location.as_ref().map(|at| (at.file.clone(), at.span.clone()));
        Self { code: problem.code, mod_id: problem.mod_id.clone(), place, target: problem.target.clone() }
    }
}

pub fn examine(pack: &Pack, options: &CheckOptions) -> Result<Examination> {
    let mut pack = pack.behind_bake().with_memo();
    if let Some(CheckCache(memo)) = &options.cache {
        memo.refresh();
        pack.memo = memo.clone();
    }
    let (pack, disk) = (&pack, Disk::sharing(&pack.memo));
    let planned = Planned::open(pack, &disk, PlanOptions::default())?;
    let plan = planned.plan();
    if options.patches_only {
        let (found, summary) = of_chains(&KnownMods::new(plan), options)?;
        return Ok(Examination { found, summary, planned, client: None });
    }
    let plan_other = |side| {
        let pack = Pack { side, loader: Some(plan.workspace.loader), ..pack.clone() };
        Planned::open(&pack, &disk, PlanOptions { skip_other_side: true, ..PlanOptions::default() })
    };
    let has_client = pack.side == Side::Server && !options.server_only;
    let planned_client = has_client.then(|| plan_other(Side::Client)).transpose()?;
    let client = planned_client.as_ref().map(Planned::plan);
    // A folder that cannot be listed, or a broken link, must be known before the edits' report is made.
    for plan in [plan].into_iter().chain(client) {
        plan.workspace.catalog.preload_all();
    }

    let of_content = || -> Result<_> {
        Ok(match pack.side {
            Side::Server => content::findings(plan, client),
            Side::Client => content::on_client(plan_other(Side::Server)?.plan(), plan),
        })
    };
    // Both have steps that run on one thread.
    let (of_content, of_edits) = rayon::join(of_content, || of_edits(plan, client, &disk, options));
    let (mut found, summary) = of_edits?;
    plan.workspace.budget.check().map_err(|problem| *problem)?;
    found.extend(of_content?.into_iter().map(|problem| (problem, None)));
    if let Some(game) = &options.from_game {
        Update::open(plan, client, game)?.explain(&mut found);
    }
    stale::examine(plan.workspace, &mut found)?;
    report_each_unreadable_file_once(&mut found);
    Ok(Examination { found, summary, planned, client: planned_client })
}

fn of_chains(known: &KnownMods, options: &CheckOptions) -> Result<(Vec<Sided>, Summary)> {
    let Run { problems, summary } = run::run(known, &run::jobs_of(known.plan, options.all_assets), &options.progress)?;
    Ok((problems.into_iter().map(|(_, problem)| (problem, None)).collect(), summary))
}

/// All that is found without the registry.
fn of_edits(
    plan: &Plan,
    client: Option<&Plan>,
    disk: &Arc<Disk>,
    options: &CheckOptions,
) -> Result<(Vec<Sided>, Summary)> {
    let known = KnownMods::new(plan);
    let (mut found, summary) = of_chains(&known, options)?;
    let (of_files, of_scripts) = rayon::join(|| files::survey(&known, None), || lint::scripts(plan));
    let problems = [of_files, of_scripts, unreadable::find(plan, None), assumed::failures(plan, None, disk)];
    found.extend(problems.into_iter().flatten().map(|problem| (problem, None)));
    if let Some(client) = client {
        add_client(&mut found, plan, client, disk, options)?;
    }
    Ok((found, summary))
}

fn add_client(
    found: &mut Vec<Sided>,
    server: &Plan,
    client: &Plan,
    disk: &Arc<Disk>,
    options: &CheckOptions,
) -> Result<()> {
    let known = KnownMods::new(client);
    let (shared, own): (Vec<_>, Vec<_>) =
        run::jobs_of(client, options.all_assets).into_iter().partition(|job| runs_the_same(job, client, server));
    let shared: AHashSet<_> = shared.iter().map(|job| asset_name(client.assets.real_path(job.file))).collect();
    let run = run::run(&known, &own, &options.progress)?;
    let mut problems: Vec<_> = run.problems.into_iter().map(|(_, problem)| problem).collect();
    problems.extend(files::survey(&known, Some(Side::Client)));
    problems.extend(lint::unset_settings(client));
    problems.extend(unreadable::find(client, Some(Side::Client)));
    problems.extend(assumed::failures(client, Some(Side::Client), disk));

    let on_client: AHashSet<_> = problems.iter().map(Identity::of).collect();
    // A modifier is idle only if it changes nothing on either side.
    let is_idle_modifier = |problem: &Diagnostic| problem.code == Code::NoEffect && problem.target.is_none();
    found.retain(|(problem, _)| !is_idle_modifier(problem) || on_client.contains(&Identity::of(problem)));
    for (problem, side) in found.iter_mut().filter(|(problem, _)| problem.facts.edit.is_some()) {
        let differs = |target: &String| {
            let path = target.split_once(':').map(|(domain, rest)| asset_path(domain, rest));
            !shared.contains(target) && path.is_some_and(|path| client.assets.get(&path).is_some())
        };
        if problem.target.as_ref().is_some_and(differs) && !on_client.contains(&Identity::of(problem)) {
            *side = Some(Side::Server);
        }
    }
    let on_server: AHashSet<_> = found.iter().map(|(problem, _)| Identity::of(problem)).collect();
    let causes: AHashSet<_> =
        found.iter().map(|(problem, _)| (problem.mod_id.clone(), problem.cause.clone())).collect();
    problems.retain(|problem| {
        let is_told =
            problem.code == Code::UnsetSetting && causes.contains(&(problem.mod_id.clone(), problem.cause.clone()));
        !is_told && !is_idle_modifier(problem) && !on_server.contains(&Identity::of(problem))
    });
    found.extend(problems.into_iter().map(|problem| (problem, Some(Side::Client))));
    Ok(())
}

/// Whether `other` runs the same edits on the same file.
fn runs_the_same(job: &Job, plan: &Plan, other: &Plan) -> bool {
    other.assets.get(plan.assets.real_path(job.file)).is_some_and(|twin| {
        let ours = job.edits.iter().map(|&id| (plan.script(id).asset.path, plan.edit(id).digest));
        let theirs = other.edits_on(twin).iter().map(|&id| (other.script(id).asset.path, other.edit(id).digest));
        other.owner(twin) == plan.owner(job.file) && ours.eq(theirs)
    })
}

/// Several families read one file. The gravest word on it stands.
fn report_each_unreadable_file_once(found: &mut Vec<Sided>) {
    let file_of = |problem: &Diagnostic| {
        problem.location.as_ref().filter(|_| matches!(problem.code, Code::Syntax | Code::Io)).map(|at| at.file.clone())
    };
    let errors = found.iter().filter(|(problem, _)| problem.severity == Severity::Error);
    let with_errors: AHashSet<_> = errors.filter_map(|(problem, _)| file_of(problem)).collect();
    let mut seen = AHashSet::new();
    found.retain(|(problem, _)| {
        file_of(problem).is_none_or(|file| {
            (problem.severity == Severity::Error || !with_errors.contains(&file)) && seen.insert(file)
        })
    });
}
