//! Writes some rows of a record batch, whose schema has been surveyed, to flat planes or to boards.

use std::ops::Range;

use arrow_array::cast::AsArray;
use arrow_array::{Array, RecordBatch};

use super::cells::{Lists, each_number, each_text, element_type, is_number, is_text};
use super::entities::{Words, ZoneDecoder};
use super::fault::{FirstFault, ZoneCells};
use super::survey::Wanted;
use crate::cards::board::{Place, Side, Zone};
use crate::cards::lines::BoardId;
use crate::cards::lines::decode::{LARGEST_COUNT, parse_reference, resolve};
use crate::cards::tile::{BoardSink, FlatBoards, RowSink};

/// Lists of nothing cost a file nothing, so a mistaken length must not ask for all the memory there is.
const LONGEST_ZONE: usize = 100_000;

pub struct Decoder<'a, S> {
    pub wanted: &'a Wanted,
    pub words: Words<'a>,
    pub batch: &'a RecordBatch,
    pub rows: Range<usize>,
    /// It has a board `{}` for each row.
    pub sink: &'a mut S,
    pub fault: FirstFault,
}

/// The actions that are read, and are given as references to entities in other zones.
fn references<'a>(wanted: &'a Wanted, batch: &'a RecordBatch) -> impl Iterator<Item = (Zone, &'a dyn Array)> {
    Zone::ALL.iter().filter(|zone| zone.is_action() && wanted.column(zone.name())).filter_map(|&zone| {
        let array = batch.column_by_name(zone.name())?;
        is_text(element_type(array.data_type()).unwrap_or(array.data_type())).then_some((zone, &**array))
    })
}

impl Decoder<'_, RowSink> {
    /// Comes after [`decode`](Self::decode), since references need the other zones.
    pub fn resolve_references(&mut self) {
        for (zone, array) in references(self.wanted, self.batch) {
            let cells = self.cells(zone.to_string(), array, self.presence(array, None));
            let add = |index, reference| {
                let Some(row) = cells.row_of(index) else { return };
                match resolve(&self.sink.boards[row], reference) {
                    Ok((side, entity)) => self.sink.boards[row].add(side, zone, entity),
                    Err(fault) => self.fault.note(row, &cells.path, &fault.message, &fault.help),
                }
            };
            each_text(cells.lists.elements, cells.lists.all(), |reference| reference, add);
        }
    }
}

impl Decoder<'_, FlatBoards> {
    /// Writes everything. `None` if a reference is bad or leads to a wide zone, which takes rows to sort out.
    pub fn decode_with_references(&mut self, ids: &mut [BoardId]) -> Option<()> {
        let mut actions = Vec::new();
        let mut is_referenced = [false; Place::COUNT];
        for (zone, array) in references(self.wanted, self.batch) {
            let cells = self.cells(zone.to_string(), array, self.presence(array, None));
            let all = cells.lists.all();
            let mut parsed = vec![None; all.len()];
            each_text(cells.lists.elements, all.clone(), parse_reference, |index, found| {
                parsed[index - all.start] = found
            });
            parsed.iter().flatten().for_each(|(place, _)| is_referenced[place.index()] = true);
            actions.push((zone, cells, parsed));
        }
        if !actions.is_empty() {
            self.sink.keep_for_references(is_referenced);
        }
        self.decode(ids);
        actions.iter().try_for_each(|(zone, cells, parsed)| self.sink.copy_referenced(*zone, cells.spans(), parsed))
    }
}

