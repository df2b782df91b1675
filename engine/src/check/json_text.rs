//! A value that outlives its document.

use std::fmt;

use bumpalo::Bump;
use serde::ser::Error;
use serde::{Serialize, Serializer};
use serde_json::value::RawValue;

use crate::json::{self, Dialect, Style, Value};

/// A value as strict JSON on one line. It serialises as that value, not as a string.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct JsonText(String);

impl JsonText {
    pub(super) fn of(value: &Value) -> Self {
        Self(value.to_string())
    }

    /// The whole text.
    pub fn as_str(&self) -> &str {
        &self.0
    }

    /// The value with an entry a line, for reading.
    pub fn pretty(&self) -> String {
        let arena = Bump::new();
        let Ok(document) = json::parse(&arena, &self.0, Dialect::Game) else { return self.0.clone() };
        let mut text = Vec::new();
        json::write(&document.root, Style::Pretty, &mut text);
        String::from_utf8_lossy(&text).into_owned()
    }

    /// At most `max_chars` characters of it, ending in "…" if it was cut.
    pub fn preview(&self, max_chars: usize) -> String {
        match self.0.chars().nth(max_chars) {
            Some(_) => self.0.chars().take(max_chars.saturating_sub(1)).chain(['…']).collect(),
            None => self.0.clone(),
        }
    }
}

impl fmt::Display for JsonText {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl Serialize for JsonText {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serde_json::from_str::<&RawValue>(&self.0).map_err(S::Error::custom)?.serialize(serializer)
    }
}
