//! Builds the entities of one zone a field at a time, and then deals them out to their boards.

use std::ops::Range;

use arrow_array::cast::AsArray;
use arrow_array::{Array, StructArray};
use arrow_buffer::bit_iterator::BitIndexIterator;

use super::cells::{Lists, Number, Recent, each_number, each_text, element_type};
use super::fault::{FirstFault, ZoneCells};
use crate::cards::board::{Dictionary, Entity, Field, Flag, Flags, Place, Side, Word};
use crate::cards::lines::fault::quote;
use crate::cards::tile::{BoardSink, EntitySink};

const A_NUMBER: &str = "a whole number from -2147483648 to 2147483647";
const A_FLAG: &str = "true, false, 1 or 0";
const A_TYPE: &str = "minion, spell, weapon, hero, heropower or location";

/// Turns card ids and deck types into words.
#[derive(Clone, Copy)]
pub struct Words<'a> {
    /// With a dictionary, words that it lacks are read as no word. Without one they are made.
    pub known: Option<&'a Dictionary>,
    pub recent: &'a Recent<Word>,
}

impl Words<'_> {
    fn each(self, array: &dyn Array, range: Range<usize>, visit: impl FnMut(usize, Word)) {
        let word = |text| self.known.map_or_else(|| Word::new(text), |known| known.find(text));
        self.recent.each_text(array, range, word, visit);
    }
}

pub struct ZoneDecoder<'a> {
    pub place: Place,
    pub cells: &'a ZoneCells<'a>,
    pub words: Words<'a>,
    pub fault: &'a mut FirstFault,
}

