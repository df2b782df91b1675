//! Reads a list of entries as the edits so far have left it.

use crate::diagnostic::{Code, Diagnostic, SourceText};
use crate::edit::patch::Rejection;
use crate::edit::{Field, FieldSpans};
use crate::json::Value;
use crate::pack::Phase;
use crate::pack::plan::{Asset, Plan, Script, ScriptKind};
use crate::pack::replay::Replay;

/// A script with no edits yet, and the text to decode them from. That is empty if the file cannot be read.
pub fn script<'w>(plan: &Plan<'w>, asset: Asset<'w>, kind: ScriptKind, phase: Phase) -> (Script<'w>, &'w str) {
    script_of(plan, asset, kind, phase, plan.workspace.read_text(asset.file, plan.workspace.arena()))
}

/// The same for a file that has been read.
pub fn script_of<'w>(
    plan: &Plan<'w>,
    asset: Asset<'w>,
    kind: ScriptKind,
    phase: Phase,
    saved: Result<&'w str, Box<Diagnostic>>,
) -> (Script<'w>, &'w str) {
    let arena = plan.workspace.arena();
    let edits = plan.edits_on(asset.file);
    let mut text = saved.as_ref().copied().unwrap_or_default();
    let mut script = Script::new(asset, kind, phase, text, edits.len());
    script.rejection = saved.err();
    if !edits.is_empty()
        && let Ok(mut replay) = Replay::parse(plan, asset.file, text, arena, ())
        && edits.iter().map(|&id| replay.apply(id).applied).sum::<usize>() > 0
    {
        let entries = replay.editor.root.as_array().unwrap_or_default();
        script.origins = Some(entries.iter().map(|entry| origin(&script.source, entry)).collect());
        text = arena.alloc_str(&replay.editor.root.to_string());
    }
    (script, text)
}

/// Whether edits have been chained to a script's file since it was read.
pub fn is_stale(plan: &Plan, script: &Script) -> bool {
    plan.edits_on(script.asset.file).len() > script.edits_seen
}

/// An edited entry's keys are still slices of the saved file, unless another patch supplied the whole entry.
fn origin(saved: &SourceText, entry: &Value) -> FieldSpans {
    let mut spans = FieldSpans::default();
    if let Some(key) = entry.as_object().and_then(|entry| entry.iter().find_map(|member| saved.span_of(member.key))) {
        spans.set(Field::Entry, key);
    }
    spans
}

/// Widens each origin, which is one key at first, to the fields of the `saved` entry that holds that key.
pub fn widen_origins(script: &mut Script, saved: impl Iterator<Item = FieldSpans>) {
    let Some(origins) = &mut script.origins else { return };
    let saved: Vec<_> = saved.collect();
    for origin in origins.iter_mut().filter(|origin| !origin.get(Field::Entry).is_empty()) {
        let key = origin.get(Field::Entry).start;
        *origin =
            saved.get(saved.partition_point(|spans| spans.get(Field::Entry).end <= key)).copied().unwrap_or(*origin);
    }
}

pub fn rejected(plan: &Plan, script: &Script, rejection: Rejection) -> Diagnostic {
    let Rejection { code, message, help, span, entry } = rejection;
    let (span, state) = match &script.origins {
        Some(origins) => (
            entry.and_then(|at| origins.get(at)).map_or(0..0, |spans| spans.get(Field::Entry)),
            " as other patches left it",
        ),
        None => (span, ""),
    };
    let message =
        if code == Code::LibraryAbort { message } else { format!("no patch of this file{state} runs: {message}") };
    Diagnostic::error(code, message).with_help(help).in_mod(plan.owner(script.asset.file)).at(plan.locate(script, span))
}
