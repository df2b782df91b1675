//! Runs a file's chain beside the file as the patches' authors knew it, and aims each patch at what it reached there.

use std::collections::BTreeSet;

use ahash::AHashMap;
use bumpalo::Bump;

use super::merge::{self, Piece};
use super::path::{LastStep, follow};
use crate::check::reach::Reach;
use crate::diagnostic::Replacement;
use crate::edit::patch::rewrite::{EntryText, quoted};
use crate::edit::patch::{self, Patch, Path};
use crate::edit::{Action, Field, Op, pointer};
use crate::json::{Step, Value};
use crate::pack::catalog::File;
use crate::pack::plan::{EditId, Plan, ScriptKind};
use crate::pack::provenance::descend;
use crate::pack::provenance::likeness::name;
use crate::pack::replay::Replay;

/// A file as it was before an update, or as it is without the mods that an author did not know.
pub struct Past<'a> {
    replay: Replay<'a, 'a, ()>,
    edits: Vec<EditId>,
    next: usize,
}

/// For each edit to follow: the number of its past, and its place in that past's chain.
pub type Followed = AHashMap<EditId, Vec<(usize, usize)>>;

/// What has become of one patch on one file.
pub struct Aim {
    pub edit: EditId,
    pub past: usize,
    /// `None` if what it reached is gone, or cannot be told from others.
    pub pointers: Option<Pointers>,
    /// The first element that it picked by number, in a few words.
    pub meant: Option<String>,
}

/// The new text of each pointer that must change.
#[derive(Clone, Default, PartialEq, Eq)]
pub struct Pointers {
    pub path: Option<String>,
    pub from: Option<String>,
    /// The entries that take its place, if it merges into something that has been rearranged.
    pub pieces: Vec<Piece>,
    /// It still reaches the same values, and only inserts at another place.
    pub only_inserts_elsewhere: bool,
}

impl Pointers {
    pub fn are_unchanged(&self) -> bool {
        self.path.is_none() && self.from.is_none() && self.pieces.is_empty()
    }

    /// The text of each entry that the patch becomes, with `more` replacements made in it.
    pub fn entries(&self, entry: &EntryText, patch: &Patch, more: &[Replacement]) -> Vec<String> {
        let text = |own: Vec<Replacement>| entry.with(&[&own, more].concat());
        if self.pieces.is_empty() {
            return vec![text(self.replacements(entry, patch))];
        }
        let of_piece = |piece: &Piece| {
            let mut own = Self { path: Some(piece.path.clone()), ..Self::default() }.replacements(entry, patch);
            if let Some(value) = &piece.value {
                own.extend([entry.set("op", &quoted(piece.op)), entry.set("value", value)]);
            }
            text(own)
        };
        self.pieces.iter().map(of_piece).collect()
    }

    /// For a patch that has no `pieces`.
    pub fn replacements(&self, entry: &EntryText, patch: &Patch) -> Vec<Replacement> {
        let mut replacements = Vec::new();
        if let Some(path) = &self.path {
            replacements.push(entry.set("path", &quoted(path)));
            // The new path has it joined on already.
            if patch.reading.has_queries && entry.has("pathAppend") {
                replacements.push(entry.set("pathAppend", &quoted("")));
            }
        }
        replacements.extend(self.from.as_ref().map(|from| entry.set("fromPath", &quoted(from))));
        replacements
    }
}

pub fn open<'a>(plan: &'a Plan<'a>, file: &File, arena: &'a Bump) -> Option<Replay<'a, 'a, ()>> {
    let text = plan.workspace.catalog.read(file, arena).ok()?.text(arena);
    Some(Replay::parse(plan, file, text, arena, ()).ok()?.rehearsal(()))
}

/// Whether the edit is a patch that stands in its file as it runs.
pub fn is_as_written(plan: &Plan, id: EditId) -> bool {
    let script = plan.script(id);
    matches!(script.kind, ScriptKind::Game | ScriptKind::PatchWars) && script.origins.is_none()
}

pub fn entry_text<'a>(plan: &'a Plan<'a>, id: EditId) -> Option<(EntryText<'a>, &'a Patch<'a>)> {
    let script = plan.script(id);
    let patch = plan.edit(id).patch().filter(|_| is_as_written(plan, id))?;
    Some((EntryText::read(script.source.text(), patch.span(Field::Entry))?, patch))
}

impl<'a> Past<'a> {
    pub fn new(replay: Replay<'a, 'a, ()>, edits: Vec<EditId>) -> Self {
        Self { replay, edits, next: 0 }
    }

    /// Whether the next edit applies.
    fn step(&mut self) -> bool {
        self.next += 1;
        self.replay.apply(self.edits[self.next - 1]).applied > 0
    }
}

