//! Up to 32 terms of one zone on one board, with a term in each lane.
//!
//! Each byte of an entity is looked up in a table of the terms that it passes. ANDing those sets gives the lanes that
//! the entity counts in.

use fearless_simd::{i8x32, i16x16, mask8x32, prelude::*, u8x16, u8x32};

use crate::cards::board::{Board, Entity, Place};
use crate::cards::compile::{Compound, Fold, LONGEST_NARROW_ZONE, Plane, Term};
use crate::cards::language::WordField;
use crate::cards::memory::prefetch;

pub const TERMS: usize = 32;
/// Values are written this many at a time.
pub const STEP: usize = 8;

/// A bit for each term.
type TermSet = u32;

pub struct TermGroup {
    place: Place,
    /// For bytes of the row, and for other planes.
    row_tables: Vec<(usize, Box<[TermSet; 256]>)>,
    other_tables: Vec<(Plane, Box<[TermSet; 256]>)>,
    side_tables: Vec<(Plane, Box<[TermSet; 256]>)>,
    /// By word number. The last entry stands for every higher one.
    card_table: Vec<TermSet>,
    /// Tests that no table can hold, with the lane of each.
    compounds: Vec<(usize, Compound)>,
    compound_side_planes: Vec<Plane>,
    /// The byte of the row that each lane folds.
    folded_bytes: [u8; TERMS],
    minimums: TermSet,
    sums: TermSet,
    counts: TermSet,
    has_values: bool,
}

impl TermGroup {
    /// A term that folds a plane outside the row cannot join a group.
    pub fn can_hold(term: &Term) -> bool {
        term.fold.plane().is_none_or(|plane| plane.row_byte().is_some())
    }

    pub fn new(place: Place, terms: &[&Term]) -> Self {
        let set = |wanted: fn(Fold) -> bool| {
            terms.iter().enumerate().map(|(lane, term)| TermSet::from(wanted(term.fold)) << lane).sum()
        };
        let mut group = Self {
            place,
            row_tables: Vec::new(),
            other_tables: Vec::new(),
            side_tables: Vec::new(),
            card_table: vec![TermSet::MAX],
            compounds: Vec::new(),
            compound_side_planes: Vec::new(),
            folded_bytes: [0; TERMS],
            minimums: set(|fold| matches!(fold, Fold::Min(_))),
            sums: set(|fold| matches!(fold, Fold::Sum(_))),
            counts: set(|fold| fold == Fold::Count),
            has_values: terms.iter().any(|term| term.fold != Fold::Count),
        };
        terms.iter().enumerate().for_each(|(lane, term)| group.add(lane, term));
        group
    }

    fn add(&mut self, lane: usize, term: &Term) {
        self.folded_bytes[lane] = term.fold.plane().and_then(Plane::row_byte).unwrap_or(0) as u8;
        for test in &term.tests.bytes {
            let table = match test.plane.row_byte() {
                Some(byte) => table_for(&mut self.row_tables, byte),
                None if test.plane.is_of_side() => table_for(&mut self.side_tables, test.plane),
                None => table_for(&mut self.other_tables, test.plane),
            };
            for (byte, terms) in table.iter_mut().enumerate() {
                *terms &= !(TermSet::from(!test.passes(byte as i8)) << lane);
            }
        }
        for compound in &term.tests.compounds {
            match compound {
                Compound::Words { planes, words, wanted } if *planes == Plane::of_word(WordField::CardId) => {
                    let (others, needed) = (
                        self.card_table[self.card_table.len() - 1],
                        words.last().map_or(0, |&last| usize::from(last) + 2),
                    );
                    self.card_table.resize(self.card_table.len().max(needed), others);
                    for (card, terms) in self.card_table.iter_mut().enumerate() {
                        let is_listed = u16::try_from(card).is_ok_and(|card| words.binary_search(&card).is_ok());
                        *terms &= !(TermSet::from(is_listed != *wanted) << lane);
                    }
                }
                _ => {
                    self.compound_side_planes.extend(compound.planes().into_iter().filter(|plane| plane.is_of_side()));
                    self.compounds.push((lane, compound.clone()));
                }
            }
        }
    }

