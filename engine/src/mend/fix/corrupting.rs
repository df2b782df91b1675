//! Rewrites a patch that the game would get wrong as plain ones that do what it means.

use bumpalo::Bump;

use crate::check::follow::{entry_text, open};
use crate::diagnostic::Replacement;
use crate::edit::patch::Path;
use crate::edit::patch::rewrite::{EntryText, quoted};
use crate::edit::{Change, ChangeKind, Journal, pointer};
use crate::json::Value;
use crate::pack::category::asset_name;
use crate::pack::plan::{EditId, Plan, Status};

/// One entry for each change that the patch makes to each of its files. A move stays a copy, so that it carries
/// whatever it finds under other world settings.
pub fn spell_out(plan: &Plan, id: EditId) -> Option<Replacement> {
    let (entry, patch) = entry_text(plan, id)?;
    let Status::Aimed { files, missing: [] } = plan.edit(id).status else { return None };
    if patch.condition.is_some_and(|condition| condition.use_value) {
        return None;
    }
    let mut entries = Vec::new();
    for file in files {
        let arena = Bump::new();
        let mut before = open(plan, file, &arena)?;
        for &earlier in plan.edits_on(file).iter().take_while(|&&earlier| earlier < id) {
            before.apply(earlier);
        }
        let mut watched = before.rehearsal(Journal::default());
        watched.apply(id);
        let mut shared = Vec::from_iter((files.len() > 1).then(|| entry.set("file", &quoted(&asset_name(&file.path)))));
        shared.extend(entry.has("pathAppend").then(|| entry.set("pathAppend", &quoted(""))));
        let mut changes = &watched.editor.observer.changes[..];
        if let (Some(Path::Pointer(_)), [.., removal]) = (&patch.path, changes) {
            entries.push(entry.with(&[&shared[..], &[entry.set("op", &quoted("copy"))]].concat()));
            changes = std::slice::from_ref(removal);
        }
        entries.extend(changes.iter().map(|change| entry.with(&[shared.clone(), plain(&entry, change)].concat())));
    }
    (!entries.is_empty()).then(|| entry.replace_by(&entries))
}

fn plain(entry: &EntryText, change: &Change) -> Vec<Replacement> {
    let (op, value) = match &change.kind {
        ChangeKind::Set { old: Some(_), new } => ("replace", Some(new.to_string())),
        ChangeKind::Set { old: None, new } => ("add", Some(new.to_string())),
        ChangeKind::Inserted(elements) => ("addeach", Some(Value::Array(elements).to_string())),
        ChangeKind::Removed(_) => ("remove", None),
    };
    let path = pointer::spell_steps(&change.at);
    let mut replacements = vec![entry.set("op", &quoted(op)), entry.set("path", &quoted(&path))];
    replacements.extend(value.map(|value| entry.set("value", &value)));
    replacements
}
