//! Mistakes within one condition or value: a part that cannot hold, or that is there twice.

use std::ops::Range;

use ahash::AHashSet;

use super::meaning::Meaning;
use crate::cards::board::Word;
use crate::cards::language::{Call, Expression, Filter, Op, Problem, Tree, words};
use crate::diagnostic::{Code, Diagnostic};

/// Filters of one call that are tried in pairs, to name the two that clash.
const FILTERS_PAIRED: usize = 16;

pub fn mistakes(expression: &Expression, meaning: &mut Meaning) -> Vec<Problem> {
    let mut check = Check { text: &expression.text, meaning, found: Vec::new() };
    let mut are_calls_sound = true;
    for call in expression.tree.leaves() {
        are_calls_sound &= check.filters(call);
        check.repeated_words(call);
    }
    if are_calls_sound {
        check.parts(&expression.tree);
    }
    check.found
}

struct Check<'a> {
    text: &'a str,
    meaning: &'a mut Meaning,
    found: Vec<Problem>,
}

impl Check<'_> {
    fn warn(&mut self, code: Code, message: impl Into<String>, help: &str, span: Range<usize>) {
        self.found.push(Problem::new(Diagnostic::warning(code, message).with_help(help), span));
    }

    fn can_pass(&mut self, call: &Call, filters: &[Filter]) -> bool {
        let formula = self.meaning.filters(call.collection, filters);
        self.meaning.solver.is_possible(&[(&formula, true)])
    }

    /// Returns whether an entity can pass the call's filters.
    fn filters(&mut self, call: &Call) -> bool {
        if self.meaning.is_doubtful(call) || self.can_pass(call, &call.filters) {
            return true;
        }
        let written = |index: usize| &self.text[call.filter_spans[index].clone()];
        let tried = call.filters.len().min(FILTERS_PAIRED);
        let mut pairs = (0..tried).flat_map(|second| (0..=second).rev().map(move |first| (first, second)));
        let clash = pairs.find(|&(first, second)| {
            let formula = self.meaning.filters(call.collection, &[first, second].map(|at| call.filters[at].clone()));
            !self.meaning.solver.is_possible(&[(&formula, true)])
        });
        let help_for_several = "an entity must pass every filter: for either one, write two calls joined by OR";
        let (message, help, span) = match clash {
            Some((first, second)) if first == second => (
                format!("nothing in `{}_{}` passes this filter", call.collection.whose, call.collection.zone),
                "correct the filter, or ask another collection",
                call.filter_spans[first].clone(),
            ),
            Some((first, second)) => (
                format!("nothing passes both `{}` and `{}`", written(first), written(second)),
                help_for_several,
                call.filter_spans[second].clone(),
            ),
            None => ("nothing passes all of these filters".to_owned(), help_for_several, call.span.clone()),
        };
        self.warn(Code::NeverHolds, message, help, span);
        false
    }

    fn repeated_words(&mut self, call: &Call) {
        for (filter, span) in call.filters.iter().zip(&call.filter_spans) {
            let mut seen = AHashSet::new();
            if matches!(filter, Filter::AnyWord { .. })
                && let Some((word, at)) = words(self.text, span).skip(1).find(|(word, _)| !seen.insert(Word::new(word)))
            {
                let help = "remove it, or write the one that you meant";
                self.warn(Code::RepeatedCondition, format!("`{word}` is in this list twice"), help, at);
            }
        }
    }

    /// Reports the innermost parts that cannot hold, and returns whether there are none.
    fn parts(&mut self, tree: &Tree<Call>) -> bool {
        let Tree::Chain(first, rest) = tree else { return true };
        let parts = Vec::from_iter([&**first].into_iter().chain(rest.iter().map(|(_, part)| part)));
        let unsound = parts.iter().filter(|part| !self.parts(part)).count();
        // A part without calls, such as `1 == 0`, is how authors switch a rule off.
        let Some(span) = span_of(tree).filter(|_| unsound == 0 && tree.is_condition()) else { return unsound == 0 };
        let op = rest[0].0;
        if matches!(op, Op::And | Op::Or) {
            self.repeated_parts(&parts);
            if parts.iter().any(|part| part.constant().is_some()) {
                return true;
            }
        }
        let formula = self.meaning.condition(tree);
        if self.meaning.solver.is_possible(&[(&formula, true)]) {
            return true;
        }
        let (message, help) = match op {
            Op::And | Op::Or => {
                ("these parts contradict each other, so they never hold".into(), "correct one, or join them with OR")
            }
            _ => (self.why_never(&parts), "correct the number or the operator"),
        };
        self.warn(Code::NeverHolds, message, help, span);
        false
    }

    fn why_never(&mut self, sides: &[&Tree<Call>]) -> String {
        /// Limits beyond this come from the size of integers, and tell an author nothing.
        const SHOWN: f64 = 1e6;
        let unknown = Vec::from_iter(sides.iter().filter(|side| side.constant().is_none()));
        let [side] = unknown[..] else { return "this comparison never holds".to_owned() };
        let limits = self.meaning.number(side).limits;
        let kind = if limits.is_whole { "a whole number" } else { "a number" };
        let range = match (limits.least > -SHOWN, limits.most < SHOWN) {
            (true, true) => format!(" from {} to {}", limits.least, limits.most),
            (true, false) => format!(" from {} up", limits.least),
            (false, true) => format!(" up to {}", limits.most),
            (false, false) => String::new(),
        };
        format!("this comparison never holds: what it compares is {kind}{range}")
    }

    fn repeated_parts(&mut self, parts: &[&Tree<Call>]) {
        let mut seen = AHashSet::new();
        for part in parts {
            if let Some(span) = span_of(part).filter(|_| !seen.insert(self.meaning.number(part).id)) {
                let help = "remove it, or check whether one of the two should ask something else";
                self.warn(Code::RepeatedCondition, "this part of the condition is there twice", help, span);
            }
        }
    }
}

/// From its first call to its last.
fn span_of(tree: &Tree<Call>) -> Option<Range<usize>> {
    let calls = tree.leaves();
    Some(calls.first()?.span.start..calls.last()?.span.end)
}