    /// The terms that an entity passes, among `open`.
    #[inline(always)]
    fn passed(&self, mut open: TermSet, entity: &Entity, board: &Board) -> TermSet {
        for (byte, table) in &self.row_tables {
            open &= table[usize::from(entity.row()[byte % 16])];
        }
        for (plane, table) in &self.other_tables {
            open &= table[usize::from(plane.read_entity(entity).cast_unsigned())];
        }
        for (lane, compound) in &self.compounds {
            let read = |plane: Plane| match plane.is_of_side() {
                true => plane.read_side(board, self.place.side).unwrap_or_default(),
                false => plane.read_entity(entity),
            };
            open &= !(TermSet::from(!compound.passes(&read)) << lane);
        }
        open & self.card_table[(entity.card().0 as usize).min(self.card_table.len() - 1)]
    }

    /// Starts loading the zone's first entities, so that the zones of a board arrive together.
    #[inline(always)]
    pub fn prefetch(&self, board: &Board) {
        let entities = board.at(self.place);
        for index in [0, 2, 4, 6, 8, 10] {
            prefetch(entities.as_ptr().wrapping_add(index.min(entities.len())));
        }
    }

    /// Writes each term's value to `out`, whose length is a multiple of [`STEP`]. `None` if the board is wide.
    #[inline(always)]
    pub fn evaluate<S: Simd>(&self, simd: S, board: &Board, out: &mut [f64]) -> Option<()> {
        let entities = Some(board.at(self.place)).filter(|entities| entities.len() <= LONGEST_NARROW_ZONE)?;
        let mut open = TermSet::MAX;
        for (plane, table) in &self.side_tables {
            open &= table[usize::from(plane.read_side(board, self.place.side)?.cast_unsigned())];
        }
        for plane in &self.compound_side_planes {
            plane.read_side(board, self.place.side)?;
        }
        let (zero, least) = (i8x32::splat(simd, 0), i8x32::splat(simd, i8::MIN));
        let flip = lanes(simd, self.minimums).to_vector();
        let (mut is_wide, mut count, mut best) = (false, zero, least);
        let mut sums = (i16x16::splat(simd, 0), i16x16::splat(simd, 0));
        for entity in entities {
            is_wide |= entity.is_wide();
            let passes = lanes(simd, self.passed(open, entity, board));
            count -= passes.to_vector();
            if self.has_values {
                let row = u8x32::block_splat(u8x16::load_array_ref(simd, entity.row()));
                let values =
                    row.swizzle_dyn_within_blocks(u8x32::load_array_ref(simd, &self.folded_bytes)).cast_signed();
                best = best.max(passes.select(values ^ flip, least));
                let (low, high) = (values & passes.to_vector()).widen();
                sums = (sums.0 + low, sums.1 + high);
            }
        }
        let mut totals = [0_i16; TERMS];
        let extremes = (best ^ flip) & count.simd_gt(0).to_vector();
        let bytes = lanes(simd, self.counts).select(count, extremes).widen();
        let is_sum = lanes(simd, self.sums).to_vector().widen();
        (sums.0 & is_sum.0 | bytes.0 & !is_sum.0).store_slice(&mut totals[..TERMS / 2]);
        (sums.1 & is_sum.1 | bytes.1 & !is_sum.1).store_slice(&mut totals[TERMS / 2..]);
        for (out, totals) in out.as_chunks_mut::<STEP>().0.iter_mut().zip(totals.as_chunks::<STEP>().0) {
            *out = totals.map(f64::from);
        }
        (!is_wide).then_some(())
    }
}

#[inline(always)]
fn lanes<S: Simd>(simd: S, terms: TermSet) -> mask8x32<S> {
    mask8x32::from_bitmask(simd, terms.into())
}

fn table_for<K: PartialEq>(tables: &mut Vec<(K, Box<[TermSet; 256]>)>, key: K) -> &mut [TermSet; 256] {
    let index = tables.iter().position(|(known, _)| *known == key).unwrap_or_else(|| {
        tables.push((key, Box::new([TermSet::MAX; 256])));
        tables.len() - 1
    });
    &mut tables[index].1
}
