//! Runs every step of a graph on a block.

use fearless_simd::{Level, dispatch, mask8x64, prelude::*};

use super::bits::{BOARDS_IN_BLOCK, Bits, TILES_IN_BLOCK};
use super::block::Block;
use super::fold;
use super::number::Number;
use crate::cards::batch::tile::{ByteLanes, LANES};
use crate::cards::compile::{Graph, NodeId, Register, Step};
use crate::cards::kernel::combine;
use crate::cards::memory::{LINE, prefetch_far};
use crate::cards::program::{Compiled, Goal, Program};
use crate::cards::results::ColumnMut;

#[derive(Clone)]
#[repr(align(64))]
struct Floats([[f64; LANES]; TILES_IN_BLOCK]);

/// One thread's working memory for a program of expressions.
pub struct BlockMachine {
    program: Program,
    level: Level,
    registers: Registers,
}

struct Registers {
    integers: Vec<Number>,
    floats: Vec<Floats>,
    scratch: Vec<Bits>,
}

impl BlockMachine {
    pub fn new(program: &Program, level: Level) -> Self {
        Self { program: program.clone(), level, registers: Registers::new(&program.0.graph) }
    }

    /// Writes the block's answers to the start of each column, and meanwhile fetches the next block from memory.
    pub fn run<'a>(&mut self, block: Block, columns: impl Iterator<Item = ColumnMut<'a>>) {
        let Compiled { goal: Goal::Expressions { roots, .. }, graph, schedule, .. } = &*self.program.0 else {
            unreachable!("no batch that serves other programs has blocks")
        };
        self.registers.run(self.level, graph, schedule, block);
        for (root, column) in roots.iter().zip(columns) {
            self.registers.write(self.level, graph.nodes[root.node].register, column);
        }
    }
}

impl Registers {
    fn new(graph: &Graph) -> Self {
        let (mut integers, mut floats) = (Vec::new(), Vec::new());
        for (id, node) in graph.nodes.iter().enumerate() {
            let value = graph.constant(id).unwrap_or_default();
            match node.register {
                Register::Integer(_) => integers.push(Number::constant(value as i16)),
                Register::Float(_) => floats.push(Floats([[value; LANES]; TILES_IN_BLOCK])),
            }
        }
        Self { integers, floats, scratch: vec![Bits::NONE; fold::SCRATCH] }
    }

    fn run(&mut self, level: Level, graph: &Graph, schedule: &[NodeId], block: Block) {
        // Spread evenly, since a burst of prefetches stalls as loads would.
        let mut upcoming = block.following.chunks(block.following.len().div_ceil(schedule.len().max(1)).max(1));
        dispatch!(level, simd => {
            for &id in schedule {
                for bits in upcoming.next().unwrap_or_default() {
                    bits.0.iter().step_by(LINE / size_of::<u64>()).for_each(|word| prefetch_far(word));
                }
                self.step(simd, graph, id, block);
            }
        });
    }

    fn write(&self, level: Level, register: Register, column: ColumnMut) {
        dispatch!(level, simd => match (register, column) {
            (Register::Integer(index), ColumnMut::Conditions(truths)) => {
                for (out, lanes) in truths.as_chunks_mut::<LANES>().0.iter_mut().zip(self.integers[index].digit(0).0) {
                    let bytes = mask8x64::from_bitmask(simd, lanes).to_vector();
                    out.iter_mut().zip(bytes.to_array()).for_each(|(out, byte)| *out = byte != 0);
                }
            }
            (Register::Integer(index), ColumnMut::Numbers(numbers)) => {
                self.integers[index].write_floats(simd, numbers);
            }
            (Register::Float(index), ColumnMut::Numbers(numbers)) => {
                numbers[..BOARDS_IN_BLOCK].copy_from_slice(self.floats[index].0.as_flattened());
            }
            (Register::Float(_), ColumnMut::Conditions(_)) => unreachable!("conditions are integers"),
        });
    }

    #[inline(always)]
    fn step<S: Simd>(&mut self, simd: S, graph: &Graph, id: NodeId, block: Block) {
        use Register::{Float, Integer};
        let register = |id: NodeId| graph.nodes[id].register;
        match (&graph.nodes[id].step, register(id)) {
            (Step::Term(term), Integer(out)) => {
                fold::evaluate(simd, term, block.zone(term.place), &mut self.scratch, &mut self.integers[out]);
            }
            (&Step::ToFloat(input), Float(out)) if let Integer(input) = register(input) => {
                self.integers[input].write_floats(simd, self.floats[out].0.as_flattened_mut());
            }
            (&Step::Binary(op, a, b), out) => match (register(a), register(b), out) {
                (Integer(a), Integer(b), Integer(out)) => {
                    let (inputs, rest) = self.integers.split_at_mut(out);
                    rest[0].set_combined(simd, op, &inputs[a], &inputs[b]);
                }
                (Float(a), Float(b), Integer(out)) => {
                    let (a, b, mut truth, mut holds) = (&self.floats[a], &self.floats[b], Bits::NONE, ByteLanes::ZERO);
                    for (tile, truth) in truth.0.iter_mut().enumerate() {
                        combine(op, &a.0[tile], &b.0[tile], &mut holds.0, |value| i8::from(value != 0.0));
                        *truth = holds.load(simd).simd_gt(0).to_bitmask();
                    }
                    self.integers[out].set_truth(truth.load(simd));
                }
                (Float(a), Float(b), Float(out)) => {
                    let (inputs, rest) = self.floats.split_at_mut(out);
                    for (tile, out) in rest[0].0.iter_mut().enumerate() {
                        combine(op, &inputs[a].0[tile], &inputs[b].0[tile], out, |value| value);
                    }
                }
                _ => unreachable!("both inputs are in one kind of register"),
            },
            _ => unreachable!("constants never run, and terms are integers"),
        }
    }
}
