//! A file and its edits, in a form that can be compared between two plans and run in any world.

use bumpalo::Bump;

use super::plain::{Condition, PlainPatch, is_key};
use super::worlds::World;
use crate::diagnostic::Code;
use crate::edit::library::{self, Entry, Task};
use crate::edit::patch::{self, Path};
use crate::edit::{Editor, Op, Outcome, pointer};
use crate::json::Value;
use crate::pack::catalog::File;
use crate::pack::plan::{Edit, Plan, ScriptKind};
use crate::pack::replay::Replay;

/// Stands for whatever the game leaves where it goes wrong.
const UNKNOWN: Value = Value::String("\0unknown");

#[derive(Clone)]
pub enum Link<'a> {
    Plain(PlainPatch<'a>),
    /// A query, a modifier or a library's edit.
    Other(&'a Edit<'a>),
    /// An edit of ConfigLib's, made to write this value.
    Setting(&'a Entry<'a>, Value<'a>),
}

impl PartialEq for Link<'_> {
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Plain(a), Self::Plain(b)) => a == b,
            (Self::Other(a), Self::Other(b)) => a.digest == b.digest,
            _ => false,
        }
    }
}

pub fn condition_of<'a>(edit: &Edit<'a>) -> Option<Condition<'a>> {
    let condition = edit.patch()?.condition?;
    Some(Condition { setting: condition.when?, wanted: condition.is_value.filter(|_| !condition.use_value) })
}

/// The edits on a file, but for patches that can never apply.
pub fn links<'a>(plan: &'a Plan<'a>, file: &File) -> Vec<Link<'a>> {
    plan.edits_on(file).iter().filter_map(|&id| Link::of(plan.edit(id))).collect()
}

impl<'a> Link<'a> {
    pub fn of(edit: &'a Edit<'a>) -> Option<Self> {
        let Some(patch) = edit.patch() else { return Some(Self::Other(edit)) };
        let Path::Pointer(path) = patch.path.as_ref()? else { return Some(Self::Other(edit)) };
        let op = patch.op.ok().filter(|_| !path.is_empty())?;
        let from = if op.has_source() { Some(patch.from?.to_vec()) } else { None };
        let value = patch.value.clone().filter(|_| !op.has_source() && op != Op::Remove);
        Some(Self::Plain(PlainPatch { op, path: path.to_vec(), from, value, condition: condition_of(edit) }))
    }

    pub fn condition(&self) -> Option<Condition<'a>> {
        match self {
            Self::Plain(patch) => patch.condition,
            Self::Other(edit) => condition_of(edit),
            Self::Setting(..) => None,
        }
    }

    /// Itself, if the baked mod can hold it as it is.
    pub fn repeatable(&self) -> Option<&PlainPatch<'a>> {
        match self {
            Self::Plain(patch) if patch.can_be_written() => Some(patch),
            _ => None,
        }
    }

    pub fn query(&self) -> Option<&'a str> {
        match self {
            Self::Other(edit) if edit.patch().is_some() => Some(edit.path_text()),
            _ => None,
        }
    }

    /// Whether the game may do something else with it than packmill does.
    pub fn may_go_wrong(&self) -> bool {
        matches!(self, Self::Plain(patch) if patch.moves_an_element()) || self.query().is_some()
    }

    pub fn apply(&self, editor: &mut Editor<'a, ()>, world: &World<'a>) -> Outcome {
        let Some(setting) = world.admits(self.condition()) else { return Outcome::default() };
        match self {
            Self::Plain(patch) => patch.apply(editor, setting),
            Self::Other(edit) => match edit.patch() {
                Some(patch) => patch::apply(editor, patch, setting),
                None => edit.action.apply(editor),
            },
            Self::Setting(entry, value) => {
                let path = library::Path::parse(entry.path.text, entry.path.library);
                let blank = Entry::new(entry.op_name, entry.file, path, entry.spans);
                library::apply(editor, &Entry { task: Task::Set(value.clone()), ..blank })
            }
        }
    }

    /// The value that holds all that it changes.
    pub fn extent(&self) -> Vec<&'a str> {
        match self {
            Self::Plain(patch) => patch.from.iter().flat_map(|from| &from[..from.len() - 1]).copied().collect(),
            Self::Other(edit) => leading_keys(edit.path_text()),
            Self::Setting(..) => Vec::new(),
        }
    }
}

/// The keys that a query starts with, as `a` and `b` in `$.a.b[*].c`.
fn leading_keys(query: &str) -> Vec<&str> {
    let rest = query.strip_prefix("$.").unwrap_or_default();
    let end = rest.find(|c: char| !c.is_alphanumeric() && !matches!(c, '.' | '_' | '-')).unwrap_or(rest.len());
    rest[..end].split('.').take_while(|key| !key.is_empty() && is_key(key)).collect()
}

#[derive(Clone)]
pub struct Chain<'a> {
    pub arena: &'a Bump,
    pub saved: Value<'a>,
    pub links: Vec<Link<'a>>,
    /// The game's patches fail on such a file.
    pub starts_with_comment: bool,
    /// Where the game would go wrong, the result is taken to be unknown.
    pub has_game_faults: bool,
    /// A setting of ConfigLib may change it.
    pub has_library_settings: bool,
}

impl<'a> Chain<'a> {
    /// `None` unless the file is JSON that can be read.
    pub fn of(plan: &'a Plan<'a>, file: &File, arena: &'a Bump) -> Option<Self> {
        let text = plan.workspace.catalog.read(file, arena).ok()?.text(arena);
        let editor = Replay::parse(plan, file, text, arena, ()).ok()?.editor;
        // ConfigLib runs first, and writes the file anew without comments.
        let is_rewritten = plan.edits_on(file).iter().any(|&id| plan.script(id).kind == ScriptKind::ConfigLib);
        let starts_with_comment = editor.starts_with_comment && !is_rewritten;
        let edits = plan.edits_on(file).iter().map(|&id| plan.edit(id));
        let can_apply =
            |edit: &&Edit| !starts_with_comment || edit.patch().is_none_or(|patch| patch.reading.passes_comment);
        let links = edits.filter(can_apply).filter_map(Link::of).collect();
        Some(Self {
            arena,
            saved: editor.root,
            links,
            starts_with_comment,
            has_game_faults: false,
            has_library_settings: false,
        })
    }

    pub fn first(&self, count: usize) -> Self {
        Self { links: self.links[..count].to_vec(), saved: self.saved.clone(), ..*self }
    }

    pub fn conditions(&self) -> impl Iterator<Item = Condition<'a>> {
        self.links.iter().filter_map(Link::condition)
    }

    /// The document after the chain and then `last`.
    pub fn run(&self, last: &[PlainPatch<'a>], world: &World<'a>) -> Value<'a> {
        let mut editor = Editor::new(self.arena, self.saved.clone(), ());
        for link in &self.links {
            let outcome = link.apply(&mut editor, world);
            if self.has_game_faults
                && outcome.remarks.iter().any(|remark| is_game_fault(remark.code))
                && let Some(extent) = Some(link.extent()).filter(|extent| !extent.is_empty())
                && let Some(value) = pointer::find_mut(&mut editor.root, &extent)
            {
                *value = UNKNOWN;
            }
        }
        for patch in last {
            if let Some(setting) = world.admits(patch.condition) {
                patch.apply(&mut editor, setting);
            }
        }
        editor.root
    }
}

fn is_game_fault(code: Code) -> bool {
    matches!(code, Code::MoveShift | Code::IndexShift | Code::KeyEscape | Code::SharedValue)
}
