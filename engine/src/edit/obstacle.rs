//! Why an operation failed, and how to say so to its author.

use super::limits::{MAX_EDITED_DEPTH, MAX_GROWTH};
use super::op::{Op, Operation};
use super::outcome::{Field, Remark};
use super::pointer::{self, Pointer};
use crate::diagnostic::{Code, nearest};
use crate::json::{Object, Value};

const KEYS_LISTED: usize = 8;
/// Bounds the cost of a failure in a language file, which has tens of thousands of keys.
const KEYS_SEARCHED: usize = 500;
/// Shorter keys, such as a recipe's letters, are all one slip away from each other.
const SHORTEST_WORD: usize = 3;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Obstacle {
    Root,
    NoValue,
    NoFromPath,
    NoPath,
    NoSource,
    EachOfNoArray,
    EachAtKey,
    IndexInNoArray,
    KeyInNoObject,
    MergeIntoArray,
    MoveIntoItself,
    TooDeep,
    TooLarge,
}

impl Obstacle {
    #[cold]
    pub fn describe(self, root: &Value, operation: &Operation) -> Remark {
        let op = operation.op.name();
        let path = operation.path;
        let (last, parent) = path.split_last().map_or(("", path), |(last, parent)| (*last, parent));
        let parent_kind = pointer::find(root, parent).map_or("missing", Value::kind);
        let wrong_kind = |field, message: String, help: &str| Remark::error(Code::WrongKind, field, message, help);
        match self {
            Self::Root => Remark::error(
                Code::RootPath,
                Field::Path,
                format!("the path names the whole file, which `{op}` cannot change"),
                "start the path with a slash and name a key; a JPath (`$…`) needs the Patch Wars loader",
            ),
            Self::NoValue => {
                Remark::error(Code::MissingField, Field::Entry, format!("`{op}` needs a `value`"), "add a `value`")
            }
            Self::NoFromPath => Remark::error(
                Code::MissingField,
                Field::Entry,
                format!("`{op}` needs a `fromPath`; without one the game stops patching altogether"),
                "name the source in `fromPath` (`from` is not read)",
            ),
            Self::NoPath => path_not_found(root, path, Field::Path, Some(operation.op)),
            Self::NoSource => path_not_found(root, operation.from.unwrap_or_default(), Field::FromPath, None),
            Self::EachOfNoArray => wrong_kind(
                Field::Value,
                format!("`addeach` needs an array as its value, not {}", operation.value.map_or("", Value::kind)),
                "put [ ] around the value, or use `add` for one element or `addmerge` for several keys",
            ),
            Self::EachAtKey => match pointer::find(root, path) {
                Some(found) if found.as_array().is_none() => wrong_kind(
                    Field::Path,
                    format!("`addeach` needs an array, but {} is {}", place(path), found.kind()),
                    "use `addmerge` with an object as its value to add several keys",
                ),
                _ => wrong_kind(
                    Field::Path,
                    format!("`addeach` needs a position in an array, but {} ends in a key", place(path)),
                    "end the path in `/-` to append, or use `addmerge`, which also creates the array",
                ),
            },
            Self::IndexInNoArray => wrong_kind(
                Field::Path,
                format!("`{last}` is a position in an array, but {} is {parent_kind}", place(parent)),
                "name a key instead, or use `addmerge` on the parent with an object as its value",
            ),
            Self::KeyInNoObject => wrong_kind(
                Field::Path,
                format!("`{last}` is a key of an object, but {} is {parent_kind}", place(parent)),
                "in an array, use an index or `-` for the end; otherwise replace the parent whole",
            ),
            Self::MergeIntoArray => wrong_kind(
                Field::Path,
                format!("{} is an array, so `{op}` can merge only an array into it", place(path)),
                "put [ ] around the value, or end the path in `/-` to append one element",
            ),
            Self::MoveIntoItself => Remark::error(
                Code::MovePrefix,
                Field::Path,
                format!("the game refuses this move, because {} starts with the text of `fromPath`", place(path)),
                "use `copy` and then `remove`",
            ),
            Self::TooDeep => Remark::error(
                Code::Limit,
                Field::Path,
                format!("this would nest the file more than {MAX_EDITED_DEPTH} levels deep"),
                "look for a `copy` of a value into itself",
            ),
            Self::TooLarge => Remark::error(
                Code::Limit,
                Field::Path,
                format!(
                    "edits have grown this file by more than {} MiB, or moved four times as much",
                    MAX_GROWTH >> 20
                ),
                "look for a `copy` of a value into itself",
            ),
        }
    }
}

