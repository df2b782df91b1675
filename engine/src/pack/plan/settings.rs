//! The world's settings, as conditions see them.

use ahash::AHashMap;

use crate::diagnostic::{Code, Diagnostic, Result};
use crate::json::{self, Dialect, Value};
use crate::pack::Setting;
use crate::pack::workspace::Workspace;

/// Each world setting as a value, and as the text that `isValue` is compared with.
pub type Settings<'w> = AHashMap<&'w str, (Value<'w>, &'w str)>;

pub(super) fn read<'w>(workspace: &'w Workspace) -> Result<Settings<'w>> {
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
    workspace.world.settings.iter().map(read).collect()
}
