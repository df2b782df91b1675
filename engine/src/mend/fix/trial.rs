//! Judges corrections by what `check` finds with them in place.

use std::collections::BTreeMap;
use std::ops::{Range, RangeInclusive};

use ahash::{AHashMap, AHashSet};

use super::copies::Copies;
use super::proposal::Proposal;
use crate::check::Examination;
use crate::diagnostic::{Code, Diagnostic, Location, Severity};
use crate::edit::Field;
use crate::pack::catalog::File;
use crate::pack::category::asset_name;
use crate::pack::plan::{EditId, Plan};
use crate::pack::source::Digest;

/// The pack with some corrections made, as `check` sees it.
pub struct State {
    pub copies: Copies,
    pub examination: Examination,
    /// The paths of the corrected files, by the names that findings give them.
    corrected: AHashMap<String, String>,
    /// The name that findings give each corrected file's original.
    originals: AHashMap<String, String>,
}

/// A place that is the same before and after a correction: an original file, and an offset in it.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Place {
    pub file: String,
    pub offset: Option<usize>,
}

/// The same for one finding before and after a correction.
#[derive(PartialEq, Eq, Hash)]
struct Identity<'d> {
    code: Code,
    severity: Severity,
    place: Option<Place>,
    target: Option<&'d str>,
}

/// Why a correction is not kept.
#[derive(Clone)]
pub enum Objection {
    NoCure,
    NewFinding(Box<Diagnostic>),
    ChangesAnotherAsset(String),
}

/// What a trial has shown.
#[derive(Default)]
pub struct Judgement {
    /// By the number of the proposal.
    pub objections: AHashMap<usize, Objection>,
    /// One that no proposal can be blamed for by its place or its target.
    pub unexplained: Option<Objection>,
}

impl State {
    pub fn new(copies: Copies, examination: Examination) -> Self {
        let catalog = &examination.planned.plan().workspace.catalog;
        let (mut corrected, mut originals) = (AHashMap::new(), AHashMap::new());
        for file in copies.files.keys().filter_map(|path| catalog.file(path)) {
            corrected.insert(catalog.display(&file.supply), file.path.clone());
            originals.insert(file.path.clone(), catalog.display(file.original()));
        }
        Self { copies, examination, corrected, originals }
    }

    pub fn plan(&self) -> &Plan<'_> {
        self.examination.planned.plan()
    }

    pub fn findings(&self) -> impl Iterator<Item = &Diagnostic> {
        self.examination.found.iter().map(|(finding, _)| finding)
    }

    /// `file` is named as findings name it.
    pub fn place(&self, file: &str, offset: Option<usize>) -> Place {
        match self.corrected.get(file) {
            Some(path) => Place {
                file: self.originals[path].clone(),
                offset: offset.map(|offset| self.copies.original_offset(path, offset)),
            },
            None => Place { file: file.to_owned(), offset },
        }
    }

    pub fn place_of(&self, location: &Location) -> Place {
        self.place(&location.file, location.span.as_ref().map(|span| span.start))
    }

    /// `None` unless the file of that name is corrected.
    pub fn original_text(&self, file: &str) -> Option<&str> {
        Some(&self.copies.files[self.corrected.get(file)?].original)
    }

    fn identity<'d>(&self, finding: &'d Diagnostic) -> Identity<'d> {
        let place = finding.location.as_ref().map(|at| self.place_of(at));
        Identity { code: finding.code, severity: finding.severity, place, target: finding.target.as_deref() }
    }

    /// The original file's name, and the original bytes that a span stands for.
    fn reach(&self, file: &File, span: &Range<usize>) -> (String, RangeInclusive<usize>) {
        let name = self.plan().workspace.catalog.display(&file.supply);
        let [start, end] = [span.start, span.end].map(|offset| self.place(&name, Some(offset)));
        (start.file, start.offset.unwrap_or(0)..=end.offset.unwrap_or(0))
    }

    /// What runs on each asset.
    fn chains(&self) -> AHashMap<&str, &[EditId]> {
        let plan = self.plan();
        plan.chains.iter().map(|chain| (plan.assets.real_path(chain.file), &chain.edits[..])).collect()
    }

    fn digests<'s>(&'s self, chain: &'s [EditId]) -> impl Iterator<Item = Digest> + 's {
        chain.iter().map(|&id| self.plan().edit(id).digest)
    }
}

