//! Builds boards from some rows of a record batch whose schema has been surveyed.

use std::fmt::Display;
use std::ops::Range;

use arrow_array::cast::AsArray;
use arrow_array::{Array, RecordBatch};

use super::cells::{Lists, each_number, each_text, element_type, is_number, is_text};
use super::entities::ZoneDecoder;
use super::survey::Wanted;
use crate::cards::BoardId;
use crate::cards::board::{Board, Dictionary, Entity, Side, Zone};
use crate::cards::lines::decode::{LARGEST_COUNT, resolve};

/// Lists of nothing cost a file nothing, so a mistaken length must not ask for all the memory there is.
const LONGEST_ZONE: usize = 100_000;

/// The earliest bad row. Columns are read one after another, so it may be found last.
#[derive(Default)]
pub struct FirstFault(pub Option<RowFault>);

pub struct RowFault {
    /// Among the rows that were decoded together.
    pub row: usize,
    pub message: String,
    pub help: String,
}

impl FirstFault {
    /// How many of `rows` come before the fault.
    pub fn good_rows(&self, rows: usize) -> usize {
        self.0.as_ref().map_or(rows, |fault| fault.row)
    }

    #[cold]
    pub fn note(&mut self, row: usize, path: &dyn Display, message: &dyn Display, help: &str) {
        if self.0.as_ref().is_none_or(|first| row < first.row) {
            self.0 = Some(RowFault { row, message: format!("`{path}`: {message}"), help: help.to_owned() });
        }
    }

    #[cold]
    pub fn refuse(&mut self, row: usize, path: &dyn Display, found: &dyn Display, what: &str) {
        self.note(row, path, &format_args!("{found} cannot stand here"), &format!("use {what}"));
    }
}

pub struct Decoder<'a> {
    pub wanted: &'a Wanted,
    /// With a dictionary, words that it lacks are read as no word. Without one they are made.
    pub known_words: Option<&'a Dictionary>,
    pub rows: Range<usize>,
    /// One for each row, as are the ids.
    pub boards: &'a mut [Board],
    pub ids: &'a mut [BoardId],
    /// Spare memory.
    pub entities: &'a mut Vec<Entity>,
    pub fault: FirstFault,
}

