//! Arithmetic and logic over leaves: calls in an expression, fields in a filter's operand.

/// What every step of arithmetic goes through: infinities and NaN become 0, and so does -0.
#[inline(always)]
pub fn finite(value: f64) -> f64 {
    if value.abs() < f64::INFINITY { value + 0.0 } else { 0.0 }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Op {
    Or,
    And,
    Less,
    AtMost,
    Greater,
    AtLeast,
    Equal,
    Unequal,
    Add,
    Subtract,
    Multiply,
    Divide,
}

impl Op {
    /// Whether its result is 1 or 0.
    pub fn is_condition(self) -> bool {
        self < Self::Add
    }

    #[inline(always)]
    pub fn apply(self, a: f64, b: f64) -> f64 {
        match self {
            Self::Or => ((a != 0.0) | (b != 0.0)).into(),
            Self::And => ((a != 0.0) & (b != 0.0)).into(),
            Self::Less => (a < b).into(),
            Self::AtMost => (a <= b).into(),
            Self::Greater => (a > b).into(),
            Self::AtLeast => (a >= b).into(),
            Self::Equal => (a == b).into(),
            Self::Unequal => (a != b).into(),
            Self::Add => finite(a + b),
            Self::Subtract => finite(a - b),
            Self::Multiply => finite(a * b),
            Self::Divide => finite(a / b),
        }
    }

    #[inline(always)]
    pub fn holds(self, a: f64, b: f64) -> bool {
        self.apply(a, b) != 0.0
    }
}

/// A finite number that can be a hash key.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Literal(u64);

impl Literal {
    pub fn new(value: f64) -> Self {
        Self(value.to_bits())
    }

    #[inline]
    pub fn get(self) -> f64 {
        f64::from_bits(self.0)
    }
}

/// Only brackets and signs deepen a tree, and the parser bounds those, so recursion over it is safe.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Tree<Leaf> {
    Number(Literal),
    Leaf(Leaf),
    /// Operators of one precedence, applied from the left. There is at least one.
    Chain(Box<Self>, Vec<(Op, Self)>),
}

impl<Leaf> Tree<Leaf> {
    pub fn number(value: f64) -> Self {
        Self::Number(Literal::new(value))
    }

    pub fn binary(self, op: Op, other: Self) -> Self {
        Self::Chain(Box::new(self), vec![(op, other)])
    }

    pub fn is_condition(&self) -> bool {
        matches!(self, Self::Chain(_, rest) if rest[0].0.is_condition())
    }

    /// Its value, without reading leaves that cannot change it.
    #[inline]
    pub fn evaluate(&self, leaf: &impl Fn(&Leaf) -> f64) -> f64 {
        match self {
            Self::Number(number) => number.get(),
            Self::Leaf(inner) => leaf(inner),
            Self::Chain(first, rest) => rest.iter().fold(first.evaluate(leaf), |left, (op, right)| match op {
                Op::And if left == 0.0 => 0.0,
                Op::Or if left != 0.0 => 1.0,
                _ => op.apply(left, right.evaluate(leaf)),
            }),
        }
    }

    /// Its leaves, from left to right.
    pub fn leaves(&self) -> Vec<&Leaf> {
        match self {
            Self::Number(_) => Vec::new(),
            Self::Leaf(leaf) => vec![leaf],
            Self::Chain(first, rest) => {
                first.leaves().into_iter().chain(rest.iter().flat_map(|(_, tree)| tree.leaves())).collect()
            }
        }
    }

    /// Its value, if it has no leaves.
    pub fn constant(&self) -> Option<f64> {
        self.leaves().is_empty().then(|| self.evaluate(&|_| 0.0))
    }
}
