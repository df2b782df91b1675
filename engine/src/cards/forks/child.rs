//! Reading and editing one child.

use std::fmt;

use super::log::{Child, Log, Source};
use crate::cards::board::tags::OVERLOAD_OWED;
use crate::cards::board::{Board, Entity, Header, Place, Side, SideFlag, SideStat, Stat, Word, Zone};

/// One child of some [`Forks`](super::Forks), for reading and editing.
///
/// Its methods mean what those of a [`Board`] mean: zones keep their order, a single zone holds
/// one entity, and a board has one acting card and one target.
pub struct Fork<'a> {
    pub(super) log: &'a mut Log,
    pub(super) child: &'a mut Child,
    pub(super) parent: &'a Board,
    pub(super) index: usize,
}

impl Fork<'_> {
    /// Its index among the children, and so among their results.
    #[inline]
    pub fn index(&self) -> usize {
        self.index
    }

    /// Its parent's index.
    #[inline]
    pub fn parent(&self) -> usize {
        self.child.parent as usize
    }

    /// How many entities a zone holds.
    #[inline(always)]
    pub fn count(&self, side: Side, zone: Zone) -> usize {
        self.find(Place { side, zone }, 0).0 as usize
    }

    /// An entity, if it is there.
    #[inline(always)]
    pub fn entity(&self, side: Side, zone: Zone, index: usize) -> Option<&Entity> {
        let place = Place { side, zone };
        Some(self.log.entity(self.child, self.parent, place, self.find(place, index).1?))
    }

    /// An entity for changing, if it is there.
    #[inline(always)]
    pub fn entity_mut(&mut self, side: Side, zone: Zone, index: usize) -> Option<&mut Entity> {
        let place = Place { side, zone };
        let (len, source) = self.find(place, index);
        match source? {
            Source::Written(written) => Some(&mut self.log.entities[written as usize]),
            source => {
                let entity = self.log.entity(self.child, self.parent, place, source).clone();
                Some(self.log.write(self.child, self.parent, (place, index as u32, len), entity))
            }
        }
    }

    /// Puts an entity at the end of a zone, and returns it. In a [single](Zone::is_single) zone it replaces the one
    /// that was there.
    #[inline(always)]
    pub fn add(&mut self, side: Side, zone: Zone, entity: Entity) -> &mut Entity {
        if zone.is_single() && zone.is_action() {
            self.remove(side.other(), zone, 0);
        }
        let index = if zone.is_single() { 0 } else { self.find(Place { side, zone }, 0).0 };
        self.log.write(self.child, self.parent, (Place { side, zone }, index, index + 1), entity)
    }

    /// Takes an entity out of a zone. False if it is not there. A player or hero is replaced by the default one.
    #[inline(always)]
    pub fn remove(&mut self, side: Side, zone: Zone, index: usize) -> bool {
        let (len, source) = self.find(Place { side, zone }, index);
        if source.is_some() {
            self.remove_among(Place { side, zone }, index, len);
        }
        source.is_some()
    }

    /// Empties a zone. A player or hero is replaced by the default one.
    pub fn clear(&mut self, side: Side, zone: Zone) {
        for index in (0..self.count(side, zone)).rev() {
            self.remove(side, zone, index);
        }
    }

    /// [Removes](Self::remove) an entity and [adds](Self::add) it to a zone, if it is there.
    #[inline(always)]
    pub fn move_to(&mut self, from: (Side, Zone), index: usize, to: (Side, Zone)) -> Option<&mut Entity> {
        let place = Place { side: from.0, zone: from.1 };
        let (len, source) = self.find(place, index);
        let entity = self.log.entity(self.child, self.parent, place, source?).clone();
        self.remove_among(place, index, len);
        Some(self.add(to.0, to.1, entity))
    }

    /// [Adds](Self::add) a copy of an entity to a zone, if it is there. This is how `self` and `target` are set.
    #[inline(always)]
    pub fn copy_to(&mut self, from: (Side, Zone), index: usize, to: (Side, Zone)) -> Option<&mut Entity> {
        let entity = self.entity(from.0, from.1, index)?.clone();
        Some(self.add(to.0, to.1, entity))
    }

    /// Sets a GameTag, as [`Board::set_tag`] does. False if the entity is not there.
    pub fn set_tag(&mut self, side: Side, zone: Zone, index: usize, tag: u32, value: i32) -> bool {
        if (zone, index) == (Zone::Player, 0) && tag != OVERLOAD_OWED {
            self.header_mut().side_mut(side).set_tag(tag, value);
            return true;
        }
        let Some(entity) = self.entity_mut(side, zone, index) else { return false };
        match zone {
            Zone::Player => entity.set_stat(Stat::Overload, value),
            _ => entity.set_tag(tag, value),
        }
        true
    }

    /// My own turn count.
    #[inline]
    pub fn turn(&self) -> i32 {
        self.header().turn
    }

    /// Sets the turn.
    #[inline]
    pub fn set_turn(&mut self, turn: i32) {
        self.header_mut().turn = turn;
    }

    /// The number added to the board value.
    #[inline]
    pub fn bonus(&self) -> f64 {
        self.header().bonus
    }

    /// Sets the bonus. One that is not finite counts as 0.
    #[inline]
    pub fn set_bonus(&mut self, bonus: f64) {
        self.header_mut().set_bonus(bonus);
    }

    /// One of a side's numbers.
    #[inline]
    pub fn side_stat(&self, side: Side, stat: SideStat) -> i32 {
        self.header().side(side).stats[stat as usize]
    }

    /// Sets one of a side's numbers.
    #[inline]
    pub fn set_side_stat(&mut self, side: Side, stat: SideStat, value: i32) {
        self.header_mut().side_mut(side).stats[stat as usize] = value;
    }

    /// One of a side's flags.
    #[inline]
    pub fn side_flag(&self, side: Side, flag: SideFlag) -> bool {
        self.header().side(side).flags[flag as usize]
    }

    /// Sets one of a side's flags.
    #[inline]
    pub fn set_side_flag(&mut self, side: Side, flag: SideFlag, on: bool) {
        self.header_mut().side_mut(side).flags[flag as usize] = on;
    }

    /// The label of a side's deck.
    pub fn deck_type(&self, side: Side) -> Word {
        self.header().side(side).deck_type
    }

    /// Sets the label of a side's deck.
    pub fn set_deck_type(&mut self, side: Side, label: Word) {
        self.header_mut().side_mut(side).deck_type = label;
    }

    #[inline(always)]
    fn find(&self, place: Place, index: usize) -> (u32, Option<Source>) {
        self.log.find(self.child, self.parent, place, index)
    }

    /// The entity is one of the zone's `len`.
    #[inline(always)]
    fn remove_among(&mut self, place: Place, index: usize, len: u32) {
        if place.zone.is_never_empty() {
            self.log.write(self.child, self.parent, (place, 0, 1), Entity::default_in(place.zone));
        } else {
            self.log.remove(self.child, self.parent, (place, index as u32, len - 1));
        }
    }

    #[inline]
    fn header(&self) -> &Header {
        self.log.changed_header(self.child).unwrap_or(&self.parent.header)
    }

    #[inline]
    fn header_mut(&mut self) -> &mut Header {
        self.log.header_mut(self.child, self.parent)
    }
}

impl fmt::Debug for Fork<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Fork").field("index", &self.index).field("parent", &self.parent()).finish_non_exhaustive()
    }
}
