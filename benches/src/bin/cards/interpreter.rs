//! A rival that reads the card language, as a bot with configs must: a careful tree-walking interpreter.
//!
//! Entities are compact rows. Each expression is compiled to a tree with every name resolved; a call tests all its
//! flags with one mask, then its ranges, and everything short-circuits. It covers what the benchmarks use.

use packmill::cards::{self, Flag, Side, SideStat, Stat, Word, Zone};
use packmill::internals::cards::{self as language, Aggregate, Filter, Op, Quality, Quantity, Tree, WordField};

const ZONES: usize = Zone::ALL.len();

struct Entity {
    flags: u128,
    stats: [i16; Stat::ALL.len()],
    card: Word,
}

pub struct Board {
    entities: Vec<Entity>,
    /// Where each side's zones start, and the last one ends.
    starts: [u16; 2 * ZONES + 1],
    side_stats: [[i32; SideStat::ALL.len()]; 2],
    turn: i32,
}

fn mask(flags: impl IntoIterator<Item = Flag>) -> u128 {
    flags.into_iter().fold(0, |mask, flag| mask | 1 << flag as u32)
}

impl Board {
    pub fn new(board: &cards::Board) -> Self {
        let (mut entities, mut starts) = (Vec::new(), [0; 2 * ZONES + 1]);
        for (index, end) in starts[1..].iter_mut().enumerate() {
            entities.extend(board.zone(Side::ALL[index / ZONES], Zone::ALL[index % ZONES]).iter().map(|entity| {
                Entity {
                    flags: mask(entity.flags().iter()),
                    stats: std::array::from_fn(|stat| entity.stat(Stat::ALL[stat]).try_into().expect("a small number")),
                    card: entity.card(),
                }
            }));
            *end = entities.len().try_into().expect("a small board");
        }
        entities.shrink_to_fit();
        let side_stats =
            [Side::My, Side::Opp].map(|side| std::array::from_fn(|stat| board.side_stat(side, SideStat::ALL[stat])));
        Self { entities, starts, side_stats, turn: board.turn() }
    }

    fn zone(&self, side: Side, zone: Zone) -> &[Entity] {
        let index = side as usize * ZONES + zone as usize;
        &self.entities[self.starts[index].into()..self.starts[index + 1].into()]
    }

    fn quantity(&self, quantity: Quantity, side: Side, entity: &Entity) -> i32 {
        match quantity {
            Quantity::Stat(stat) => entity.stats[stat as usize].into(),
            Quantity::Side(stat) => self.side_stats[side as usize][stat as usize],
            Quantity::Turn => self.turn,
        }
    }
}

pub enum Expression {
    Number(f64),
    Call(Box<Call>),
    Binary(Op, Box<[Expression; 2]>),
}

pub struct Call {
    places: Vec<(Side, Zone)>,
    aggregate: Aggregate,
    /// The flags in `flag_mask` must equal `flag_values`.
    flag_mask: u128,
    flag_values: u128,
    /// A stat, its least value, and how far above that it may be.
    ranges: Vec<(Stat, i32, u32)>,
    others: Vec<Test>,
}

enum Test {
    AnyFlag(u128),
    HeroClass(u128),
    Card(Vec<Word>),
}

impl Expression {
    pub fn new(text: &str) -> Self {
        Self::of(&language::parse(text).0.expect("a valid expression").tree)
    }

    fn of(tree: &Tree<language::Call>) -> Self {
        match tree {
            Tree::Number(number) => Self::Number(number.get()),
            Tree::Leaf(call) => Self::Call(Box::new(Call::new(call))),
            Tree::Chain(first, rest) => rest
                .iter()
                .fold(Self::of(first), |left, (op, right)| Self::Binary(*op, Box::new([left, Self::of(right)]))),
        }
    }

    /// Inlined into itself once, so that a leaf costs no call.
    #[inline(always)]
    pub fn evaluate(&self, board: &Board) -> f64 {
        match self {
            Self::Number(number) => *number,
            Self::Call(call) => call.evaluate(board),
            Self::Binary(op, sides) => binary(*op, sides, board),
        }
    }
}

fn binary(op: Op, [left, right]: &[Expression; 2], board: &Board) -> f64 {
    match (op, left.evaluate(board)) {
        (Op::And, 0.0) => 0.0,
        (Op::Or, left) if left != 0.0 => 1.0,
        (_, left) => op.apply(left, right.evaluate(board)),
    }
}

