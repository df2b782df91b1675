//! A term is one aggregate over one zone, with its filters turned into tests of bytes.

use std::collections::BTreeMap;

use super::plane::Plane;
use crate::cards::board::Place;
use crate::cards::language::{Filter, Op, Quality, Quantity, Tree};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Term {
    pub place: Place,
    pub fold: Fold,
    pub tests: Tests,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Fold {
    Count,
    Sum(Plane),
    Min(Plane),
    Max(Plane),
}

impl Fold {
    pub fn plane(self) -> Option<Plane> {
        match self {
            Self::Count => None,
            Self::Sum(plane) | Self::Min(plane) | Self::Max(plane) => Some(plane),
        }
    }
}

/// Passes when `(byte & mask) - low <= span` in wrapping arithmetic, which covers flags and every comparison.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ByteTest {
    pub plane: Plane,
    pub mask: u8,
    pub low: u8,
    pub span: u8,
}

impl ByteTest {
    #[inline]
    pub fn passes(self, byte: i8) -> bool {
        (byte.cast_unsigned() & self.mask).wrapping_sub(self.low) <= self.span
    }

    fn bits(plane: Plane, mask: u8, any: bool) -> Self {
        match any {
            true if mask.is_power_of_two() => Self { plane, mask, low: mask, span: 0 },
            true => Self { plane, mask, low: 1, span: u8::MAX - 1 },
            false => Self { plane, mask, low: 0, span: 0 },
        }
    }

    /// Even a test that cannot fail names its plane, so that a value too wide for it is noticed.
    fn constant(plane: Plane, passes: bool) -> Self {
        Self { plane, mask: 0, low: u8::from(!passes), span: 0 }
    }

    /// The bytes that pass a comparison always form one run, if it may wrap around.
    fn comparison(plane: Plane, op: Op, operand: f64) -> Self {
        let passes = |byte: &u8| op.holds(byte.cast_signed().into(), operand);
        match (0..=u8::MAX).find(|byte| passes(byte) && !passes(&byte.wrapping_sub(1))) {
            Some(low) => Self { plane, mask: u8::MAX, low, span: ((0..=u8::MAX).filter(passes).count() - 1) as u8 },
            None => Self::constant(plane, passes(&0)),
        }
    }
}

/// A test that needs more than one plane.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Compound {
    Any(Vec<ByteTest>),
    /// The words are sorted.
    Words {
        planes: [Plane; 2],
        words: Vec<u16>,
        wanted: bool,
    },
    Computed(Tree<Input>, Op, Tree<Input>),
}

/// A leaf of a computed test.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Input {
    Number(Plane),
    Bit(Plane, u8),
}

impl Input {
    pub fn plane(self) -> Plane {
        let (Self::Number(plane) | Self::Bit(plane, _)) = self;
        plane
    }

    #[inline(always)]
    pub fn value(self, byte: i8) -> f64 {
        match self {
            Self::Number(_) => byte.into(),
            Self::Bit(_, bit) => (byte.cast_unsigned() & bit != 0).into(),
        }
    }
}

impl Compound {
    pub fn planes(&self) -> Vec<Plane> {
        match self {
            Self::Any(tests) => tests.iter().map(|test| test.plane).collect(),
            Self::Words { planes, .. } => planes.to_vec(),
            Self::Computed(left, _, right) => {
                left.leaves().into_iter().chain(right.leaves()).map(|input| input.plane()).collect()
            }
        }
    }

    /// Tests one entity, whose bytes `read` gives.
    #[inline]
    pub fn passes(&self, read: &impl Fn(Plane) -> i8) -> bool {
        match self {
            Self::Any(tests) => tests.iter().fold(false, |any, test| any | test.passes(read(test.plane))),
            Self::Words { planes, words, wanted } => {
                words.binary_search(&u16::from_le_bytes(planes.map(|plane| read(plane).cast_unsigned()))).is_ok()
                    == *wanted
            }
            Self::Computed(left, op, right) => {
                let input = |input: &Input| input.value(read(input.plane()));
                op.holds(left.evaluate(&input), right.evaluate(&input))
            }
        }
    }
}

/// An entity must pass all of these.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Tests {
    pub bytes: Vec<ByteTest>,
    pub compounds: Vec<Compound>,
    /// Whether an empty slot, whose bytes are all 0, passes them.
    pub blank_passes: bool,
}

impl Tests {
    /// `None` if no entity can pass, because of whose they are.
    pub fn new(filters: &[Filter], friendly: bool) -> Option<Self> {
        let mut tests = Self::default();
        for filter in filters {
            tests.add(filter, friendly)?;
        }
        // A fixed order lets equal terms be shared, and brings together the flags that one test can check.
        tests.bytes.sort_unstable_by_key(|&test| (test.plane, test.span, test));
        tests.bytes.dedup_by(|next, kept| {
            let is_exact = |test: &ByteTest| test.span == 0 && test.low & !test.mask == 0;
            let merges = next.plane == kept.plane && is_exact(next) && is_exact(kept) && next.mask & kept.mask == 0;
            if merges {
                (kept.mask, kept.low) = (kept.mask | next.mask, kept.low | next.low);
            }
            merges || next == kept
        });
        tests.blank_passes = tests.pass(&|_| 0);
        Some(tests)
    }

