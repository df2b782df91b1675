//! Turns a definition's `patches` into edits, with the settings' values filled in.

use std::sync::LazyLock;

use ahash::{AHashMap, AHashSet};
use regex::Regex;
use strum::{EnumIter, IntoEnumIterator, IntoStaticStr, VariantNames};

use super::definition::{Definition, field, members};
use super::settings::Settings;
use crate::diagnostic::{Code, Diagnostic, nearest};
use crate::edit::library::{CONFIG_TRUTH, Entry, Formula, FormulaError, Library, Path, ResultKind, Task, UsedSetting};
use crate::edit::{Action, Field, FieldSpans, Remark};
use crate::json::{Member, Value};
use crate::pack::Side;
use crate::pack::category::asset_path;
use crate::pack::dialect::library_targets::{self, Targets};
use crate::pack::plan::{Edit, Plan, Skip, Status};
use crate::pack::source::digest;

/// `(condition) ? yes : no`
static CHOICE: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"\((.+)\) \? (.+) : (.+)").expect("the pattern is valid"));

/// In the order in which they run on one target.
#[derive(Clone, Copy, PartialEq, Eq, EnumIter, IntoStaticStr, VariantNames)]
#[strum(serialize_all = "lowercase")]
enum Kind {
    Boolean,
    Number,
    Float,
    Integer,
    Const,
    String,
    Other,
}

/// Why an entry does not run.
enum NotRun {
    KeepsValue,
    Fails(Remark),
    /// The library drops every entry for the target.
    FailsTarget(Remark),
}

pub(super) fn edits<'w>(
    definition: &Definition<'_, 'w>,
    settings: &Settings<'w>,
    is_original: bool,
    problems: &mut Vec<Diagnostic>,
) -> Vec<Edit<'w>> {
    let patches = field(&definition.root, "patches").unwrap_or(&Value::Null);
    let mut by_target = AHashMap::<_, Vec<_>>::new();
    for kind in Kind::iter() {
        for target in patches.get(kind.into()).into_iter().flat_map(members) {
            by_target
                .entry(target.key)
                .or_default()
                .extend(members(&target.value).map(|entry| (kind, target.key, entry)));
        }
    }
    for group in members(patches).filter(|group| !Kind::VARIANTS.contains(&group.key)) {
        let help = nearest(group.key, Kind::VARIANTS.iter().copied()).map_or_else(
            || format!("use one of {}", Kind::VARIANTS.join(", ")),
            |meant| format!("did you mean `{meant}`?"),
        );
        let problem =
            Diagnostic::warning(Code::UnknownField, format!("ConfigLib ignores the patches under `{}`", group.key));
        problems.push(definition.blame(problem.with_help(help), group.key));
    }
    let mut edits = Vec::new();
    let mut targets = Targets::default();
    for target in members(patches).flat_map(|group| members(&group.value)) {
        let Some(entries) = by_target.remove(target.key) else { continue };
        let status = aim(definition.plan, &mut targets, target.key);
        // Patch files have been read by the time of the second run.
        let runs_twice = is_original
            && definition.plan.workspace.pack.side == Side::Client
            && matches!(status, Status::Aimed { files, .. } if !files.iter().all(|file| library_targets::holds_patches(file)));
        let lowering = Lowering { definition, settings, runs_twice };
        add_target(
            entries.into_iter().map(|(kind, target, member)| lowering.entry(kind, target, member)).collect(),
            status,
            &mut edits,
        );
    }
    edits
}

/// The edits of one target, each with why it does not run.
fn add_target<'w>(entries: Vec<(Edit<'w>, Option<NotRun>)>, mut status: Status<'w>, edits: &mut Vec<Edit<'w>>) {
    let is_dropped = entries.iter().any(|(_, halt)| matches!(halt, Some(NotRun::FailsTarget(_))));
    for (edit, halt) in entries {
        let status = match halt {
            _ if matches!(status, Status::Skipped(_)) => status.clone(),
            Some(NotRun::Fails(remark) | NotRun::FailsTarget(remark)) => Status::Failed(Box::new(remark)),
            _ if is_dropped => Status::Skipped(Skip::TargetDropped),
            Some(NotRun::KeepsValue) => Status::Skipped(Skip::KeepsValue),
            // What is wrong with the target is said once.
            None if !matches!(status, Status::Aimed { missing: [], .. }) => {
                std::mem::replace(&mut status, Status::Skipped(Skip::TargetDropped))
            }
            None => status.clone(),
        };
        edits.push(Edit { index: edits.len(), status, ..edit });
    }
}

fn aim<'w>(plan: &Plan<'w>, targets: &mut Targets<'w>, written: &str) -> Status<'w> {
    let name = written.to_lowercase();
    // A definition has no `dependsOn`, so this is how it patches an optional mod.
    if let Some((domain, _)) = name.trim_start_matches('@').split_once(':')
        && domain.bytes().all(|byte| byte.is_ascii_alphanumeric())
        && !plan.workspace.has_mod(domain)
        && plan.workspace.catalog.folder(asset_path(domain, "").trim_end_matches('/')).is_none()
    {
        return Status::Skipped(Skip::ModAbsent(plan.workspace.arena().alloc_str(domain)));
    }
    let Some(pattern) = written.strip_prefix('@') else { return library_targets::single(plan, &name) };
    match targets.matching(plan, pattern, Library::Config) {
        Ok(matched) if matched.files.is_empty() && library_targets::is_on_other_side(plan, &name) => {
            Status::Skipped(Skip::TargetOnOtherSide)
        }
        Ok(matched) => Status::Aimed { files: matched.files, missing: &[] },
        Err(problem) => {
            let help = "correct it; only a pattern that starts with `@@` is one";
            Status::Failed(Box::new(Remark::error(Code::BadRegex, Field::File, problem, help)))
        }
    }
}

