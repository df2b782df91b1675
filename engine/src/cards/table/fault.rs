//! Finds the row that a bad cell belongs to, and keeps the earliest.

use std::fmt::Display;
use std::ops::Range;

use super::cells::Lists;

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

/// One zone's column, for the rows in hand.
pub struct ZoneCells<'a> {
    pub path: String,
    pub lists: Lists<'a>,
    pub is_present: Vec<bool>,
}

impl ZoneCells<'_> {
    #[inline]
    pub fn has(&self, row: usize) -> bool {
        self.is_present[row]
    }

    /// The rows that have the zone, each with its range of the elements in hand.
    #[inline]
    pub fn spans(&self) -> impl Iterator<Item = (usize, Range<usize>)> + Clone {
        let first = self.lists.offsets[0];
        let rows = self.lists.offsets.array_windows().zip(&self.is_present).enumerate();
        rows.filter(|(_, (_, is_present))| **is_present)
            .map(move |(row, ([start, end], _))| (row, start - first..end - first))
    }

    /// `None` for an element that lies under a null.
    pub fn row_of(&self, index: usize) -> Option<usize> {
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
