//! Fills a text's placeholders once for each combination of the states that it names.

use ahash::AHashMap;

use super::Node;
use crate::registry::placeholder::{fill, names, placeholders};

impl<'t> Node<'t> {
    /// Each distinct text that the value becomes, with its variants. Nothing unless it is a text.
    pub fn texts(self) -> Vec<(&'t str, &'t [u32])> {
        self.value().as_str().map_or_else(Vec::new, |text| self.fill(text))
    }

    /// As [`Self::texts`], for any text.
    pub fn fill(self, text: &'t str) -> Vec<(&'t str, &'t [u32])> {
        if !text.as_bytes().contains(&b'{') {
            return vec![(text, self.variants)];
        }
        let view = self.view;
        let fill = |variant| &*view.arena.alloc_str(&fill(text, view.of.states(variant), view.patterns));
        if let [only] = *self.variants {
            return vec![(fill(only), self.variants)];
        }
        let axes = self.axes_that_count(text);
        let extras = view.of.axes.extras.len() as u32;
        let product = view.of.axes.count() as u32 - extras;
        let mut texts: Vec<&str> = Vec::new();
        let mut by_text = AHashMap::new();
        let mut by_states = AHashMap::new();
        let mut position_of = |&variant: &u32| {
            let number = view.of.variants[variant as usize].number;
            // The number of the first combination that agrees with this one on the axes that count.
            let alike = match number.checked_sub(extras).filter(|&at| at < product) {
                Some(at) => extras + axes.iter().map(|&(stride, length)| at / stride % length * stride).sum::<u32>(),
                None => number,
            };
            *by_states.entry(alike).or_insert_with(|| {
                let filled = fill(variant);
                *by_text.entry(filled).or_insert_with(|| {
                    texts.push(filled);
                    texts.len() - 1
                })
            })
        };
        let positions: Vec<usize> = self.variants.iter().map(&mut position_of).collect();
        if let [only] = texts[..] {
            return vec![(only, self.variants)];
        }
        let mut counts = vec![0; texts.len()];
        positions.iter().for_each(|&at| counts[at] += 1);
        let mut sets: Vec<_> = counts.iter().map(|&count| view.arena.alloc_slice_fill_copy(count, 0)).collect();
        for (&at, &variant) in positions.iter().zip(self.variants).rev() {
            counts[at] -= 1;
            sets[at][counts[at]] = variant;
        }
        texts.into_iter().zip(sets.into_iter().map(|set| &*set)).collect()
    }

    /// The stride and length of each axis whose state may reach the text.
    fn axes_that_count(self, text: &str) -> Vec<(u32, u32)> {
        let axes = &self.view.of.axes.axes;
        let is_named = |name| placeholders(text).any(|(_, inner)| names(inner, name, self.view.patterns));
        // One pass can make a new placeholder for the next.
        let is_nested = text.bytes().filter(|&byte| byte == b'{').count() > placeholders(text).count();
        let all_count = is_nested || self.view.of.has_odd_states;
        let mut stride = 1_u32;
        let mut counting = Vec::new();
        for (name, choices) in axes {
            if all_count || is_named(name) {
                counting.push((stride, choices.len() as u32));
            }
            stride = stride.saturating_mul(choices.len() as u32);
        }
        counting
    }
}
