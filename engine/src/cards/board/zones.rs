//! A board, and the entities of its zones.

use std::{fmt, mem};

use super::entity::Entity;
use super::header::{Header, SideState};
use super::names::{Place, Side, SideFlag, SideStat, Stat, Zone};
use super::tags::OVERLOAD_OWED;
use super::word::Word;
use crate::cards::memory::{LINE, prefetch};

/// The state of a game at one moment.
///
/// All its entities share one allocation, which [`reset`](Self::reset) and [`clone_from`](Clone::clone_from) keep.
pub struct Board {
    entities: Vec<Entity>,
    spans: [Span; Place::COUNT],
    /// How many entities each span can hold before it must move.
    rooms: [u32; Place::COUNT],
    pub(crate) header: Header,
}

#[derive(Clone, Copy, Default)]
struct Span {
    start: u32,
    len: u32,
}

impl Span {
    #[inline]
    fn range(self) -> std::ops::Range<usize> {
        self.start as usize..self.start as usize + self.len as usize
    }
}

impl Board {
    /// The board `{}`: turn 1, and on each side a player and a hero with 30 health.
    pub fn new() -> Self {
        Self::starting_in(Vec::new())
    }

    /// Makes this the board `{}` again.
    pub fn reset(&mut self) {
        *self = Self::starting_in(mem::take(&mut self.entities));
    }

    fn starting_in(mut entities: Vec<Entity>) -> Self {
        entities.clear();
        let mut board =
            Self { entities, spans: Default::default(), rooms: Default::default(), header: Header::DEFAULT };
        for &side in Side::ALL {
            board.clear(side, Zone::Player);
            board.clear(side, Zone::Hero);
        }
        board
    }

    pub(crate) fn reset_side_fields(&mut self, side: Side) {
        *self.header.side_mut(side) = SideState::DEFAULT;
    }

    /// The entities of a zone.
    #[inline]
    pub fn zone(&self, side: Side, zone: Zone) -> &[Entity] {
        self.at(Place { side, zone })
    }

    #[inline]
    pub(crate) fn at(&self, place: Place) -> &[Entity] {
        &self.entities[self.spans[place.index()].range()]
    }

    #[inline]
    pub(crate) fn len_at(&self, place: Place) -> usize {
        self.spans[place.index()].len as usize
    }

    /// Starts loading what says where each zone is.
    #[inline]
    pub(crate) fn prefetch_spans(&self) {
        self.spans.iter().step_by(LINE / size_of::<Span>()).for_each(|span| prefetch(span));
        prefetch(&self.spans[Place::COUNT - 1]);
        prefetch(&self.entities);
        prefetch(&self.header);
    }

    /// Starts loading these zones in the order of their addresses, as far as they lie in the first 64 cache lines.
    #[inline]
    pub(crate) fn prefetch_zones(&self, places: impl Iterator<Item = Place>) {
        const PER_LINE: u32 = (LINE / size_of::<Entity>()) as u32;
        let lines_of = |Span { start, len }| {
            (!u64::MAX.unbounded_shl(len.div_ceil(PER_LINE) + u32::from(len > 1))).unbounded_shl(start / PER_LINE)
        };
        let mut lines = places.fold(0, |lines, place| lines | lines_of(self.spans[place.index()]));
        while lines != 0 {
            prefetch(self.entities.as_ptr().wrapping_add((lines.trailing_zeros() * PER_LINE) as usize));
            lines &= lines - 1;
        }
    }

    /// The entities of a zone, for changing.
    #[inline]
    pub fn zone_mut(&mut self, side: Side, zone: Zone) -> &mut [Entity] {
        &mut self.entities[self.spans[Place { side, zone }.index()].range()]
    }

    /// Puts an entity at the end of a zone. In a [single](Zone::is_single) zone it replaces the one that was there.
    ///
    /// # Panics
    /// If the board outgrows 2³² entities.
    #[inline]
    pub fn add(&mut self, side: Side, zone: Zone, entity: Entity) {
        let index = Place { side, zone }.index();
        if zone.is_single() {
            self.spans[index].len = 0;
            if zone.is_action() {
                self.spans[Place { side: side.other(), zone }.index()].len = 0;
            }
        }
        if self.spans[index].len == self.rooms[index] {
            self.make_room(index);
        }
        self.entities[self.spans[index].range().end] = entity;
        self.spans[index].len += 1;
    }

    /// Gives a zone that is not an action its entities, on a board where it is still as in `{}`.
    #[inline]
    pub(crate) fn fill(&mut self, side: Side, zone: Zone, entities: impl Iterator<Item = Entity>) {
        let index = Place { side, zone }.index();
        if zone.is_never_empty() {
            return self.zone_mut(side, zone).iter_mut().zip(entities).for_each(|(old, new)| *old = new);
        }
        let start = self.entities.len();
        self.entities.extend(entities);
        self.rooms[index] = (self.entities.len() - start) as u32;
        self.spans[index] = Span { start: start as u32, len: self.rooms[index] };
    }

