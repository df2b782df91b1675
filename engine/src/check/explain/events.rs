//! Replays a file's chain, and keeps what concerns one value.

use std::ops::Range;

use bumpalo::Bump;

use super::history::{Event, EventOutcome, History, LibrarySetting};
use crate::check::JsonText;
use crate::check::reach::Reach;
use crate::diagnostic::{Diagnostic, Result, Severity};
use crate::edit::{ChangeKind, Field, Journal, Op, meant_key, path_not_found, pointer, steps_of};
use crate::json::{Step, Value, spell_pointer};
use crate::pack::catalog::File;
use crate::pack::dialect;
use crate::pack::plan::{Action, Edit, EditId, Plan, Status};
use crate::pack::provenance::track::{self, Entry, Place};
use crate::pack::provenance::{SettingTrails, descend};
use crate::pack::replay::Replay;

/// One edit's part in the replay.
struct Turn<'a> {
    id: EditId,
    /// Its changes in the list of all.
    changes: Range<usize>,
    /// What is to be said besides its changes.
    remark: Option<(EventOutcome, String)>,
    /// Where it was aimed.
    aims: Vec<Vec<Step<'a>>>,
}

/// A history with only its events and values filled in.
pub fn of(plan: &Plan, file: &File, pointer: Option<&str>) -> Result<History> {
    if pointer.is_none() && !file.path.ends_with(".json") {
        return Ok(History::default());
    }
    let arena = Bump::new();
    let text = plan.workspace.catalog.read(file, &arena).map_err(|problem| *problem)?.text(&arena);
    let saved = Replay::parse(plan, file, text, &arena, ()).map_err(|problem| *problem)?;
    let mut replay = saved.rehearsal(Journal::default());
    let mut entries = Vec::new();
    let turns: Vec<_> =
        aimed_at(plan, file).into_iter().map(|id| take_turn(plan, id, &mut replay, &mut entries)).collect();

    let slashed =
        pointer.filter(|text| !text.is_empty()).map(|text| format!("/{}", text.strip_prefix('/').unwrap_or(text)));
    let path = pointer::parse(&arena, arena.alloc_str(&slashed.unwrap_or_default()));
    let (first, last) = (&saved.editor.root, &replay.editor.root);
    let places = match [first, last].map(|root| pointer::find(root, path)) {
        [Some(_), None] => track::forward(&entries, steps_of(first, path)),
        _ => track::backward(&entries, steps_of(last, path)),
    };
    let mut trails = SettingTrails::new(plan);
    let events: Vec<_> = turns.iter().flat_map(|turn| turn.events(plan, &mut trails, &entries, &places)).collect();
    let value_at =
        |root, place: Option<&Place>| descend(root, place?.as_ref()?).filter(|_| pointer.is_some()).map(JsonText::of);
    let history = History {
        events,
        first: value_at(first, places.first()),
        last: value_at(last, places.last()),
        ..History::default()
    };
    // An insertion shifts even a place beyond the array's end.
    let was_never_there = history.first.is_none()
        && history.last.is_none()
        && history.events.iter().all(|event| event.outcome == EventOutcome::Shifted);
    if pointer.is_some() && was_never_there {
        let remark = path_not_found(last, path, Field::Path, None);
        let help = match meant_key(last, path) {
            Some(key) => format!("did you mean `{key}`?"),
            None => "shorten the pointer, or leave it out to see every edit to the file".to_owned(),
        };
        return Err(Diagnostic::error(remark.code, &remark.message).with_help(help).into());
    }
    Ok(history)
}

/// The file's chain, and the patches that would be in it if they ran.
fn aimed_at(plan: &Plan, file: &File) -> Vec<EditId> {
    let name = file.name().trim_end_matches(".json").to_lowercase();
    let would_run = |(id, edit): &(EditId, &Edit)| match (&edit.status, &edit.action) {
        (Status::Skipped(_) | Status::Failed(_), Action::Patch { patch, .. }) => patch.file.is_some_and(|written| {
            // Looking a target up lists folders, so most are ruled out by name.
            (written.ends_with('*') || written.to_lowercase().contains(&name))
                && plan.targets(plan.script(*id).asset, written).0.iter().any(|&target| std::ptr::eq(target, file))
        }),
        (Status::Skipped(_) | Status::Failed(_), Action::Library(entry)) => dialect::names(plan, entry, file),
        _ => false,
    };
    let mut ids: Vec<_> = plan.edits().filter(would_run).map(|(id, _)| id).collect();
    ids.extend(plan.edits_on(file));
    ids.sort_unstable();
    ids
}

