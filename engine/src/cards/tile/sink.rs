//! Where a reader of columns writes: into flat planes on their way to a tile, or into row boards.

use std::mem;
use std::ops::Range;

use crate::cards::board::{Board, Entity, Flag, Flags, Header, Place, Side, Stat, Word, Zone};

/// The entities of one zone, for all the boards in hand. Each method gives a function that sets one field by index.
pub trait EntitySink {
    fn flag(&mut self, flag: Flag) -> impl FnMut(usize, bool);
    fn stat(&mut self, stat: Stat) -> impl FnMut(usize, i32);
    fn card(&mut self) -> impl FnMut(usize, Word);
    /// Replaces the type, the races or the classes.
    fn traits(&mut self, among: Flags) -> impl FnMut(usize, Flags);
}

/// Some boards, which start as `{}`. Each zone is written at most once: `entities`, and then a way to deal them out.
pub trait BoardSink {
    fn header(&mut self, row: usize) -> &mut Header;

    /// Whether a zone is worth writing.
    #[cfg(feature = "arrow")]
    fn keeps(&self, _: Place) -> bool {
        true
    }

    /// Starts a zone with `count` default entities.
    fn entities(&mut self, place: Place, count: usize) -> &mut impl EntitySink;

    /// Gives rows their ranges of the zone's entities.
    fn deal(&mut self, place: Place, spans: impl Iterator<Item = (usize, Range<usize>)>);

    /// The same for an action's zone, which was started as mine. Each entity goes to its owner.
    #[cfg(feature = "arrow")]
    fn deal_to_owners(&mut self, zone: Zone, spans: impl Iterator<Item = (usize, Range<usize>)>, owners: &[Side]);

    /// Gives a row default entities, in a zone that is not started.
    #[cfg(feature = "arrow")]
    fn fill_defaults(&mut self, row: usize, place: Place, count: usize);
}

impl EntitySink for Vec<Entity> {
    fn flag(&mut self, flag: Flag) -> impl FnMut(usize, bool) {
        move |index, on| self[index].set(flag, on)
    }

    fn stat(&mut self, stat: Stat) -> impl FnMut(usize, i32) {
        move |index, value| self[index].set_stat(stat, value)
    }

    fn card(&mut self) -> impl FnMut(usize, Word) {
        |index, card| self[index].set_card(card)
    }

    fn traits(&mut self, among: Flags) -> impl FnMut(usize, Flags) {
        move |index, flags| self[index].replace_flags(among, flags)
    }
}

/// Row boards, which hold any value.
#[derive(Default)]
pub struct RowSink {
    /// The boards in hand, then spare ones.
    pub boards: Vec<Board>,
    entities: Vec<Entity>,
}

impl RowSink {
    /// Makes the first `count` boards `{}`.
    pub fn reset(&mut self, count: usize) {
        self.boards.iter_mut().take(count).for_each(Board::reset);
        self.boards.resize_with(self.boards.len().max(count), Board::new);
    }

    fn add_each(&mut self, row: usize, zone: Zone, span: Range<usize>, owner: impl Fn(usize) -> Side) {
        for index in span {
            self.boards[row].add(owner(index), zone, mem::take(&mut self.entities[index]));
        }
    }
}

impl BoardSink for RowSink {
    fn header(&mut self, row: usize) -> &mut Header {
        &mut self.boards[row].header
    }

    fn entities(&mut self, place: Place, count: usize) -> &mut impl EntitySink {
        self.entities.clear();
        self.entities.resize(count, Entity::default_in(place.zone));
        &mut self.entities
    }

    fn deal(&mut self, Place { side, zone }: Place, spans: impl Iterator<Item = (usize, Range<usize>)>) {
        for (row, span) in spans {
            if zone.is_action() {
                self.add_each(row, zone, span, |_| side);
            } else {
                self.boards[row].fill(side, zone, self.entities[span].iter_mut().map(mem::take));
            }
        }
    }

    #[cfg(feature = "arrow")]
    fn deal_to_owners(&mut self, zone: Zone, spans: impl Iterator<Item = (usize, Range<usize>)>, owners: &[Side]) {
        for (row, span) in spans {
            self.add_each(row, zone, span, |index| owners[index]);
        }
    }

    #[cfg(feature = "arrow")]
    fn fill_defaults(&mut self, row: usize, Place { side, zone }: Place, count: usize) {
        self.boards[row].fill(side, zone, std::iter::repeat_n(Entity::default_in(zone), count));
    }
}
