//! Applies one patch to one document.

use strum::VariantNames;

use super::entry::{Patch, Path, Query};
use super::waiting::Waiting;
use crate::diagnostic::Code;
use crate::edit::editor::Shift;
use crate::edit::{Editor, Field, Observer, Op, Operation, Outcome, Remark, pointer};
use crate::json::{self, MAX_DEPTH, Step, Value};

/// `setting` is the world setting that stands in for the patch's value, if one does.
pub fn apply<'a>(
    editor: &mut Editor<'a, impl Observer<'a>>,
    patch: &Patch<'a>,
    setting: Option<&Value<'a>>,
) -> Outcome {
    if editor.starts_with_comment && !patch.reading.passes_comment {
        let message = "the file starts with a comment, and the game cannot patch such a file";
        let help = "move that comment inside the file's first bracket";
        return Outcome::failure(Remark::error(Code::LeadingComment, Field::File, message, help));
    }
    let mut outcome = Outcome::default();
    if let Err(remark) = run(editor, patch, setting.or(patch.value.as_ref()), &mut outcome) {
        outcome.fail(remark);
    }
    if setting.and_then(Value::as_str).is_some_and(|text| text.contains(['\\', '"'])) {
        let message =
            "the setting holds `\\` or `\"`; packmill takes it as it is, but the game reads it as JSON escapes";
        let help = "keep those characters out of the setting";
        outcome.warn(Remark::warning(Code::UseValue, Field::Condition, message, help));
    }
    outcome
}

fn run<'a>(
    editor: &mut Editor<'a, impl Observer<'a>>,
    patch: &Patch<'a>,
    value: Option<&Value<'a>>,
    outcome: &mut Outcome,
) -> Result<(), Remark> {
    if patch.reading.rereads_target && editor.is_too_deep_to_read() {
        let message =
            format!("earlier patches nested the file beyond {MAX_DEPTH} levels, so Patch Wars cannot read it");
        return Err(Remark::error(
            Code::UnreadableTarget,
            Field::File,
            message,
            "mend the patch that nests it so deeply",
        ));
    }
    let op = patch.op.map_err(|number| {
        let help = format!("use one of {}", Op::VARIANTS.join(", "));
        Remark::error(
            Code::UnknownOp,
            Field::Op,
            format!("there is no operation {number}; the game would do nothing"),
            help,
        )
    })?;
    let operation = Operation { op, path: &[], from: patch.from, value };
    match &patch.path {
        None => {
            let message = "the patch has no `path`; the game's own loader stops patching altogether on that";
            return Err(Remark::error(Code::MissingField, Field::Path, message, "add a `path`, such as \"/code\""));
        }
        Some(Path::Pointer(path)) => {
            editor.perform(&Operation { path, ..operation }, outcome);
            warn_of_lost_start(patch.path_text, Field::Path, outcome);
        }
        Some(Path::Query(query)) => apply_to_matches(editor, query, operation, outcome)?,
    }
    if op.has_source() {
        warn_of_lost_start(patch.from_text, Field::FromPath, outcome);
    }
    Ok(())
}

fn warn_of_lost_start(pointer: Option<&str>, field: Field, outcome: &mut Outcome) {
    // A query that the game's loader takes for the root has failed already, and says why.
    let is_query = |text: &str| field == Field::Path && text.starts_with('$') && !text.contains('/');
    let Some(text) = pointer.filter(|text| !text.is_empty() && !text.starts_with('/') && !is_query(text)) else {
        return;
    };
    let message =
        format!("the pointer does not start with a slash, so `{}` is ignored", text.split('/').next().unwrap_or(text));
    outcome.warn(Remark::warning(Code::NoLeadingSlash, field, message, format!("write \"/{text}\"")));
}

fn apply_to_matches<'a, O: Observer<'a>>(
    editor: &mut Editor<'a, O>,
    query: &Query<'a>,
    operation: Operation<'_, 'a>,
    outcome: &mut Outcome,
) -> Result<(), Remark> {
    let matches = find_matches(editor, query)?;
    let mut waiting = Waiting::new(&matches);
    let mut first_container: Option<String> = None;
    // Removing elements one by one would shift a long array once for each.
    let is_deferred = O::ALLOWS_BULK_REMOVAL
        && operation.op == Op::Remove
        && query.append.is_empty()
        && matches.iter().all(|steps| matches!(steps.last(), Some(Step::Index(_))));
    let mut deferred = Vec::new();
    for (number, original) in matches.iter().enumerate() {
        let Some(steps) = waiting.current(number) else {
            let message =
                format!("{} was removed by an earlier match of the same query", json::spell_pointer(original));
            outcome.fail(Remark::error(
                Code::MatchGone,
                Field::Path,
                message,
                "narrow the query to the outermost matches",
            ));
            outcome.warn(Surprise::IndexShift.remark());
            continue;
        };
        let text = pointer::spell_steps(&steps) + query.append;
        let surprises = [
            (steps != *original, Surprise::IndexShift),
            (waiting.is_repeat(number), Surprise::RepeatedMatch),
            (steps.is_empty(), Surprise::RootMatch),
            (steps.iter().any(needs_escape), Surprise::KeyEscape),
            (!query.append.is_empty() && !query.append.starts_with('/'), Surprise::AppendToKey),
            (
                number + 1 < matches.len() && first_container.as_ref().is_some_and(|first| text.starts_with(first)),
                Surprise::SharedValue,
            ),
        ];
        surprises.into_iter().filter(|(holds, _)| *holds).for_each(|(_, surprise)| outcome.warn(surprise.remark()));
        let path = pointer::parse(editor.arena, editor.arena.alloc_str(&text));
        if let (true, Some(&Step::Index(index)), Some((_, array))) = (is_deferred, steps.last(), path.split_last()) {
            outcome.applied += 1;
            deferred.push(original.as_slice());
            waiting.shift(Shift::Removed { array, index });
            continue;
        }
        let shifts = editor.perform(&Operation { path, ..operation }, outcome);
        shifts.into_iter().flatten().for_each(|shift| waiting.shift(shift));
        if outcome.applied == 1 && first_container.is_none() && operation.value.is_some_and(|value| value.depth() > 0) {
            first_container = Some(text + "/");
        }
    }
    remove_elements(&mut editor.root, deferred);
    Ok(())
}

