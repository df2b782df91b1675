//! Where the game would lose or corrupt patches, a build does what their author meant. The player has the game, so
//! here each such place becomes an error that begins with what will really happen.

use super::known_mods::KnownMods;
use crate::diagnostic::{Cause, Code, Diagnostic, Severity};
use crate::edit::{Action, Op};
use crate::pack::plan::{EditId, ScriptKind};

pub fn state(known: &KnownMods, id: Option<EditId>, problem: &mut Diagnostic) {
    // Only packmill ever runs the pack's own patches.
    if id.is_some_and(|id| known.is_the_packs_own(id)) {
        return;
    }
    let stopped = id.filter(|&id| stops_the_loader(known, id, problem.code)).map(|id| known.plan.script(id).kind);
    if stopped.is_some() || problem.code == Code::UnknownCategory {
        problem.cause = Some(Cause::LoaderStops);
    }
    let effect = match problem.code {
        _ if stopped == Some(ScriptKind::PatchWars) => "the game will apply no later patch of this phase, of any mod",
        _ if stopped.is_some() => "the game will apply no patch of any mod",
        Code::UnknownCategory => "the game will lose every mod's later compatibility files",
        Code::NeedsPatchwars => "the game will not run this mod's patches as they are written",
        Code::MoveShift => "the game will delete the wrong element",
        Code::IndexShift => "the game will patch the wrong elements",
        Code::KeyEscape | Code::RootMatch => "the game will not patch what this query matches",
        Code::SharedValue | Code::UseValue => "the game will write a wrong value",
        Code::TwoNames => "the game will lose some of the patches to this file",
        _ => return,
    };
    problem.severity = Severity::Error;
    problem.message = format!("{effect}: {}", problem.message);
}

/// Whether the problem is one on which the original loader throws an exception.
fn stops_the_loader(known: &KnownMods, id: EditId, code: Code) -> bool {
    let script = known.plan.script(id);
    let Some(Action::Patch { patch, setting }) = script.edits.get(id.edit as usize).map(|edit| &edit.action) else {
        return false;
    };
    match code {
        // Patch Wars passes over an entry that has no `file`.
        Code::MalformedPatch => script.kind == ScriptKind::Game || patch.blank || patch.file.is_some(),
        Code::MissingField if patch.path.is_none() => script.kind == ScriptKind::Game,
        Code::MissingField => patch.op.is_ok_and(Op::has_source) && patch.from.is_none(),
        Code::UseValue => setting.as_ref().and_then(|setting| setting.as_str()).is_some_and(|text| text.contains('"')),
        _ => false,
    }
}
