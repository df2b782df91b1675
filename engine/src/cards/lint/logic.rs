//! Decides whether statements about unknown numbers can all be true at once.
//!
//! It may wrongly say that they can, when it knows too little or runs out of steps. It never wrongly says that they
//! cannot, so a finding that rests on it is certain.

use std::collections::BTreeMap;

use super::numbers::{Limits, Numbers};

/// The work that one question may take. It also bounds the depth of the search.
const STEPS_PER_QUESTION: usize = 20_000;
const STEPS_PER_BRANCH: usize = 40;

/// An unknown number.
#[derive(Clone, Copy, Debug)]
pub struct Term {
    pub id: usize,
    pub limits: Limits,
}

#[derive(Clone, Debug)]
pub enum Formula {
    /// The term is one of these numbers.
    Is(Term, Numbers),
    Not(Box<Self>),
    All(Vec<Self>),
    Any(Vec<Self>),
}

impl Formula {
    pub fn constant(holds: bool) -> Self {
        if holds { Self::All(Vec::new()) } else { Self::Any(Vec::new()) }
    }

    /// This formula if `wanted`, and else its opposite.
    pub fn is(self, wanted: bool) -> Self {
        if wanted { self } else { Self::Not(Box::new(self)) }
    }
}

/// A formula, and whether it is claimed to hold or to fail.
pub type Claim<'f> = (&'f Formula, bool);

/// What each term can still be.
type Known = BTreeMap<usize, Numbers>;

pub struct Solver {
    /// For each term, the terms that are never less than it.
    ceilings: BTreeMap<usize, Vec<usize>>,
    /// For all questions together, so that a huge file is still checked quickly.
    steps_left: usize,
}

impl Solver {
    pub fn new(steps: usize) -> Self {
        Self { ceilings: BTreeMap::new(), steps_left: steps }
    }

    pub fn note_at_most(&mut self, lesser: Term, greater: Term) {
        self.ceilings.entry(lesser.id).or_default().push(greater.id);
    }

    pub fn is_spent(&self) -> bool {
        self.steps_left == 0
    }

    pub fn is_possible(&mut self, claims: &[Claim]) -> bool {
        let allowed = self.steps_left.min(STEPS_PER_QUESTION);
        let mut steps = allowed;
        let is_possible = self.search(claims.to_vec(), Vec::new(), Known::new(), &mut steps);
        self.steps_left -= allowed - steps;
        is_possible
    }

    pub fn implies(&mut self, premise: &Formula, conclusion: &Formula) -> bool {
        !self.is_possible(&[(premise, true), (conclusion, false)])
    }

    /// Each of `choices` is a list of formulas of which one must hold, or one must fail.
    fn search<'f>(
        &self,
        mut claims: Vec<Claim<'f>>,
        mut choices: Vec<(&'f [Formula], bool)>,
        mut known: Known,
        steps: &mut usize,
    ) -> bool {
        while let Some((formula, holds)) = claims.pop() {
            if !spend(steps, 1) {
                return true;
            }
            match (formula, holds) {
                (Formula::Not(inner), _) => claims.push((inner, !holds)),
                (Formula::All(parts), true) | (Formula::Any(parts), false) => {
                    spend(steps, parts.len());
                    claims.extend(parts.iter().map(|part| (part, holds)));
                }
                (Formula::All(parts) | Formula::Any(parts), _) => choices.push((parts, holds)),
                (Formula::Is(term, numbers), _) => {
                    let so_far = known.entry(term.id).or_insert_with(Numbers::all);
                    spend(steps, so_far.range_count() + numbers.range_count());
                    let both =
                        if holds { so_far.intersection(numbers) } else { so_far.intersection(&numbers.complement()) };
                    *so_far = term.limits.narrow(&both);
                    if so_far.bounds().is_none() {
                        return false;
                    }
                }
            }
        }
        if !self.keeps_order(&known) {
            return false;
        }
        let Some(shortest) = (0..choices.len()).min_by_key(|&index| choices[index].0.len()) else { return true };
        let (options, holds) = choices.swap_remove(shortest);
        options.iter().any(|option| {
            !spend(steps, STEPS_PER_BRANCH + choices.len() + known.len())
                || self.search(vec![(option, holds)], choices.clone(), known.clone(), steps)
        })
    }

    fn keeps_order(&self, known: &Known) -> bool {
        let bounds = |id: &usize| known.get(id)?.bounds();
        known.iter().filter_map(|(id, numbers)| Some((numbers.bounds()?.0, self.ceilings.get(id)?))).all(
            |(least, ceilings)| ceilings.iter().filter_map(bounds).all(|(_, most_of_ceiling)| least <= most_of_ceiling),
        )
    }
}

/// Returns whether any steps are left.
fn spend(steps: &mut usize, cost: usize) -> bool {
    *steps = steps.saturating_sub(cost);
    *steps > 0
}
