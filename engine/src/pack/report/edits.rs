//! Diagnostics about single edits.

use crate::diagnostic::{Code, Diagnostic, EditEntry};
use crate::edit::{Field, Remark};
use crate::pack::category::asset_name;
use crate::pack::plan::{EditId, Plan};

/// Gives a remark its mod and its place. `target` is an output path.
pub fn diagnose(plan: &Plan, id: EditId, target: Option<&str>, remark: Remark) -> Diagnostic {
    let script = plan.script(id);
    let edit = plan.edit(id);
    let target = target.map(asset_name);
    let mut message = match (edit.modifier(), &target) {
        (Some(_), Some(target)) => format!("entry {} on {target}: {}", edit.index, remark.message),
        (None, Some(target)) => format!("in {target}, {}", remark.message),
        (_, None) => remark.message,
    };
    if script.origins.is_some() {
        message += &format!(" (entry {} of this file, as other patches left it)", edit.index);
    }
    let mut problem = Diagnostic::new(remark.severity, remark.code, message).with_help(remark.help);
    problem.target = target;
    problem.facts.edit = Some(entry_of(plan, id));
    problem.in_mod(plan.owner(script.asset.file)).at(plan.locate_edit(id, remark.field))
}

pub fn entry_of(plan: &Plan, id: EditId) -> EditEntry {
    let script = plan.script(id);
    let edit = plan.edit(id);
    EditEntry { file: script.asset.file.path.clone(), index: edit.index, span: script.span(edit, Field::Entry) }
}

/// A line in the words of Patch Wars' log.
pub(super) fn note(plan: &Plan, id: EditId, code: Code, text: String) -> Diagnostic {
    let script = plan.script(id);
    Diagnostic::note(code, format!("Patch {} in {}: {text}", plan.edit(id).index, asset_name(script.asset.path)))
        .in_mod(plan.owner(script.asset.file))
        .at(plan.locate_edit(id, Field::Entry))
}

pub fn query_note(plan: &Plan, id: EditId, target: &str, pointers: &[String]) -> Diagnostic {
    let query = plan.edit(id).path_text();
    let text = format!("Found {} paths using supplied JPath ({query}): {}", pointers.len(), pointers.join(", "));
    note(plan, id, Code::QueryMatches, text).with_target(asset_name(target))
}
