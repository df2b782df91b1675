//! Runs one file's two chains side by side, and notices where a path has come to mean something else.

use bumpalo::Bump;

use super::pairing::Pairing;
use super::{ValueChange, values};
use crate::check::follow::{self, LastStep, merge};
use crate::check::known_mods::is_base;
use crate::check::reach::Reach;
use crate::diagnostic::{Code, Diagnostic};
use crate::edit::patch::Path;
use crate::edit::{Field, Op, Remark, pointer, steps_of};
use crate::json::Value;
use crate::pack::catalog::File;
use crate::pack::category::asset_name;
use crate::pack::plan::{Action, EditId, Plan};
use crate::pack::provenance::likeness::{self, Whereabouts, tell_apart, whereabouts};
use crate::pack::replay::Replay;
use crate::pack::report;

/// How often the old chain may start over because the update has reordered edits. It keeps the work linear.
const MAX_REWINDS: usize = 64;

#[derive(Default)]
pub struct Comparison {
    pub retargeted: Vec<Diagnostic>,
    /// For an edit that fails on this file, because its element has moved: the next step.
    pub hints: Vec<((EditId, String), String)>,
    pub changes: Vec<ValueChange>,
}

/// One version of the file, part of the way through its chain.
struct Version<'a> {
    saved: Replay<'a, 'a, ()>,
    replay: Replay<'a, 'a, ()>,
    edits: &'a [EditId],
    next: usize,
    rewinds: usize,
}

impl<'a> Version<'a> {
    fn open(plan: &'a Plan<'a>, file: &File, text: &'a str, arena: &'a Bump) -> Option<Self> {
        let saved = Replay::parse(plan, file, text, arena, ()).ok()?;
        Some(Self { replay: saved.rehearsal(()), saved, edits: plan.edits_on(file), next: 0, rewinds: 0 })
    }

    /// The file just before the edit at `position`.
    fn seek(&mut self, position: usize) -> &Value<'a> {
        if position < self.next {
            (self.replay, self.next, self.rewinds) = (self.saved.rehearsal(()), 0, self.rewinds + 1);
        }
        while self.next < position {
            self.step();
        }
        &self.replay.editor.root
    }

    /// Whether the next edit applies.
    fn step(&mut self) -> bool {
        self.next += 1;
        self.replay.apply(self.edits[self.next - 1]).applied > 0
    }
}

/// `paths` are the file's before and after the update.
pub fn compare_file<'a>(pairing: &'a Pairing<'a>, paths: [&str; 2], arena: &'a Bump) -> Comparison {
    let plans = [pairing.before, pairing.after];
    let path = paths[1];
    let target = asset_name(path);
    let whole_file =
        |change| Comparison { changes: vec![ValueChange::of_file(&target, change)], ..Comparison::default() };
    let files = match [0, 1].map(|side| plans[side].assets.get(paths[side])) {
        [Some(old), Some(new)] => [old, new],
        [old, _] => return whole_file(if old.is_some() { "removed" } else { "added" }),
    };
    let sides = [0, 1].map(|side| (plans[side], files[side]));
    let [old_edits, new_edits] = sides.map(|(plan, file)| plan.edits_on(file).iter().map(|&id| plan.edit(id).digest));
    let has_same_edits = old_edits.eq(new_edits);
    let [old_name, new_name] = sides.map(|(plan, file)| plan.workspace.catalog.display(&file.supply));
    if has_same_edits && old_name == new_name {
        return Comparison::default();
    }
    let contents = sides.map(|(plan, file)| plan.workspace.catalog.read(file, arena).ok());
    let [old_bytes, new_bytes] = contents.map(|content| content.map(|content| content.bytes));
    let open = |side: usize| Version::open(plans[side], files[side], contents[side]?.text(arena), arena);
    match (!(has_same_edits && old_bytes == new_bytes) && path.ends_with(".json")).then(|| open(0).zip(open(1))) {
        Some(Some((old, new))) => side_by_side(pairing, path, old, new),
        _ if old_bytes == new_bytes => Comparison::default(),
        _ => whole_file("changed"),
    }
}

/// The mods' patches that used to work on a file that has moved, and now apply to the one that has its old name.
pub fn left_behind<'a>(pairing: &'a Pairing<'a>, [path, new_path]: [&str; 2], arena: &'a Bump) -> Vec<Diagnostic> {
    let applied = |plan: &'a Plan<'a>| {
        let file = plan.assets.get(path)?;
        let mut version = Version::open(plan, file, plan.workspace.catalog.read(file, arena).ok()?.text(arena), arena)?;
        Some(plan.edits_on(file).iter().copied().filter(|_| version.step()).collect::<Vec<_>>())
    };
    let after = pairing.after;
    let (Some(then), Some(now)) = (applied(pairing.before), applied(after)) else { return Vec::new() };
    let on_moved_file = after.assets.get(new_path).map_or(&[][..], |file| after.edits_on(file));
    let is_left_behind = |&id: &EditId| {
        pairing.earlier(id).is_some_and(|earlier| then.binary_search(&earlier).is_ok())
            && on_moved_file.binary_search(&id).is_err()
            && !is_base(after.owner(after.script(id).asset.file))
    };
    let name = asset_name(new_path);
    let describe = |id| {
        let message =
            format!("this patch now changes another file: the update moves the one that it changed to {name}");
        let remark = Remark::warning(Code::Retargeted, Field::File, message, format!("aim it at {name}"));
        report::diagnose(after, id, Some(path), remark)
    };
    now.into_iter().filter(is_left_behind).map(describe).collect()
}