pub(super) fn place(pointer: Pointer) -> String {
    if pointer.is_empty() { "the top of the file".to_owned() } else { pointer::spell(pointer) }
}

/// `op` is the operation that is to act on the path, if one is.
pub fn path_not_found(root: &Value, path: Pointer, field: Field, op: Option<Op>) -> Remark {
    let (found, depth) = deepest(root, path);
    let reached = place(&path[..depth]);
    let piece = path.get(depth).copied().unwrap_or_default();
    let (problem, help) = if let Some(object) = found.as_object() {
        (
            format!("has no key `{piece}`; {}", list_keys(object)),
            key_help(object, piece, op.filter(|_| depth + 1 == path.len())),
        )
    } else if let Some(elements) = found.as_array() {
        let holder = elements.iter().take(KEYS_SEARCHED).position(|element| element.get(piece).is_some());
        let with_index = holder.map(|index| {
            format!(
                "put an element's index first, as in {}/{index}{}",
                pointer::spell(&path[..depth]),
                pointer::spell(&path[depth..])
            )
        });
        let help = match piece {
            "-" => "`-` can only end the path of an add; use the element's index",
            _ if pointer::index(piece).is_some() => {
                "correct the index for this version of the file, counting from 0; to append, end the path in `/-`"
            }
            _ => with_index.as_deref().unwrap_or("use the element's index, counted from 0"),
        };
        (format!("is an array of length {} and has no element `{piece}`", elements.len()), help.to_owned())
    } else {
        (
            format!("is {} and has no `{piece}` inside", found.kind()),
            "shorten the path and replace that value".to_owned(),
        )
    };
    Remark::error(Code::PathNotFound, field, format!("{reached} {problem}"), help)
}

/// The key that was probably meant where `path` leaves the document.
pub fn meant_key<'a>(root: &Value<'a>, path: Pointer) -> Option<&'a str> {
    let (found, depth) = deepest(root, path);
    similar_key(found.as_object()?, path.get(depth)?)
}

/// The last value that `path` reaches, and how many of its pieces lead there.
fn deepest<'v, 'a>(root: &'v Value<'a>, path: Pointer) -> (&'v Value<'a>, usize) {
    let (mut found, mut depth) = (root, 0);
    while let Some(child) = path.get(depth).and_then(|piece| pointer::child(found, piece)) {
        (found, depth) = (child, depth + 1);
    }
    (found, depth)
}

pub(super) fn list_keys(object: Object) -> String {
    let keys = object
        .iter()
        .take(KEYS_LISTED)
        .map(|member| if member.key.is_empty() { "\"\"" } else { member.key })
        .collect::<Vec<_>>()
        .join(", ");
    match object.len() {
        0 => "it is empty".to_owned(),
        1..=KEYS_LISTED => format!("it has {keys}"),
        count => format!("it has {keys} and {} more", count - KEYS_LISTED),
    }
}

/// The key that `piece` was probably meant to be.
pub(super) fn similar_key<'a>(object: Object<'_, 'a>, piece: &str) -> Option<&'a str> {
    let keys = || object.iter().take(KEYS_SEARCHED).map(|member| member.key);
    // The game's files move between `drops` and `dropsByType` from one version to the next.
    let stem = |key: &str| key.to_lowercase().trim_end_matches("bytype").to_owned();
    let wanted = stem(piece);
    let slip = || nearest(piece, keys()).filter(|_| piece.len() >= SHORTEST_WORD);
    keys().find(|key| stem(key) == wanted).or_else(slip)
}

/// `op` is given if the key is the last piece of the path.
fn key_help(object: Object, piece: &str, op: Option<Op>) -> String {
    if let Some(key) = similar_key(object, piece) {
        return format!("did you mean `{key}`?");
    }
    match op {
        Some(Op::Remove) => "there is nothing to remove; drop this patch, or correct the path if the key has moved",
        // Creating the key would silence the error, and mostly edit the wrong thing.
        _ => "the patch is probably for another version of this file: see what it was meant to change, and correct the path",
    }
    .to_owned()
}
