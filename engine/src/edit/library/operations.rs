//! The game's operations as JsonPatchesLib does them. ConfigLib has only `replace`.

use super::entry::{Entry, abort};
use super::path::Path;
use super::pattern::Pattern;
use super::select::{Node, Selection, scalar_text};
use crate::diagnostic::Code;
use crate::edit::{Editor, Field, Observer, Op, Operation, Outcome, Remark, operation, pointer};
use crate::json::{Step, Value};

/// One entry at work on one document.
pub(super) struct Run<'r, 'a, O> {
    pub editor: &'r mut Editor<'a, O>,
    pub entry: &'r Entry<'a>,
    pub outcome: Outcome,
    /// How many values its path has matched.
    pub reached: usize,
}

/// A selected value, which outlasts changes to the document.
pub(super) struct Match<'a> {
    pub steps: Vec<Step<'a>>,
    /// `None` for a container.
    pub scalar: Option<Value<'a>>,
    /// `Some` for an array.
    length: Option<usize>,
    is_member: bool,
}

impl<'a> Match<'a> {
    fn of(Node { steps, value, is_member }: Node<'_, 'a>) -> Self {
        Self {
            steps,
            scalar: (!value.is_container()).then(|| value.clone()),
            length: value.as_array().map(<[_]>::len),
            is_member,
        }
    }

    fn is_object(&self) -> bool {
        self.scalar.is_none() && self.length.is_none()
    }
}

impl<'a, O: Observer<'a>> Run<'_, 'a, O> {
    /// What the first `depth` pieces of the path select. A fault and a dead end are noted in the outcome.
    fn select_to(&mut self, depth: usize, with_members: bool) -> Vec<Match<'a>> {
        let path = &self.entry.path;
        let mut selection = path.select_to(depth, &self.editor.root);
        selection.nodes.retain(|node| with_members || !node.is_member);
        if let Some(problem) = &selection.fault {
            self.outcome.fail(self.entry.exception(Code::WrongKind, Field::Path, problem, "correct the path"));
        } else if selection.nodes.is_empty() && !self.entry.has_pattern() {
            self.outcome.warn(path.describe_dead_end(&selection, Field::Path));
        }
        self.reached += selection.nodes.len();
        selection.nodes.into_iter().map(Match::of).collect()
    }

    pub fn select(&mut self) -> Vec<Match<'a>> {
        self.select_to(self.entry.path.pieces.len(), false)
    }

    pub fn refuse_root(&self) -> Result<(), Remark> {
        if !self.entry.path.is_root() {
            return Ok(());
        }
        Err(self.entry.exception(Code::RootPath, Field::Path, "the path names the whole file", "name a key in it"))
    }

    /// Acts on the place that `steps` lead to, or with `last` on one inside it.
    pub fn perform(&mut self, op: Op, steps: &[Step<'a>], last: Option<&'a str>, value: Option<&Value<'a>>) {
        let mut path = pointer::of_steps(self.editor.arena, steps);
        path.extend(last);
        self.editor.perform(&Operation { op, path: &path, from: None, value }, &mut self.outcome);
    }

    /// For an entry whose path matches, but which the library passes over without a word.
    pub fn warn_if_idle(&mut self, applied_before: usize, problem: &str, help: &str) {
        if self.outcome.applied == applied_before && self.outcome.failed == 0 && !self.entry.has_pattern() {
            self.outcome.warn(Remark::warning(
                Code::NoEffect,
                Field::Path,
                format!("the entry changes nothing: {problem}"),
                help,
            ));
        }
    }
}

pub(super) fn operate<'a>(
    run: &mut Run<'_, 'a, impl Observer<'a>>,
    op: Op,
    value: Option<&Value<'a>>,
    from: Option<&Path<'a>>,
) -> Result<(), Remark> {
    if op != Op::AddMerge {
        run.refuse_root()?;
    }
    match (op, value, from) {
        (Op::Remove, ..) => remove(run, value.filter(|value| !value.is_container())),
        (Op::Copy | Op::Move, _, Some(from)) => transfer(run, op, from),
        (Op::Add | Op::AddEach, Some(value), _) => add(run, op, value),
        (Op::AddMerge, Some(value), _) => merge(run, value),
        _ => {
            for found in run.select() {
                run.perform(Op::Replace, &found.steps, None, value);
            }
            Ok(())
        }
    }
}

/// Refuses an index at which one of the path's parents in `root` cannot take an element.
fn check_index<'a>(path: &Path<'a>, root: &Value<'a>) -> Result<(), Remark> {
    let Some(index) = path.pieces.last().and_then(|(last, _)| pointer::int_like(last)) else { return Ok(()) };
    for parent in path.select_to(path.pieces.len() - 1, root).nodes {
        if let Some(elements) = parent.value.as_array()
            && usize::try_from(index).map_or(true, |index| index > elements.len())
        {
            let problem = format!("{} has {} elements, so none can go in at {index}", parent.place(), elements.len());
            return Err(abort(Field::Path, &problem, "correct the index, or end the path in `/-` to append"));
        }
    }
    Ok(())
}

