//! Runs a query.
//!
//! Each node goes through all remaining steps before the next is looked at. That gives the order of Newtonsoft.Json's
//! lazy iterators, and so also decides as they do whether an error is ever reached.

use std::cell::{Cell, RefCell};
use std::ops::Range;

use ahash::AHashMap;

use super::compare::{Scalar, holds};
use super::error::{Checked, QueryError};
use super::limits::{Budget, MAX_MATCHES};
use super::matches::{Matches, Trail};
use super::pattern::Pattern;
use super::syntax::{Literal, Operand, Operator, Path, Selector, Term};
use crate::json::{Step, Value};

/// Keys compared, or bytes of text read, for one unit of work.
const ITEMS_PER_UNIT: usize = 8;
/// The work charged for storing one step of a match's path. It bounds the memory that paths take.
const WORK_PER_STORED_STEP: usize = 6;

#[derive(Clone, Copy)]
struct Node<'t, 'v, 'a> {
    value: &'v Value<'a>,
    /// The node is the key together with the value: neither object, array nor scalar, and the value's parent.
    is_member: bool,
    trail: Option<&'t Trail<'t, 'a>>,
}

impl<'v, 'a> Node<'_, 'v, 'a> {
    fn root(value: &'v Value<'a>) -> Self {
        Self { value, is_member: false, trail: None }
    }

    /// The node's value, unless it is a member.
    fn plain(self) -> &'v Value<'a> {
        if self.is_member { &Value::Null } else { self.value }
    }

    fn scalar(self) -> Scalar<'a> {
        if self.is_member { Scalar::Structure } else { Scalar::of(self.value) }
    }

    /// Calls `visit` with the value one step below.
    #[inline(always)]
    fn enter(self, step: Step<'a>, value: &'v Value<'a>, visit: impl FnOnce(Node<'_, 'v, 'a>) -> Flow) -> Flow {
        visit(Node { value, is_member: false, trail: Some(&Trail::new(self.trail, step)) })
    }
}

/// Why a walk ended early: with an error, or with none because a test has its answer.
struct Stop(Option<Box<QueryError>>);

impl From<Box<QueryError>> for Stop {
    fn from(error: Box<QueryError>) -> Self {
        Self(Some(error))
    }
}

type Flow = Result<(), Stop>;
type Sink<'s, 'v, 'a> = dyn FnMut(Node<'_, 'v, 'a>) -> Flow + 's;

/// Whether a walk stopped because it had its answer.
fn was_answered(flow: Flow) -> Checked<bool> {
    match flow {
        Ok(()) => Ok(false),
        Err(Stop(error)) => error.map_or(Ok(true), Err),
    }
}

pub(super) fn all<'v, 'a>(path: &Path, root: &'v Value<'a>, work: usize) -> Checked<Matches<'v, 'a>> {
    let run = Run { root, budget: Budget(Cell::new(work)), patterns: RefCell::default() };
    let mut matches = Matches::default();
    was_answered(run.path(path, Node::root(root), &mut |node| {
        if matches.len() == MAX_MATCHES {
            let message = format!("the query has more than {MAX_MATCHES} matches in this file");
            return Err(QueryError::new(message, "use fewer `..` and `*` steps, or add a test", None).into());
        }
        let stored = matches.stored_steps();
        matches.push(node.value, node.trail);
        Ok(run.budget.spend((matches.stored_steps() - stored) * WORK_PER_STORED_STEP)?)
    }))?;
    Ok(matches)
}

struct Run<'v, 'a> {
    root: &'v Value<'a>,
    budget: Budget,
    /// Regular expressions that come from the document.
    patterns: RefCell<Option<AHashMap<String, Pattern>>>,
}

impl<'v, 'a> Run<'v, 'a> {
    fn path(&self, path: &Path, start: Node<'_, 'v, 'a>, sink: &mut Sink<'_, 'v, 'a>) -> Flow {
        if let Some(span) = &path.zero_step {
            return Err(QueryError::new("a slice's step cannot be 0", "leave the step out", Some(span.clone())).into());
        }
        self.walk(&path.selectors, start, sink)
    }