fn take_turn<'a>(
    plan: &'a Plan<'a>,
    id: EditId,
    replay: &mut Replay<'_, 'a, Journal<'a>>,
    entries: &mut Vec<Entry<'a>>,
) -> Turn<'a> {
    let edit = plan.edit(id);
    let start = entries.len();
    let reaches = Reach::of(&edit.action, &replay.editor.root, replay.editor.arena);
    let remark = match &edit.status {
        Status::Skipped(reason) => Some((EventOutcome::Skipped, reason.to_string())),
        Status::Failed(remark) => Some((EventOutcome::Failed, remark.message.clone())),
        Status::Aimed { .. } => {
            let outcome = replay.apply(id);
            match outcome
                .remarks
                .into_iter()
                .filter(|remark| remark.severity == Severity::Error || outcome.applied == 0)
                .min_by_key(|remark| remark.severity)
            {
                Some(failure) => Some((EventOutcome::Failed, failure.message)),
                None if !replay.editor.observer.changes.is_empty() => None,
                None if outcome.applied > 0 => Some((EventOutcome::Applied, "it changes nothing".to_owned())),
                None => Some((EventOutcome::Skipped, "its keys lead to no value in this file".to_owned())),
            }
        }
    };
    let changes = &mut replay.editor.observer.changes;
    // A move that merges its value into another does not carry it whole.
    let is_carried = edit.patch().is_some_and(|patch| patch.op == Ok(Op::Move))
        && matches!(&changes[..], [arrival, _] if reaches.last().is_some_and(|to| to.steps.len() == arrival.at.len()));
    let mut source = reaches.first().filter(|_| is_carried).map(|reach| reach.steps.clone());
    entries.extend(changes.drain(..).map(|change| Entry { change, moved_from: source.take() }));
    Turn { id, changes: start..entries.len(), remark, aims: reaches.into_iter().map(|reach| reach.steps).collect() }
}

impl<'a> Turn<'a> {
    fn events(
        &self,
        plan: &Plan,
        trails: &mut SettingTrails,
        entries: &[Entry<'a>],
        places: &[Place<'a>],
    ) -> Vec<Event> {
        let mut events = Vec::new();
        for at in self.changes.clone() {
            let Some((steps, values)) = track::effect_on(&entries[at].change, [&places[at], &places[at + 1]]) else {
                continue;
            };
            let [before, after] = values.map(|value: Option<Value>| value.as_ref().map(JsonText::of));
            events.push(Event {
                before,
                after,
                settings: LibrarySetting::all(trails.behind_change(self.id, &entries[at].change, &steps)),
                ..self.event(plan, spell_pointer(&steps), EventOutcome::Applied, None)
            });
        }
        if let (Some(was), Some(now)) = (&places[self.changes.start], &places[self.changes.end])
            && was != now
        {
            let reason = Some(format!("it was at {}", spell_pointer(was)));
            let is_arrival =
                |entry: &Entry| entry.moved_from.is_some() || matches!(entry.change.kind, ChangeKind::Set { .. });
            match events.last_mut().filter(|_| entries[self.changes.clone()].iter().any(is_arrival)) {
                Some(event) => event.reason = reason,
                None => events.push(self.event(plan, spell_pointer(now), EventOutcome::Shifted, reason)),
            }
        }
        let overlaps = |place: &Vec<Step>| {
            place.is_empty() || self.aims.iter().any(|aim| aim.starts_with(place) || place.starts_with(aim))
        };
        if let Some((outcome, reason)) = &self.remark
            && places[self.changes.start].as_ref().is_some_and(overlaps)
        {
            let event = self.event(plan, plan.edit(self.id).path_text().to_owned(), *outcome, Some(reason.clone()));
            events.push(Event { settings: LibrarySetting::all(trails.behind(self.id, None)), ..event });
        }
        events
    }

    fn event(&self, plan: &Plan, pointer: String, outcome: EventOutcome, reason: Option<String>) -> Event {
        let script = plan.script(self.id);
        let edit = plan.edit(self.id);
        Event {
            mod_id: plan.owner(script.asset.file).to_owned(),
            location: plan.locate_edit(self.id, Field::Entry),
            index: edit.index,
            phase: script.phase,
            op: edit.op_name(),
            pointer,
            outcome,
            reason,
            before: None,
            after: None,
            settings: Vec::new(),
        }
    }
}
