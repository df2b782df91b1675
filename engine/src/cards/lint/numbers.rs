//! Sets of numbers, and the range that arithmetic over them can reach.

use crate::cards::language::Op;

/// Closed ranges, sorted and apart.
#[derive(Clone, Debug, PartialEq)]
pub struct Numbers(Vec<(f64, f64)>);

impl Numbers {
    pub fn between(least: f64, most: f64) -> Self {
        Self(if least <= most { vec![(least, most)] } else { Vec::new() })
    }

    pub fn all() -> Self {
        Self::between(f64::MIN, f64::MAX)
    }

    pub fn one_of(numbers: impl IntoIterator<Item = u32>) -> Self {
        let mut numbers = Vec::from_iter(numbers);
        numbers.sort_unstable();
        numbers.dedup();
        Self(numbers.into_iter().map(|number| (number.into(), number.into())).collect())
    }

    /// Every `x` for which `x op limit` holds. `op` is a comparison.
    pub fn compared(op: Op, limit: f64) -> Self {
        match op {
            Op::Less => Self::between(f64::MIN, limit.next_down()),
            Op::AtMost => Self::between(f64::MIN, limit),
            Op::Greater => Self::between(limit.next_up(), f64::MAX),
            Op::AtLeast => Self::between(limit, f64::MAX),
            Op::Equal => Self::between(limit, limit),
            _ => Self::between(limit, limit).complement(),
        }
    }

    pub fn complement(&self) -> Self {
        let starts = [f64::MIN].into_iter().chain(self.0.iter().map(|range| range.1.next_up()));
        let ends = self.0.iter().map(|range| range.0.next_down()).chain([f64::MAX]);
        Self(starts.zip(ends).filter(|(start, end)| start <= end).collect())
    }

    pub fn intersection(&self, other: &Self) -> Self {
        let (mut left, mut right) = (self.0.as_slice(), other.0.as_slice());
        let mut shared = Vec::new();
        while let ([a, rest_of_left @ ..], [b, rest_of_right @ ..]) = (left, right) {
            let start = a.0.max(b.0);
            let end = a.1.min(b.1);
            if start <= end {
                shared.push((start, end));
            }
            if a.1 < b.1 { left = rest_of_left } else { right = rest_of_right }
        }
        Self(shared)
    }

    /// Shrinks each range to the whole numbers in it.
    pub fn whole(self) -> Self {
        let ranges = self.0.into_iter().map(|(start, end)| (start.ceil(), end.floor()));
        Self(ranges.filter(|(start, end)| start <= end).collect())
    }

    /// The least and the greatest, unless there are none.
    pub fn bounds(&self) -> Option<(f64, f64)> {
        Some((self.0.first()?.0, self.0.last()?.1))
    }

    pub fn range_count(&self) -> usize {
        self.0.len()
    }
}

/// What is known of a number before any board is seen.
#[derive(Clone, Copy, Debug)]
pub struct Limits {
    pub least: f64,
    pub most: f64,
    pub is_whole: bool,
}

impl Limits {
    pub const NONE: Self = Self { least: f64::MIN, most: f64::MAX, is_whole: false };
    pub const TRUTH: Self = Self::whole(0.0, 1.0);

    pub const fn whole(least: f64, most: f64) -> Self {
        Self { least, most, is_whole: true }
    }

    pub fn exactly(number: f64) -> Self {
        Self { least: number, most: number, is_whole: number.fract() == 0.0 }
    }

    /// The limits of `self op other`.
    pub fn apply(self, op: Op, other: Self) -> Self {
        let combine: fn(f64, f64) -> f64 = match op {
            Op::Add => |a, b| a + b,
            Op::Subtract => |a, b| a - b,
            Op::Multiply => |a, b| a * b,
            Op::Divide => return Self::NONE,
            _ => return Self::TRUTH,
        };
        let corners = [self.least, self.most].map(|a| [other.least, other.most].map(|b| combine(a, b)));
        let least = corners.as_flattened().iter().copied().fold(f64::INFINITY, f64::min);
        let most = corners.as_flattened().iter().copied().fold(f64::NEG_INFINITY, f64::max);
        // A step that overflows gives 0, which the corners do not show.
        if least.is_finite() && most.is_finite() {
            Self { least, most, is_whole: self.is_whole && other.is_whole }
        } else {
            Self::NONE
        }
    }

    /// Those of `numbers` that lie within these limits.
    pub fn narrow(self, numbers: &Numbers) -> Numbers {
        let within = numbers.intersection(&Numbers::between(self.least, self.most));
        if self.is_whole { within.whole() } else { within }
    }
}
