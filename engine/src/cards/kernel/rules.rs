//! Rule lists on a tile whose lanes hold different cards.
//!
//! The lanes that hold one card are taken together. Its rules run on the whole tile, and only until each of those
//! lanes has a match; a node that an earlier card needed is not run again.

use fearless_simd::{i16x32, prelude::*};

use super::machine::{Lanes, Machine};
use crate::cards::board::{Place, Side, Word, Zone};
use crate::cards::compile::{CompiledRule, Graph, Plane, Root};
use crate::cards::config::weight::{FEATURES, sign_of};
use crate::cards::language::{WordField, finite};
use crate::cards::scoring::{CardIndex, Valuation};
use crate::cards::tile::{LANES, LaneSet, Tile, ZoneView, lanes_in};

/// The rules of each list, from each side's viewpoint.
pub type CompiledLists = Vec<[Vec<CompiledRule>; 2]>;

pub struct TileRun<'a, S> {
    pub simd: S,
    pub machine: &'a mut Machine,
    pub graph: &'a Graph,
    pub lists: &'a CompiledLists,
    pub tile: &'a Tile<'a>,
}

impl<S: Simd> TileRun<'_, S> {
    /// Calls `matched` with the lane, rule and bonus of each board whose acting card has a rule that holds.
    #[inline(always)]
    pub fn hook(&mut self, cards: &CardIndex, mut matched: impl FnMut(usize, usize, f64)) {
        for &side in Side::ALL {
            let zone = self.tile.zone(Place { side, zone: Zone::Acting });
            if zone.slots > 0 {
                self.run_cards(cards, side, &zone, None, &mut matched);
            }
        }
    }

    /// `features` holds the total of each of [`FEATURES`] for each side.
    #[inline(always)]
    pub fn value(&mut self, valuation: &Valuation, features: &[Vec<Root>; 2]) -> [f64; LANES] {
        let mut totals = [0.0; LANES];
        let bonuses = self.tile.bonuses;
        totals[..bonuses.len()].copy_from_slice(bonuses);
        // While the bonuses and the weights are this small, no sum of features can overflow, and none need be checked.
        let is_small = |value: &f64| value.abs() < 1e290;
        let mut cannot_overflow = bonuses.iter().all(is_small);
        for &side in Side::ALL {
            for (feature, root) in FEATURES.iter().zip(&features[side as usize]) {
                let s = side as usize;
                let w = feature.weight as usize;
                let sign = feature.sign(side);
                let fixed = valuation.fixed_weights[s][w];
                if fixed == Some(0.0) || self.tile.zone(Place { side, zone: feature.zone }).slots == 0 {
                    continue;
                }
                if let Some(weight) = fixed.filter(|weight| cannot_overflow && is_small(weight)) {
                    match self.machine.run(self.simd, self.graph, root, self.tile, None) {
                        Lanes::Integers(amounts) => add_scaled(&mut totals, sign * weight, amounts),
                        Lanes::Floats(amounts) => add_scaled(&mut totals, sign * weight, amounts),
                    }
                    continue;
                }
                let mut weights = [fixed.unwrap_or(feature.weight.default_for(side)); LANES];
                if let (None, Some(list)) = (fixed, valuation.weight_lists[s][w]) {
                    self.first_match(list, Side::My, LaneSet::MAX, None, &mut |lane, _, value| weights[lane] = value);
                }
                cannot_overflow &= weights.iter().all(is_small);
                let lanes = self.machine.run(self.simd, self.graph, root, self.tile, None);
                let mut amounts = [0.0; LANES];
                lanes.store(&mut amounts, f64::from, |value| value);
                for lane in 0..LANES {
                    totals[lane] = finite(totals[lane] + finite(sign * weights[lane] * amounts[lane]));
                }
            }
        }
        for (place, cards) in valuation.hosts() {
            let zone = self.tile.zone(place);
            let sign = sign_of(place.side);
            for slot in 0..zone.slots {
                let acting = zone.only(slot);
                self.machine.begin_acting();
                let mut add = |lane: usize, _, bonus: f64| totals[lane] = finite(totals[lane] + sign * bonus);
                self.run_cards(cards, place.side, &acting, Some(&acting), &mut add);
            }
        }
        totals
    }

    /// Runs the rules of the cards in the first slot of `holders`.
    #[inline(always)]
    fn run_cards(
        &mut self,
        cards: &CardIndex,
        owner: Side,
        holders: &ZoneView,
        acting: Option<&ZoneView>,
        matched: &mut impl FnMut(usize, usize, f64),
    ) {
        let [low, high] = Plane::of_word(WordField::CardId);
        let (low, high) = (&holders.plane(low)[0], &holders.plane(high)[0]);
        let mut pending = holders.lengths.load(self.simd).simd_gt(holders.first_slot as i8).to_bitmask();
        while let Some(lane) = lanes_in(pending).next() {
            let card = u16::from_le_bytes([low.0[lane].cast_unsigned(), high.0[lane].cast_unsigned()]);
            let same = low.load(self.simd).simd_eq(low.0[lane]) & high.load(self.simd).simd_eq(high.0[lane]);
            let lanes = pending & same.to_bitmask();
            if let Some(list) = cards.list_of(Word(card.into())) {
                self.first_match(list, owner, lanes, acting, matched);
            }
            pending &= !lanes;
        }
    }

    #[inline(always)]
    fn first_match(
        &mut self,
        list: usize,
        viewpoint: Side,
        mut pending: LaneSet,
        acting: Option<&ZoneView>,
        matched: &mut impl FnMut(usize, usize, f64),
    ) {
        for (index, rule) in self.lists[list][viewpoint as usize].iter().enumerate() {
            let hits = pending
                & holding(self.simd, self.machine.run(self.simd, self.graph, &rule.condition, self.tile, acting));
            if hits != 0 {
                let values = self.machine.run(self.simd, self.graph, &rule.value, self.tile, acting);
                lanes_in(hits).for_each(|lane| matched(lane, index, values.get(lane)));
                pending &= !hits;
                if pending == 0 {
                    return;
                }
            }
        }
    }
}

#[inline(always)]
fn add_scaled<T: Copy + Into<f64>>(totals: &mut [f64; LANES], factor: f64, amounts: &[T; LANES]) {
    for lane in 0..LANES {
        totals[lane] += factor * amounts[lane].into();
    }
}

#[inline(always)]
fn holding<S: Simd>(simd: S, condition: Lanes) -> LaneSet {
    let Lanes::Integers(values) = condition else { unreachable!("conditions are integers") };
    let (low, high) = (i16x32::from_slice(simd, &values[..LANES / 2]), i16x32::from_slice(simd, &values[LANES / 2..]));
    low.simd_gt(0).to_bitmask() | high.simd_gt(0).to_bitmask() << (LANES / 2)
}
