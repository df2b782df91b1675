//! How often each rule is tried and matches.

use serde::Serialize;

use super::board::Board;
use super::lines::Chunk;
use super::plain::Scene;
use super::program::{Goal, Program};
use super::scoring::Valuation;
use super::source::BoardSource;
use crate::diagnostic::{Error, Location, Result};

/// Counts the matches of a hook's rules, or of every rule that has a part in the board value.
#[derive(Clone, Debug)]
pub struct Coverage {
    program: Program,
    counts: Vec<Vec<Counts>>,
    boards: usize,
}

#[derive(Clone, Copy, Debug, Default)]
struct Counts {
    tried: u64,
    matched: u64,
}

/// The counts of one rule.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct RuleCoverage<'a> {
    /// The card, or `GlobalValues`.
    pub card: &'a str,
    /// The hook or weight.
    pub key: &'a str,
    /// The rule's index in its list, from 0.
    pub rule: usize,
    /// How often no rule above it matched, so that it was tried.
    pub tried: u64,
    /// How often it then matched.
    pub matched: u64,
    /// Its condition as written.
    pub condition: &'a str,
    /// Where the condition is.
    #[serde(flatten)]
    pub location: &'a Location,
}

impl Coverage {
    /// Every count is 0.
    pub fn new(program: &Program) -> Self {
        let counts = program.0.lists.iter().map(|list| vec![Counts::default(); list.rules.len()]).collect();
        Self { program: program.clone(), counts, boards: 0 }
    }

    /// The counts for every board of `source`, made on the current rayon pool.
    ///
    /// # Errors
    /// The first bad board.
    pub fn of(program: &Program, source: BoardSource) -> Result<Self> {
        let record = |part: &mut Self, chunk: Chunk| part.record(chunk.boards);
        let mut all = Self::new(program);
        for part in source.for_program(program).process(|| Self::new(program), record, |()| Ok::<_, Error>(()))? {
            all.merge(&part);
        }
        Ok(all)
    }

    /// How many boards have been counted.
    pub fn board_count(&self) -> usize {
        self.boards
    }

    /// Counts the matches on `boards`.
    pub fn record(&mut self, boards: &[Board]) {
        self.boards += boards.len();
        let Self { program: Program(compiled), counts, .. } = self;
        let mut run = |list: usize, scene: Scene| {
            let matched = scene.matching_rule(&compiled.lists[list]);
            for (rule, counts) in counts[list].iter_mut().enumerate().take(matched.map_or(usize::MAX, |rule| rule + 1))
            {
                counts.tried += 1;
                counts.matched += u64::from(matched == Some(rule));
            }
        };
        for board in boards {
            match &compiled.goal {
                Goal::Expressions { .. } => {}
                Goal::Hook(cards) => {
                    if let Some((list, scene)) = cards.acting(board) {
                        run(list, scene);
                    }
                }
                Goal::Value { valuation, .. } => {
                    for &list in valuation.weight_lists.iter().flatten().flatten() {
                        run(list, Valuation::weight_scene(board));
                    }
                    valuation.for_each_hook(board, |_, _, list, scene| run(list, scene));
                }
            }
        }
    }

    /// Adds the counts that another thread made for the same program.
    pub fn merge(&mut self, other: &Self) {
        self.boards += other.boards;
        for (counts, more) in self.counts.iter_mut().flatten().zip(other.counts.iter().flatten()) {
            counts.tried += more.tried;
            counts.matched += more.matched;
        }
    }

    /// Every rule, list by list.
    pub fn rules(&self) -> impl Iterator<Item = RuleCoverage<'_>> {
        self.program.0.lists.iter().zip(&self.counts).flat_map(|(list, counts)| {
            list.rules.iter().zip(counts).enumerate().map(|(index, (rule, counts))| RuleCoverage {
                card: list.card.as_str(),
                key: &list.key,
                rule: index,
                tried: counts.tried,
                matched: counts.matched,
                condition: &rule.condition.text,
                location: &rule.location,
            })
        })
    }
}
