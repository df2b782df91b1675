//! Decides whether a patch runs at all: `enabled`, `side`, `condition` and `dependsOn`.

use std::fmt;

use ahash::AHashMap;

use super::{Fate, Plan};
use crate::diagnostic::{Code, Diagnostic, Result};
use crate::edit::patch::{BOTH_SIDES, Patch};
use crate::edit::{Field, Remark};
use crate::json::{self, Dialect, Value};
use crate::pack::Setting;
use crate::pack::category::Category;
use crate::pack::workspace::Workspace;

/// Each world setting as a value, and as the text that `isValue` is compared with.
pub(super) type Settings<'w> = AHashMap<&'w str, (Value<'w>, &'w str)>;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Skip<'w> {
    Disabled,
    OtherSide,
    /// The game skips `side: null` on both sides unless the target is on both.
    NullSide,
    Unset {
        setting: &'w str,
    },
    Differs {
        setting: &'w str,
        wanted: &'w str,
        actual: &'w str,
    },
    ModAbsent(&'w str),
    ModPresent(&'w str),
}

impl fmt::Display for Skip<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Disabled => f.write_str("it is disabled"),
            Self::OtherSide => f.write_str("it is for the other side"),
            Self::NullSide => f.write_str("its `side` is null, and its target exists on one side only"),
            Self::Unset { setting } => write!(f, "the world setting `{setting}` is not set"),
            Self::Differs { setting, wanted, actual } => {
                write!(f, "the world setting `{setting}` is \"{actual}\", not \"{wanted}\"")
            }
            Self::ModAbsent(id) => write!(f, "it depends on `{id}`, which is not loaded"),
            Self::ModPresent(id) => write!(f, "it is only for packs without `{id}`"),
        }
    }
}

pub(super) fn settings<'w>(workspace: &'w Workspace) -> Result<Settings<'w>> {
    let arena = workspace.arena();
    let read = |(key, setting): (&'w String, &'w Setting)| {
        let value = match setting {
            Setting::Text(text) => Value::String(text),
            Setting::Json(text) => {
                json::parse(arena, text, Dialect::Game).map(|document| document.root).map_err(|error| {
                    Diagnostic::error(
                        Code::BadSetting,
                        format!("the world setting `{key}` is not JSON: {}", error.message()),
                    )
                    .with_help(format!("for a text, write {key}={text} with no colon"))
                })?
            }
        };
        let text = value.as_str().unwrap_or_else(|| arena.alloc_str(&value.to_string()));
        Ok((key.as_str(), (value, text)))
    };
    workspace.pack.world_config.iter().map(read).collect()
}

/// For a patch that runs, the world setting that stands in for its value, if one does.
pub(super) fn admit<'w>(plan: &Plan<'w>, patch: &Patch<'w>) -> Result<Option<Value<'w>>, Fate<'w>> {
    if patch.blank {
        return Err(malformed(Field::Entry, "there is no entry here", "remove the `null` or the doubled comma"));
    }
    if !patch.enabled {
        return Err(Fate::Skipped(Skip::Disabled));
    }
    side(plan.workspace, patch)?;
    if patch.patch_wars {
        dependencies(plan.workspace, patch)?;
        condition(plan, patch)
    } else {
        let setting = condition(plan, patch)?;
        dependencies(plan.workspace, patch).map(|()| setting)
    }
}

/// An entry on which the original loaders throw an exception.
pub(super) fn malformed<'w>(field: Field, problem: &str, help: &str) -> Fate<'w> {
    let message = format!("{problem}; packmill carries on, but the game would drop other mods' patches too");
    Fate::Failed(Box::new(Remark::error(Code::MalformedPatch, field, message, help)))
}

fn side<'w>(workspace: &Workspace, patch: &Patch) -> Result<(), Fate<'w>> {
    let sides = match patch.sides {
        Some(sides) => sides,
        None => {
            let file = patch.file.unwrap_or_default().to_lowercase();
            let category = Category::of(file.split_once(':').map_or(&*file, |(_, path)| path), workspace.loader);
            let problem = "`side` is null, and `file` is in no asset category that could decide it";
            let sides =
                category.ok_or_else(|| malformed(Field::File, problem, "give a `side`, or leave it out"))?.sides;
            if sides != BOTH_SIDES && !patch.patch_wars {
                return Err(Fate::Skipped(Skip::NullSide));
            }
            sides
        }
    };
    if sides == BOTH_SIDES || sides == workspace.pack.side.bit() { Ok(()) } else { Err(Fate::Skipped(Skip::OtherSide)) }
}

fn condition<'w>(plan: &Plan<'w>, patch: &Patch<'w>) -> Result<Option<Value<'w>>, Fate<'w>> {
    let Some(condition) = patch.condition else { return Ok(None) };
    let setting = condition
        .when
        .ok_or_else(|| malformed(Field::Condition, "the condition has no `when`", "name a world setting in `when`"))?;
    let (value, actual) = plan.settings.get(setting).ok_or(Fate::Skipped(Skip::Unset { setting }))?;
    if condition.use_value {
        return Ok(Some(value.clone()));
    }
    let wanted = condition.is_value.ok_or_else(|| {
        malformed(Field::Condition, "the condition has no `isValue`", "add `isValue` or `useValue: true`")
    })?;
    if wanted.to_lowercase() == actual.to_lowercase() {
        Ok(None)
    } else {
        Err(Fate::Skipped(Skip::Differs { setting, wanted, actual }))
    }
}

fn dependencies<'w>(workspace: &Workspace, patch: &Patch<'w>) -> Result<(), Fate<'w>> {
    if patch.depends_on.iter().any(|item| item.is_none_or(|item| item.mod_id.is_none() && patch.patch_wars)) {
        return Err(malformed(
            Field::DependsOn,
            "an item of `dependsOn` names no mod",
            "write each as { modid: \"name\" }",
        ));
    }
    let is_loaded = |id: Option<&str>| id.is_some_and(|id| workspace.has_mod(id));
    match patch.depends_on.iter().flatten().find(|item| is_loaded(item.mod_id) == item.invert) {
        Some(item) if item.invert => Err(Fate::Skipped(Skip::ModPresent(item.mod_id.unwrap_or_default()))),
        Some(item) => Err(Fate::Skipped(Skip::ModAbsent(item.mod_id.unwrap_or_default()))),
        None => Ok(()),
    }
}
