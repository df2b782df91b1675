//! Turns a correction of an asset's text into patches, so that nobody's asset is copied.

use bumpalo::Bump;

use crate::check::follow::{LastStep, follow, open};
use crate::diagnostic::Replacement;
use crate::edit::patch::rewrite::{self, quoted};
use crate::edit::patch::{BOTH_SIDES, SERVER};
use crate::edit::pointer;
use crate::json::{self, Dialect, Step, Value};
use crate::pack::catalog::File;
use crate::pack::category::{Category, asset_name, split_asset};
use crate::pack::plan::Plan;

/// `None` if no patch can say it, or if other patches leave no trace of the place.
pub fn as_patches(plan: &Plan, file: &File, replacements: &[Replacement]) -> Option<Vec<String>> {
    let path = plan.assets.real_path(file);
    // The game lower-cases a patch's `file`, so no patch reaches a name with capitals.
    if path.contains(char::is_uppercase) {
        return None;
    }
    let arena = Bump::new();
    let text = plan.workspace.catalog.read(file, &arena).ok()?.text(&arena);
    let corrected = arena.alloc_str(&rewrite::apply(text, &replacements.iter().collect::<Vec<_>>()));
    let corrected = json::parse(&arena, corrected, Dialect::Game).ok()?.root;
    let mut finished = open(plan, file, &arena)?;
    let saved = finished.editor.root.clone();
    for &id in plan.edits_on(file) {
        finished.apply(id);
    }
    let mut changes = Vec::new();
    differences(&saved, &corrected, &mut Vec::new(), &mut changes);
    let side = match Category::of(split_asset(path)?.1, plan.workspace.loader)?.sides {
        BOTH_SIDES => "universal",
        SERVER => "server",
        _ => "client",
    };
    let entry = |(steps, value): &(Vec<Step>, &Value)| {
        let pointer = pointer::spell_steps(&follow(steps, LastStep::Picks, &saved, &finished.editor.root)?);
        let file = quoted(&asset_name(path));
        let pointer = quoted(&pointer);
        Some(format!(r#"{{ "file": {file}, "side": "{side}", "op": "replace", "path": {pointer}, "value": {value} }}"#))
    };
    changes.iter().map(entry).collect::<Option<Vec<_>>>().filter(|entries| !entries.is_empty())
}

/// The smallest values of `new` that differ from `old`. A container whose keys or length differ counts whole.
fn differences<'v, 'a>(
    old: &Value<'a>,
    new: &'v Value<'a>,
    steps: &mut Vec<Step<'a>>,
    found: &mut Vec<(Vec<Step<'a>>, &'v Value<'a>)>,
) {
    let (before, after) = (children(old), children(new));
    let has_same_shape =
        old.kind() == new.kind() && before.iter().map(|(step, _)| step).eq(after.iter().map(|(step, _)| step));
    if !(old.is_container() && has_same_shape) {
        found.extend((old != new).then(|| (steps.clone(), new)));
        return;
    }
    for ((step, old), (_, new)) in before.into_iter().zip(after) {
        steps.push(step);
        differences(old, new, steps, found);
        steps.pop();
    }
}

fn children<'v, 'a>(value: &'v Value<'a>) -> Vec<(Step<'a>, &'v Value<'a>)> {
    let elements = (0..).map(Step::Index).zip(value.as_array().unwrap_or_default());
    let members = value.as_object().into_iter().flat_map(|object| object.iter());
    elements.chain(members.map(|member| (Step::Key(member.key), &member.value))).collect()
}