struct Lowering<'l, 'w> {
    definition: &'l Definition<'l, 'w>,
    settings: &'l Settings<'w>,
    runs_twice: bool,
}

impl<'w> Lowering<'_, 'w> {
    /// The edit has no index and no status yet.
    fn entry(&self, kind: Kind, target: &'w str, member: &Member<'w>) -> (Edit<'w>, Option<NotRun>) {
        let mut spans = FieldSpans::default();
        let texts =
            [(Field::Entry, target), (Field::Entry, member.key), (Field::File, target), (Field::Path, member.key)];
        for (field, text) in texts.into_iter().chain(member.value.as_str().map(|text| (Field::Value, text))) {
            if let Some(span) = self.definition.span_of(text) {
                spans.set(field, span);
            }
        }
        let mut entry = Entry::new(kind.into(), target, Path::parse(member.key, Library::Config), spans);
        let halt = self.task(kind, &member.value, &mut entry.settings).map(|task| entry.task = task).err();
        let mut seen = AHashSet::new();
        entry.settings.retain(|used| seen.insert(used.code));
        let digest = digest(format!("{target:?} {:?} {:?}", member.key, entry.task).as_bytes());
        let action = Action::Library(Box::new(entry));
        let status = Status::Skipped(Skip::Disabled);
        (Edit { index: 0, action, status, assumed: None, digest }, halt)
    }

    fn task(&self, kind: Kind, written: &Value<'w>, used: &mut Vec<UsedSetting<'w>>) -> Result<Task<'w>, NotRun> {
        if kind == Kind::Const {
            return Ok(Task::Set(written.clone()));
        }
        let text = written.as_str().ok_or_else(|| {
            let message = format!("ConfigLib needs a text here, not {}", written.kind());
            NotRun::Fails(Remark::error(
                Code::WrongKind,
                Field::Value,
                message,
                "put it in quotes, or move it under `const`",
            ))
        })?;
        let text = self.choose(text, used)?;
        let kind = match kind {
            Kind::Boolean => ResultKind::Boolean,
            Kind::Number | Kind::Float => ResultKind::Float,
            Kind::Integer => ResultKind::Integer,
            _ => return self.named_value(kind, text, used).map(Task::Set),
        };
        match self.compile(text, used) {
            Ok(formula) => Ok(Task::Calculate { formula, kind, runs_twice: self.runs_twice }),
            Err(error @ FormulaError::Syntax(_)) => Err(self.fail_target(&error)),
            Err(error) => Err(NotRun::Fails(self.remark(&error, "ConfigLib drops this entry"))),
        }
    }

    fn named_value(&self, kind: Kind, text: &'w str, used: &mut Vec<UsedSetting<'w>>) -> Result<Value<'w>, NotRun> {
        let setting = self.settings.get(text).map(|setting| &setting.current);
        match setting.filter(|setting| kind == Kind::Other || setting.value.as_str().is_some()) {
            _ if text == "value" => Err(NotRun::KeepsValue),
            Some(setting) => {
                used.push(setting.clone());
                Ok(setting.value.clone())
            }
            None if kind == Kind::String => Ok(Value::String(text)),
            None => {
                let help = nearest(text, self.settings.codes()).map_or_else(
                    || "name a setting or a constant by its code".to_owned(),
                    |meant| format!("did you mean `{meant}`?"),
                );
                Err(NotRun::Fails(Remark::error(
                    Code::BadDefinition,
                    Field::Value,
                    format!("there is no setting `{text}`"),
                    help,
                )))
            }
        }
    }

    fn choose(&self, text: &'w str, used: &mut Vec<UsedSetting<'w>>) -> Result<&'w str, NotRun> {
        let Some(captures) = text.contains(") ? ").then(|| CHOICE.captures(text)).flatten() else { return Ok(text) };
        let (_, [condition, yes, no]) = captures.extract();
        let number = self.compile(condition, used).and_then(|formula| match formula.uses_value() {
            true => Err(FormulaError::UnknownName("value".to_owned())),
            false => formula.evaluate(0.0, CONFIG_TRUTH),
        });
        Ok(if number.map_err(|error| self.fail_target(&error))?.abs() > 0.0 { yes } else { no })
    }

    fn compile(&self, text: &str, used: &mut Vec<UsedSetting<'w>>) -> Result<Formula, FormulaError> {
        Formula::compile(text, |code| {
            let setting = self.settings.get(code)?;
            let number = setting.number()?;
            used.push(setting.current.clone());
            Some(number.unwrap_or(0.0))
        })
    }

    fn remark(&self, error: &FormulaError, effect: &str) -> Remark {
        let visible = self.settings.all.iter().filter(|setting| setting.number().is_some());
        let help = error.help(visible.map(|setting| setting.current.code));
        Remark::error(Code::BadFormula, Field::Value, format!("{effect}, because {}", error.message()), help)
    }

    fn fail_target(&self, error: &FormulaError) -> NotRun {
        NotRun::FailsTarget(self.remark(error, "ConfigLib drops all of this mod's entries for this target"))
    }
}
