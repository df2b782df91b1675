//! Gates applied in turn to each slot, several in one pass so that few values go through memory.

use fearless_simd::prelude::*;

use super::bits::{Bits, splat};

const GATES_IN_PASS: usize = 4;

/// Joins what came before with `input`, or with its opposite.
#[derive(Clone, Copy, Default)]
pub struct Gate<'a> {
    pub input: &'a [Bits],
    pub is_inverted: bool,
    pub is_or: bool,
}

impl<'a> Gate<'a> {
    #[inline(always)]
    pub fn and(input: &'a [Bits], wanted: bool) -> Self {
        Self { input, is_inverted: !wanted, is_or: false }
    }

    #[inline(always)]
    pub fn or(input: &'a [Bits]) -> Self {
        Self { input, is_inverted: false, is_or: true }
    }
}

pub struct Chain<'a> {
    out: &'a mut [Bits],
    /// What the waiting gates start from, unless that is `out`.
    start: Option<bool>,
    gates: [Gate<'a>; GATES_IN_PASS],
    waiting: usize,
}

impl<'a> Chain<'a> {
    /// It starts with every board.
    #[inline(always)]
    pub fn new(out: &'a mut [Bits]) -> Self {
        Self { out, start: Some(true), gates: Default::default(), waiting: 0 }
    }

    /// It starts with what `out` holds.
    #[inline(always)]
    pub fn resume(out: &'a mut [Bits]) -> Self {
        Self { start: None, ..Self::new(out) }
    }

    /// Forgets all that came before.
    #[inline(always)]
    pub fn restart(&mut self, start: bool) {
        (self.start, self.waiting) = (Some(start), 0);
    }

    #[inline(always)]
    pub fn add<S: Simd>(&mut self, simd: S, gate: Gate<'a>) {
        if self.waiting == GATES_IN_PASS {
            self.pass(simd);
        }
        self.gates[self.waiting % GATES_IN_PASS] = gate;
        self.waiting += 1;
    }

    #[inline(always)]
    pub fn finish<S: Simd>(mut self, simd: S) -> &'a mut [Bits] {
        self.pass(simd);
        self.out
    }

    /// Out of line, so that the loops exist once for each SIMD level.
    #[inline(never)]
    fn pass<S: Simd>(&mut self, simd: S) {
        simd.vectorize(
            #[inline(always)]
            || match self.waiting {
                0 => self.apply::<S, 0>(simd),
                1 => self.apply::<S, 1>(simd),
                2 => self.apply::<S, 2>(simd),
                3 => self.apply::<S, 3>(simd),
                _ => self.apply::<S, GATES_IN_PASS>(simd),
            },
        );
        (self.start, self.waiting) = (None, 0);
    }

    #[inline(always)]
    fn apply<S: Simd, const N: usize>(&mut self, simd: S) {
        let mut gates = [(&[][..], splat(simd, false), splat(simd, false)); N];
        for (ready, gate) in gates.iter_mut().zip(&self.gates) {
            *ready = (&gate.input[..self.out.len()], splat(simd, gate.is_inverted), splat(simd, gate.is_or));
        }
        let start = splat(simd, self.start == Some(true));
        for slot in 0..self.out.len() {
            let mut bits = if self.start.is_some() { start } else { self.out[slot].load(simd) };
            for (input, flip, is_or) in gates {
                let input = input[slot].load(simd) ^ flip;
                bits = (bits & input) | (is_or & (bits | input));
            }
            self.out[slot].store(bits);
        }
    }
}