    /// Grows a full span in place if it is the last, and else moves it to the end with a quarter to spare.
    #[inline]
    fn make_room(&mut self, index: usize) {
        let old = self.spans[index].range();
        let end = self.entities.len();
        let start = if old.end == end { old.start } else { end };
        if start != old.start {
            self.entities.extend_from_within(old.clone());
            self.entities.resize(end + old.len() + old.len() / 4, Entity::new());
        }
        self.entities.push(Entity::new());
        let total = u32::try_from(self.entities.len()).expect("a board holds fewer than 2^32 entities");
        self.spans[index].start = start as u32;
        self.rooms[index] = total - start as u32;
    }

    /// Takes an entity out of a zone, if it is there. A player or hero is replaced by the default one.
    pub fn remove(&mut self, side: Side, zone: Zone, index: usize) -> Option<Entity> {
        let rest = self.zone_mut(side, zone).get_mut(index..)?;
        let entity = mem::take(rest.first_mut()?);
        // Zones are short, and `rotate_left` takes longer to start than this takes to finish.
        (1..rest.len()).for_each(|later| rest.swap(later - 1, later));
        if zone.is_single() {
            self.clear(side, zone);
        } else {
            self.spans[Place { side, zone }.index()].len -= 1;
        }
        Some(entity)
    }

    /// Empties a zone. A player or hero is replaced by the default one.
    #[inline]
    pub fn clear(&mut self, side: Side, zone: Zone) {
        self.spans[Place { side, zone }.index()].len = 0;
        if zone.is_never_empty() {
            self.add(side, zone, Entity::default_in(zone));
        }
    }

    /// Sets a GameTag of an entity, as [`Entity::set_tag`] does. False if the entity is not there.
    ///
    /// The tags of [`Zone::Player`] set the side's fields. Give the player two more, which the game keeps elsewhere:
    /// the hero's NUM_ATTACKS_THIS_TURN and the quest's QUEST_PROGRESS.
    pub fn set_tag(&mut self, side: Side, zone: Zone, index: usize, tag: u32, value: i32) -> bool {
        let Some(entity) = self.zone_mut(side, zone).get_mut(index) else { return false };
        match (zone, tag) {
            (Zone::Player, OVERLOAD_OWED) => entity.set_stat(Stat::Overload, value),
            (Zone::Player, _) => self.header.side_mut(side).set_tag(tag, value),
            _ => entity.set_tag(tag, value),
        }
        true
    }

    /// The acting card and its owner.
    #[inline]
    pub fn acting(&self) -> Option<(Side, &Entity)> {
        Side::ALL.iter().find_map(|&side| Some((side, self.zone(side, Zone::Acting).first()?)))
    }

    /// My own turn count: 1 on my first turn.
    #[inline]
    pub fn turn(&self) -> i32 {
        self.header.turn
    }

    /// Sets the turn.
    pub fn set_turn(&mut self, turn: i32) {
        self.header.turn = turn;
    }

    /// The number added to the board value: what a search has earned on its way here.
    #[inline]
    pub fn bonus(&self) -> f64 {
        self.header.bonus
    }

    /// Sets the bonus. One that is not finite counts as 0.
    pub fn set_bonus(&mut self, bonus: f64) {
        self.header.set_bonus(bonus);
    }

    /// One of a side's numbers.
    #[inline]
    pub fn side_stat(&self, side: Side, stat: SideStat) -> i32 {
        self.header.side(side).stats[stat as usize]
    }

    /// Sets one of a side's numbers.
    #[inline]
    pub fn set_side_stat(&mut self, side: Side, stat: SideStat, value: i32) {
        self.header.side_mut(side).stats[stat as usize] = value;
    }

    /// The part of a side's mana that the GameTag TEMP_RESOURCES gave. No rule reads it.
    pub fn temporary_mana(&self, side: Side) -> i32 {
        self.header.side(side).temporary_mana
    }

    /// One of a side's flags.
    #[inline]
    pub fn side_flag(&self, side: Side, flag: SideFlag) -> bool {
        self.header.side(side).flags[flag as usize]
    }

    /// Sets one of a side's flags.
    #[inline]
    pub fn set_side_flag(&mut self, side: Side, flag: SideFlag, on: bool) {
        self.header.side_mut(side).flags[flag as usize] = on;
    }

    /// The label of a side's deck.
    #[inline]
    pub fn deck_type(&self, side: Side) -> Word {
        self.header.side(side).deck_type
    }

    /// Sets the label of a side's deck.
    pub fn set_deck_type(&mut self, side: Side, label: Word) {
        self.header.side_mut(side).deck_type = label;
    }
}

impl Default for Board {
    fn default() -> Self {
        Self::new()
    }
}

impl Clone for Board {
    fn clone(&self) -> Self {
        Self { entities: self.entities.clone(), ..*self }
    }

    fn clone_from(&mut self, source: &Self) {
        self.entities.clone_from(&source.entities);
        (self.spans, self.rooms, self.header) = (source.spans, source.rooms, source.header);
    }
}

impl PartialEq for Board {
    fn eq(&self, other: &Self) -> bool {
        self.header == other.header && Place::all().all(|place| self.at(place) == other.at(place))
    }
}

impl fmt::Debug for Board {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = f.debug_struct("Board");
        for place in Place::all().filter(|&place| !self.at(place).is_empty()) {
            fields.field(&format!("{}.{}", place.side, place.zone), &self.at(place));
        }
        fields
            .field("turn", &self.header.turn)
            .field("bonus", &self.header.bonus)
            .field("sides", &self.header.sides)
            .finish()
    }
}