/// Takes the distinct places of array elements, all as they were before any was removed.
fn remove_elements<'a>(root: &mut Value<'a>, mut places: Vec<&[Step<'a>]>) {
    // The deepest first, so that the way to each array is still as it was.
    places.sort_unstable_by_key(|&steps| (std::cmp::Reverse(steps.len()), steps));
    for siblings in places.chunk_by(|a, b| a[..a.len() - 1] == b[..b.len() - 1]) {
        let array = siblings[0][..siblings[0].len() - 1].iter().try_fold(&mut *root, |parent, step| match *step {
            Step::Key(key) => parent.object_mut()?.get_mut(key),
            Step::Index(index) => parent.array_mut()?.get_mut(index),
        });
        let mut doomed = siblings.iter().filter_map(|steps| steps.last()).peekable();
        if let Some(array) = array.and_then(Value::array_mut) {
            array.retain(|index| doomed.next_if_eq(&&Step::Index(index)).is_none());
        }
    }
}

fn find_matches<'a>(
    editor: &mut Editor<'a, impl Observer<'a>>,
    query: &Query<'a>,
) -> Result<Vec<Vec<Step<'a>>>, Remark> {
    let found = query.program.as_ref().map_err(Clone::clone).and_then(|program| program.select(&editor.root));
    let found = found.map_err(|error| Remark::error(Code::BadQuery, Field::Path, error.message, error.help))?;
    if found.is_empty() {
        let help = "try it on the file with `packmill query`";
        return Err(Remark::error(Code::NoMatch, Field::Path, "the query matches nothing", help));
    }
    let matches: Vec<_> = (0..found.len()).map(|at| found.steps(at)).collect();
    editor.observer.matched(&matches);
    if matches.len() > 1 && !query.multiple {
        let message = format!("the query matches {} places, but the patch allows only one", matches.len());
        return Err(Remark::error(Code::ManyMatches, Field::Path, message, "narrow it, or add `patchMultiple: true`"));
    }
    Ok(matches)
}

fn needs_escape(step: &Step) -> bool {
    matches!(*step, Step::Key(key) if key.contains('/') || (key.contains(['%', '~']) && pointer::decode(key) != key))
}

/// Where Patch Wars does something else than packmill, or something that few authors mean.
#[derive(Clone, Copy)]
enum Surprise {
    IndexShift,
    KeyEscape,
    RootMatch,
    SharedValue,
    RepeatedMatch,
    AppendToKey,
}

impl Surprise {
    fn remark(self) -> Remark {
        const BAKE: &str = "bake the pack, so that the game gets packmill's result";
        let (code, message, help) = match self {
            Self::IndexShift => (
                Code::IndexShift,
                "an earlier match moved this one; packmill follows it, but Patch Wars would use its old index",
                "make the query give the elements last first, as `[::-1]` does, or bake the pack",
            ),
            Self::KeyEscape => (
                Code::KeyEscape,
                "a matched key holds `/`, `~` or `%`; packmill patches it, but Patch Wars would miss it",
                "use a pointer in which that key is escaped",
            ),
            Self::RootMatch => (
                Code::RootMatch,
                "the query matches the whole file, which Patch Wars would take for a key named \"\"",
                "use a pointer in place of the query",
            ),
            Self::SharedValue => (
                Code::SharedValue,
                "a match lies inside the first inserted value; Patch Wars would pass that change on to the rest",
                BAKE,
            ),
            Self::RepeatedMatch => {
                (Code::RepeatedMatch, "the query matches one place twice, so it is patched twice", "narrow the query")
            }
            Self::AppendToKey => (
                Code::NoLeadingSlash,
                "`pathAppend` does not start with a slash, so it lengthens the matched key",
                "start it with a slash to reach inside the match",
            ),
        };
        Remark::warning(code, Field::Path, message, help)
    }
}
