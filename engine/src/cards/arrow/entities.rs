//! Builds the entities of one zone a field at a time, and then deals them out to their boards.

use std::mem;
use std::ops::Range;

use arrow_array::cast::AsArray;
use arrow_array::{Array, StructArray};
use arrow_buffer::bit_iterator::BitIndexIterator;

use super::cells::{Lists, Number, each_number, each_text, each_valid, element_type};
use super::decode::{Decoder, FirstFault, ZoneCells};
use crate::cards::board::{Board, Dictionary, Entity, Field, Flag, Flags, Side, Word, Zone};
use crate::cards::lines::fault::quote;

const A_NUMBER: &str = "a whole number from -2147483648 to 2147483647";
const A_FLAG: &str = "true, false, 1 or 0";
const A_TYPE: &str = "minion, spell, weapon, hero, heropower or location";

pub struct ZoneDecoder<'a> {
    side: Side,
    zone: Zone,
    cells: &'a ZoneCells<'a>,
    /// The elements that `entities` stand for.
    range: Range<usize>,
    entities: &'a mut [Entity],
    boards: &'a mut [Board],
    known_words: Option<&'a Dictionary>,
    fault: &'a mut FirstFault,
}

impl<'a> ZoneDecoder<'a> {
    pub fn new(decoder: &'a mut Decoder, side: Side, zone: Zone, cells: &'a ZoneCells) -> Self {
        let (Decoder { entities, boards, known_words, fault, .. }, range) = (decoder, cells.lists.all());
        entities.clear();
        entities.extend(Entity::defaults_in(zone, range.len()));
        Self { side, zone, cells, range, entities, boards, known_words: *known_words, fault }
    }

    pub fn decode(mut self, structs: &StructArray, wanted: &[Field]) {
        for (column, array) in structs.fields().iter().zip(structs.columns()) {
            match Field::from_name(column.name()).filter(|field| wanted.contains(field)) {
                Some(field) if field.is_side_field() => self.side_field(field, array),
                Some(field) => self.field(field, array),
                None => {}
            }
        }
        let first = self.range.start;
        if self.zone.is_action() {
            let owners = self.owners(structs);
            for (row, index) in self.cells.spans().flat_map(|(row, span)| span.map(move |index| (row, index - first))) {
                self.boards[row].add(owners[index], self.zone, mem::take(&mut self.entities[index]));
            }
        } else {
            for (row, span) in self.cells.spans() {
                let entities = self.entities[span.start - first..span.end - first].iter_mut().map(mem::take);
                self.boards[row].fill(self.side, self.zone, entities);
            }
        }
    }

    fn field(&mut self, field: Field, array: &dyn Array) {
        let (range, first, known_words) = (self.range.clone(), self.range.start, self.known_words);
        match field {
            Field::Flag(flag) => self.flag(flag, array),
            Field::Stat(stat) => each_number(
                array,
                range,
                #[inline(always)]
                |index, number| match number.whole() {
                    Some(value) => self.entities[index - first].set_stat(stat, value),
                    None => self.cells.refuse(self.fault, index, stat.name(), &{ number }, A_NUMBER),
                },
            ),
            Field::CardId => {
                let set = |index: usize, card| self.entities[index - first].set_card(card);
                each_text(array, range, |text| word(known_words, text), set);
            }
            Field::Type => self.types(array),
            Field::Race => self.names(array, Flags::RACES, Flags::of_race),
            Field::Class => self.names(array, Flags::CLASSES, Flags::of_class),
            Field::SideStat(_) | Field::SideFlag(_) | Field::DeckType => {}
        }
    }