fn add<'a>(run: &mut Run<'_, 'a, impl Observer<'a>>, op: Op, value: &Value<'a>) -> Result<(), Remark> {
    let path = &run.entry.path;
    let applied_before = run.outcome.applied;
    let Some(&(last, _)) = path.pieces.last() else { return Ok(()) };
    check_index(path, &run.editor.root)?;
    let is_position = last == "-" || pointer::int_like(last).is_some();
    let mut is_taken = false;
    let parents = run.select_to(path.pieces.len() - 1, false);
    for parent in &parents {
        if !is_position && op == Op::Add && parent.is_object() {
            let object = pointer::find(&run.editor.root, &pointer::of_steps(run.editor.arena, &parent.steps));
            if object.is_some_and(|object| object.get(last).is_some()) {
                is_taken = true;
                continue;
            }
        } else if !(is_position && parent.length.is_some()) {
            continue;
        }
        run.perform(op, &parent.steps, Some(last), Some(value));
    }
    let (problem, help) = match (is_position, op) {
        _ if parents.is_empty() => return Ok(()),
        _ if is_taken => {
            ("the key is there already, and JsonPatchesLib leaves it as it is", "use `replace` to change it")
        }
        (true, _) => ("the path ends in a position, but leads to no array", "name a key, or correct the path"),
        (false, Op::AddEach) => ("`addeach` needs a position in an array", "end the path in `/-` to append"),
        (false, _) => ("the path ends in a key, but leads to no object", "in an array, use an index or `-`"),
    };
    run.warn_if_idle(applied_before, problem, help);
    Ok(())
}

fn merge<'a>(run: &mut Run<'_, 'a, impl Observer<'a>>, value: &Value<'a>) -> Result<(), Remark> {
    let matches = run.select();
    for found in &matches {
        if let Some(members) = value.as_object().filter(|_| found.is_object()) {
            let parent = pointer::of_steps(run.editor.arena, &found.steps);
            for member in members.iter() {
                run.editor.set_member(&[&parent[..], &[member.key]].concat(), &member.value)?;
            }
            run.outcome.applied += 1;
        } else if value.as_array().is_some() && found.length.is_some() {
            run.perform(Op::AddEach, &found.steps, Some("-"), Some(value));
        }
    }
    if !matches.is_empty() {
        let problem = "only an object merges into an object, and an array into an array";
        run.warn_if_idle(0, problem, "give a `value` of the kind that is there, or use `replace`");
    }
    Ok(())
}

/// With `wanted`, only the scalars that equal or match it.
fn remove<'a>(run: &mut Run<'_, 'a, impl Observer<'a>>, wanted: Option<&Value<'a>>) -> Result<(), Remark> {
    let matches = run.select_to(run.entry.path.pieces.len(), true);
    let pattern = wanted.and_then(|wanted| wanted.as_str()?.strip_prefix("@@")).map(Pattern::new);
    let mut doomed = Vec::new();
    for found in &matches {
        let is_doomed = match (found.scalar.as_ref().filter(|_| !found.is_member), &pattern) {
            _ if wanted.is_none() => true,
            (Some(scalar), Some(pattern)) => scalar_text(scalar)
                .map_or(Ok(false), |text| pattern.matches(&text))
                .map_err(|problem| abort(Field::Value, &problem, "correct the pattern"))?,
            (scalar, _) => scalar == wanted,
        };
        doomed.extend(is_doomed.then_some(&found.steps));
    }
    if wanted.is_some() && doomed.iter().any(|steps| matches!(steps.last(), Some(Step::Key(_)))) {
        let help = "leave `value` out, and end the path in `key=value` to remove a key only if it has that value";
        run.outcome.warn(abort(Field::Value, "`remove` with a `value` meets an object's key", help));
    }
    // The last first, so that the others keep their indexes.
    for steps in doomed.into_iter().rev() {
        run.perform(Op::Remove, steps, None, None);
    }
    if !matches.is_empty() {
        run.warn_if_idle(0, "nothing that the path matches equals `value`", "correct `value`, or remove the entry");
    }
    Ok(())
}

fn transfer<'a>(run: &mut Run<'_, 'a, impl Observer<'a>>, op: Op, from: &Path<'a>) -> Result<(), Remark> {
    let (steps, value) = only_source(from, from.select(&run.editor.root))?;
    if op == Op::Copy {
        return add(run, Op::Add, &value);
    }
    let source = pointer::of_steps(run.editor.arena, &steps);
    let mut without = run.editor.root.clone();
    operation::remove(&mut without, &source)
        .map_err(|_| abort(Field::FromPath, "`fromPath` names the whole file", "name a key in it"))?;
    check_index(&run.entry.path, &without)?;
    if matches!(steps.last(), Some(Step::Key(_))) {
        run.outcome.warn(abort(Field::FromPath, "`move` takes an object's key", "use `copy`, and then `remove`"));
    }
    run.perform(Op::Remove, &steps, None, None);
    add(run, Op::Add, &value)?;
    if run.outcome.applied == 1 {
        let message = "the value is deleted at `fromPath`, but has no place to go, and is lost";
        run.outcome.remarks.retain(|remark| remark.code != Code::NoEffect);
        run.outcome.warn(Remark::error(Code::LostEdit, Field::Path, message, "correct `path`"));
    }
    run.outcome.applied = run.outcome.applied.saturating_sub(1).max(1);
    Ok(())
}

fn only_source<'a>(from: &Path<'a>, mut selection: Selection<'_, 'a>) -> Result<(Vec<Step<'a>>, Value<'a>), Remark> {
    selection.nodes.retain(|node| !node.is_member);
    match (&selection.fault, &selection.nodes[..]) {
        (Some(problem), _) => Err(abort(Field::FromPath, problem, "correct `fromPath`")),
        (None, [node]) => Ok((node.steps.clone(), node.value.clone())),
        (None, []) => {
            let Remark { message, help, .. } = from.describe_dead_end(&selection, Field::FromPath);
            Err(abort(Field::FromPath, &message, help))
        }
        (None, nodes) => {
            let message = format!("`fromPath` matches {} values, but must match one", nodes.len());
            Err(Remark::error(Code::ManyMatches, Field::FromPath, message, "narrow it"))
        }
    }
}
