//! Runs one file's two chains side by side, and notices where an index has come to mean another element.

use bumpalo::Bump;

use super::pairing::Pairing;
use super::{ValueChange, values};
use crate::check::reach::Reach;
use crate::diagnostic::{Code, Diagnostic};
use crate::edit::{Field, Remark, pointer};
use crate::json::Value;
use crate::pack::catalog::File;
use crate::pack::category::asset_name;
use crate::pack::plan::{Action, EditId, Plan};
use crate::pack::provenance::likeness::{Whereabouts, follow, tell_apart, whereabouts};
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
    let (plans, path) = ([pairing.before, pairing.after], paths[1]);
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

fn side_by_side<'a>(pairing: &'a Pairing<'a>, path: &str, mut old: Version<'a>, mut new: Version<'a>) -> Comparison {
    let (mut found, target, arena) = (Comparison::default(), asset_name(path), new.saved.editor.arena);
    for (position, &id) in new.edits.iter().enumerate() {
        let action = &pairing.after.edit(id).action;
        let earlier = pairing.earlier(id).and_then(|earlier| old.edits.binary_search(&earlier).ok());
        let is_worth_it = |&at: &usize| action.may_count_elements() && (at >= old.next || old.rewinds < MAX_REWINDS);
        let Some(earlier) = earlier.filter(is_worth_it) else { continue };
        let Some((field, message, help)) = retargeting(action, old.seek(earlier), new.seek(position), arena) else {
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
            let (meant, element) = (before.get(index)?, now.element(depth));
            let help = match whereabouts(before, index, after) {
                Whereabouts::InPlace => return None,
                Whereabouts::Gone => "that element is gone, so remove the patch or choose another".to_owned(),
                Whereabouts::At(index) => {
                    let path = follow(&then.steps, old, new).map(|steps| pointer::spell_steps(&steps));
                    format!("change the path to {}", path.unwrap_or_else(|| now.corrected(depth, index)))
                }
            };
            let [was, is] = tell_apart(meant, after.get(index).unwrap_or(&Value::Null));
            let is = if index < after.len() { is } else { "past the end".to_owned() };
            Some((then.field, format!("{element} was {was} before the update, and is now {is}"), help))
        })
    })
}
