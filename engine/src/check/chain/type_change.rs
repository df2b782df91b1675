//! `type-change`: an edit puts another kind of value in a place.

use super::study::Subject;
use crate::diagnostic::{Code, Diagnostic, Severity};
use crate::edit::{Action, Field, Remark};
use crate::json::{Step, Value, spell_pointer};
use crate::pack::plan::EditId;
use crate::pack::provenance::QUOTED;
use crate::pack::provenance::lineage::Spot;

impl Subject<'_, '_> {
    pub(super) fn changed_type(
        &self,
        id: EditId,
        spot: Spot,
        at: &[Step],
        old: &Value,
        new: &Value,
    ) -> Option<Diagnostic> {
        let known = self.known;
        let is_own = spot.mark.author.is_some_and(|edit| known.author(edit) == known.author(id));
        if old.kind() == new.kind() || is_own || [old, new].iter().any(|value| matches!(value, Value::Null)) {
            return None;
        }
        let message = format!(
            "{} was {}, {}, and becomes {}, {}",
            spell_pointer(at),
            old.kind(),
            old.preview(QUOTED),
            new.kind(),
            new.preview(QUOTED)
        );
        let is_setting = matches!(self.plan.edit(id).action, Action::Patch { setting: Some(_), .. });
        let help = match (old, new) {
            _ if is_setting => {
                "if the game keeps this world setting as a number or a boolean, give it with `:=`".to_owned()
            }
            _ if spells(new, old) => {
                "write it without quotes; the game converts such texts in many places, but not in all".to_owned()
            }
            _ if old.as_array().is_some() => {
                "put [ ] around the value, or end the path in `/-` to append it".to_owned()
            }
            (_, Value::Bool(_) | Value::Integer(_) | Value::Float(_) | Value::String(_)) if old.is_container() => {
                "lengthen the path to reach the key inside that you mean".to_owned()
            }
            _ => format!("give {}, unless the game reads both forms here", old.kind()),
        };
        let mut remark = Remark::warning(Code::TypeChange, Field::Value, message, help);
        // The game converts such a text when it reads it.
        if spells(old, new) || (is_setting && spells(new, old)) {
            remark.severity = Severity::Note;
        }
        Some(self.diagnose(id, remark))
    }
}

/// Whether `text` is a number or a boolean in quotes, and `plain` is one of the same kind without them.
fn spells(text: &Value, plain: &Value) -> bool {
    text.as_str().map(str::trim).is_some_and(|text| match plain {
        Value::Bool(_) => ["true", "false"].iter().any(|word| text.eq_ignore_ascii_case(word)),
        _ => plain.as_number().is_some() && text.parse::<f64>().is_ok(),
    })
}
