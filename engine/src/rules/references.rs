//! Finds and replaces `${A|B}`.

use std::ops::Range;

use super::ini::split;
use super::limits::check_value_size;
use super::origin::Origin;
use crate::Result;

pub struct Reference<'t> {
    pub span: Range<usize>,
    /// The whole reference, braces included.
    pub text: &'t str,
}

impl<'t> Reference<'t> {
    /// The names to try, in order.
    pub fn names(&self) -> impl Iterator<Item = &'t str> + use<'t> {
        split(&self.text[2..self.text.len() - 1], '|')
    }

    /// Whether one of its names is `Capture0` to `Capture9`, which get their values when a marker is unpacked.
    pub fn names_a_capture(&self) -> bool {
        self.names().any(|name| matches!(name.strip_prefix("Capture").map(str::as_bytes), Some([b'0'..=b'9'])))
    }
}

pub fn references(text: &str) -> impl Iterator<Item = Reference<'_>> {
    text.match_indices("${").filter_map(|(start, _)| {
        let inside = &text[start + 2..];
        let length = inside.find(|c: char| !(c.is_alphanumeric() || c == '_' || c == '|'))?;
        let span = start..start + length + 3;
        (length > 0 && inside[length..].starts_with('}')).then(|| Reference { text: &text[span.clone()], span })
    })
}

/// Replaces each reference by its value. One without a value stays as it is written.
pub fn substitute<V: AsRef<str>>(
    text: &str,
    origin: &Origin,
    mut value_of: impl FnMut(&Reference) -> Result<Option<V>>,
) -> Result<String> {
    let mut result = String::new();
    let mut copied = 0;
    for reference in references(text) {
        if let Some(value) = value_of(&reference)? {
            result.push_str(&text[copied..reference.span.start]);
            result.push_str(value.as_ref());
            copied = reference.span.end;
            check_value_size(result.len(), origin)?;
        }
    }
    result.push_str(&text[copied..]);
    Ok(result)
}
