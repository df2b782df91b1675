//! Boards given as flat columns with offsets, the way Arrow lays out lists.

use std::ops::Range;

use crate::cards::board::{Field, Flag, Flags, Place, Side, Word, Zone};
use crate::cards::compile::Reads;
use crate::cards::tile::{BoardSink, EntitySink};
use crate::diagnostic::{Code, Diagnostic, Error, Result};

/// One field of every entity in a zone, board after board.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Values<'a> {
    /// For [`Field::Flag`] and [`Field::SideFlag`].
    Bools(&'a [bool]),
    /// For [`Field::Stat`] and [`Field::SideStat`].
    Integers(&'a [i32]),
    /// For [`Field::CardId`] and [`Field::DeckType`].
    Words(&'a [Word]),
    /// For [`Field::Type`], [`Field::Race`] and [`Field::Class`]: see [`Flags::of_type`] and its kin.
    Flags(&'a [Flags]),
}

impl Values<'_> {
    /// Its length, if it suits `field`.
    fn len_for(self, field: Field) -> Option<usize> {
        match (field, self) {
            (Field::Flag(_) | Field::SideFlag(_), Self::Bools(values)) => Some(values.len()),
            (Field::Stat(_) | Field::SideStat(_), Self::Integers(values)) => Some(values.len()),
            (Field::CardId | Field::DeckType, Self::Words(values)) => Some(values.len()),
            (Field::Type | Field::Race | Field::Class, Self::Flags(values)) => Some(values.len()),
            _ => None,
        }
    }
}

/// Borrowed columns that describe some boards, for [`Batch::append`](super::Batch::append).
///
/// Whatever is not given has the default that it has in a board line. [`Reads`](crate::cards::Reads) lists the columns
/// that are worth giving.
///
/// ```
/// use packmill::cards::{Batch, Columns, Evaluator, Field, Program, Side, Stat, Values, Zone};
///
/// let program = Program::expressions(["my_minions(sum(attack))"])?;
/// let mut columns = Columns::new(2);
/// columns.offsets(Side::My, Zone::Minions, &[0, 2, 3]);
/// columns.field(Side::My, Zone::Minions, Field::Stat(Stat::Attack), Values::Integers(&[1, 4, 7]));
/// let mut batch = Batch::new(program.reads());
/// batch.append(&columns)?;
/// assert_eq!(Evaluator::new(&program).batch(&batch)?.column(0).as_numbers(), Some(&[5.0, 7.0][..]));
/// # Ok::<(), packmill::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Columns<'a> {
    boards: usize,
    offsets: [Option<&'a [u32]>; Place::COUNT],
    fields: Vec<(Place, Field, Values<'a>)>,
    turns: Option<&'a [i32]>,
    bonuses: Option<&'a [f64]>,
}

impl<'a> Columns<'a> {
    /// Columns for this many boards, each `{}` so far.
    pub fn new(boards: usize) -> Self {
        Self { boards, offsets: [None; Place::COUNT], fields: Vec::new(), turns: None, bonuses: None }
    }

    /// Board `n` has the entities `offsets[n]..offsets[n + 1]` of the zone's columns, so there is one more offset than
    /// boards. A player or hero needs none: its columns then have one value for each board.
    pub fn offsets(&mut self, side: Side, zone: Zone, offsets: &'a [u32]) -> &mut Self {
        self.offsets[Place { side, zone }.index()] = Some(offsets);
        self
    }

    /// One field of a zone's entities. Side fields go with [`Zone::Player`].
    pub fn field(&mut self, side: Side, zone: Zone, field: Field, values: Values<'a>) -> &mut Self {
        self.fields.push((Place { side, zone }, field, values));
        self
    }

    /// The turn of each board.
    pub fn turns(&mut self, turns: &'a [i32]) -> &mut Self {
        self.turns = Some(turns);
        self
    }

    /// The bonus of each board.
    pub fn bonuses(&mut self, bonuses: &'a [f64]) -> &mut Self {
        self.bonuses = Some(bonuses);
        self
    }

    pub(super) fn len(&self) -> usize {
        self.boards
    }

    /// Where a board's entities are in a zone's columns.
    #[inline(always)]
    fn range(&self, place: Place, board: usize) -> Range<usize> {
        match self.offsets[place.index()] {
            Some(offsets) => offsets[board] as usize..offsets[board + 1] as usize,
            None if place.zone.is_never_empty() => board..board + 1,
            None => 0..0,
        }
    }

    pub(super) fn check(&self) -> Result<()> {
        for (name, len) in [("turn", self.turns.map(<[_]>::len)), ("bonus", self.bonuses.map(<[_]>::len))] {
            if let Some(len) = len.filter(|&len| len != self.boards) {
                return Err(bad_column(name, &format!("has {len} values for {} boards", self.boards)));
            }
        }
        Place::all().try_for_each(|place| self.check_offsets(place))?;
        for &(place, field, values) in &self.fields {
            let needed = self.boards.checked_sub(1).map_or(0, |last| self.range(place, last).end);
            let fault = match values.len_for(field) {
                None => "has values of the wrong type".to_owned(),
                Some(_) if field.is_side_field() && place.zone != Zone::Player => "belongs to the player".to_owned(),
                Some(1..) if self.offsets[place.index()].is_none() && !place.zone.is_never_empty() => {
                    "has no offsets".to_owned()
                }
                Some(len) if len < needed => format!("has {len} values for {needed} entities"),
                Some(_) => continue,
            };
            return Err(bad_column(&format!("{}.{}.{}", place.side, place.zone, field.name()), &fault));
        }
        Ok(())
    }

    fn check_offsets(&self, place: Place) -> Result<()> {
        let Some(offsets) = self.offsets[place.index()] else { return Ok(()) };
        let fail = |fault: String| Err(bad_column(&format!("{}.{}", place.side, place.zone), &fault));
        if offsets.len().checked_sub(1) != Some(self.boards) {
            return fail(format!(
                "has {} offsets for {} boards, and needs one more than boards",
                offsets.len(),
                self.boards
            ));
        }
        let most = if place.zone.is_single() { 1 } else { LONGEST_ZONE };
        // The acting card and the target each have one owner. My side's offsets are checked by now.
        let is_shared = place.side == Side::Opp && place.zone.is_action() && place.zone.is_single();
        for (board, pair) in offsets.windows(2).enumerate() {
            let mine = if is_shared { self.range(Place { side: Side::My, ..place }, board).len() as u32 } else { 0 };
            match pair[1].checked_sub(pair[0]) {
                None => return fail(format!("has offsets that go down at board {board}")),
                Some(len) if len > most - mine => return fail(format!("holds more than {most} at board {board}")),
                Some(_) => {}
            }
        }
        Ok(())
    }

    /// Writes what is read of these boards to the sink's first rows. The columns have passed [`check`](Self::check).
    pub(super) fn write(&self, boards: Range<usize>, reads: &Reads, sink: &mut impl BoardSink) {
        for (row, board) in boards.clone().enumerate() {
            if let Some(turns) = self.turns {
                sink.header(row).turn = turns[board];
            }
            if let Some(bonuses) = self.bonuses {
                sink.header(row).set_bonus(bonuses[board]);
            }
        }
        for (place, _) in reads.places() {
            let all = self.range(place, boards.start).start..self.range(place, boards.end - 1).end;
            let spans = boards.clone().map(|board| self.range(place, board));
            let fields =
                self.fields.iter().filter(|&&(given, field, _)| given == place && reads.has_field(place, field));
            let entities = sink.entities(place, all.len());
            for &(_, field, values) in fields.clone() {
                write_field(entities, field, values, all.clone());
            }
            sink.deal(place, spans.clone().map(|span| span.start - all.start..span.end - all.start).enumerate());
            for &(_, field, values) in fields.filter(|(_, field, _)| field.is_side_field()) {
                for (row, span) in spans.clone().enumerate().filter(|(_, span)| !span.is_empty()) {
                    let state = sink.header(row).side_mut(place.side);
                    match (field, values) {
                        (Field::SideStat(stat), Values::Integers(all)) => state.stats[stat as usize] = all[span.start],
                        (Field::SideFlag(flag), Values::Bools(all)) => state.flags[flag as usize] = all[span.start],
                        (_, Values::Words(all)) => state.deck_type = all[span.start],
                        _ => unreachable!("the types were checked"),
                    }
                }
            }
        }
    }
}

/// Offsets cost nothing to write, so a mistaken one must not ask for all the memory there is.
const LONGEST_ZONE: u32 = 1 << 20;

fn write_field(entities: &mut impl EntitySink, field: Field, values: Values, range: Range<usize>) {
    fn write_each<T: Copy>(values: &[T], mut set: impl FnMut(usize, T)) {
        for (index, &value) in values.iter().enumerate() {
            set(index, value);
        }
    }
    match (field, values) {
        (Field::Stat(stat), Values::Integers(values)) => write_each(&values[range], entities.stat(stat)),
        (Field::Flag(flag), Values::Bools(values)) if flag >= Flag::Minion => {
            let mut set = entities.traits(flag.into());
            write_each(&values[range], |index, on| set(index, if on { flag.into() } else { Flags::NONE }));
        }
        (Field::Flag(flag), Values::Bools(values)) => write_each(&values[range], entities.flag(flag)),
        (Field::CardId, Values::Words(values)) => write_each(&values[range], entities.card()),
        (_, Values::Flags(values)) => write_each(&values[range], entities.traits(Flags::stored_in(field))),
        _ => debug_assert!(field.is_side_field(), "the types were checked"),
    }
}

fn bad_column(name: &str, fault: &str) -> Error {
    let help = "give each zone its offsets, and each of its fields one value for every entity";
    Diagnostic::error(Code::BadColumn, format!("the column `{name}` {fault}")).with_help(help).into()
}
