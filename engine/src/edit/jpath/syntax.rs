//! A compiled query.

use std::ops::Range;

use super::pattern::Pattern;

#[derive(Debug, Default)]
pub(super) struct Path {
    pub selectors: Vec<Selector>,
    /// A slice with step 0, which fails the path as soon as it is run, whether or not a node gets that far.
    pub zero_step: Option<Range<usize>>,
}

/// One step of a path.
#[derive(Debug)]
pub(super) enum Selector {
    /// `.a` or `['a','b']`
    Keys(Vec<String>),
    /// `.*`
    Values,
    /// `[2,0]`, with its span
    Indices(Vec<i32>, Range<usize>),
    /// `[start:end:step]` or `[*]`
    Slice(Slice),
    /// `[?(test)]`
    Filter(Test),
    /// `..a` or `..['a','b']`
    ScanKeys(Vec<String>),
    /// `..*`
    ScanValues,
    /// `..[?(test)]`
    ScanFilter(Test),
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Slice {
    pub start: Option<i32>,
    pub end: Option<i32>,
    pub step: i32,
}

impl Slice {
    pub const ALL: Self = Self { start: None, end: None, step: 1 };

    /// The indices that Python's slice takes from `length` elements. The step must not be 0.
    pub fn indices(self, length: usize) -> impl Iterator<Item = usize> {
        let length = length as i64;
        let step = i64::from(self.step);
        let (low, high) = if step > 0 { (0, length) } else { (-1, length - 1) };
        let (first, last) = if step > 0 { (low, high) } else { (high, low) };
        let resolve = |bound: i32| (i64::from(bound) + if bound < 0 { length } else { 0 }).clamp(low, high);
        let (start, end) = (self.start.map_or(first, resolve), self.end.map_or(last, resolve));
        let count = (end - start + step - step.signum()) / step;
        (0..count).map(move |nth| (start + nth * step) as usize)
    }
}

/// Terms joined by `&&` and `||`. These have one precedence and group to the right, so a list says it all.
pub(super) type Test = Vec<Term>;

#[derive(Debug)]
pub(super) struct Term {
    pub left: Operand,
    pub comparison: Option<(Operator, Operand)>,
    /// The result of this term that settles the whole test: false before `&&`, else true.
    pub settles_on: bool,
    pub span: Range<usize>,
}

#[derive(Debug)]
pub(super) enum Operand {
    /// A path from `@`.
    Current(Path),
    /// A path from `$`.
    Root(Path),
    Literal(Literal),
}

#[derive(Debug)]
pub(super) enum Literal {
    Null,
    Bool(bool),
    /// In strict spelling, as in the tree.
    Integer(String),
    Float(f64),
    /// A text. On the right of `=~` it is a regular expression, which is compiled when first needed.
    Text(String, Box<Pattern>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Operator {
    Equal,
    NotEqual,
    /// `!==`: unlike `!=`, false for objects, arrays and members.
    StrictlyNotEqual,
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
    Matches,
}