    fn flag(&mut self, flag: Flag, array: &dyn Array) {
        let (range, first) = (self.range.clone(), self.range.start);
        // Most flags are off, as they are by default.
        if let Some(flags) = array.as_boolean_opt().filter(|_| !Entity::default_in(self.zone).has(flag)) {
            let bits = flags.values();
            let set = BitIndexIterator::new(bits.values(), bits.offset() + first, range.len());
            return set.for_each(|nth| self.entities[nth].set(flag, flags.is_valid(first + nth)));
        }
        each_number(array, range, |index, number| match truth(number) {
            Some(on) => self.entities[index - first].set(flag, on),
            None => self.cells.refuse(self.fault, index, flag.name(), &number, A_FLAG),
        });
    }

    fn types(&mut self, array: &dyn Array) {
        let first = self.range.start;
        let set = |index: usize, meaning: Result<Flags, &str>| match meaning {
            Ok(flags) => self.entities[index - first].replace_flags(Flags::TYPES, flags),
            Err(text) => self.cells.refuse(self.fault, index, "type", &format_args!("{:?}", quote(text)), A_TYPE),
        };
        each_text(array, self.range.clone(), |text| Flags::of_type(text).ok_or(text), set);
    }

    /// A name or a list of names for each entity.
    fn names(&mut self, array: &dyn Array, among: Flags, meaning: fn(&str) -> Flags) {
        let (range, first) = (self.range.clone(), self.range.start);
        if element_type(array.data_type()).is_none() {
            let set = |index: usize, flags| self.entities[index - first].replace_flags(among, flags);
            return each_text(array, range, meaning, set);
        }
        let lists = Lists::of(array, range.clone());
        let (all, mut meanings) = (lists.all(), Vec::new());
        each_text(lists.elements, all.clone(), meaning, |index, flags| {
            meanings.resize(index - all.start, Flags::NONE);
            meanings.push(flags);
        });
        each_valid(array, range, |index| {
            let names = lists.span(index - first).map_while(|name| meanings.get(name - all.start));
            self.entities[index - first].replace_flags(among, names.fold(Flags::NONE, |all, &flags| all | flags));
        });
    }

    /// The zone is the player, so there is one element for each row.
    fn side_field(&mut self, field: Field, array: &dyn Array) {
        let (side, known_words) = (self.side, self.known_words);
        let row_of = |index: usize| Some(index - self.range.start).filter(|&row| self.cells.has(row));
        let set_label = |index, label| row_of(index).map_or((), |row| self.boards[row].set_deck_type(side, label));
        each_text(array, self.range.clone(), |text| word(known_words, text), set_label);
        each_number(array, self.range.clone(), |index, number| {
            let Some(board) = row_of(index).map(|row| &mut self.boards[row]) else { return };
            match (field, number.whole(), truth(number)) {
                (Field::SideStat(stat), Some(value), _) => board.set_side_stat(side, stat, value),
                (Field::SideFlag(flag), _, Some(on)) => board.set_side_flag(side, flag, on),
                (Field::SideFlag(_), ..) => self.cells.refuse(self.fault, index, field.name(), &number, A_FLAG),
                _ => self.cells.refuse(self.fault, index, field.name(), &number, A_NUMBER),
            }
        });
    }

    fn owners(&mut self, structs: &StructArray) -> Vec<Side> {
        let mut owners = vec![Side::My; self.range.len()];
        let Some(array) = structs.column_by_name("side") else { return owners };
        let owner = |text| Side::ALL.iter().copied().find(|side| side.name().eq_ignore_ascii_case(text)).ok_or(text);
        each_text(array, self.range.clone(), owner, |index, owner| match owner {
            Ok(side) => owners[index - self.range.start] = side,
            Err(text) => self.cells.refuse(self.fault, index, "side", &format_args!("{:?}", quote(text)), "my or opp"),
        });
        owners
    }
}

#[inline]
fn truth(number: Number) -> Option<bool> {
    number.whole().filter(|&value: &u8| value <= 1).map(|value| value == 1)
}

#[inline]
fn word(known_words: Option<&Dictionary>, text: &str) -> Word {
    known_words.map_or_else(|| Word::new(text), |known| known.find(text))
}
