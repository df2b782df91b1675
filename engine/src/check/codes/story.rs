//! How one code is made, or why it is not.

use bumpalo::Bump;
use serde::Serialize;

use super::absence::{self, AbsenceReason};
use crate::check::{Event, EventOutcome, JsonText};
use crate::diagnostic::Location;
use crate::edit::{Field, pointer};
use crate::json::{Step, Value, spell_pointer};
use crate::pack::documents::Documents;
use crate::pack::provenance::{Provenance, descend};
use crate::pack::replay::Replay;
use crate::registry::{Class, Entry, Origin, Place, Registry, Type, freeze, full_code, split_code};

/// How a code is made, or why it is not. It serialises as the command line's `"type":"code"` line.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[serde(tag = "type", rename = "code")]
#[non_exhaustive]
pub struct CodeHistory {
    /// `None` if the code does not exist.
    pub class: Option<Class>,
    /// With its domain.
    pub code: String,
    /// Its type's file, as `domain:path`. `None` if it does not exist, or is built into the game.
    pub asset: Option<String>,
    /// The mod that ships that file.
    #[serde(rename = "mod")]
    pub mod_id: Option<String>,
    /// The files that it inherits from, the nearest first.
    pub parents: Vec<String>,
    /// If a pointer was given: the value that its finished document has there.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub value: Option<JsonText>,
    /// The parts of its code, in order.
    #[serde(skip)]
    pub states: Vec<CodeState>,
    /// Every ByType table that its document has.
    #[serde(skip)]
    pub choices: Vec<TableChoice>,
    /// The edits that change its finished document. Their pointers and values are those of that document.
    #[serde(skip)]
    pub events: Vec<Event>,
    /// If it does not exist, why.
    #[serde(skip)]
    pub reasons: Vec<AbsenceReason>,
}

/// One part of a code. It serialises as the command line's `"type":"state"` line.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(tag = "type", rename = "state")]
#[non_exhaustive]
pub struct CodeState {
    /// The variant group's name.
    pub group: String,
    /// What the code has of that group.
    pub state: String,
    /// The world property file that lists the state, if the type does not.
    pub property: Option<String>,
    /// The mod that wrote the state.
    #[serde(rename = "mod")]
    pub mod_id: String,
    /// Where it did.
    #[serde(flatten)]
    pub location: Location,
}

/// What a ByType table does for one code. It serialises as the command line's `"type":"choice"` line.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(tag = "type", rename = "choice")]
#[non_exhaustive]
pub struct TableChoice {
    /// The value's place in the finished document.
    pub pointer: String,
    /// The table's own key, such as `shapeByType`.
    pub table: String,
    /// The first of its keys to match the code, if one does.
    pub key: Option<String>,
    /// What the finished document has at `pointer`.
    pub value: Option<JsonText>,
    /// The mod that wrote the key, or else the table.
    #[serde(rename = "mod")]
    pub mod_id: String,
    /// Where it did.
    #[serde(flatten)]
    pub location: Location,
}

pub fn of<'a>(
    documents: Documents<'a>,
    registry: &Registry<'a>,
    written: &str,
    pointer: Option<&str>,
) -> Vec<CodeHistory> {
    let code = full_code(written.trim(), "game");
    let find = |is_meant: &dyn Fn(&str) -> bool| -> Vec<_> {
        let entries =
            Class::ALL.into_iter().flat_map(|class| registry.entries(class).iter().map(move |one| (class, one)));
        let meant = entries.filter(|(_, entry)| is_meant(entry.code));
        meant.map(|(class, &entry)| history(documents, registry, class, entry, pointer)).collect()
    };
    let mut histories = find(&|other| other.eq_ignore_ascii_case(&code));
    if histories.is_empty() && !written.contains(':') {
        histories = find(&|other| split_code(other).1.eq_ignore_ascii_case(split_code(&code).1));
    }
    if histories.is_empty() {
        histories.push(CodeHistory {
            reasons: absence::reasons(documents, registry, &code),
            code,
            ..CodeHistory::default()
        });
    }
    histories
}

