//! Decides whether a patch runs at all: `enabled`, `side`, `condition` and `dependsOn`.

use super::rules::Rules;
use crate::diagnostic::Code;
use crate::edit::patch::{BOTH_SIDES, Patch};
use crate::edit::{Field, Remark};
use crate::json::Value;
use crate::pack::Loader;
use crate::pack::category::Category;
use crate::pack::plan::{Plan, Skip, Status};

#[derive(Clone, Copy)]
pub(super) struct Gate<'p, 'w> {
    pub plan: &'p Plan<'w>,
    pub rules: Rules,
}

/// The terms on which a patch runs.
#[derive(Default)]
pub(super) struct Admission<'w> {
    /// The world setting that stands in for its value.
    pub setting: Option<Value<'w>>,
    /// The unset world setting that is taken to be on.
    pub assumed: Option<&'w str>,
}

/// An entry on which the original loaders throw an exception.
pub(super) fn malformed<'w>(field: Field, problem: &str, help: &str) -> Status<'w> {
    let message = format!("{problem}, and the game's loader stops on that");
    Status::Failed(Box::new(Remark::error(Code::MalformedPatch, field, message, help)))
}

/// The category that a patch's `file` names.
pub(super) fn category_of(written: &str, loader: Loader) -> Option<Category> {
    let file = written.to_lowercase();
    Category::of(file.split_once(':').map_or(&*file, |(_, path)| path), loader)
}

impl<'w> Gate<'_, 'w> {
    pub fn admit(self, patch: &Patch<'w>) -> Result<Admission<'w>, Status<'w>> {
        if patch.blank {
            return Err(malformed(Field::Entry, "there is no entry here", "remove the `null` or the doubled comma"));
        }
        if !patch.enabled {
            return Err(Status::Skipped(Skip::Disabled));
        }
        self.side(patch)?;
        if self.rules.checks_dependencies_first {
            self.dependencies(patch)?;
            self.condition(patch)
        } else {
            let admission = self.condition(patch)?;
            self.dependencies(patch).map(|()| admission)
        }
    }

    fn side(self, patch: &Patch) -> Result<(), Status<'w>> {
        let workspace = self.plan.workspace;
        let sides = match patch.sides {
            Some(sides) => sides,
            None => {
                let problem = "`side` is null, and `file` is in no asset category that could decide it";
                let category = category_of(patch.file.unwrap_or_default(), workspace.loader)
                    .ok_or_else(|| malformed(Field::File, problem, "give a `side`, or leave it out"))?;
                if category.sides != BOTH_SIDES && !self.rules.follows_target_side {
                    return Err(Status::Skipped(Skip::NullSide));
                }
                category.sides
            }
        };
        let is_this_side = sides == BOTH_SIDES || sides == workspace.pack.side.bit();
        if is_this_side { Ok(()) } else { Err(Status::Skipped(Skip::OtherSide)) }
    }

    fn condition(self, patch: &Patch<'w>) -> Result<Admission<'w>, Status<'w>> {
        let Some(condition) = patch.condition else { return Ok(Admission::default()) };
        let options = self.plan.options;
        let setting = condition.when.ok_or_else(|| {
            malformed(Field::Condition, "the condition has no `when`", "name a world setting in `when`")
        })?;
        let known = self.plan.settings.get(setting);
        let waits_for_off =
            !condition.use_value && condition.is_value.is_some_and(|wanted| wanted.eq_ignore_ascii_case("false"));
        // A save holds every setting that its world has.
        let is_assumed = options.assume_settings && !waits_for_off && !self.plan.workspace.world.is_complete;
        if known.is_none() && !options.ignore_settings && !is_assumed {
            return Err(Status::Skipped(Skip::Unset { setting }));
        }
        let assumed = known.is_none().then_some(setting);
        if condition.use_value {
            let value = known.map(|(value, _)| value).or(patch.value.as_ref());
            return Ok(Admission { setting: Some(value.cloned().unwrap_or(Value::String("true"))), assumed });
        }
        let wanted = condition.is_value.ok_or_else(|| {
            malformed(Field::Condition, "the condition has no `isValue`", "add `isValue` or `useValue: true`")
        })?;
        match known {
            Some((_, actual)) if !options.ignore_settings && wanted.to_lowercase() != actual.to_lowercase() => {
                Err(Status::Skipped(Skip::Differs { setting, wanted, actual }))
            }
            _ => Ok(Admission { setting: None, assumed }),
        }
    }

    fn dependencies(self, patch: &Patch<'w>) -> Result<(), Status<'w>> {
        if patch.depends_on.iter().any(|item| item.is_none_or(|item| item.mod_id.is_none() && self.rules.needs_mod_id))
        {
            let problem = "an item of `dependsOn` names no mod";
            let help = "write each as { modid: \"name\" }";
            return Err(malformed(Field::DependsOn, problem, help));
        }
        self.plan.unmet(patch.depends_on).map_or(Ok(()), |skip| Err(Status::Skipped(skip)))
    }
}
