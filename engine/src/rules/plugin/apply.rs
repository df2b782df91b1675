//! Copies routed files into the engine, once every target is known to be safe.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use ahash::AHashMap;
use rayon::prelude::*;

use super::files::{failed, shown};
use super::record::{Record, digest};
use super::route::Route;
use crate::diagnostic::Code;
use crate::rules::origin::quoted;
use crate::{AtomicFile, Diagnostic, Error, Location, Result};

/// Problems listed before the check gives up.
const PROBLEMS_SHOWN: usize = 20;

/// What [`Routing::apply`](super::Routing::apply) did.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Applied {
    /// Targets that were written.
    pub copied: usize,
    /// Targets that already held the right bytes. They keep their dates, so nothing is compiled again for them.
    pub unchanged: usize,
}

pub struct Transfer<'r> {
    /// Tells plugins apart, which their names do not.
    pub plugin: usize,
    pub route: &'r Route,
    pub source: PathBuf,
    /// Relative to the root.
    pub target: &'r str,
}

impl Transfer<'_> {
    /// `reason` completes "cannot copy … to …:".
    fn refuse(&self, code: Code, reason: &str, help: &str) -> Box<Diagnostic> {
        let message = format!("cannot copy {} to {}: {reason}", quoted(&self.route.source), quoted(self.target));
        let rule = self.route.decided_by.as_ref().map(|decision| decision.location.clone());
        let problem = Diagnostic::error(code, message).with_help(format!("{help}; nothing was written"));
        let location = rule.unwrap_or_else(|| Location::file(shown(&self.source)));
        problem.at(location).in_mod(&self.route.plugin).with_target(self.target).into()
    }

    fn would_overwrite(&self) -> Box<Diagnostic> {
        let reason = "a different file is there, which packmill did not write or which has been edited since";
        self.refuse(Code::TargetDiffers, reason, "move that file away, or give --force to replace it")
    }

    fn collides(&self, other: &Self, how: &str) -> Box<Diagnostic> {
        let reason = format!("{} {how}", quoted(&other.route.source));
        let problem = self.refuse(Code::TargetCollision, &reason, "skip, rename or remap one of the two");
        match other.route.decided_by.as_ref().filter(|&rule| Some(rule) != self.route.decided_by.as_ref()) {
            Some(rule) => {
                problem.with_related("this rule moves the other file", None, Some(rule.location.clone())).into()
            }
            None => problem,
        }
    }
}

pub fn run(root: &Path, engine: &Path, transfers: &[Transfer], is_forced: bool) -> Result<Applied> {
    let steps = plan(root, engine, transfers)?;
    let record = Record::read(engine)?;
    let contents: Vec<_> = steps.par_iter().map(|(transfer, target)| Contents::of(&transfer.source, target)).collect();
    let steps = Vec::from_iter(steps.into_iter().zip(contents.into_iter().collect::<Result<Vec<_>>>()?));
    if !is_forced {
        let foreign =
            steps.iter().filter(|((transfer, _), contents)| contents.is_foreign(record.files.get(transfer.target)));
        Error::check(capped(foreign.map(|((transfer, _), _)| *transfer.would_overwrite()).collect()))?;
    }
    let write = |((transfer, target), contents): &(Step, Contents)| match contents.are_same() {
        true => Ok(()),
        false => copy(&transfer.source, target),
    };
    let outcomes: Vec<_> = steps.par_iter().map(write).collect();
    let mut new_record = record.clone();
    for (((transfer, _), contents), _) in steps.iter().zip(&outcomes).filter(|(_, outcome)| outcome.is_ok()) {
        new_record.files.insert(transfer.target.to_owned(), contents.source.clone());
    }
    if new_record != record {
        new_record.write(engine)?;
    }
    outcomes.into_iter().collect::<Result<()>>()?;
    let unchanged = steps.iter().filter(|(_, contents)| contents.are_same()).count();
    Ok(Applied { copied: steps.len() - unchanged, unchanged })
}

/// The digests of a source and, if it exists, of its target.
struct Contents {
    source: String,
    target: Option<String>,
}

impl Contents {
    fn of(source: &Path, target: &Path) -> Result<Self> {
        Ok(Self { source: digest(source)?, target: target.exists().then(|| digest(target)).transpose()? })
    }

    fn are_same(&self) -> bool {
        self.target.as_ref() == Some(&self.source)
    }

