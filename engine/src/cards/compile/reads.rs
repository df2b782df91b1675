//! What a program needs to know of a board.

use std::fmt;

use super::plane::{Plane, Planes};
use crate::cards::board::tags::tags_of;
use crate::cards::board::{Field, Place, Side, Zone};

/// The zones and fields that a [`Program`](crate::cards::Program) reads. Nothing else can change its answers.
#[derive(Clone, Default, PartialEq, Eq)]
pub struct Reads {
    zones: [Option<ZoneReads>; Place::COUNT],
    turn: bool,
    bonus: bool,
    /// The program finds rules by card.
    cards: bool,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
struct ZoneReads {
    /// A bit for each of [`Field::all`].
    fields: u128,
    planes: Planes,
    /// The bits that are read in the planes of the row. Other planes are read whole.
    row: u128,
}

impl Reads {
    /// The zones that are read, if only for their length. Side fields count as fields of [`Zone::Player`].
    pub fn zones(&self) -> impl Iterator<Item = (Side, Zone)> {
        self.places().map(|(place, _)| (place.side, place.zone))
    }

    /// The fields that are read in a zone.
    pub fn fields(&self, side: Side, zone: Zone) -> impl Iterator<Item = Field> + use<> {
        let fields = self.zones[Place { side, zone }.index()].unwrap_or_default().fields;
        Field::all().enumerate().filter(move |(index, _)| fields >> index & 1 != 0).map(|(_, field)| field)
    }

    /// The GameTags behind a zone's [`fields`](Self::fields), in rising order. A simulator need
    /// [set](crate::cards::Board::set_tag) no others.
    ///
    /// No tag decides `cardid`, `decktype`, `played_turn`, `played_duplicate`, `infuse_progress` or
    /// `outcast_activating`.
    pub fn tags(&self, side: Side, zone: Zone) -> Vec<u32> {
        let mut tags = Vec::from_iter(self.fields(side, zone).flat_map(|field| tags_of(field, zone)));
        tags.sort_unstable();
        tags.dedup();
        tags
    }

    /// Whether the board's turn is read.
    pub fn turn(&self) -> bool {
        self.turn
    }

    /// Whether the board's bonus is read.
    pub fn bonus(&self) -> bool {
        self.bonus
    }

    /// What either reads: a batch made for this serves both programs.
    #[must_use]
    pub fn union(&self, other: &Self) -> Self {
        let zones = std::array::from_fn(|index| match (self.zones[index], other.zones[index]) {
            (Some(a), Some(b)) => {
                Some(ZoneReads { fields: a.fields | b.fields, planes: a.planes.union(b.planes), row: a.row | b.row })
            }
            (a, b) => a.or(b),
        });
        Self { zones, turn: self.turn | other.turn, bonus: self.bonus | other.bonus, cards: self.cards | other.cards }
    }

    pub(crate) fn covers(&self, other: &Self) -> bool {
        self == other || self.union(other) == *self
    }

    pub(crate) fn places(&self) -> impl Iterator<Item = (Place, Planes)> {
        Place::all().filter_map(|place| Some((place, self.zones[place.index()]?.planes)))
    }

    pub(crate) fn has_field(&self, place: Place, field: Field) -> bool {
        let field = if let Field::Flag(flag) = field { Field::holding(flag) } else { field };
        self.zones[place.index()].is_some_and(|zone| zone.fields >> field.index() & 1 != 0)
    }

    /// The bits of a plane that are read.
    pub(crate) fn bits(&self, place: Place, plane: Plane) -> u8 {
        let row = self.zones[place.index()].unwrap_or_default().row;
        plane.row_byte().map_or(u8::MAX, |byte| row.to_le_bytes()[byte])
    }

    /// Whether it serves no hook and no board value.
    pub(crate) fn is_for_expressions(&self) -> bool {
        !self.cards && !self.bonus
    }

    fn zone(&mut self, place: Place) -> &mut ZoneReads {
        self.zones[place.index()].get_or_insert_default()
    }

    pub(super) fn add_bits(&mut self, place: Place, bits: impl IntoIterator<Item = (Plane, u8)>) {
        self.zone(place);
        for (plane, mask) in bits {
            let zone = self.zone(place);
            zone.planes.insert(plane);
            zone.row |= plane.row_byte().map_or(0, |byte| u128::from(mask) << (8 * byte));
            // A tile copies the hero's classes from the hero's own planes.
            if let Some(source) = plane.in_hero() {
                self.zone(Place { zone: Zone::Hero, ..place }).planes.insert(source);
            }
        }
    }

    pub(super) fn add_field(&mut self, place: Place, field: Field) {
        let place = if field.is_side_field() { Place { zone: Zone::Player, ..place } } else { place };
        self.zone(place).fields |= 1 << field.index();
    }

    pub(super) fn add_turn(&mut self) {
        self.turn = true;
    }

    pub(super) fn add_cards(&mut self) {
        self.cards = true;
    }

    pub(super) fn add_bonus(&mut self) {
        self.bonus = true;
    }
}

impl fmt::Debug for Reads {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let names = |side, zone| self.fields(side, zone).map(Field::name).collect::<Vec<_>>();
        let mut map = f.debug_map();
        map.entries(self.zones().map(|(side, zone)| (format!("{side}.{zone}"), names(side, zone))));
        map.entry(&"turn", &self.turn).entry(&"bonus", &self.bonus).finish()
    }
}
