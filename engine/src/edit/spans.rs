//! Where an entry's fields stand in its file.

use std::ops::Range;

use strum::EnumCount;

use super::outcome::Field;

/// Offsets fit 32 bits because files are limited to far less.
#[derive(Clone, Copy, Debug, Default)]
pub struct FieldSpans([(u32, u32); Field::COUNT]);

impl FieldSpans {
    /// The bytes of a field's value, or of the whole entry if it lacks that field.
    pub fn get(&self, field: Field) -> Range<usize> {
        let (start, end) = match self.0[field as usize] {
            (_, 0) => self.0[Field::Entry as usize],
            span => span,
        };
        start as usize..end as usize
    }

    pub fn set(&mut self, field: Field, span: Range<usize>) {
        self.0[field as usize] = (span.start as u32, span.end as u32);
    }
}