impl ZoneDecoder<'_> {
    pub fn decode(mut self, structs: &StructArray, wanted: &[Field], sink: &mut impl BoardSink) {
        let columns = Vec::from_iter(structs.fields().iter().zip(structs.columns()).filter_map(|(column, array)| {
            wanted.iter().find(|field| field.is_named(column.name())).map(|&field| (field, array))
        }));
        let all = self.cells.lists.all();
        let entities = sink.entities(self.place, all.len());
        for &(field, array) in &columns {
            self.field(field, array, entities);
        }
        for (field, array) in columns.into_iter().filter(|(field, _)| field.is_side_field()) {
            self.side_field(field, array, sink);
        }
        let spans = self.cells.spans();
        if self.place.zone.is_action() {
            sink.deal_to_owners(self.place.zone, spans, &self.owners(structs));
        } else {
            sink.deal(self.place, spans);
        }
    }

    fn field(&mut self, field: Field, array: &dyn Array, entities: &mut impl EntitySink) {
        let range = self.cells.lists.all();
        let first = range.start;
        match field {
            Field::Flag(flag) => self.flag(flag, array, entities.flag(flag)),
            Field::Stat(stat) => {
                let mut set = entities.stat(stat);
                each_number(
                    array,
                    range,
                    #[inline(always)]
                    |index, number| match number.whole() {
                        Some(value) => set(index - first, value),
                        None => self.cells.refuse(self.fault, index, stat.name(), &{ number }, A_NUMBER),
                    },
                );
            }
            Field::CardId => {
                let mut set = entities.card();
                self.words.each(array, range, |index, card| set(index - first, card));
            }
            Field::Type => self.types(array, entities.traits(Flags::TYPES)),
            Field::Race => self.names(array, Flags::of_race, entities.traits(Flags::RACES)),
            Field::Class => self.names(array, Flags::of_class, entities.traits(Flags::CLASSES)),
            Field::SideStat(_) | Field::SideFlag(_) | Field::DeckType => {}
        }
    }

    fn flag(&mut self, flag: Flag, array: &dyn Array, mut set: impl FnMut(usize, bool)) {
        let range = self.cells.lists.all();
        let first = range.start;
        // Most flags are off, as they are by default.
        if let Some(flags) = array.as_boolean_opt().filter(|_| !Entity::default_in(self.place.zone).has(flag)) {
            let bits = flags.values();
            let on = BitIndexIterator::new(bits.values(), bits.offset() + first, range.len());
            return on.for_each(|nth| set(nth, flags.is_valid(first + nth)));
        }
        each_number(array, range, |index, number| match truth(number) {
            Some(on) => set(index - first, on),
            None => self.cells.refuse(self.fault, index, flag.name(), &number, A_FLAG),
        });
    }

    fn types(&mut self, array: &dyn Array, mut set: impl FnMut(usize, Flags)) {
        let range = self.cells.lists.all();
        let first = range.start;
        each_text(
            array,
            range,
            |text| Flags::of_type(text).ok_or(text),
            #[inline(always)]
            |index, meaning| match meaning {
                Ok(flags) => set(index - first, flags),
                Err(text) => self.refuse_text(index, "type", text, A_TYPE),
            },
        );
    }

    /// A name or a list of names for each entity. No zone gives its entities a race or a class by default.
    fn names(&self, array: &dyn Array, meaning: fn(&str) -> Flags, mut set: impl FnMut(usize, Flags)) {
        let range = self.cells.lists.all();
        let first = range.start;
        if element_type(array.data_type()).is_none() {
            return each_text(array, range, meaning, |index, flags| set(index - first, flags));
        }
        // Most lists are empty, so this goes by name, and finds each one's entity.
        let lists = Lists::of(array, range);
        let all = lists.all();
        let nulls = array.nulls();
        let mut owners = vec![0_u32; all.len() + 1];
        for (entity, &start) in (0..).zip(&lists.offsets) {
            owners[start - all.start] = entity;
        }
        for name in 1..all.len() {
            owners[name] = owners[name].max(owners[name - 1]);
        }
        let mut latest = 0;
        let mut found = Flags::NONE;
        each_text(lists.elements, all.clone(), meaning, |name, flags| {
            let entity = owners[name - all.start] as usize;
            (latest, found) = (entity, if entity == latest { found | flags } else { flags });
            if nulls.is_none_or(|nulls| nulls.is_valid(first + entity)) {
                set(entity, found);
            }
        });
    }

    /// The zone is the player, so there is one element for each row.
    fn side_field(&mut self, field: Field, array: &dyn Array, sink: &mut impl BoardSink) {
        let side = self.place.side;
        let range = self.cells.lists.all();
        let row_of = |index: usize| Some(index - range.start).filter(|&row| self.cells.has(row));
        let set_label = |index, label| {
            if let Some(row) = row_of(index) {
                sink.header(row).side_mut(side).deck_type = label;
            }
        };
        self.words.each(array, range.clone(), set_label);
        each_number(array, range.clone(), |index, number| {
            let Some(row) = row_of(index) else { return };
            let state = sink.header(row).side_mut(side);
            match (field, number.whole(), truth(number)) {
                (Field::SideStat(stat), Some(value), _) => state.stats[stat as usize] = value,
                (Field::SideFlag(flag), _, Some(on)) => state.flags[flag as usize] = on,
                (Field::SideFlag(_), ..) => self.cells.refuse(self.fault, index, field.name(), &number, A_FLAG),
                _ => self.cells.refuse(self.fault, index, field.name(), &number, A_NUMBER),
            }
        });
    }

    fn owners(&mut self, structs: &StructArray) -> Vec<Side> {
        let range = self.cells.lists.all();
        let mut owners = vec![Side::My; range.len()];
        let Some(array) = structs.column_by_name("side") else { return owners };
        let owner = |text| Side::ALL.iter().copied().find(|side| side.name().eq_ignore_ascii_case(text)).ok_or(text);
        each_text(array, range.clone(), owner, |index, owner| match owner {
            Ok(side) => owners[index - range.start] = side,
            Err(text) => self.refuse_text(index, "side", text, "my or opp"),
        });
        owners
    }

    #[cold]
    fn refuse_text(&mut self, index: usize, field: &str, text: &str, what: &str) {
        self.cells.refuse(self.fault, index, field, &format_args!("{:?}", quote(text)), what);
    }
}

#[inline]
fn truth(number: Number) -> Option<bool> {
    number.whole().filter(|&value: &u8| value <= 1).map(|value| value == 1)
}