impl Decoder<'_> {
    /// Overwrites the boards, and the ids that the table has.
    pub fn decode(mut self, batch: &RecordBatch) -> FirstFault {
        self.boards.iter_mut().for_each(Board::reset);
        let wanted = self.wanted;
        let column = |name: &str| batch.column_by_name(name).filter(|_| wanted.column(name));
        column("id").into_iter().for_each(|ids| self.ids(ids));
        column("turn").into_iter().for_each(|turns| self.turns(turns));
        column("bonus").into_iter().for_each(|bonuses| self.bonuses(bonuses));
        for &side in Side::ALL {
            let Some(zones) = column(side.name()).and_then(|zones| zones.as_struct_opt()) else { continue };
            for (field, array) in zones.fields().iter().zip(zones.columns()) {
                Zone::from_name(field.name()).into_iter().for_each(|zone| self.zone(side, zone, array, Some(zones)));
            }
        }
        // References need the other zones.
        for &zone in Zone::ALL.iter().filter(|zone| zone.is_action()) {
            column(zone.name()).into_iter().for_each(|array| self.zone(Side::My, zone, array, None));
        }
        self.fault
    }

    fn ids(&mut self, array: &dyn Array) {
        let first = self.rows.start;
        each_text(array, self.rows.clone(), |id| id, |index, id| self.ids[index - first] = BoardId::Text(id.into()));
        each_number(array, self.rows.clone(), |index, number| match number.whole() {
            Some(id) => self.ids[index - first] = BoardId::Number(id),
            None => self.fault.refuse(index - first, &"id", &number, "a text or a whole number"),
        });
    }

    fn turns(&mut self, array: &dyn Array) {
        let first = self.rows.start;
        each_number(array, self.rows.clone(), |index, number| match number.whole() {
            Some(turn @ 0..) => self.boards[index - first].set_turn(turn),
            _ => self.fault.refuse(index - first, &"turn", &number, "a whole number from 0 to 2147483647"),
        });
    }

    fn bonuses(&mut self, array: &dyn Array) {
        let first = self.rows.start;
        each_number(array, self.rows.clone(), |index, number| match number.real() {
            bonus if bonus.is_finite() => self.boards[index - first].set_bonus(bonus),
            _ => self.fault.refuse(index - first, &"bonus", &number, "a finite number"),
        });
    }

    fn zone(&mut self, side: Side, zone: Zone, array: &dyn Array, parent: Option<&dyn Array>) {
        let Some(fields) = self.wanted.fields(side, zone) else { return };
        let path = if zone.is_action() { zone.to_string() } else { format!("{side}.{zone}") };
        // What lies under a null may be anything.
        let mut is_present = vec![true; self.rows.len()];
        for nulls in [Some(array), parent].into_iter().flatten().filter_map(Array::nulls) {
            is_present.iter_mut().zip(self.rows.clone()).for_each(|(present, row)| *present &= nulls.is_valid(row));
        }
        if is_number(array.data_type()) {
            return self.counts(side, zone, &path, array, &is_present);
        }
        let lists = self.lists(&path, array);
        let cells = ZoneCells { path, lists, is_present };
        if element_type(array.data_type()).is_some() {
            self.refuse_null_elements(&cells);
        }
        if let Some(structs) = cells.lists.elements.as_struct_opt() {
            ZoneDecoder::new(self, side, zone, &cells).decode(structs, fields);
        } else if is_text(cells.lists.elements.data_type()) {
            self.references(zone, &cells);
        }
    }

    fn counts(&mut self, side: Side, zone: Zone, path: &str, array: &dyn Array, is_present: &[bool]) {
        let first = self.rows.start;
        each_number(array, self.rows.clone(), |index, number| match number.whole() {
            _ if !is_present[index - first] => {}
            Some(count @ ..=LARGEST_COUNT) => {
                self.boards[index - first].fill(side, zone, Entity::defaults_in(zone, count))
            }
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
        let (elements, all) = (cells.lists.elements, cells.lists.all());
        if elements.data_type().is_null() || elements.null_count() > 0 {
            for index in all.filter(|&index| elements.data_type().is_null() || elements.is_null(index)) {
                cells.refuse(&mut self.fault, index, "", &"null", "an entity; a hidden card is a struct of nulls");
            }
        }
    }

    fn references(&mut self, zone: Zone, cells: &ZoneCells) {
        let add = |index, reference| {
            let Some(row) = cells.row_of(index) else { return };
            match resolve(&self.boards[row], reference) {
                Ok((side, entity)) => self.boards[row].add(side, zone, entity),
                Err(fault) => self.fault.note(row, &cells.path, &fault.message, &fault.help),
            }
        };
        each_text(cells.lists.elements, cells.lists.all(), |reference| reference, add);
    }
}

/// One zone's column, for the rows in hand.
pub struct ZoneCells<'a> {
    path: String,
    pub lists: Lists<'a>,
    is_present: Vec<bool>,
}

impl ZoneCells<'_> {
    #[inline]
    pub fn has(&self, row: usize) -> bool {
        self.is_present[row]
    }

    /// The rows that have the zone, each with its elements.
    pub fn spans(&self) -> impl Iterator<Item = (usize, Range<usize>)> {
        (0..self.lists.offsets.len() - 1).filter(|&row| self.has(row)).map(|row| (row, self.lists.span(row)))
    }

    /// `None` for an element that lies under a null.
    fn row_of(&self, index: usize) -> Option<usize> {
        Some(self.lists.offsets.partition_point(|&offset| offset <= index) - 1).filter(|&row| self.has(row))
    }

    /// Notes a bad element, or a bad `field` of one.
    #[cold]
    pub fn refuse(&self, fault: &mut FirstFault, index: usize, field: &str, found: &dyn Display, what: &str) {
        if let Some(row) = self.row_of(index) {
            let dot = if field.is_empty() { "" } else { "." };
            fault.refuse(row, &format_args!("{}{dot}{field}", self.path), found, what);
        }
    }
}