    fn walk(&self, selectors: &[Selector], node: Node<'_, 'v, 'a>, sink: &mut Sink<'_, 'v, 'a>) -> Flow {
        self.budget.spend(1)?;
        let Some((selector, rest)) = selectors.split_first() else { return sink(node) };
        let mut next = |node: Node<'_, 'v, 'a>| self.walk(rest, node, sink);
        match selector {
            Selector::Keys(keys) => self.keys(keys, node, next),
            Selector::Values if node.plain().as_object().is_some() => self.children(node, |child, _| next(child)),
            Selector::Values => Ok(()),
            Selector::Indices(indices, span) => self.indices(indices, span, node, next),
            Selector::Slice(slice) => {
                let elements = node.plain().as_array().unwrap_or_default();
                slice.indices(elements.len()).try_for_each(|at| node.enter(Step::Index(at), &elements[at], &mut next))
            }
            Selector::Filter(test) => self.filter(test, node, next),
            Selector::ScanKeys(keys) => self.scan_keys(keys, node, next),
            Selector::ScanValues => {
                self.with_own_value(node, &mut next)?;
                self.descendants(node, &mut |child, _| next(child))
            }
            Selector::ScanFilter(test) => self.scan_filter(test, node, next),
        }
    }

    fn keys(&self, keys: &[String], node: Node<'_, 'v, 'a>, mut next: impl FnMut(Node<'_, 'v, 'a>) -> Flow) -> Flow {
        let Some(object) = node.plain().as_object() else { return Ok(()) };
        keys.iter().try_for_each(|key| {
            self.budget.spend(1 + object.len() / ITEMS_PER_UNIT)?;
            object.member(key).map_or(Ok(()), |found| node.enter(Step::Key(found.key), &found.value, &mut next))
        })
    }

    fn indices(
        &self,
        indices: &[i32],
        span: &Range<usize>,
        node: Node<'_, 'v, 'a>,
        mut next: impl FnMut(Node<'_, 'v, 'a>) -> Flow,
    ) -> Flow {
        let Some(elements) = node.plain().as_array() else { return Ok(()) };
        self.budget.spend(indices.len())?;
        indices.iter().try_for_each(|&index| {
            let help = "count from the end with a slice: `[-1:]` is the last element";
            let negative = |_| QueryError::new("an index cannot be negative", help, Some(span.clone()));
            let at = usize::try_from(index).map_err(negative)?;
            elements.get(at).map_or(Ok(()), |element| node.enter(Step::Index(at), element, &mut next))
        })
    }

    fn filter(&self, test: &[Term], node: Node<'_, 'v, 'a>, mut next: impl FnMut(Node<'_, 'v, 'a>) -> Flow) -> Flow {
        let mut offer = |node: Node<'_, 'v, 'a>| if self.passes(test, node)? { next(node) } else { Ok(()) };
        if node.is_member {
            return offer(Node { is_member: false, ..node });
        }
        self.children(node, |child, key| offer(Node { is_member: key.is_some(), ..child }))
    }

    fn scan_keys(
        &self,
        keys: &[String],
        node: Node<'_, 'v, 'a>,
        mut next: impl FnMut(Node<'_, 'v, 'a>) -> Flow,
    ) -> Flow {
        self.descendants(node, &mut |child, key| {
            let Some(key) = key else { return Ok(()) };
            if keys.len() >= ITEMS_PER_UNIT {
                self.budget.spend(keys.len() / ITEMS_PER_UNIT)?;
            }
            keys.iter().filter(|wanted| *wanted == key).try_for_each(|_| next(child))
        })
    }

    fn scan_filter(
        &self,
        test: &[Term],
        node: Node<'_, 'v, 'a>,
        mut next: impl FnMut(Node<'_, 'v, 'a>) -> Flow,
    ) -> Flow {
        let mut offer = |node: Node<'_, 'v, 'a>| if self.passes(test, node)? { next(node) } else { Ok(()) };
        self.with_own_value(node, &mut offer)?;
        self.descendants(node, &mut |child, key| {
            self.with_own_value(Node { is_member: key.is_some(), ..child }, &mut offer)
        })
    }

    /// Visits a node and then, if it is a member, its value.
    #[inline(always)]
    fn with_own_value(&self, node: Node<'_, 'v, 'a>, visit: &mut impl FnMut(Node<'_, 'v, 'a>) -> Flow) -> Flow {
        visit(node)?;
        if node.is_member { visit(Node { is_member: false, ..node }) } else { Ok(()) }
    }

    /// Visits the values directly inside the node's value, each with its key if it has one.
    #[inline(always)]
    fn children(
        &self,
        node: Node<'_, 'v, 'a>,
        mut visit: impl FnMut(Node<'_, 'v, 'a>, Option<&'a str>) -> Flow,
    ) -> Flow {
        if let Some(elements) = node.value.as_array() {
            self.budget.spend(elements.len())?;
            for (at, element) in elements.iter().enumerate() {
                node.enter(Step::Index(at), element, |child| visit(child, None))?;
            }
        } else if let Some(object) = node.value.as_object() {
            self.budget.spend(object.len())?;
            for member in object.iter() {
                node.enter(Step::Key(member.key), &member.value, |child| visit(child, Some(member.key)))?;
            }
        }
        Ok(())
    }

    /// As [`children`](Self::children), at every depth, each value before those inside it.
    fn descendants(
        &self,
        node: Node<'_, 'v, 'a>,
        visit: &mut impl FnMut(Node<'_, 'v, 'a>, Option<&'a str>) -> Flow,
    ) -> Flow {
        self.children(node, |child, key| {
            visit(child, key)?;
            if child.value.is_container() { self.descendants(child, visit) } else { Ok(()) }
        })
    }

    fn passes(&self, test: &[Term], node: Node<'_, 'v, 'a>) -> Checked<bool> {
        let mut passed = false;
        for term in test {
            passed = self.term(term, node)?;
            if passed == term.settles_on {
                break;
            }
        }
        Ok(passed)
    }

    fn term(&self, term: &Term, node: Node<'_, 'v, 'a>) -> Checked<bool> {
        let Some((operator, right)) = &term.comparison else { return self.any(&term.left, node, |_| Ok(true)) };
        if let Operand::Literal(literal) = right {
            let pattern = if let Literal::Text(_, pattern) = literal { Some(&**pattern) } else { None };
            return self.any(&term.left, node, |left| self.pair(left, *operator, literal.into(), pattern, term));
        }
        let mut rights = None;
        self.any(&term.left, node, |left| {
            let rights = match &mut rights {
                Some(rights) => rights,
                None => rights.insert(self.collect(right, node)?),
            };
            let mut results = rights.iter().map(|&right| self.pair(left, *operator, right, None, term));
            results.find(|result| *result != Ok(false)).unwrap_or(Ok(false))
        })
    }

    /// Whether one of the operand's nodes is accepted. Those after it are never produced.
    #[inline(always)]
    fn any<'s>(
        &self,
        operand: &'s Operand,
        node: Node<'_, 'v, 'a>,
        mut accept: impl FnMut(Scalar<'s>) -> Checked<bool>,
    ) -> Checked<bool>
    where
        'a: 's,
    {
        let (path, start) = match operand {
            Operand::Current(path) => (path, node),
            Operand::Root(path) => (path, Node::root(self.root)),
            Operand::Literal(literal) => return self.budget.spend(1).and_then(|()| accept(literal.into())),
        };
        was_answered(
            self.path(path, start, &mut |found| if accept(found.scalar())? { Err(Stop(None)) } else { Ok(()) }),
        )
    }

    fn collect<'s>(&self, operand: &'s Operand, node: Node<'_, 'v, 'a>) -> Checked<Vec<Scalar<'s>>>
    where
        'a: 's,
    {
        let mut scalars = Vec::new();
        self.any(operand, node, |scalar| {
            scalars.push(scalar);
            self.budget.spend(WORK_PER_STORED_STEP).map(|()| false)
        })?;
        Ok(scalars)
    }

    /// Compares two nodes. `pattern` is where the query keeps the compiled form of `right`, if that is a literal.
    fn pair(
        &self,
        left: Scalar<'_>,
        operator: Operator,
        right: Scalar<'_>,
        pattern: Option<&Pattern>,
        term: &Term,
    ) -> Checked<bool> {
        self.budget.spend(1 + (left.length() + right.length()) / (ITEMS_PER_UNIT * ITEMS_PER_UNIT))?;
        let result = match (left, operator, right, pattern) {
            (Scalar::Text(text), Operator::Matches, Scalar::Text(source), Some(pattern)) => {
                pattern.is_match(source, text, &self.budget)
            }
            (Scalar::Text(text), Operator::Matches, Scalar::Text(source), None) => self.matches_found(source, text),
            _ => holds(left, operator, right),
        };
        result.map_err(|error| Box::new(QueryError { span: Some(term.span.clone()), ..*error }))
    }

    /// Matches a regular expression that was found in the document.
    #[cold]
    fn matches_found(&self, source: &str, text: &str) -> Checked<bool> {
        let mut patterns = self.patterns.borrow_mut();
        let patterns = patterns.get_or_insert_default();
        if !patterns.contains_key(source) {
            self.budget.spend(Pattern::WORK_TO_COMPILE)?;
        }
        patterns.entry(source.to_owned()).or_default().is_match(source, text, &self.budget)
    }
}