impl<S: BoardSink> Decoder<'_, S> {
    /// Writes all but the references, and overwrites the ids that the table has. There is one for each row, or none.
    pub fn decode(&mut self, ids: &mut [BoardId]) {
        let (wanted, batch) = (self.wanted, self.batch);
        let column = |name: &str| batch.column_by_name(name).filter(|_| wanted.column(name));
        if let Some(array) = column("id").filter(|_| !ids.is_empty()) {
            self.ids(array, ids);
        }
        if let Some(array) = column("turn") {
            self.turns(array);
        }
        if let Some(array) = column("bonus") {
            self.bonuses(array);
        }
        for &side in Side::ALL {
            let Some(zones) = column(side.name()).and_then(|zones| zones.as_struct_opt()) else { continue };
            for (field, array) in zones.fields().iter().zip(zones.columns()) {
                if let Some(zone) = Zone::from_name(field.name()) {
                    self.zone(Place { side, zone }, array, Some(zones));
                }
            }
        }
        for &zone in Zone::ALL.iter().filter(|zone| zone.is_action()) {
            if let Some(array) = column(zone.name()) {
                self.zone(Place { side: Side::My, zone }, array, None);
            }
        }
    }

    fn ids(&mut self, array: &dyn Array, ids: &mut [BoardId]) {
        let first = self.rows.start;
        each_text(array, self.rows.clone(), |id| id, |index, id| ids[index - first] = BoardId::Text(id.into()));
        each_number(array, self.rows.clone(), |index, number| match number.whole() {
            Some(id) => ids[index - first] = BoardId::Number(id),
            None => self.fault.refuse(index - first, &"id", &number, "a text or a whole number"),
        });
    }

    fn turns(&mut self, array: &dyn Array) {
        let first = self.rows.start;
        each_number(array, self.rows.clone(), |index, number| match number.whole() {
            Some(turn @ 0..) => self.sink.header(index - first).turn = turn,
            _ => self.fault.refuse(index - first, &"turn", &number, "a whole number from 0 to 2147483647"),
        });
    }

    fn bonuses(&mut self, array: &dyn Array) {
        let first = self.rows.start;
        each_number(array, self.rows.clone(), |index, number| match number.real() {
            bonus if bonus.is_finite() => self.sink.header(index - first).set_bonus(bonus),
            _ => self.fault.refuse(index - first, &"bonus", &number, "a finite number"),
        });
    }

    fn zone(&mut self, place: Place, array: &dyn Array, parent: Option<&dyn Array>) {
        let Place { side, zone } = place;
        let Some(fields) = self.wanted.fields(side, zone).filter(|_| self.sink.keeps(place)) else { return };
        let path = if zone.is_action() { zone.to_string() } else { format!("{side}.{zone}") };
        let is_present = self.presence(array, parent);
        if is_number(array.data_type()) {
            return self.counts(place, &path, array, &is_present);
        }
        let cells = self.cells(path, array, is_present);
        if let Some(structs) = cells.lists.elements.as_struct_opt() {
            let decoder = ZoneDecoder { place, cells: &cells, words: self.words, fault: &mut self.fault };
            decoder.decode(structs, fields, self.sink);
        }
    }

    /// Which rows have a cell. What lies under a null may be anything.
    fn presence(&self, array: &dyn Array, parent: Option<&dyn Array>) -> Vec<bool> {
        let mut is_present = vec![true; self.rows.len()];
        for nulls in [Some(array), parent].into_iter().flatten().filter_map(Array::nulls) {
            for (present, row) in is_present.iter_mut().zip(self.rows.clone()) {
                *present &= nulls.is_valid(row);
            }
        }
        is_present
    }

    fn cells<'c>(&mut self, path: String, array: &'c dyn Array, is_present: Vec<bool>) -> ZoneCells<'c> {
        let cells = ZoneCells { lists: self.lists(&path, array), path, is_present };
        if element_type(array.data_type()).is_some() {
            self.refuse_null_elements(&cells);
        }
        cells
    }

    fn counts(&mut self, place: Place, path: &str, array: &dyn Array, is_present: &[bool]) {
        let first = self.rows.start;
        each_number(array, self.rows.clone(), |index, number| match number.whole() {
            _ if !is_present[index - first] => {}
            Some(count @ ..=LARGEST_COUNT) => self.sink.fill_defaults(index - first, place, count),
            _ => self.fault.refuse(index - first, &path, &number, "a count from 0 to 1000"),
        });
    }

    /// Stops before the first list that is too long.
    fn lists<'c>(&mut self, path: &str, array: &'c dyn Array) -> Lists<'c> {
        let mut lists = Lists::of(array, self.rows.clone());
        if let Some(row) = (0..self.rows.len()).find(|&row| lists.span(row).len() > LONGEST_ZONE) {
            let found = format!("a list of {} entities", lists.span(row).len());
            self.fault.refuse(row, &path, &found, &format!("at most {LONGEST_ZONE}"));
            lists.offsets.truncate(row + 1);
        }
        lists
    }

    fn refuse_null_elements(&mut self, cells: &ZoneCells) {
        let elements = cells.lists.elements;
        let all = cells.lists.all();
        if elements.data_type().is_null() || elements.null_count() > 0 {
            for index in all.filter(|&index| elements.data_type().is_null() || elements.is_null(index)) {
                cells.refuse(&mut self.fault, index, "", &"null", "an entity; a hidden card is a struct of nulls");
            }
        }
    }
}