impl Call {
    fn new(call: &language::Call) -> Self {
        let places = call.collection.places(Side::My).map(|place| (place.side, place.zone)).collect();
        let mut made = Self {
            places,
            aggregate: call.aggregate,
            flag_mask: 0,
            flag_values: 0,
            ranges: Vec::new(),
            others: Vec::new(),
        };
        call.filters.iter().for_each(|filter| made.add(filter));
        made
    }

    fn add(&mut self, filter: &Filter) {
        match filter {
            Filter::AnyFlag { flags, wanted } => {
                let bits = mask(flags.iter().map(|flag| {
                    if let Quality::Flag(flag) = flag { *flag } else { panic!("{flag:?} is not covered") }
                }));
                // A flag that is asked for twice, perhaps both ways, cannot share the one mask.
                match wanted {
                    true if flags.len() > 1 || self.flag_mask & bits != 0 => self.others.push(Test::AnyFlag(bits)),
                    true => (self.flag_mask, self.flag_values) = (self.flag_mask | bits, self.flag_values | bits),
                    false if self.flag_values & bits != 0 => self.others.push(Test::AnyFlag(0)),
                    false => self.flag_mask |= bits,
                }
            }
            Filter::HeroClass { classes, wanted: true } => self.others.push(Test::HeroClass(mask(classes.iter()))),
            Filter::AnyWord { field: WordField::CardId, words, wanted: true } => {
                self.others.push(Test::Card(words.clone()))
            }
            Filter::Number(Quantity::Stat(stat), op, Tree::Number(limit)) => {
                let limit = limit.get() as i32;
                let (least, most) = match op {
                    Op::Less => (i32::MIN, limit - 1),
                    Op::AtMost => (i32::MIN, limit),
                    Op::Greater => (limit + 1, i32::MAX),
                    Op::AtLeast => (limit, i32::MAX),
                    _ => panic!("{op:?} is not covered"),
                };
                self.ranges.push((*stat, least, most.abs_diff(least)));
            }
            _ => panic!("{filter:?} is not covered"),
        }
    }

    #[inline(always)]
    fn passes(&self, board: &Board, side: Side, entity: &Entity) -> bool {
        let in_range = |&(stat, least, span): &(Stat, i32, u32)| {
            i32::from(entity.stats[stat as usize]).wrapping_sub(least) as u32 <= span
        };
        let passes = |test: &Test| match test {
            Test::AnyFlag(flags) => entity.flags & flags != 0,
            Test::HeroClass(classes) => board.zone(side, Zone::Hero)[0].flags & classes != 0,
            Test::Card(cards) => cards.contains(&entity.card),
        };
        entity.flags & self.flag_mask == self.flag_values
            && self.ranges.iter().all(in_range)
            && self.others.iter().all(passes)
    }

    /// How many entities pass, and the fold of their `quantity`.
    #[inline(always)]
    fn fold(&self, board: &Board, quantity: Quantity, start: i64, fold: impl Fn(i64, i64) -> i64) -> (u32, f64) {
        let (mut count, mut total) = (0, start);
        for &(side, zone) in &self.places {
            for entity in board.zone(side, zone).iter().filter(|entity| self.passes(board, side, entity)) {
                (count, total) = (count + 1, fold(total, board.quantity(quantity, side, entity).into()));
            }
        }
        (count, if count == 0 { 0.0 } else { total as f64 })
    }

    fn evaluate(&self, board: &Board) -> f64 {
        match self.aggregate {
            Aggregate::Count if self.flag_mask == 0 && self.ranges.is_empty() && self.others.is_empty() => {
                self.places.iter().map(|&(side, zone)| board.zone(side, zone).len() as u32).sum::<u32>().into()
            }
            Aggregate::Count => self.fold(board, Quantity::Turn, 0, |_, _| 0).0.into(),
            Aggregate::Min(quantity) => self.fold(board, quantity, i64::MAX, i64::min).1,
            Aggregate::Max(quantity) => self.fold(board, quantity, i64::MIN, i64::max).1,
            Aggregate::Sum(quantity) => self.fold(board, quantity, 0, |a, b| a + b).1,
            Aggregate::Average(quantity) => {
                let (count, sum) = self.fold(board, quantity, 0, |a, b| a + b);
                sum / f64::from(count.max(1))
            }
        }
    }
}
