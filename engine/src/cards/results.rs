//! A program's answers.

use std::ops::Range;

use super::kernel::Lanes;
use super::memory::{self, LINE, prefetch};
use super::program::Program;
use super::tile::LANES;

/// The answers for some boards, in their order: one column for each of the program's outputs.
#[derive(Clone, Debug, PartialEq)]
pub struct Results {
    len: usize,
    columns: Vec<Stored>,
    rules: Option<Vec<Option<u32>>>,
}

#[derive(Clone, Debug, PartialEq)]
enum Stored {
    Conditions(Vec<bool>),
    Numbers(Vec<f64>),
}

/// One output for every board.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Column<'a> {
    /// The answers of a condition.
    Conditions(&'a [bool]),
    /// Any other answers. They are finite, and never -0.
    Numbers(&'a [f64]),
}

impl<'a> Column<'a> {
    /// The answer for one board, with true as 1.
    ///
    /// # Panics
    /// If there is no such board.
    #[inline]
    pub fn get(self, board: usize) -> f64 {
        match self {
            Self::Conditions(values) => values[board].into(),
            Self::Numbers(values) => values[board],
        }
    }

    /// The answers, if they are numbers.
    pub fn as_numbers(self) -> Option<&'a [f64]> {
        if let Self::Numbers(values) = self { Some(values) } else { None }
    }

    /// The answers, if they are those of a condition.
    pub fn as_conditions(self) -> Option<&'a [bool]> {
        if let Self::Conditions(values) = self { Some(values) } else { None }
    }
}

/// A stretch of one output, to be written.
pub enum ColumnMut<'a> {
    Conditions(&'a mut [bool]),
    Numbers(&'a mut [f64]),
}

impl ColumnMut<'_> {
    /// Takes the first `count` boards off it.
    #[inline]
    pub fn split_off(&mut self, count: usize) -> Self {
        match self {
            Self::Conditions(values) => Self::Conditions(values.split_off_mut(..count).unwrap_or_default()),
            Self::Numbers(values) => Self::Numbers(values.split_off_mut(..count).unwrap_or_default()),
        }
    }
}

/// The answers for one board.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Answer<'a> {
    /// One for each output, with true as 1.
    pub values: &'a [f64],
    /// For a hook, the index of the rule that matched.
    pub rule: Option<u32>,
}

impl Results {
    pub(super) fn new(program: &Program) -> Self {
        let column = |output| match program.is_condition(output) {
            true => Stored::Conditions(Vec::new()),
            false => Stored::Numbers(Vec::new()),
        };
        Self {
            len: 0,
            columns: (0..program.output_count()).map(column).collect(),
            rules: program.is_hook().then(Vec::new),
        }
    }

    /// How many boards there are.
    pub fn len(&self) -> usize {
        self.len
    }

    /// Whether there are no boards.
    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    /// The answers of one output. A hook and the board value have only output 0.
    ///
    /// # Panics
    /// If the program has no such output.
    #[inline]
    pub fn column(&self, output: usize) -> Column<'_> {
        match &self.columns[output] {
            Stored::Conditions(values) => Column::Conditions(values),
            Stored::Numbers(values) => Column::Numbers(values),
        }
    }

    /// For a hook, the index of the rule that matched on each board. Empty for other programs.
    pub fn rules(&self) -> &[Option<u32>] {
        self.rules.as_deref().unwrap_or_default()
    }

    /// Makes room for `len` boards. A hook's answers start as "no match"; others must all be written.
    pub(super) fn reset(&mut self, len: usize) {
        if self.rules.is_some() {
            self.resize(0);
        }
        if len != self.len {
            self.resize(len);
        }
    }

    fn resize(&mut self, len: usize) {
        self.len = len;
        self.rules.iter_mut().for_each(|rules| rules.resize(len, None));
        for column in &mut self.columns {
            match column {
                Stored::Conditions(values) => memory::resize(values, len, false),
                Stored::Numbers(values) => memory::resize(values, len, 0.0),
            }
        }
    }

    #[inline]
    pub(super) fn set(&mut self, board: usize, answers: &[f64], rule: Option<usize>) {
        for (column, &answer) in self.columns.iter_mut().zip(answers) {
            match column {
                Stored::Conditions(values) => values[board] = answer != 0.0,
                Stored::Numbers(values) => values[board] = answer,
            }
        }
        if let Some(rules) = &mut self.rules {
            rules[board] = rule.map(|rule| rule as u32);
        }
    }

    #[inline(always)]
    pub(super) fn set_lanes(&mut self, output: usize, boards: Range<usize>, lanes: Lanes) {
        match &mut self.columns[output] {
            Stored::Conditions(values) => {
                lanes.store(for_tile(values, boards), |value| value != 0, |value| value != 0.0)
            }
            Stored::Numbers(values) => lanes.store(for_tile(values, boards), f64::from, |value| value),
        }
    }

    /// Each output, from the board `first` on.
    #[inline]
    pub(super) fn columns_mut(&mut self, first: usize) -> impl Iterator<Item = ColumnMut<'_>> {
        self.columns.iter_mut().map(move |column| match column {
            Stored::Conditions(values) => ColumnMut::Conditions(&mut values[first..]),
            Stored::Numbers(values) => ColumnMut::Numbers(&mut values[first..]),
        })
    }

    #[cfg(feature = "arrow")]
    pub(super) fn is_of_hook(&self) -> bool {
        self.rules.is_some()
    }

    /// Adds the boards of `part`, which is of the same program.
    pub(super) fn append(&mut self, part: &Self) {
        let first = self.len;
        self.resize(first + part.len);
        self.set_part(first, part);
    }

    /// Copies `part`, which is of the same program, to the boards from `first` on.
    pub(super) fn set_part(&mut self, first: usize, part: &Self) {
        let boards = first..first + part.len;
        for pair in self.columns.iter_mut().zip(&part.columns) {
            match pair {
                (Stored::Conditions(all), Stored::Conditions(part)) => all[boards.clone()].copy_from_slice(part),
                (Stored::Numbers(all), Stored::Numbers(part)) => all[boards.clone()].copy_from_slice(part),
                _ => unreachable!("one program has one set of columns"),
            }
        }
        if let Some(rules) = &mut self.rules {
            rules[boards].copy_from_slice(part.rules());
        }
    }
}

/// The answers of a tile's boards. Those of the tile after next start loading: a processor follows only so many columns.
#[inline(always)]
fn for_tile<T>(column: &mut [T], boards: Range<usize>) -> &mut [T] {
    if let Some(later) = column.get(boards.start + 2 * LANES..).and_then(<[T]>::first_chunk::<LANES>) {
        later.iter().step_by(LINE / size_of::<T>()).for_each(|answer| prefetch(answer));
    }
    &mut column[boards]
}
