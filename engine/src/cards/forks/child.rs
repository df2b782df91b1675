//! Reading and editing one child.

use std::fmt;

use super::log::Log;
use crate::cards::board::tags::OVERLOAD_OWED;
use crate::cards::board::{Entity, Place, Side, SideFlag, SideStat, Stat, Word, Zone};

/// One child of some [`Forks`](super::Forks), for reading and editing.
///
/// Its methods mean what those of a [`Board`](crate::cards::Board) mean: zones keep their order, a single zone holds
/// one entity, and a board has one acting card and one target.
pub struct Fork<'a> {
    pub(super) log: &'a mut Log,
    pub(super) child: usize,
}

impl Fork<'_> {
    /// Its index among the children, and so among their results.
    #[inline]
    pub fn index(&self) -> usize {
        self.child
    }

    /// Its parent's index.
    #[inline]
    pub fn parent(&self) -> usize {
        self.log.children[self.child].parent as usize
    }

    /// How many entities a zone holds.
    #[inline]
    pub fn count(&self, side: Side, zone: Zone) -> usize {
        self.log.len(self.child, Place { side, zone })
    }

    /// An entity, if it is there.
    #[inline]
    pub fn entity(&self, side: Side, zone: Zone, index: usize) -> Option<&Entity> {
        (index < self.count(side, zone)).then(|| self.log.entity(self.child, Place { side, zone }, index))
    }

    /// An entity for changing, if it is there.
    #[inline]
    pub fn entity_mut(&mut self, side: Side, zone: Zone, index: usize) -> Option<&mut Entity> {
        let len = self.count(side, zone);
        (index < len).then(|| self.log.entity_mut(self.child, Place { side, zone }, index, len))
    }

    /// Puts an entity at the end of a zone, and returns it. In a [single](Zone::is_single) zone it replaces the one
    /// that was there.
    #[inline]
    pub fn add(&mut self, side: Side, zone: Zone, entity: Entity) -> &mut Entity {
        if zone.is_single() && zone.is_action() {
            self.remove(side.other(), zone, 0);
        }
        let index = if zone.is_single() { 0 } else { self.count(side, zone) };
        self.log.write(self.child, Place { side, zone }, index, index + 1, entity)
    }

    /// Takes an entity out of a zone. False if it is not there. A player or hero is replaced by the default one.
    #[inline]
    pub fn remove(&mut self, side: Side, zone: Zone, index: usize) -> bool {
        let (place, len) = (Place { side, zone }, self.count(side, zone));
        if index < len && zone.is_never_empty() {
            self.log.write(self.child, place, 0, 1, Entity::default_in(zone));
        } else if index < len {
            self.log.remove(self.child, place, index, len - 1);
        }
        index < len
    }

    /// Empties a zone. A player or hero is replaced by the default one.
    pub fn clear(&mut self, side: Side, zone: Zone) {
        for index in (0..self.count(side, zone)).rev() {
            self.remove(side, zone, index);
        }
    }

    /// [Removes](Self::remove) an entity and [adds](Self::add) it to a zone, if it is there.
    #[inline]
    pub fn move_to(&mut self, from: (Side, Zone), index: usize, to: (Side, Zone)) -> Option<&mut Entity> {
        let entity = self.entity(from.0, from.1, index)?.clone();
        self.remove(from.0, from.1, index);
        Some(self.add(to.0, to.1, entity))
    }

    /// [Adds](Self::add) a copy of an entity to a zone, if it is there. This is how `self` and `target` are set.
    #[inline]
    pub fn copy_to(&mut self, from: (Side, Zone), index: usize, to: (Side, Zone)) -> Option<&mut Entity> {
        let entity = self.entity(from.0, from.1, index)?.clone();
        Some(self.add(to.0, to.1, entity))
    }

    /// Sets a GameTag, as [`Board::set_tag`](crate::cards::Board::set_tag) does. False if the entity is not there.
    pub fn set_tag(&mut self, side: Side, zone: Zone, index: usize, tag: u32, value: i32) -> bool {
        if (zone, index) == (Zone::Player, 0) && tag != OVERLOAD_OWED {
            self.log.header_mut(self.child).side_mut(side).set_tag(tag, value);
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
        self.log.header(self.child).turn
    }

    /// Sets the turn.
    #[inline]
    pub fn set_turn(&mut self, turn: i32) {
        self.log.header_mut(self.child).turn = turn;
    }

    /// The number added to the board value.
    #[inline]
    pub fn bonus(&self) -> f64 {
        self.log.header(self.child).bonus
    }

    /// Sets the bonus. One that is not finite counts as 0.
    #[inline]
    pub fn set_bonus(&mut self, bonus: f64) {
        self.log.header_mut(self.child).set_bonus(bonus);
    }

    /// One of a side's numbers.
    #[inline]
    pub fn side_stat(&self, side: Side, stat: SideStat) -> i32 {
        self.log.header(self.child).side(side).stats[stat as usize]
    }

    /// Sets one of a side's numbers.
    #[inline]
    pub fn set_side_stat(&mut self, side: Side, stat: SideStat, value: i32) {
        self.log.header_mut(self.child).side_mut(side).stats[stat as usize] = value;
    }

    /// One of a side's flags.
    #[inline]
    pub fn side_flag(&self, side: Side, flag: SideFlag) -> bool {
        self.log.header(self.child).side(side).flags[flag as usize]
    }

    /// Sets one of a side's flags.
    #[inline]
    pub fn set_side_flag(&mut self, side: Side, flag: SideFlag, on: bool) {
        self.log.header_mut(self.child).side_mut(side).flags[flag as usize] = on;
    }

    /// The label of a side's deck.
    pub fn deck_type(&self, side: Side) -> Word {
        self.log.header(self.child).side(side).deck_type
    }

    /// Sets the label of a side's deck.
    pub fn set_deck_type(&mut self, side: Side, label: Word) {
        self.log.header_mut(self.child).side_mut(side).deck_type = label;
    }
}

impl fmt::Debug for Fork<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Fork").field("index", &self.child).field("parent", &self.parent()).finish_non_exhaustive()
    }
}
