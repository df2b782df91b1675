//! The one kind of edit that every dialect is lowered to.

use std::ops::Range;

use super::library::{self, Entry, Library, Task};
use super::modifier::Modifier;
use super::patch::{self, Dependency, Patch, Path};
use super::{Editor, Field, Observer, Op, Outcome, Remark};
use crate::diagnostic::Code;
use crate::json::{Step, Value};

/// What an edit does to a document. Only analysis needs to look inside.
pub enum Action<'a> {
    /// `setting` is the world setting that stands in for the patch's value.
    Patch {
        patch: &'a Patch<'a>,
        setting: Option<Value<'a>>,
    },
    Modifier(Modifier<'a>),
    Library(Box<Entry<'a>>),
}

impl<'a> Action<'a> {
    pub fn apply(&self, editor: &mut Editor<'a, impl Observer<'a>>) -> Outcome {
        match self {
            Self::Patch { patch, setting } => patch::apply(editor, patch, setting.as_ref()),
            Self::Modifier(entry) => entry.apply(editor),
            Self::Library(entry) => library::apply(editor, entry),
        }
    }

    pub fn op_name(&self) -> &'static str {
        match self {
            Self::Patch { patch, .. } => patch.op.map_or("unknown", Op::name),
            Self::Modifier(_) => "modify",
            Self::Library(entry) => entry.op_name,
        }
    }

    /// The path as it is written, or a modifier's pattern.
    pub fn path_text(&self) -> &'a str {
        match self {
            Self::Patch { patch, .. } => patch.path_text.unwrap_or_default(),
            Self::Modifier(modifier) => modifier.pattern,
            Self::Library(entry) => entry.path.text,
        }
    }

    /// Whether it tells the observer what a query matched.
    pub fn has_query(&self) -> bool {
        matches!(self, Self::Patch { patch: Patch { path: Some(Path::Query(_)), .. }, .. })
    }

    /// Whether it works out the value at `steps` from the one that was there, and so keeps what others did to it.
    pub fn calculates(&self, steps: &[Step]) -> bool {
        match self {
            Self::Patch { .. } => false,
            Self::Modifier(modifier) => !modifier.assigns(steps),
            Self::Library(entry) => entry.calculates(),
        }
    }

    /// Whether what it removes is put elsewhere.
    pub fn moves(&self) -> bool {
        self.op_name() == Op::Move.name()
    }

    /// A quick test that is true of every edit whose paths pick an element by its number.
    pub fn may_count_elements(&self) -> bool {
        let source = match self {
            Self::Patch { patch, .. } => patch.from_text,
            Self::Modifier(_) => return false,
            Self::Library(entry) => entry.source().map(|from| from.text),
        };
        source.into_iter().chain([self.path_text()]).any(|text| text.contains(|c: char| c.is_ascii_digit()))
    }

    /// The value that it puts in, if that is written out.
    pub fn value(&self) -> Option<&Value<'a>> {
        match self {
            Self::Patch { patch, .. } => patch.value.as_ref(),
            Self::Library(entry) if let Task::Operate { value, .. } = &entry.task => value.as_ref(),
            _ => None,
        }
    }

    pub fn depends_on(&self) -> &'a [Option<Dependency<'a>>] {
        match self {
            Self::Patch { patch, .. } => patch.depends_on,
            Self::Modifier(_) => &[],
            Self::Library(entry) => entry.depends_on,
        }
    }

    /// What becomes of it on a target that cannot be read. `help` says how to mend that file.
    pub fn on_unreadable_target(&self, help: String) -> Remark {
        let problem = "the file cannot be read";
        match self {
            Self::Library(entry) if entry.path.library == Library::JsonPatches => {
                library::abort(Field::File, problem, help)
            }
            _ => Remark::error(Code::UnreadableTarget, Field::File, problem, help),
        }
    }

    /// The bytes of a field in the text that the edit was decoded from.
    pub fn span(&self, field: Field) -> Range<usize> {
        match self {
            Self::Patch { patch, .. } => patch.span(field),
            Self::Modifier(modifier) if field == Field::Value => modifier.template_span.clone(),
            Self::Modifier(modifier) => modifier.pattern_span.clone(),
            Self::Library(entry) => entry.spans.get(field),
        }
    }
}
