//! The one kind of edit that every dialect is lowered to.

use std::ops::Range;

use super::modifier::{self, Modifier};
use super::patch::{self, Patch, Path};
use super::{Editor, Field, Observer, Op, Outcome};
use crate::json::Value;

/// What an edit does to a document. Only analysis needs to look inside.
pub enum Action<'a> {
    /// `setting` is the world setting that stands in for the patch's value.
    Patch {
        patch: Patch<'a>,
        setting: Option<Value<'a>>,
    },
    Modifier(Modifier<'a>),
}

impl<'a> Action<'a> {
    pub fn apply(&self, editor: &mut Editor<'a, impl Observer<'a>>) -> Outcome {
        match self {
            Self::Patch { patch, setting } => patch::apply(editor, patch, setting.as_ref()),
            Self::Modifier(entry) => {
                entry.template.as_ref().map(|template| modifier::apply(editor, template)).unwrap_or_default()
            }
        }
    }

    pub fn op_name(&self) -> &'static str {
        match self {
            Self::Patch { patch, .. } => patch.op.map_or("unknown", Op::name),
            Self::Modifier(_) => "modify",
        }
    }

    /// The path as it is written, or a modifier's pattern.
    pub fn path_text(&self) -> &'a str {
        match self {
            Self::Patch { patch, .. } => patch.path_text.unwrap_or_default(),
            Self::Modifier(modifier) => modifier.pattern,
        }
    }

    /// Whether it tells the observer what a query matched.
    pub fn has_query(&self) -> bool {
        matches!(self, Self::Patch { patch: Patch { path: Some(Path::Query(_)), .. }, .. })
    }

    /// The bytes of a field in the text that the edit was decoded from.
    pub fn span(&self, field: Field) -> Range<usize> {
        match self {
            Self::Patch { patch, .. } => patch.span(field),
            Self::Modifier(modifier) if field == Field::Value => modifier.template_span.clone(),
            Self::Modifier(modifier) => modifier.pattern_span.clone(),
        }
    }
}
