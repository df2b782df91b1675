//! Where a patch would land in a document, and which indexes it counts on to get there.

use bumpalo::Bump;

use crate::diagnostic::Part;
use crate::edit::patch::{Patch, Path};
use crate::edit::{Action, Field, Op, pointer, steps_of};
use crate::json::{self, Step, Value};
use crate::pack::provenance::descend;

/// A query's matches that are followed. One finding for each edit and file is enough.
const MATCHES_FOLLOWED: usize = 64;

/// How far past an array's end an index may lie and still be taken to mean an element that another mod appends.
const NEAR_THE_END: usize = 2;

pub fn is_far_past(array: &[Value], index: usize) -> bool {
    index > array.len() + NEAR_THE_END
}

pub struct Reach<'a> {
    /// `Path` or `FromPath`.
    pub field: Field,
    /// They need not all exist.
    pub steps: Vec<Step<'a>>,
    /// The depth and the index of each element that the patch picks by number. A place to insert at picks none.
    pub picks: Vec<(usize, usize)>,
    /// It is one match of a query.
    pub is_query: bool,
}

impl<'a> Reach<'a> {
    /// As [`Reach::all`], for any edit. A modifier has none.
    pub fn of(action: &Action<'a>, root: &Value<'a>, arena: &'a Bump) -> Vec<Self> {
        let entry = match action {
            Action::Patch { patch, .. } => return Self::all(patch, root, arena),
            Action::Modifier(_) => return Vec::new(),
            Action::Library(entry) => entry,
        };
        let source = entry.source().map(|from| (Field::FromPath, from, false));
        let paths = source.into_iter().chain([(Field::Path, &entry.path, entry.inserts())]);
        let reaches = paths.flat_map(|(field, path, inserts)| {
            let reach =
                move |steps| Self { is_query: true, ..Self::new(field, steps, inserts, |at| path.fixes_index(at)) };
            path.aims(root, inserts).into_iter().take(MATCHES_FOLLOWED).map(reach)
        });
        reaches.collect()
    }

    /// The source of a copy or move, then the path or each match.
    pub fn all(patch: &Patch<'a>, root: &Value<'a>, arena: &'a Bump) -> Vec<Self> {
        let inserts = !matches!(patch.op, Ok(Op::Remove | Op::Replace));
        let source = patch.from.filter(|_| patch.op.is_ok_and(Op::has_source));
        let mut all =
            Vec::from_iter(source.map(|from| Self::new(Field::FromPath, steps_of(root, from), false, |_| true)));
        match &patch.path {
            Some(Path::Pointer(path)) => all.push(Self::new(Field::Path, steps_of(root, path), inserts, |_| true)),
            Some(Path::Query(query)) => {
                let Ok(program) = &query.program else { return all };
                let Ok(matches) = program.select(root) else { return all };
                all.extend((0..matches.len().min(MATCHES_FOLLOWED)).map(|nth| {
                    let matched = matches.steps(nth);
                    let path = pointer::parse(arena, arena.alloc_str(&(pointer::spell_steps(&matched) + query.append)));
                    let is_fixed = |depth| depth >= matched.len() || program.fixes_index(depth, matched.len());
                    Self { is_query: true, ..Self::new(Field::Path, steps_of(root, path), inserts, is_fixed) }
                }));
            }
            None => {}
        }
        all
    }

    fn new(field: Field, steps: Vec<Step<'a>>, inserts: bool, is_fixed: impl Fn(usize) -> bool) -> Self {
        let picking = steps.iter().take(steps.len().saturating_sub(inserts.into())).enumerate();
        let picks = picking.filter_map(|(depth, step)| match *step {
            Step::Index(index) if is_fixed(depth) => Some((depth, index)),
            _ => None,
        });
        Self { field, picks: picks.collect(), steps, is_query: false }
    }

    pub fn part(&self) -> Part {
        if self.field == Field::FromPath { Part::FromPath } else { Part::Path }
    }

    /// The array that the step at `depth` looks into.
    pub fn array<'v, 'b>(&self, root: &'v Value<'b>, depth: usize) -> Option<&'v [Value<'b>]> {
        descend(root, &self.steps[..depth])?.as_array()
    }

    /// The pointer to the element that is picked at `depth`.
    pub fn element(&self, depth: usize) -> String {
        json::spell_pointer(&self.steps[..=depth])
    }

    /// The whole pointer, with another index at `depth`.
    pub fn corrected(&self, depth: usize, index: usize) -> String {
        let mut steps = self.steps.clone();
        steps[depth] = Step::Index(index);
        pointer::spell_steps(&steps)
    }
}