fn side_by_side<'a>(pairing: &'a Pairing<'a>, path: &str, mut old: Version<'a>, mut new: Version<'a>) -> Comparison {
    let mut found = Comparison::default();
    let target = asset_name(path);
    let arena = new.saved.editor.arena;
    for (position, &id) in new.edits.iter().enumerate() {
        let action = &pairing.after.edit(id).action;
        let earlier = pairing.earlier(id).and_then(|earlier| old.edits.binary_search(&earlier).ok());
        let may_miss = action.may_count_elements() || sets_a_key(action);
        let is_worth_it = |&at: &usize| may_miss && (at >= old.next || old.rewinds < MAX_REWINDS);
        let Some(earlier) = earlier.filter(is_worth_it) else { continue };
        let (then, now) = (old.seek(earlier), new.seek(position));
        let miss = retargeting(action, then, now, arena).or_else(|| wrapping(action, then, now));
        // An earlier patch that misses the same object leaves keys around it, which hide that it is wrapped.
        let as_shipped = || wrapping(action, &old.saved.editor.root, &new.saved.editor.root);
        let Some((field, message, help)) = miss.or_else(|| (!action.may_count_elements()).then(as_shipped)?) else {
            continue;
        };
        match (old.step(), new.step()) {
            (true, true) => {
                found.retargeted.push(report::diagnose(
                    pairing.after,
                    id,
                    Some(path),
                    Remark::warning(Code::Retargeted, field, message, help),
                ));
            }
            (true, false) => found.hints.push(((id, target.clone()), format!("{message}; {help}"))),
            _ => {}
        }
    }
    let (old_end, new_end) = (old.edits.len(), new.edits.len());
    found.changes = values::compare(&target, old.seek(old_end), new.seek(new_end));
    found
}

/// Such a patch applies whether or not its key is there.
fn sets_a_key(action: &Action) -> bool {
    matches!(action, Action::Patch { patch, .. } if matches!(patch.op, Ok(Op::Add | Op::AddMerge)))
}

/// As [`retargeting`], for a patch that adds to something which now lies a level deeper.
fn wrapping<'a>(action: &Action<'a>, old: &Value<'a>, new: &Value<'a>) -> Option<(Field, String, String)> {
    let Action::Patch { patch, .. } = action else { return None };
    let Some(Path::Pointer(path)) = patch.path.as_ref().filter(|_| sets_a_key(action)) else { return None };
    let then = steps_of(old, path);
    let now = follow::follow(&then, LastStep::Adds, old, new)?;
    let pieces = merge::pieces(patch, (&then, old), (&now, new))?;
    let help = match pieces[..] {
        [] if now.len() > then.len() => format!("change the path to {}", pointer::spell_steps(&now)),
        [] => return None,
        _ => merge::advice(&pieces),
    };
    Some((Field::Path, "the update has rearranged what this patch adds to".to_owned(), help))
}

/// The field at fault, what has happened and the next step.
fn retargeting<'a>(
    action: &Action<'a>,
    old: &Value<'a>,
    new: &Value<'a>,
    arena: &'a Bump,
) -> Option<(Field, String, String)> {
    let [then, now] = [old, new].map(|root| Reach::of(action, root, arena));
    if then.len() != now.len() {
        return None;
    }
    then.iter().zip(&now).filter(|(then, now)| then.steps.len() == now.steps.len()).find_map(|(then, now)| {
        then.picks.iter().find_map(|&(depth, index)| {
            let (before, after) = (then.array(old, depth)?, now.array(new, depth)?);
            let meant = before.get(index)?;
            let element = now.element(depth);
            let help = match whereabouts(before, index, after) {
                Whereabouts::InPlace => return None,
                Whereabouts::Gone => "that element is gone, so remove the patch or choose another".to_owned(),
                Whereabouts::At(index) => {
                    let path = likeness::follow(&then.steps, old, new).map(|steps| pointer::spell_steps(&steps));
                    format!("change the path to {}", path.unwrap_or_else(|| now.corrected(depth, index)))
                }
            };
            let [was, is] = tell_apart(meant, after.get(index).unwrap_or(&Value::Null));
            let is = if index < after.len() { is } else { "past the end".to_owned() };
            Some((then.field, format!("{element} was {was} before the update, and is now {is}"), help))
        })
    })
}
