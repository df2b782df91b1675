//! Boards given as flat columns with offsets, the way Arrow lays out lists.

use std::ops::Range;

use crate::cards::board::{Board, Entity, Field, Flags, Place, Side, Word, Zone};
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
    #[inline]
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

    /// Overwrites `boards` with the boards from index `first` on.
    pub(super) fn write(&self, first: usize, boards: &mut [Board]) {
        for (index, board) in (first..).zip(boards.iter_mut()) {
            board.reset();
            self.turns.inspect(|turns| board.set_turn(turns[index]));
            self.bonuses.inspect(|bonuses| board.set_bonus(bonuses[index]));
        }
        for place in Place::all().filter(|place| self.offsets[place.index()].is_some()) {
            let blank = Entity::default_in(place.zone);
            for (index, board) in (first..).zip(boards.iter_mut()) {
                self.range(place, index).for_each(|_| board.add(place.side, place.zone, blank.clone()));
            }
        }
        for &(place, field, values) in &self.fields {
            for (index, board) in (first..).zip(boards.iter_mut()) {
                write_field(board, place, field, values, self.range(place, index));
            }
        }
    }
}

/// Offsets cost nothing to write, so a mistaken one must not ask for all the memory there is.
const LONGEST_ZONE: u32 = 1 << 20;

#[inline]
fn write_field(board: &mut Board, Place { side, zone }: Place, field: Field, values: Values, range: Range<usize>) {
    match (field, values) {
        (Field::SideStat(stat), Values::Integers(values)) => {
            values[range].iter().for_each(|&value| board.set_side_stat(side, stat, value))
        }
        (Field::SideFlag(flag), Values::Bools(values)) => {
            values[range].iter().for_each(|&on| board.set_side_flag(side, flag, on))
        }
        (Field::DeckType, Values::Words(values)) => {
            values[range].iter().for_each(|&word| board.set_deck_type(side, word))
        }
        _ => {
            let entities = board.zone_mut(side, zone).iter_mut();
            match (field, values) {
                (Field::Stat(stat), Values::Integers(values)) => {
                    entities.zip(&values[range]).for_each(|(entity, &value)| entity.set_stat(stat, value))
                }
                (Field::Flag(flag), Values::Bools(values)) => {
                    entities.zip(&values[range]).for_each(|(entity, &on)| entity.set(flag, on))
                }
                (_, Values::Words(values)) => {
                    entities.zip(&values[range]).for_each(|(entity, &card)| entity.set_card(card))
                }
                (_, Values::Flags(values)) => {
                    let among = Flags::stored_in(field);
                    entities.zip(&values[range]).for_each(|(entity, &flags)| entity.replace_flags(among, flags));
                }
                _ => unreachable!("the types were checked"),
            }
        }
    }
}

fn bad_column(name: &str, fault: &str) -> Error {
    let help = "give each zone its offsets, and each of its fields one value for every entity";
    Diagnostic::error(Code::BadColumn, format!("the column `{name}` {fault}")).with_help(help).into()
}