    /// Whether copying would lose something. `recorded` is what was last copied there.
    fn is_foreign(&self, recorded: Option<&String>) -> bool {
        self.target.is_some() && !self.are_same() && self.target.as_ref() != recorded
    }
}

/// A transfer with its target as a path without links.
type Step<'t> = (&'t Transfer<'t>, PathBuf);

/// The last transfer to each target. No target is a source, so the order of the copies does not matter.
fn plan<'t>(root: &Path, engine: &Path, transfers: &'t [Transfer<'t>]) -> Result<Vec<Step<'t>>> {
    let real = |path: &Path| path.canonicalize().map_err(failed("open", path));
    // The engine's own folder may be a link: the user named it.
    let allowed = [real(root)?, real(engine)?];
    let sources = transfers.iter().map(|transfer| Ok((identity(&real(&transfer.source)?), transfer)));
    let sources = sources.collect::<Result<AHashMap<_, _>>>()?;
    let mut steps = BTreeMap::<PathBuf, Step>::new();
    let mut problems = Vec::new();
    for transfer in transfers {
        match real_target(transfer, root, &allowed) {
            Err(problem) => problems.push(problem),
            Ok(target) => {
                let key = identity(&target);
                if let Some(other) = sources.get(&key).filter(|other| other.source != transfer.source) {
                    problems.push(transfer.collides(other, "would be overwritten"));
                }
                if let Some((other, _)) = steps.insert(key, (transfer, target))
                    && other.plugin == transfer.plugin
                {
                    problems.push(transfer.collides(other, "goes there too"));
                }
            }
        }
    }
    // Paths sort part by part, so what lies inside a path comes straight after it.
    for ((outer, (file, _)), (inner, (transfer, _))) in steps.iter().zip(steps.iter().skip(1)) {
        if inner.starts_with(outer) {
            problems.push(transfer.collides(file, "becomes a file where this needs a folder"));
        }
    }
    Error::check(capped(problems.into_iter().map(|problem| *problem).collect()))?;
    Ok(steps.into_values().collect())
}

fn capped(mut problems: Vec<Diagnostic>) -> Vec<Diagnostic> {
    let hidden = problems.len().saturating_sub(PROBLEMS_SHOWN);
    if hidden > 0 {
        problems.truncate(PROBLEMS_SHOWN);
        problems.push(Diagnostic::note(Code::MoreErrors, format!("and {hidden} more")));
    }
    problems
}

/// Equal for two real paths that name one file. The usual file systems of Windows and macOS ignore case.
fn identity(path: &Path) -> PathBuf {
    if cfg!(any(windows, target_os = "macos")) { path.to_string_lossy().to_lowercase().into() } else { path.into() }
}

/// Follows the links on the way to a target, as far as it exists, and checks what is there.
fn real_target(transfer: &Transfer, root: &Path, allowed: &[PathBuf]) -> Result<PathBuf, Box<Diagnostic>> {
    let target = root.join(transfer.target);
    let existing = target.ancestors().find(|path| path.symlink_metadata().is_ok()).unwrap_or(root);
    let blocked = |what: &str| {
        let reason = format!("{} {what}", quoted(&shown(existing)));
        transfer.refuse(Code::TargetBlocked, &reason, "move that out of the way, or remap the file")
    };
    let mut real = existing.canonicalize().map_err(|error| blocked(&format!("cannot be followed ({error})")))?;
    if !allowed.iter().any(|top| real.starts_with(top)) {
        let reason = format!("a link leads out of the root, to {}", quoted(&shown(&real)));
        return Err(transfer.refuse(Code::TargetOutsideRoot, &reason, "remove the link, or remap the file"));
    }
    if existing == target && !real.is_file() {
        return Err(blocked("is not a file"));
    }
    if existing != target && !real.is_dir() {
        return Err(blocked("is not a folder"));
    }
    real.extend(target.components().skip(existing.components().count()));
    Ok(real)
}

/// The target is replaced in one step, which also spares its other hard links.
fn copy(source: &Path, target: &Path) -> Result<()> {
    let mut input = File::open(source).map_err(failed("read", source))?;
    fs::create_dir_all(target.parent().unwrap_or(target)).map_err(failed("write", target))?;
    let draft = AtomicFile::create(target)?;
    io::copy(&mut input, &mut draft.file()).map_err(failed("write", target))?;
    if cfg!(unix) {
        let permissions = input.metadata().map_err(failed("read", source))?.permissions();
        draft.file().set_permissions(permissions).map_err(failed("write", target))?;
    }
    draft.commit()
}