/// Each followed patch runs as it is corrected, so that those after it see what they will see once it is mended.
pub fn run<'a>(
    plan: &'a Plan<'a>,
    file: &File,
    pasts: &mut [Past<'a>],
    followed: &Followed,
    arena: &'a Bump,
) -> Vec<Aim> {
    let Some(mut now) = open(plan, file, arena) else { return Vec::new() };
    let chain = plan.edits_on(file);
    let mut aims = Vec::new();
    for &edit in chain.iter().chain(followed.keys()).collect::<BTreeSet<_>>() {
        let mut has_run = false;
        for &(number, position) in followed.get(&edit).into_iter().flatten() {
            let past = &mut pasts[number];
            let Some((entry, patch)) = entry_text(plan, edit).filter(|_| past.next <= position) else { continue };
            while past.next < position {
                past.step();
            }
            let then = Reach::all(patch, &past.replay.editor.root, arena);
            let meant = first_pick(&then, &past.replay.editor.root);
            let pointers = pointers(patch, &then, &past.replay.editor.root, &now.editor.root, arena);
            if past.step() {
                let pointers = pointers.filter(|pointers| apply(plan, edit, &entry, pointers, &mut now));
                has_run |= pointers.is_some();
                aims.push(Aim { edit, past: number, pointers, meant });
            }
        }
        if !has_run && chain.binary_search(&edit).is_ok() {
            now.apply(edit);
        }
    }
    aims
}

fn first_pick(reaches: &[Reach], root: &Value) -> Option<String> {
    reaches.iter().find_map(|reach| descend(root, &reach.steps[..=reach.picks.first()?.0]).map(name))
}

fn pointers<'a>(
    patch: &Patch<'a>,
    then: &[Reach<'a>],
    old: &Value<'a>,
    new: &Value<'a>,
    arena: &'a Bump,
) -> Option<Pointers> {
    let mut pointers = Pointers { only_inserts_elsewhere: true, ..Pointers::default() };
    let (sources, paths): (Vec<_>, Vec<_>) = then.iter().partition(|reach| reach.field == Field::FromPath);
    if let Some(source) = sources.first() {
        let steps = follow(&source.steps, LastStep::Picks, old, new)?;
        pointers.from = (steps != source.steps).then(|| pointer::spell_steps(&steps));
        pointers.only_inserts_elsewhere = pointers.from.is_none();
    }
    let is_query = matches!(patch.path, Some(Path::Query(_)));
    let now: Vec<_> = Reach::all(patch, new, arena).into_iter().filter(|reach| reach.field == Field::Path).collect();
    // A query that picks by name still means whatever it matches.
    if is_query && !now.is_empty() && paths.iter().all(|reach| reach.picks.is_empty()) {
        return Some(pointers);
    }
    let last = match patch.op {
        Ok(Op::Replace) => LastStep::Replaces,
        Ok(Op::Remove) => LastStep::Picks,
        _ => LastStep::Adds,
    };
    let meant: Vec<_> = paths.iter().map(|reach| follow(&reach.steps, last, old, new)).collect::<Option<_>>()?;
    if let ([steps], [reach]) = (&meant[..], &paths[..]) {
        let pieces = merge::pieces(patch, (&reach.steps, old), (steps, new))?;
        if !pieces.is_empty() {
            return Some(Pointers { pieces, ..Pointers::default() });
        }
    }
    if meant
        .iter()
        .map(|steps| pointer::spell_steps(steps))
        .eq(now.iter().map(|reach| pointer::spell_steps(&reach.steps)))
    {
        return Some(pointers);
    }
    let ([steps], [reach]) = (&meant[..], &paths[..]) else { return None };
    let inserts = last == LastStep::Adds && matches!(steps.last(), Some(Step::Index(_)));
    pointers.only_inserts_elsewhere &= inserts && steps[..steps.len() - 1] == reach.steps[..reach.steps.len() - 1];
    pointers.path = Some(pointer::spell_steps(steps));
    Some(pointers)
}

/// Whether the patch applies with these pointers.
fn apply<'a>(
    plan: &'a Plan<'a>,
    id: EditId,
    entry: &EntryText,
    pointers: &Pointers,
    now: &mut Replay<'a, 'a, ()>,
) -> bool {
    let Action::Patch { patch, setting } = &plan.edit(id).action else { return false };
    if pointers.are_unchanged() {
        return now.apply(id).applied > 0;
    }
    let arena = now.editor.arena;
    let text = arena.alloc_str(&format!("[{}]", pointers.entries(entry, patch, &[]).join(",")));
    patch::decode(arena, text, patch.reading).is_ok_and(|file| {
        file.patches.iter().all(|patch| patch::apply(&mut now.editor, patch, setting.as_ref()).applied > 0)
    })
}
