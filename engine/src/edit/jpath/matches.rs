//! A query's results, with their paths.

use std::cell::Cell;

use crate::json::{Step, Value};

/// The last step of the way to a node. It lives on the call stack, so a path costs next to nothing until it matches.
pub(super) struct Trail<'t, 'a> {
    parent: Option<&'t Trail<'t, 'a>>,
    step: Step<'a>,
    /// Its place in [`Matches::links`], once a match lies at or below it.
    link: Cell<Option<usize>>,
}

impl<'t, 'a> Trail<'t, 'a> {
    #[inline(always)]
    pub fn new(parent: Option<&'t Self>, step: Step<'a>) -> Self {
        Self { parent, step, link: Cell::new(None) }
    }
}

/// What a query selected, in order.
#[derive(Debug, Default)]
pub struct Matches<'v, 'a> {
    /// Each value and the last link of its path. The root has none.
    found: Vec<(&'v Value<'a>, Option<usize>)>,
    /// Steps, each with the link before it. Paths share their common beginnings.
    links: Vec<(Step<'a>, Option<usize>)>,
}

impl<'v, 'a> Matches<'v, 'a> {
    pub fn len(&self) -> usize {
        self.found.len()
    }

    pub fn is_empty(&self) -> bool {
        self.found.is_empty()
    }

    pub fn value(&self, index: usize) -> &'v Value<'a> {
        self.found[index].0
    }

    /// The path from the root to a match.
    pub fn steps(&self, index: usize) -> Vec<Step<'a>> {
        let links = std::iter::successors(self.found[index].1, |&link| self.links[link].1);
        let mut steps: Vec<_> = links.map(|link| self.links[link].0).collect();
        steps.reverse();
        steps
    }

    pub(super) fn push(&mut self, value: &'v Value<'a>, trail: Option<&Trail<'_, 'a>>) {
        let link = self.keep(trail);
        self.found.push((value, link));
    }

    /// The steps that are stored for all matches together.
    pub(super) fn stored_steps(&self) -> usize {
        self.links.len()
    }

    fn keep(&mut self, trail: Option<&Trail<'_, 'a>>) -> Option<usize> {
        let trail = trail?;
        if trail.link.get().is_none() {
            let parent = self.keep(trail.parent);
            trail.link.set(Some(self.links.len()));
            self.links.push((trail.step, parent));
        }
        trail.link.get()
    }
}