    /// Tests one entity, whose bytes `read` gives.
    #[inline]
    pub fn pass(&self, read: &impl Fn(Plane) -> i8) -> bool {
        self.bytes.iter().all(|test| test.passes(read(test.plane)))
            && self.compounds.iter().all(|compound| compound.passes(read))
    }

    pub fn is_empty(&self) -> bool {
        self.bytes.is_empty() && self.compounds.is_empty()
    }

    /// The planes that they read, each with a mask of its bits.
    pub fn bits(&self) -> impl Iterator<Item = (Plane, u8)> {
        let of_test = |test: &ByteTest| (test.plane, test.mask);
        let of_compound = move |compound: &Compound| match compound {
            Compound::Any(tests) => Vec::from_iter(tests.iter().map(of_test)),
            _ => compound.planes().into_iter().map(Plane::whole).collect(),
        };
        self.bytes.iter().map(of_test).chain(self.compounds.iter().flat_map(of_compound))
    }

    fn add(&mut self, filter: &Filter, friendly: bool) -> Option<()> {
        match filter {
            Filter::AnyFlag { flags, wanted } if friendly && flags.contains(&Quality::Friendly) => {
                wanted.then_some(())?
            }
            Filter::AnyFlag { flags, wanted } => {
                self.add_bits(flags.iter().filter_map(|&flag| bit_of(flag)), *wanted)?
            }
            Filter::HeroClass { classes, wanted } => {
                self.add_bits(classes.iter().map(Plane::of_hero_class), *wanted)?
            }
            Filter::AnyWord { field, words, wanted } => {
                // A board with a word beyond 16 bits is wide, and never reaches these tests.
                let mut words: Vec<u16> = words.iter().filter_map(|word| word.0.try_into().ok()).collect();
                words.sort_unstable();
                words.dedup();
                self.compounds.push(Compound::Words { planes: Plane::of_word(*field), words, wanted: *wanted });
            }
            Filter::Number(quantity, op, operand) => {
                let plane = Plane::of_quantity(*quantity);
                match operand.constant() {
                    Some(constant) => self.bytes.push(ByteTest::comparison(plane, *op, constant)),
                    None => {
                        self.compounds.push(Compound::Computed(Tree::Leaf(Input::Number(plane)), *op, inputs(operand)))
                    }
                }
            }
            Filter::FlagAsNumber(flag, op, operand) => match (bit_of(*flag), operand.constant()) {
                (None, Some(constant)) => op.holds(friendly.into(), constant).then_some(())?,
                (Some((plane, bit)), Some(constant)) => {
                    self.bytes.push(match [0.0, 1.0].map(|flag| op.holds(flag, constant)) {
                        [off, on] if off == on => ByteTest::constant(plane, on),
                        [_, on] => ByteTest::bits(plane, bit, on),
                    })
                }
                (bit, None) => {
                    let left =
                        bit.map_or(Tree::number(friendly.into()), |(plane, bit)| Tree::Leaf(Input::Bit(plane, bit)));
                    self.compounds.push(Compound::Computed(left, *op, inputs(operand)));
                }
            },
        }
        Some(())
    }

    /// Any of the bits is set, or none of them.
    fn add_bits(&mut self, bits: impl Iterator<Item = (Plane, u8)>, any: bool) -> Option<()> {
        let mut masks = BTreeMap::<Plane, u8>::new();
        bits.for_each(|(plane, bit)| *masks.entry(plane).or_default() |= bit);
        let tests: Vec<_> = masks.into_iter().map(|(plane, mask)| ByteTest::bits(plane, mask, any)).collect();
        match tests.len() {
            0 if any => return None,
            2.. if any => self.compounds.push(Compound::Any(tests)),
            _ => self.bytes.extend(tests),
        }
        Some(())
    }
}

/// `friendly` has no bit: it is settled when a term is compiled.
fn bit_of(quality: Quality) -> Option<(Plane, u8)> {
    match quality {
        Quality::Flag(flag) => Some(Plane::of_flag(flag)),
        Quality::Side(flag) => Some(Plane::of_side_flag(flag)),
        Quality::Friendly => None,
    }
}

fn inputs(operand: &Tree<Quantity>) -> Tree<Input> {
    match operand {
        Tree::Number(number) => Tree::Number(*number),
        Tree::Leaf(quantity) => Tree::Leaf(Input::Number(Plane::of_quantity(*quantity))),
        Tree::Chain(first, rest) => {
            Tree::Chain(Box::new(inputs(first)), rest.iter().map(|(op, tree)| (*op, inputs(tree))).collect())
        }
    }
}