fn history<'a>(
    documents: Documents<'a>,
    registry: &Registry<'a>,
    class: Class,
    entry: Entry,
    pointer: Option<&str>,
) -> CodeHistory {
    let mut history = CodeHistory { class: Some(class), code: entry.code.to_owned(), ..CodeHistory::default() };
    let Some(of) = registry.type_of(entry) else { return history };
    history.asset = Some(of.asset.to_owned());
    history.mod_id = documents.find(of.asset).map(|asset| documents.plan.owner(asset.file).to_owned());
    history.parents = of.origins[1..].iter().map(|origin| origin.asset.to_owned()).collect();

    let arena = Bump::new();
    let assets = of.origins.iter().map(|origin| origin.asset).chain(of.property_assets());
    let provenance = |name| Some((name, Provenance::of(documents.plan, documents.find(name)?.file, &arena)));
    let provenances: Vec<_> = assets.filter_map(provenance).collect();
    let author = |place: &Place| {
        let origin = provenances.iter().find(|(asset, _)| *asset == place.asset)?.1.origin(&place.steps);
        Some((origin.mod_id.to_owned(), origin.location))
    };
    for part in of.parts(entry.variant) {
        history.states.extend(author(&of.place_of_state(part)).map(|(mod_id, location)| CodeState {
            group: part.name.to_owned(),
            state: part.state.to_owned(),
            property: part.property.map(|listed| listed.asset.to_owned()),
            mod_id,
            location,
        }));
    }
    let document = of.resolve(entry.variant, &registry.patterns, &arena).document;
    for choice in registry.view(of, &arena).root().only(arena.alloc([entry.variant])).choices() {
        history.choices.extend(author(&choice.place).map(|(mod_id, location)| TableChoice {
            pointer: spell_pointer(&choice.steps),
            table: choice.table.to_owned(),
            key: choice.key.map(str::to_owned),
            value: descend(&document, &choice.steps).map(JsonText::of),
            mod_id,
            location,
        }));
    }
    for origin in of.origins.iter().rev() {
        history.events.extend(events(documents, registry, of, entry.variant, origin.asset).unwrap_or_default());
    }
    if let Some(pointer) = pointer.map(|text| text.trim_matches('/')).filter(|text| !text.is_empty()) {
        let pointer = &*arena.alloc_str(&format!("/{pointer}"));
        let is_on_the_way = |other: &str| other.split('/').zip(pointer.split('/')).all(|(a, b)| a == b);
        history.choices.retain(|choice| is_on_the_way(&choice.pointer));
        history.events.retain(|event| is_on_the_way(&event.pointer));
        history.value = pointer::find(&document, pointer::parse(&arena, pointer)).map(JsonText::of);
    }
    history
}

/// Resolves the variant again after each edit of one of its files.
fn events(documents: Documents, registry: &Registry, of: &Type, variant: u32, asset: &str) -> Option<Vec<Event>> {
    let plan = documents.plan;
    let file = documents.find(asset)?.file;
    let arena = Bump::new();
    let text = plan.workspace.catalog.read(file, &arena).ok()?.text(&arena);
    let mut replay = Replay::parse(plan, file, text, &arena, ()).ok()?.rehearsal(());
    let mut events = Vec::new();
    let mut scratch = Bump::new();
    for &id in plan.edits_on(file) {
        scratch.reset();
        let resolve =
            |root| of.resolve_with(Origin { asset, home: of.home(), root }, variant, &registry.patterns, &scratch);
        let before = resolve(&*scratch.alloc(freeze(&scratch, &replay.editor.root)));
        replay.apply(id);
        let after = resolve(&*scratch.alloc(freeze(&scratch, &replay.editor.root)));
        let script = plan.script(id);
        let edit = plan.edit(id);
        compare(Some(&before), Some(&after), &mut Vec::new(), &mut |steps, before, after| {
            events.push(Event {
                mod_id: plan.owner(script.asset.file).to_owned(),
                location: plan.locate_edit(id, Field::Path),
                index: edit.index,
                phase: script.phase,
                op: edit.op_name(),
                pointer: spell_pointer(steps),
                outcome: EventOutcome::Applied,
                reason: None,
                settings: Vec::new(),
                before: before.map(JsonText::of),
                after: after.map(JsonText::of),
            });
        });
    }
    Some(events)
}

/// Reports the deepest places at which two values differ.
fn compare<'a>(
    before: Option<&Value<'a>>,
    after: Option<&Value<'a>>,
    steps: &mut Vec<Step<'a>>,
    report: &mut impl FnMut(&[Step], Option<&Value>, Option<&Value>),
) {
    let children: Vec<_> = match (before, after) {
        _ if before == after => return,
        (Some(old @ Value::Object(old_members)), Some(Value::Object(new_members))) => {
            let added = new_members.iter().filter(|member| old.get(member.key).is_none());
            old_members.iter().chain(added).map(|member| Step::Key(member.key)).collect()
        }
        (Some(Value::Array(old)), Some(Value::Array(new))) if old.len() == new.len() || new.starts_with(old) => {
            (0..new.len()).map(Step::Index).collect()
        }
        _ => return report(steps, before, after),
    };
    for step in children {
        steps.push(step);
        let [before, after] = [before, after].map(|parent| descend(parent?, &[step]));
        compare(before, after, steps, report);
        steps.pop();
    }
}