/// `after` is `before` with the proposals made.
pub fn judge(before: &State, proposals: &[&Proposal], after: &State) -> Judgement {
    let mut by_file = AHashMap::<_, Vec<_>>::new();
    let mut by_target = AHashMap::<_, Vec<_>>::new();
    for (number, proposal) in proposals.iter().enumerate() {
        let (file, bytes) = before.reach(proposal.file, &proposal.span);
        by_file.entry(file).or_default().push((number, bytes));
        proposal.targets.iter().for_each(|target| by_target.entry(target.as_str()).or_default().push(number));
    }
    let at = |location: &Location| -> Vec<usize> {
        let Place { file, offset } = after.place_of(location);
        let near = by_file.get(&file).into_iter().flatten();
        near.filter(|(_, bytes)| offset.is_some_and(|at| bytes.contains(&at))).map(|&(number, _)| number).collect()
    };
    let known: AHashSet<_> = before.findings().map(|finding| before.identity(finding)).collect();
    let cured: AHashMap<_, _> = proposals.iter().map(|proposal| before.identity(&proposal.finding)).zip(0..).collect();
    let mut judgement = Judgement::default();
    // A baked mod may well be stale once the pack is mended, which is no fault of a fix.
    for finding in after.findings().filter(|finding| finding.severity != Severity::Note && finding.code != Code::Stale)
    {
        let identity = after.identity(finding);
        let own = finding.location.iter().flat_map(at).collect::<Vec<_>>();
        if known.contains(&identity) {
            // A patch that was followed across an update must also stop failing.
            let is_followed = |&&number: &&usize| proposals[number].finding.code == Code::Retargeted;
            let failing = own.iter().filter(is_followed).filter(|_| finding.severity == Severity::Error);
            judgement.object(cured.get(&identity).into_iter().chain(failing).copied().collect(), &Objection::NoCure);
            continue;
        }
        let related = || finding.related.iter().flat_map(|related| &related.location).flat_map(at).collect();
        let on_target =
            || finding.target.as_deref().and_then(|target| by_target.get(target)).cloned().unwrap_or_default();
        let blamed = [own, related(), on_target()].into_iter().find(|blamed: &Vec<_>| !blamed.is_empty());
        judgement.blame(blamed.unwrap_or_default(), Objection::NewFinding(Box::new(finding.clone())));
    }
    let (old, new) = (before.chains(), after.chains());
    let chains_of = |path: &str| [&old, &new].map(|chains| chains.get(path).copied().unwrap_or_default());
    let is_changed = |path: &&&str| {
        let [old, new] = chains_of(path);
        !before.digests(old).eq(after.digests(new))
    };
    let changed = old.keys().chain(new.keys()).filter(is_changed).map(|path| (asset_name(path), *path));
    let unrelated: BTreeMap<_, _> = changed.filter(|(name, _)| !by_target.contains_key(name.as_str())).collect();
    let inside = |&id: &EditId| {
        let (script, edit) = (before.plan().script(id), before.plan().edit(id));
        let (file, entry) = before.reach(script.asset.file, &script.span(edit, Field::Entry));
        let near = by_file.get(&file).into_iter().flatten();
        near.filter(move |(_, bytes)| entry.contains(bytes.start())).map(|&(number, _)| number)
    };
    for (name, path) in unrelated {
        // Mostly a correction is in a patch with several targets.
        let [old, new] = chains_of(path);
        let kept: AHashSet<_> = after.digests(new).collect();
        let altered = old.iter().filter(|&&id| !kept.contains(&before.plan().edit(id).digest));
        judgement.blame(altered.flat_map(inside).collect(), Objection::ChangesAnotherAsset(name));
    }
    judgement
}

impl Judgement {
    fn blame(&mut self, proposals: Vec<usize>, objection: Objection) {
        if proposals.is_empty() {
            self.unexplained.get_or_insert(objection);
        } else {
            self.object(proposals, &objection);
        }
    }

    fn object(&mut self, proposals: Vec<usize>, objection: &Objection) {
        for number in proposals {
            self.objections.entry(number).or_insert_with(|| objection.clone());
        }
    }
}
