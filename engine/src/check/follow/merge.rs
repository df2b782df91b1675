//! Follows an `addmerge`, which reaches as deep as its value goes.

use super::path::{LastStep, follow};
use crate::edit::patch::{Patch, Path};
use crate::edit::{Op, pointer};
use crate::json::{Step, Value};
use crate::pack::provenance::descend;

/// The paths that one sentence names.
const PATHS_NAMED: usize = 3;

/// What one entry must say, to merge all or a part of the value.
#[derive(Clone, PartialEq, Eq)]
pub struct Piece {
    pub op: &'static str,
    pub path: String,
    /// As JSON. `None` for the whole value, as it is written.
    pub value: Option<String>,
}

/// A value, and the steps to what it is merged into.
type Part<'v, 'a> = (Vec<Step<'a>>, &'v Value<'a>);

/// The entries that do in `new` what `patch` did in `old`. Each document comes with the steps of the patch's path.
///
/// Empty if that path is all that it takes, and `None` if a part cannot be followed.
pub fn pieces<'a>(
    patch: &Patch<'a>,
    (old_steps, old): (&[Step<'a>], &Value<'a>),
    (new_steps, new): (&[Step<'a>], &Value<'a>),
) -> Option<Vec<Piece>> {
    let merges_its_value = patch.op == Ok(Op::AddMerge)
        && matches!((&patch.path, old_steps.last()), (Some(Path::Pointer(_)), Some(Step::Key(_))))
        && patch.condition.as_ref().is_none_or(|condition| !condition.use_value);
    let value = patch.value.as_ref().filter(|_| merges_its_value);
    let (Some(value), Some(before), Some(after)) = (value, descend(old, old_steps), descend(new, new_steps)) else {
        return Some(Vec::new());
    };
    let piece = |(steps, part): Part<'_, 'a>| {
        let is_whole = std::ptr::eq(part, value);
        let kind = |value: &Value| (value.as_array().is_some(), value.as_object().is_some());
        // Inside a merged value, null keeps what is there and another kind overwrites it. A path does neither.
        let op = match descend(after, &steps) {
            _ if is_whole && steps.is_empty() => return None,
            Some(_) if *part == Value::Null => return None,
            Some(found) if kind(found) != kind(part) => "add",
            _ => "addmerge",
        };
        let path = pointer::spell_steps(&[new_steps, &steps].concat());
        Some(Piece { op, path, value: (!is_whole).then(|| part.to_string()) })
    };
    Some(parts(value, before, after)?.into_iter().filter_map(piece).collect())
}

/// Splits `value` no further than it must.
fn parts<'v, 'a>(value: &'v Value<'a>, old: &Value<'a>, new: &Value<'a>) -> Option<Vec<Part<'v, 'a>>> {
    let Some(members) = value.as_object().filter(|_| old.as_object().is_some() && new.is_container()) else {
        return Some(vec![(Vec::new(), value)]);
    };
    let mut all = Vec::new();
    let mut shared_level = None;
    let mut is_intact = true;
    for member in members.iter() {
        let steps = follow(&[Step::Key(member.key)], LastStep::Adds, old, new)?;
        let inner = match old.get(member.key).zip(descend(new, &steps)) {
            Some((old, new)) => parts(&member.value, old, new)?,
            None => vec![(Vec::new(), &member.value)],
        };
        let (&last, level) = steps.split_last()?;
        is_intact &= last == Step::Key(member.key)
            && inner.iter().all(|(deeper, _)| deeper.is_empty())
            && shared_level.get_or_insert_with(|| level.to_vec()).as_slice() == level;
        all.extend(inner.into_iter().map(|(deeper, part)| ([&steps[..], &deeper].concat(), part)));
    }
    let level = shared_level.unwrap_or_default();
    // At an index, `addmerge` inserts.
    let can_merge_there = !matches!(level.last(), Some(Step::Index(_)));
    Some(if is_intact && can_merge_there { vec![(level, value)] } else { all })
}

/// The next step for a patch that must become these entries.
pub fn advice(pieces: &[Piece]) -> String {
    let paths: Vec<_> = pieces.iter().take(PATHS_NAMED).map(|piece| &*piece.path).collect();
    let more = if pieces.len() > PATHS_NAMED { " and more" } else { "" };
    match pieces {
        [Piece { path, value: None, .. }] => format!("aim it at {path}"),
        _ => format!("give each part of its value a patch of its own: {}{more}", paths.join(", ")),
    }
}
