//! The master config, which names the lists of modifiers to run.

use std::ops::Range;

use crate::diagnostic::{Code, Diagnostic, Result, nearest};
use crate::edit::modifier::text_of;
use crate::json::Value;
use crate::pack::Phase;
use crate::pack::catalog::File;
use crate::pack::plan::{Plan, Script, ScriptKind};
use crate::pack::replay::Replay;

const MASTER: &str = "master/master.json";

/// A control file as the edits so far have left it, or one part of it.
pub(super) struct Control<'p, 'w> {
    plan: &'p Plan<'w>,
    pub script: Script<'w>,
    pub value: Value<'w>,
    /// A difficulty or a tempo of the default tree, whose details are not the user's concern.
    pub is_shipped: bool,
}

impl<'p, 'w> Control<'p, 'w> {
    fn read(plan: &'p Plan<'w>, file: &'w File, phase: Phase) -> Result<Self> {
        let arena = plan.workspace.arena();
        let edits = plan.edits_on(file);
        let text = plan.workspace.catalog.read(file, arena).map_err(|problem| *problem)?.text(arena);
        let mut replay = Replay::parse(plan, file, text, arena, ()).map_err(|problem| *problem)?;
        edits.iter().for_each(|&id| drop(replay.apply(id)));
        let is_shipped = plan.workspace.catalog.source(file).kind.is_default() && file.path != MASTER;
        Ok(Self {
            is_shipped,
            plan,
            script: Script::new(file.into(), ScriptKind::Modifiers, phase, text, edits.len()),
            value: replay.editor.root,
        })
    }

    /// Where a member's key stands in the saved file; failing that, where its object starts.
    pub fn span(&self, object: &Value, key: &str) -> Range<usize> {
        if let Some(span) = text_of(object).and_then(|text| self.script.source.span_of(text)) {
            return span;
        }
        let object = object.as_object();
        let mut members = object
            .and_then(|object| object.member(key))
            .into_iter()
            .chain(object.into_iter().flat_map(|object| object.iter()));
        members.find_map(|member| self.script.source.span_of(member.key)).unwrap_or(0..1)
    }

    pub fn blame(&self, problem: Diagnostic, object: &Value, key: &str) -> Diagnostic {
        problem.at(self.plan.locate(&self.script, self.span(object, key)))
    }

    /// The text under a key that must be there. `whose` names the object.
    pub fn required_text(&self, object: &Value<'w>, key: &str, whose: &str, example: &str) -> Result<&'w str> {
        let problem = |message, help, at| {
            self.blame(Diagnostic::error(Code::BadMasterConfig, message).with_help(help), object, at)
        };
        match (object.get(key), misspelling(object, key)) {
            (Some(value), _) => text_of(value).ok_or_else(|| {
                problem(
                    format!("`{key}` of {whose} must be a text, not {}", value.kind()),
                    format!("write \"{key}\": \"{example}\""),
                    key,
                )
            }),
            (None, Some(written)) => {
                Err(problem(format!("{whose} has no `{key}`"), format!("is `{written}` meant to be `{key}`?"), written))
            }
            (None, None) => {
                Err(problem(format!("{whose} has no `{key}`"), format!("add \"{key}\": \"{example}\""), key))
            }
        }
        .map_err(Into::into)
    }

    /// A warning if an optional key is absent but something like it is there.
    pub fn misspelt(&self, object: &Value<'w>, key: &str) -> Option<Diagnostic> {
        let written = misspelling(object, key).filter(|_| object.get(key).is_none())?;
        let warning = Diagnostic::warning(Code::UnknownField, format!("`{written}` is ignored"))
            .with_help(format!("did you mean `{key}`?"));
        Some(self.blame(warning, object, written))
    }
}

pub(super) fn misspelling<'w>(object: &Value<'w>, key: &str) -> Option<&'w str> {
    nearest(key, object.as_object()?.iter().map(|member| member.key))
}

/// The lists of entries in the order in which they run: difficulty, tempo, custom, then the loose files.
pub(super) fn lists<'p, 'w>(
    plan: &'p Plan<'w>,
    phase: Phase,
    problems: &mut Vec<Diagnostic>,
) -> Result<Vec<Control<'p, 'w>>> {
    let pack = &plan.workspace.pack;
    let master = plan.workspace.catalog.file(MASTER).map(|file| Control::read(plan, file, phase)).transpose()?;
    if let Some(master) = master.as_ref().filter(|master| master.value.as_object().is_none()) {
        let problem = Diagnostic::error(
            Code::BadMasterConfig,
            format!("the master config must be an object, not {}", master.value.kind()),
        );
        return Err(master
            .blame(problem.with_help("write { \"difficulty\": \"normal\", \"tempo\": \"normal\" }"), &master.value, "")
            .into());
    }
    let mut lists = Vec::new();
    for (key, overridden) in [("difficulty", &pack.difficulty), ("tempo", &pack.tempo)] {
        let (name, named_by) = match (overridden, &master) {
            (Some(name), _) => (name.as_str(), None),
            (None, Some(master)) => {
                (master.required_text(&master.value, key, "the master config", "normal")?, Some(master))
            }
            (None, None) => continue,
        };
        let file = plan.workspace.catalog.file(&format!("master/{key}/{name}.json")).ok_or_else(|| {
            let problem = unknown_choice(plan, key, name);
            named_by.into_iter().fold(problem, |problem, master| master.blame(problem, &master.value, key))
        })?;
        lists.push(Control::read(plan, file, phase)?);
    }
    if let Some(mut master) = master {
        problems.extend(master.misspelt(&master.value, "custom"));
        if let Some(custom) = master.value.get("custom").cloned() {
            if custom.as_array().is_none() {
                let problem = Diagnostic::error(
                    Code::BadMasterConfig,
                    format!("`custom` must be an array, not {}", custom.kind()),
                );
                return Err(master
                    .blame(problem.with_help("put [ ] around the entries"), &master.value, "custom")
                    .into());
            }
            master.value = custom;
            lists.push(master);
        }
    }
    for file in &plan.workspace.modifier_lists {
        lists.push(Control::read(plan, file, phase)?);
    }
    Ok(lists)
}

fn unknown_choice(plan: &Plan, key: &str, name: &str) -> Diagnostic {
    let files = plan.workspace.catalog.files_in(&format!("master/{key}"));
    let choices: Vec<_> = files.iter().filter_map(|file| file.name().strip_suffix(".json")).collect();
    let help = match nearest(name, choices.iter().copied()) {
        Some(meant) => format!("did you mean \"{meant}\"?"),
        None if choices.is_empty() => format!("add master/{key}/{name}.json to the default or the custom tree"),
        None => format!("choose one of {}", choices.join(", ")),
    };
    Diagnostic::error(Code::BadMasterConfig, format!("there is no {key} \"{name}\"")).with_help(help)
}
