//! Runs a path on a document.

use std::borrow::Cow;

use super::path::{Library, Path, Piece};
use crate::diagnostic::Code;
use crate::edit::obstacle::{list_keys, similar_key};
use crate::edit::{Field, Remark};
use crate::json::{Number, Step, Value, spell_pointer};

#[derive(Clone)]
pub struct Node<'v, 'a> {
    pub steps: Vec<Step<'a>>,
    pub value: &'v Value<'a>,
    /// JsonPatchesLib has selected the key with its value, which only `remove` can use.
    pub is_member: bool,
}

/// What a path selected. All its nodes are distinct and equally deep.
pub struct Selection<'v, 'a> {
    /// If there is a fault, those that come before it.
    pub nodes: Vec<Node<'v, 'a>>,
    /// What the library throws an exception on.
    pub fault: Option<String>,
    /// If a piece selected nothing: the first of the values that it was given.
    pub dead_end: Option<Node<'v, 'a>>,
}

impl<'v, 'a> Node<'v, 'a> {
    fn child(&self, step: Step<'a>, value: &'v Value<'a>) -> Self {
        Self { steps: [&self.steps[..], &[step]].concat(), value, is_member: false }
    }

    pub(super) fn place(&self) -> String {
        if self.steps.is_empty() { "the top of the file".to_owned() } else { spell_pointer(&self.steps) }
    }
}

/// A scalar as .NET prints it. Null and containers have no text.
pub(super) fn scalar_text<'a>(value: &Value<'a>) -> Option<Cow<'a, str>> {
    match *value {
        Value::String(text) | Value::Integer(text) => Some(text.into()),
        Value::Bool(flag) => Some(if flag { "True" } else { "False" }.into()),
        _ => value.as_number().map(|number| Number::to_f64(number).to_string().into()),
    }
}

impl<'a> Path<'a> {
    pub fn select<'v>(&self, root: &'v Value<'a>) -> Selection<'v, 'a> {
        self.select_to(self.pieces.len(), root)
    }

    /// Follows only the first `depth` pieces.
    pub(super) fn select_to<'v>(&self, depth: usize, root: &'v Value<'a>) -> Selection<'v, 'a> {
        let mut nodes = vec![Node { steps: Vec::new(), value: root, is_member: false }];
        let mut fault = None;
        for (_, piece) in &self.pieces[..depth] {
            if matches!(piece, Piece::Having { .. }) {
                nodes.sort_by_key(|node| node.value.as_array().is_none());
            }
            let mut found = Vec::new();
            if let Err(problem) = nodes.iter().try_for_each(|node| self.follow(piece, node, &mut found)) {
                fault = Some(problem);
            }
            if found.is_empty() {
                return Selection { nodes: found, fault, dead_end: nodes.into_iter().next() };
            }
            nodes = found;
        }
        Selection { nodes, fault, dead_end: None }
    }

    fn follow<'v>(&self, piece: &Piece<'a>, node: &Node<'v, 'a>, found: &mut Vec<Node<'v, 'a>>) -> Result<(), String> {
        let elements = node.value.as_array().unwrap_or_default();
        let object = node.value.as_object();
        let element = |index: usize| node.child(Step::Index(index), &elements[index]);
        let members = object.into_iter().flat_map(|object| object.iter());
        match *piece {
            Piece::Index(index) => {
                found.extend(usize::try_from(index).ok().filter(|&index| index < elements.len()).map(element));
            }
            Piece::Elements(ref range) => found.extend((range.start..range.end.min(elements.len())).map(element)),
            Piece::Keys(ref pattern) => {
                for member in members {
                    if pattern.matches(member.key)? {
                        found.push(node.child(Step::Key(member.key), &member.value));
                    }
                }
            }
            Piece::Having { key, value } => {
                for (index, candidate) in elements.iter().enumerate() {
                    if self.has(candidate, key, value)? {
                        found.push(element(index));
                    }
                }
                for member in members {
                    let is_member = self.library == Library::JsonPatches;
                    let is_met = match is_member {
                        true => member.key == key && self.has(node.value, key, value)?,
                        false => self.has(&member.value, key, value)?,
                    };
                    if is_met {
                        found.push(Node { is_member, ..node.child(Step::Key(member.key), &member.value) });
                    }
                }
            }
            Piece::Key(key) if object.is_none() && self.library == Library::Config => {
                return Err(format!("`{key}` is a key of an object, but {} is {}", node.place(), node.value.kind()));
            }
            Piece::Key(key) => found.extend(node.value.get(key).map(|value| node.child(Step::Key(key), value))),
        }
        Ok(())
    }

    /// Whether `candidate` is an object whose `key` holds `wanted`.
    fn has(&self, candidate: &Value, key: &str, wanted: &str) -> Result<bool, String> {
        let Some(value) = candidate.get(key) else { return Ok(false) };
        match self.library {
            Library::Config => Ok(value.as_str() == Some(wanted)),
            Library::JsonPatches if value.is_container() => {
                Err(format!("`{key}={wanted}` meets a `{key}` that is {}", value.kind()))
            }
            Library::JsonPatches => Ok(scalar_text(value).is_some_and(|text| text == wanted)),
        }
    }

    /// Says how far the path got, for a selection with no nodes.
    pub(super) fn describe_dead_end(&self, selection: &Selection<'_, 'a>, field: Field) -> Remark {
        let next = selection.dead_end.as_ref().and_then(|node| Some((node, self.pieces.get(node.steps.len())?)));
        let (problem, help) = match next {
            Some((node, (_, Piece::Key(key)))) if let Some(object) = node.value.as_object() => {
                let help = similar_key(object, key).map(|meant| format!("did you mean `{meant}`?"));
                (format!("{} has no key `{key}`; {}", node.place(), list_keys(object)), help)
            }
            Some((node, (text, Piece::Index(_)))) if let Some(elements) = node.value.as_array() => {
                (format!("{} is an array of length {} and has no element `{text}`", node.place(), elements.len()), None)
            }
            Some((node, (text, _))) => {
                (format!("`{text}` selects nothing in {}, which is {}", node.place(), node.value.kind()), None)
            }
            None => ("it ends in a condition on an object, which only `remove` can use".to_owned(), None),
        };
        let help = help.unwrap_or_else(|| "correct the path for this version of the file, or remove the entry".into());
        Remark::warning(Code::PathNotFound, field, format!("the path matches nothing: {problem}"), help)
    }

    /// The places that the path leads to, or if there are none, the one that it was heading for.
    /// If it `inserts`, its last piece selects nothing, and only names a place.
    pub fn aims(&self, root: &Value<'a>, inserts: bool) -> Vec<Vec<Step<'a>>> {
        let Selection { nodes, dead_end, .. } = self.select_to(self.pieces.len().saturating_sub(inserts.into()), root);
        let complete = |Node { mut steps, .. }: Node<'_, 'a>| {
            let rest = self.pieces[steps.len()..].iter().map_while(|&(text, ref piece)| match *piece {
                Piece::Index(index) => index.try_into().ok().map(Step::Index),
                _ => (matches!(piece, Piece::Key(_)) || inserts).then_some(Step::Key(text)),
            });
            steps.extend(rest);
            steps
        };
        nodes.into_iter().chain(dead_end).map(complete).collect()
    }
}
